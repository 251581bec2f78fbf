"""Everything that a ship with a tank can do on one map, as numbered items with their figures."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.legs.graph import LegGraph, remembered
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.refuelling import taking
from starnav.routing.legs.survey import Fuelling
from starnav.routing.legs.tariff import Figures, Tariff, tariff_of
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.fuel.slots import Pump, Slots
from starnav.routing.search.path import Path, Step
from starnav.rules.formula import tag_key
from starnav.rules.fuel import Source


class Stage(NamedTuple):
    """From one of a trip's stops to the next."""

    start: int
    end: int | None  # None: anywhere
    rows: tuple[int, ...] | None = None  # it is one leg, in one of these rows


class Move(NamedTuple):
    """A node is (stage x stars + star) x slots + slot. At a stage's end, the ship is in the next stage."""

    tail: int
    head: int
    item: int


def _offers(trip_map: TripMap, sources: tuple[Source, ...]) -> Flags:
    """For each source, the nodes where it is worth using."""
    # Many stars have the same tags, so each list of them is read once.
    lists: dict[tuple[str, ...], int] = {}
    own_list = [lists.setdefault(star.tags + star.gm_tags, len(lists)) for star in trip_map.stars.stars]
    keys = [set(map(tag_key, tags)) for tags in lists]

    def tagged(tags: Iterable[str]) -> Flags:
        return np.array([not each.isdisjoint(tags) for each in keys], bool)

    there = [(tagged(source.tags) if source.tags else True) & ~tagged(source.unless) for source in sources]
    offers = np.array(there, bool).reshape(len(sources), len(keys))
    for i, own in enumerate(sources):
        for j, other in enumerate(sources):
            as_good = (
                other.unrefined == own.unrefined and other.price <= own.price and other.hours <= own.hours
            )
            if as_good and (other.price, other.hours, j) < (own.price, own.hours, i):
                offers[i] &= ~there[j]
    return np.pad(
        offers.take(np.array(own_list, int), axis=1), ((0, 0), (0, len(trip_map.xyz) - len(own_list)))
    )


class Catalogue:
    """The items are the flights, by quality, row and leg. After them come two for each source, its first
    unit and any other, and last the item that does nothing. A pump's price is in `figures.toll`."""

    def __init__(
        self,
        trip_map: TripMap,
        graph: LegGraph,
        tariff: Tariff,
        sources: tuple[Source, ...],
        busy: Progress,
    ) -> None:
        self.has_tank = bool(tariff.quotes.rules.tank)
        self.slots = Slots(tariff.quotes.rules.tank, sources)
        self.offers = _offers(trip_map, sources)
        self.pattern = np.zeros(len(trip_map.xyz), np.int64)  # stars that offer the same share one
        for offered in self.offers:
            _, self.pattern = np.unique(2 * self.pattern + offered, return_inverse=True)
        self.stars = len(trip_map.xyz)
        self.rows, self.legs = graph.kinds.shape
        self.flights = self.slots.qualities * self.rows * self.legs
        self.nothing = self.flights + 2 * len(sources)
        tariffs = (
            [tariff, tariff_of(tariff.quotes, tariff.kinds, unrefined=True)]
            if self.slots.qualities > 1
            else [tariff]
        )
        flown = [each.figures(graph.kinds, graph.distance, busy) for each in tariffs]
        pumped = [(source.hours, 0, source.price, 0, True) for source in sources for _ in range(2)]
        rest = zip(*pumped, (0, 0, 0, 0, True), strict=True)
        self.figures = Figures(
            *(
                np.concatenate([*(each.ravel() for each in by_quality), last])
                for *by_quality, last in zip(*flown, rest, strict=True)
            )
        )
        self.burn: Ints = np.minimum(self.figures.burn, self.slots.size + 1).astype(np.int32)
        self._weights: dict[Prices, Floats] = {}

    def weights(self, prices: Prices) -> Floats:
        def weigh() -> Floats:
            weights = prices.weigh(self.figures)
            hours, price = self.figures.hours[self.flights :], self.figures.toll[self.flights :]
            weights[self.flights :] = prices.per_hour * hours + prices.per_credit * price
            weights[self.burn > self.slots.size] = np.inf
            return weights

        return remembered(self._weights, prices, weigh, 4)

    def flight(self, quality: int, row: int) -> int:
        """The item of the first leg."""
        return (quality * self.rows + row) * self.legs

    def row_of(self, item: Ints | int) -> Ints | int:
        return item // max(self.legs, 1) % self.rows

    def pump(self, pump: Pump) -> int:
        return self.nothing if pump.source is None else self.flights + 2 * pump.source + (not pump.begins)

    def refuelling(self, item: Ints | int) -> tuple:
        """What an item adds to the times refuelled, and to the units taken."""
        is_pump = (item >= self.flights) & (item < self.nothing)
        return 1.0 * (is_pump & ((item - self.flights) % 2 == 0)), 1.0 * is_pump

    def star_of(self, node: int) -> int:
        return node // self.slots.count % self.stars

    def path(self, moves: Iterable[Move]) -> Path:
        slots, steps = self.slots, []
        hours = risk = 0.0
        units: list[int] = []
        for tail, head, item in moves:
            hours += self.figures.hours.item(item)
            risk += self.figures.risk.item(item)
            if item < self.flights:
                refuel = taking(slots.sources[units[0]], len(units)) if units else None
                _, quality = slots.contents(tail % slots.count)
                left, _ = slots.contents(head % slots.count)
                fuelling = Fuelling(refuel, bool(quality), left) if self.has_tank else Fuelling()
                steps.append(Step(self.star_of(tail), self.star_of(head), int(self.row_of(item)), fuelling))
                units = []
            elif item < self.nothing:
                units.append((item - self.flights) // 2)
        return Path(hours, risk, tuple(steps))
