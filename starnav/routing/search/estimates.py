"""The heuristic: for each node, the weight still to come. scipy works it out."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.graph import LegGraph, matrix, remembered
from starnav.routing.legs.prices import Prices

WIDE = 300  # nodes; a search that reaches more is worth sparing the next trip from the same start
_KEPT = 12
_MARGIN = 1e-9  # of a route's weight: far more than rounding


class _FromStart(NamedTuple):
    least: Floats  # from the start to each node
    detours: csr_array  # backwards: what each leg adds to the best way to its end


def _from_start(graph: LegGraph, prices: Prices, start: int, busy: Progress) -> _FromStart:
    least = graph.least(prices, start, busy=busy)
    leaving = np.where(graph.closed, np.inf, least)
    leaving[start] = 0
    detours = leaving.take(graph.head)
    detours += graph.costs(prices, back=True, busy=busy)
    detours -= np.where(least < np.inf, least, 0).repeat(np.diff(graph.starts))
    return _FromStart(least, matrix(np.maximum(detours, 0, out=detours), graph.head, graph.starts))


def _by_detours(known: _FromStart, end: int) -> Floats:
    """Exact near the best routes, and a lower bound elsewhere. It searches only round those routes."""
    whole = known.least[end]
    if whole == np.inf:
        return np.full(len(known.least), np.inf)
    margin = whole * _MARGIN
    detour = dijkstra(known.detours, indices=end, limit=margin, min_only=True)
    return np.maximum(whole - known.least + np.minimum(detour, margin), 0)


def to_go(graph: LegGraph, prices: Prices, start: int, end: int, likely: float, busy: Progress) -> Floats:
    """`likely` is a weight that the best route is unlikely to pass, so that a short trip searches little.

    A GM mostly tries one destination after another from where the ship lies. From the second on, one
    search out of the start serves them all.
    """
    kept = graph.searches
    to_end, wide = ("to", prices, end), ("wide", prices, start)
    if wide in kept and to_end not in kept:
        kept[wide] = kept.pop(wide, True)  # it is among the latest again
        key = "from", prices, start
        return _by_detours(remembered(kept, key, lambda: _from_start(graph, prices, start, busy), _KEPT), end)

    def within(limit: float) -> tuple[Floats, float]:
        return graph.least(prices, end, back=True, limit=limit, busy=busy), limit

    least, limit = remembered(kept, to_end, lambda: within(likely), _KEPT)
    for wider in (likely, np.inf):
        if least[start] * 1.001 >= limit < wider:
            least, limit = kept[to_end] = within(wider)
    if np.isfinite(least).sum() > max(WIDE, len(least) / 4):
        kept[wide] = True
    return least
