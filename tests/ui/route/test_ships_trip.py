"""The trip on the Route tab is one ship's, and keeps to the calendar."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt

from starnav.document import Document
from starnav.model import Ship
from starnav.model.calendar import parse_date
from starnav.routing.report import compare
from starnav.routing.report.deadlines import standing
from starnav.rules.dice import Roller
from starnav.voyage.flight import Flight
from tests.routing.crossing import crossing, edited
from tests.ui.route.driver import QUICK, Planning
from tests.voyage.maps import ON_TIME, SETBACK, line_map, region


@pytest.fixture
def planning(open_window, qtbot):
    return lambda campaign: Planning(open_window(campaign, features=("route", "voyage")), qtbot)


@pytest.fixture
def gm(planning):
    """The Petrel is due at Cinder by 14 January. The Gull lies at Aster too."""
    gm = planning(line_map(Ship(id="gull", name="Gull", crew=False, place=line_map().ship.place)))
    gm.type(gm.panel.end, "Cinder")
    set_deadline(gm, "14 Jan")
    return gm


def set_deadline(gm, text):
    gm.type(gm.tab("Forecast").deadline.line, text)


def end_of(gm, day):
    return parse_date(gm.session.campaign.settings, day, end_of_day=True)


def act(gm, action):
    flight = Flight(gm.session.campaign, gm.session.campaign.ship)
    action(flight)
    gm.session.apply(flight.change("Fly"))
    gm.settle()


def fly_a_leg(gm, dice=ON_TIME):
    plan = gm.plan
    act(gm, lambda flight: flight.set_out(plan.route.legs, trip=plan.trip))
    act(gm, lambda flight: flight.roll("leg", Roller(typed=dice)))


def switch(gm, name):
    picker = gm.panel.ship_name
    picker.setCurrentText(name)
    picker.activated.emit(picker.currentIndex())
    gm.settle()


def test_a_deadline_is_read_as_a_date_or_a_span_and_never_guessed(gm):
    assert "by the end of 14 Jan 3200" in gm.text
    set_deadline(gm, "27 days")
    assert gm.session.trip.by == 27 * 24 and "28 Jan 3200" in gm.text
    set_deadline(gm, "30")
    assert gm.session.trip.by == 27 * 24 and "30 days" in gm.window.toast.text.text()
    set_deadline(gm, "")
    assert standing(gm.session.campaign, gm.plan.ship) is None


def test_it_outlasts_a_switch_of_ship_and_a_restart_in_port(gm, planning):
    switch(gm, "Gull")
    assert (gm.asked, gm.session.trip.by) == (["Aster"], None)
    again = planning(gm.session.campaign)
    for each in (gm, again):
        switch(each, "Petrel")
        assert (each.asked, each.session.trip.by) == (["Aster", "Cinder"], end_of(gm, "14 Jan"))


def test_undo_takes_back_a_deadline(gm):
    set_deadline(gm, "20 Jan")
    gm.session.undo()
    assert gm.plan.trip.by == end_of(gm, "14 Jan")
    gm.session.undo()
    assert (gm.plan.trip.by, gm.asked) == (None, ["Aster", "Cinder"])
    gm.session.redo()
    assert gm.plan.trip.by == end_of(gm, "14 Jan")


@pytest.mark.parametrize("dice", [ON_TIME, SETBACK], ids=["at a star", "in mid-jump"])
def test_under_way_the_plan_starts_at_the_ship_and_agrees_with_what_is_stored(gm, planning, dice):
    fly_a_leg(gm, dice)
    act(gm, lambda flight: flight.note("Shore leave", 24))
    assert gm.plan.trip.by == end_of(gm, "14 Jan")
    set_deadline(gm, "15 Jan")
    for each in (gm, planning(gm.session.campaign)):
        campaign = each.session.campaign
        assert each.plan.route.start.x == campaign.ship.place.x > 0
        assert each.plan.trip.by == campaign.voyage_of(campaign.ship).trip.by == end_of(gm, "15 Jan")
        assert each.state.details.in_time(each.plan.route) == standing(campaign, campaign.ship).chance
        each.tab("Legs")
        assert "Flown since 1 Jan 3200: Aster → " in each.text


def test_a_look_at_another_star_under_way_leaves_the_voyage_alone(gm):
    fly_a_leg(gm, SETBACK)
    before = gm.session.campaign
    gm.type(gm.panel.end, "Aster")
    set_deadline(gm, "3 Feb")
    assert gm.plan.route.start.x == 1 and gm.session.campaign is before


def test_roll_goes_on_with_the_voyage_under_way(gm):
    fly_a_leg(gm, SETBACK)
    voyages = set(gm.session.campaign.voyages)
    gm.press("Roll")
    assert set(gm.session.campaign.voyages) == voyages and gm.session.campaign.ship.place.x > 1


def test_the_drive_box_is_a_what_if(gm, qtbot):
    before, hours = gm.session.campaign, gm.plan.route.planned_hours
    qtbot.keyClick(gm.panel.drive, Qt.Key.Key_Down)
    assert gm.plan.route.planned_hours < hours and "Petrel has Type 3" in gm.text
    gm.press("Roll")
    assert gm.session.campaign is before
    gm.press("Back to the ship’s own drive")
    assert gm.plan.route.planned_hours == hours and "what-if" not in gm.text


def test_identical_cards_are_one(gm):
    assert [card.text() for card in gm.panel.cards.cards.values() if card.isVisible()] == ["Best"]


def test_a_card_tells_of_red_zones_and_of_being_seen(planning):
    gm = planning(crossing())
    gm.click("Brume")
    gm.press("Fastest")
    assert gm.stops == QUICK and gm.panel.cards.cards["fastest"].caution == "Red zone at Mid"
    assert not gm.panel.cards.cards["safest"].caution
    route = gm.plan.route
    watched = replace(route, legs=tuple(replace(leg, exposed=True, seen_by=("pike",)) for leg in route.legs))
    assert compare.cautions(edited(crossing(), "mid", zone=""), watched) == ["seen from Pike"]


def test_a_layover_that_comes_to_the_start_is_refused_with_a_way_out(gm):
    first, last = gm.session.trip.stops
    gm.state.change_trip(stops=(first, replace(last, layover_hours=48)))
    gm.press("Reverse the trip")
    assert "cannot begin with a layover" in gm.text
    gm.press("Remove the layover")
    assert gm.stops == ["Cinder", "Brume", "Aster"]


def test_the_gm_alone_hears_of_a_coming_hazard_and_the_plan_follows_the_date(gm):
    gm.session.edit("Add", [region(2.5, 3.5, begins=48.0)])
    assert "The Maw, on leg 2, appears on 3 Jan 3200." in gm.text and not gm.plan.route.legs[1].penalty
    gm.session.see_as_players(True)
    assert "Maw" not in gm.text
    gm.session.edit("Wait", [replace(gm.session.campaign.settings, now=48.0)])
    assert gm.plan.route.legs[1].penalty == -5


def test_a_ship_that_stops_in_mid_jump_faces_a_new_check(gm):
    fly_a_leg(gm, SETBACK)
    assert gm.plan.route.legs[0].mishap == 0
    act(gm, Flight.stop)
    assert gm.plan.route.legs[0].mishap > 0 and gm.plan.trip.by == end_of(gm, "14 Jan")


def restarted(gm, planning):
    path = gm.session.document.path
    gm.window.close()
    return planning(path)


def test_a_trip_with_no_deadline_outlasts_a_restart_and_is_no_edit(planning):
    gm = planning(line_map(Ship(id="gull", name="Gull", crew=False, place=line_map().ship.place)))
    gm.type(gm.panel.end, "Cinder")
    gm.state.navigator.choose("safest")
    assert not gm.session.document.history
    switch(gm, "Gull")
    gm.type(gm.panel.end, "Brume")
    gm = restarted(gm, planning)
    assert gm.asked == ["Aster", "Brume"]
    switch(gm, "Petrel")
    assert (gm.asked, gm.state.navigator.prefer) == (["Aster", "Cinder"], "safest")


def test_a_remembered_trip_lapses_once_the_ship_moves_or_a_stop_is_gone(planning):
    gm = planning(line_map())
    gm.type(gm.panel.end, "Brume")
    fly_a_leg(gm)
    gm = restarted(gm, planning)
    assert gm.asked == ["Brume"]
    gm.type(gm.panel.end, "Cinder")
    path = gm.session.document.path
    gm.window.close()
    elsewhere = Document.open(path)
    elsewhere.apply(elsewhere.campaign.edit("Delete", delete=["c"]))
    elsewhere.close()
    assert planning(path).asked == ["Brume"]
