"""What a whole voyage has in store: its fates exactly, and its arrival time to within half a point."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from propcache.api import cached_property

from starnav.model import Leg, Route, Settings, Ship
from starnav.model.voyage import Damage
from starnav.progress import Progress, paced, unwatched
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.quotes import quotes_of
from starnav.rules import Outcome, Rules, odds
from starnav.rules.odds import Terms
from starnav.rules.tally import hull_left

TYPICAL, BAD = 0.5, 0.9  # the quantiles that a GM is shown

# Consecutive Fibonacci numbers: stepping through _FLEET by _STRIDE spreads any run of it evenly.
_FLEET, _STRIDE = 17711, 10946
_GOLDEN = (5**0.5 - 1) / 2
_FEW_HULLS, _NEGLIGIBLE = 500, 1e-18  # past this many hulls, those with a share this small are dropped
_TIME_BITS = 42  # a ship of the fleet is one integer, hull above and time below, so a plain sort orders it


class _Dice(NamedTuple):
    """One kind of leg, as arrays."""

    damages: list[tuple[Damage, ...]]  # each different run of hull damage
    # By damage, the chance of: arriving, arriving with no meltdown, diversion, loss, a meltdown, anything.
    chances: Floats
    # The outcomes that arrive, with like ones side by side.
    share: Floats  # cumulative, ending at 1
    factor: Floats
    delay: Floats
    damage: Ints  # an index into `damages`


@lru_cache(maxsize=256)
def _dice(opening: tuple[str, ...], terms: Terms) -> _Dice:
    return _as_arrays(odds.outcomes(opening, terms))


@lru_cache(maxsize=64)
def _delays(chances: tuple[tuple[float, float], ...]) -> _Dice:
    """A wait that takes one of these times, and does nothing else."""
    waits = [
        Outcome(chance=chance, fate="arrives", mishap=False, meltdown=False, factor=0.0, delay=hours, hull=())
        for hours, chance in chances
    ]
    return _as_arrays(waits)


def _refuelling(rules: Rules, leg: Leg) -> _Dice | None:
    """The time that it takes, where that is thrown for."""
    if not (leg.refuel and (tank := rules.tank)):
        return None
    key, amount = leg.refuel.source, leg.refuel.amount
    dice = next((source.dice for source in tank.sources if source.key == key), None)
    return dice and _delays(tuple((tank.hours(key, amount, roll), p) for roll, p in dice.chances().items()))


def _as_arrays(outcomes: list[Outcome]) -> _Dice:
    damages = sorted({outcome.hull for outcome in outcomes})
    chances = np.zeros((len(damages), 6))
    for o in outcomes:
        arrives = o.fate == "arrives"
        kinds = arrives, arrives and not o.meltdown, o.fate == "diverted", o.fate == "lost", o.meltdown, True
        chances[damages.index(o.hull)] += o.chance * np.array(kinds)
    rows = sorted(
        (damages.index(o.hull), o.factor, o.delay, o.chance) for o in outcomes if o.fate == "arrives"
    )
    damage, factor, delay, chance = np.array(rows or [(0, 1.0, 0.0, 1.0)]).T  # if none arrive, none are dealt
    share = np.cumsum(chance)
    return _Dice(damages, chances.T, share / share[-1], factor, delay, damage.astype(np.int64))


class _Wear(NamedTuple):
    """What one kind of leg does to each of the hulls that a ship may start it with."""

    hulls: Ints  # those that it may end with, in order
    ranks: Ints  # by damage and hull before: the place of the hull after among them, from 1; 0 is a wreck
    tolls: Floats  # by hull before: the chance of diversion, the chance of loss, and the mean damage


def _wear(dice: _Dice, hulls: Ints) -> _Wear:
    left = np.array([hull_left(hulls, damage) for damage in dice.damages])
    _, _, diverted, lost, _, any_fate = dice.chances
    whole = left > 0
    after = np.unique(left[whole])
    tolls = np.array([diverted @ whole, lost @ whole + any_fate @ ~whole, any_fate @ (hulls - left)])
    return _Wear(after, np.searchsorted(after, left, "right"), tolls)


class Forecast:
    """Chances for the whole voyage, which stops at its first leg that does not arrive."""

    def __init__(self, settings: Settings, ship: Ship, route: Route, progress: Progress = unwatched) -> None:
        quotes = quotes_of(Rules(settings, ship))
        rules = quotes.rules
        self._sure_hours = sum(leg.layover_hours for leg in route.legs)
        self._sure_hours += sum(leg.planned_hours for leg in route.legs if leg.rolled)
        self._legs: list[tuple[Floats, _Dice, Ints]] = []
        # Whatever stops a voyage is a mishap itself, so stopping early cannot change this one.
        self.mishap = route.mishap
        self.meltdown, totals = 0.0, np.zeros(3)
        known: dict[tuple[int, bytes], _Wear] = {}
        # For each hull that a ship still under way may have: its chance, and that with no meltdown so far.
        hulls: Ints = np.array([ship.hull if rules.book.has_hull else max(ship.hull, 1)])
        flying: Any = np.ones(1)
        calm = flying
        for number, leg in enumerate(route.legs):
            progress(number / len(route.legs))
            if leg.rolled:
                continue
            if pumping := _refuelling(rules, leg):
                self._sure_hours += leg.port_hours
                self._legs.append((pumping.delay, pumping, np.arange(1, len(hulls) + 1)[None]))
            else:
                self._sure_hours += leg.waiting_hours
            dice = _dice(rules.opening(leg), rules.terms(leg))
            # A few legs in, every hull is possible, and from then on like legs do the same to them.
            key = id(dice), hulls.tobytes()
            wear = known[key] = known.get(key) or _wear(dice, hulls)
            self.meltdown += float(dice.chances[4].sum() * calm.sum())
            totals += wear.tolls @ flying
            flying, calm = (
                np.bincount(wear.ranks.ravel(), np.outer(arrives, before).ravel(), len(wear.hulls) + 1)[1:]
                for arrives, before in zip(dice.chances, (flying, calm), strict=False)
            )
            hulls, ranks = wear.hulls, wear.ranks
            if len(hulls) > _FEW_HULLS:
                kept = flying > _NEGLIGIBLE * flying.sum()
                ranks = np.concatenate([[0], np.cumsum(kept)])[ranks]
                hulls, flying, calm = hulls[kept], flying[kept], calm[kept]
            self._legs.append((leg.flight_hours * dice.factor + dice.delay, dice, ranks))
        self.diverted, self.lost, self.expected_damage = map(float, totals)
        self.arrives = min(float(flying.sum()), 1.0)

    @cached_property
    def _arrivals(self) -> tuple[Floats, float]:
        """Equally likely arrival times in order, and how far rounding may have moved one.

        Arrival times come in spikes, at scales from minutes to years, which a grid of times would blur.
        So a fleet flies the route. Before each leg it is sorted by hull and time, and the leg's outcomes
        are dealt along it in their exact proportions (array quasi-Monte Carlo), with no random numbers.
        """
        earliest = self._sure_hours + sum(times.min() for times, *_ in self._legs)
        if not self.arrives:
            return np.array([earliest]), 0.0
        one_rank = 1 << _TIME_BITS
        tick = 2 * (sum(np.ptp(times) for times, *_ in self._legs) + 1) / one_rank
        fleet, order = np.full(_FLEET, one_rank), np.arange(_FLEET)
        spread = order * _STRIDE % _FLEET
        for number, (times, dice, ranks) in enumerate(paced(self._legs, 1), 1):
            # Each leg deals from another place, and rounds the count of a rare outcome another way.
            counts: Any = np.diff((dice.share * _FLEET + number * _GOLDEN % 1).astype(np.int64), prepend=0)
            width = ranks.shape[1]
            deck = np.repeat(np.arange(len(counts)) * width - 1, counts)
            dealt = np.roll(deck, int(number * 2**0.5 % 1 * _FLEET))[spread]
            ticks = np.rint((times - times.min()) / tick).astype(np.int64)
            steps = (ranks[dice.damage] - 1 - np.arange(width)) * one_rank + ticks[:, None]
            fleet += steps.take(dealt + (fleet >> _TIME_BITS))
            fleet.sort()
            if wrecks := int(np.searchsorted(fleet, one_rank)):
                # The rest stand in for them.
                fleet = fleet[(wrecks + (order + 0.5) * (1 - wrecks / _FLEET)).astype(np.int64)]
        return earliest + np.sort(fleet & one_rank - 1) * tick, len(self._legs) * tick

    def __getstate__(self) -> dict[str, Any]:
        """It is pickled with its arrival times, and without the far larger tables that they come from."""
        return vars(self) | {"_arrivals": self._arrivals, "_legs": []}

    def quantile(self, p: float) -> float:
        """The hours within which this share of the voyages that arrive do so."""
        times, _ = self._arrivals
        return float(times[min(int(p * len(times)), len(times) - 1)])

    def deadline_chance(self, hours: float) -> float:
        """The chance of arriving at all, and no later than this."""
        times, blur = self._arrivals
        return self.arrives * int(np.searchsorted(times, hours + blur + 1e-6, "right")) / len(times)

    def curve(self, since: float, until: float, points: int = 200) -> tuple[Floats, Floats]:
        """Hours from departure, and the chance of having arrived by each."""
        hours = np.linspace(since, until, points)
        return hours, np.array([self.deadline_chance(each) for each in hours])
