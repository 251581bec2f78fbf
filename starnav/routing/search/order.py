"""The order of waypoints that takes the least expected time."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Trip
from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.prices import Prices, fastest
from starnav.routing.search import budgets
from starnav.routing.search.choice import less
from starnav.routing.search.solver import Solver
from starnav.routing.search.stretches import Stretch

MAX_WAYPOINTS = 15


def _then(so_far: Floats, hours: Floats) -> Floats:
    """The least hours to each level of the tank after a stretch, from those before it."""
    return (so_far[..., None] + hours).min(axis=-2)


def _best_tour(hours: Floats, first: int) -> tuple[list[int], float]:
    """Held-Karp: the order of the inner stops, on a way from the first to the last, and its hours.

    `hours` is by the two stops, and the tank's level at each. It starts at the level `first`.
    """
    count, levels = len(hours) - 2, hours.shape[-1]
    sets = np.arange(1 << count)
    # The least hours to visit a set of waypoints and end at one of them, with each level.
    least = np.full((len(sets), count, levels), np.inf)
    least[1 << np.arange(count), np.arange(count)] = hours[0, 1:-1, first]
    for size in range(2, count + 1):
        for last in range(count):
            some = sets[(np.bitwise_count(sets) == size) & (sets >> last & 1 == 1)]
            before = least[some ^ 1 << last]
            for level in range(levels):
                least[some, last, level] = (before + hours[1:-1, last + 1, :, level]).min(axis=(1, 2))
    tour, left = [count + 1], len(sets) - 1
    totals = least[left] + hours[1:-1, -1].min(axis=-1)
    whole = totals.min()
    while left and whole < np.inf:
        last, level = divmod(int(totals.argmin()), levels)
        tour.append(last + 1)
        left ^= 1 << last
        totals = least[left] + hours[1:-1, last + 1, :, level]
    return [0, *reversed(tour)], whole


def _without_fuel(solver: Solver, stretches: Sequence[Stretch]) -> list[Floats]:
    paths = (solver.search.best(fastest(solver.search.tariff), stretch) for stretch in stretches)
    return [np.full((1, 1), path.expected_hours if path else np.inf) for path in paths]


def _with_fuel(solver: Solver, stretches: Sequence[Stretch]) -> list[Floats]:
    """They all have the same end, and are all free or all the same fixed leg."""
    search, slots = solver.whole, solver.whole.catalogue.slots
    states = search.states([search.stage(stretches[0])], starts=[stretch.start for stretch in stretches])
    starts = states.base[0, [stretch.start for stretch in stretches], None] + slots.levels
    hours = np.empty((len(stretches), len(slots.levels), len(slots.levels)))
    for number, level in enumerate(slots.levels):
        solver.search.busy(0)
        arrived = states.base.item(1, stretches[0].end) + level
        hours[:, :, number] = states.least_to(Prices(solver.search.tariff, per_hour=1.0), arrived)[starts]
    hours[[stretch.start == stretch.end for stretch in stretches]] = np.where(
        np.eye(len(slots.levels)), 0, np.inf
    )
    return list(hours)


def best_order(solver: Solver) -> Trip:
    """The start stays first. So does the destination stay last, unless it is a round trip."""
    trip = solver.trip
    stops = solver.stops
    nodes = solver.nodes
    count = len(stops)
    if count - 2 > MAX_WAYPOINTS:
        raise StarnavError(
            f"Up to {MAX_WAYPOINTS} waypoints can be put in order, and this trip has {count - 2}."
        )
    if count < 4:
        return trip
    levels, first = 1, 0
    if solver.has_tank:
        slots = solver.whole.catalogue.slots
        levels, first = len(slots.levels), slots.levels.index(slots.first)
    if 2 ** (count - 3) * ((count - 2) * levels) ** 2 > budgets.ORDER_SUMS:
        raise StarnavError(f"With a tank this big, {count - 2} waypoints are too many to put in order.")
    hours = np.full((count, count, levels, levels), np.inf)
    # Searches to the same end share their work, so they go together.
    for j in range(1, count):
        solver.search.done = (j - 1) / count
        # A leg that is fixed to a space keeps both its ends.
        starts = [j - 1] if stops[j].space else [i for i in range(count - 1) if i != j]
        stretches = [Stretch(nodes[i], nodes[j], stops[j].space) for i in starts]
        hours[starts, j] = (_with_fuel if solver.has_tank else _without_fuel)(solver, stretches)
    tour, best = _best_tour(hours, first)
    as_given = reduce(_then, (hours[i, i + 1] for i in range(1, count - 1)), hours[0, 1, first])
    if not less(best, as_given.min()):
        return trip
    return replace(trip, stops=tuple(trip.stops[i] for i in tour[: len(trip.stops)]))
