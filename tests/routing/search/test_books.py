"""Every rulebook, a GM's own included, against brute force. STARNAV_FUZZ=20 tries twenty times as many."""

import math
from itertools import permutations

import pytest
from msgspec.structs import replace

from starnav.model import Stop
from starnav.model.places import place_of
from starnav.routing import NoRoute, Planner, cards_of
from starnav.routing.legs import network
from tests.routing.brute import chosen
from tests.routing.search.test_solver import answer, close_to, figures, in_batches, seeds
from tests.routing.shortcuts import take_shortcuts
from tests.routing.voyages import ORDERS, Voyages, rank, sums_of
from tests.routing.worlds import FUELLED, UNFUELLED, BookWorld, trip_of

every_book = pytest.mark.parametrize("book", [*UNFUELLED, *FUELLED])


def same(sums, expected, aim):
    names = ORDERS[aim]
    return [getattr(sums, name) for name in names] == close_to([getattr(expected, name) for name in names])


def check_tank(brute, route):
    """Fly it, and see that the tank is as each leg says."""
    tank = brute.tank
    fuel, unrefined = tank.aboard, bool(tank.aboard) and tank.unrefined
    for leg in route.legs:
        if leg.refuel:
            [source] = [s for s in tank.sources_at(brute.tags(leg.start)) if s.key == leg.refuel.source]
            assert leg.start.star
            assert leg.refuel.cost == pytest.approx(source.price * leg.refuel.amount)
            fuel += leg.refuel.amount
            unrefined |= source.unrefined
        assert 0 <= leg.fuel_burnt == brute.rules.burn(leg) <= fuel <= tank.size
        assert (leg.fuel_left, leg.unrefined) == (fuel - leg.fuel_burnt, unrefined)
        fuel = leg.fuel_left
        unrefined &= fuel > 0


def check(campaign, ship, trip):
    brute, planner = Voyages(campaign, ship, trip), Planner(campaign, ship)
    expected = brute.options()
    if not expected:
        with pytest.raises(NoRoute) as refusal:
            planner.plan(trip)
        assert ": ." not in str(refusal.value), "it gives no reason"
        return
    plan = planner.plan(trip, options=True)
    assert plan.complete
    assert figures(*plan.options) == close_to(*expected)
    assert figures(plan.route) == close_to(chosen(expected, "balanced"))
    cards = planner.cards(trip)
    assert cards == cards_of(plan)
    for aim in ORDERS:
        assert same(sums_of(cards[aim]), brute.best(aim), aim), aim
        assert sums_of(planner.plan(trip, aim).route) == pytest.approx(sums_of(cards[aim]))
    for route in plan.options + plan.others:
        assert planner.obstacles(route, trip) == []
        assert planner.reassess(route, trip) == route
        if brute.tank:
            check_tank(brute, route)


@every_book
@seeds(12)
def test_options_and_cards(seed, book):
    world = BookWorld(seed, book, size=10)
    check(world.campaign, world.ship(), world.trip())


@every_book
@seeds(12)
def test_constraints(seed, book):
    world = BookWorld(seed + 1000, book)
    trip = replace(world.hard_trip(), stop_tags=world.choice([(), (), ("water", "gas giant", "fuel")]))
    if book in FUELLED[:2]:
        trip = replace(trip, fuel_sources=world.choice([None, ("refined", "water"), ()]))
    check(world.campaign, world.ship(), trip)


@pytest.mark.parametrize("book", UNFUELLED)
@seeds(8)
def test_bounds_hold_where_legs_are_found_as_needed(seed, book, monkeypatch):
    monkeypatch.setattr(network, "MAX_PAIRS", -1)
    take_shortcuts(monkeypatch)
    world = BookWorld(seed + 2000, book, size=18)
    stars = sorted(world.campaign.stars.values(), key=lambda star: star.x + star.y)
    check(world.campaign, world.ship(), trip_of(world.campaign, stars[0].id, stars[-1].id))


@every_book
@seeds(4)
def test_options_found_in_batches(seed, book, monkeypatch):
    in_batches(seed, monkeypatch)
    world = BookWorld(seed + 2500, book, size=10)
    check(world.campaign, world.ship(), world.trip())


@every_book
@seeds(2)
def test_deep_space(seed, book):
    world = BookWorld(4 * seed + 3000, book, size=4)
    check(world.campaign, world.ship(), world.trip(2 + seed % 2, deep_space=True))


@every_book
@seeds(4)
def test_the_order_of_records_never_matters(seed, book, monkeypatch):
    if seed % 3 == 2:
        in_batches(seed, monkeypatch)
    world = BookWorld(seed + 4000, book, size=20)
    ship, trip = world.ship(), world.trip(3)
    assert answer(world.campaign, ship, trip) == answer(world.shuffled(), ship, trip)


@every_book
@seeds(4)
def test_reach_gives_the_planned_route_to_every_star(seed, book):
    world = BookWorld(seed + 5000, book)
    campaign, ship, trip = world.campaign, world.ship(), world.trip(1, stop_tag="fuel" * (seed % 5 == 3))
    by, aim = world.choice([("time", "fastest"), ("risk", "safest")])
    planner = Planner(campaign, ship)
    reach = planner.reach(trip, by)
    for star, value in zip(campaign.stars.values(), reach.values, strict=True):
        to_star = replace(trip, stops=(trip.stops[0], Stop(place=place_of(campaign, star))))
        route = reach.route_to(star.id)
        if expected := Voyages(campaign, ship, to_star).best(aim):
            assert same(sums_of(route), expected, aim)
            assert route == planner.plan(to_star, aim).route
            assert value == pytest.approx(route.expected_hours if by == "time" else route.mishap, abs=1e-9)
        else:
            assert (route, value) == (None, math.inf)


@every_book
@seeds(3)
def test_best_order(seed, book):
    world = BookWorld(seed + 6000, book)
    campaign, ship = world.campaign, world.ship()
    trip = trip_of(campaign, *world.sample(sorted(campaign.stars), 5))

    def hours(stops):
        best = Voyages(campaign, ship, replace(trip, stops=stops)).best("fastest")
        return rank(best, "fastest")[0] if best else math.inf

    orders = [(trip.stops[0], *inner, trip.stops[-1]) for inner in permutations(trip.stops[1:-1])]
    assert hours(Planner(campaign, ship).best_order(trip).stops) == pytest.approx(min(map(hours, orders)))
