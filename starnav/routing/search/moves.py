"""The moves of a ship that needs no fuel: a node is a star, and a move is a leg in its best space."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.path import Path
from starnav.routing.search.ties import in_best_space, tie_breaks


@lru_cache(maxsize=1024)  # a hex map has many ties, but few different legs
def _other_measure(prices: Prices, kinds: bytes, distance: float) -> float:
    column = np.frombuffer(kinds, np.uint8)[:, None]
    return in_best_space(prices, column, np.array([distance])).other.item()


class StarMoves:
    """`astar.Moves` over every leg of a graph. `to_go` holds each node's estimate."""

    def __init__(
        self, trip_map: TripMap, graph: LegGraph, prices: Prices, start: int, end: int, to_go: Floats
    ) -> None:
        self._graph = graph
        self._prices = prices
        self._start = start
        self._end = end
        self.position = trip_map.position
        # One item at a time, a memoryview is much quicker to read than its array.
        self.estimate = to_go.data.__getitem__
        self._starts = graph.starts.data
        self._heads = graph.head.data
        self._weights = graph.costs(prices).data
        self._xyz = trip_map.xyz.data

    def is_goal(self, node: int) -> bool:
        return node == self._end

    def onward(self, node: int) -> Iterable[tuple[int, float, int]]:
        """A move's name is its leg's place in the graph."""
        if self._graph.closed[node] and node != self._start:
            return ()
        first, stop = self._starts[node], self._starts[node + 1]
        return zip(self._heads[first:stop], self._weights[first:stop], range(first, stop), strict=True)

    def _leg(self, tail: int, head: int) -> int:
        first = self._starts[tail]
        return first + self._heads[first : self._starts[tail + 1]].tolist().index(head)

    def tie_breaks(self, tail: int, head: int, leg: int) -> tuple[float, ...]:
        distance = self._graph.distance.item(leg)
        other = _other_measure(self._prices, self._graph.kinds[:, leg].tobytes(), distance)
        xyz = self._xyz
        return tie_breaks(
            other,
            distance,
            xyz[head, 0] - xyz[tail, 0],
            xyz[head, 1] - xyz[tail, 1],
            xyz[head, 2] - xyz[tail, 2],
        )

    def path(self, nodes: list[int]) -> Path:
        legs = np.array([self._leg(tail, head) for tail, head in pairwise(nodes)])
        flown = in_best_space(self._prices, self._graph.kinds[:, legs], self._graph.distance[legs])
        steps = tuple(zip(nodes[:-1], nodes[1:], flown.space.tolist(), strict=True))
        return Path(float(flown.hours.sum()), float(flown.risk.sum()), steps)
