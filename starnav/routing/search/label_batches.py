"""`label_setting` for large graphs: numpy extends many paths at once, and more bounds keep them few."""

from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints, runs
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.front_bounds import FrontBounds
from starnav.routing.search.labels import Edges, label_setting, traced
from starnav.routing.search.long_legs import Limited

_FEW_EDGES = 5000  # up to this many, it is quicker to extend one path at a time
_FIRST_SHARE = 0.1  # of the bounds, for the quick search


class _Paths(NamedTuple):
    time: Floats
    risk: Floats
    edge: Ints  # the last
    before: Ints  # the label of the path that it extends
    node: Ints

    def only(self, which: Ints) -> "_Paths":
        return _Paths._make(each.take(which) for each in self)


class _Labels(NamedTuple):
    paths: _Paths  # a label is a place among these
    arrived: Ints


def _joined(*paths: _Paths) -> _Paths:
    return _Paths(*map(np.concatenate, zip(*paths, strict=True)))


def _unbeaten(paths: _Paths) -> Ints:
    """Those that no other to the same node beats. Of equals, the earliest."""
    order = np.lexsort((paths.time, paths.node))
    node, risk = paths.node.take(order), paths.risk.take(order)
    # Complex numbers compare by their real parts first, so the least risk so far starts afresh at each node.
    safest = np.minimum.accumulate(1j * risk - node).imag
    kept = np.ones(len(order), bool)
    kept[1:] = (node[1:] != node[:-1]) | (risk[1:] < safest[:-1] / SPARE)
    return order[kept]


def _spread(legs: Edges, bounds: FrontBounds, share: float, budget: float, busy: Progress) -> _Labels | None:
    """Every path to the goal within a share of the bounds that no other beats. None if over the budget.

    Paths are taken in order of time, so one is worth going on with only if it is the safest yet to reach
    its node. A batch is all of those in a span of time that is shorter than most legs.
    """
    usable, room = bounds.within(share)
    starts = np.searchsorted(usable, legs.starts)
    head, time, risk = legs.head[usable].astype(np.intp), legs.costs[0, usable], legs.costs[2, usable]
    span = time.sum() / max(len(time), 1) / 2
    to_beat = np.full(len(starts) - 1, np.inf)
    waiting = _Paths(np.zeros(1), np.zeros(1), np.full(1, -1), np.full(1, -1), np.full(1, legs.start))
    labels: list[_Paths] = []
    count = 0

    def extended(paths: _Paths) -> _Paths:
        first = starts.take(paths.node)
        counts = np.where(paths.node == legs.goal, 0, starts.take(paths.node + 1) - first)
        edge, before = runs(first, counts), np.arange(len(first)).repeat(counts)
        risked = paths.risk.take(before) + risk.take(edge)
        safer = np.flatnonzero(risked < to_beat.take(head.take(edge)))
        edge, before = edge.take(safer), before.take(safer)
        taken = paths.time.take(before) + time.take(edge)
        found = _Paths(taken, risked.take(safer), usable.take(edge), before + count, head.take(edge))
        return found.only(np.flatnonzero(bounds.allow(found.time, found.risk, room.take(found.node, axis=0))))

    while len(waiting.time):
        busy(0)
        until = waiting.time.min() + span
        batch = waiting.only(np.arange(0))
        # A short leg leads to the same span of time, and then its path joins the batch.
        while len(due := np.flatnonzero(waiting.time <= until)):
            had = len(batch.time)
            batch = _joined(batch, waiting.only(due))
            kept = _unbeaten(batch)
            new, batch = batch.only(kept[kept >= had]), batch.only(kept)
            waiting = _joined(waiting.only(np.flatnonzero(waiting.time > until)), extended(new))
            labels.append(new)
            count += len(new.time)
            if count > budget:
                return None
        np.minimum.at(to_beat, batch.node, batch.risk / SPARE)
        waiting = waiting.only(np.flatnonzero(waiting.risk < to_beat.take(waiting.node)))
    every = _joined(*labels)
    arrived = np.flatnonzero(every.node == legs.goal)
    return _Labels(every, arrived[_unbeaten(every.only(arrived))])


def unbeaten_paths(legs: Edges, limits: Limited, budget: float, busy: Progress) -> list[list[int]] | None:
    """The edges of each path within the limits that no other beats. None when it runs out of budget."""
    if len(legs.head) <= _FEW_EDGES:
        return label_setting(legs, limits, budget, busy)
    bounds = FrontBounds(legs, limits, busy)
    if not bounds.has_paths:
        return []
    # A quick search finds most of the options, and they leave little room for the rest.
    for share in (_FIRST_SHARE, 1.0):
        if not (found := _spread(legs, bounds, share, budget, busy)):
            return None
        paths, arrived = found
        bounds.add(paths.time[arrived], paths.risk[arrived])
    (_, most_time), _, (_, most_risk) = limits
    arrived = arrived[(paths.time[arrived] <= most_time) & (paths.risk[arrived] <= most_risk)]
    before, edge = paths.before.data, paths.edge.data
    return [traced(before, edge, label) for label in arrived.tolist()]
