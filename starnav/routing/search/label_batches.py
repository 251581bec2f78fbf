"""`label_setting` for large graphs: numpy extends many paths at once, and more bounds keep them few."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints, runs
from starnav.routing.search import budgets
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.edges import Edges
from starnav.routing.search.front_bounds import Box, FrontBounds
from starnav.routing.search.labels import label_setting, traced
from starnav.routing.search.legs_within import Limited

_FEW_EDGES = 5000  # up to this many, it is quicker to extend one path at a time
_BATCH = 700  # paths
_FIRST_SHARE = 0.25  # of the bounds, for the quick search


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


def _spread(bounds: FrontBounds, share: float, budget: float, busy: Progress) -> _Labels | None:
    """Every path to the goal within a share of the bounds that no other beats. None if over the budget.

    Paths are taken in order of time, so one is worth going on with only if it is the safest yet to reach
    its node. A batch is all of those in a span of time, about as long as a leg. Within it, work is wasted
    on paths that turn out to be beaten, so the span shrinks when batches grow large.
    """
    legs, rates = bounds.edges, bounds.rates()
    usable, limits = bounds.within(share)
    room = limits - np.column_stack([each.ahead for each in bounds.sums])  # by node and rate
    starts = np.searchsorted(usable, legs.starts)
    head, time, risk = legs.head[usable].astype(np.intp), legs.time[usable], legs.risk[usable]
    span = widest = (time * time).sum() / (time.sum() or 1)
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
        weights = found.time[:, None] * rates[0] + found.risk[:, None] * rates[1]
        return found.only(np.flatnonzero((weights <= room.take(found.node, axis=0)).any(axis=1)))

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
        span = min(span * (_BATCH / len(batch.time)) ** 0.5, widest)
        np.minimum.at(to_beat, batch.node, batch.risk / SPARE)
        waiting = waiting.only(np.flatnonzero(waiting.risk < to_beat.take(waiting.node)))
    every = _joined(*labels)
    arrived = np.flatnonzero(every.node == legs.goal)
    return _Labels(every, arrived[_unbeaten(every.only(arrived))])


def _in_batches(bounds: FrontBounds, budget: float, busy: Progress) -> list[list[int]] | None:
    bounds.sharpen()
    # A quick search finds most of the options, and they leave little room for the rest.
    for share in (_FIRST_SHARE, 1.0):
        if not (found := _spread(bounds, share, budget, busy)):
            return None
        paths, arrived = found
        bounds.add(zip(paths.time[arrived].tolist(), paths.risk[arrived].tolist(), strict=True))
    most_time, most_risk, _ = bounds.box
    arrived = arrived[(paths.time[arrived] <= most_time) & (paths.risk[arrived] <= most_risk)]
    before, edge = paths.before.data, paths.edge.data
    return [traced(before, edge, label) for label in arrived.tolist()]


def _budgets(stars: int) -> tuple[float, float]:
    """Of edges and of labels, on a map of so many stars."""
    if stars <= budgets.ALWAYS_EXACT:
        return np.inf, np.inf
    if stars > budgets.VAST:
        return budgets.VAST_LEGS, budgets.VAST_LABELS
    return budgets.OPTION_LEGS, budgets.OPTION_LABELS


def unbeaten_paths(
    edges: Edges,
    limits: Limited,
    stars: int,
    row_of: Callable[[Ints], Ints],
    busy: Progress,
) -> list[Ints] | None:
    """The edges of each path within the limits that no other beats. None when it runs out of budget.

    It gives their names. So that ties repeat, `row_of` tells apart the edges between two nodes.
    """
    (_, most_time), (knee, _), (_, most_risk) = limits
    box = Box(most_time, most_risk, knee.per_risk or (most_time or 1) / most_risk)
    most_edges, budget = _budgets(stars)
    bounds = FrontBounds(edges, box, most_edges, busy)
    count = len(bounds.edges.tail)
    if not count:
        return []
    if count > most_edges:
        return None
    if count > _FEW_EDGES:
        ways = _in_batches(bounds, budget, busy)
    else:
        ways = label_setting(bounds, row_of(bounds.edges.name), budget, busy)
    return None if ways is None else [bounds.edges.name[way] for way in ways]
