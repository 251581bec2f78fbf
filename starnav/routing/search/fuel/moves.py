"""The moves of a ship with a tank, made as networkx asks for them."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.fuel.catalogue import Catalogue, Stage
from starnav.routing.search.moves import leg_shape
from starnav.routing.search.ties import SAME

_NO_LEG = 0.0, 0.0, 0.0


class Wandering(Exception):
    """The search has visited more nodes than it was allowed."""


class Estimates(NamedTuple):
    """The weight still to come from a slot at a place, which is stage x stars + star."""

    weights: Floats
    first: Ints  # by place: where in `weights` its first slot is
    step: int = 1  # from one slot to the next; 0 if they all share one


class FuelMoves:
    """`astar.Moves`. A move's name is its item in the catalogue."""

    def __init__(
        self,
        trip_map: TripMap,
        graph: LegGraph,
        catalogue: Catalogue,
        stages: Sequence[Stage],
        prices: Prices,
        estimates: Estimates,
        busy: Progress,
        most_visits: float = inf,
    ) -> None:
        self._trip_map = trip_map
        self._catalogue = catalogue
        self._slots = catalogue.slots
        self._stages = stages
        self._prices = prices
        # One item at a time, a memoryview is much quicker to read than its array.
        self._to_go, self._first, self._step = estimates.weights.data, estimates.first.data, estimates.step
        self._busy = busy
        self._most_visits = most_visits
        self._visits = 0
        self._weights = catalogue.weights(prices).data
        self._burns = catalogue.burn.data
        self._flight_of = [row.data for row in catalogue.flight_of]
        self._pattern = catalogue.pattern.data
        self._distances = catalogue.distance.data
        self._starts = graph.starts.data
        self._heads = graph.head.data
        self._closed = graph.closed.data
        self._shape = leg_shape(trip_map)
        self._tie_breaks: dict[int, tuple[tuple[float, ...], ...]] = {}
        self._pumps: dict[tuple[int, int], list[tuple[int, float, int]]] = {}

    def is_goal(self, node: int) -> bool:
        return node % self._slots.count == self._slots.done

    def position(self, node: int) -> tuple:
        return self._trip_map.position(self._catalogue.star_of(node)), node % self._slots.count

    def estimate(self, node: int) -> float:
        place, slot = divmod(node, self._slots.count)
        return self._to_go[self._first[place] + slot * self._step]

    def onward(self, node: int, most: float) -> Iterable[tuple[int, float, int]]:
        self._visits += 1
        if self._visits > self._most_visits:
            raise Wandering
        if self._visits % 1024 == 0:
            self._busy(0)
        slots, catalogue = self._slots, self._catalogue
        place, slot = divmod(node, slots.count)
        stage, star = divmod(place, catalogue.stars)
        if stage == len(self._stages):
            return [(node - slot + slots.done, 0.0, catalogue.nothing)]
        if slots.ready <= slot < 2 * slots.ready:
            flights = self._flights(stage, star, slot - slots.ready, most)
            return flights if catalogue.rows == 1 else self._best_to_each(node, flights)
        if (pumps := self._pumps.get(key := (self._pattern[star], slot))) is None:
            pumps = self._pumps[key] = list(self._pumps_at(node, star, slot))
        to_go, first, step = self._to_go, self._first[place], self._step
        return [
            (node - slot + head, weight, item)
            for head, weight, item in pumps
            if weight + to_go[first + head * step] <= most
        ]

    def _pumps_at(self, node: int, star: int, slot: int) -> Iterable[tuple[int, float, int]]:
        """They lead to slots, and are the same at every star that offers the same."""
        catalogue = self._catalogue
        pumps = (
            p for p in self._slots.pumps_from[slot] if p.source is None or catalogue.offers[p.source, star]
        )
        moves = ((p.head, self._weights[catalogue.pump(p)], catalogue.pump(p)) for p in pumps)
        return self._best_to_each(node, moves)

    def _flights(self, stage: int, star: int, level: int, most: float) -> Iterator[tuple[int, float, int]]:
        catalogue, slots = self._catalogue, self._slots
        heads, weights, burns = self._heads, self._weights, self._burns
        to_go, first, step = self._to_go, self._first, self._step
        _, end, rows = self._stages[stage]
        fuel, quality = slots.contents(level)
        layer, offset = stage * catalogue.stars, quality * catalogue.per_quality
        for row in range(catalogue.rows) if rows is None else rows:
            flight_of = self._flight_of[row]
            for leg in range(self._starts[star], self._starts[star + 1]):
                head, item = heads[leg], flight_of[leg] + offset
                if (burn := burns[item]) > fuel:
                    continue
                place = layer + head + catalogue.stars if head == end else layer + head
                left = level - burn * slots.qualities if burn < fuel else 0
                if weights[item] + to_go[first[place] + left * step] <= most and (
                    head == end or (rows is None and not self._closed[head])
                ):
                    yield place * slots.count + left, weights[item], item

    def _best_to_each(
        self, tail: int, moves: Iterable[tuple[int, float, int]]
    ) -> Iterable[tuple[int, float, int]]:
        """Two spaces, or two sources, can lead to the same node, and a graph has only one edge to it."""
        best: dict[int, tuple[int, float, int]] = {}
        for head, weight, item in moves:
            if weight == inf:
                continue
            _, to_beat, rival = best.get(head, (head, inf, item))
            if weight * SAME < to_beat or (
                weight <= to_beat * SAME
                and self.tie_breaks(tail, head, item) < self.tie_breaks(tail, head, rival)
            ):
                best[head] = head, weight, item
        return best.values()

    def tie_breaks(self, tail: int, head: int, item: int) -> tuple[float, ...]:
        catalogue = self._catalogue
        if item not in self._tie_breaks:
            others = self._prices.tie_figures(*(figure.item(item) for figure in catalogue.figures[:3]))
            self._tie_breaks[item] = tuple(others), catalogue.refuelling(item)
        measures, refuelling = self._tie_breaks[item]
        if item >= catalogue.flights:
            return measures + _NO_LEG + refuelling
        shape = self._shape(catalogue.star_of(tail), catalogue.star_of(head), self._distances[item])
        return measures + shape + refuelling
