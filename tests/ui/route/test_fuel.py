"""Fuel, money, gates and choke points in the Route tab."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent

from starnav import Planner
from starnav.model import Campaign, Ship
from starnav.model.places import place_of
from starnav.rules import Stats, with_book
from starnav.voyage import purse
from starnav.voyage.flight import Flight
from tests.routing.crossing import crossing
from tests.routing.worlds import box, drawn, lane, star, trip_of
from tests.ui.route.driver import Planning


def chain(*more, tags=("refined fuel", "gas giant"), **settings):
    """Two jumps from Aster to Brume, with a stop for fuel at Mid."""
    stars = [star("Aster", 0), star("Mid", 0, 2, tags=tags), star("Brume", 0, 4)]
    chart = drawn(*stars, *more, **settings)
    campaign = Campaign.of([*chart.records(), Ship(name="Wren", place=place_of(chart, stars[0]))])
    return campaign.applied(with_book(campaign, "classic-jump"))


@pytest.fixture
def planned(open_window, qtbot):
    def plan(campaign, features=("route",)):
        gm = Planning(open_window(campaign, features=features), qtbot)
        gm.session.set_trip(trip_of(campaign, "Aster", "Brume"))
        gm.settle()
        return gm

    return plan


def cards(gm):
    gm.settle()
    return [card.text() for card in gm.panel.cards.cards.values() if card.isVisible()]


def test_the_same_stops_with_other_fuel_are_another_card(planned):
    gm = planned(chain())
    assert cards(gm) == ["Fastest", "Cheapest"]
    assert "20,000 cr in fuel" in gm.panel.totals.toolTip()
    gm.press("Cheapest")
    assert (gm.plan.route.legs[1].refuel.source, gm.plan.route.cost) == ("gas_giant", 0)
    assert [card.text() for card in gm.panel.cards.cards.values() if card.isChecked()][-1] == "Cheapest"
    assert not gm.panel.cards.cards["fastest"].isChecked()
    assert "in fuel" not in gm.text


def test_only_ticked_sources_are_used_and_another_book_forgets_them(planned):
    gm = planned(chain())
    gm.tab("Limits")
    gm.press("Refined fuel")
    assert gm.plan.route.legs[1].refuel.source == "gas_giant"
    gm.press("Gas giant")
    assert gm.plan is None
    gm.session.submit(lambda campaign: with_book(campaign, "spike-drive"))
    gm.state.navigator.set_stat("Refit", "rating", 2)
    assert gm.stops == ["Aster", "Mid", "Brume"]


def test_a_stop_may_have_any_of_several_tags(planned):
    gm = planned(chain(star("Far", 30, tags=("naval",))))
    tab = gm.tab("Limits")
    gm.type(tab.form.widget("stop_tag"), "naval")
    assert gm.plan is None
    gm.type(tab.form.widget("stop_tags"), "gas")
    assert gm.stops == ["Aster", "Mid", "Brume"]
    gm.type(tab.form.widget("stop_tag"), "")
    assert gm.session.trip.tags_to_stop_at == ("gas giant",)


def test_no_route_offers_a_bigger_tank_and_then_empty_hexes(planned):
    gm = planned(chain(tags=(), grid="hex"))
    gm.press("Set the tank to 4 pc")
    assert gm.stops == ["Aster", "Mid", "Brume"]
    gm.session.edit("Delete", delete=["mid"])
    gm.settle()
    gm.press("Allow empty hexes")
    assert [bool(place.star) for place in gm.plan.route.places] == [True, False, True]


def test_a_gate_and_its_toll_show_in_the_leg(planned):
    gm = planned(chain(replace(lane("Aster", "Brume"), hours=2.0, toll=500.0)))
    gm.press("Fastest")
    assert [remarks for _, remarks in gm.panel.legs._rows] == ["gate · toll 500 cr"]
    assert "500 cr in tolls" in gm.panel.totals.toolTip()


def test_choke_points_are_marked_for_the_gm_alone(planned):
    gm = planned(chain())
    bare = gm.canvas.grab().toImage()
    gm.press("Mark the choke points")
    assert "Every route passes Mid." in gm.text
    assert gm.canvas.grab().toImage() != bare
    gm.session.see_as_players(True)
    assert "Every route" not in gm.text
    assert gm.state.chokes.found is None


def test_a_refit_is_paid_for_in_one_step(planned):
    gm = planned(crossing())
    gm.state.navigator.try_drive("1")
    gm.settle()
    gm.press("Refit")
    campaign = gm.session.campaign
    assert (Stats(campaign.settings, campaign.ship)["drive"], purse.balance(campaign, campaign.ship)) == (
        "1",
        -5000,
    )
    gm.session.undo()
    assert purse.balance(gm.session.campaign, gm.session.campaign.ship) is None


@pytest.mark.parametrize("book", ["plain", "cepheus", "dark-stars"])
def test_the_book_can_change_under_way(planned, book):
    gm = planned(chain(), features=("route", "voyage"))
    gm.state.roll([0])
    gm.settle()
    assert gm.session.campaign.log
    gm.session.submit(lambda campaign: with_book(campaign, book))
    gm.session.set_trip(trip_of(gm.session.campaign, "Mid", "Brume") if not gm.plan else gm.session.trip)
    assert {leg.space for leg in gm.plan.route.legs} == {gm.state.navigator.book.main_way}


def test_with_a_tank_the_penalty_gives_up_its_column_to_the_names(planned):
    gm = planned(chain(box("Storm", -1, 0.5, 1, 1.5, penalty=-3)))
    legs = gm.panel.legs
    assert "Pen." not in [legs.headerItem().text(n) for n in range(legs.columnCount())]
    assert legs._rows[0][1].startswith("penalty −3 · Storm")


def test_at_a_star_on_the_way_every_card_counts_the_days_in_port(planned):
    campaign = chain(star("Far", 0, 6))
    campaign = campaign.applied(
        campaign.edit("", [Stats(campaign.settings, campaign.ship).with_value("port_days", 2)])
    )
    flight = Flight.begin(campaign, campaign.ship, Planner(campaign).route("Aster", "Brume").legs, seed=1)
    flight.roll("leg")
    gm = planned(flight.campaign)
    gm.session.set_trip(trip_of(campaign, "Mid", "Brume"))
    assert cards(gm) == ["Fastest", "Cheapest"]
    routes = [gm.plan.route, *gm.plan.options, *gm.state.navigator.cards.values()]
    assert {route.legs[0].port_hours for route in routes} == {48}


def test_a_search_box_that_went_with_the_old_book_hears_no_more(planned, qapp):
    gm = planned(chain())
    gm.tab("Limits")
    gm.session.submit(lambda campaign: with_book(campaign, "dark-stars"))
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gm.session.see_as_players(True)
    assert gm.stops == ["Aster", "Brume"]
