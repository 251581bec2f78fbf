"""Every path through a graph that no other beats on both of two measures."""

import heapq
from collections.abc import Sequence
from math import inf

from starnav.progress import Progress
from starnav.routing.legs.geometry import Ints
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.front_bounds import FrontBounds


def label_setting(bounds: FrontBounds, rows: Ints, budget: float, busy: Progress) -> list[list[int]] | None:
    """Bi-objective A*. It gives the edges of each path, or None when it runs out of budget.

    Paths come off the heap by their least possible time, so one is worth going on with only if it is the
    safest yet to reach its node. `rows` tells apart the edges between two nodes.
    """
    legs, (time_limit, risk_limit, rate) = bounds.edges, bounds.box
    knee_limit = time_limit + rate * risk_limit
    starts = legs.starts.tolist()
    onward = (legs.weights(s.per_time, s.per_risk) + s.ahead[legs.head] for s in bounds.sums)
    columns = legs.head, rows, legs.time, legs.risk, *onward
    edges = list(zip(range(len(rows)), *(column.tolist() for column in columns), strict=True))
    to_beat = [inf] * (len(starts) - 1)
    # Entries: bounds on time and risk, node, row, the label that it follows, by which edge, time and risk.
    heap = [(0.0, 0.0, legs.start, 0, -1, -1, 0.0, 0.0)]
    befores: list[int] = []
    last_edges: list[int] = []
    arrived = []
    while heap:
        _, bound, node, _, before, edge, so_far, risked = heapq.heappop(heap)
        if bound > risk_limit or risked >= to_beat[node]:
            continue
        to_beat[node] = risked / SPARE
        label = len(befores)
        befores.append(before)
        last_edges.append(edge)
        if label >= budget:
            return None
        if label % 1024 == 0:
            busy(0)
        if node == legs.goal:
            arrived.append(label)
            risk_limit = risked / SPARE or -1
            continue
        knee_left = knee_limit - so_far - rate * risked
        for edge, head, row, hours, danger, by_time, by_knee, by_risk in edges[
            starts[node] : starts[node + 1]
        ]:
            if (
                by_knee <= knee_left
                and risked + danger < to_beat[head]
                and risked + by_risk <= risk_limit
                and so_far + by_time <= time_limit
            ):
                least = so_far + by_time, risked + by_risk
                heapq.heappush(heap, (*least, head, row, label, edge, so_far + hours, risked + danger))
    return [traced(befores, last_edges, label) for label in arrived]


def traced(before: Sequence[int], edge: Sequence[int], label: int) -> list[int]:
    """The edges of a path, from each label's last edge and the label before it."""
    taken = []
    while label:
        taken.append(edge[label])
        label = before[label]
    return taken[::-1]
