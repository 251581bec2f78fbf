"""The order of waypoints that takes the least expected time."""

import numpy as np
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Trip
from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.prices import fastest
from starnav.routing.search.choice import less
from starnav.routing.search.solver import Solver
from starnav.routing.search.stretches import Stretch

MAX_WAYPOINTS = 15


def _best_tour(hours: Floats) -> list[int]:
    """Held-Karp: the order of the inner stops, on a way from the first to the last."""
    count = len(hours) - 2
    sets = np.arange(1 << count)
    # The least hours to visit a set of waypoints and end at one of them.
    least = np.full((len(sets), count), np.inf)
    least[1 << np.arange(count), np.arange(count)] = hours[0, 1:-1]
    for size in range(2, count + 1):
        for last in range(count):
            some = sets[(np.bitwise_count(sets) == size) & (sets >> last & 1 == 1)]
            least[some, last] = (least[some ^ 1 << last] + hours[1:-1, last + 1]).min(axis=1)
    tour, left = [count + 1], len(sets) - 1
    while left:
        totals = least[left] + hours[1:-1, tour[-1]]
        if totals.min() == np.inf:
            return list(range(count + 2))
        tour.append(int(totals.argmin()) + 1)
        left ^= 1 << tour[-1] - 1
    return [0, *reversed(tour)]


def best_order(solver: Solver) -> Trip:
    """The start stays first. So does the destination stay last, unless it is a round trip."""
    trip = solver.trip
    stops = solver.stops
    nodes = solver.nodes
    search = solver.search
    count = len(stops)
    if count - 2 > MAX_WAYPOINTS:
        raise StarnavError(
            f"Up to {MAX_WAYPOINTS} waypoints can be put in order, and this trip has {count - 2}."
        )
    if count < 4:
        return trip
    hours = np.full((count, count), np.inf)
    # Searches to the same end share their heuristic, so they go together.
    for j in range(1, count):
        search.done = (j - 1) / count
        for i in range(count - 1):
            # A leg that is fixed to a space keeps both its ends.
            if i != j and (j == i + 1 or not stops[j].space):
                path = search.best(fastest(search.tariff), Stretch(nodes[i], nodes[j], stops[j].space))
                hours[i, j] = path.expected_hours if path else np.inf
    tour = _best_tour(hours)
    if not less(hours[tour[:-1], tour[1:]].sum(), hours.diagonal(1).sum()):
        return trip
    return replace(trip, stops=tuple(trip.stops[i] for i in tour[: len(trip.stops)]))
