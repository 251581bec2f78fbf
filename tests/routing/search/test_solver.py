"""The solver against brute force. STARNAV_FUZZ=20 tries twenty times as many maps."""

import math
import os
from itertools import pairwise, permutations

import pytest
from msgspec.structs import replace

from starnav.generate import Recipe, generate
from starnav.model import Ship, Stop
from starnav.model.places import place_of
from starnav.routing import NoRoute, Planner
from starnav.routing.legs import network
from starnav.routing.search import front_bounds, label_batches
from tests.routing.brute import Brute, chosen
from tests.routing.shortcuts import take_shortcuts
from tests.routing.worlds import ALL_SPACES, World, trip_of

PREFERENCES = ("fastest", "balanced", "safest")


def seeds(count):
    return pytest.mark.parametrize("seed", range(count * int(os.environ.get("STARNAV_FUZZ", 1))))


@pytest.fixture(params=["listed", "found as needed"])
def either_way(request, monkeypatch):
    """Past MAX_PAIRS, legs are not listed. The answers must be the same."""
    if request.param != "listed":
        monkeypatch.setattr(network, "MAX_PAIRS", -1)


pytestmark = pytest.mark.usefixtures("either_way")


def figures(*routes):
    return [figure for route in routes for figure in (route.expected_hours, route.risk)]


def close_to(*points):
    return pytest.approx([figure for point in points for figure in point], rel=1e-8, abs=1e-8)


def check(campaign, ship, trip):
    brute, planner = Brute(campaign, ship, trip), Planner(campaign, ship)
    expected = brute.options()
    if not expected:
        with pytest.raises(NoRoute) as refusal:
            planner.plan(trip)
        assert ": ." not in str(refusal.value), "it gives no reason"
        if needed := refusal.value.range:
            for reach, works in ((needed, True), (needed - 0.011, False)):
                assert (
                    bool(Brute(campaign, replace(ship, range=reach), trip).stretch(*failed(brute))) == works
                )
        return
    plan = planner.plan(trip, options=True)
    assert plan.complete
    assert figures(*plan.options) == close_to(*expected)
    cards = planner.cards(trip)
    for prefer in PREFERENCES:
        route = planner.plan(trip, prefer).route
        assert figures(route) == close_to(chosen(expected, prefer))
        assert route == cards[prefer]
        assert route in plan.options
    for route in plan.options:
        assert route.start == trip.stops[0].place
        assert route.places[-1] == trip.stops[0 if trip.round_trip else -1].place
        assert planner.obstacles(route) == []
        for leg, start in zip(route.legs, route.places, strict=False):
            hop = start, leg.end, leg.space
            assert [leg.expected_hours, -math.log1p(-leg.mishap)] == close_to(brute.leg(*hop))
            assert leg.exposed == brute.exposed(*hop)


def failed(brute):
    stops = [*brute.trip.stops, brute.trip.stops[0]]
    stretches = ((a.place, b.place, b.space) for a, b in pairwise(stops))
    return next(stretch for stretch in stretches if not brute.stretch(*stretch))


@seeds(36)
def test_options_and_cards(seed):
    world = World(seed, size=12, mixed=seed % 3 == 0)
    check(world.campaign, world.ship(), world.trip())


@seeds(60)
def test_constraints(seed):
    world = World(seed + 1000, size=10, mixed=seed % 3 != 0)
    check(world.campaign, world.ship(), world.hard_trip())


@seeds(12)
def test_long_trips(seed, monkeypatch):
    take_shortcuts(monkeypatch)
    world = World(seed + 2000, size=45, mixed=seed % 3 == 2)
    stars = sorted(world.campaign.stars.values(), key=lambda star: star.x + star.y)
    check(world.campaign, world.ship(), trip_of(world.campaign, stars[0].id, stars[-1].id))


def in_batches(seed, monkeypatch):
    """As on a large map, where edges may be ruled out at each rate, or only at the last."""
    monkeypatch.setattr(label_batches, "_FEW_EDGES", -1)
    monkeypatch.setattr(front_bounds, "_MANY_EDGES", 0)
    monkeypatch.setattr(front_bounds, "_NARROW", (0, 0.1, 1, 100)[seed % 4])


@seeds(12)
def test_options_found_in_batches(seed, monkeypatch):
    in_batches(seed, monkeypatch)
    world = World(seed + 2500, size=30, mixed=seed % 3 == 2)
    stars = sorted(world.campaign.stars.values(), key=lambda star: star.x + star.y)
    check(world.campaign, world.ship(), trip_of(world.campaign, stars[0].id, stars[-1].id))


@seeds(3)
def test_generated_sectors(seed):
    spaces = ALL_SPACES[: 3 if seed % 3 == 2 else 1]
    campaign = generate(Recipe(stars=90, grid=("hex", "free")[seed % 2], seed=seed, spaces=spaces))
    stars = sorted(campaign.stars.values(), key=lambda star: star.x + star.y)
    check(campaign, Ship(range=4 if seed % 4 else None), trip_of(campaign, stars[0].id, stars[-1].id))


def answer(campaign, ship, trip):
    try:
        return Planner(campaign, ship).plan(trip, options=True).options
    except NoRoute as error:
        return str(error)


@seeds(16)
def test_answers_depend_on_neither_earlier_edits_nor_the_order_of_records(seed):
    world = World(seed + 3000, size=24, mixed=seed % 3 == 0)
    ship = world.ship()
    for _ in range(6):
        trip = world.trip(avoid=("red",) * (seed % 2), unseen=seed % 6 == 0)
        assert answer(world.campaign, ship, trip) == answer(world.shuffled(), ship, trip)
        for _ in range(world.randint(1, 2)):
            world.edit()


@seeds(16)
def test_reach_gives_the_best_route_to_every_star(seed):
    world = World(seed + 4000, size=14, mixed=seed % 3 == 0)
    campaign, ship, trip = world.campaign, world.ship(), world.trip(1, stop_tag="fuel" * (seed % 5 == 0))
    by, prefer = ("time", "fastest") if seed % 8 < 4 else ("risk", "safest")
    reach, again = (Planner(map_, ship).reach(trip, by) for map_ in (campaign, world.shuffled()))
    brute = Brute(campaign, ship, trip)
    assert reach.exact
    for star, xy, value in zip(campaign.stars.values(), reach.xy, reach.values, strict=True):
        expected, route = (
            brute.stretch(trip.stops[0].place, place_of(campaign, star)),
            reach.route_to(star.id),
        )
        assert tuple(xy) == (star.x, star.y)
        assert route == again.route_to(star.id)
        if expected:
            to_star = replace(trip, stops=(trip.stops[0], Stop(place=place_of(campaign, star))))
            assert route == Planner(campaign, ship).plan(to_star, prefer).route
            assert figures(route) == close_to(chosen(expected, prefer))
            assert value == pytest.approx(route.expected_hours if by == "time" else route.mishap)
        else:
            assert (route, value) == (None, math.inf)


@seeds(8)
def test_best_order(seed):
    world = World(seed + 5000, mixed=seed % 2 == 0)
    ship, trip = world.ship(), world.trip(6 - seed % 2, round_trip=seed % 2 == 1)
    brute = Brute(world.campaign, ship, trip)
    places = [stop.place for stop in trip.stops]
    least = {(a, b): [*brute.stretch(a, b), (math.inf,)][0][0] for a in places for b in places}

    def hours(stops):
        tour = [stop.place for stop in (*stops, *stops[:1] * trip.round_trip)]
        return sum(least[pair] for pair in pairwise(tour))

    ordered = Planner(world.campaign, ship).best_order(trip).stops
    orders = [(trip.stops[0], *inner, *trip.stops[5:]) for inner in permutations(trip.stops[1:5])]
    assert ordered in orders
    assert hours(ordered) == pytest.approx(min(map(hours, orders)))
