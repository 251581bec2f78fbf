"""Deadlines and races for a trip that was stored before the map or the book changed."""

import pytest
from msgspec.structs import replace

from starnav.model import Lane, Ship, Stop, Trip
from starnav.model.places import place_of
from starnav.routing import Planner
from starnav.routing.report.deadlines import standing
from starnav.routing.report.races import interception, race
from starnav.routing.trip.ship_trips import ShipTrip, keeping, rest_of_voyage
from starnav.rules import built_in, with_book
from starnav.rules.dice import Roller
from starnav.voyage.advance import advanced, leaving
from starnav.voyage.flight import Flight
from tests.routing.report.test_deadlines import put
from tests.voyage.books import under


def with_trip(campaign, *, space=None, **limits):
    planner = Planner(campaign)
    route = planner.route("Aster", "Cinder", "fastest", **limits)
    stops = Stop(place=route.start), Stop(place=route.places[-1], space=space)
    trip = Trip(stops=stops, by=10_000, **limits)
    return put(campaign, keeping(campaign, campaign.ship, ShipTrip(trip, route)))


def test_a_source_that_is_not_ticked_does_not_save_the_trip():
    campaign = with_trip(under("classic-jump", Ship(id="rival", crew=False)), fuel_sources=("refined",))
    campaign = put(campaign, replace(campaign.ships["rival"], place=campaign.ship.place))
    assert standing(campaign, campaign.ship).chance == 1
    campaign = put(campaign, replace(campaign.stars["b"], tags=("gas giant",)))
    assert standing(campaign, campaign.ship).chance is None
    found = race(campaign, campaign.ship, campaign.ships["rival"], "Cinder")
    assert not found.ship.arrives and "no fuel for Brume to Cinder" in found.ship.text


@pytest.mark.parametrize("book", ["spike-drive", "plain", "dark-stars"])
def test_another_books_sources_and_ways_are_no_limit(book):
    campaign = with_trip(under("classic-jump", stats={"tank": 2}), space="jump", fuel_sources=("refined",))
    campaign = campaign.applied(with_book(campaign, book))
    campaign = put(campaign, *under(book).ships.values())
    assert standing(campaign, campaign.ship, gm=True).chance > 0.5


def set_out(campaign, *totals):
    route = Planner(campaign).route("Aster", "Cinder", "fastest")
    flight = Flight(campaign, campaign.ship)
    flight.set_out(route.legs, 1, Trip(stops=(Stop(place=route.start), Stop(place=route.places[-1])), by=300))
    flight.roll("leg", Roller(typed=totals))
    return flight


def test_a_gate_that_has_closed_no_longer_meets_the_deadline():
    flight = set_out(under("plain", Lane(id="gate", a="b", b="c", hours=5, ends=100)))
    assert standing(flight.campaign, flight.ship).text.startswith("Will reach Cinder 1 d 12 h late")
    flight.put(replace(flight.campaign.lanes["gate"], ends=None))
    assert standing(flight.campaign, flight.ship).chance == 1


def test_a_misjumped_ship_has_no_route_ahead_and_no_odds():
    flight = set_out(under("classic-jump", stats={"overdue": 1}), 12, 2, 3, 1)
    assert rest_of_voyage(flight.campaign, flight.ship).route is None
    assert standing(flight.campaign, flight.ship, gm=True).chance is None


@pytest.mark.parametrize("fate", ["diverted", "lost"])
def test_a_ship_that_is_diverted_or_lost_has_no_odds(fate):
    text = built_in("dark-stars").text.replace('fate = "diverted"\nearlier = true', f'fate = "{fate}"')
    flight = set_out(under(text), 1, 9, 1)
    assert flight.flown[-1].fate == fate
    for gm in (True, False):
        assert standing(flight.campaign, flight.ship, gm=gm).text.startswith("Due at Cinder")


def test_a_lost_ship_wins_no_race():
    text = built_in("dark-stars").text.replace('fate = "diverted"\nearlier = true', 'fate = "lost"')
    campaign = set_out(under(text), 1, 9, 1).campaign
    campaign = put(campaign, Ship(id="rival", crew=False, place=place_of(campaign, campaign.stars["a"])))
    found = race(campaign, campaign.ship, campaign.ships["rival"], "Cinder")
    assert not found.wins and "It was lost" in found.ship.text


@pytest.mark.parametrize(("port_days", "star"), [(0, "Cinder"), (3, "Brume")])
def test_a_rival_can_be_caught_during_its_days_in_port(port_days, star):
    campaign = under("plain", stats={"port_days": port_days})
    rival = replace(campaign.ship, id="rival", crew=False)
    campaign = put(campaign, rival)
    campaign = campaign.applied(leaving(campaign, rival, -48))
    assert interception(campaign, campaign.ship, rival, "Cinder").place.name == star


def test_a_ship_that_is_rolled_ahead_has_yet_to_meet_its_deadline():
    campaign = under("plain")
    flight = set_out(put(campaign, replace(campaign.ship, crew=False)))
    flight.roll("end")
    assert standing(flight.campaign, flight.ship, gm=True).text.startswith("Will reach Cinder")
    later = flight.campaign.applied(advanced(flight.campaign, 400))
    assert standing(later, flight.ship, gm=True).text.startswith("Reached Cinder")
