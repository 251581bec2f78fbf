"""Best paths between nodes, for one ship on one trip map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from starnav.model import Campaign, Place
from starnav.model.chart import USUAL_SPACE, Space
from starnav.model.plan import Prefer
from starnav.progress import Progress
from starnav.routing.legs.geometry import Flags, Floats, Ints
from starnav.routing.legs.kinds import BARRED
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.prices import Prices, fastest, prices_for
from starnav.routing.legs.quotes import quotes_of
from starnav.routing.legs.tariff import tariff_of
from starnav.routing.legs.trip_map import Travel, trip_map_of
from starnav.routing.search import estimates, long_legs
from starnav.routing.search.astar import best_way
from starnav.routing.search.moves import StarMoves
from starnav.routing.search.path import Path, Step
from starnav.routing.search.ties import SAME, in_best_space
from starnav.rules import Rules


class Stretch(NamedTuple):
    """From one of a trip's stops to the next."""

    start: int
    end: int
    space: Space | None = None  # it is one leg in this space


def usable_spaces(rules: Rules, limits: Limits) -> tuple[Space, ...]:
    ways = ((space, rules.book.ways[space]) for space in quotes_of(rules).spaces)
    return tuple(
        space
        for space, way in ways
        if (way.lanes or not limits.lanes_only) and not (limits.unseen and way.exposed == "always")
    )


class StretchSearch:
    """With fuel ignored. It needs at least one usable space."""

    def __init__(
        self,
        campaign: Campaign,
        rules: Rules,
        limits: Limits,
        places: Sequence[Place],
        progress: Progress,
        reach: float | None = None,
    ) -> None:
        """`reach` stands in for the ship's range."""
        quotes, spaces = quotes_of(rules), usable_spaces(rules, limits)
        heeds_beacons = any(quotes.inputs(space).beacon for space in spaces)
        is_linear = all(quotes.inputs(space).by_distance == "linear" for space in spaces)
        travel = Travel(rules.book, spaces, reach or quotes.rules.range, heeds_beacons, is_linear)
        self.trip_map = trip_map_of(campaign, travel, limits, places)
        self.tariff = tariff_of(quotes, self.trip_map.kinds)
        self._progress = progress
        self.done = 0.0  # the share of the whole job
        self._paths: dict[tuple[Prices, Stretch], Path | None] = {}
        self._hours: dict[Stretch, float] = {}

    def busy(self, _: float) -> None:
        """The Progress for one step: a chance to cancel, since its own share says little of the whole."""
        self._progress(self.done)

    def span(self, stretch: Stretch) -> float:
        return self.trip_map.span(stretch.start, stretch.end)

    def hours_across(self, span: float) -> float:
        """A generous guess at the time that it takes to go so far."""
        reach = self.trip_map.range
        tank = self.tariff.quotes.rules.tank
        if all(self.tariff.is_linear) and self.tariff.hourly.any() and not tank:
            return self.tariff.hours_at_most(span)
        pumping = max((source.hours for source in tank.sources), default=0.0) if tank else 0.0
        return self.tariff.hours_at_most(min(span, reach)) * (1 + span / reach) + pumping * (1 + span)

    def prices(self, aim: Prefer | float, stretch: Stretch) -> Prices:
        if stretch not in self._hours:
            self._hours[stretch] = self.hours_across(self.span(stretch))
        return prices_for(aim, self.tariff, self._hours[stretch])

    def best_for(self, aim: Prefer | float, stretch: Stretch) -> Path | None:
        quickest = self._paths.get((fastest(self.tariff), stretch))
        if aim == "fewest-jumps" and quickest and self._has_fewest_legs(quickest, stretch):
            return quickest
        return self.best(self.prices(aim, stretch), stretch)

    def _has_fewest_legs(self, path: Path, stretch: Stretch) -> bool:
        """Whether the range alone shows that no path has fewer."""
        fewer = len(path.steps) - 1
        return fewer <= 0 or (
            fewer * self.trip_map.range < self.span(stretch) and not self.trip_map.has_gates
        )

    def best(self, prices: Prices, stretch: Stretch) -> Path | None:
        if (prices, stretch) not in self._paths:
            self._paths[prices, stretch] = self._best(prices, stretch)
        return self._paths[prices, stretch]

    def connected(self, stretch: Stretch) -> bool:
        if stretch.space or stretch.start == stretch.end or self.trip_map.is_listed:
            return self.best(fastest(self.tariff), stretch) is not None
        return long_legs.connected(self.trip_map, fastest(self.tariff), stretch.start, stretch.end, self.busy)

    def _best(self, prices: Prices, stretch: Stretch) -> Path | None:
        self.busy(0)
        trip_map = self.trip_map
        start, end, space = stretch
        if start == end:
            return Path()
        if space:
            return self._one_leg(prices, stretch)
        if trip_map.is_listed:
            graph = trip_map.listed(self.busy)
            to_go = estimates.to_go(graph, trip_map, prices, start, end, self.busy)
        elif found := long_legs.between(trip_map, prices, start, end, self.busy):
            graph = found
            to_go = graph.least(prices, end, back=True)
        else:
            return None
        # Every aim's ties go to time, so the fastest wins wherever it is as light as a route can be.
        quickest = self._paths.get((fastest(self.tariff), stretch))
        if quickest and not prices.per_credit and quickest.weight(prices) <= to_go[start] * SAME < np.inf:
            return quickest
        moves = StarMoves(trip_map, graph, prices, start, end, to_go)
        way = best_way(moves, start)
        return moves.path(way) if way else None

    def rows_in(self, space: Space) -> Flags:
        """The rows that a leg which is fixed to a space can be in."""
        book = self.tariff.quotes.rules.book
        key = book.main_way if space == USUAL_SPACE and space not in book.ways else space
        return np.array([row.space == key for row in self.trip_map.kinds.rows])

    def _only_leg(self, stretch: Stretch) -> tuple[Ints, Floats]:
        """The kinds and the length of the one leg of a stretch that is fixed to a space."""
        kinds, distance = self.trip_map.legs(np.array([stretch.start]), np.array([stretch.end]))
        kinds[~self.rows_in(stretch.space or "")] = BARRED
        return kinds, distance

    def single_legs(self, stretch: Stretch) -> list[Path]:
        """Each way to fly a stretch that is fixed to a space: there are two if a gate leads there too."""
        if stretch.start == stretch.end:
            return [Path()]
        hours, risk, _, _, is_open = self.tariff.figures(*self._only_leg(stretch))
        rows = np.flatnonzero(is_open).tolist()
        return [Path(hours.item(row), risk.item(row), (Step(*stretch[:2], row),)) for row in rows]

    def _one_leg(self, prices: Prices, stretch: Stretch) -> Path | None:
        kinds, distance = self._only_leg(stretch)
        if prices.costs(kinds, distance)[0] == np.inf:
            return None
        row, hours, risk, _ = in_best_space(prices, kinds, distance)
        return Path(hours.item(), risk.item(), (Step(stretch.start, stretch.end, row.item()),))
