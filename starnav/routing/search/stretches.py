"""Best paths between nodes, for one ship on one trip map."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from starnav.model import Campaign, Place
from starnav.model.chart import Space
from starnav.progress import Progress
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.prices import Prices, tariff_of
from starnav.routing.legs.trip_map import trip_map_of
from starnav.routing.search import estimates, long_legs
from starnav.routing.search.astar import best_nodes
from starnav.routing.search.moves import StarMoves
from starnav.routing.search.path import Path
from starnav.rules import Rules

_lines = lru_cache(maxsize=16)(Prices.lines)


class Stretch(NamedTuple):
    """From one of a trip's stops to the next."""

    start: int
    end: int
    space: Space | None = None  # it is one leg in this space


def usable_spaces(rules: Rules, limits: Limits) -> tuple[Space, ...]:
    return tuple(
        space
        for space in rules.spaces
        if not (limits.lanes_only and space != "t-space") and not (limits.unseen and space == "void")
    )


class StretchSearch:
    """It needs at least one usable space."""

    def __init__(
        self, campaign: Campaign, rules: Rules, limits: Limits, places: Sequence[Place], progress: Progress
    ) -> None:
        spaces = usable_spaces(rules, limits)
        self.trip_map = trip_map_of(campaign, spaces, rules.ship.range, limits, places)
        self.tariff = tariff_of(campaign.settings, rules.ship, spaces, self.trip_map.possible_kinds)
        self._progress = progress
        self.done = 0.0  # the share of the whole job
        self._paths: dict[tuple[Prices, Stretch], Path | None] = {}

    def busy(self, _: float) -> None:
        """The Progress for one step: a chance to cancel, since its own share says little of the whole."""
        self._progress(self.done)

    def span(self, stretch: Stretch) -> float:
        return self.trip_map.distances([stretch.start], np.array([stretch.end]))[0, 0]

    def ends(self, stretch: Stretch) -> tuple[Prices, Prices]:
        """The prices that give the fastest and the safest."""
        return self.tariff.fastest(), self.tariff.safest(self.span(stretch))

    def best(self, prices: Prices, stretch: Stretch) -> Path | None:
        if (prices, stretch) not in self._paths:
            self._paths[prices, stretch] = self._best(prices, stretch)
        return self._paths[prices, stretch]

    def connected(self, stretch: Stretch) -> bool:
        if stretch.space or stretch.start == stretch.end or self.trip_map.is_listed:
            return self.best(self.tariff.fastest(), stretch) is not None
        return long_legs.connected(
            self.trip_map, self.tariff.fastest(), stretch.start, stretch.end, self.busy
        )

    def _best(self, prices: Prices, stretch: Stretch) -> Path | None:
        self.busy(0)
        trip_map = self.trip_map
        start, end, space = stretch
        if start == end:
            return Path()
        if space:
            return self._one_leg(start, end, space)
        if trip_map.is_listed:
            graph = trip_map.listed(self.busy)
            to_go = estimates.to_go(graph, prices, start, end, self._likely(prices, stretch), self.busy)
        elif found := long_legs.between(trip_map, prices, start, end, self.busy):
            graph = found
            to_go = graph.least(prices, end, back=True)
        else:
            return None
        moves = StarMoves(trip_map, graph, prices, start, end, to_go)
        nodes = best_nodes(moves, start)
        return moves.path(nodes) if nodes else None

    def _likely(self, prices: Prices, stretch: Stretch) -> float:
        """A cost that the best route is unlikely to pass."""
        slope, fixed = _lines(prices)
        span = self.span(stretch)
        return 2 * (slope * span + fixed * (2 + span / self.trip_map.range)).min()

    def _one_leg(self, start: int, end: int, space: Space) -> Path | None:
        if space not in self.trip_map.spaces:
            return None
        row = self.trip_map.spaces.index(space)
        kinds, distance = self.trip_map.legs(np.array([start]), np.array([end]))
        if not self.tariff.open[row, kinds[row, 0]]:
            return None
        hours, risk = self.tariff.figures(np.array([row]), kinds[row], distance)
        return Path(hours.item(), risk.item(), ((start, end, row),))
