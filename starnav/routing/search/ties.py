"""The rule for ties, which the planner and the hover preview share.

Of routes with the same weight, the best is the one that is

1. better on the other measures: time, then risk, then cost; or else has
2. fewer legs, and then fewer stops in empty space; or else is
3. shorter; or else is
4. straighter and more even: the squares of its legs' lengths on the chart add up to less; or else is
5. refuelled fewer times, and then with less fuel; or else is
6. first by position (`TripMap.position`) at the last stop where they differ.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.routing.legs.geometry import CHUNK, Floats, Ints
from starnav.routing.legs.graph import matrix_of
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap

SAME = 1 + 1e-13  # sums within this factor of each other differ only by rounding
_EXACT = 1e12  # whole numbers up to this are never the SAME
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


def shapes_of(trip_map: TripMap, tail: Ints, head: Ints, distance: Floats) -> tuple[Floats, ...]:
    offsets = trip_map.xyz.take(head, axis=0) - trip_map.xyz.take(tail, axis=0)
    return shape_of(head >= len(trip_map.stars.ids), distance, *offsets.T)


def _packed(figures: Iterable[Floats], most_moves: int) -> list[Floats]:
    """Fewer figures that put routes in the same order. Whole numbers share one, as the digits of a sum do."""
    packed: list[Floats] = []
    room = 0.0  # what the last of them can be multiplied by, with its sums still told apart
    for figure in figures:
        if not figure.any():
            continue
        if figure.max() > _EXACT or (np.floor(figure) != figure).any():
            packed.append(figure)
            room = 0.0
            continue
        whole = figure.astype(np.int64)
        whole //= np.gcd.reduce(whole)
        base = float(whole.max()) * most_moves + 1
        if base <= room:
            packed[-1] = packed[-1] * base + whole
            room /= base
        else:
            packed.append(whole.astype(float))
            room = _EXACT / base
    return packed


def tight(least: Floats, start: int, tail: Ints, head: Ints, weights: Floats) -> Ints:
    """The moves that are on a lightest way to where they lead. `least` is the weight of each such way."""
    most = np.where(least < np.inf, least * SAME, -1)
    most[start] = -1
    found = [np.empty(0, np.intp)]
    for first in range(0, len(tail), 8 * CHUNK):
        some = slice(first, first + 8 * CHUNK)
        found.append(first + np.flatnonzero(least.take(tail[some]) + weights[some] <= most.take(head[some])))
    return np.concatenate(found)


def unbeaten(
    least: Floats, start: int, tail: Ints, head: Ints, weights: Floats, figures: Iterable[Floats]
) -> Ints:
    """Of tight moves, in order of tail: those that steps 1 to 5 of the rule leave."""
    count = len(least)
    lightest = weights.min(initial=np.inf)
    most_moves = min(count, int(least.take(head).max(initial=0) / lightest) + 1) if lightest else count
    kept = np.arange(len(tail))
    reached = np.count_nonzero(least < np.inf) - 1
    if len(kept) == reached:
        return kept
    for figure in _packed(figures, most_moves):
        own = figure.take(kept)
        sums = dijkstra(matrix_of(own, tail, head, count), indices=start, min_only=True)
        best = np.flatnonzero(sums.take(tail) + own <= sums.take(head) * SAME)
        kept, tail, head = kept.take(best), tail.take(best), head.take(best)
        if len(kept) == reached:
            break
    return kept
