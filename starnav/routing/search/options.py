"""Every path that no other beats on both hours and risk."""

from collections.abc import Callable
from itertools import accumulate, pairwise

import numpy as np

from starnav.model.plan import Prefer
from starnav.routing.legs.geometry import Ints, runs
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.prices import Prices, fastest, weighed
from starnav.routing.legs.tariff import Tariff
from starnav.routing.search import budgets
from starnav.routing.search.choice import exchange_rate, front
from starnav.routing.search.edges import Edges
from starnav.routing.search.label_batches import unbeaten_paths
from starnav.routing.search.legs_within import Limited, within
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
    stars = len(trip_map.stars.ids)
    if trip_map.is_listed:
        graph: LegGraph | None = trip_map.listed(search.busy)
    else:
        graph = within(
            trip_map, stretch.start, stretch.end, limits, search.busy, has_budget=stars > budgets.ALWAYS_EXACT
        )
    if not graph:
        return None
    legs, rows = _legs_near(search, graph, stretch, limits), len(graph.kinds)
    edges = _edges(search, graph, legs, stretch, limits)
    ways = unbeaten_paths(edges, limits, stars, lambda names: names % rows, search.busy)
    return None if ways is None else _paths(search, graph, legs, ways)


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


def _legs_near(search: StretchSearch, graph: LegGraph, stretch: Stretch, limits: Limited) -> Ints:
    """Those that the stretch may use, from the nodes that are within the limit on time of its end."""
    start, end, _ = stretch
    _, hours = limits[0]
    near = np.flatnonzero(
        graph.least(fastest(search.tariff), end, back=True, limit=hours, busy=search.busy) < np.inf
    )
    first = graph.starts.take(near)
    legs = runs(first, graph.starts.take(near + 1) - first)
    head = graph.head.take(legs)
    return legs[(~graph.closed.take(head) | (head == end)) & (head != start)]


def _edges(search: StretchSearch, graph: LegGraph, legs: Ints, stretch: Stretch, limits: Limited) -> Edges:
    """Each of the legs in each space. An edge's name is its leg's place among them x rows + its row."""
    kinds, distance = graph.kinds.take(legs, axis=1), graph.distance.take(legs)
    time, risk = (
        np.column_stack(prices.by_space(kinds, distance, search.busy)).ravel()
        for prices, _ in (limits[0], limits[-1])
    )
    tail, head = (each.take(legs).repeat(len(kinds)) for each in (graph.tail, graph.head))
    edges = Edges(stretch.start, stretch.end, len(graph.closed), tail, head, time, risk, np.arange(len(tail)))
    return edges.sorted(search.trip_map.in_order)


def _paths(search: StretchSearch, graph: LegGraph, legs: Ints, ways: list[Ints]) -> list[Path]:
    if not ways:
        return []
    place, row = np.divmod(np.concatenate(ways), len(graph.kinds))
    leg = legs[place]
    figures = search.tariff.figures(graph.kinds[:, leg], graph.distance[leg], search.busy)
    hours, risk = (figure[row, np.arange(len(leg))] for figure in figures[:2])
    steps = tuple(map(Step, graph.tail[leg].tolist(), graph.head[leg].tolist(), row.tolist()))
    ends = pairwise(accumulate(map(len, ways), initial=0))
    return [Path(float(hours[a:b].sum()), float(risk[a:b].sum()), steps[a:b]) for a, b in ends]
