"""Dates in the Voyage panel, on the map and in the player window."""

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from starnav.errors import StarnavError
from starnav.export import write_itinerary
from starnav.model import CalendarEvent, Lane, Place, Plan, Route, Ship, Stop, Trip
from starnav.model.calendar import day_end
from starnav.model.places import point
from starnav.ui.calendar.preview import map_on
from starnav.ui.core import jobs
from starnav.ui.players.window import PlayerWindow
from starnav.voyage import log
from starnav.voyage.advance import advanced
from starnav.voyage.flight import Flight
from tests.ui.map.looking import picture
from tests.ui.voyage.test_voyage import Table
from tests.voyage.books import under
from tests.voyage.maps import LEG, flown, legs_of, line_map, region
from tests.voyage.test_fuel import begun

RIVAL = Ship(id="rival", name="Shrike", crew=False, place=Place(star="a"))


def players_of(window, qtbot):
    before = set(QApplication.topLevelWidgets())
    window.commands["player_window"].trigger()
    (players,) = (w for w in set(QApplication.topLevelWidgets()) - before if isinstance(w, PlayerWindow))
    qtbot.waitExposed(players)
    return players


def words(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_the_deadline_and_events_show_on_both_screens(open_window, qtbot):
    events = (
        CalendarEvent(id="e", name="Raid", at=99, secret=True),
        CalendarEvent(id="f", name="Fair", at=999),
    )
    campaign = line_map(*events)
    legs, flight = legs_of(campaign), Flight(campaign, campaign.ship)
    flight.set_out(
        legs, trip=Trip(stops=(Stop(place=legs[0].start), Stop(place=legs[1].end)), by=day_end(12))
    )
    t = Table(open_window(flight.campaign, features=("voyage", "view", "players")), qtbot)
    players = players_of(t.window, qtbot)
    qtbot.waitUntil(lambda: all("% to reach Cinder by 13 Jan" in text for text in (t.text, words(players))))
    t.prompts.die.setFocus()
    t.type(13)
    assert "Fell due: Raid" in t.panel.schedule.due.text()
    assert "Coming: Fair" in words(players) and "Raid" not in words(players)
    t.type(13)
    qtbot.waitUntil(lambda: all("Reached Cinder 1 d early" in text for text in (t.text, words(players))))


def test_a_rival_is_given_a_date_and_rolled_ahead(open_window, qtbot):
    campaign = line_map(RIVAL, Lane(id="1", a="a", b="b"), Lane(id="2", a="b", b="c"), gm_d20=False)
    t = Table(open_window(campaign, features=("voyage", "view", "players")), qtbot)
    players, session = players_of(t.window, qtbot), t.session
    assert "Leaves" not in t.text
    session.edit("Choose", [replace(campaign.settings, active_ship="rival")])
    qtbot.keyClicks(t.panel.schedule.departure.findChild(QLineEdit), "3 Jan\r")
    session.set_plan(replace(session.plan, ship=RIVAL))
    t.click("Roll it all")
    assert "Rolled ahead to 15 Jan 3200. Today it is at Aster." in t.text
    session.apply(advanced(session.campaign, 48 + LEG / 2))
    qtbot.waitUntil(lambda: not any(job.busy for job in players._main.findChildren(jobs.Latest)))
    for view in (t.window.canvas, players.map):
        assert {ship.id: place.x for ship, place in view.scene.ships} == {"ship": 0, "rival": 1}
    assert "Cinder" not in words(players) and "Petrel at Aster" in words(players)
    t.click("Take back")
    assert not session.campaign.log


def test_the_player_window_does_not_show_where_a_wormhole_led(open_window, qtbot, tmp_path):
    flight = flown(line_map(), [1, 9, 3])
    flight.put(replace(flight.voyage, trip=replace(flight.voyage.trip, by=day_end(11))))
    flight.come_out(point(flight.campaign, 3.3, 1.7))
    leg = flight._true_leg(flight.ship.place, legs_of(flight.campaign)[1].end, "t-space")
    t = Table(open_window(flight.campaign, features=("voyage", "view", "players")), qtbot)
    players = players_of(t.window, qtbot)
    t.session.set_plan(Plan(ship=flight.ship, route=Route(start=leg.start, legs=(leg,))))
    qtbot.waitUntil(lambda: not any(job.busy for job in players._main.findChildren(jobs.Latest)))
    qtbot.waitUntil(lambda: "Due at Cinder by 12 Jan" in words(players))
    with pytest.raises(StarnavError, match="where the ship came out"):
        write_itinerary(tmp_path / "crew.html", flight.campaign, t.session.plan)
    assert "unknown position" in words(players) and "3.3" not in words(players)
    assert not players.map.scene.ships and not players.map.scene.route
    t.click("Tell them")
    assert "deep space (3.3, 1.7)" in words(players)


def test_both_maps_are_redrawn_when_a_hazard_begins(open_window, qtbot):
    window = open_window(line_map(region(0.5, 1.5, begins=999)), features=("view", "players"))
    views = window.canvas, players_of(window, qtbot).map
    before = [picture(view) for view in views]
    window.session.apply(advanced(window.session.campaign, 999))
    assert all(picture(view) != old for view, old in zip(views, before, strict=True))


def test_an_event_in_port_comes_before_the_next_legs_dice_on_both_screens(open_window, qtbot):
    events = CalendarEvent(id="e", name="Fair", at=LEG + 9), CalendarEvent(id="f", name="Raid", at=LEG + 5)
    flight, _ = begun(under("dark-stars", events[0], replace(events[1], secret=True), stats={"port_days": 2}))
    t = Table(open_window(flight.campaign, features=("voyage", "view", "players")), qtbot)
    players = players_of(t.window, qtbot)
    t.prompts.die.setFocus()
    t.type(13)
    assert "before they leave\nRaid" in t.text and "Coming: Fair" in words(players)
    t.session.see_as_players(on=True)
    assert "Raid" not in t.text and "something to decide" not in t.text
    t.session.see_as_players(on=False)
    t.click("Spend the time in port")
    assert t.session.campaign.ship.place.star == "b" and "Navigation check: Pilot rolls" in t.text
    assert "Fell due: Fair" in words(players) and "Raid" not in words(players)
    t.prompts.die.setFocus()
    t.type(13)
    assert not t.panel.schedule.due.text() and "Fair" not in words(players)


def test_the_preview_keeps_a_ship_at_the_star_for_its_days_in_port():
    flight, _ = begun(under("plain", stats={"port_days": 2}))
    places = [map_on(flight.campaign, 24 * day).ship.place for day in (8, 9, 12.5)]
    assert [place.x for place in places] == pytest.approx([2, 2, 3])


def test_a_rival_has_not_arrived_before_its_day():
    flight = flown(line_map(RIVAL), [13, 13], ship="rival")
    assert log.summary(flight.campaign, flight.flown)[0] == "Will arrive at Cinder, 13 Jan 3200"
    later = flight.campaign.applied(advanced(flight.campaign, 2 * LEG))
    assert log.summary(later, flight.flown)[0] == "Arrived at Cinder, 13 Jan 3200"
