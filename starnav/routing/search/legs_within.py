"""Where legs are too many to list: those that a route could take, and still keep to several limits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph
from starnav.routing.legs.kinds import CLEAR
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search import budgets
from starnav.routing.search.bounds import SPARE, Bounds
from starnav.routing.search.leg_finder import CELLS, Floors, graph_of, least_states

Limited = Sequence[tuple[Prices, float]]  # the most that a route may cost, by each of several prices

_MANY = 200  # legs: with more than this to test, shadows repay their cost


class _Allowance(NamedTuple):
    """For one limit, by node."""

    floors: Floors
    spent: Floats  # the least that it takes to get there
    most: Floats  # that a route may have cost by then


def _off_lanes(
    trip_map: TripMap, allowances: Sequence[_Allowance], tails: Ints, heads: Ints
) -> Iterator[Ints]:
    """For each space: the tails and the heads of the legs off the lanes that could keep to every limit."""
    for floors, spent, most in allowances:
        heads = heads[most[heads] >= spent[tails].min() + floors.fixed]
    lengths = trip_map.distances(tails, heads)
    flyable = (tails[:, None] != heads) & (lengths <= trip_map.range)
    for row in range(len(trip_map.states)):
        hopeful = flyable.copy()
        for floors, spent, most in allowances:
            hopeful &= floors.by_row[row](CLEAR, lengths) + spent[tails, None] <= most[heads]
        i, j = np.nonzero(hopeful)
        if len(i) > _MANY:
            states, length = least_states(trip_map, row, tails, i, heads, j), lengths[hopeful]
            for floors, spent, most in allowances:
                floor = floors.by_row[row](states, length) + spent[tails].take(i)
                kept = np.flatnonzero(floor <= most[heads].take(j))
                i, j, states, length = i[kept], j[kept], states[kept], length[kept]
        yield np.array([tails.take(i), heads.take(j)])


def within(
    trip_map: TripMap, start: int, end: int, limits: Limited, busy: Progress, *, has_budget: bool
) -> LegGraph | None:
    """Every leg of every route that keeps to all the limits. None if that is over the budget."""
    allowances, usable = [], ~trip_map.closed
    for prices, limit in limits:
        bounds = Bounds(trip_map, prices, start, end, busy)
        ahead = bounds.ahead(limit)
        spent, most = bounds.behind(ahead, limit).least, limit * SPARE - ahead.least
        allowances.append(_Allowance(Floors(prices, busy), spent, most))
        usable &= spent <= most
    usable[[start, end]] = True
    nodes = np.flatnonzero(usable)
    if has_budget and len(nodes) > budgets.OPTION_NODES:
        return None
    lanes = trip_map.lanes
    found = [np.array([lanes.tail, lanes.head])[:, usable[lanes.tail] & usable[lanes.head]]]
    # Tails that have come about as far share the heads that are still open to them.
    in_order = nodes[np.argsort(allowances[0].spent[nodes])]
    for tails in np.array_split(in_order, min(len(nodes), 1 + len(nodes) ** 2 // CELLS)):
        busy(0)
        found += _off_lanes(trip_map, allowances, tails, nodes)
        if has_budget and sum(each.shape[1] for each in found) > budgets.OPTION_PAIRS:
            return None
    return graph_of(trip_map, *np.concatenate(found, axis=1), busy=busy)
