"""Exact odds, worked out from the tables by merging equal outcomes at every step."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from starnav.model.voyage import Damage, Fate, Tally
from starnav.rules.book import BANDS, NOTHING, REPEATED, STEPS, H, Result, Terms, added, cases, hull_left


class Outcome(NamedTuple):
    """One way for a leg to go. If it arrives, it takes planned hours × `factor` + `delay`."""

    chance: float
    fate: Fate  # before the hull is counted
    mishap: bool
    meltdown: bool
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

    @property
    def expected_hours(self) -> float:
        return self.planned_hours * self.factor + self.delay

    @property
    def risk(self) -> float:
        return -math.log1p(-self.mishap)


# For each tally, and whether it ends a run of repeats: the chance of each delay. Delays are kept apart
# because they are many and the rest is few, so a double meltdown costs one tight convolution.
Spread = dict[tuple[Tally, bool], dict[float, float]]


@lru_cache(maxsize=8192)
def _joined(a: Tally, b: Tally, *, coarse: bool = False) -> Tally:
    """Without what the odds do not tell apart: engine damage, and the time of a leg that does not arrive."""
    both = added(a, b)
    return Tally(
        fate=both.fate,
        mishap=both.mishap,
        meltdown=both.meltdown,
        factor=both.factor * both.slip if both.fate == "arrives" else 1.0,
        hull=() if coarse else both.hull,
    )


def _followed(first: Spread, second: Spread, repeat: bool) -> Spread:
    merged: Spread = defaultdict(lambda: defaultdict(float))
    for (a, halted), delays in first.items():
        for (b, halts), further in (_CERTAIN if repeat and halted else second).items():
            tally = _joined(a, b)
            into = merged[tally, halted or halts]
            if tally.fate != "arrives":
                into[0.0] += sum(delays.values()) * sum(further.values())
                continue
            for delay, p in delays.items():
                for more, q in further.items():
                    into[delay + more] += p * q
    return merged


_CERTAIN: Spread = {(NOTHING, False): {0.0: 1.0}}


@cache
def _modified(key: str) -> bool:
    return getattr(STEPS[key], "modified", False) or any(map(_modified, STEPS[key].leads_to))


def _run(keys: Iterable[str], terms: Terms, start: Spread = _CERTAIN, *, coarse: bool) -> Spread:
    for key in keys:
        # Most of the meltdown chart is the same for every modifier, so it is worked out once.
        step = _spread(key, terms if _modified(key) else terms._replace(modifier=0), coarse=coarse)
        start = _followed(start, step, key in REPEATED)
    return start


@lru_cache(maxsize=4096)
def _spread(key: str, terms: Terms, *, coarse: bool) -> Spread:
    """`coarse` keeps only the mean of each set of delays and drops the hull, which is all that Odds need."""
    step = STEPS[key]
    halts = isinstance(step, Result) and step.ends_repeats
    merged: Spread = defaultdict(lambda: defaultdict(float))
    for case in cases(key, terms):
        if not case.chance:
            continue
        own = _joined(NOTHING, case.tally, coarse=coarse)
        start = {(own, halts): {case.tally.delay + case.tally.jump: case.chance}}
        for (tally, halted), delays in _run(case.then, terms, start, coarse=coarse).items():
            into = merged[tally, halted and _within_repeat(key)]
            for delay, p in delays.items():
                into[delay if tally.fate == "arrives" else 0.0] += p
    return {kind: _mean(delays) if coarse else dict(delays) for kind, delays in merged.items()}


@cache
def _within_repeat(key: str) -> bool:
    """A halt reaches no further than the repeats that it happens in."""
    return key in REPEATED or any(_within_repeat(k) for k, step in STEPS.items() if key in step.leads_to)


def _mean(delays: Mapping[float, float]) -> dict[float, float]:
    chance = sum(delays.values())
    return {sum(delay * p for delay, p in delays.items()) / chance: chance}


def _listed(spread: Spread) -> list[Outcome]:
    merged: dict[tuple[Fate, bool, bool, float, float, tuple[Damage, ...]], float] = defaultdict(float)
    for (tally, _), delays in spread.items():
        for delay, p in delays.items():
            merged[tally.fate, tally.mishap, tally.meltdown, tally.factor, delay, tally.hull] += p
    return [Outcome(p, *rest) for rest, p in sorted(merged.items())]


@lru_cache(maxsize=256)
def outcomes(opening: tuple[str, ...], terms: Terms) -> list[Outcome]:
    return _listed(_run(opening, terms, coarse=False))


def _bands(keys: Iterable[str], terms: Terms, chance: float, into: dict[str, float]) -> None:
    """The first step of a run decides its band."""
    key = next(iter(keys), "no_roll")
    if key in into:
        into[key] += chance
    else:
        for case in cases(key, terms):
            _bands(case.then, terms, chance * case.chance, into)


@lru_cache(maxsize=1024)
def odds(opening: tuple[str, ...], terms: Terms) -> Odds:
    """With no planned hours filled in."""
    every = _listed(_run(opening, terms, coarse=True))
    arriving = [outcome for outcome in every if outcome.fate == "arrives"]
    arrives = math.fsum(outcome.chance for outcome in arriving)
    bands = dict.fromkeys(BANDS, 0.0)
    _bands(opening, terms, 1.0, bands)

    def total(chances: Iterable[float]) -> float:
        # Rounding off the last bits lets equal chances compare as equal, so ties between routes are real.
        return round(math.fsum(chances), 14)

    return Odds(
        planned_hours=0.0,
        factor=total(o.chance * o.factor / arrives for o in arriving),
        delay=total(o.chance * o.delay / arrives for o in arriving),
        mishap=total(o.chance for o in every if o.mishap),
        meltdown=total(o.chance for o in every if o.meltdown),
        arrives=total([arrives]),
        diverted=total(o.chance for o in every if o.fate == "diverted"),
        lost=total(o.chance for o in every if o.fate == "lost"),
        bands={band: total([chance]) for band, chance in bands.items()},
    )
