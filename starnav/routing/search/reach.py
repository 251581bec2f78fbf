"""One search from a place to every star, kept as a tree so that any route can be read off at once."""

from typing import Literal

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.model import Campaign, Place, Route
from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph, matrix
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.prices import Prices, prices_for
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search import budgets
from starnav.routing.search.answers import Reach
from starnav.routing.search.long_legs import from_one
from starnav.routing.search.no_route import grounded
from starnav.routing.search.path import Step
from starnav.routing.search.solver import routes
from starnav.routing.search.stretches import StretchSearch
from starnav.routing.search.ties import SAME, in_best_space, shape_of
from starnav.routing.trip.limits import NoRoute
from starnav.rules import Rules


def _totals(parent: Ints, own: Floats) -> Floats:
    """Sums up the tree, by doubling. A root is its own parent, and adds nothing."""
    while (parent != parent[parent]).any():
        own, parent = own + own[parent], parent[parent]
    return own


def _last_legs(
    trip_map: TripMap, graph: LegGraph, prices: Prices, start: int, least: Floats, progress: Progress
) -> Ints:
    """The last leg of the best route to each node, by the rule for ties."""
    count = len(least)
    total = least.take(graph.tail) + graph.onward(prices, start)
    legs = np.flatnonzero((total <= least.take(graph.head) * SAME) & (total < np.inf) & (graph.head != start))
    tail, head, distance = graph.tail[legs], graph.head[legs], graph.distance[legs]
    others = prices.tie_figures(*in_best_space(prices, graph.kinds[:, legs], distance)[1:])
    offsets = trip_map.xyz.take(head, axis=0) - trip_map.xyz.take(tail, axis=0)

    # Each step of the rule keeps the legs that are best by its figure, until each node has only one.
    kept = np.arange(len(legs))
    reached = np.count_nonzero(least < np.inf) - 1
    for figure in (*others, *shape_of(head >= len(trip_map.stars.ids), distance, *offsets.T)):
        if len(kept) == reached:
            break
        progress(0.8)
        weights = np.broadcast_to(figure, len(legs))[kept]
        starts = np.r_[0, np.bincount(tail[kept], minlength=count).cumsum()].astype(np.int32)
        sums = dijkstra(matrix(weights, head[kept], starts), indices=start, min_only=True)
        kept = kept[sums[tail[kept]] + weights <= sums[head[kept]] * SAME]

    progress(0.9)
    still_tied = np.bincount(head[kept], minlength=count)[head[kept]] > 1
    tails = trip_map.in_order(tail[kept[still_tied]])
    rank = np.zeros(count, int)
    rank[tails] = np.arange(len(tails))
    first = np.full(count, count)
    np.minimum.at(first, head[kept], rank[tail[kept]])
    return legs[kept[rank[tail[kept]] == first[head[kept]]]]


def reach(
    campaign: Campaign,
    rules: Rules,
    limits: Limits,
    origin: Place,
    by: Literal["time", "risk"],
    progress: Progress,
) -> Reach:
    if reasons := grounded(campaign, rules, limits):
        raise NoRoute(f"No route from {origin.name}: {'; '.join(dict.fromkeys(reasons))}.")
    search = StretchSearch(campaign, rules, limits, [origin], progress)
    trip_map = search.trip_map
    start = trip_map.node(origin)
    count = len(trip_map.xyz)
    stars = len(trip_map.stars.ids)
    hours = search.hours_across(trip_map.distances([start]).max())
    prices = prices_for("fastest" if by == "time" else "safest", search.tariff, hours)
    if trip_map.is_listed:
        graph, exact = trip_map.listed(search.busy), True
    else:
        budget = np.inf if stars <= budgets.ALWAYS_EXACT else budgets.REACH_PAIRS
        graph, exact = from_one(trip_map, prices, start, budget, search.busy)

    least = graph.least(prices, start, busy=search.busy)
    progress(0.7)
    legs = _last_legs(trip_map, graph, prices, start, least, progress)
    flown = in_best_space(prices, graph.kinds[:, legs], graph.distance[legs])
    reached = graph.head[legs]
    parent = np.arange(count)
    parent[reached] = graph.tail[legs]
    space = np.zeros(count, int)
    space[reached] = flown.row
    own = np.zeros(count)
    own[reached] = flown.hours if by == "time" else flown.risk
    if by == "time" and origin.star:
        own[reached[parent[reached] == start]] -= rules.port_hours
    values = _totals(parent, own)
    values = np.where(least < np.inf, values if by == "time" else -np.expm1(-values), np.inf)
    values[[trip_map.stars.row[key] for avoid in limits.avoid for key in avoid.named - {origin.star}]] = (
        np.inf
    )

    def route_to(star: str) -> Route | None:
        node = trip_map.stars.row.get(star)
        if node is None or values[node] == np.inf:
            return None
        steps = []
        while node != start:
            steps.append(Step(parent.item(node), node, space.item(node)))
            node = steps[-1][0]
        return routes(campaign, rules, trip_map, origin, [steps[::-1]])[0]

    route_to(trip_map.stars.ids[0] if stars else "")  # so that the first hover finds every cache warm
    return Reach(trip_map.xyz[:stars, :2], values[:stars], route_to, exact)
