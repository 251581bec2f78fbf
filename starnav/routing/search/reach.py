"""One search from a place to every star, kept as a tree so that any route can be read off at once."""

from typing import Literal

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.model import Campaign, Place, Route
from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import matrix
from starnav.routing.report.explain import grounded
from starnav.routing.report.reach import Reach
from starnav.routing.search.corridor import TIGHT, tie_breaks
from starnav.routing.search.long_legs import from_one
from starnav.routing.search.options import ALWAYS_EXACT
from starnav.routing.search.solver import routes
from starnav.routing.search.stretches import Search
from starnav.routing.trip.limits import Limits, NoRoute
from starnav.rules import Rules

_BUDGET = 5e7  # pairs priced, where legs are too many to list


def _totals(parent: Ints, own: Floats) -> Floats:
    """Sums up the tree, by doubling. A root is its own parent, and adds nothing."""
    while (parent != parent[parent]).any():
        own, parent = own + own[parent], parent[parent]
    return own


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
    search = Search(campaign, rules, limits, [origin], progress)
    terrain = search.terrain
    start, count, stars = terrain.node(origin), len(terrain.xyz), len(terrain.stars.ids)
    prices = (
        search.tariff.fastest() if by == "time" else search.tariff.safest(terrain.distances([start]).max())
    )
    if terrain.is_listed:
        graph, exact = terrain.listed(search.busy), True
    else:
        budget = np.inf if stars <= ALWAYS_EXACT else _BUDGET
        graph, exact = from_one(terrain, prices, start, budget, search.busy)

    # Of the legs on best routes, a second search keeps those that the planner's own tie-breaks would choose.
    least = graph.least(prices, start, busy=search.busy)
    progress(0.7)
    total = least.take(graph.tail) + graph.onward(prices, start)
    legs = np.flatnonzero((total <= least.take(graph.head) * TIGHT) & (total < np.inf))
    tail, head = graph.tail[legs], graph.head[legs]
    ties = tie_breaks(terrain, prices, tail, head, graph.kinds[:, legs], graph.distance[legs])
    progress(0.8)
    settled = dijkstra(
        matrix(ties.weight, head, np.searchsorted(legs, graph.starts).astype(np.int32)), indices=start
    )
    best = np.flatnonzero(settled[tail] + ties.weight == settled[head])
    progress(0.9)
    # Only where several legs into a node tie does the order of their tails matter.
    tied = terrain.in_order(tail[best][np.bincount(head[best], minlength=count)[head[best]] > 1])
    rank = np.zeros(count, int)
    rank[tied] = np.arange(len(tied))
    best = best[np.argsort(rank[tail[best]])]
    reached, first = np.unique(head[best], return_index=True)
    best = best[first]

    parent, space, own = np.arange(count), np.zeros(count, int), np.zeros(count)
    parent[reached], space[reached] = tail[best], ties.space[best]
    own[reached] = (ties.hours if by == "time" else ties.risk)[best]
    values = _totals(parent, own)
    values = np.where(least < np.inf, values if by == "time" else -np.expm1(-values), np.inf)
    values[[terrain.stars.row[key] for avoid in limits.avoid for key in avoid.named - {origin.star}]] = np.inf

    def route_to(star: str) -> Route | None:
        node = terrain.stars.row.get(star)
        if node is None or values[node] == np.inf:
            return None
        steps = []
        while node != start:
            steps.append((parent.item(node), node, space.item(node)))
            node = steps[-1][0]
        return routes(campaign, rules, terrain, origin, [steps[::-1]])[0]

    route_to(terrain.stars.ids[0] if stars else "")  # so that the first hover finds every cache warm
    return Reach(terrain.xyz[:stars, :2], values[:stars], route_to, exact)
