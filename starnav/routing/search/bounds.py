"""Lower bounds that need no list of legs.

They are the least costs on a kinder map, where lanes are as they are, and every other leg has the best
price that any leg in its space can have.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.progress import Progress
from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.legs.graph import matrix
from starnav.routing.legs.kinds import CLEAR
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap

BETTER = 1 - 4e-15  # less than this share of a cost is an improvement, and not rounding
SPARE = 1 + 1e-9  # what a limit is given, so that rounding cannot cut off a route that meets it exactly
_WORTH_TESTING = 200  # nodes: with more in play, it pays to test their legs to the root for hazards
_MANY = 500  # legs: with more than this to test, shadows repay their cost


def lowest(rows: Ints, keys: Floats, count: int) -> Ints:
    """The rows with the lowest keys. Of equals, the earliest."""
    if len(rows) > count:
        few = keys <= np.partition(keys, count - 1)[count - 1]
        rows, keys = rows[few], keys[few]
    return rows[np.argsort(keys, kind="stable")[:count]]


class Bound(NamedTuple):
    least: Floats  # between each node and the root; infinite where no route within the limit can pass
    flown: Floats  # the same for a ship that flies past the node, off the lanes, and so pays for no stop
    root_leg: Floats  # the true cost of the one leg between the two, where that is known; otherwise infinite


def unbounded(count: int) -> Bound:
    return Bound(np.zeros(count), np.full(count, np.inf), np.full(count, np.inf))


class Bounds:
    """For routes from one node to another."""

    def __init__(self, trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> None:
        self.trip_map = trip_map
        self.prices = prices
        self.start = start
        self.end = end
        self.busy = busy
        self.slope, self.fixed = prices.lines()
        self._straight = trip_map.distances([start, end])
        # On a trip of many full-range legs, the better bound spreads the fixed price over the range.
        if self._straight[0, end] > 3 * trip_map.range and np.isfinite(self.fixed).all():
            self.slope, self.fixed = self.slope + self.fixed / trip_map.range, 0 * self.fixed

    def ahead(self, limit: float) -> Bound:
        """On the cost to the end."""
        lanes = self.trip_map.lanes
        on_lanes = lanes.costs(self.prices) / np.maximum(lanes.distance, 1e-9)
        crude = self._straight * on_lanes.min(initial=self.slope.min()) / SPARE
        rest = np.where(crude.sum(axis=0) <= limit * SPARE, crude[0], np.inf)
        return self._spread(rest, limit * SPARE, back=True)

    def behind(self, ahead: Bound, limit: float) -> Bound:
        """On the cost from the start."""
        return self._spread(ahead.least, limit * SPARE, back=False)

    def _spread(self, rest: Floats, limit: float, *, back: bool) -> Bound:
        trip_map = self.trip_map
        lanes = trip_map.lanes
        count = len(rest)
        root = self.end if back else self.start
        # One more node, with a leg to each of the others, lets a search of the lanes start from all at once.
        heads = np.concatenate([lanes.head, np.arange(count, dtype=np.int32)])
        starts = np.append(lanes.starts, np.int32(len(heads)))
        on_lanes = lanes.onward(self.prices, root, back=back)
        least = np.full(count, np.inf)
        straight = self._straight[int(back)]
        flown = self.slope * straight  # a row for each line
        root_leg = least.copy()
        is_near = (straight <= trip_map.range * SPARE) & ((flown + self.fixed).min(axis=0) + rest <= limit)
        is_near[root] = False
        if len(near := np.flatnonzero(is_near)) > _WORTH_TESTING:
            least[near], is_true = self._root_legs(near, back=back)
            root_leg[near[is_true]] = least[near[is_true]]
            # Any other way has a stop between, so it pays for one more leg.
            flown += np.maximum((least[near] - flown[:, near]).min(axis=1, keepdims=True), self.fixed)
        least[root] = 0
        in_play = np.flatnonzero(rest < np.inf)
        onward_from = ~trip_map.closed
        onward_from[root] = False
        while True:
            self.busy(0)
            seeds = np.minimum(least, (flown + self.fixed).min(axis=0))
            seeds[seeds + rest > limit] = np.inf
            least = dijkstra(matrix(np.concatenate([on_lanes, seeds]), heads, starts), indices=count)[:-1]
            hopeful = (least + rest <= limit) & onward_from
            lines = zip(self.slope[:, 0], flown, strict=True)
            if not sum(self._fly_on(slope, row, least, hopeful, in_play) for slope, row in lines):
                return Bound(least, flown.max(axis=0), root_leg)

    def _root_legs(self, nodes: Ints, *, back: bool) -> tuple[Floats, Flags]:
        """Lower bounds on the leg between the root and each node, off the lanes, and which are its true cost.

        A leg in a hazard's shadow gets the floor for that hazard, and only the others are tested.
        """
        trip_map, length = self.trip_map, self._straight[int(back), nodes]
        root = self.end if back else self.start
        origin, xyz = trip_map.xyz[[root]], trip_map.xyz[nodes]
        legs = np.zeros(len(nodes), int), xyz, np.arange(len(nodes))
        worst = np.full((len(trip_map.states), len(nodes)), CLEAR, np.uint8)
        if len(nodes) > _MANY:
            for row, states in zip(worst, trip_map.states, strict=True):
                for state in np.unique(states[states != CLEAR]):
                    row[trip_map.areas.blockers(origin, *legs, states == state) >= 0] = state
        slope, fixed = self.prices.floors(worst)
        costs = (slope * length + fixed).min(axis=0)
        is_true = ((worst == CLEAR) & (fixed < np.inf)).any(axis=0)
        tested = np.flatnonzero(is_true)
        tested = tested[trip_map.by_bearing(root, nodes[tested])]
        roots, others = np.full_like(tested, root), nodes[tested]
        found = trip_map.legs(others, roots, self.busy) if back else trip_map.legs(roots, others, self.busy)
        costs[tested] = self.prices.costs(*found, self.busy)
        return costs, is_true

    def _fly_on(self, slope: float, flown: Floats, least: Floats, hopeful: Flags, in_play: Ints) -> bool:
        """Lowers `flown` by legs from a batch of nodes, and says whether there were any."""
        # A stop is worth a new leg only if it was reached for less than it costs to fly straight past.
        worth = np.flatnonzero(hopeful & (least < flown * BETTER))
        found = len(worth) > 0
        for size in (8, 8, 16, 16, 16, 32, 32, 32, 32):
            if not len(worth):
                break
            some = lowest(worth, least[worth], size)
            beyond = in_play[flown[in_play] > least[some[0]]]
            onward = self.trip_map.distances(some, beyond)
            onward *= slope
            onward += least[some, None]
            flown[beyond] = np.minimum(flown[beyond], onward.min(axis=0))
            worth = worth[least[worth] < flown[worth] * BETTER]
        return found
