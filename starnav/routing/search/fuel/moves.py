"""The moves of a ship with a tank, made as networkx asks for them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf

from starnav.progress import Progress
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.fuel.catalogue import Catalogue, Move, Stage
from starnav.routing.search.moves import leg_shape
from starnav.routing.search.path import Path
from starnav.routing.search.ties import SAME

_NO_LEG = 0.0, 0.0, 0.0


class Wandering(Exception):
    """The search has visited more nodes than it was allowed."""


class FuelMoves:
    """`astar.Moves`. A move's name is its item in the catalogue."""

    def __init__(
        self,
        trip_map: TripMap,
        graph: LegGraph,
        catalogue: Catalogue,
        stages: Sequence[Stage],
        prices: Prices,
        estimate: Callable[[int], float],
        busy: Progress,
        most_visits: float = inf,
    ) -> None:
        self._trip_map = trip_map
        self._graph = graph
        self._catalogue = catalogue
        self._slots = catalogue.slots
        self._stages = stages
        self._prices = prices
        self.estimate = estimate
        self._busy = busy
        self._most_visits = most_visits
        self._visits = 0
        self._weights = catalogue.weights(prices).data
        self._burns = catalogue.burn.data
        self._starts = graph.starts.data
        self._heads = graph.head.data
        self._closed = graph.closed.data
        self._shape = leg_shape(trip_map)
        self._tie_breaks: dict[int, tuple[float, ...]] = {}
        self._pumps: dict[tuple[int, int], list[tuple[int, float, int]]] = {}

    def is_goal(self, node: int) -> bool:
        return node % self._slots.count == self._slots.done

    def position(self, node: int) -> tuple:
        return self._trip_map.position(self._catalogue.star_of(node)), node % self._slots.count

    def onward(self, node: int) -> Iterable[tuple[int, float, int]]:
        self._visits += 1
        if self._visits > self._most_visits:
            raise Wandering
        if self._visits % 1024 == 0:
            self._busy(0)
        return self._onward(node)

    def _onward(self, node: int) -> Iterable[tuple[int, float, int]]:
        slots, catalogue = self._slots, self._catalogue
        place, slot = divmod(node, slots.count)
        stage, star = divmod(place, catalogue.stars)
        if stage == len(self._stages):
            return [(node - slot + slots.done, 0.0, catalogue.nothing)]
        if slots.ready <= slot < 2 * slots.ready:
            flights = self._flights(stage, star, slot)
            return flights if catalogue.rows == 1 else self._best_to_each(node, flights)
        offered = catalogue.pattern.item(star)
        if (offered, slot) not in self._pumps:
            self._pumps[offered, slot] = list(self._pumps_at(node, star, slot))
        first = node - slot
        return [(first + head, weight, item) for head, weight, item in self._pumps[offered, slot]]

    def _pumps_at(self, node: int, star: int, slot: int) -> Iterable[tuple[int, float, int]]:
        """They lead to slots, and are the same at every star that offers the same."""
        catalogue = self._catalogue
        pumps = (
            p for p in self._slots.pumps_from[slot] if p.source is None or catalogue.offers[p.source, star]
        )
        moves = ((p.head, self._weights[catalogue.pump(p)], catalogue.pump(p)) for p in pumps)
        return self._best_to_each(node, moves)

    def _flights(self, stage: int, star: int, slot: int) -> Iterator[tuple[int, float, int]]:
        catalogue, count, closed = self._catalogue, self._slots.count, self._closed
        _, end, rows = self._stages[stage]
        fuel, quality = self._slots.contents(slot)
        levels = [self._slots.level(fuel - burn, quality) for burn in range(fuel + 1)]
        first, stop = self._starts[star], self._starts[star + 1]
        layer = stage * catalogue.stars
        for row in range(catalogue.rows) if rows is None else rows:
            offset = catalogue.flight(quality, row)
            low, high = offset + first, offset + stop
            legs = self._heads[first:stop], self._weights[low:high], self._burns[low:high], range(low, high)
            for head, weight, burn, item in zip(*legs, strict=True):
                if burn > fuel:
                    continue
                if head == end:
                    yield (layer + catalogue.stars + head) * count + levels[burn], weight, item
                elif rows is None and not closed[head]:
                    yield (layer + head) * count + levels[burn], weight, item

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
        if item not in self._tie_breaks:
            catalogue = self._catalogue
            others = self._prices.tie_figures(*(figure.item(item) for figure in catalogue.figures[:3]))
            shape: tuple[float, ...] = _NO_LEG
            if item < catalogue.flights:
                distance = self._graph.distance.item(item % catalogue.legs)
                shape = self._shape(catalogue.star_of(tail), catalogue.star_of(head), distance)
            self._tie_breaks[item] = *others, *shape, *catalogue.refuelling(item)
        return self._tie_breaks[item]

    def path(self, nodes: list[int]) -> Path:
        return self._catalogue.path(
            Move(tail, head, next(item for to, _, item in self._onward(tail) if to == head))
            for tail, head in pairwise(nodes)
        )
