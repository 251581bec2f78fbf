"""The stars that a long trip could pass, by the straight-line distance. scipy then searches only those."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.legs.graph import LegGraph, matrix
from starnav.routing.search.bounds import SPARE

SAMPLE = 500  # legs, or stars
_WIDEST = 0.6  # of the map's stars: past this, it is quicker to search them all


class Rates(NamedTuple):
    """Weights for a parsec, from a sample of legs. They are guesses, and bound nothing."""

    best: float
    likely: float  # along a best route, which takes the better legs and seldom runs quite straight


def sampled_rates(graph: LegGraph, weights: Floats) -> Rates | None:
    """None where the sample says nothing: its legs are barred, or free."""
    every = len(weights) // SAMPLE + 1
    rates = np.sort(weights[::every] / np.maximum(graph.distance[::every], 1e-9))
    rates = rates[rates < np.inf]
    if not len(rates) or not rates[len(rates) // 5]:
        return None
    return Rates(rates.item(0), 1.02 * rates.item(len(rates) // 5))


def least_rate(graph: LegGraph, weights: Floats) -> float:
    """No leg weighs less for a parsec, so no route does."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.fmin.reduce(weights / graph.distance, initial=np.inf) / SPARE


def among(legs: csr_array, nodes: Ints) -> csr_array:
    """The legs between some nodes, numbered afresh. Those that lead elsewhere go to one more, a dead end."""
    local = np.full(legs.shape[0], len(nodes), np.int32)
    local[nodes] = np.arange(len(nodes))
    rows = legs[nodes]
    return matrix(rows.data, local.take(rows.indices), np.append(rows.indptr, rows.indptr[-1]))


def least_within(backwards: csr_array, in_play: Flags, end: int) -> Floats:
    """From each node to the end, by way of the nodes in play."""
    nodes = np.flatnonzero(in_play)
    least = np.full(len(in_play), np.inf)
    least[nodes] = dijkstra(among(backwards, nodes), indices=nodes.searchsorted(end), min_only=True)[:-1]
    return least


def is_narrow(in_play: Flags) -> bool:
    return int(np.count_nonzero(in_play)) <= _WIDEST * len(in_play)


def to_go_within(backwards: csr_array, floors: Floats, start: int, end: int, limit: float) -> Floats | None:
    """The weight still to come, at the nodes that a best route can pass. None if those are too many.

    No route by way of a node weighs less than its floor. `limit` is a guess at the best route's weight.
    """
    for _ in range(2):
        in_play = floors <= limit * SPARE
        if limit == np.inf or not is_narrow(in_play):
            break
        least = least_within(backwards, in_play, end)
        if least[start] <= limit:
            return least
        limit = least[start]  # the best route weighs no more than this one
    return None
