"""The rule for ties, which the planner and the hover preview share.

Of routes with the same weight, the best is the one that is

1. better on the other measures: time, then risk, then cost; or else has
2. fewer legs, and then fewer stops in empty space; or else is
3. shorter; or else is
4. straighter and more even: the squares of its legs' lengths on the chart add up to less; or else is
5. refuelled fewer times, and then with less fuel; or else is
6. first by position (`TripMap.position`) at the last stop where they differ.
"""

from typing import Any, NamedTuple

import numpy as np

from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.prices import Prices

SAME = 1 + 1e-13  # sums within this factor of each other differ only by rounding
_OFF_STAR = 2.0**-20  # of a leg: what a stop in empty space adds


class Flown(NamedTuple):
    """Legs, each in its best space."""

    row: Ints
    hours: Floats
    risk: Floats
    toll: Floats


def in_best_space(prices: Prices, kinds: Ints, distance: Floats) -> Flown:
    if len(kinds) == 1:
        return Flown(np.zeros(len(distance), int), *prices.tariff.in_row(0, kinds[0], distance)[:3])
    hours, risk, toll, *_ = prices.tariff.figures(kinds, distance)
    best = np.ones(kinds.shape, bool)
    for figure in (prices.by_space(kinds, distance), *prices.tie_figures(hours, risk, toll)):
        best &= figure <= np.where(best, figure, np.inf).min(axis=0) * SAME
    row = best.argmax(axis=0)
    chosen = row, np.arange(len(row))
    return Flown(row, hours[chosen], risk[chosen], toll[chosen])


def shape_of(off_star: Any, distance: Any, dx: Any, dy: Any, dz: Any) -> tuple[Any, ...]:
    """What a leg adds to steps 2 to 4 of the rule. It takes numbers for one leg, or arrays for many."""
    # Rounded, since the error in a difference of coordinates grows with the map.
    square = (1e6 * (dx * dx + dy * dy + dz * dz) + 0.5) // 1
    return 1.0 + _OFF_STAR * off_star, distance, square
