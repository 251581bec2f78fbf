"""With no range limit every pair of stars is a leg. This finds the few that can win, and lists no others."""

from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.bounds import SPARE, Bounds, unbounded
from starnav.routing.search.leg_finder import Floors, LegFinder, graph_of

_FEW = 200  # nodes: among more, it is quicker to look for ties after the best route is known
_COSTLY = 1e6  # pairs priced


def _direct(trip_map: TripMap, prices: Prices, start: int, end: int) -> float:
    return prices.costs(*trip_map.legs(np.array([start]), np.array([end])))[0]


def connected(trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> bool:
    if _direct(trip_map, prices, start, end) < np.inf:
        return True
    if trip_map.walled[[start, end]].any():
        return False
    # Every leg is free, so a node is reached only once. Those nearest the end go first.
    nearness = unbounded(len(trip_map.xyz))._replace(least=trip_map.distances([end])[0])
    nodes = np.flatnonzero(~trip_map.closed)
    free = Floors(Prices(prices.tariff), busy)
    return LegFinder(trip_map, free, nodes, (start, end), nearness, busy).run().arrived


def between(trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> LegGraph | None:
    """The legs that lower bounds cannot rule out. They include every best route. None if there is none."""
    direct = _direct(trip_map, prices, start, end)
    if direct == np.inf and not connected(trip_map, prices, start, end, busy):
        return None
    bounds = Bounds(trip_map, prices, start, end, busy)
    floors = Floors(prices, busy)
    ahead = bounds.ahead(direct)
    # Most best routes are near the bound, and a tight limit leaves few nodes, and fewer legs to test.
    floor = ahead.least[start]
    bounded_to, known = -1.0, direct
    slack = max(floors.fixed / 8, floor / 4000, 1e-12)
    growth = 1.6
    if not all(prices.tariff.is_linear):  # then the bound may be far below the best route
        slack, growth = max(slack, floor / 4, direct / 8 if direct < np.inf else 0), 4
    while True:
        limit = min(floor + slack, known)
        if limit > bounded_to:
            bounded_to = min(floor + 3 * slack, known)
            through = bounds.behind(ahead, bounded_to).least + ahead.least
        nodes = np.flatnonzero(through <= limit * SPARE)
        finder = LegFinder(trip_map, floors, nodes, (start, end), ahead, busy, ties=len(nodes) <= _FEW)
        if finder.run(limit * SPARE + 1e-300).arrived:
            return graph_of(trip_map, *finder.to_goal(), busy=busy)
        known = min(known, finder.known)
        # The work rises steeply with the limit, so a costly round is followed by a shorter step.
        slack *= growth if finder.work < _COSTLY else growth**0.5


class OneWayLegs(NamedTuple):
    """In order of tail."""

    tail: Ints
    head: Ints
    kinds: Ints
    distance: Floats


def from_one(
    trip_map: TripMap, prices: Prices, start: int, budget: float, busy: Progress
) -> tuple[OneWayLegs, bool]:
    """Legs that include every best route to every node, and whether the budget was enough to be sure."""
    count, lanes = len(trip_map.xyz), trip_map.lanes
    finder = LegFinder(trip_map, Floors(prices, busy), np.arange(count), [start], unbounded(count), busy)
    finder.run(budget=budget)
    tail, head, kinds = finder.to_everywhere()
    tail, head = np.append(tail, lanes.tail), np.append(head, lanes.head)
    kinds = np.concatenate([kinds, lanes.kinds], axis=1)
    _, once = np.unique(tail * count + head, return_index=True)
    once = once[~trip_map.closed[tail[once]] | (tail[once] == start)]
    tail, head = tail[once].astype(np.int32), head[once].astype(np.int32)
    return OneWayLegs(tail, head, kinds[:, once], trip_map.distance(tail, head)), finder.work < budget
