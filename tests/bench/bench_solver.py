"""Routing, against "plain": an eager networkx graph, with one STRtree query per edge, and A*."""

import math
import random
import statistics
import tracemalloc
from functools import cache, partial

import networkx as nx
import shapely
from msgspec.structs import replace
from scipy.spatial import cKDTree
from shapely.affinity import translate

from starnav.formats import Options, read_map
from starnav.model import Campaign, Course, Settings, Ship, Stop, Trip
from starnav.model.geometry import polygons_of, shape
from starnav.model.places import distance, place_of
from starnav.routing import Planner
from starnav.routing.forecast import BAD
from starnav.rules import Rules
from tests.bench.harness import Row, sector, timed
from tests.conftest import SHARED

SHIP = Ship(range=4)
JOINED = ("Spinward Marches", "Deneb", "Trojan Reach", "Gvurrdon")


class Plain:
    def __init__(self, campaign):
        self.campaign, self.graph = campaign, nx.Graph()
        rules = Rules(campaign.settings, SHIP)
        rates = {
            (penalty, charted): rules.rate(Course(distance=1, penalty=penalty, charted=charted))
            for penalty in {0, *(hazard.penalty for hazard in campaign.hazards.values())}
            for charted in (False, True)
        }
        self.least = min(hourly for hourly, _ in rates.values())
        stars, hazards = list(campaign.stars.values()), list(campaign.hazards.values())
        tree = shapely.STRtree([shape(hazard.polygons).buffer(-1e-6) for hazard in hazards])
        lanes = {frozenset((lane.a, lane.b)) for lane in campaign.lanes.values()}
        for i, j in cKDTree([(star.x, star.y) for star in stars]).query_pairs(SHIP.range + 1e-6):
            a, b = stars[i], stars[j]
            if (length := distance(campaign, a, b)) <= SHIP.range + 1e-6:
                line = shapely.LineString([(a.x, a.y), (b.x, b.y)])
                met = [hazards[k] for k in tree.query(line, predicate="intersects")]
                if not any(hazard.impassable for hazard in met):
                    penalty = min((hazard.penalty for hazard in met), default=0)
                    hourly, fixed = rates[penalty, frozenset((a.id, b.id)) in lanes]
                    self.graph.add_edge(a.id, b.id, weight=hourly * length + fixed)

    def hours(self, start, end):
        stars = self.campaign.stars

        def straight(a, b):
            return self.least * math.hypot(stars[a].x - stars[b].x, stars[a].y - stars[b].y)

        return nx.path_weight(self.graph, nx.astar_path(self.graph, start, end, straight), "weight")


def crossings(campaign, count=5, ship=SHIP):
    """Pairs of stars at opposite edges of the map, in several directions, with a route between them."""
    stars = list(campaign.stars.values())
    reach = Planner(campaign, ship).reach
    joined = max(
        (reach(trip(campaign, star.id)).values < math.inf for star in stars[:: len(stars) // 3]), key=sum
    )
    stars = [star for star, ok in zip(stars, joined, strict=True) if ok]
    for turn in range(count):
        x, y = math.cos(angle := math.pi * (0.25 + turn / count)), math.sin(angle)
        along = [star.x * x + star.y * y for star in stars]
        yield stars[along.index(min(along))].id, stars[along.index(max(along))].id


def trip(campaign, *ids):
    return Trip(stops=tuple(Stop(place=place_of(campaign, campaign.stars[key])) for key in ids))


def uncached(campaign):
    return Campaign.of(campaign.records())


def against_plain(campaign, where, pairs, ratios):
    def crossed(hours):
        """The time of the first crossing, the mean time of the others, and every answer."""
        found = []
        times = [timed(lambda pair=pair: found.append(hours(*pair))) for pair in pairs]
        return times[0], statistics.mean(times[1:]), found

    def ours():
        fresh = uncached(campaign)
        return crossed(lambda *pair: Planner(fresh, SHIP).route(*pair, "fastest").expected_hours)

    plain = cache(lambda: Plain(campaign))
    # Ours are over so soon that one run is at the mercy of the machine's noise.
    runs, theirs = [ours(), ours()], crossed(lambda *pair: plain().hours(*pair))
    plain.cache_clear()
    runs.append(ours())
    assert all(map(math.isclose, runs[0][2], theirs[2])), (where, runs[0][2], theirs[2])
    for n, work in enumerate(("New Planner and its first `fastest` route", "Later cross-map routes")):
        yield Row(work, where, statistics.median(run[n] for run in runs), None, theirs[n], ratios[n])


def star_moved(campaign, route, step):
    star = campaign.stars[route.places[len(route.places) // 2].star]
    return replace(star, y=star.y + step)


def hazard_moved(campaign, route, step):
    """Onto the route."""
    hazard = next(hazard for hazard in campaign.hazards.values() if not hazard.impassable)
    area, middle = shape(hazard.polygons), route.places[len(route.places) // 2]
    onto = translate(area, middle.x - area.centroid.x, middle.y - area.centroid.y + step)
    return replace(hazard, polygons=polygons_of(onto))


def after_edits(campaign, where, pair, limit):
    def replan():
        planner = Planner(campaign, SHIP)
        planner.forecast(route := planner.cards(journey)["balanced"]).quantile(BAD)
        return route

    def edit(moved, step):
        nonlocal campaign
        campaign = campaign.applied(campaign.edit("Move", [moved(campaign, route, step)]))
        replan()

    journey = trip(campaign, *pair)
    route = replan()
    for what, moved in (("star", star_moved), ("hazard", hazard_moved))[: 1 + bool(campaign.hazards)]:
        ms = statistics.median(timed(partial(edit, moved, step)) for step in (1, -1, 1))
        yield Row(f"The cards and a forecast after moving a {what}", where, ms, limit)


def all_options(campaign, where, pair, ship, limit):
    def plan(fresh):
        return Planner(fresh, ship).plan(trip(campaign, *pair), options=True)

    work = "All options" + ", no range limit" * (not ship.range)
    fresh, plans = uncached(campaign), []
    ms = timed(lambda: plans.append(plan(fresh)))
    return Row(
        work, f"{where}: {len(plans[0].options)}{'' if plans[0].complete else ', incomplete'}", ms, limit
    )


def no_range(campaign, where, pair, limit):
    fresh = uncached(campaign)
    ms = timed(lambda: Planner(fresh, Ship()).route(*pair))
    if limit:
        tracemalloc.start()
        Planner(uncached(campaign), Ship()).route(*pair)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        assert megabytes < 500, (where, megabytes)
        where = f"{where}: {megabytes:.0f} MB at most"
    return Row("`balanced` route, no range limit", where, ms, limit)


def hover(campaign, where, pairs):
    reach = []
    ms = timed(lambda: reach.append(Planner(campaign, SHIP).reach(trip(campaign, pairs[0][0]))))
    yield Row("Reach from the ship", where, ms)
    yield Row(
        "Hover preview of the furthest star", where, timed(lambda: reach[0].route_to(pairs[0][1]), 9), 5
    )


def measured(campaign, where, size):
    pairs = list(crossings(campaign))
    yield from against_plain(campaign, where, pairs, (25, 20) if size >= 10_000 else (None, None))
    yield from after_edits(campaign, where, pairs[0], {500: 30, 10_000: 150}.get(size))
    yield all_options(campaign, where, pairs[0], SHIP, 100 if size == 500 else None)
    if size <= 2000:
        yield all_options(campaign, where, pairs[0], Ship(), 500 if size == 500 else None)
    elif size == 10_000 or where.endswith("hex, even"):  # on 100,000 stars it takes many seconds
        yield no_range(campaign, where, pairs[0], 1000 if size == 10_000 else None)
    if size == 100_000:
        yield from hover(campaign, where, pairs)


def with_fuel_tags(campaign):
    """As a Traveller map has them: a port at some stars, and something to skim at most."""
    draw = random.Random(1)
    chances = {"refined fuel": 0.35, "unrefined fuel": 0.7, "gas giant": 0.75, "water": 0.7}
    stars = [
        replace(star, tags=tuple(tag for tag, chance in chances.items() if draw.random() < chance))
        for star in campaign.stars.values()
    ]
    return Campaign.of([Settings(grid="hex", rules="classic-jump"), *stars])


class PlainFuel:
    """networkx's Dijkstra over (star, fuel, unrefined), with neighbours on demand, for the default ship."""

    def __init__(self, campaign):
        self.rules = Rules(campaign.settings, Ship())
        stars = list(campaign.stars.values())
        self.sources = {star.id: self.rules.tank.sources_at(star.tags) for star in stars}
        self.near = {star.id: [] for star in stars}
        for i, j in cKDTree([(star.x, star.y) for star in stars]).query_pairs(self.rules.range + 1e-6):
            if (steps := round(distance(campaign, stars[i], stars[j]))) <= self.rules.range:
                self.near[stars[i].id].append((stars[j].id, steps))
                self.near[stars[j].id].append((stars[i].id, steps))

    def onward(self, star, fuel, unrefined):
        fills = [(fuel, unrefined, 0)] + [
            (fuel + amount, unrefined or source.unrefined, amount * source.hours)
            for source in self.sources[star]
            for amount in range(1, self.rules.tank.size - fuel + 1)
        ]
        found = {}
        for held, dirty, hours in fills:
            for head, steps in self.near[star]:
                if steps <= held:
                    state = head, held - steps, dirty and held > steps
                    found[state] = min(found.get(state, math.inf), 168 + hours)
        return found

    def hours(self, start, end):
        onward, first = self.onward, (start, self.rules.tank.aboard, False)

        class Neighbours(dict):
            def __missing__(self, state):
                return {"end": 0} if state[0] == end else onward(*state)

        graph = nx.DiGraph()
        graph.add_nodes_from([first, "end"])
        graph._adj = Neighbours()
        return nx.dijkstra_path_length(graph, first, "end", lambda u, v, hours: hours)


def with_fuel(size):
    campaign = with_fuel_tags(sector(size, "hex", "even"))
    pairs = list(crossings(campaign, 3, Ship()))
    fresh, plain = uncached(campaign), cache(lambda: PlainFuel(campaign))
    ours, theirs = [], []
    for number, pair in enumerate(pairs):
        ms = timed(lambda pair=pair: ours.append(Planner(fresh, Ship()).route(*pair, "fastest")))
        baseline = timed(lambda pair=pair: theirs.append(plain().hours(*pair)))
        assert math.isclose(ours[-1].expected_hours, theirs[-1])
        work = f"{'A later' if number else 'The first'} `fastest` route with fuel"
        yield Row(work, f"{size:,} hex, {len(ours[-1].legs)} jumps", ms, None, baseline)


def rows():
    yield from with_fuel(70_000)
    for size in (500, 10_000, 100_000):
        for grid in ("hex", "free"):
            for layout in ("even", "clusters"):
                yield from measured(sector(size, grid, layout), f"{size:,} {grid}, {layout}", size)
    if SHARED.is_dir():
        paths = [SHARED / "traveller" / "M1105" / f"{name}.tab" for name in JOINED]
        campaign = read_map(paths, Options(rules="dark-stars")).campaign
        yield from measured(
            campaign, f"four real sectors, {len(campaign.stars):,} stars", len(campaign.stars)
        )
