"""Which paths could still lead to an option, judged by several exchange rates between time and risk."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.progress import Progress
from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.legs.graph import grouped, matrix
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.labels import Edges
from starnav.routing.search.long_legs import Limited

_RATES = 14

_Gap = tuple[tuple[float, float], ...]  # the time and the risk of two paths that are next to each other


class _Sum(NamedTuple):
    """One way to weigh time and risk together."""

    per_time: float
    per_risk: float
    ahead: Floats  # the least from each node to the goal
    through: Floats  # the least of a whole path by way of each edge


class FrontBounds:
    """The known paths make a staircase of time against risk, and any other option is under a corner.

    So it weighs no more than that corner, by the rate that suits the corner best.
    """

    def __init__(self, legs: Edges, limits: Limited, busy: Progress) -> None:
        self._legs = legs
        (_, self._most_time), (knee, _), (_, self._most_risk) = limits
        self._knee = knee.per_risk or (self._most_time or 1) / self._most_risk  # a middling rate
        count = len(legs.starts) - 1
        self._tail = np.arange(count, dtype=np.int32).repeat(np.diff(legs.starts))
        self._backwards = grouped(legs.head, count)
        self._known: list[tuple[float, float]] = []
        self._sums: list[_Sum] = []
        self._weigh(1.0, 0.0)
        self._weigh(0.0, 1.0)
        tried = set()
        while len(self._sums) < _RATES and (gaps := [gap for gap in self._gaps() if gap not in tried]):
            busy(0)
            tried.add(gap := max(gaps, key=self._area))
            (faster_time, faster_risk), (safer_time, safer_risk) = gap
            self._weigh(faster_risk - safer_risk, safer_time - faster_time)
        self._rates = np.array([each[:2] for each in self._sums]).T
        self.has_paths = bool(self._known)

    def _gaps(self) -> list[_Gap]:
        return [gap for gap in pairwise(self._known) if self._area(gap)]

    def _area(self, gap: _Gap) -> float:
        """As far as it is within the limits."""
        (faster_time, faster_risk), (safer_time, safer_risk) = gap
        wide = min(safer_time, self._most_time) - faster_time
        return max(wide, 0) * max(min(faster_risk, self._most_risk) - safer_risk, 0)

    def _weigh(self, per_time: float, per_risk: float) -> None:
        """Adds a rate, and its best path."""
        legs, (order, starts) = self._legs, self._backwards
        scale = per_time + per_risk / self._knee  # so that the slack by one rate compares with another's
        per_time, per_risk = per_time / scale, per_risk / scale
        weights = per_time * legs.costs[0] + per_risk * legs.costs[2]
        backwards = matrix(weights.take(order), self._tail.take(order), starts)
        ahead, next_node = dijkstra(backwards, indices=legs.goal, return_predecessors=True, min_only=True)[:2]
        behind = dijkstra(matrix(weights, legs.head, legs.starts), indices=legs.start, min_only=True)
        self._sums.append(_Sum(per_time, per_risk, ahead, behind[self._tail] + weights + ahead[legs.head]))
        if ahead[legs.start] == np.inf:
            return
        node, taken = legs.start, []
        while node != legs.goal:
            out = np.arange(*legs.starts[node : node + 2])
            node = next_node.item(node)
            out = out[legs.head[out] == node]
            taken.append(out[weights[out].argmin()])
        time, _, risk = legs.costs[:, taken].sum(axis=1, keepdims=True)
        self.add(time, risk)

    def add(self, times: Floats, risks: Floats) -> None:
        """Of whole paths."""
        every = sorted([*self._known, *zip(times.tolist(), risks.tolist(), strict=True)])
        self._known = every[:1]
        for time, risk in every:
            if risk < self._known[-1][1] / SPARE:
                self._known.append((time, risk))

    def _slack(self) -> Floats:
        """For each rate: the most that an option can weigh above the best path. It may be below zero."""
        times, risks = np.reshape(self._known, (-1, 2)).T
        times = np.minimum(np.append(times, np.inf), self._most_time) * SPARE
        risks = np.minimum(np.append(np.inf, risks), self._most_risk) * SPARE
        over = times[:, None] * self._rates[0] + risks[:, None] * self._rates[1] - self._best()
        slack = np.full(len(self._sums), -np.inf)
        np.maximum.at(slack, over.argmin(axis=1), over.min(axis=1))
        return slack

    def _best(self) -> Floats:
        return np.array([each.ahead[self._legs.start] for each in self._sums])

    def within(self, share: float) -> tuple[Ints, Floats]:
        """With a share of the slack: the edges that an option could take, and by node and rate, the most that
        a path there may weigh."""
        limits = self._best() + share * self._slack()
        usable = np.any(
            [each.through <= limit for each, limit in zip(self._sums, limits, strict=True)], axis=0
        )
        return np.flatnonzero(usable), limits - np.column_stack([each.ahead for each in self._sums])

    def allow(self, times: Floats, risks: Floats, room: Floats) -> Flags:
        """Whether each path is light enough by any rate. `room` has a row for each."""
        return (times[:, None] * self._rates[0] + risks[:, None] * self._rates[1] <= room).any(axis=1)
