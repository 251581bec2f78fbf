"""What the manual promises when a large map runs out of budget. Each is lowered until it is reached."""

import numpy as np
import pytest

from starnav.generate import Recipe, generate
from starnav.model import Campaign, Ship
from starnav.progress import unwatched
from starnav.routing import Planner
from starnav.routing.legs import network, trip_map
from starnav.routing.legs.prices import Prices
from starnav.routing.search import bounds, budgets, label_batches
from starnav.routing.search.stretches import StretchSearch
from tests.routing.shortcuts import take_shortcuts
from tests.routing.worlds import trip_of

MAP = generate(Recipe(stars=200, grid="free", seed=14))
BY_CORNER = sorted(MAP.stars.values(), key=lambda star: star.x + star.y)
TRIP = trip_of(MAP, BY_CORNER[0].id, BY_CORNER[-1].id)
OPTION_BUDGETS = [
    ("OPTION_NODES", None),
    ("OPTION_PAIRS", None),
    ("OPTION_LEGS", None),
    ("OPTION_LEGS", 6),
    ("OPTION_LABELS", None),
    ("OPTION_LABELS", 6),
]


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(budgets, "ALWAYS_EXACT", len(MAP.stars) - 1)


def planner(reach):
    return Planner(Campaign.of(MAP.records()), Ship(range=reach))


def figures(routes):
    return {(round(route.expected_hours, 6), round(route.risk, 9)) for route in routes}


@pytest.mark.parametrize(("budget", "reach"), OPTION_BUDGETS)
def test_past_a_budget_the_cards_stay_exact_and_the_plan_says_so(budget, reach, large, monkeypatch):
    whole, cards = planner(reach).plan(TRIP, options=True), planner(reach).cards(TRIP)
    monkeypatch.setattr(budgets, budget, 2)
    partial = planner(reach).plan(TRIP, options=True)
    assert whole.complete and not partial.complete
    assert planner(reach).cards(TRIP) == cards
    assert set(cards.values()) < {*partial.options, *partial.others}
    assert figures(partial.options) < figures(whole.options)


@pytest.mark.parametrize(("budget", "reach"), OPTION_BUDGETS)
def test_a_small_map_has_no_budget(budget, reach, monkeypatch):
    whole = planner(reach).plan(TRIP, options=True)
    monkeypatch.setattr(budgets, "ALWAYS_EXACT", len(MAP.stars))
    monkeypatch.setattr(budgets, budget, 2)
    assert whole.complete
    assert planner(reach).plan(TRIP, options=True) == whole


def test_a_vast_map_gets_a_smaller_budget(large, monkeypatch):
    monkeypatch.setattr(budgets, "VAST_LEGS", 2)
    assert planner(6).plan(TRIP, options=True).complete
    monkeypatch.setattr(budgets, "VAST", len(MAP.stars) - 1)
    assert not planner(6).plan(TRIP, options=True).complete


def test_batches_of_labels_keep_to_the_budget_too(large, monkeypatch):
    whole = planner(6).plan(TRIP, options=True)
    monkeypatch.setattr(label_batches, "_FEW_EDGES", -1)
    assert figures(planner(6).plan(TRIP, options=True).options) == figures(whole.options)
    monkeypatch.setattr(budgets, "OPTION_LABELS", 2)
    assert not planner(6).plan(TRIP, options=True).complete


@pytest.mark.parametrize("sums", [0, 1, 3])
def test_weighted_sums_stop_at_their_budget(sums, large, monkeypatch):
    monkeypatch.setattr(budgets, "OPTION_LEGS", 0)
    monkeypatch.setattr(budgets, "WEIGHTED_SUMS", sums)
    weighings, best = set(), StretchSearch.best

    def counted(search, prices, stretch):
        weighings.add(prices)
        return best(search, prices, stretch)

    monkeypatch.setattr(StretchSearch, "best", counted)
    plan = planner(6).plan(TRIP, options=True)
    assert len(weighings) == 4 + sums  # with no tolls, the cheapest needs no search of its own
    assert 3 <= len(plan.options) <= 3 + sums
    assert not plan.complete


def test_past_a_budget_a_mishap_cap_picks_among_the_options_found(large, monkeypatch):
    monkeypatch.setattr(budgets, "OPTION_LEGS", 0)
    found = planner(6).plan(TRIP, options=True).options
    cap = (found[1].mishap + found[2].mishap) / 2
    plan = planner(6).plan(trip_of(MAP, BY_CORNER[0].id, BY_CORNER[-1].id, max_mishap=cap), "fastest")
    assert plan.route == found[2]
    assert not plan.complete


def test_past_its_budget_reach_gives_routes_that_can_be_flown_and_says_so(large, monkeypatch):
    best = planner(None).reach(TRIP)
    monkeypatch.setattr(budgets, "REACH_PAIRS", 1)
    good = planner(None).reach(TRIP)
    assert best.exact and not good.exact
    assert np.array_equal(good.values < np.inf, best.values < np.inf)
    assert (good.values >= best.values * (1 - 1e-9)).all()
    assert (good.values > best.values * 1.001).any()
    checker = planner(None)
    for key, hours in zip(MAP.stars, good.values, strict=True):
        if route := good.route_to(key):
            assert route.expected_hours == pytest.approx(hours)
            assert checker.obstacles(route) == []


def test_a_leg_in_a_shadow_still_keeps_to_the_range(monkeypatch):
    take_shortcuts(monkeypatch)
    search = planner(3)._solver(TRIP, unwatched).search
    start, end = (search.trip_map.node(stop.place) for stop in TRIP.stops)
    by_legs = bounds.Bounds(search.trip_map, Prices(search.tariff, per_leg=1.0), start, end, unwatched)
    assert by_legs.ahead(np.inf).least[start] >= 0.99 * search.trip_map.span(start, end) / 3


def test_reach_on_a_small_map_has_no_budget(monkeypatch):
    monkeypatch.setattr(budgets, "REACH_PAIRS", 1)
    assert planner(None).reach(TRIP).exact


@pytest.mark.parametrize("limit", ["MAX_PAIRS", "MAX_PAIRS_PER_STAR"])
def test_past_the_most_pairs_none_are_listed_and_the_answers_are_the_same(limit, monkeypatch):
    listed = planner(6).plan(TRIP, options=True)
    monkeypatch.setattr(network, limit, 1)
    monkeypatch.setattr(trip_map, "network", lambda *_: pytest.fail("The pairs were listed."))
    unlisted = planner(6).plan(TRIP, options=True)
    assert unlisted.complete
    assert unlisted.route == listed.route
    assert figures(unlisted.options) == figures(listed.options)
