"""A whole trip: its stretches solved one by one, and joined into routes."""

from collections.abc import Sequence
from itertools import chain, pairwise

from msgspec.structs import replace

from starnav.model import Campaign, Place, Route, Trip
from starnav.model.plan import Prefer
from starnav.progress import Progress
from starnav.routing.legs.survey import Hop, survey
from starnav.routing.legs.trip_map import TripMap
from starnav.routing.search.choice import exchange_rate, front
from starnav.routing.search.no_route import check_trip, no_route
from starnav.routing.search.options import options
from starnav.routing.search.path import Path, Step
from starnav.routing.search.stretches import Stretch, StretchSearch
from starnav.routing.trip.limits import limits_of, stops_flown
from starnav.rules import Rules


def routes(
    campaign: Campaign, rules: Rules, trip_map: TripMap, start: Place, paths: Sequence[Sequence[Step]]
) -> list[Route]:
    """Paths as routes. A leg that several share is surveyed once."""
    later = [[(step, number > 0) for number, step in enumerate(path)] for path in paths]
    steps = list(dict.fromkeys(chain.from_iterable(later)))
    places = {node: trip_map.place(campaign, node) for node in {n for step, _ in steps for n in step[:2]}}
    rows = trip_map.kinds.rows
    hops = [
        Hop(places[a], places[b], rows[row].space, rows[row].is_gate, after_stop, fuelling)
        for (a, b, row, fuelling), after_stop in steps
    ]
    legs = dict(zip(steps, survey(campaign, rules, hops), strict=True))
    return [Route(start=start, legs=tuple([legs[step] for step in path])) for path in later]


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

    def _best(self, aim: Prefer | float) -> Path:
        return self.without_fuel(aim)

    def without_fuel(self, aim: Prefer | float) -> Path:
        """Hours and risk add up, so the best trip by any weighing is the best of each stretch."""
        whole = Path()
        for stretch, (a, b) in zip(self.stretches, pairwise(self.stops), strict=True):
            path = self.search.best(self.search.prices(aim, stretch), stretch)
            if path is None:
                raise no_route(
                    self.campaign, self.rules, self.trip, self.limits, a.place, b, self.search.busy
                )
            whole = whole.then(path)
            # How many searches are to come is not known, so each takes a share of what is left.
            self.search.done += (1 - self.search.done) / 4 / len(self.stretches)
        return whole

    def enough_for(self, prefer: Prefer) -> list[Path]:
        """The options that it takes to choose."""
        if prefer != "balanced":
            return [self._best(prefer)]
        ends = front([self._best("fastest"), self._best("safest")])
        return front([*ends, self._best(exchange_rate(*ends))]) if len(ends) == 2 else ends

    def every_option(self) -> tuple[list[Path], bool]:
        cards = self.enough_for("balanced")
        joined, complete = [Path()], True
        for stretch in self.stretches:
            paths, whole = options(self.search, stretch)
            complete &= whole
            sums = [
                Path(a.expected_hours + b.expected_hours, a.risk + b.risk, (Step(i, j, 0),))
                for i, a in enumerate(joined)
                for j, b in enumerate(paths)
            ]
            joined = [joined[i].then(paths[j]) for path in front(sums) for i, j, *_ in path.steps]
        # The cards go first, so that asking for every option never changes the choice between equals.
        return front([*cards, *joined]), complete

    def routes(self, paths: Sequence[Path]) -> list[Route]:
        found = routes(
            self.campaign, self.rules, self.search.trip_map, self.stops[0].place, [p.steps for p in paths]
        )
        return [self._with_layovers(route, path) for route, path in zip(found, paths, strict=True)]

    def _with_layovers(self, route: Route, path: Path) -> Route:
        legs, flown = list(route.legs), 0
        for stretch, stop in zip(self.stretches, self.stops[1:], strict=True):
            if stretch.start != stretch.end:
                flown = next(i + 1 for i in range(flown, len(legs)) if path.steps[i][1] == stretch.end)
            if stop.layover_hours:
                last = legs[flown - 1]
                legs[flown - 1] = replace(last, layover_hours=last.layover_hours + stop.layover_hours)
        return replace(route, legs=tuple(legs))
