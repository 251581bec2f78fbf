"""Every path through a graph that no other beats on both of two measures."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.long_legs import Limited


class Edges(NamedTuple):
    """Grouped by the node that they leave. Nodes are numbered in the map's order, so that ties repeat."""

    start: int
    goal: int
    starts: Ints
    head: Ints
    row: Ints  # it tells apart the edges between two nodes
    costs: Floats  # a row for each limit: time, the two weighed together, and risk
    rest: Floats  # the least that can follow


def label_setting(
    legs: Edges, limits: Limited, budget: float, busy: Progress, *, lightest_only: bool = False
) -> list[list[int]] | None:
    """Bi-objective A*. It gives the edges of each path, or None when it runs out of budget.

    Paths come off the heap by their least possible time, so one is worth going on with only if it is the
    safest yet to reach its node. Any other weight can stand in for time.
    """
    start, goal, count = legs.start, legs.goal, len(legs.starts) - 1
    head = legs.head
    time, _, risk = legs.costs
    by_time, by_knee, by_risk = legs.costs + legs.rest
    (_, time_limit), (knee, knee_limit), (_, risk_limit) = limits
    to_beat = np.full(count, np.inf)
    # Time and risk of the quickest and the safest path in the heap, by node. They keep most others out.
    quickest, safest = np.full((2, 2, count), np.inf)
    # Entries: bounds on time and risk, node, row, the label that it follows, by which leg, time and risk.
    heap = [(0.0, 0.0, start, 0, -1, -1, 0.0, 0.0)]
    labels: list[tuple[int, int]] = []
    arrived = []
    while heap:
        soonest, bound, node, _, before, i, so_far, risked = heapq.heappop(heap)
        if lightest_only and soonest > time_limit:
            break
        if bound > risk_limit or risked >= to_beat[node]:
            continue
        to_beat[node] = risked / SPARE
        labels.append((before, i))
        if len(labels) > budget:
            return None
        if len(labels) % 256 == 0:
            busy(0)
        if node == goal:
            arrived.append(len(labels) - 1)
            risk_limit = risked / SPARE or -1
            if lightest_only:
                time_limit = min(time_limit, so_far * SPARE)
            continue
        out = slice(*legs.starts[node : node + 2].tolist())
        good = (
            (risk[out] + risked < to_beat[head[out]])
            & (by_risk[out] <= risk_limit - risked)
            & (by_knee[out] <= knee_limit - so_far - knee.per_risk * risked)
            & (by_time[out] <= time_limit - so_far)
        ).nonzero()[0] + out.start
        if len(good) > 8:
            for times, risks in (quickest, safest):
                good = good[
                    (so_far + time[good] < times[head[good]]) | (risked + risk[good] < risks[head[good]])
                ]
        for i in good.tolist():
            to = head.item(i)
            figures = so_far + time.item(i), risked + risk.item(i)
            bounds = so_far + by_time.item(i), risked + by_risk.item(i)
            heapq.heappush(heap, (*bounds, to, legs.row.item(i), len(labels) - 1, i, *figures))
            if figures[0] < quickest.item(0, to):
                quickest[:, to] = figures
            if figures[::-1] < (safest.item(1, to), safest.item(0, to)):
                safest[:, to] = figures
    return [_traced(labels, label) for label in arrived]


def _traced(labels: Sequence[tuple[int, int]], label: int) -> list[int]:
    taken = []
    while label:
        label, edge = labels[label]
        taken.append(edge)
    return taken[::-1]
