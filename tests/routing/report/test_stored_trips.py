"""Deadlines and races for a trip that was stored before the map or the book changed."""

import pytest
from msgspec.structs import replace

from starnav.model import Ship, Stop, Trip
from starnav.routing import Planner
from starnav.routing.report.deadlines import standing
from starnav.routing.report.races import race
from starnav.routing.trip.ship_trips import ShipTrip, keeping
from starnav.rules import with_book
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
