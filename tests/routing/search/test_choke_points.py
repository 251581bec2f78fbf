"""Choke points, against taking every set of stars away in turn."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from starnav.model import Ship
from starnav.routing import NoRoute, Planner
from tests.routing.search.test_solver import seeds
from tests.routing.voyages import Voyages
from tests.routing.worlds import BookWorld, drawn, star, trip_of


@pytest.mark.parametrize("book", ["classic-jump", "plain", "dark-stars"])
@seeds(24)
def test_against_every_blockade(seed, book):
    world = BookWorld(seed + 8000, book, size=4 if seed % 12 == 0 else 10)
    campaign, ship = world.campaign, replace(world.ship(), range=2.3)
    trip = world.trip(2 + seed % 3 // 2, deep_space=seed % 12 == 0, avoid=("red",) * (seed % 5 == 0))
    planner, brute = Planner(campaign, ship), Voyages(campaign, ship, trip, fuel=False)
    everywhere = brute.on_the_way

    def passable(held):
        brute.on_the_way = [place for place in everywhere if place not in held]
        brute.moves.cache_clear()
        return brute.best("fewest-jumps") is not None

    if not passable(()):
        with pytest.raises(NoRoute):
            planner.choke_points(trip)
        return
    found = planner.choke_points(trip)
    stars = [place for place in everywhere if place.star and place not in [stop.place for stop in trip.stops]]
    assert set(found.must_pass) == {place for place in stars if not passable([place])}
    assert bool(found.blockade) == (not passable(stars))
    if found.blockade:
        assert not passable(found.blockade)
        assert all(map(passable, combinations(stars, len(found.blockade) - 1)))


def test_the_stars_to_pass_come_in_the_order_flown():
    campaign = drawn(*(star(name, x) for x, name in enumerate("ABCD")))
    found = Planner(campaign, Ship(range=1)).choke_points(trip_of(campaign, "D", "A"))
    assert [[place.name for place in places] for places in found] == [["C", "B"], ["C"]]
    assert Planner(campaign, Ship()).choke_points(trip_of(campaign, "D", "A")) == ((), ())
