"""The moves of `FuelMoves` among some stars, all at once, for scipy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property
from scipy.sparse.csgraph import dijkstra

from starnav.errors import StarnavError
from starnav.progress import Progress
from starnav.routing.legs.geometry import Flags, Floats, Ints, runs
from starnav.routing.legs.graph import LegGraph, grouped, matrix
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search import budgets
from starnav.routing.search.fuel.catalogue import Catalogue, Move, Stage
from starnav.routing.search.fuel.moves import Estimates
from starnav.routing.search.fuel.slots import Pump

_Edges = tuple[Ints, Ints, Ints]  # tails, heads and items


class _Grouped(NamedTuple):
    """Moves, grouped by the node at one end."""

    starts: Ints
    other: Ints  # the node at the other end
    item: Ints


class TooManyStates(StarnavError):
    pass


class States:
    """Its nodes are numbered with no gaps for the stars that are not in play. Moves are in order of tail."""

    def __init__(
        self,
        graph: LegGraph,
        catalogue: Catalogue,
        stages: Sequence[Stage],
        in_play: Flags,
        busy: Progress,
        starts: Sequence[int] = (),
    ) -> None:
        """`starts` are other stars than the first stage's that a search may set out from."""
        size = sum(int(catalogue.moves_at[stars].sum()) for stars in in_play)
        if size > budgets.FUEL_MOVES:
            raise TooManyStates(
                f"With this map and this tank there are about {size:,} moves to weigh, past the limit of"
                f" {budgets.FUEL_MOVES:,}. Try a shorter range or a smaller tank."
            )
        self.catalogue = catalogue
        self.is_whole = bool(in_play.all())
        self._slots = slots = catalogue.slots
        last = np.zeros((1, catalogue.stars), bool)
        if stages[-1].end is not None:
            last[0, stages[-1].end] = True
        present = np.concatenate([in_play, last])
        self._places = np.flatnonzero(present)  # as stage x stars + star
        self.count = len(self._places) * slots.count
        # The first node of each star in each stage. Those that are not in play share some after the last.
        self.base = np.full(present.shape, self.count, np.int32)
        self.base[present] = np.arange(0, self.count, slots.count)
        self.start = self.base.item(0, stages[0].start) + slots.first
        self.goal = self.count - 1

        # To leave out the states that no ship can be in saves a fifth of a search.
        self._may_arrive_full = np.full(catalogue.stars, catalogue.most_left == slots.size)
        self._may_arrive_full[[stages[0].start, *starts]] = True
        found: list[_Edges] = []
        for number, stage in enumerate(stages):
            busy(0)
            stars = np.flatnonzero(present[number])
            found += self._flights(graph, number, stage, stars)
            found += self._pumps(number, stars)
        ending = -2 if stages[-1].end is None else -1
        finish = [Pump(level, slots.done) for level in slots.levels]
        found.append(self._within(self.base[ending, present[ending]], finish))
        self._moves = [np.concatenate(part, dtype=np.int32) for part in zip(*found, strict=True)]

    @cached_property
    def _forwards(self) -> _Grouped:
        tail, head, item = self._moves
        order, starts = grouped(tail, self.count)
        return _Grouped(starts, head.take(order), item.take(order))

    @cached_property
    def _backwards(self) -> _Grouped:
        tail, head, item = self._moves
        order, starts = grouped(head, self.count)
        return _Grouped(starts, tail.take(order), item.take(order))

    @cached_property
    def tail(self) -> Ints:
        return np.arange(self.count, dtype=np.int32).repeat(np.diff(self._forwards.starts))

    @property
    def head(self) -> Ints:
        return self._forwards.other

    @property
    def item(self) -> Ints:
        return self._forwards.item

    def _within(self, bases: Ints, pumps: Sequence[Pump]) -> _Edges:
        tail, head, item = (
            np.array([(p.tail, p.head, self.catalogue.pump(p)) for p in pumps], np.int32).reshape(-1, 3).T
        )
        return (bases[:, None] + tail).ravel(), (bases[:, None] + head).ravel(), np.tile(item, len(bases))

    def _pumps(self, number: int, stars: Ints) -> Iterator[_Edges]:
        slots, base = self._slots, self.base[number]
        full = [pump for pump in slots.pumps if slots.contents(pump.tail)[0] == slots.size]
        yield self._within(base.take(stars), slots.pumps[: -len(full)])
        yield self._within(base.take(stars[self._may_arrive_full.take(stars)]), full)
        for offered, pumps in zip(self.catalogue.offers, slots.pumps_of, strict=True):
            yield self._within(base.take(stars[offered.take(stars)]), pumps)

    def _flights(self, graph: LegGraph, number: int, stage: Stage, stars: Ints) -> Iterator[_Edges]:
        catalogue, slots = self.catalogue, self._slots
        start, end, rows = stage
        first = graph.starts.take(stars)
        legs = runs(first, graph.starts.take(stars + 1) - first)
        legs = legs[self.base[number].take(graph.head.take(legs)) < self.count]
        tail, head = graph.tail.take(legs), graph.head.take(legs)
        if rows is not None:
            usable = (tail == start) & (head == end)
        elif end is None:
            usable = (~graph.closed[tail] | (tail == start)) & ~(graph.closed[head] & (head == start))
        else:
            usable = (~graph.closed[head] | (head == end)) & (tail != end)
        legs, tail, head = legs[usable], tail[usable], head[usable]
        leaves = self.base[number].take(tail) + slots.ready
        arrives = np.where(head == end, self.base[number + 1].take(head), self.base[number].take(head))
        may_leave_full = catalogue.suited @ catalogue.offers.take(tail, axis=1)
        may_leave_full |= self._may_arrive_full.take(tail)
        for row in range(catalogue.rows) if rows is None else rows:
            for quality in range(slots.qualities):
                items = catalogue.flight_of[row].take(legs) + quality * catalogue.per_quality
                burn = np.where(
                    catalogue.figures.open.take(items), catalogue.burn.take(items), slots.size + 1
                )
                for fuel in range(quality, slots.size + 1):
                    can = np.flatnonzero((burn <= fuel) & (fuel < slots.size or may_leave_full[quality]))
                    left = slots.level(fuel - burn.take(can), quality)
                    yield (
                        leaves.take(can) + slots.level(fuel, quality),
                        arrives.take(can) + left,
                        items.take(can),
                    )

    def weights(self, prices: Prices) -> Floats:
        return self.catalogue.weights(prices).take(self.item)

    def _least(self, moves: _Grouped, prices: Prices, node: int, limit: float) -> Floats:
        weights = self.catalogue.weights(prices).take(moves.item)
        return dijkstra(matrix(weights, moves.other, moves.starts), indices=node, limit=limit, min_only=True)

    def least_from(self, prices: Prices, node: int, limit: float = np.inf) -> Floats:
        return self._least(self._forwards, prices, node, limit)

    def least_to(self, prices: Prices, node: int, limit: float = np.inf) -> Floats:
        return self._least(self._backwards, prices, node, limit)

    def as_estimates(self, least: Floats) -> Estimates:
        return Estimates(np.append(least, np.full(self._slots.count, np.inf)), self.base.ravel())

    def star_of(self, nodes: Ints) -> Ints:
        return self._places[nodes // self._slots.count] % self.catalogue.stars

    def in_order(self, trip_map: TripMap, nodes: Ints) -> Ints:
        """Each of the nodes once, as `FuelMoves.position` sorts them."""
        nodes = np.flatnonzero(np.bincount(nodes))
        stars = self.star_of(nodes)
        rank = np.zeros(self.catalogue.stars, int)
        ordered = trip_map.in_order(stars)
        rank[ordered] = np.arange(len(ordered))
        return nodes[np.argsort(rank[stars] * self._slots.count + nodes % self._slots.count, kind="stable")]

    def moves(self, edges: Ints) -> Iterator[Move]:
        count = self._slots.count
        tail, head = (
            self._places[n // count] * count + n % count for n in (self.tail[edges], self.head[edges])
        )
        return zip(tail.tolist(), head.tolist(), self.item[edges].tolist(), strict=True)
