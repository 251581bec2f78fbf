"""Counting every way that a run of steps can go, merging equal outcomes at each step.

There are two ways to count. `Means` is exact, and keeps only the mean time of each kind of ending.
`Times` keeps the times and the damage apart, for forecasts.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from starnav.model.chart import Space
from starnav.model.voyage import Damage, Fate, Tally
from starnav.rules.cases import cases, left_after
from starnav.rules.faults import BookError, TooMany
from starnav.rules.formula import Values
from starnav.rules.rulebook import NO_ROLL, Book
from starnav.rules.steps import Result
from starnav.rules.tally import FATES

W = TypeVar("W")  # the weight of an ending: its chance, with what is kept of its time

MAX_WORK = 4_000_000  # about a second, in multiplications of two chances
_STEP_WORK, _ENDING_WORK = 60, 8
_MAX_DEPTH, _MAX_DAMAGES = 200, 100
_SURE = 1 - 1e-12
_NEGLIGIBLE = 1e-13
# Past this many delays, neighbours are merged at their mean, in lots that hold this share at most.
_MANY_DELAYS, _LOT = 500, 1 / 400


class Ending(NamedTuple):
    fate: Fate = "arrives"
    mishap: bool = False
    meltdown: bool = False
    band: str = NO_ROLL
    factor: float = 1.0
    hull: tuple[Damage, ...] = ()
    endless: bool = False  # it is caught in a check that cannot succeed
    again: Hashable = None  # not an ending yet: it goes back to a run that is still being counted


_START = Ending()
_ENDLESS = Ending(fate="diverted", endless=True)


@lru_cache(maxsize=8192)
def _joined(a: Ending, b: Ending) -> Ending:
    fate = max(a.fate, b.fate, key=FATES.index)
    hull = a.hull + b.hull
    if a.hull and b.hull and not a.hull[-1][1] and not b.hull[0][1]:
        hull = (*a.hull[:-1], (a.hull[-1][0] + b.hull[0][0], 0), *b.hull[1:])
    if len(hull) > _MAX_DAMAGES:
        raise TooMany("steps", "there are too many outcomes to count: hull_percent is taken too many times")
    return Ending(
        fate=fate,
        mishap=a.mishap or b.mishap,
        meltdown=a.meltdown or b.meltdown,
        band=b.band if a.band == NO_ROLL else a.band,
        factor=a.factor * b.factor if fate == "arrives" else 1.0,
        hull=hull,
        endless=a.endless or b.endless,
        again=b.again,
    )


class Counter(Generic[W]):
    """What it gives is shared through the book's cache, so leave it as it is."""

    def __init__(self, book: Book, way: Space) -> None:
        self.book, self.way = book, way
        self.work = 0
        self._open: dict[Hashable, str] = {}  # the runs being counted, each with its first step

    def single(self, tally: Tally, band: str, chance: float) -> dict[Ending, W]:
        raise NotImplementedError

    def add_product(self, into: dict[Ending, W], ending: Ending, a: W, b: W) -> None:
        raise NotImplementedError

    def chance(self, weight: W) -> float:
        raise NotImplementedError

    def repeated(self, again: dict[Ending, W], exits: dict[Ending, W]) -> dict[Ending, W]:
        """Any number of `again`, and then one of `exits`."""
        raise NotImplementedError

    def tidied(self, spread: dict[Ending, W]) -> dict[Ending, W]:
        return spread

    @property
    def place(self) -> str:
        return next((f"steps.{key}" for key in reversed(self._open.values())), f"ways.{self.way}.start")

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK or len(self._open) > _MAX_DEPTH:
            raise TooMany(self.place, "there are too many outcomes to count: use fewer or smaller throws")

    def sure(self, ending: Ending = _START) -> dict[Ending, W]:
        return {ending: self.single(Tally(), NO_ROLL, 1.0)[_START]}

    def followed(
        self, first: dict[Ending, W], second: dict[Ending, W], into: dict[Ending, W] | None = None
    ) -> dict[Ending, W]:
        into = {} if into is None else into
        self.spend(_ENDING_WORK * len(first) * len(second))
        for a, weight in first.items():
            for b, further in second.items():
                self.add_product(into, _joined(a, b), weight, further)
        return into

    def run(self, todo: tuple[str, ...], values: Values) -> dict[Ending, W]:
        if not todo:
            return self.sure()
        read = tuple([values.get(name) for name in self.book.reads(todo, self.way)])
        node = type(self).__name__, self.way, todo, read
        if (spread := self.book.recall(node)) is not None:
            return spread
        if node in self._open:
            return self.sure(Ending(again=node))
        self._open[node] = todo[0]
        self.spend(_STEP_WORK + len(todo))
        spread = self.tidied(self._closed(node, self._opened(todo, values)))
        del self._open[node]
        if not any(ending.again for ending in spread):
            self.book.remember(node, spread)
        return spread

    def _opened(self, todo: tuple[str, ...], values: Values) -> dict[Ending, W]:
        key, rest = todo[0], todo[1:]
        if rest and not self._sways(key, rest):
            return self.followed(self.run((key,), values), self.run(rest, values))
        step = self.book.steps[key]
        band = key if isinstance(step, Result) and step.band else NO_ROLL
        spread: dict[Ending, W] = {}
        for case in cases(self.book, self.way, key, values):
            self.spend(_STEP_WORK)
            if case.chance:
                known = {**values, **dict(case.kept)} if case.kept else values
                after = self.run(left_after(self.book, key, case, rest), known)
                self.followed(self.single(case.tally, band, case.chance), after, spread)
        return spread

    def _sways(self, key: str, rest: tuple[str, ...]) -> bool:
        """Whether a step can change what comes after it, by a kept total or by ending repeats."""
        book = self.book

        def powers() -> tuple[set[str], bool]:
            steps = [book.steps[each] for each in book.reached([key])]
            halts = any(isinstance(step, Result) and step.ends_repeats for step in steps)
            return {getattr(step, "keep", "") for step in steps}, halts

        kept, halts = book.remembered(("powers", key), powers)
        return (halts and not book.repeated.isdisjoint(rest)) or not kept.isdisjoint(
            book.reads(rest, self.way)
        )

    def _closed(self, node: Hashable, spread: dict[Ending, W]) -> dict[Ending, W]:
        """With every return to `node` summed up."""
        again = {end._replace(again=None): weight for end, weight in spread.items() if end.again == node}
        if not again:
            return spread
        exits = {ending: weight for ending, weight in spread.items() if ending.again != node}
        return self.repeated(again, exits) if self.total(again.values()) < _SURE else self.sure(_ENDLESS)

    def total(self, weights: Iterable[W]) -> float:
        return math.fsum(map(self.chance, weights))


Moments = tuple[float, float, float]  # a chance, and that chance times the mean factor and the mean delay


class Means(Counter[Moments]):
    def single(self, tally: Tally, band: str, chance: float) -> dict[Ending, Moments]:
        moments = chance, chance * tally.factor * tally.slip, chance * (tally.delay + tally.jump)
        return {Ending(tally.fate, tally.mishap, tally.meltdown, band): moments}

    def add_product(self, into: dict[Ending, Moments], ending: Ending, a: Moments, b: Moments) -> None:
        chance, factor, delay = into.get(ending, (0.0, 0.0, 0.0))
        into[ending] = chance + a[0] * b[0], factor + a[1] * b[1], delay + a[2] * b[0] + a[0] * b[2]

    def chance(self, weight: Moments) -> float:
        return weight[0]

    def repeated(self, again: dict[Ending, Moments], exits: dict[Ending, Moments]) -> dict[Ending, Moments]:
        """A try either changes the ending for good, or leaves it as it is. Those are a geometric series."""
        solved: dict[Ending, dict[Ending, Moments]] = {}

        def onward(state: Ending) -> dict[Ending, Moments]:
            if state not in solved:
                leaving = self.followed(self.sure(state), exits)
                tries = self.followed(self.sure(state), again)
                chance, factor, delay = tries.pop(state, (0.0, 0.0, 0.0))
                for changed, weight in tries.items():
                    self.followed({_START: weight}, onward(changed), leaving)
                if state.fate != "arrives":
                    factor = 0.0  # its time is never used
                if factor >= _SURE:
                    raise BookError(
                        self.place, "its repeats multiply the time without limit: add hours instead"
                    )
                series = 1 / (1 - chance), 1 / (1 - factor), delay / (1 - chance) ** 2
                solved[state] = self.followed({_START: series}, leaving)
            return solved[state]

        return onward(_START)


Delays = dict[float, float]  # the chance of each


class Times(Counter[Delays]):
    def single(self, tally: Tally, band: str, chance: float) -> dict[Ending, Delays]:
        ending = Ending(
            tally.fate, tally.mishap, tally.meltdown, NO_ROLL, tally.factor * tally.slip, tally.hull
        )
        return {ending: {tally.delay + tally.jump: chance}}

    def add_product(self, into: dict[Ending, Delays], ending: Ending, a: Delays, b: Delays) -> None:
        delays: Any = into.setdefault(ending, defaultdict(float))
        if ending.fate != "arrives":
            self.spend(len(a) + len(b))
            delays[0.0] += sum(a.values()) * sum(b.values())
            return
        self.spend(len(a) * len(b))
        for delay, p in a.items():
            for more, q in b.items():
                delays[delay + more] += p * q

    def chance(self, weight: Delays) -> float:
        return sum(weight.values())

    def tidied(self, spread: dict[Ending, Delays]) -> dict[Ending, Delays]:
        return {ending: _thinned(delays) for ending, delays in spread.items()}

    def repeated(self, again: dict[Ending, Delays], exits: dict[Ending, Delays]) -> dict[Ending, Delays]:
        """1 + r + r² + … is (1 + r)(1 + r²)(1 + r⁴)…, so each pass doubles the tries that are counted."""
        spread = exits
        while self.total(again.values()) > _NEGLIGIBLE:
            so_far = self.followed(self.sure(), spread)
            spread = self._likely(self.followed(again, spread, so_far))
            # The less likely so many tries are, the less their exact times matter.
            again = self._likely(self.followed(again, again), lot=_LOT / 2)
        return spread

    def _likely(self, spread: dict[Ending, Delays], lot: float = 0.0) -> dict[Ending, Delays]:
        likely = (ending for ending, delays in spread.items() if self.chance(delays) > _NEGLIGIBLE)
        return {ending: _thinned(spread[ending], lot / len(spread)) for ending in likely}


def _thinned(delays: Delays, lot: float = 0.0) -> Delays:
    """Fewer delays with the same chance and the same mean. A delay with much of the chance stays exact.

    However few they are, neighbours that hold no more than `lot` between them are merged.
    """
    if len(delays) <= _MANY_DELAYS and not lot:
        return delays
    # Sums that differ only by rounding are one delay.
    exact: Delays = defaultdict(float)
    for delay, chance in delays.items():
        exact[round(delay, 9)] += chance
    most = max(_LOT * sum(exact.values()), lot) if len(exact) > _MANY_DELAYS else lot
    lots: list[tuple[float, float]] = []
    for delay, chance in sorted(exact.items()):
        if lots and lots[-1][1] + chance <= most:
            mean, held = lots[-1]
            lots[-1] = mean + (delay - mean) * chance / (held + chance), held + chance
        elif chance:
            lots.append((delay, chance))
    return dict(lots)
