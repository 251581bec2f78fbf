"""One search from a place to every star, kept as a tree so that any route can be read off at once."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.model import Campaign, Place, Route
from starnav.progress import Progress
from starnav.routing.legs.geometry import Floats, Ints
from starnav.routing.legs.graph import LegGraph, matrix_of
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.prices import Prices, prices_for
from starnav.routing.search import budgets
from starnav.routing.search.answers import Reach
from starnav.routing.search.fuel.catalogue import Stage
from starnav.routing.search.fuel.trips import FuelSearch
from starnav.routing.search.long_legs import OneWayLegs, from_one
from starnav.routing.search.no_route import grounded
from starnav.routing.search.path import Step
from starnav.routing.search.solver import routes
from starnav.routing.search.stretches import StretchSearch
from starnav.routing.search.ties import in_best_space, shapes_of, tight, unbeaten
from starnav.routing.trip.limits import NoRoute
from starnav.rules import Rules


def _totals(parent: Ints, own: Floats) -> Floats:
    """Sums up the tree, by doubling. A root is its own parent, and adds nothing."""
    while (parent != parent[parent]).any():
        own, parent = own + own[parent], parent[parent]
    return own


class _Tree(NamedTuple):
    totals: Callable[[str], Floats]  # by time or by risk, to each node; infinite where there is no route
    steps_to: Callable[[int], Sequence[Step]]
    exact: bool = True


def _last_moves(
    least: Floats,
    start: int,
    tail: Ints,
    head: Ints,
    weights: Floats,
    figures: Iterable[Floats],
    in_order: Callable[[Ints], Ints],
    progress: Progress,
) -> Ints:
    """Of tight moves, in order of tail: the last of the best route to each node, by the rule for ties.

    It is -1 where there is none.
    """
    count = len(least)
    progress(0.8)
    kept = unbeaten(least, start, tail, head, weights, figures)
    progress(0.9)
    still_tied = np.bincount(head[kept], minlength=count)[head[kept]] > 1
    tails = in_order(tail[kept[still_tied]])
    rank = np.zeros(count, np.int64)
    rank[tails] = np.arange(len(tails))
    none = (count + 1) * len(tail)
    first = np.full(count, none)
    np.minimum.at(first, head[kept], rank[tail[kept]] * len(tail) + kept)
    return np.where(first < none, first % max(len(tail), 1), -1)


def _sums(last: Ints, tail: Ints, own: Floats, least: Floats) -> Floats:
    """Of a figure of the moves, along the way to each node."""
    reached = np.flatnonzero(last >= 0)
    parent, figure = np.arange(len(last)), np.zeros(len(last))
    parent[reached], figure[reached] = tail[last[reached]], own[last[reached]]
    return np.where(least < np.inf, _totals(parent, figure), np.inf)


def _back_from(node: int, last: Ints, tail: Ints) -> list[int]:
    moves = []
    while (move := last.item(node)) >= 0:
        moves.append(move)
        node = tail.item(move)
    return moves[::-1]


def _without_fuel(search: StretchSearch, prices: Prices, start: int, progress: Progress) -> _Tree:
    trip_map = search.trip_map
    every: LegGraph | OneWayLegs
    if trip_map.is_listed:
        every, exact = trip_map.listed(search.busy), True
        weights, least = (
            every.onward(prices, start, busy=search.busy),
            every.least(prices, start, busy=search.busy),
        )
    else:
        budget = np.inf if len(trip_map.stars.ids) <= budgets.ALWAYS_EXACT else budgets.REACH_PAIRS
        every, exact = from_one(trip_map, prices, start, budget, search.busy)
        weights = prices.costs(every.kinds, every.distance, search.busy)
        moves = matrix_of(weights, every.tail, every.head, len(trip_map.xyz))
        least = dijkstra(moves, indices=start, min_only=True)
    progress(0.7)
    legs = tight(least, start, every.tail, every.head, weights)
    tail, head, distance = every.tail[legs], every.head[legs], every.distance[legs]
    flown = in_best_space(prices, every.kinds.take(legs, axis=1), distance)
    figures = (*prices.tie_figures(*flown[1:]), *shapes_of(trip_map, tail, head, distance))
    last = _last_moves(least, start, tail, head, weights[legs], figures, trip_map.in_order, progress)

    def steps_to(node: int) -> list[Step]:
        return [Step(tail.item(i), head.item(i), flown.row.item(i)) for i in _back_from(node, last, tail)]

    return _Tree(
        lambda by: _sums(last, tail, flown.hours if by == "time" else flown.risk, least), steps_to, exact
    )


def _with_fuel(search: FuelSearch, prices: Prices, start: int, progress: Progress) -> _Tree:
    trip_map, catalogue = search.search.trip_map, search.catalogue
    states = search.states([Stage(start, None)])
    least = states.least_from(prices, states.start)
    progress(0.7)
    weights = states.weights(prices)
    moves = tight(least, states.start, states.tail, states.head, weights)
    tail, head, item = states.tail[moves], states.head[moves], states.item[moves]
    hours, risk, outlay = (figure[item] for figure in catalogue.figures[:3])
    is_flight = item < catalogue.flights
    distance = catalogue.distance[item[is_flight]]
    shapes = np.zeros((3, len(item)))
    shapes[:, is_flight] = shapes_of(
        trip_map, states.star_of(tail[is_flight]), states.star_of(head[is_flight]), distance
    )
    figures = (*prices.tie_figures(hours, risk, outlay), *shapes, *catalogue.refuelling(item))
    in_order = partial(states.in_order, trip_map)
    last = _last_moves(least, states.start, tail, head, weights[moves], figures, in_order, progress)
    done = states.base[0] + catalogue.slots.done

    def steps_to(node: int) -> tuple[Step, ...]:
        return catalogue.path(states.moves(moves[_back_from(done.item(node), last, tail)])).steps

    return _Tree(lambda by: _sums(last, tail, hours if by == "time" else risk, least)[done], steps_to)


def reach(
    campaign: Campaign,
    rules: Rules,
    limits: Limits,
    origin: Place,
    by: Literal["time", "risk"],
    progress: Progress,
) -> Reach:
    if reasons := grounded(campaign, rules, limits):
        raise NoRoute(f"No route from {origin.name}: {'; '.join(dict.fromkeys(reasons))}.")
    search = StretchSearch(campaign, rules, limits, [origin], progress)
    trip_map = search.trip_map
    rules = search.tariff.quotes.rules  # the same, with the ship's stats already worked out
    start = trip_map.node(origin)
    stars = len(trip_map.stars.ids)
    hours = search.hours_across(trip_map.distances([start]).max())
    prices = prices_for("fastest" if by == "time" else "safest", search.tariff, hours)
    if rules.tank:
        tree = _with_fuel(FuelSearch(search, [], limits.fuel_sources), prices, start, progress)
    else:
        tree = _without_fuel(search, prices, start, progress)
    values = tree.totals(by)
    if by == "risk":
        values = np.where(values < np.inf, -np.expm1(-values), np.inf)
    elif origin.star:
        values = np.maximum(values - rules.port_hours, 0)  # none is spent at the start
    values[[trip_map.stars.row[key] for avoid in limits.avoid for key in avoid.named - {origin.star}]] = (
        np.inf
    )

    def route_to(star: str) -> Route | None:
        node = trip_map.stars.row.get(star)
        if node is None or values[node] == np.inf:
            return None
        return routes(campaign, rules, trip_map, origin, [tree.steps_to(node)])[0]

    route_to(trip_map.stars.ids[0] if stars else "")  # so that the first hover finds every cache warm
    return Reach(trip_map.xyz[:stars, :2], values[:stars], route_to, tree.exact, trip_map.xyz[:stars, 2])
