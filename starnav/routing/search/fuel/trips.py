"""Best paths for a whole trip, since the tank carries on through its waypoints."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from propcache.api import cached_property

from starnav.model.plan import Prefer
from starnav.routing.legs.geometry import Flags
from starnav.routing.legs.graph import remembered
from starnav.routing.legs.prices import Prices, prices_for
from starnav.routing.legs.refuelling import sources_allowed
from starnav.routing.search import budgets
from starnav.routing.search.astar import best_way
from starnav.routing.search.bounds import SPARE
from starnav.routing.search.edges import Edges
from starnav.routing.search.fuel.catalogue import Catalogue, Stage
from starnav.routing.search.fuel.floors import Floors, fuel_free, with_least_fuel
from starnav.routing.search.fuel.moves import Estimates, FuelMoves, Wandering
from starnav.routing.search.fuel.states import States, TooManyStates
from starnav.routing.search.label_batches import unbeaten_paths
from starnav.routing.search.legs_within import Limited
from starnav.routing.search.path import Path
from starnav.routing.search.stretches import Stretch, StretchSearch

_FIRST_SLACK = 0.002  # of the floor
_MOST_STARS = 0.6  # of the map
_VISITS_A_LEG = 5  # about what a search takes with the best of estimates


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
        stretches = [stretch for stretch in stretches if stretch.start != stretch.end]
        self.stages = [self.stage(stretch) for stretch in stretches]
        self._span = sum(map(search.span, stretches))
        self._paths: dict[Prices, Path | None] = {}
        self._has_wandered = False

    def stage(self, stretch: Stretch) -> Stage:
        rows = tuple(np.flatnonzero(self.search.rows_in(stretch.space)).tolist()) if stretch.space else None
        return Stage(stretch.start, stretch.end, rows)

    def prices(self, aim: Prefer | float) -> Prices:
        return prices_for(aim, self.search.tariff, self.search.hours_across(self._span))

    def best(self, aim: Prefer | float) -> Path | None:
        prices = self.prices(aim)
        if prices not in self._paths:
            self._paths[prices] = self._best(prices) if self.stages else Path()
        return self._paths[prices]

    def _best(self, prices: Prices) -> Path | None:
        self.search.busy(0)
        visits = budgets.FUEL_VISITS + budgets.FUEL_VISITS_A_STAR * self.catalogue.stars
        if not self._has_wandered and _VISITS_A_LEG * self._span / self.search.trip_map.range < visits:
            try:
                return self._searched(prices, self._fuel_free(prices), visits)
            except Wandering:
                self._has_wandered = True
        try:
            estimates = self._with_fuel(prices)
        except TooManyStates:
            estimates = self._fuel_free(prices)
        return self._searched(prices, estimates) if estimates else None

    def _searched(self, prices: Prices, estimates: Estimates, visits: float = np.inf) -> Path | None:
        search, slots = self.search, self.catalogue.slots
        moves = FuelMoves(
            search.trip_map, self.graph, self.catalogue, self.stages, prices, estimates, search.busy, visits
        )
        way = best_way(moves, self.stages[0].start * slots.count + slots.first)
        return self.catalogue.path(way) if way else None

    def _fuel_free(self, prices: Prices) -> Estimates:
        to_go = Floors(self.graph, fuel_free(self.catalogue, prices), self.stages, self.search.busy).to_go
        return Estimates(to_go.ravel(), np.arange(to_go.size), 0)

    def _floors(self, prices: Prices) -> Floors:
        weights = with_least_fuel(self.graph, self.catalogue, prices, self.stages[0].start)
        return Floors(self.graph, weights, self.stages, self.search.busy)

    def states(
        self, stages: Sequence[Stage], in_play: Flags | None = None, starts: Sequence[int] = ()
    ) -> States:
        if in_play is None:
            in_play = np.ones((len(stages), self.catalogue.stars), bool)
        return States(self.graph, self.catalogue, stages, in_play, self.search.busy, starts)

    @cached_property
    def _moves_in_all(self) -> int:
        return len(self.stages) * int(self.catalogue.moves_at.sum())

    @property
    def _is_small(self) -> bool:
        return self._moves_in_all <= budgets.FEW_FUEL_MOVES

    @cached_property
    def _whole(self) -> States:
        return self.states(self.stages)

    def _with_fuel(self, prices: Prices) -> Estimates | None:
        """The weight still to come with fuel counted, at the stars that the floors leave.

        None if they show that there is no route.
        """
        if self._is_small:
            return self._whole.as_estimates(self._whole.least_to(prices, self._whole.goal))
        floors = self._floors(prices)
        if floors.least == np.inf:
            return None
        slack, found = floors.least * _FIRST_SLACK, np.inf
        detours = floors.detours(slack)
        while True:
            states = self._states_for(floors.least + detours <= (floors.least + slack) * SPARE)
            least = states.least_to(prices, states.goal, found * SPARE)
            found = least[states.start]
            if found <= (floors.least + slack) * SPARE or states.is_whole:
                return states.as_estimates(least)
            # A narrow corridor mostly holds a route that is nearly the best, and none weighs more.
            detours = floors.detours(found - floors.least)
            widest = detours[detours < np.inf].max()
            if slack >= widest:
                return states.as_estimates(least)
            slack = found - floors.least if found < np.inf else 4 * slack + (floors.least + widest) / 1000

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
            states = self._states_within(*limits[0])
        except TooManyStates:
            return None
        catalogue, trip_map = self.catalogue, self.search.trip_map
        weights, risk = (states.weights(prices) for prices, _ in (limits[0], limits[-1]))
        edges = Edges(
            states.start,
            states.goal,
            states.count,
            states.tail,
            states.head,
            weights,
            risk,
            np.arange(len(risk)),
        )
        ways = unbeaten_paths(
            edges.sorted(partial(states.in_order, trip_map)),
            limits,
            len(trip_map.stars.ids),
            lambda moves: catalogue.row[states.item[moves]],
            self.search.busy,
        )
        if ways and lightest_only:
            sums = [weights[way].sum() for way in ways]
            ways = [way for way, weight in zip(ways, sums, strict=True) if weight <= min(sums) * SPARE]
        return None if ways is None else [catalogue.path(states.moves(way)) for way in ways]

    def _states_within(self, prices: Prices, limit: float) -> States:
        if self._is_small:
            return self._whole
        floors = self._floors(prices)
        return self._states_for(floors.detours(limit - floors.least) < np.inf)
