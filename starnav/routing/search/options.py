"""Every path that no other beats on both hours and risk."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from starnav.model.plan import Prefer
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph, grouped
from starnav.routing.legs.prices import Prices, fastest, weighed
from starnav.routing.legs.tariff import Tariff
from starnav.routing.search import budgets
from starnav.routing.search.choice import exchange_rate, front
from starnav.routing.search.label_batches import unbeaten_paths
from starnav.routing.search.labels import Edges
from starnav.routing.search.long_legs import Limited, within
from starnav.routing.search.path import Path, Step
from starnav.routing.search.stretches import Stretch, StretchSearch

Best = Callable[[Prefer | float], Path | None]
Within = Callable[[Limited], list[Path] | None]  # None: it is over the budget


def options(tariff: Tariff, best: Best, within: Within) -> tuple[list[Path], bool]:
    """Where there is a route: the options, fastest first, and whether those are all of them."""
    known = front(filter(None, (best("fastest"), best("safest"))))
    if len(known) == 1:
        return known, True
    known = front([*known, *filter(None, [best(exchange_rate(*known))])])
    found = list(known)
    for faster, safer in pairwise(known):
        between = within(_limits_between(tariff, faster, safer))
        if between is None:
            return _weighted_sums(best, front(found)), False
        found += between
    return front(found), True


def _limits_between(tariff: Tariff, faster: Path, safer: Path) -> Limited:
    """For the options that are safer than the one and faster than the other."""
    rate = exchange_rate(faster, safer)
    hours = safer.expected_hours * (1 + 1e-7)
    risk = faster.risk * (1 - 1e-8)
    # To shut out the legs that are too risky by themselves makes the bounds on time far tighter.
    tariff = tariff.safer_than(risk)
    return [
        (fastest(tariff).thrifty(1e-11 * hours), hours),
        (weighed(tariff, rate), hours + rate * risk),
        (Prices(tariff, 0, 1), risk),
    ]


def stretch_options(search: StretchSearch, stretch: Stretch) -> tuple[list[Path], bool]:
    """With fuel ignored."""
    if stretch.space:
        return front(search.single_legs(stretch)), True
    return options(
        search.tariff,
        lambda aim: search.best_for(aim, stretch),
        lambda limits: _within(search, stretch, limits),
    )


def _within(search: StretchSearch, stretch: Stretch, limits: Limited) -> list[Path] | None:
    trip_map = search.trip_map
    small = len(trip_map.stars.ids) <= budgets.ALWAYS_EXACT
    if trip_map.is_listed:
        graph: LegGraph | None = trip_map.listed(search.busy)
    else:
        graph = within(trip_map, stretch.start, stretch.end, limits, search.busy, has_budget=not small)
    legs = graph and _hopeful(search, graph, stretch, limits)
    if not legs or (len(legs.hours) > budgets.OPTION_LEGS and not small):
        return None
    ways = unbeaten_paths(legs.edges, limits, np.inf if small else budgets.OPTION_LABELS, search.busy)
    return None if ways is None else [_path(legs, way, stretch.start) for way in ways]


def _weighted_sums(best: Best, known: list[Path]) -> list[Path]:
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
        known = front([*known, *filter(None, [best(exchange_rate(*gap))])])
    return known


class _Legs(NamedTuple):
    """Legs, each in one space."""

    edges: Edges
    nodes: Ints  # the map's number for each of theirs
    hours: Floats
    risk: Floats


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
    costs = np.array(
        [prices.by_space(graph.kinds[:, leg], graph.distance[leg], search.busy) for prices, _ in limits]
    )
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
    figures = search.tariff.figures(graph.kinds[:, leg], graph.distance[leg], search.busy)
    hours, risk = (figure[space, np.arange(len(leg))] for figure in figures[:2])
    rest = np.array([ahead[graph.head[leg]] for _, ahead, _ in bounds])
    head = local[graph.head[leg]]
    edges = Edges(local.item(start), local.item(end), starts, head, space, costs[:, space, kept], rest)
    return _Legs(edges, nodes, hours, risk)


def _path(legs: _Legs, taken: list[int], start: int) -> Path:
    stops = [start, *legs.nodes[legs.edges.head[taken]].tolist()]
    steps = tuple(map(Step, stops, stops[1:], legs.edges.row[taken].tolist()))
    return Path(float(legs.hours[taken].sum()), float(legs.risk[taken].sum()), steps)
