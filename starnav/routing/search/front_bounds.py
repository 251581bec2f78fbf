"""Which edges and paths could still lead to an option, judged by exchange rates between time and risk."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.edges import Edges

_RATES = 14
# It takes a search to rule edges out. Among many, that pays only where the slack is a small share of the
# best path's weight, and well under what it was last time.
_MANY_EDGES, _NARROW, _NARROWER = 100_000, 0.1, 0.5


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


class FrontBounds:
    """The known paths make a staircase of time against risk, and any other option is under a corner.

    So it weighs no more than that corner, by the rate that suits the corner best. Each rate rules out
    some edges, and scipy searches only the rest for the next.
    """

    def __init__(self, edges: Edges, box: Box, most_edges: float, busy: Progress) -> None:
        """At first the box's own corner is the only one, with three rates: time, the box's, and risk.

        If they can, they bring the edges down to `most_edges`.
        """
        self.edges = edges
        self.box = box
        self._busy = busy
        self._known: list[tuple[float, float]] = []
        self.sums: list[_Sum] = []
        self._first: list[tuple[float, float]] = []  # the best path by each
        is_small = len(edges.tail) <= _MANY_EDGES
        for rate in (1.0, 0.0), (1.0, box.rate), (0.0, 1.0):
            self._first += self._weigh(*rate)
            if not is_small and (len(self.edges.tail) > most_edges or self._is_narrow(self.sums[-1])):
                self._keep_to_box(self.sums[-1:])
        if is_small:
            self._keep_to_box(self.sums)

    def _box_slack(self, by: _Sum) -> float:
        return (by.per_time * self.box.most_time + by.per_risk * self.box.most_risk) * SPARE - by.best

    def _is_narrow(self, by: _Sum) -> bool:
        reached = np.diff(self.edges.starts) @ (by.ahead < np.inf)
        return bool(reached <= _MANY_EDGES) or self._box_slack(by) <= _NARROW * by.best

    def _keep_to_box(self, sums: list[_Sum]) -> None:
        self._keep(np.flatnonzero(np.all([self._near(by, self._box_slack(by)) for by in sums], axis=0)))

    def sharpen(self) -> None:
        """With more rates. At each, the known paths on either side of the loosest corner tie."""
        self.add(self._first)
        tried, narrow = set(), _NARROW
        while len(self.sums) < _RATES:
            shares = self._shares().min(axis=1)
            if shares.max() <= narrow:
                self._keep(self.within(1.0)[0])
                narrow = shares.max() * _NARROWER
            inner = zip(shares[1:-1].tolist(), pairwise(self._known), strict=True)
            if not (gaps := [(share, gap) for share, gap in inner if share > 0 and gap not in tried]):
                return
            _, gap = max(gaps)
            tried.add(gap)
            (faster_time, faster_risk), (safer_time, safer_risk) = gap
            self.add(self._weigh(1.0, (safer_time - faster_time) / (faster_risk - safer_risk)))

    def _weigh(self, per_time: float, per_risk: float) -> list[tuple[float, float]]:
        """Adds a rate. It gives the time and the risk of its best path, unless every corner is lighter."""
        self._busy(0)
        edges = self.edges
        limit = (self._corners() @ (per_time, per_risk)).max()
        ahead, path = edges.to_goal(per_time, per_risk, limit)
        self.sums.append(_Sum(per_time, per_risk, ahead.item(edges.start), ahead))
        return [(edges.time[path].sum(), edges.risk[path].sum())] if len(path) else []

    def _near(self, by: _Sum, slack: float) -> Flags:
        """The edges that are on a path within the slack of the best."""
        if slack < 0:
            return np.zeros(len(self.edges.tail), bool)
        self._busy(0)
        return self.edges.detours(self.edges.weights(by.per_time, by.per_risk), by.ahead, slack) <= slack

    def _keep(self, edges: Ints) -> None:
        nodes = self.edges.nodes_of(edges)
        self.edges = self.edges.only(edges, nodes)
        self.sums = [s._replace(ahead=s.ahead.take(nodes)) for s in self.sums]

    def add(self, paths: Iterable[tuple[float, float]]) -> None:
        """The time and the risk of each."""
        every = sorted([*self._known, *paths])
        self._known = every[:1]
        for time, risk in every:
            if risk < self._known[-1][1] / SPARE:
                self._known.append((time, risk))

    def _corners(self) -> Floats:
        """A time and a risk for each."""
        times, risks = np.reshape(self._known, (-1, 2)).T
        corners = np.column_stack([np.append(times, np.inf), np.append(np.inf, risks)])
        return np.minimum(corners, self.box[:2]) * SPARE

    def _shares(self) -> Floats:
        """By corner and rate: the share of the corner's weight that is over the best path's."""
        weights = self._corners() @ self.rates()
        return (weights - [each.best for each in self.sums]) / np.where(weights > 0, weights, 1)

    def _slack(self) -> Floats:
        """For each rate: the most that an option can weigh above the best path. It may be below zero."""
        suited, slack = self._shares().argmin(axis=1), np.full(len(self.sums), -np.inf)
        np.maximum.at(slack, suited, (self._corners() * self.rates().T[suited]).sum(axis=1))
        return slack - [each.best for each in self.sums]

    def rates(self) -> Floats:
        return np.array([each[:2] for each in self.sums]).T

    def within(self, share: float) -> tuple[Ints, Floats]:
        """With a share of the slack: the edges that an option could take, and for each rate, the most that
        it may weigh."""
        slack = share * self._slack()
        usable = np.any(list(map(self._near, self.sums, slack)), axis=0)
        return np.flatnonzero(usable), slack + [each.best for each in self.sums]
