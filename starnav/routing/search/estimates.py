"""The heuristic: for each node, the weight still to come. scipy works it out."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats
from starnav.routing.legs.graph import LegGraph, remembered
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search import corridor
from starnav.routing.search.corridor import Rates

WIDE = 300  # nodes: a search of more is worth sparing the next trip from the same start
LARGE = 1000  # nodes: on a map of more, it is worth searching only a part
LONG = 6  # times the range: a longer trip has its corridor searched, and a shorter one a disc round its end
_KEPT, _KEPT_FROM_START = 12, 4  # a search from the start holds a figure for every leg
_PACE_MARGIN = 1.01
_MARGIN = 1e-9  # of a route's weight: far more than rounding

_Ends = tuple[int, int]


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
    return _FromStart(least, graph.as_matrix(np.maximum(detours, 0, out=detours)))


def _by_detours(known: _FromStart, end: int) -> Floats:
    """Exact near the best routes, and a lower bound elsewhere. It searches only round those routes."""
    whole = known.least[end]
    if whole == np.inf:
        return np.full(len(known.least), np.inf)
    margin = whole * _MARGIN
    detour = dijkstra(known.detours, indices=end, limit=margin, min_only=True)
    return np.maximum(whole - known.least + np.minimum(detour, margin), 0)


def _by_corridor(
    trip_map: TripMap, graph: LegGraph, prices: Prices, ends: _Ends, rates: Rates
) -> Floats | None:
    start, end = ends
    span = trip_map.span(start, end)
    # The last route's weight for a parsec is the better guess, where there has been one.
    guess = min(rates.likely, graph.searches["pace"].get(prices, np.inf)) * (span + trip_map.range / 2)
    sample = slice(None, None, len(graph.closed) // corridor.SAMPLE + 1)
    if not corridor.is_narrow(trip_map.distances([start, end], sample).sum(axis=0) * rates.best <= guess):
        return None
    weights = graph.costs(prices, back=True)
    rate = remembered(graph.searches["rate"], prices, lambda: corridor.least_rate(graph, weights), _KEPT)
    if not 0 < rate < np.inf:
        return None
    floors = np.add(*trip_map.distances([start, end])) * rate
    floors[graph.closed] = np.inf
    floors[[start, end]] = 0
    return corridor.to_go_within(graph.as_matrix(weights), floors, start, end, guess)


def _back_from_end(graph: LegGraph, prices: Prices, ends: _Ends, likely: float, busy: Progress) -> Floats:
    """`likely` is a weight that the best route is unlikely to pass, so that a short trip searches little."""
    start, end = ends

    def within(limit: float) -> tuple[Floats, float]:
        return graph.least(prices, end, back=True, limit=limit, busy=busy), limit

    kept, key = graph.searches["to end"], (prices, end)
    least, limit = remembered(kept, key, lambda: within(likely), _KEPT)
    for wider in (likely, np.inf):
        if least[start] * 1.001 >= limit < wider:
            least, limit = kept[key] = within(wider)
    return least


def to_go(graph: LegGraph, trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> Floats:
    """A GM mostly tries one destination after another from where the ship lies. From the second on, one
    search out of the start serves them all. So does one search serve many trips to the same end."""
    kept, ends = graph.searches, (start, end)
    starts, goals = kept["starts"], kept["ends"]  # of recent wide searches
    if (key := (prices, start)) in starts and (prices, end) not in kept["to end"]:
        remembered(starts, key, lambda: True, _KEPT)
        known = remembered(kept["from start"], key, partial(_from_start, graph, *key, busy), _KEPT_FROM_START)
        return _by_detours(known, end)

    least, likely = None, np.inf
    span = trip_map.span(start, end)
    is_long = span > LONG * trip_map.range
    is_large = len(graph.closed) > LARGE
    if is_large and (rates := corridor.sampled_rates(graph, graph.costs(prices, back=True, busy=busy))):
        likely = 1.5 * rates.likely * (span + 2 * trip_map.range)
        if is_long and (prices, end) not in goals:
            busy(0)
            least = _by_corridor(trip_map, graph, prices, ends, rates)
    if least is None:
        least = _back_from_end(graph, prices, ends, likely, busy)
    if is_long and 0 < least[start] < np.inf:
        kept["pace"].pop(prices, None)
        remembered(kept["pace"], prices, lambda: _PACE_MARGIN * least.item(start) / span, _KEPT)
    if np.count_nonzero(least < np.inf) > max(WIDE, len(least) / 6):
        remembered(starts, (prices, start), lambda: True, _KEPT)
        remembered(goals, (prices, end), lambda: True, _KEPT)
    return least
