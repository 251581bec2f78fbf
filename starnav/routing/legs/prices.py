"""What a leg costs. Legs fall into a few kinds, and each kind has a price per parsec and a fixed price."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from starnav.model import Course, Settings, Ship
from starnav.model.chart import Space
from starnav.model.plan import risk_of
from starnav.routing.legs.geometry import Floats, Ints
from starnav.rules import Rules

# A leg's state in a space is CLEAR, or 1 - penalty in a region, or BARRED. Its kind is twice its state,
# plus 1 if it has help: a lane in T-Space, a beacon in Void Space.
CLEAR, DEEPEST, BARRED = 0, 61, 62  # past a penalty of -60, no pilot's odds get any worse
KINDS = 2 * BARRED + 2

# Tie-breaks, far too small to outweigh a real difference.
_HOURS_PER_RISK = 1e-7
_PARSECS_PER_LEG = 1e-9


class Tariff:
    """One ship's figures. Each table has a row for each space and a column for each kind of leg."""

    def __init__(self, rules: Rules, spaces: tuple[Space, ...], kinds: Iterable[Iterable[int]]) -> None:
        self.hourly, self.fixed, self.risk = np.zeros((3, len(spaces), KINDS))
        self.open = np.zeros((len(spaces), KINDS), bool)
        for row, (space, possible) in enumerate(zip(spaces, kinds, strict=True)):
            for kind in possible:
                state, helped = divmod(kind, 2)
                course = Course(
                    distance=1.0,
                    space=space,
                    penalty=min(1 - state, 0),
                    in_region=state != CLEAR,
                    charted=bool(helped) and space == "t-space",
                    beacon=bool(helped) and space == "void",
                )
                self.hourly[row, kind], self.fixed[row, kind] = rules.rate(course)
                self.risk[row, kind] = risk_of(rules.odds(course).mishap)
                self.open[row, kind] = True
        # The kinds that a leg can have with no lane.
        self.uncharted = self.open.copy()
        self.uncharted[[space == "t-space" for space in spaces], 1::2] = False

    def figures(self, spaces: Ints, kinds: Ints, distance: Floats) -> tuple[Floats, Floats]:
        """Expected hours and risk."""
        return self.hourly[spaces, kinds] * distance + self.fixed[spaces, kinds], self.risk[spaces, kinds]

    def safer_than(self, risk: float) -> "Tariff":
        """With every riskier kind of leg barred."""
        tariff = copy(self)
        tariff.open, tariff.uncharted = self.open & (self.risk <= risk), self.uncharted & (self.risk <= risk)
        return tariff

    def fastest(self) -> "Prices":
        return Prices(self, 1.0, _HOURS_PER_RISK, ties_by_risk=True)

    def safest(self, span: float) -> "Prices":
        """For a trip of about `span` parsecs. All its hours weigh under a millionth of a unit of risk."""
        hours = self.hourly.max(initial=0) * span + self.fixed.max(initial=0) + 1e-9
        # Rounded, so that like trips share their cached costs.
        return Prices(self, 1e-6 / 4 ** np.ceil(np.log2(hours) / 2), 1.0)

    def weighed(self, hours_per_risk: float) -> "Prices":
        return Prices(self, 1.0, hours_per_risk)

    def free(self) -> "Prices":
        """To ask only whether there is a way."""
        return Prices(self, 0.0, 0.0)


@lru_cache(maxsize=32)
def tariff_of(
    settings: Settings, ship: Ship, spaces: tuple[Space, ...], kinds: tuple[tuple[int, ...], ...]
) -> Tariff:
    return Tariff(Rules(settings, ship), spaces, kinds)


class Prices(NamedTuple):
    """A leg costs `per_hour` x expected hours + `per_risk` x risk, in whichever space that is least."""

    tariff: Tariff
    per_hour: float
    per_risk: float
    ties_by_risk: bool = False  # else by hours

    def tables(self) -> tuple[Floats, Floats]:
        """The price per parsec and the fixed price, which is infinite for a barred leg."""
        tariff = self.tariff
        fixed = (
            self.per_hour * (tariff.fixed + _PARSECS_PER_LEG * tariff.hourly) + self.per_risk * tariff.risk
        )
        return self.per_hour * tariff.hourly, np.where(tariff.open, fixed, np.inf)

    def by_space(self, kinds: Ints, distance: Floats) -> list[Floats]:
        rows = zip(*self.tables(), kinds, strict=True)
        return [slope.take(kind) * distance + fixed.take(kind) for slope, fixed, kind in rows]

    def costs(self, kinds: Ints, distance: Floats) -> Floats:
        first, *others = self.by_space(kinds, distance)
        for other in others:
            np.minimum(first, other, out=first)
        return first

    def floors(self, states: Ints) -> tuple[Floats, Floats]:
        """The least price per parsec and the least fixed price of a leg off the lanes, in these states or
        worse. There is a row for each space.

        A milder state is no floor for a worse: deep in a hazard, setbacks replace the slower `longer_trip`.
        """
        worse = (np.where(self.tariff.uncharted, table, np.inf)[:, ::-1] for table in self.tables())
        slope, fixed = (
            np.take_along_axis(np.minimum.accumulate(table, axis=1)[:, ::-1], 2 * states, axis=1)
            for table in worse
        )
        return np.where(fixed < np.inf, slope, 0), fixed

    def lines(self) -> tuple[Floats, Floats]:
        """The floors for any leg off the lanes, as columns, less the spaces that are never cheapest."""
        lines = np.hstack(self.floors(np.full((len(self.tariff.open), 1), CLEAR)))
        lines = lines[np.lexsort(lines.T[::-1])]
        cheapest = lines[:, 1] < np.minimum.accumulate(np.append(np.inf, lines[:-1, 1]))
        lines = lines[cheapest] if cheapest.any() else lines[:1]
        return lines[:, :1], lines[:, 1:]
