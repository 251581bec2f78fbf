"""Every path that no other beats on both hours and risk."""

import heapq
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph, grouped
from starnav.routing.legs.prices import Prices, fastest, weighed
from starnav.routing.search import budgets
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.choice import exchange_rate, front
from starnav.routing.search.long_legs import Limited, within
from starnav.routing.search.path import Path, Step
from starnav.routing.search.stretches import Stretch, StretchSearch


def options(search: StretchSearch, stretch: Stretch) -> tuple[list[Path], bool]:
    """Of a stretch that has a route: the options, fastest first, and whether those are all of them."""
    ends = (search.best(search.prices(aim, stretch), stretch) for aim in ("fastest", "safest"))
    known = front(filter(None, ends))
    if len(known) == 1:
        return known, True
    knee = search.best(weighed(search.tariff, exchange_rate(*known)), stretch)
    known = front([*known, *filter(None, [knee])])
    found = list(known)
    for faster, safer in pairwise(known):
        between = _between(search, stretch, faster, safer)
        if between is None:
            return _weighted_sums(search, stretch, front(found)), False
        found += between
    return front(found), True


def _between(search: StretchSearch, stretch: Stretch, faster: Path, safer: Path) -> list[Path] | None:
    """The options that are safer than the one and faster than the other. None if that is over the budget."""
    trip_map = search.trip_map
    rate = exchange_rate(faster, safer)
    hours = safer.expected_hours * (1 + 1e-7)
    risk = faster.risk * (1 - 1e-8)
    # To shut out the legs that are too risky by themselves makes the bounds on time far tighter.
    tariff = search.tariff.safer_than(risk)
    limits = [
        (fastest(tariff), hours),
        (weighed(tariff, rate), hours + rate * risk),
        (Prices(tariff, 0, 1), risk),
    ]
    small = len(trip_map.stars.ids) <= budgets.ALWAYS_EXACT
    if trip_map.is_listed:
        graph: LegGraph | None = trip_map.listed(search.busy)
    else:
        most = len(trip_map.xyz) if small else budgets.OPTION_NODES
        graph = within(trip_map, stretch.start, stretch.end, limits, most, search.busy)
    legs = graph and _hopeful(search, graph, stretch, limits)
    if not legs or (len(legs.head) > budgets.OPTION_LEGS and not small):
        return None
    return _label_setting(search, legs, stretch, limits, np.inf if small else budgets.OPTION_LABELS)


def _weighted_sums(search: StretchSearch, stretch: Stretch, known: list[Path]) -> list[Path]:
    """The best for more exchange rates, each taken from the widest gap between options."""
    tried: set[tuple[Path, Path]] = set()
    for _ in range(budgets.WEIGHTED_SUMS):
        gaps = [gap for gap in pairwise(known) if gap not in tried]
        if not gaps:
            break
        gap = max(
            gaps,
            key=lambda gap: (gap[1].expected_hours - gap[0].expected_hours) * (gap[0].risk - gap[1].risk),
        )
        tried.add(gap)
        known = front(
            [*known, *filter(None, [search.best(weighed(search.tariff, exchange_rate(*gap)), stretch)])]
        )
    return known


class _Legs(NamedTuple):
    """Legs, each in one space, grouped by the node that they leave."""

    nodes: Ints  # in the map's order; `starts` and `head` count in this list
    starts: Ints
    head: Ints
    space: Ints
    hours: Floats
    risk: Floats
    costs: Floats  # a row for each limit: time, the two weighed together, and risk
    rest: Floats  # the least that can follow


def _hopeful(search: StretchSearch, graph: LegGraph, stretch: Stretch, limits: Limited) -> _Legs:
    """The legs that could be on a path that keeps to every limit."""
    start, end, _ = stretch
    leg = np.flatnonzero((~graph.closed[graph.head] | (graph.head == end)) & (graph.head != start))
    bounds = []
    for prices, limit in limits:
        behind = graph.least(prices, start, limit=limit, busy=search.busy)
        ahead = graph.least(prices, end, back=True, limit=limit, busy=search.busy)
        leg = leg[behind[graph.tail[leg]] + graph.costs(prices)[leg] + ahead[graph.head[leg]] <= limit]
        bounds.append((behind, ahead, limit))
    costs = np.array([prices.by_space(graph.kinds[:, leg], graph.distance[leg]) for prices, _ in limits])
    spare = np.array(
        [limit - behind[graph.tail[leg]] - ahead[graph.head[leg]] for behind, ahead, limit in bounds]
    )
    space, kept = np.nonzero((costs <= spare[:, None]).all(axis=0))

    nodes = search.trip_map.in_order(
        np.concatenate([graph.tail[leg[kept]], graph.head[leg[kept]], [start, end]])
    )
    local = np.empty(len(graph.closed), np.int32)
    local[nodes] = np.arange(len(nodes))
    order, starts = grouped(local[graph.tail[leg[kept]]], len(nodes))
    space, kept = space[order], kept[order]
    leg = leg[kept]
    figures = search.tariff.figures(graph.kinds[:, leg], graph.distance[leg])
    hours, risk = (figure[space, np.arange(len(leg))] for figure in figures[:2])
    rest = np.array([ahead[graph.head[leg]] for _, ahead, _ in bounds])
    return _Legs(nodes, starts, local[graph.head[leg]], space, hours, risk, costs[:, space, kept], rest)


def _label_setting(
    search: StretchSearch, legs: _Legs, stretch: Stretch, limits: Limited, budget: float
) -> list[Path] | None:
    """Bi-objective A*. None when it runs out of budget.

    Paths come off the heap by their least possible time, so one is worth going on with only if it is the
    safest yet to reach its node.
    """
    start, goal = (int(np.argmax(legs.nodes == node)) for node in stretch[:2])
    head = legs.head
    time, _, risk = legs.costs
    by_time, by_knee, by_risk = legs.costs + legs.rest
    (_, time_limit), (knee, knee_limit), (_, risk_limit) = limits
    to_beat = np.full(len(legs.nodes), np.inf)
    # Time and risk of the quickest and the safest path in the heap, by node. They keep most others out.
    quickest, safest = np.full((2, 2, len(legs.nodes)), np.inf)
    # Entries: bounds on time and risk, node, space, the label that it follows, by which leg, time and risk.
    heap = [(0.0, 0.0, start, 0, -1, -1, 0.0, 0.0)]
    labels: list[tuple[int, int]] = []
    arrived = []
    while heap:
        _, bound, node, _, before, i, so_far, risked = heapq.heappop(heap)
        if bound > risk_limit or risked >= to_beat[node]:
            continue
        to_beat[node] = risked / SPARE
        labels.append((before, i))
        if len(labels) > budget:
            return None
        if len(labels) % 256 == 0:
            search.busy(0)
        if node == goal:
            arrived.append(len(labels) - 1)
            risk_limit = risked / SPARE or -1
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
            heapq.heappush(heap, (*bounds, to, legs.space.item(i), len(labels) - 1, i, *figures))
            if figures[0] < quickest.item(0, to):
                quickest[:, to] = figures
            if figures[::-1] < (safest.item(1, to), safest.item(0, to)):
                safest[:, to] = figures
    return [_traced(legs, labels, label, stretch.start) for label in arrived]


def _traced(legs: _Legs, labels: Sequence[tuple[int, int]], label: int, start: int) -> Path:
    taken: list[int] = []
    while label:
        label, leg = labels[label]
        taken.insert(0, leg)
    stops = [start, *legs.nodes[legs.head[taken]].tolist()]
    steps = tuple(map(Step, stops, stops[1:], legs.space[taken].tolist()))
    return Path(float(legs.hours[taken].sum()), float(legs.risk[taken].sum()), steps)
