"""The moves of a ship that needs no fuel: a node is a star, and a move is a leg in its best space."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import repeat

import numpy as np

from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.graph import LegGraph, remembered
from starnav.routing.legs.kinds import CLEAR, STATES
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.survey import NO_FUELLING
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.path import Path, Step
from starnav.routing.search.ties import in_best_space, shape_of


@lru_cache(maxsize=1024)  # a hex map has many ties, but few different legs
def _other_measures(prices: Prices, distance: float, *kinds: int) -> tuple[float, ...]:
    flown = in_best_space(prices, np.array(kinds)[:, None], np.array([distance]))
    return tuple(figure.item() for figure in prices.tie_figures(*flown[1:]))


def leg_shape(trip_map: TripMap) -> Callable[[int, int, float], tuple[float, ...]]:
    """`shape_of` for one leg at a time."""
    x, y, z = (axis.data for axis in trip_map.xyz.T)
    stars = len(trip_map.stars.ids)

    def shape(tail: int, head: int, distance: float) -> tuple[float, ...]:
        return shape_of(head >= stars, distance, x[head] - x[tail], y[head] - y[tail], z[head] - z[tail])

    return shape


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
        self._to_go = to_go.data
        self.estimate = self._to_go.__getitem__
        self._starts = graph.starts.data
        self._heads = graph.head.data
        self._closed = graph.closed.data
        self._distances = graph.distance.data
        self._kinds = graph.kinds.T
        self._weights = graph.costs(prices).data
        self._shape = leg_shape(trip_map)
        self._tie_breaks = remembered(graph.tie_breaks, prices, dict, 4)

    def is_goal(self, node: int) -> bool:
        return node == self._end

    def onward(self, node: int, most: float) -> Iterable[tuple[int, float, int]]:
        """A move's name is its leg's place in the graph."""
        if self._closed[node] and node != self._start:
            return ()
        heads, weights, to_go = self._heads, self._weights, self._to_go
        legs = range(self._starts[node], self._starts[node + 1])
        return [(heads[leg], weights[leg], leg) for leg in legs if weights[leg] + to_go[heads[leg]] <= most]

    def tie_breaks(self, tail: int, head: int, leg: int) -> tuple[float, ...]:
        if not (found := self._tie_breaks.get(leg)):
            distance = self._distances[leg]
            others = _other_measures(self._prices, distance, *self._kinds[leg].tolist())
            found = self._tie_breaks[leg] = others + self._shape(tail, head, distance)
        return found

    def path(self, way: list[tuple[int, int, int]]) -> Path:
        tails, heads, names = zip(*way, strict=True)
        legs = np.array(names)
        kinds = self._graph.kinds.take(legs, axis=1)
        flown = in_best_space(self._prices, kinds, self._graph.distance[legs])
        is_clear = (kinds % STATES == CLEAR).all(axis=0).tolist()
        steps = tuple(map(Step, tails, heads, flown.row.tolist(), repeat(NO_FUELLING), is_clear))
        return Path(float(flown.hours.sum()), float(flown.risk.sum()), steps)
