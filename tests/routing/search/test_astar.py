"""networkx makes the choice, and ties go by the rule."""

import random
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from msgspec.structs import replace

from starnav.generate import Recipe, generate
from starnav.model import Campaign, Lane, Sector, Ship, Stop, hexes
from starnav.model.places import place_of
from starnav.routing import NoRoute, Planner
from starnav.routing.legs import network
from starnav.routing.search import corridor, estimates, stretches
from starnav.routing.search.astar import best_way
from starnav.routing.search.moves import StarMoves
from tests.routing.brute import Brute
from tests.routing.shortcuts import take_shortcuts
from tests.routing.worlds import UNFUELLED, BookWorld, World, drawn, lane, star, trip_of


def cards(campaign, ship, trip):
    try:
        return Planner(campaign, ship).cards(trip)
    except NoRoute as error:
        return str(error)


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("seed", range(16))
def test_a_weaker_heuristic_gives_the_same_routes(seed, listed, share, monkeypatch):
    if not listed:
        monkeypatch.setattr(network, "MAX_PAIRS", -1)
    world = World(seed + 6000, size=30, mixed=seed % 3 == 0)
    question = world.campaign, world.ship(), world.trip(3)
    expected = cards(*question)

    def weakened(*arguments):
        *others, to_go = arguments
        return StarMoves(*others, np.minimum(to_go, to_go[to_go < np.inf].max()) * share)

    monkeypatch.setattr(stretches, "StarMoves", weakened)
    assert cards(*question) == expected


@pytest.mark.parametrize("seed", range(24))
def test_trips_from_one_start_share_a_search_and_get_the_same_routes(seed, monkeypatch):
    world = World(seed + 8000, size=40, mixed=seed % 3 == 0)
    ship, trip = world.ship(), world.trip(3)
    ends = [Stop(place=place_of(world.campaign, each)) for each in world.campaign.stars.values()]

    def every_trip():
        fresh = Campaign.of(world.campaign.records())
        return [cards(fresh, ship, replace(trip, stops=(trip.stops[0], end))) for end in ends]

    expected = every_trip()
    monkeypatch.setattr(estimates, "WIDE", 0)
    assert every_trip() == expected


@pytest.mark.parametrize("seed", range(8))
def test_passing_over_ties_on_the_way_out_loses_none_on_the_best_routes(seed, monkeypatch):
    campaign = generate(Recipe(stars=140, grid="hex", seed=seed, hazards_per_100=6))
    campaign = Campaign.of([r for r in campaign.records() if seed % 2 or not isinstance(r, Lane)])
    stars = sorted(campaign.stars.values(), key=lambda each: each.x + each.y)
    question = Ship(range=5 if seed % 4 < 2 else None), trip_of(campaign, stars[0].id, stars[-1].id)
    expected = cards(campaign, *question)
    monkeypatch.setattr(network, "MAX_PAIRS", -1)
    take_shortcuts(monkeypatch)
    assert cards(campaign, *question) == expected


@pytest.mark.parametrize("guess", [0.5, 1, 3])
@pytest.mark.parametrize("seed", range(12))
def test_searching_only_a_corridor_gives_the_same_routes(seed, guess, monkeypatch):
    book = UNFUELLED[seed % len(UNFUELLED)]
    world = (
        BookWorld(seed + 9000, book, size=40)
        if seed % 2
        else World(seed + 9000, size=60, mixed=seed % 3 == 0)
    )
    questions = [(world.ship(), world.trip(2, avoid=("red",) * (number % 2))) for number in range(6)]
    expected = [cards(world.campaign, *question) for question in questions]
    sampled_rates = corridor.sampled_rates

    def guessed(*arguments):
        rates = sampled_rates(*arguments)
        return rates and corridor.Rates(rates.best, rates.likely * guess)

    monkeypatch.setattr(corridor, "sampled_rates", guessed)
    monkeypatch.setattr(corridor, "_WIDEST", 1)
    monkeypatch.setattr(estimates, "LARGE", 0)
    monkeypatch.setattr(estimates, "LONG", 0)
    assert [cards(world.shuffled(), *question) for question in questions] == expected


def test_a_kept_leg_follows_a_change_of_sector():
    stars = [replace(star(key, *hexes.centre(column, 1)), name="") for column, key in enumerate("AB", 1)]
    campaign = drawn(*stars, grid="hex")
    before = Planner(campaign, Ship()).route("a", "b").stops
    moved = campaign.applied(campaign.edit("Add", [Sector(id="rift", name="Rift", column=0, row=0)]))
    after = Planner(moved, Ship()).route("a", "b").stops
    assert after[1] != before[1]
    assert after == Planner(Campaign.of(moved.records()), Ship()).route("a", "b").stops


def test_networkx_is_offered_every_leg_at_its_real_weight_and_its_answer_is_the_route(monkeypatch):
    # With no heuristic there is no cutoff, so no leg is left out.
    monkeypatch.setattr(estimates, "to_go", lambda graph, *_: np.zeros(len(graph.closed)))
    campaign = drawn(*(star(f"S{x}{y}", x, y * 1.1) for x in range(6) for y in range(6)))
    ship, trip = Ship(range=2), trip_of(campaign, "S00", "S55")
    stars = list(campaign.stars.values())
    searches, astar_path = [], nx.astar_path

    def watched(graph, *arguments, **options):
        searches.append((graph, astar_path(graph, *arguments, **options)))
        return searches[-1][1]

    monkeypatch.setattr(nx, "astar_path", watched)
    route = Planner(campaign, ship).plan(trip, "fastest").route
    [(graph, nodes)] = searches
    assert [stars[node].name for node in nodes[:-2]] == route.stops
    brute, places = Brute(campaign, ship, trip), [place_of(campaign, each) for each in stars]
    for tail in nodes[:-3]:
        legs = {head: brute.leg(places[tail], place, "t-space") for head, place in enumerate(places)}
        hours = {head: leg[0] for head, leg in legs.items() if leg and head != tail}
        assert len(hours) > 2
        assert {head: 0 + weight for head, weight in graph.adj[tail].items()} == pytest.approx(hours)


def test_the_manuals_example():
    stars = star("Aster", 0), star("Brume", 4), star("Cinder", 2, 1.5), star("Dross", 2, -1.5)
    lanes = [lane(a, b) for a in ("Cinder", "Dross") for b in ("Aster", "Brume")]
    campaign = drawn(*stars, *lanes)
    planner, trip = Planner(campaign, Ship()), trip_of(campaign, "Aster", "Brume")
    found = {
        prefer: (route.stops, round(route.expected_hours, 1), round(route.risk, 3))
        for prefer, route in planner.cards(trip).items()
    }
    by_lanes = ["Aster", "Cinder", "Brume"], 380.9, 0.211
    direct = ["Aster", "Brume"], 354.1, 0.693
    assert found == {
        "fastest": direct,
        "balanced": by_lanes,
        "safest": by_lanes,
        "cheapest": direct,
        "fewest-jumps": direct,
    }


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize(
    ("between", "winner"),
    [
        ([star("Uneven", 1), star("Even", 2), star("Late", 3)], "Even"),
        ([star("Less", 2, -1), star("More", 2, 1)], "More"),
        ([star("Zed", 2), star("Abe", 2)], "Abe"),
    ],
)
def test_ties_go_by_the_rule_in_the_plan_and_the_preview(between, winner, listed, monkeypatch):
    if not listed:
        monkeypatch.setattr(network, "MAX_PAIRS", -1)
    for stars in (between, between[::-1]):
        campaign = drawn(star("Start", 0), star("End", 4), *stars)
        planner, trip = Planner(campaign, Ship(range=3)), trip_of(campaign, "Start", "End")
        for prefer, by in (("fastest", "time"), ("safest", "risk")):
            assert planner.plan(trip, prefer).route.stops == ["Start", winner, "End"]
            assert planner.reach(trip, by).route_to("end").stops == ["Start", winner, "End"]


@pytest.mark.parametrize("seed", range(12))
def test_the_preview_agrees_with_the_plan_on_a_hex_map_full_of_ties(seed):
    world = World(4 * seed + 7000, size=60)
    campaign, trip = world.campaign, world.trip(1)
    planner = Planner(campaign, replace(world.ship(), range=3))
    reach = planner.reach(trip)
    for key in campaign.stars:
        if route := reach.route_to(key):
            assert route == planner.route(trip.stops[0].place, key, "fastest")


class Table:
    """One-way moves between nodes that are not stars, with two goals and no estimate."""

    def __init__(self, seed):
        draw = random.Random(seed)
        self.graph = nx.relabel_nodes(nx.gnp_random_graph(9, 0.4, seed, directed=True), lambda n: (n, "full"))
        for *_, data in self.graph.edges(data=True):
            data.update(tenths=draw.randint(0, 3), other=draw.randint(0, 1))
        self.goals = {(7, "full"), (8, "full")}

    def onward(self, node, most):
        return [(head, data["tenths"] / 10, data) for head, data in self.graph[node].items()]

    def is_goal(self, node):
        return node in self.goals

    def estimate(self, node):
        return 0.0

    def tie_breaks(self, tail, head, data):
        return data["other"], 1

    def position(self, node):
        return node

    def score(self, way):
        moves = [self.graph.edges[move[:2]] for move in way]
        return sum(move["tenths"] for move in moves), sum(move["other"] for move in moves), len(moves)


@pytest.mark.parametrize("seed", range(60))
def test_any_nodes_and_one_way_moves_against_every_path(seed):
    table, start = Table(seed), (0, "full")
    scores = [table.score(pairwise(path)) for path in nx.all_simple_paths(table.graph, start, table.goals)]
    found = best_way(table, start)
    assert (found and table.score(found)) == min(scores, default=None)
