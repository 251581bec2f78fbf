"""With no range limit every pair of stars is a leg. This finds the few that can win, and lists no others."""

from collections.abc import Sequence

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints, runs
from starnav.routing.legs.graph import LegGraph, matrix
from starnav.routing.legs.kinds import CLEAR
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.bounds import BETTER, SPARE, Bound, Bounds, lowest
from starnav.routing.search.ties import SAME

Limited = Sequence[tuple[Prices, float]]  # the most that a route may cost, by each of several prices

_CELLS = 1 << 17  # pairs priced at once
_FEW = 200  # with more nodes than this in play, sharper bounds repay their cost
_MANY = 500  # and with more legs than this to test, so do shadows


class _LegFinder:
    """Finds the legs worth listing among some nodes, by spreading from the start, several nodes at a time.

    Hazards are tested only on legs that could match or beat the best way yet to their far end.

    Nodes are numbered in the map's order here, so the outcome does not depend on the order of the rows.
    """

    def __init__(
        self,
        trip_map: TripMap,
        prices: Prices,
        nodes: Ints,
        ends: Sequence[int],
        ahead: Bound,
        busy: Progress,
    ) -> None:
        self.trip_map = trip_map
        self.prices = prices
        self.busy = busy
        self.nodes = nodes = trip_map.in_order(np.append(nodes[~trip_map.walled[nodes]], ends))
        self.start, *self.goal = (int(np.argmax(nodes == end)) for end in ends)
        self.ahead = ahead.least[nodes]
        self.flown = ahead.flown[nodes]
        self.xyz = trip_map.xyz[nodes]
        lanes = trip_map.lanes
        self.lanes = matrix(lanes.costs(prices), lanes.head, lanes.starts)[nodes][:, nodes]
        # The floor for a leg through each hazard, and last for any leg.
        self.slopes, self.fixeds = prices.floors(np.pad(trip_map.states, ((0, 0), (0, 1))))
        self.least = np.full(len(nodes), np.inf)
        # The tails and heads of the legs that were priced, and the cost from the start by each.
        self._priced: list[tuple[Ints, Ints, Floats]] = [(nodes[:0], nodes[:0], np.empty(0))]
        self.least[self.start] = 0
        self.work = 0  # in pairs priced

    def run(self, limit: float = np.inf, budget: float = np.inf) -> "_LegFinder":
        least = self.least
        is_open = ~self.trip_map.closed[self.nodes]
        waiting = least == 0
        width, done = len(least), 0
        while len(ready := np.flatnonzero(waiting & (least + self.ahead <= limit))) and self.work < budget:
            self.busy(0)
            count = max(4, min(_CELLS // width, 4 + done // 4, 256))
            rows = lowest(ready, least[ready] + self.ahead[ready] * SPARE, count)
            waiting[rows] = False
            to_beat = np.minimum(least * SAME, limit - self.ahead)
            # No leg off the lanes gets to a node for less than the bound on a ship that flies past it.
            floor = np.maximum(
                least[rows].min() + self.fixeds.min(), (least[rows] + self.ahead[rows]).min() - self.flown
            )
            columns = np.flatnonzero(to_beat > floor)
            width = len(columns) + 1
            done += len(rows)
            on_lanes = self._by_lane(rows)
            off_lanes = self._off_lanes(rows, columns, to_beat[columns])
            tail = np.append(on_lanes[0], off_lanes[0])
            head = np.append(on_lanes[1], off_lanes[1])
            costs = np.append(on_lanes[2], off_lanes[2])
            total = least[tail] + costs
            self._priced.append((tail, head, total))
            better = np.flatnonzero(total < np.minimum(to_beat[head], least[head] * BETTER))
            won = head[better]
            np.minimum.at(least, won, total[better])
            waiting[won] = is_open[won]
            if self.arrived:
                # Routes that tie are wanted too, unless they are free: then any will do.
                limit = least[self.goal[0]] * SAME**2 or -1
        return self

    @property
    def arrived(self) -> bool:
        return bool((self.least[self.goal] < np.inf).any())

    def _by_lane(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        first = self.lanes.indptr[rows]
        counts = self.lanes.indptr[rows + 1] - first
        lanes = runs(first, counts)
        return np.repeat(rows, counts), self.lanes.indices[lanes], self.lanes.data[lanes]

    def _off_lanes(self, rows: Ints, columns: Ints, to_beat: Floats) -> tuple[Ints, Ints, Floats]:
        trip_map, so_far = self.trip_map, self.least[rows]
        length = trip_map.distances(self.nodes[rows], self.nodes[columns])
        hopeful = np.zeros(length.size, bool)
        for slopes, fixeds, states in zip(self.slopes, self.fixeds, trip_map.states, strict=True):
            cheap = length * slopes[-1] + (so_far + fixeds[-1])[:, None] < to_beat
            pairs = np.flatnonzero(cheap & (length <= trip_map.range))
            if len(pairs) > _MANY:
                i, j = np.divmod(pairs, len(columns))
                met = trip_map.areas.blockers(
                    self.xyz[rows], i, self.xyz.take(columns[j], axis=0), states != CLEAR
                )
                pairs = pairs[so_far[i] + slopes[met] * length.take(pairs) + fixeds[met] < to_beat[j]]
            hopeful[pairs] = True
        i, j = np.divmod(np.flatnonzero(hopeful), max(len(columns), 1))
        self.work += length.size + 100 * len(i)
        if not len(i):
            return i, j, np.empty(0)
        legs = trip_map.legs(self.nodes[rows[i]], self.nodes[columns[j]], self.busy)
        return rows[i], columns[j], self.prices.costs(*legs, self.busy)

    def legs(self, *, best_only: bool = False) -> tuple[Ints, Ints]:
        """The legs that it priced and that can be flown, or only those on a best way to their far end."""
        tail, head, total = map(np.concatenate, zip(*self._priced, strict=True))
        kept = total < np.inf
        if best_only:
            kept &= total <= self.least[head] * SAME
        return self.nodes[tail[kept]], self.nodes[head[kept]]


def _graph(trip_map: TripMap, tail: Ints, head: Ints, busy: Progress, lanes: Ints | None = None) -> LegGraph:
    if lanes is not None:
        tail, head = np.append(tail, trip_map.lanes.tail[lanes]), np.append(head, trip_map.lanes.head[lanes])
    count = len(trip_map.xyz)
    pairs = np.sort(np.minimum(tail, head).astype(np.int64) * count + np.maximum(tail, head))
    return trip_map.graph(*np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count), busy)


def _direct(trip_map: TripMap, prices: Prices, start: int, end: int) -> float:
    return prices.costs(*trip_map.legs(np.array([start]), np.array([end])))[0]


def connected(trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> bool:
    if _direct(trip_map, prices, start, end) < np.inf:
        return True
    if trip_map.walled[[start, end]].any():
        return False
    # Every leg is free, so a node is reached only once. Those nearest the end go first.
    nearness = Bound(trip_map.distances([end])[0], np.full(len(trip_map.xyz), np.inf))
    return (
        _LegFinder(
            trip_map, Prices(prices.tariff), np.flatnonzero(~trip_map.closed), (start, end), nearness, busy
        )
        .run()
        .arrived
    )


def between(trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> LegGraph | None:
    """The legs that lower bounds cannot rule out. They include every best route. None if there is none."""
    if not connected(trip_map, prices, start, end, busy):
        return None
    direct = _direct(trip_map, prices, start, end)
    bounds = Bounds(trip_map, prices, start, end, busy)

    def widening(ahead: Bound, most: float) -> LegGraph | None:
        # Most best routes are near the bound, and a tight limit leaves few nodes, and fewer legs to test.
        floor = ahead.least[start]
        bounded_to = -1.0
        slack = max(prices.lines()[1].min() / 8, floor / 4000, 1e-12)
        growth = 1.6
        if not all(prices.tariff.is_linear):  # then the bound may be far below the best route
            slack, growth = max(slack, floor / 4, direct / 8 if direct < np.inf else 0), 4
        while True:
            limit = min(floor + slack, direct)
            if limit > bounded_to:
                bounded_to = min(floor + 3 * slack, direct)
                through = bounds.behind(ahead, bounded_to).least + ahead.least
            nodes = np.flatnonzero(through <= limit * SPARE)
            if len(nodes) > most:
                return None
            finder = _LegFinder(trip_map, prices, nodes, (start, end), ahead, busy).run(
                limit * SPARE + 1e-300
            )
            if finder.arrived:
                # With weak bounds, the legs that were priced run to millions.
                return _graph(trip_map, *finder.legs(best_only=not all(prices.tariff.is_linear)), busy)
            slack *= growth

    return widening(bounds.ahead(direct), _FEW) or widening(bounds.ahead(direct, sharp=True), np.inf)


def from_one(
    trip_map: TripMap, prices: Prices, start: int, budget: float, busy: Progress
) -> tuple[LegGraph, bool]:
    """Legs that include a best route to every node, and whether the budget was enough to be sure of it."""
    count = len(trip_map.xyz)
    unbounded = Bound(np.zeros(count), np.full(count, np.inf))
    finder = _LegFinder(trip_map, prices, np.arange(count), [start], unbounded, busy).run(budget=budget)
    lanes = np.arange(len(trip_map.lanes.tail))
    return _graph(trip_map, *finder.legs(best_only=True), busy, lanes), finder.work < budget


def within(
    trip_map: TripMap, start: int, end: int, limits: Limited, most: int, busy: Progress
) -> LegGraph | None:
    """Every leg of every route that keeps to all the limits. None if more than `most` nodes are in play."""
    found = []
    usable = ~trip_map.closed
    for prices, limit in limits:
        bounds = Bounds(trip_map, prices, start, end, busy)
        ahead = bounds.ahead(limit)
        behind = bounds.behind(ahead, limit)
        found.append((*prices.lines(), behind.least, ahead.least, limit * SPARE))
        usable &= behind.least + ahead.least <= limit * SPARE
    usable[[start, end]] = True
    nodes = np.flatnonzero(usable)
    if len(nodes) > most:
        return None
    length = trip_map.distances(nodes, nodes)
    hopeful = length <= trip_map.range
    np.fill_diagonal(hopeful, val=False)
    for slope, fixed, before, after, limit in found:
        spare = limit - before[nodes, None] - after[nodes]
        hopeful &= np.any([a * length + b <= spare for a, b in zip(slope, fixed, strict=True)], axis=0)
    i, j = np.nonzero(hopeful)
    lanes = np.flatnonzero(usable[trip_map.lanes.tail] & usable[trip_map.lanes.head])
    return _graph(trip_map, nodes[i], nodes[j], busy, lanes)
