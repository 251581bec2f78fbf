"""Where legs are too many to list: a spread from the start that prices only those that could win."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from starnav.progress import Progress
from starnav.routing.legs.geometry import Flags, Floats, Ints, runs
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.kinds import CLEAR
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.bounds import BETTER, SPARE, Bound, lowest
from starnav.routing.search.ties import SAME

CELLS = 1 << 17  # pairs weighed at once
_MANY = 500  # with more legs than this to test, it pays to rule some out first
_ROUNDS = 3  # of testing only the most hopeful leg to each node

_Legs = tuple[Ints, Ints, Floats]  # tails, heads, and a cost for each


class Floors:
    """The least that a leg off the lanes can cost."""

    def __init__(self, prices: Prices, busy: Progress) -> None:
        self.prices = prices
        self.by_row = [prices.floor_by_length(row, busy) for row in range(len(prices.tariff.is_linear))]
        self.fixed = prices.lines()[1].min()  # whatever its length


def least_states(trip_map: TripMap, row: int, origins: Ints, i: Ints, others: Ints, j: Ints) -> Ints:
    """Of the legs between origins[i] and others[j], by the hazards at their ends and by shadows."""
    states, at, xyz = trip_map.states[row], trip_map.states_at[row], trip_map.xyz
    met = trip_map.areas.blockers(xyz[origins], i, xyz.take(others, axis=0), j, states != CLEAR)
    at_ends = np.maximum(at[origins].take(i), at[others].take(j))
    return np.maximum(at_ends, np.append(states, np.uint8(CLEAR)).take(met)).astype(np.intp)


def graph_of(trip_map: TripMap, tail: Ints, head: Ints, *, busy: Progress) -> LegGraph:
    """Of these legs and their returns, each once."""
    count = len(trip_map.xyz)
    pairs = np.sort(np.minimum(tail, head).astype(np.int64) * count + np.maximum(tail, head))
    return trip_map.graph(*np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count), busy)


class LegFinder:
    """Finds the legs worth listing among some nodes, by spreading from the start, several nodes at a time.

    It tests only the legs that could beat the best way yet to their far end, or with `ties` match it.

    Nodes are numbered in the map's order here, so the outcome does not depend on the order of the rows.
    """

    def __init__(
        self,
        trip_map: TripMap,
        floors: Floors,
        nodes: Ints,
        ends: Sequence[int],
        ahead: Bound,
        busy: Progress,
        *,
        ties: bool = True,
    ) -> None:
        self.trip_map = trip_map
        self.prices = prices = floors.prices
        self.busy = busy
        self.nodes = nodes = trip_map.in_order(np.append(nodes[~trip_map.walled[nodes]], ends))
        self.start, *self.goal = (int(np.argmax(nodes == end)) for end in ends)
        self.ahead, self.flown, self.root_leg = (bound[nodes] for bound in ahead)
        self._is_open = ~trip_map.closed[nodes]
        self._wants_ties = ties
        self._lane_costs = trip_map.lanes.costs(prices)
        self._local = np.full(len(trip_map.xyz), -1)
        self._local[nodes] = np.arange(len(nodes))
        self._floors = floors
        self.least = np.full(len(nodes), np.inf)
        self.least[self.start] = 0
        # The legs that were priced, with the cost from the start by each.
        self._priced: list[_Legs] = [(nodes[:0], nodes[:0], np.empty(0))]
        self._tested: list[tuple[Ints, Ints, Floats, Ints]] = []  # the same off the lanes, with their kinds
        self.known = np.inf  # the cost of the best whole route that it has seen
        self.work = 0  # in pairs priced

    def run(self, limit: float = np.inf, budget: float = np.inf) -> "LegFinder":
        least = self.least
        waiting = least == 0
        width, done = len(least), 0
        while len(ready := np.flatnonzero(waiting & (least + self.ahead <= limit))) and self.work < budget:
            self.busy(0)
            count = max(4, min(CELLS // width, 4 + done // 4, 256))
            rows = lowest(ready, least[ready] + self.ahead[ready] * SPARE, count)
            waiting[rows] = False
            to_beat = np.minimum(least * (SAME if self._wants_ties else BETTER), limit - self.ahead)
            # No leg off the lanes gets to a node for less than the bound on a ship that flies past it.
            floor = np.maximum(
                least[rows].min() + self._floors.fixed, (least[rows] + self.ahead[rows]).min() - self.flown
            )
            columns = np.flatnonzero(to_beat > floor)
            width = len(columns) + 1
            done += len(rows)
            found = self._by_lane(rows), *self._off_lanes(rows, columns, to_beat)
            tail, head, total = map(np.concatenate, zip(*found, strict=True))
            if self.goal:
                self._priced.append((tail, head, total))
            better = np.flatnonzero(total < np.minimum(limit - self.ahead[head], least[head] * BETTER))
            won = head[better]
            np.minimum.at(least, won, total[better])
            waiting[won] = self._is_open[won]
            self.known = (total + self.root_leg[head]).min(initial=self.known, where=self._is_open[head])
            limit = min(limit, self.known * SPARE + 1e-300)
            if self.arrived:
                # Routes that tie are wanted too, unless they are free: then any will do.
                limit = least[self.goal[0]] * SAME**2 or -1
        return self

    @property
    def arrived(self) -> bool:
        return bool((self.least[self.goal] < np.inf).any())

    def _by_lane(self, rows: Ints) -> _Legs:
        lanes = self.trip_map.lanes
        first = lanes.starts[self.nodes[rows]]
        counts = lanes.starts[self.nodes[rows] + 1] - first
        legs = runs(first, counts)
        tail, head = np.repeat(rows, counts), self._local[lanes.head[legs]]
        kept = head >= 0
        return tail[kept], head[kept], (self.least[tail] + self._lane_costs[legs])[kept]

    def _hopeful(self, origins: Ints, spent: Floats, others: Ints, most: Floats) -> _Legs:
        """The pairs of an origin and another node where a leg off the lanes, on top of what the origin has
        spent, could come to less than the other's most. With each is the least that it could come to."""
        trip_map = self.trip_map
        length = trip_map.distances(self.nodes[origins], self.nodes[others])
        self.work += length.size
        in_range = trip_map.range == np.inf or length <= trip_map.range
        found = []
        for row, floor_of in enumerate(self._floors.by_row):
            floor = floor_of(CLEAR, length)
            floor += spent[:, None]
            pairs = np.flatnonzero((floor < most) & in_range)
            if len(pairs) <= _MANY:
                found.append((pairs, floor.take(pairs)))
                continue
            i = pairs // len(others)
            j = pairs - i * len(others)
            state = least_states(trip_map, row, self.nodes[origins], i, self.nodes[others], j)
            floor = spent.take(i) + floor_of(state, length.take(pairs))
            kept = np.flatnonzero(floor < most.take(j))
            found.append((pairs[kept], floor[kept]))
        pairs, floor = map(np.concatenate, zip(*found, strict=True))
        if len(found) > 1:  # each pair once, in the space where it is most hopeful
            order = np.argsort(floor)
            pairs, first = np.unique(pairs[order], return_index=True)
            floor = floor[order[first]]
        i, j = np.divmod(pairs, max(len(others), 1))
        return origins[i], others[j], floor

    def _price(self, tail: Ints, head: Ints) -> _Legs:
        self.work += 100 * len(tail)
        legs = self.trip_map.legs(self.nodes[tail], self.nodes[head], self.busy)
        total = self.least[tail] + self.prices.costs(*legs, self.busy)
        if not self.goal:
            kept = np.flatnonzero(total <= self.least[head] * SAME)
            self._tested.append((tail[kept], head[kept], total[kept], legs[0][:, kept]))
        return tail, head, total

    def _off_lanes(self, rows: Ints, columns: Ints, to_beat: Floats) -> Iterator[_Legs]:
        tail, head, floor = self._hopeful(rows, self.least[rows], columns, to_beat[columns])
        for _ in range(_ROUNDS):
            if self._wants_ties or len(tail) <= _MANY:
                break
            # Where the most hopeful leg to a node lives up to its floor, the others need no test.
            best = np.full(len(to_beat), np.inf)
            np.minimum.at(best, head, floor)
            first = np.flatnonzero(floor == best.take(head))
            first = first[np.unique(head[first], return_index=True)[1]]
            yield (priced := self._price(tail[first], head[first]))
            np.minimum.at(to_beat, head[first], priced[2] * BETTER)
            floor[first] = np.inf
            rest = np.flatnonzero(floor < to_beat.take(head))
            tail, head, floor = tail[rest], head[rest], floor[rest]
        if len(tail):
            yield self._price(tail, head)

    def _on_best_routes(self) -> Flags:
        tail, head, total = map(np.concatenate, zip(*self._priced, strict=True))
        kept = np.flatnonzero((total <= self.least[head] * SAME) & (total < np.inf))
        tail, head = tail[kept], head[kept]
        count = len(self.nodes)
        backwards = csr_array((np.ones(len(tail)), (head, tail)), shape=(count, count))
        found = np.zeros(count, bool)
        found[breadth_first_order(backwards, self.goal[0], return_predecessors=False)] = True
        return found

    def _add_ties(self) -> None:
        """Prices the legs that it passed over and that could be on a best route."""
        least = self.least
        is_tail = self._is_open.copy()
        is_tail[self.start] = True
        tails = np.flatnonzero(is_tail & (least + self.ahead <= least[self.goal[0]] * SPARE))
        is_done = np.zeros(len(least), bool)
        while len(heads := np.flatnonzero(self._on_best_routes() & ~is_done)):
            is_done[heads] = True
            for some in np.array_split(heads, min(len(heads), 1 + len(heads) * len(tails) // CELLS)):
                self.busy(0)
                head, tail, _ = self._hopeful(some, -least[some] * SAME, tails, -least[tails])
                self._priced.append(self._price(tail[tail != head], head[tail != head]))

    def to_everywhere(self) -> tuple[Ints, Ints, Ints]:
        """With no goal: the tails, heads and kinds of the legs off the lanes on a best way to any node."""
        none = self.nodes[:0]
        tested = [(none, none, none, np.empty((len(self.trip_map.states), 0), np.uint8)), *self._tested]
        tail, head, total, kinds = (np.concatenate(each, axis=-1) for each in zip(*tested, strict=True))
        kept = np.flatnonzero((total <= self.least[head] * SAME) & (total < np.inf))
        return self.nodes[tail[kept]], self.nodes[head[kept]], kinds[:, kept]

    def to_goal(self) -> tuple[Ints, Ints]:
        """Legs that take in every best route to the goal."""
        if not self._wants_ties:
            self._add_ties()
        tail, head, total = map(np.concatenate, zip(*self._priced, strict=True))
        kept = total < np.inf
        if len(tail) > _MANY:
            wanted = self._on_best_routes()
            kept &= wanted[tail] & wanted[head]
        return self.nodes[tail[kept]], self.nodes[head[kept]]
