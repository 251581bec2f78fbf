"""One ship's figures for each kind of leg on one map."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from starnav.model.plan import risk_of
from starnav.progress import Progress, unwatched
from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.legs.kinds import BARRED, STATES, Kind, Kinds
from starnav.routing.legs.quotes import Quote, Quotes
from starnav.rules.travel import TOLERANCE

T = TypeVar("T")

_BETWEEN_REPORTS = 100
_MOST_STEPS = 1024  # on a map with longer legs, a way that is not linear gets no lower bound
_BANDS_A_STEP = 16


class Figures(NamedTuple):
    """Of many legs. Hours are expected, and include the time in port."""

    hours: Floats
    risk: Floats
    toll: Floats
    burn: Floats
    open: Flags


class Bands(NamedTuple):
    """The least figures of each kind of leg off the lanes, for each band of lengths."""

    per_step: int  # how many bands there are to a parsec
    numbers: Ints  # of the kinds
    figures: Figures  # by kind and band

    def band_of(self, distance: Floats) -> Ints:
        band = np.ceil((distance - TOLERANCE) * self.per_step).astype(np.intp) - 1
        return band.clip(0, self.figures.hours.shape[1] - 1, out=band)


def _figures(table: Floats) -> Figures:
    hours, risk, toll, burn, is_open = table
    return Figures(hours, risk, toll, burn, is_open > 0)


class Tariff:
    """In a row that `is_linear`, a leg's hours are those of `table` + `hourly` x distance.

    In any other, legs are priced by their length as they come.
    """

    def __init__(self, quotes: Quotes, kinds: Kinds, *, unrefined: bool) -> None:
        self.quotes = quotes
        self.kinds = kinds
        self._unrefined = unrefined
        self.key = quotes, kinds, unrefined  # it settles the figures
        self._port_hours = quotes.rules.port_hours
        self.most_risk = np.inf
        tank = quotes.rules.tank
        fills = [tank.size * source.price for source in tank.sources] if tank else []
        # The most that one leg can cost in fuel and tolls.
        self.dearest = max(lane.toll if lane else 0.0 for lane in kinds.lanes) + max(fills, default=0.0)
        self.has_costs = bool(tank or self.dearest)
        self.hourly = np.zeros((len(kinds.rows), kinds.size))
        self._table = np.zeros((len(Figures._fields), *self.hourly.shape))
        self._kinds: list[dict[int, Kind]] = [
            {number: self._kind(row, number) for number in kinds.possible(kinds.rows[row])}
            for row in range(len(kinds.rows))
        ]
        self.is_linear = [self._tabulate(row) for row in range(len(kinds.rows))]
        self.table = _figures(self._table)
        self._bands: dict[int, Bands | None] = {}

    def _kind(self, row: int, number: int) -> Kind:
        kind = self.kinds.kind(self.kinds.rows[row], number)
        return kind._replace(course=replace(kind.course, unrefined=self._unrefined))

    def _entry(self, kind: Kind, quote: Quote) -> tuple[float, ...]:
        if quote.barred:
            return 0.0, 0.0, 0.0, 0.0, False
        hours = quote.expected(0) + (self._port_hours if kind.from_star else 0.0)
        return hours, risk_of(quote.mishap), kind.toll, quote.burn, True

    def _tabulate(self, row: int) -> bool:
        for number, kind in self._kinds[row].items():
            if not (quote := self.quotes.line(kind.course)):
                return False
            self._table[:, row, number] = self._entry(kind, quote)
            self.hourly[row, number] = quote.hourly * quote.factor
        return True

    def _priced(self, row: int, number: int, distance: float) -> tuple[float, ...]:
        if not (kind := self._kinds[row].get(number)):
            return 0.0, 0.0, 0.0, 0.0, False
        quote = self.quotes.quote(kind.course, distance)
        return self._entry(kind, quote._replace(hours=quote.planned(distance)))

    def goes_by_steps(self, row: int) -> bool:
        return self.quotes.inputs(self.kinds.rows[row].space).by_distance == "steps"

    def _row(self, row: int, kinds: Ints, distance: Floats, busy: Progress = unwatched) -> Floats:
        if self.is_linear[row]:
            found = self._table[:, row].take(kinds, axis=1)
            found[0] += self.hourly[row].take(kinds) * distance
            return found
        if self.goes_by_steps(row):
            return self._one_by_one(row, kinds, np.maximum(np.ceil(distance - TOLERANCE), 1), busy)
        try:
            return self._in_groups(row, kinds, distance, busy)
        except FloatingPointError:
            return self._one_by_one(row, kinds, distance, busy)

    def _one_by_one(self, row: int, kinds: Ints, distance: Floats, busy: Progress) -> Floats:
        lengths, length = distinct(np.where(kinds % STATES == BARRED, 1, distance))
        pairs, pair = distinct(length * self.kinds.size + kinds)
        priced = [
            self._priced(row, number, lengths.item(i))
            for i, number in (divmod(int(each), self.kinds.size) for each in _watched(pairs.tolist(), busy))
        ]
        return np.array(priced, float).reshape(-1, len(Figures._fields)).T.take(pair, axis=1)

    def _in_groups(
        self, row: int, kinds: Ints, distance: Floats, busy: Progress, margin: float = 0.0
    ) -> Floats:
        """The book is asked about one leg of each group that throws the same dice.

        With a margin, they are the least figures of any leg that is so near the distance.
        """
        found = np.zeros((len(Figures._fields), len(kinds)))
        for number in np.flatnonzero(np.bincount(kinds)).tolist():
            if kind := self._kinds[row].get(number):
                legs = np.flatnonzero(kinds == number)
                lengths = distance[legs]
                by_length = self.quotes.by_length(kind.course)
                if margin:
                    least_planned, is_one_group = by_length.around(lengths, margin)
                    found[-1, legs] = True  # elsewhere, all that is sure is that nothing is below zero
                    legs, lengths = legs[is_one_group], lengths[is_one_group]
                    if not len(legs):
                        continue
                planned, examples, group = by_length.grouped(lengths)
                if margin:
                    planned = least_planned[is_one_group]
                asked = _watched(lengths[examples].tolist(), busy)
                quotes = [self.quotes.quote(kind.course, length) for length in asked]
                entries = np.array([self._entry(kind, quote._replace(hours=0.0)) for quote in quotes], float)
                found[:, legs] = entries.T.take(group, axis=1)
                found[0, legs] += np.take([0.0 if q.barred else q.factor for q in quotes], group) * planned
        return found

    def in_row(self, row: int, kinds: Ints, distance: Floats, busy: Progress = unwatched) -> Figures:
        return _figures(self._row(row, kinds, distance, busy))

    def figures(self, kinds: Ints, distance: Floats, busy: Progress = unwatched) -> Figures:
        """Each with a row for each row of `kinds`."""
        rows = [self._row(row, each, distance, busy) for row, each in enumerate(kinds)]
        return _figures(np.stack(rows, axis=1))

    def bands(self, row: int, busy: Progress = unwatched) -> Bands | None:
        """For a row that is not linear. None where the map is too wide, or the book's formulas fail."""
        if row not in self._bands:
            self._bands[row] = self._banded(row, busy) if self.kinds.most_steps <= _MOST_STEPS else None
        return self._bands[row]

    def _banded(self, row: int, busy: Progress) -> Bands | None:
        per_step = 1 if self.goes_by_steps(row) else _BANDS_A_STEP
        middles = (np.arange(self.kinds.most_steps * per_step) + 0.5) / per_step
        numbers = np.array([number for number, kind in self._kinds[row].items() if not kind.course.charted])
        legs = numbers.repeat(len(middles)), np.tile(middles, len(numbers))
        try:
            if per_step == 1:
                figures = self._row(row, *legs, busy)
            else:
                figures = self._in_groups(row, *legs, busy, 0.5 / per_step + 2 * TOLERANCE)
        except FloatingPointError:
            return None
        return Bands(per_step, numbers, _figures(figures.reshape(-1, len(numbers), len(middles))))

    def hours_at_most(self, distance: float) -> float:
        """Roughly: of one leg of that length, whatever its kind."""
        most = self.hourly.max(initial=0) * distance + self.table.hours.max(initial=0)
        for row, kinds in enumerate(self._kinds):
            if not self.is_linear[row]:
                lengths = 1.0, float(np.ceil(distance))
                most = max(most, *(self._priced(row, n, length)[0] for n in kinds for length in lengths))
        return float(most)

    def safer_than(self, risk: float) -> "Tariff":
        """With every riskier leg barred."""
        tariff = copy(self)
        tariff.most_risk = risk
        return tariff


def _watched(questions: list[T], busy: Progress) -> Iterator[T]:
    """With a report of progress, and so a chance to cancel, every so often."""
    for number, question in enumerate(questions):
        if number % _BETWEEN_REPORTS == 0:
            busy(number / len(questions))
        yield question


def distinct(values: Floats | Ints) -> tuple[Any, Ints]:
    """As `np.unique` with its inverse, with no sort where the values are small whole numbers."""
    whole = values.astype(np.int64)
    if whole.max(initial=0) > 4 * len(values) or (whole != values).any():
        return np.unique(values, return_inverse=True)
    present = np.bincount(whole) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1).take(whole)


@lru_cache(maxsize=32)
def tariff_of(quotes: Quotes, kinds: Kinds, *, unrefined: bool = False) -> Tariff:
    return Tariff(quotes, kinds, unrefined=unrefined)
