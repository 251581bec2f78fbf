"""A leg's exact odds, and the list of its outcomes."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from starnav.model.chart import Space
from starnav.model.voyage import Damage, Fate
from starnav.rules.counting import Means, Times
from starnav.rules.faults import BookError
from starnav.rules.rulebook import Book
from starnav.rules.tally import H, hull_left

_LEAST_CLEAR = 1e-12  # a sure mishap counts as this chance of none, so that routes still compare


class Terms(NamedTuple):
    """All that a leg's dice depend on. Legs with equal terms have the same outcomes."""

    book: Book
    way: Space
    values: tuple[tuple[str, float], ...]


class Outcome(NamedTuple):
    """One way for a leg to go. If it arrives, it takes planned hours × `factor` + `delay`."""

    chance: float
    fate: Fate  # before the hull is counted
    mishap: bool
    meltdown: bool  # a result that the book marks as a `disaster`
    factor: float
    delay: float
    hull: tuple[Damage, ...]

    def hull_left(self, hull: H) -> H:
        return hull_left(hull, self.hull)


class Odds(NamedTuple):
    """Of one leg, whatever the state of the hull."""

    planned_hours: float
    factor: float  # the mean time factor and the mean delay, given that it arrives
    delay: float
    mishap: float
    meltdown: float
    arrives: float
    diverted: float
    lost: float
    bands: Mapping[str, float]
    endless: bool = False  # it can meet a check that repeats and cannot succeed, which counts as diverted

    @property
    def expected_hours(self) -> float:
        return self.planned_hours * self.factor + self.delay

    @property
    def risk(self) -> float:
        return -math.log1p(-self.mishap) if self.mishap < 1 - _LEAST_CLEAR else -math.log(_LEAST_CLEAR)


def outcomes(opening: tuple[str, ...], terms: Terms) -> list[Outcome]:
    """Exact, except that hundreds of close delays are merged at their means: see `counting.Times`."""

    def listed() -> list[Outcome]:
        spread = Times(terms.book, terms.way).run(opening, dict(terms.values))
        found = [
            Outcome(chance, end.fate, end.mishap, end.meltdown, end.factor, delay, end.hull)
            for end, delays in spread.items()
            for delay, chance in delays.items()
        ]
        return sorted(found, key=lambda outcome: outcome[1:])

    return terms.book.remembered(("outcomes", opening, terms), listed)


def odds(opening: tuple[str, ...], terms: Terms) -> Odds:
    """With no planned hours filled in."""
    return terms.book.remembered(("odds", opening, terms), lambda: _odds(opening, terms))


def _total(figures: Iterable[float]) -> float:
    # Rounding off the last bits lets equal chances compare as equal, so ties between routes are real.
    return round(math.fsum(figures), 14)


def _chance(chances: Iterable[float]) -> float:
    total = _total(chances)
    return 1.0 if total > 1 - 1e-13 else total


def _odds(opening: tuple[str, ...], terms: Terms) -> Odds:
    spread = Means(terms.book, terms.way).run(opening, dict(terms.values))
    chances = [(ending, moments[0]) for ending, moments in spread.items()]
    arriving = [moments for ending, moments in spread.items() if ending.fate == "arrives"]
    if not all(figure < 1e100 for moments in arriving for figure in moments):
        raise BookError(f"ways.{terms.way}", "a leg's time grows too large to count")
    arrives = math.fsum(moments[0] for moments in arriving)
    return Odds(
        planned_hours=0.0,
        factor=_total(moments[1] / arrives for moments in arriving) if arrives else 1.0,
        delay=_total(moments[2] / arrives for moments in arriving) if arrives else 0.0,
        mishap=_chance(p for end, p in chances if end.mishap),
        meltdown=_chance(p for end, p in chances if end.meltdown),
        arrives=_chance([arrives]),
        diverted=_chance(p for end, p in chances if end.fate == "diverted"),
        lost=_chance(p for end, p in chances if end.fate == "lost"),
        bands={band: _chance(p for end, p in chances if end.band == band) for band in terms.book.bands},
        endless=any(end.endless for end in spread),
    )
