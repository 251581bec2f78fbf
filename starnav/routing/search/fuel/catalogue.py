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
from starnav.routing.legs.tariff import Figures, Tariff, distinct, tariff_of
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


# A tail, a head and an item. A node is (stage x stars + star) x slots + slot. At a stage's end, the ship
# is in the next stage.
Move = tuple[int, int, int]


def _offers(trip_map: TripMap, sources: tuple[Source, ...]) -> tuple[Flags, Ints]:
    """Nodes that offer the same have one pattern. By source and pattern: whether it is worth using there.
    And each node's pattern."""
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
    offers = np.pad(offers, ((0, 0), (0, 1)))  # empty space has none
    by_node = np.full(len(trip_map.xyz), len(keys))
    by_node[: len(own_list)] = own_list
    patterns, pattern = np.unique(offers, axis=1, return_inverse=True)
    return patterns, pattern.ravel().take(by_node)


class Catalogue:
    """The items are the flights, by quality. After them come two for each source, its first unit and any
    other, and last the item that does nothing. A pump's price is in `figures.toll`.

    Legs of one row, kind and length, from stars of one pattern, are the same flight. A hex map has few.
    """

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
        patterns, self.pattern = _offers(trip_map, sources)
        self.offers = patterns.take(self.pattern, axis=1)  # by source and node
        # By quality: the sources that a ship can take fuel from, and then have that quality.
        self.suited = np.array([[not source.unrefined for source in sources], [True] * len(sources)], bool)
        self.stars = len(trip_map.xyz)
        self.rows = len(graph.kinds)

        lengths, length = distinct(graph.distance)
        shape = len(lengths), patterns.shape[1], tariff.kinds.size
        legs = (length * shape[1] + self.pattern.repeat(np.diff(graph.starts))) * shape[2]
        self.flight_of = np.empty(graph.kinds.shape, np.int32)  # by row and leg: its item on refined fuel
        self.per_quality = 0
        by_row, offered = [], []
        for row, kinds in enumerate(graph.kinds):
            flights, flight = distinct(legs + kinds)
            self.flight_of[row] = flight + self.per_quality
            self.per_quality += len(flights)
            own_length, pattern, kind = np.unravel_index(flights, shape)
            by_row.append((row, kind, 1.0 * lengths[own_length]))
            offered.append(patterns[:, pattern])
        self.offered = np.concatenate(offered, axis=1)  # by source and flight: at its start
        self.flights = self.slots.qualities * self.per_quality
        self.nothing = self.flights + 2 * len(sources)

        tariffs = [tariff]
        if self.slots.qualities > 1:
            tariffs.append(tariff_of(tariff.quotes, tariff.kinds, unrefined=True))
        flown = [each.in_row(*flights, busy) for each in tariffs for flights in by_row]
        pumped = [(source.hours, 0, source.price, 0, True) for source in sources for _ in range(2)]
        rest = zip(*pumped, (0, 0, 0, 0, True), strict=True)
        self.figures = Figures(*map(np.concatenate, zip(*flown, rest, strict=True)))
        self.burn: Ints = np.minimum(self.figures.burn, self.slots.size + 1).astype(np.int32)
        flyable = self.burn[: self.flights][self.figures.open[: self.flights]]
        self.most_left = self.slots.size - flyable.min(initial=self.slots.size)  # in the tank, after any leg
        pumps = (1 + 3 * patterns.sum(axis=0)).take(self.pattern)
        # About how many moves leave each node's states.
        self.moves_at = (np.diff(graph.starts) * np.int64(self.rows) + pumps) * len(self.slots.levels)
        self.row = self._by_item([np.full(len(kinds), row) for row, kinds, _ in by_row])
        self.distance = self._by_item([distance for *_, distance in by_row])
        self._weights: dict[Prices, Floats] = {}
        self._fuellings: dict[tuple, Fuelling] = {}

    def _by_item(self, by_row: list[np.ndarray]) -> np.ndarray:
        """A figure of the flights that is the same on any fuel, and nothing for the other items."""
        return np.pad(np.concatenate(by_row * self.slots.qualities), (0, self.nothing + 1 - self.flights))

    def weights(self, prices: Prices) -> Floats:
        def weigh() -> Floats:
            weights = prices.weigh(self.figures)
            hours, price = self.figures.hours[self.flights :], self.figures.toll[self.flights :]
            weights[self.flights :] = prices.per_hour * hours + prices.per_credit * price
            weights[self.burn > self.slots.size] = np.inf
            return weights

        return remembered(self._weights, prices, weigh, 4)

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
        item_hours, item_risk, rows = self.figures.hours.data, self.figures.risk.data, self.row.data
        hours = risk = 0.0
        units: list[int] = []
        for tail, head, item in moves:
            hours += item_hours[item]
            risk += item_risk[item]
            if item < self.flights:
                fuelling = self._fuelling(tuple(units), tail % slots.count, head % slots.count)
                steps.append(Step(self.star_of(tail), self.star_of(head), rows[item], fuelling))
                units = []
            elif item < self.nothing:
                units.append((item - self.flights) // 2)
        return Path(hours, risk, tuple(steps))

    def _fuelling(self, units: tuple[int, ...], ready: int, arrived: int) -> Fuelling:
        """From the source of each unit taken on, and the slots at a leg's ends."""
        if (key := (units, ready, arrived)) not in self._fuellings:
            slots = self.slots
            refuel = taking(slots.sources[units[0]], len(units)) if units else None
            (_, quality), (left, _) = slots.contents(ready), slots.contents(arrived)
            self._fuellings[key] = Fuelling(refuel, bool(quality), left) if self.has_tank else Fuelling()
        return self._fuellings[key]
