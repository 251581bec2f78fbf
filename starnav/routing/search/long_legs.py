"""With no range limit every pair of stars is a leg. This finds the few that can win, and lists no others."""

from collections.abc import Sequence

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints, runs
from starnav.routing.legs.graph import Graph, matrix
from starnav.routing.legs.prices import CLEAR, Prices
from starnav.routing.legs.terrain import Terrain
from starnav.routing.search.bounds import BETTER, SPARE, Bound, Bounds, lowest

Limited = Sequence[tuple[Prices, float]]  # the most that a route may cost, by each of several prices

_CELLS = 1 << 17  # pairs priced at once
_FEW = 200  # with more nodes than this in play, sharper bounds repay their cost
_MANY = 500  # and with more legs than this to test, so do shadows


class _Frontier:
    """A* among some nodes, several at a time. Hazards are tested only on legs that could be an improvement.

    Nodes are numbered in the map's order here, so the outcome does not depend on the order of the rows.
    """

    def __init__(
        self, terrain: Terrain, prices: Prices, nodes: Ints, ends: Sequence[int], ahead: Bound, busy: Progress
    ) -> None:
        self.terrain, self.prices, self.busy = terrain, prices, busy
        self.nodes = nodes = terrain.in_order(np.append(nodes[~terrain.walled[nodes]], ends))
        self.start, *self.goal = (int(np.argmax(nodes == end)) for end in ends)
        self.ahead, self.flown, self.xyz = ahead.least[nodes], ahead.flown[nodes], terrain.xyz[nodes]
        lanes = terrain.lanes
        self.lanes = matrix(lanes.costs(prices), lanes.head, lanes.starts)[nodes][:, nodes]
        # The floor for a leg through each hazard, and last for any leg.
        self.slopes, self.fixeds = prices.floors(np.pad(terrain.states, ((0, 0), (0, 1))))
        self.least, self.parent = np.full(len(nodes), np.inf), np.full(len(nodes), -1)
        self.least[self.start] = 0
        self.work = 0  # in pairs priced

    def run(self, limit: float = np.inf, budget: float = np.inf) -> "_Frontier":
        least, is_open = self.least, ~self.terrain.closed[self.nodes]
        waiting = least == 0
        width, done = len(least), 0
        while len(ready := np.flatnonzero(waiting & (least + self.ahead <= limit))) and self.work < budget:
            self.busy(0)
            # Of equal bounds the furthest on goes first, so that the first route found settles a tie.
            count = max(4, min(_CELLS // width, 4 + done // 4, 256))
            rows = lowest(ready, least[ready] + self.ahead[ready] * SPARE, count)
            waiting[rows] = False
            to_beat = np.minimum(least * BETTER, limit - self.ahead)
            # No leg off the lanes gets to a node for less than the bound on a ship that flies past it.
            floor = np.maximum(
                least[rows].min() + self.fixeds.min(), (least[rows] + self.ahead[rows]).min() - self.flown
            )
            columns = np.flatnonzero(to_beat > floor)
            width, done = len(columns) + 1, done + len(rows)
            on, off = self._by_lane(rows), self._off_lanes(rows, columns, to_beat[columns])
            tail, head, costs = np.r_[on[0], off[0]], np.r_[on[1], off[1]], np.r_[on[2], off[2]]
            total = least[tail] + costs
            better = np.flatnonzero(total < to_beat[head])
            better = better[np.lexsort((tail[better], total[better]))]
            won, first = np.unique(head[better], return_index=True)
            least[won], self.parent[won], waiting[won] = (
                total[better[first]],
                tail[better[first]],
                is_open[won],
            )
            if self.arrived:
                limit = least[self.goal[0]] * BETTER or -1
        return self

    @property
    def arrived(self) -> bool:
        return bool((self.parent[self.goal] >= 0).any())

    def _by_lane(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        first = self.lanes.indptr[rows]
        counts = self.lanes.indptr[rows + 1] - first
        lanes = runs(first, counts)
        return np.repeat(rows, counts), self.lanes.indices[lanes], self.lanes.data[lanes]

    def _off_lanes(self, rows: Ints, columns: Ints, to_beat: Floats) -> tuple[Ints, Ints, Floats]:
        terrain, so_far = self.terrain, self.least[rows]
        length = terrain.distances(self.nodes[rows], self.nodes[columns])
        hopeful = np.zeros(length.size, bool)
        for slopes, fixeds, states in zip(self.slopes, self.fixeds, terrain.states, strict=True):
            cheap = length * slopes[-1] + (so_far + fixeds[-1])[:, None] < to_beat
            pairs = np.flatnonzero(cheap & (length <= terrain.range))
            if len(pairs) > _MANY:
                i, j = np.divmod(pairs, len(columns))
                met = terrain.areas.blockers(
                    self.xyz[rows], i, self.xyz.take(columns[j], axis=0), states != CLEAR
                )
                pairs = pairs[so_far[i] + slopes[met] * length.take(pairs) + fixeds[met] < to_beat[j]]
            hopeful[pairs] = True
        i, j = np.divmod(np.flatnonzero(hopeful), max(len(columns), 1))
        self.work += length.size + 100 * len(i)
        if not len(i):
            return i, j, np.empty(0)
        legs = terrain.legs(self.nodes[rows[i]], self.nodes[columns[j]], self.busy)
        return rows[i], columns[j], self.prices.costs(*legs)

    def legs(self) -> tuple[Ints, Ints]:
        """The best leg into each node that it reached."""
        reached = np.flatnonzero(self.parent >= 0)
        return self.nodes[self.parent[reached]], self.nodes[reached]


def _graph(terrain: Terrain, tail: Ints, head: Ints, busy: Progress, lanes: Ints | None = None) -> Graph:
    if lanes is not None:
        tail, head = np.append(tail, terrain.lanes.tail[lanes]), np.append(head, terrain.lanes.head[lanes])
    count = len(terrain.xyz)
    pairs = np.sort(np.minimum(tail, head).astype(np.int64) * count + np.maximum(tail, head))
    return terrain.graph(*np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count), busy)


def _direct(terrain: Terrain, prices: Prices, start: int, end: int) -> float:
    return prices.costs(*terrain.legs(np.array([start]), np.array([end])))[0]


def connected(terrain: Terrain, prices: Prices, start: int, end: int, busy: Progress) -> bool:
    if _direct(terrain, prices, start, end) < np.inf:
        return True
    if terrain.walled[[start, end]].any():
        return False
    # Every leg is free, so a node is reached only once. Those nearest the end go first.
    lure = Bound(terrain.distances([end])[0], np.full(len(terrain.xyz), np.inf))
    return (
        _Frontier(terrain, prices.tariff.free(), np.flatnonzero(~terrain.closed), (start, end), lure, busy)
        .run()
        .arrived
    )


def between(terrain: Terrain, prices: Prices, start: int, end: int, busy: Progress) -> Graph | None:
    """Legs that include a best route. None when there is no route."""
    if not connected(terrain, prices, start, end, busy):
        return None
    direct, bounds = _direct(terrain, prices, start, end), Bounds(terrain, prices, start, end, busy)

    def widening(ahead: Bound, most: float) -> Graph | None:
        # Most best routes are near the bound, and a tight limit leaves few nodes, and fewer legs to test.
        floor, bounded_to = ahead.least[start], -1.0
        slack = max(prices.lines()[1].min() / 8, floor / 4000, 1e-12)
        while True:
            limit = min(floor + slack, direct)
            if limit > bounded_to:
                bounded_to = min(floor + 3 * slack, direct)
                through = bounds.behind(ahead, bounded_to).least + ahead.least
            nodes = np.flatnonzero(through <= limit * SPARE)
            if len(nodes) > most:
                return None
            frontier = _Frontier(terrain, prices, nodes, (start, end), ahead, busy).run(
                limit * SPARE + 1e-300
            )
            if frontier.arrived:
                return _graph(terrain, *frontier.legs(), busy)
            slack *= 1.6

    return widening(bounds.ahead(direct), _FEW) or widening(bounds.ahead(direct, sharp=True), np.inf)


def from_one(
    terrain: Terrain, prices: Prices, start: int, budget: float, busy: Progress
) -> tuple[Graph, bool]:
    """Legs that include a best route to every node, and whether the budget was enough to be sure of it."""
    count = len(terrain.xyz)
    unbounded = Bound(np.zeros(count), np.full(count, np.inf))
    frontier = _Frontier(terrain, prices, np.arange(count), [start], unbounded, busy).run(budget=budget)
    return _graph(terrain, *frontier.legs(), busy, np.arange(len(terrain.lanes.tail))), frontier.work < budget


def within(
    terrain: Terrain, start: int, end: int, limits: Limited, most: int, busy: Progress
) -> Graph | None:
    """Every leg of every route that keeps to all the limits. None if more than `most` nodes are in play."""
    found = []
    usable = ~terrain.closed
    for prices, limit in limits:
        bounds = Bounds(terrain, prices, start, end, busy)
        ahead = bounds.ahead(limit)
        found.append((*prices.lines(), bounds.behind(ahead, limit).least, ahead.least, limit * SPARE))
        usable &= found[-1][2] + ahead.least <= limit * SPARE
    usable[[start, end]] = True
    nodes = np.flatnonzero(usable)
    if len(nodes) > most:
        return None
    length = terrain.distances(nodes, nodes)
    hopeful = length <= terrain.range
    np.fill_diagonal(hopeful, False)
    for slope, fixed, before, after, limit in found:
        spare = limit - before[nodes, None] - after[nodes]
        hopeful &= np.any([a * length + b <= spare for a, b in zip(slope, fixed, strict=True)], axis=0)
    i, j = np.nonzero(hopeful)
    lanes = np.flatnonzero(usable[terrain.lanes.tail] & usable[terrain.lanes.head])
    return _graph(terrain, nodes[i], nodes[j], busy, lanes)
