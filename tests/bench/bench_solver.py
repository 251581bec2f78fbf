"""Routing, against "plain": an eager networkx graph, with one STRtree query per edge, and A*."""

import math
import random
import statistics
import tracemalloc
from functools import cache, partial
from itertools import islice, product, starmap

import networkx as nx
import shapely
from msgspec.structs import replace
from scipy.spatial import cKDTree
from shapely.affinity import translate

from starnav.formats import Options, read_map
from starnav.generate import Recipe, generate
from starnav.model import Campaign, Course, Lane, Settings, Ship, Stop, Trip
from starnav.model.geometry import polygons_of, shape
from starnav.model.places import distance, place_of
from starnav.routing import Planner
from starnav.routing.forecast import BAD
from starnav.rules import Rules, book_of
from tests.bench.harness import SEED, Row, sector, timed
from tests.conftest import SHARED
from tests.routing.own_books import OWN

SHIP = Ship(range=4)
MAPS = [
    *product((500, 10_000), ("hex", "free"), ("even", "clusters")),
    (100_000, "hex", "even"),
    (100_000, "free", "clusters"),
]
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


def joined_stars(campaign, ship):
    """The most that routes join to each other."""
    stars = list(campaign.stars.values())
    reach = Planner(campaign, ship).reach
    joined = max(
        (reach(trip(campaign, star.id)).values < math.inf for star in stars[:: len(stars) // 3]), key=sum
    )
    return [star for star, ok in zip(stars, joined, strict=True) if ok]


def random_trips(campaign, count=12):
    """Pairs of stars that are at least half the map's width apart."""
    stars, draw = joined_stars(campaign, SHIP), random.Random(SEED)
    width = max(star.x for star in stars) - min(star.x for star in stars)
    pairs = iter(lambda: draw.sample(stars, 2), None)
    return list(islice(((a.id, b.id) for a, b in pairs if distance(campaign, a, b) >= width / 2), count))


def crossings(campaign, count=5, ship=SHIP):
    """Pairs of stars at opposite edges of the map, in several directions, with a route between them."""
    stars = joined_stars(campaign, ship)
    for turn in range(count):
        x, y = math.cos(angle := math.pi * (0.25 + turn / count)), math.sin(angle)
        along = [star.x * x + star.y * y for star in stars]
        yield stars[along.index(min(along))].id, stars[along.index(max(along))].id


def trip(campaign, *ids):
    return Trip(stops=tuple(Stop(place=place_of(campaign, campaign.stars[key])) for key in ids))


def uncached(campaign):
    return Campaign.of(campaign.records())


def against_plain(campaign, where, *groups):
    """Each group is what its row is called, its pairs of stars, and its target. They run in order."""

    def flown(hours):
        """The mean time for each group, and every answer."""
        found = []
        times = [
            timed(lambda p=pairs: found.extend(starmap(hours, p))) / len(pairs) for _, pairs, _ in groups
        ]
        return times, found

    def ours():
        fresh = uncached(campaign)
        return flown(lambda *pair: Planner(fresh, SHIP).route(*pair, "fastest").expected_hours)

    plain = cache(lambda: Plain(campaign))
    # Ours are over so soon that one run is at the mercy of the machine's noise.
    runs, (baselines, answers) = [ours(), ours()], flown(lambda *pair: plain().hours(*pair))
    plain.cache_clear()
    runs.append(ours())
    assert all(map(math.isclose, runs[0][1], answers)), (where, runs[0][1], answers)
    for n, (work, _, ratio) in enumerate(groups):
        yield Row(work, where, statistics.median(times[n] for times, _ in runs), None, baselines[n], ratio)


def first_and_later(campaign, where, pairs, *, random_ratio=None):
    is_large = len(campaign.stars) >= 10_000
    yield from against_plain(
        campaign,
        where,
        ("New Planner and its first `fastest` route", pairs[:1], 25 if is_large else None),
        ("Later cross-map routes", pairs[1:], 20 if is_large else None),
        ("Later routes between random far stars", random_trips(campaign), random_ratio),
    )


def without_lanes(size, grid):
    campaign = Campaign.of(r for r in sector(size, grid, "even").records() if not isinstance(r, Lane))
    ratio = {50_000: 20, 100_000: 30}.get(size)
    where = f"{size:,} {grid}, no lanes"
    yield from first_and_later(campaign, where, list(crossings(campaign)), random_ratio=ratio)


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

    work = "All options" + ", no range limit" * (not Rules(campaign.settings, ship).range)
    fresh, plans = uncached(campaign), []
    ms = timed(lambda: plans.append(plan(fresh)))
    return Row(
        work, f"{where}: {len(plans[0].options)}{'' if plans[0].complete else ', incomplete'}", ms, limit
    )


def no_range(campaign, where, pair):
    fresh = uncached(campaign)
    ms = timed(lambda: Planner(fresh, Ship()).route(*pair))
    if len(campaign.stars) <= 10_000:
        tracemalloc.start()
        Planner(uncached(campaign), Ship()).route(*pair)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        assert megabytes < 500, (where, megabytes)
        where = f"{where}: {megabytes:.0f} MB at most"
    return Row("`balanced` route, no range limit", where, ms, 1000)


def no_range_nearby(campaign, where, parsecs=100):
    """Even this is most of a year's flight. The slowest of five counts."""
    stars, draw = joined_stars(campaign, SHIP), random.Random(SEED)
    pairs = iter(lambda: draw.sample(stars, 2), None)
    near = ((a.id, b.id) for a, b in pairs if 0.9 * parsecs < distance(campaign, a, b) <= parsecs)
    ms = max(timed(partial(Planner(uncached(campaign), Ship()).route, *pair)) for pair in islice(near, 5))
    return Row(f"`balanced` route of {parsecs} parsecs, no range limit", where, ms, 1000)


def hover(campaign, where, pairs):
    reach = []
    ms = timed(lambda: reach.append(Planner(campaign, SHIP).reach(trip(campaign, pairs[0][0]))))
    yield Row("Reach from the ship", where, ms)
    # Each star once, since a second hover finds its legs already surveyed.
    ms = max(timed(partial(reach[0].route_to, end)) for _, end in pairs)
    yield Row("Hover preview of a far star, the slowest of five", where, ms, 5)


def measured(campaign, where, size):
    pairs = list(crossings(campaign))
    yield from first_and_later(campaign, where, pairs)
    yield from after_edits(campaign, where, pairs[0], {500: 30, 10_000: 150}.get(size))
    yield all_options(campaign, where, pairs[0], SHIP, {500: 100, 10_000: 1000}.get(size))
    if size <= 10_000:
        yield all_options(campaign, where, pairs[0], Ship(), {500: 500, 10_000: 1000}.get(size))
    if size >= 10_000:
        yield from (no_range(campaign, where, pair) for pair in pairs[:3])
    if size == 100_000:
        yield no_range_nearby(campaign, where)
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
        yield Row(
            work, f"{size:,} hex, {len(ours[-1].legs)} jumps", ms, 100 if number else None, baseline, 50
        )


def fuel_books(size):
    for layout, book in product(("even", "clusters", "spiral"), ("classic-jump", "cepheus", "spike-drive")):
        campaign = generate(Recipe(stars=size, shape=layout, seed=SEED, rules=book))
        where = f"{size:,} {layout}, {book}"
        pair, fresh = next(crossings(campaign, 1, campaign.ship)), uncached(campaign)
        ms = timed(partial(Planner(fresh).cards, trip(campaign, *pair)))
        yield Row("The first cards with fuel", where, ms)
        yield all_options(campaign, where, pair, campaign.ship, 1000)


def not_linear(size):
    for grid, book in product(("hex", "free"), ("by-steps", "curved", "thrust")):
        campaign = sector(size, grid, "even")
        pair = next(crossings(campaign, 1))
        settings = replace(campaign.settings, own_rules=OWN[book])
        hazards = [replace(each, spaces=tuple(book_of(settings).ways)) for each in campaign.hazards.values()]
        fresh = Campaign.of([settings, *campaign.stars.values(), *campaign.lanes.values(), *hazards])
        ms = timed(partial(Planner(fresh, Ship()).cards, trip(campaign, *pair)))
        yield Row("The cards, no range limit, time not linear", f"{size:,} {grid}, {book}", ms)


def rows():
    yield from with_fuel(70_000)
    yield from fuel_books(10_000)
    yield from not_linear(3000)
    for size, grid, layout in MAPS:
        yield from measured(sector(size, grid, layout), f"{size:,} {grid}, {layout}", size)
    for size, grid in product((10_000, 50_000, 100_000), ("hex", "free")):
        yield from without_lanes(size, grid)
    if SHARED.is_dir():
        paths = [SHARED / "traveller" / "M1105" / f"{name}.tab" for name in JOINED]
        campaign = read_map(paths, Options(rules="dark-stars")).campaign
        yield from measured(
            campaign, f"four real sectors, {len(campaign.stars):,} stars", len(campaign.stars)
        )
