"""Which edges and paths could still lead to an option, judged by exchange rates between time and risk."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import grouped
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.edges import Edges

_RATES = 12
_WORTH_DROPPING = 0.85  # with less than this share of the edges left in play, the others are dropped

_Gap = tuple[tuple[float, float], ...]  # the time and the risk of two paths that are next to each other


class Box(NamedTuple):
    """What an option keeps to."""

    most_time: float
    most_risk: float
    rate: float  # the time that a unit of risk is worth, about the middle of the box


class _Sum(NamedTuple):
    """One way to weigh time and risk together."""

    per_time: float
    per_risk: float
    best: float  # the least that a path weighs
    ahead: Floats  # and the least from each node to the goal
    detour: Floats  # what it adds to the best to take each edge


class FrontBounds:
    """The known paths make a staircase of time against risk, and any other option is under a corner.

    So it weighs no more than that corner, by the rate that suits the corner best. Each rate rules out
    some edges, and scipy searches only the rest for the next.
    """

    def __init__(self, edges: Edges, box: Box, busy: Progress) -> None:
        """At first the box's own corner is the only one, with three rates: time, the box's, and risk."""
        self.edges = edges
        self.box = box
        self._busy = busy
        self._known: list[tuple[float, float]] = []
        self.sums: list[_Sum] = []
        self._first = [self._weigh(*rate) for rate in ((1.0, 0.0), (1.0, box.rate), (0.0, 1.0))]

    def sharpen(self) -> None:
        """With more rates, each from the widest gap between known paths."""
        for path in self._first:
            self.add(*path)
        tried = set()
        while len(self.sums) < _RATES and (gaps := [gap for gap in self._gaps() if gap not in tried]):
            usable, _ = self.within(1.0)
            if len(usable) < _WORTH_DROPPING * len(self.edges.tail):
                self._keep(usable)
            tried.add(gap := max(gaps, key=self._area))
            (faster_time, faster_risk), (safer_time, safer_risk) = gap
            self.add(*self._weigh(1.0, (safer_time - faster_time) / (faster_risk - safer_risk)))

    def _gaps(self) -> list[_Gap]:
        return [gap for gap in pairwise(self._known) if self._area(gap)]

    def _area(self, gap: _Gap) -> float:
        """As far as it is within the box."""
        (faster_time, faster_risk), (safer_time, safer_risk) = gap
        wide = min(safer_time, self.box.most_time) - faster_time
        return max(wide, 0) * max(min(faster_risk, self.box.most_risk) - safer_risk, 0)

    def _weigh(self, per_time: float, per_risk: float) -> tuple[list[float], list[float]]:
        """Adds a rate. It gives the time and the risk of its best path, unless every corner is lighter."""
        self._busy(0)
        edges = self.edges
        weights = per_time * edges.time + per_risk * edges.risk
        limit = (self._corners() @ (per_time, per_risk)).max()
        ahead, path = edges.to_goal(weights, limit)
        best = ahead.item(edges.start)
        detour = edges.detours(weights, ahead, max(limit - best, 0))
        self.sums.append(_Sum(per_time, per_risk, best, ahead, detour))
        if not self._known:
            self._keep(np.flatnonzero(detour <= limit - best))
        return ([edges.time[path].sum()], [edges.risk[path].sum()]) if best < np.inf else ([], [])

    def _keep(self, edges: Ints, nodes: Ints | None = None) -> None:
        nodes = self.edges.nodes_of(edges) if nodes is None else nodes
        self.edges = self.edges.only(edges, nodes)
        self.sums = [s._replace(ahead=s.ahead.take(nodes), detour=s.detour.take(edges)) for s in self.sums]

    def renumber(self, order: Callable[[Ints], Ints]) -> None:
        """`order` gives what sorts nodes, from the numbers that they had at first."""
        nodes = order(self.edges.node)
        edges, _ = grouped(np.argsort(nodes).take(self.edges.tail), len(nodes))
        self._keep(edges, nodes)

    def add(self, times: list[float], risks: list[float]) -> None:
        """Of whole paths."""
        every = sorted([*self._known, *zip(times, risks, strict=True)])
        self._known = every[:1]
        for time, risk in every:
            if risk < self._known[-1][1] / SPARE:
                self._known.append((time, risk))

    def _corners(self) -> Floats:
        """A time and a risk for each."""
        times, risks = np.reshape(self._known, (-1, 2)).T
        corners = np.column_stack([np.append(times, np.inf), np.append(np.inf, risks)])
        return np.minimum(corners, self.box[:2]) * SPARE

    def _slack(self) -> Floats:
        """For each rate: the most that an option can weigh above the best path. It may be below zero."""
        per_time, per_risk = rates = self.rates()
        over = self._corners() @ rates - [each.best for each in self.sums]
        suited = (over / (per_time + per_risk / self.box.rate)).argmin(axis=1)
        slack = np.full(len(self.sums), -np.inf)
        np.maximum.at(slack, suited, over[np.arange(len(over)), suited])
        return slack

    def rates(self) -> Floats:
        return np.array([each[:2] for each in self.sums]).T

    def within(self, share: float) -> tuple[Ints, Floats]:
        """With a share of the slack: the edges that an option could take, and for each rate, the most that
        it may weigh."""
        slack = share * self._slack()
        usable = np.any([each.detour <= most for each, most in zip(self.sums, slack, strict=True)], axis=0)
        return np.flatnonzero(usable), slack + [each.best for each in self.sums]
