"""What a leg weighs, for each aim."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from starnav.model.plan import Prefer
from starnav.progress import Progress, unwatched
from starnav.routing.legs.geometry import CHUNK, Floats, Ints
from starnav.routing.legs.kinds import CLEAR, STATES
from starnav.routing.legs.tariff import Figures, Tariff

Measure = Literal["hours", "risk", "outlay"]  # outlay is fuel and tolls

# Tie-breaks, far too small to outweigh a real difference.
_HOURS_PER_RISK = 1e-7
_PARSECS_PER_LEG = 1e-9
# What all of a trip's hours weigh, at most, against a unit of risk, and against a credit or a leg.
_AGAINST_RISK, _AGAINST_WHOLE = 1e-6, 1e-4


class Prices(NamedTuple):
    """A leg weighs its expected hours, its risk and its outlay, in whichever space makes the sum least."""

    tariff: Tariff
    per_hour: float = 0.0
    per_risk: float = 0.0
    per_credit: float = 0.0
    per_leg: float = 0.0
    ties: tuple[Measure, ...] = ("hours", "outlay")  # what settles them, in order

    def tie_figures(self, hours: Any, risk: Any, outlay: Any) -> list[Any]:
        figures = {"hours": hours, "risk": risk, "outlay": outlay}
        return [figures[name] for name in self.ties if name != "outlay" or self.tariff.has_costs]

    def thrifty(self, per_dearest: float) -> "Prices":
        """With a weight on outlay that is too small to do more than settle ties."""
        if self.per_credit or not self.tariff.dearest:
            return self
        return self._replace(per_credit=per_dearest / self.tariff.dearest)

    def weigh(self, figures: Figures) -> Floats:
        """Infinite for a barred leg."""
        weight = self.per_hour * figures.hours + self.per_risk * figures.risk
        if self.per_credit or self.per_leg:
            weight += self.per_credit * figures.toll + self.per_leg
        return np.where(figures.open & (figures.risk <= self.tariff.most_risk), weight, np.inf)

    def by_space(self, kinds: Ints, distance: Floats, busy: Progress = unwatched) -> list[Floats]:
        tariff = self.tariff
        return [
            _on_lines(slope, fixed, kind, distance)
            if tariff.is_linear[row]
            else self.weigh(tariff.in_row(row, kind, distance, busy))
            for row, (slope, fixed, kind) in enumerate(zip(*_tables(self), kinds, strict=True))
        ]

    def costs(self, kinds: Ints, distance: Floats, busy: Progress = unwatched) -> Floats:
        first, *others = self.by_space(kinds, distance, busy)
        for other in others:
            np.minimum(first, other, out=first)
        return first

    def floors(self, states: Ints) -> tuple[Floats, Floats]:
        """The least price per parsec and the least fixed price of a leg off the lanes, in these states or
        worse. There is a row for each space.

        A milder state is no floor for a worse: deep in a hazard, a roll can make a leg quicker.
        """
        slope, fixed = _under(self)
        shape = len(slope), -1, len(self.tariff.kinds.lanes), STATES
        off_lanes = (
            table.reshape(shape)[:, :, 0].min(axis=1)
            for table in (np.where(fixed < np.inf, slope, np.inf), fixed)
        )
        slope, fixed = (
            np.take_along_axis(np.minimum.accumulate(table[:, ::-1], axis=1)[:, ::-1], states, axis=1)
            for table in off_lanes
        )
        return np.where(fixed < np.inf, slope, 0), fixed

    def floor_by_length(self, row: int, busy: Progress) -> Callable[[Ints | int, Floats], Floats]:
        """It gives the least price of legs off the lanes, from their states (or milder ones) and lengths."""
        bands = None if self.tariff.is_linear[row] else self.tariff.bands(row, busy)
        if not bands:
            every_state = np.tile(np.arange(STATES), (len(self.tariff.is_linear), 1))
            slope, fixed = (table[row] for table in self.floors(every_state))
            return lambda state, length: slope.take(state) * length + fixed.take(state)
        weights = self.weigh(bands.figures)
        least = np.full((STATES, weights.shape[1]), np.inf)
        for number, own in zip(bands.numbers, weights, strict=True):
            milder = least[: number % STATES + 1]
            np.minimum(milder, own, out=milder)
        return lambda state, length: least.take(state * least.shape[1] + bands.band_of(length))

    def lines(self) -> tuple[Floats, Floats]:
        """The floors for any leg off the lanes, as columns, less the spaces that are never cheapest."""
        lines = np.hstack(self.floors(np.full((len(self.tariff.hourly), 1), CLEAR)))
        lines = lines[np.lexsort(lines.T[::-1])]
        cheapest = lines[:, 1] < np.minimum.accumulate(np.append(np.inf, lines[:-1, 1]))
        lines = lines[cheapest] if cheapest.any() else lines[:1]
        return lines[:, :1], lines[:, 1:]


@lru_cache(maxsize=16)
def _tables(prices: Prices) -> tuple[Floats, Floats]:
    """The price per parsec and the fixed price of each kind, in the rows that are linear."""
    tariff = prices.tariff
    slope = prices.per_hour * tariff.hourly
    fixed = prices.weigh(tariff.table)
    # A needless stop is never free. That would outweigh a saving, and only lines can hold it.
    if tariff.has_costs or not all(tariff.is_linear):
        return slope, fixed
    return slope, fixed + _PARSECS_PER_LEG * slope


@lru_cache(maxsize=16)
def _under(prices: Prices) -> tuple[Floats, Floats]:
    """For each kind, a straight line that its weight is never below."""
    tariff = prices.tariff
    slope, fixed = map(np.copy, _tables(prices))
    for row, is_linear in enumerate(tariff.is_linear):
        if is_linear:
            continue
        slope[row] = 0
        if tariff.goes_by_steps(row) and (bands := tariff.bands(row)):
            _, numbers, figures = bands
            fixed[row] = np.inf
            slope[row, numbers], fixed[row, numbers] = _line_under(prices.weigh(figures))
        else:
            fixed[row] = prices.per_leg
    return slope, fixed


def _on_lines(slope: Floats, fixed: Floats, kinds: Ints, distance: Floats) -> Floats:
    weights = np.empty(len(kinds))
    for first in range(0, len(kinds), CHUNK):
        some = slice(first, first + CHUNK)
        kind = kinds[some].astype(np.intp)
        np.add(slope.take(kind) * distance[some], fixed.take(kind), out=weights[some])
    return weights


def _line_under(weights: Floats) -> tuple[Floats, Floats]:
    """For each row of weights at 1, 2, 3... steps: a line under them all, with neither part below zero."""
    steps = np.arange(1, weights.shape[1] + 1)
    least = weights.min(axis=1, keepdims=True)
    rises = (weights[:, 1:] - np.where(least < np.inf, least, 0)) / steps[:-1]
    slope = np.minimum(rises.min(axis=1, initial=np.inf), (weights / steps).min(axis=1))
    slope = np.where(slope < np.inf, slope, 0)
    fixed = np.maximum((weights - slope[:, None] * steps).min(axis=1), 0)
    return slope * (1 - 2e-6), fixed  # a leg can be a hair longer than its steps


def fastest(tariff: Tariff) -> Prices:
    return Prices(tariff, 1.0, _HOURS_PER_RISK, ties=("risk", "outlay"))


def weighed(tariff: Tariff, hours_per_risk: float) -> Prices:
    return Prices(tariff, 1.0, hours_per_risk)


def prices_for(aim: Prefer | float, tariff: Tariff, hours: float) -> Prices:
    """For a trip of about that many hours. A number is the hours that a unit of risk is worth."""
    if not isinstance(aim, str):
        return weighed(tariff, aim)
    per_trip = 1 / 4 ** np.ceil(np.log2(hours + 1e-9) / 2)  # rounded, so that like trips share cached costs
    if aim == "safest":
        return Prices(tariff, _AGAINST_RISK * per_trip, 1.0)
    if aim == "fewest-jumps":
        return Prices(tariff, _AGAINST_WHOLE * per_trip, per_leg=1.0, ties=("hours", "risk", "outlay"))
    if aim == "cheapest" and tariff.has_costs:
        per_hour = tariff.quotes.rules.daily_cost / 24 or _AGAINST_WHOLE * per_trip
        return Prices(tariff, per_hour, per_credit=1.0, ties=("hours", "risk"))
    return fastest(tariff)  # with nothing to pay but for time, that is also the cheapest
