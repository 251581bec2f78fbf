"""With no range limit every pair of stars is a leg. This finds the few that can win, and lists no others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.kinds import CLEAR
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search import budgets
from starnav.routing.search.bounds import SPARE, Bound, Bounds, unbounded
from starnav.routing.search.leg_finder import Floors, LegFinder, least_states

Limited = Sequence[tuple[Prices, float]]  # the most that a route may cost, by each of several prices

_FEW = 200  # with more nodes than this in play, sharper bounds repay their cost
_CELLS = 1 << 17  # pairs weighed at once
_COSTLY = 1e6  # pairs priced


def _graph(trip_map: TripMap, tail: Ints, head: Ints, busy: Progress, lanes: Ints | None = None) -> LegGraph:
    if lanes is not None:
        tail, head = np.append(tail, trip_map.lanes.tail[lanes]), np.append(head, trip_map.lanes.head[lanes])
    count = len(trip_map.xyz)
    pairs = np.sort(np.minimum(tail, head).astype(np.int64) * count + np.maximum(tail, head))
    return trip_map.graph(*np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count), busy)


def _direct(trip_map: TripMap, prices: Prices, start: int, end: int) -> float:
    return prices.costs(*trip_map.legs(np.array([start]), np.array([end])))[0]


def connected(trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> bool:
    if _direct(trip_map, prices, start, end) < np.inf:
        return True
    if trip_map.walled[[start, end]].any():
        return False
    # Every leg is free, so a node is reached only once. Those nearest the end go first.
    nearness = unbounded(len(trip_map.xyz))._replace(least=trip_map.distances([end])[0])
    nodes = np.flatnonzero(~trip_map.closed)
    free = Floors(Prices(prices.tariff), busy)
    return LegFinder(trip_map, free, nodes, (start, end), nearness, busy).run().arrived


def between(trip_map: TripMap, prices: Prices, start: int, end: int, busy: Progress) -> LegGraph | None:
    """The legs that lower bounds cannot rule out. They include every best route. None if there is none."""
    direct = _direct(trip_map, prices, start, end)
    if direct == np.inf and not connected(trip_map, prices, start, end, busy):
        return None
    bounds = Bounds(trip_map, prices, start, end, busy)
    floors = Floors(prices, busy)

    def widening(ahead: Bound, most: float) -> LegGraph | None:
        # Most best routes are near the bound, and a tight limit leaves few nodes, and fewer legs to test.
        floor = ahead.least[start]
        bounded_to, known = -1.0, direct
        slack = max(floors.fixed / 8, floor / 4000, 1e-12)
        growth = 1.6
        if not all(prices.tariff.is_linear):  # then the bound may be far below the best route
            slack, growth = max(slack, floor / 4, direct / 8 if direct < np.inf else 0), 4
        while True:
            limit = min(floor + slack, known)
            if limit > bounded_to:
                bounded_to = min(floor + 3 * slack, known)
                through = bounds.behind(ahead, bounded_to).least + ahead.least
            nodes = np.flatnonzero(through <= limit * SPARE)
            if len(nodes) > most:
                return None
            finder = LegFinder(trip_map, floors, nodes, (start, end), ahead, busy, ties=len(nodes) <= _FEW)
            if finder.run(limit * SPARE + 1e-300).arrived:
                return _graph(trip_map, *finder.to_goal(), busy)
            known = min(known, finder.known)
            # The work rises steeply with the limit, so a costly round is followed by a shorter step.
            slack *= growth if finder.work < _COSTLY else growth**0.5

    return widening(bounds.ahead(direct), _FEW) or widening(bounds.ahead(direct, sharp=True), np.inf)


class OneWayLegs(NamedTuple):
    """In order of tail."""

    tail: Ints
    head: Ints
    kinds: Ints
    distance: Floats


def from_one(
    trip_map: TripMap, prices: Prices, start: int, budget: float, busy: Progress
) -> tuple[OneWayLegs, bool]:
    """Legs that include every best route to every node, and whether the budget was enough to be sure."""
    count, lanes = len(trip_map.xyz), trip_map.lanes
    finder = LegFinder(trip_map, Floors(prices, busy), np.arange(count), [start], unbounded(count), busy)
    finder.run(budget=budget)
    tail, head, kinds = finder.to_everywhere()
    tail, head = np.append(tail, lanes.tail), np.append(head, lanes.head)
    kinds = np.concatenate([kinds, lanes.kinds], axis=1)
    _, once = np.unique(tail * count + head, return_index=True)
    once = once[~trip_map.closed[tail[once]] | (tail[once] == start)]
    tail, head = tail[once].astype(np.int32), head[once].astype(np.int32)
    return OneWayLegs(tail, head, kinds[:, once], trip_map.distance(tail, head)), finder.work < budget


class _Allowance(NamedTuple):
    """For one limit, by node."""

    floors: Floors
    spent: Floats  # the least that it takes to get there
    most: Floats  # that a route may have cost by then


def _allowed(trip_map: TripMap, allowances: Sequence[_Allowance], tails: Ints, heads: Ints) -> Ints:
    """The tails and the heads of the legs off the lanes that could keep to every limit."""
    lengths = trip_map.distances(tails, heads)

    def keeping_to(some: Sequence[_Allowance], row: int, states: Ints, pairs: Ints) -> Ints:
        for floors, spent, most in some:
            i = pairs // len(heads)
            j = pairs - i * len(heads)
            kept = floors.by_row[row](states, lengths.take(pairs)) + spent[tails][i] <= most[heads][j]
            pairs, states = pairs[kept], states[kept]
        return pairs

    found = []
    for row in range(len(trip_map.states)):
        (floors, spent, most), *others = allowances
        hopeful = floors.by_row[row](CLEAR, lengths) + spent[tails, None] <= most[heads]
        pairs: Ints = np.flatnonzero(hopeful & (lengths <= trip_map.range))
        pairs = keeping_to(others, row, np.full(len(pairs), CLEAR), pairs)
        if len(pairs) > _FEW:
            i, j = np.divmod(pairs, len(heads))
            pairs = keeping_to(allowances, row, least_states(trip_map, row, tails, i, heads, j), pairs)
        found.append(pairs)
    i, j = np.divmod(np.concatenate(found), len(heads))
    return np.array([tails[i], heads[j]])[:, tails[i] != heads[j]]


def within(
    trip_map: TripMap, start: int, end: int, limits: Limited, busy: Progress, *, has_budget: bool
) -> LegGraph | None:
    """Every leg of every route that keeps to all the limits. None if that is over the budget."""
    for sharp in (False, True):
        found, usable = [], ~trip_map.closed
        for prices, limit in limits:
            bounds = Bounds(trip_map, prices, start, end, busy)
            ahead = bounds.ahead(limit, sharp=sharp)
            behind = bounds.behind(ahead, limit)
            found.append(_Allowance(Floors(prices, busy), behind.least, limit * SPARE - ahead.least))
            usable &= behind.least + ahead.least <= limit * SPARE
        usable[[start, end]] = True
        nodes = np.flatnonzero(usable)
        if len(nodes) <= 5 * _FEW:
            break
    if has_budget and len(nodes) > budgets.OPTION_NODES:
        return None
    pairs = []
    for tails in np.array_split(nodes, 1 + len(nodes) ** 2 // _CELLS):
        busy(0)
        pairs.append(_allowed(trip_map, found, tails, nodes))
        if has_budget and sum(each.shape[1] for each in pairs) > budgets.OPTION_PAIRS:
            return None
    tail, head = np.concatenate(pairs, axis=1)
    lanes = np.flatnonzero(usable[trip_map.lanes.tail] & usable[trip_map.lanes.head])
    return _graph(trip_map, tail, head, busy, lanes)
