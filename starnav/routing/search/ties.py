"""The rule for ties, which the planner and the hover preview share.

Of routes with the same weight, the best is the one that is

1. better on the other measure: safer for `fastest`, and otherwise faster; or else has
2. fewer legs; or else is
3. shorter; or else is
4. straighter and more even: the squares of its legs' lengths on the chart add up to less; or else has
5. first by position (`TripMap.position`) at the last stop where they differ.
"""

from typing import Any, NamedTuple

import numpy as np

from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.prices import Prices

SAME = 1 + 1e-13  # sums within this factor of each other differ only by rounding


class Flown(NamedTuple):
    """Legs, each in its best space."""

    space: Ints
    hours: Floats
    risk: Floats
    other: Floats  # whichever of those two settles a tie


def in_best_space(prices: Prices, kinds: Ints, distance: Floats) -> Flown:
    hours, risk = prices.tariff.figures(np.arange(len(kinds))[:, None], kinds, distance)
    other = risk if prices.ties_by_risk else hours
    if len(kinds) == 1:
        return Flown(np.zeros(len(distance), int), hours[0], risk[0], other[0])
    costs = np.array(prices.by_space(kinds, distance))
    space = np.where(costs <= costs.min(axis=0) * SAME, other, np.inf).argmin(axis=0)
    chosen = space, np.arange(len(space))
    return Flown(space, hours[chosen], risk[chosen], other[chosen])


def tie_breaks(other: Any, distance: Any, dx: Any, dy: Any, dz: Any) -> tuple[Any, ...]:
    """What a leg adds to steps 1 to 4 of the rule. It takes numbers for one leg, or arrays for many."""
    # Rounded, since the error in a difference of coordinates grows with the map.
    square = (1e6 * (dx * dx + dy * dy + dz * dz) + 0.5) // 1
    return other, 1.0, distance, square
