"""Best paths for a whole trip, since the tank carries on through its waypoints."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from starnav.model.plan import Prefer
from starnav.routing.legs.geometry import Flags, Floats
from starnav.routing.legs.graph import grouped, remembered
from starnav.routing.legs.prices import Prices, prices_for
from starnav.routing.legs.refuelling import sources_allowed
from starnav.routing.search import budgets
from starnav.routing.search.astar import best_nodes
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.fuel.catalogue import Catalogue, Stage
from starnav.routing.search.fuel.moves import FuelMoves, Wandering
from starnav.routing.search.fuel.states import States, TooManyStates, moves_among
from starnav.routing.search.label_batches import unbeaten_paths
from starnav.routing.search.labels import Edges
from starnav.routing.search.long_legs import Limited
from starnav.routing.search.path import Path
from starnav.routing.search.stretches import Stretch, StretchSearch

_FIRST_LIMIT = 1.01  # times the fuel-free weight
_MOST_STARS = 0.6  # of the map


class _FuelFree(NamedTuple):
    """Weights on a map where fuel is free, everywhere, and of whichever quality is best."""

    legs: list[Floats]  # for each stage
    to_go: Floats  # by stage and star, with a last row for the trip's end


class FuelSearch:
    """It lists every leg. It also serves a ship with no tank, as one that burns nothing."""

    def __init__(
        self,
        search: StretchSearch,
        stretches: Sequence[Stretch],
        allowed: frozenset[str] | None,
    ) -> None:
        self.search = search
        self.graph = graph = search.trip_map.listed(search.busy)
        sources = sources_allowed(search.tariff.quotes.rules.tank, allowed)
        self.catalogue = remembered(
            graph.catalogues,
            (search.tariff, allowed),
            lambda: Catalogue(search.trip_map, graph, search.tariff, sources, search.busy),
            2,
        )
        self._stretches = [stretch for stretch in stretches if stretch.start != stretch.end]
        self.stages = [self.stage(stretch) for stretch in self._stretches]
        self._paths: dict[Prices, Path | None] = {}
        self._has_wandered = False

    def stage(self, stretch: Stretch) -> Stage:
        rows = tuple(np.flatnonzero(self.search.rows_in(stretch.space)).tolist()) if stretch.space else None
        return Stage(stretch.start, stretch.end, rows)

    def prices(self, aim: Prefer | float) -> Prices:
        span = sum(map(self.search.span, self._stretches))
        return prices_for(aim, self.search.tariff, self.search.hours_across(span))

    def best(self, aim: Prefer | float) -> Path | None:
        prices = self.prices(aim)
        if prices not in self._paths:
            self._paths[prices] = self._best(prices) if self.stages else Path()
        return self._paths[prices]

    def _best(self, prices: Prices) -> Path | None:
        self.search.busy(0)
        if self._has_wandered and self._is_small:
            return self._searched(
                prices, self._whole.as_estimate(self._whole.least_to(prices, self._whole.goal))
            )
        free = self._fuel_free(prices)
        if free.to_go[0, self.stages[0].start] == np.inf:
            return None
        to_go, count = free.to_go.ravel().data, self.catalogue.slots.count

        def fuel_free(node: int) -> float:
            return to_go[node // count]

        if not self._has_wandered:
            visits = budgets.FUEL_VISITS + budgets.FUEL_VISITS_A_STAR * self.catalogue.stars
            try:
                return self._searched(prices, fuel_free, visits)
            except Wandering:
                self._has_wandered = True
        try:
            return self._searched(prices, self._with_fuel(prices, free))
        except TooManyStates:
            return self._searched(prices, fuel_free)

    def _searched(
        self, prices: Prices, estimate: Callable[[int], float], visits: float = np.inf
    ) -> Path | None:
        search, slots = self.search, self.catalogue.slots
        moves = FuelMoves(
            search.trip_map, self.graph, self.catalogue, self.stages, prices, estimate, search.busy, visits
        )
        nodes = best_nodes(moves, self.stages[0].start * slots.count + slots.first)
        return moves.path(nodes) if nodes else None

    def _fuel_free(self, prices: Prices) -> _FuelFree:
        graph, catalogue = self.graph, self.catalogue
        flights = catalogue.weights(prices)[: catalogue.flights]
        by_row = flights.reshape(catalogue.slots.qualities, catalogue.rows, catalogue.legs).min(axis=0)
        to_go = np.zeros((len(self.stages) + 1, catalogue.stars))
        legs: list[Floats] = []
        for number, (start, end, rows) in reversed(list(enumerate(self.stages))):
            if rows is None:
                weights, barred = by_row.min(axis=0), graph.closed.take(graph.head) & (graph.head != end)
            else:
                weights = by_row[list(rows)].min(axis=0, initial=np.inf)
                barred = (graph.tail != start) | (graph.head != end)
            weights[barred] = np.inf
            legs.insert(0, weights)
            self.search.busy(0)
            backwards = graph.as_matrix(weights.take(graph.reverse))
            to_go[number] = dijkstra(backwards, indices=end, min_only=True) + to_go[number + 1, end]
        return _FuelFree(legs, to_go)

    def _through(self, free: _FuelFree) -> Floats:
        """By stage and star: the least that a whole trip by way of it can weigh."""
        through, so_far = free.to_go[:-1].copy(), 0.0
        for row, weights, stage in zip(through, free.legs, self.stages, strict=True):
            forwards = self.graph.as_matrix(weights)
            least = dijkstra(forwards, indices=stage.start, min_only=True) + so_far
            row += least
            so_far = least[stage.end]
        return through

    def states(self, stages: Sequence[Stage], in_play: Flags | None = None) -> States:
        if in_play is None:
            in_play = np.ones((len(stages), self.catalogue.stars), bool)
        return States(self.graph, self.catalogue, stages, in_play, self.search.busy)

    @cached_property
    def _moves_in_all(self) -> int:
        everywhere = np.ones((len(self.stages), self.catalogue.stars), bool)
        return moves_among(self.graph, self.catalogue, everywhere)

    @property
    def _is_small(self) -> bool:
        return self._moves_in_all <= budgets.FEW_FUEL_MOVES

    @cached_property
    def _whole(self) -> States:
        return self.states(self.stages)

    def _with_fuel(self, prices: Prices, free: _FuelFree) -> Callable[[int], float]:
        """The weight still to come with fuel counted, at the stars that the fuel-free weights leave."""
        if self._is_small:
            return self._whole.as_estimate(self._whole.least_to(prices, self._whole.goal))
        through = self._through(free)
        floor, ceiling = through.min(), through[through < np.inf].max()
        limit = floor * _FIRST_LIMIT
        while True:
            states = self._states_for(through <= limit * SPARE)
            least = states.least_to(prices, states.goal)
            found = least[states.start]
            if found <= limit or limit >= ceiling or states.is_whole:
                return states.as_estimate(least)
            # A narrow corridor mostly holds a route that is nearly the best, and none weighs more.
            limit = found if found < np.inf else floor + 4 * (limit - floor) + ceiling / 1000

    def _states_for(self, in_play: Flags) -> States:
        """At those stars, or at all of them if that is not many more: every aim can then share the list."""
        if self._is_small or (in_play.mean() > _MOST_STARS and self._moves_in_all <= budgets.FUEL_MOVES):
            return self._whole
        return self.states(self.stages, in_play)

    def within(self, limits: Limited, *, lightest_only: bool = False) -> list[Path] | None:
        """The paths within the limits that no other beats on both the first weight and risk.

        None if that is over the budget.
        """
        try:
            edges, states, found = self._hopeful(limits)
        except TooManyStates:
            return None
        trip_map = self.search.trip_map
        small = len(trip_map.stars.ids) <= budgets.ALWAYS_EXACT
        if len(found) > budgets.OPTION_LEGS and not small:
            return None
        budget = np.inf if small else budgets.OPTION_LABELS
        ways = unbeaten_paths(edges, limits, budget, self.search.busy)
        if ways and lightest_only:
            weights = [edges.costs[0, way].sum() for way in ways]
            ways = [way for way, weight in zip(ways, weights, strict=True) if weight <= min(weights) * SPARE]
        return None if ways is None else [self.catalogue.path(states.moves(found[way])) for way in ways]

    def _hopeful(self, limits: Limited) -> tuple[Edges, States, np.ndarray]:
        """The moves that could be on a path that keeps to every limit, and where `States` has each."""
        if self._is_small:
            states = self._whole
        else:
            prices, limit = limits[0]
            states = self._states_for(self._through(self._fuel_free(prices)) <= limit * SPARE)
        kept, rests = np.arange(len(states.item)), []
        for prices, limit in limits:
            self.search.busy(0)
            behind = states.least_from(prices, states.start, limit)
            rests.append(ahead := states.least_to(prices, states.goal, limit))
            own = self.catalogue.weights(prices)[states.item[kept]]
            kept = kept[behind[states.tail[kept]] + own + ahead[states.head[kept]] <= limit]
        ends = [states.start, states.goal]
        nodes = states.in_order(
            self.search.trip_map, np.concatenate([states.tail[kept], states.head[kept], ends])
        )
        local = np.empty(states.count, np.int32)
        local[nodes] = np.arange(len(nodes))
        order, starts = grouped(local[states.tail[kept]], len(nodes))
        kept = kept[order]
        items = states.item[kept]
        edges = Edges(
            start=local.item(states.start),
            goal=local.item(states.goal),
            starts=starts,
            head=local[states.head[kept]],
            row=np.where(items < self.catalogue.flights, self.catalogue.row_of(items), 0),
            costs=np.array([self.catalogue.weights(prices)[items] for prices, _ in limits]),
            rest=np.array([ahead[states.head[kept]] for ahead in rests]),
        )
        return edges, states, kept
