"""The searches that the Route panel asks of the worker process, which never loads Qt."""

from typing import Literal, NamedTuple

from starnav import routing
from starnav.model import Plan, Route, Settings, Ship, Trip
from starnav.model.plan import Prefer
from starnav.progress import Progress
from starnav.routing import ChokePoints, Reach
from starnav.routing.forecast import TYPICAL, Forecast
from starnav.routing.legs.geometry import Floats
from starnav.routing.report import compare
from starnav.routing.trip import trip_edits
from starnav.rules import Stats, book_of
from starnav.rules.declared import StatValue
from starnav.ui.route.question import Question

Measure = Literal["time", "risk"]
DriveRows = list[tuple[StatValue, list[str]]]  # each with its drive; the headings come first


class Answer(NamedTuple):
    plan: Plan
    cards: dict[Prefer, Route]
    kept: Route | None  # the route that the GM holds on to, with today's figures


def _joins(route: Route, trip: Trip) -> bool:
    ends = trip.stops[0].place, trip.stops[0 if trip.round_trip else -1].place
    return list(map(trip_edits.spot, ends)) == [
        trip_edits.spot(route.start),
        trip_edits.spot(route.places[-1]),
    ]


def answer(question: Question, held: Route | None, whole: bool, progress: Progress) -> Answer:
    planner, trip = question.planner_and_trip()
    can_keep = held and _joins(held, trip) and not planner.obstacles(held, trip)
    kept = planner.reassess(held, trip) if held and can_keep else None
    plan = planner.plan(trip, options=whole, cards=True, progress=progress)
    return Answer(plan, routing.cards_of(plan), kept)


def drive_rows(question: Question, prefer: Prefer, progress: Progress) -> DriveRows:
    _, trip = question.planner_and_trip()
    choices = compare.compare_drives(question.chart, question.ship, trip, prefer, progress)
    settings = question.chart.settings
    drives = [None, *(Stats(settings, choice.ship)[book_of(settings).drive] for choice in choices)]
    time_left = None if trip.by is None else trip.by - question.departs
    return list(zip(drives, compare.drive_table(question.chart, choices, time_left), strict=True))


def forecasts(
    settings: Settings, ship: Ship, routes: list[Route], progress: Progress
) -> dict[Route, Forecast]:
    made: dict[Route, Forecast] = {}
    for route in routes:
        made[route] = Forecast(settings, ship, route, progress)
        made[route].quantile(TYPICAL)  # arrival times are worked out on first use, which must be here
    return made


def choke_points(question: Question, progress: Progress) -> ChokePoints:
    planner, trip = question.planner_and_trip()
    return planner.choke_points(trip, progress)


def best_order(question: Question, progress: Progress) -> Trip:
    planner, trip = question.planner_and_trip()
    return planner.best_order(trip, progress)


class Shading(NamedTuple):
    """Of every star."""

    xy: Floats
    z: Floats
    values: Floats


_last_reach: dict[str, Reach] = {}


class ReachSearch(NamedTuple):
    """Its tree of routes is too large to send to the window. It stays where it was made, under `key`."""

    question: Question
    measure: Measure
    key: str

    def _found(self, progress: Progress) -> Reach:
        if not (found := _last_reach.get(self.key)):
            planner, trip = self.question.planner_and_trip()
            found = planner.reach(trip, self.measure, progress)
            _last_reach.clear()
            _last_reach[self.key] = found
        return found

    def shading(self, progress: Progress) -> Shading:
        found = self._found(progress)
        return Shading(found.xy, found.z, found.values)

    def route_to(self, star: str, progress: Progress) -> Route | None:
        return self._found(progress).route_to(star)
