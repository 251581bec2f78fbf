"""A whole trip: its stretches solved one by one, and joined into routes."""

from collections.abc import Sequence
from itertools import chain, pairwise

from msgspec.structs import replace
from propcache.api import cached_property

from starnav.model import Campaign, Place, Route, Ship, Trip
from starnav.model.plan import Prefer, risk_of
from starnav.progress import Progress
from starnav.routing.legs.empty_hexes import TooWide
from starnav.routing.legs.graph import remembered
from starnav.routing.legs.prices import Prices
from starnav.routing.legs.quotes import quotes_of
from starnav.routing.legs.survey import Hop, survey
from starnav.routing.legs.trip_map import TooManyLegs, TripMap
from starnav.routing.search import budgets
from starnav.routing.search.choice import exchange_rate, front
from starnav.routing.search.fuel.trips import FuelSearch
from starnav.routing.search.no_route import check_trip, no_route
from starnav.routing.search.options import options, stretch_options
from starnav.routing.search.path import Path, Step
from starnav.routing.search.remedies import Remedies
from starnav.routing.search.stretches import Stretch, StretchSearch
from starnav.routing.trip.limits import NoRoute, limits_of, stops_flown
from starnav.rules import Rules

_MOST_SURVEYED = 20_000  # legs


def routes(
    campaign: Campaign, rules: Rules, trip_map: TripMap, start: Place, paths: Sequence[Sequence[Step]]
) -> list[Route]:
    """Paths as routes. A leg is surveyed once, since one trip after another shares many."""
    later = [[(step, number > 0) for number, step in enumerate(path)] for path in paths]
    # Sectors name the nameless stars. They are held so that their id stays theirs.
    key = quotes_of(rules), id(campaign.sectors)
    legs, _ = remembered(trip_map.surveyed, key, lambda: ({}, campaign.sectors), 2)
    if len(legs) > _MOST_SURVEYED:
        trip_map.surveyed.pop(key, None)
    steps = [step for step in dict.fromkeys(chain.from_iterable(later)) if step not in legs]
    places = {node: trip_map.place(campaign, node) for node in {n for step, _ in steps for n in step[:2]}}
    rows = trip_map.kinds.rows
    hops = [
        Hop(places[a], places[b], rows[row].space, rows[row].is_gate, after_stop, fuelling, is_clear)
        for (a, b, row, fuelling, is_clear), after_stop in steps
    ]
    legs.update(zip(steps, survey(campaign, rules, hops), strict=True))
    return [Route(start=start, legs=tuple(map(legs.__getitem__, path))) for path in later]


class Solver:
    def __init__(self, campaign: Campaign, rules: Rules, trip: Trip, progress: Progress) -> None:
        self.campaign = campaign
        self.rules = rules
        self.trip = trip
        self.stops = stops_flown(campaign, trip)
        self.limits = limits_of(campaign, trip)
        check_trip(campaign, rules, self.limits, self.stops)
        places = [stop.place for stop in self.stops]
        self.search = StretchSearch(campaign, rules, self.limits, places, progress)
        self.nodes = [self.search.trip_map.node(place) for place in places]
        self.stretches = [
            Stretch(a, b, stop.space)
            for (a, b), stop in zip(pairwise(self.nodes), self.stops[1:], strict=True)
        ]
        self.has_tank = bool(self.search.tariff.quotes.rules.tank)
        self._routes: dict[Path, Route] = {}

    @cached_property
    def whole(self) -> FuelSearch:
        return FuelSearch(self.search, self.stretches, self.limits.fuel_sources)

    def _found(self, aim: Prefer | float, *, with_fuel: bool) -> Path | None:
        # How many searches are to come is not known, so each takes a share of what is left.
        self.search.done += (1 - self.search.done) / 5
        if with_fuel:
            return self.whole.best(aim)
        # Every measure adds up, so the best trip by any weighing is the best of each stretch.
        whole = Path()
        for stretch in self.stretches:
            path = self.search.best_for(aim, stretch)
            if path is None:
                return None
            whole = whole.then(path)
        return whole

    def best(self, aim: Prefer | float, *, ignore_fuel: bool = False) -> Path:
        path = self._found(aim, with_fuel=self.has_tank and not ignore_fuel)
        if path is None:
            raise self._refusal()
        return path

    def _attempt(self, trip: Trip, ship: Ship) -> Route | None:
        try:
            solver = Solver(self.campaign, Rules(self.rules.settings, ship), trip, self.search.busy)
            path = solver._found("fastest", with_fuel=solver.has_tank)
        except (NoRoute, TooManyLegs, TooWide):
            return None
        return None if path is None else solver.routes([path])[0]

    def _refusal(self) -> NoRoute:
        rules, stops = self.rules, self.stops
        remedies = Remedies(self.campaign, rules, self.trip, self._attempt)
        cut = next(
            (i for i, stretch in enumerate(self.stretches) if not self.search.connected(stretch)), None
        )
        if cut is None:
            return remedies.out_of_fuel(stops[0].place.name, self.trip.stops[-1].place.name)
        error = no_route(
            self.campaign, rules, self.trip, self.limits, stops[cut].place, stops[cut + 1], self.search.busy
        )
        if error.range and self.has_tank:
            so_far = replace(self.trip, stops=tuple(stops[: cut + 2]), round_trip=False)
            if not self._attempt(so_far, rules.stats.with_value(rules.book.range, error.range)):
                error.range = None
                error.add("Even with that range, it would run out of fuel.")
        remedies.add_deep_space(error)
        return error

    def enough_for(self, prefer: Prefer) -> list[Path]:
        """The options that it takes to choose."""
        if prefer != "balanced":
            return [self.best(prefer)]
        ends = front([self.best("fastest"), self.best("safest")])
        return front([*ends, self.best(exchange_rate(*ends))]) if len(ends) == 2 else ends

    def every_option(self) -> tuple[list[Path], bool]:
        cards = self.enough_for("balanced")
        if self.has_tank:
            paths, complete = options(self.search.tariff, self.whole.best, self.whole.within)
            return front([*cards, *paths]), complete
        joined, complete = [Path()], True
        for stretch in self.stretches:
            paths, whole = stretch_options(self.search, stretch)
            complete &= whole
            sums = [
                Path(a.expected_hours + b.expected_hours, a.risk + b.risk, (Step(i, j, 0),))
                for i, a in enumerate(joined)
                for j, b in enumerate(paths)
            ]
            joined = [joined[i].then(paths[j]) for path in front(sums) for i, j, *_ in path.steps]
        # The cards go first, so that asking for every option never changes the choice between equals.
        return front([*cards, *joined]), complete

    def best_under(self, aim: Prefer, mishap: float, known: Sequence[Route]) -> list[Path] | None:
        """The best for the cheapest or the fewest jumps, where the very best is over a cap on the chance of
        a mishap, and the `known` routes are not. None if that is over the budget."""
        trip_map = self.search.trip_map
        if not (self.has_tank or trip_map.is_listed or len(trip_map.xyz) <= budgets.ALWAYS_EXACT):
            return None
        prices = self.whole.prices(aim)
        prices = prices.thrifty(prices.per_hour * 1e-4)

        def weight(route: Route) -> float:
            hours, (fuel, tolls, _) = route.expected_hours + self.rules.port_hours, route.costs
            return (
                prices.per_hour * hours
                + prices.per_risk * route.risk
                + prices.per_credit * (fuel + tolls)
                + prices.per_leg * len(route.legs)
            )

        most = prices, min(map(weight, known)) * (1 + 1e-7)
        risk = Prices(prices.tariff, 0, 1), risk_of(mishap)
        return self.whole.within([most, (prices._replace(per_risk=0.0), most[1]), risk], lightest_only=True)

    def routes(self, paths: Sequence[Path]) -> list[Route]:
        """It is quickest to ask for many at once. Each is made only once."""
        if new := [path for path in dict.fromkeys(paths) if path not in self._routes]:
            start, steps = self.stops[0].place, [path.steps for path in new]
            found = routes(self.campaign, self.rules, self.search.trip_map, start, steps)
            self._routes.update(zip(new, map(self._with_layovers, found, new), strict=True))
        return [self._routes[path] for path in paths]

    def _with_layovers(self, route: Route, path: Path) -> Route:
        if not any(stop.layover_hours for stop in self.stops[1:]):
            return route
        legs, flown = list(route.legs), 0
        for stretch, stop in zip(self.stretches, self.stops[1:], strict=True):
            if stretch.start != stretch.end:
                flown = next(i + 1 for i in range(flown, len(legs)) if path.steps[i][1] == stretch.end)
            if stop.layover_hours:
                last = legs[flown - 1]
                legs[flown - 1] = replace(last, layover_hours=last.layover_hours + stop.layover_hours)
        return replace(route, legs=tuple(legs))
