"""Where a ship calls and when: for certain as far as it has been rolled, and by the odds after that."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Place, Route, Ship, Stop, Trip, player_view, timeline
from starnav.model.places import current
from starnav.model.tracks import log_of, span, track
from starnav.progress import Progress, unwatched
from starnav.routing.forecast import Forecast
from starnav.routing.legs.geometry import Floats
from starnav.routing.planner import Planner
from starnav.routing.trip import ship_trips
from starnav.routing.trip.stored_trips import as_it_stands
from starnav.routing.trip.trip_edits import spot
from starnav.rules import book_of

# Its dice are thrown; it is on the ship's own trip; or the ship would have to set out for it.
Basis = Literal["rolled", "planned", "supposed"]
_SAMPLES = 4000  # a chance read from them is off by at most one part in this many


class Arrival(NamedTuple):
    chance: float  # of getting there at all
    hours: Floats  # equally likely calendar hours, in order

    @property
    def typical(self) -> float:
        return float(self.hours[len(self.hours) // 2])


NEVER = Arrival(0.0, np.array([math.inf]))


class Call(NamedTuple):
    """A stay at the end of `route`, which it flies from the hour `departs`. A logged one has no legs."""

    route: Route
    departs: float
    leaves: float  # on schedule; infinite where it stays
    basis: Basis
    trip: Trip | None = None  # the one that the route was planned for, which limits its refuelling
    stay: float = (
        0.0  # after a route with legs: the hours of its layover, its time in port and its refuelling
    )

    @property
    def place(self) -> Place:
        return self.route.places[-1]


def _still_to_roll(route: Route) -> Route:
    return replace(route, legs=tuple(leg for leg in route.legs if not leg.rolled))


def still_flies(planner: Planner, route: Route, trip: Trip) -> bool:
    """Whether nothing that the planner knows of bars a stored route, with the trip's sources of fuel."""
    return not planner.obstacles(_still_to_roll(route), trip)


class Way:
    """One ship's way, on the true campaign. Raises StarnavError if the ship is not on the map."""

    def __init__(self, campaign: Campaign, ship: Ship, progress: Progress = unwatched) -> None:
        self.campaign = campaign
        self.ship = campaign.ships.get(ship.id, ship)
        self._progress = progress
        start, hour = timeline.departure(campaign, self.ship)
        if not start:
            raise StarnavError(f"{self.ship.name or 'The ship'} is not on the map.")
        self.start = start
        log = log_of(campaign, self.ship.id)
        # A time slip counts in a race, even before the crew has noticed it.
        self.departs = hour + (log[-1].ended - span(log[-1])[1] if log else 0.0)
        self._true = Planner(timeline.map_as_of(campaign, hour), self.ship)
        crew = timeline.carries_crew(self.ship)
        self.planner = Planner(player_view(campaign), self.ship) if crew else self._true

    @property
    def wrecked(self) -> bool:
        no_hull = book_of(self.campaign.settings).has_hull and not self.ship.hull
        return no_hull or ship_trips.is_lost(self.campaign, self.ship)

    def _start_on(self, planner: Planner) -> Stop:
        return Stop(place=current(planner.campaign, self.start))

    @property
    def from_here(self) -> Trip:
        return Trip(stops=(self._start_on(self.planner),))

    def own_route(self) -> tuple[Route | None, Trip | None]:
        """What is left of the trip that the ship has been given, and the route for it."""
        ahead = ship_trips.trip_of(self.campaign, self.ship)
        if not ahead or len(ahead.trip.stops) < 2:
            return None, None
        planner = self._true if ahead.true_map else self.planner
        trip = replace(ahead.trip, stops=(Stop(place=self.start), *ahead.trip.stops[1:]))
        trip = as_it_stands(planner.campaign, trip)
        try:
            if ahead.route and self.starts(ahead.route) and still_flies(planner, ahead.route, trip):
                return planner.reassess(ahead.route, trip), trip
            plan = planner.plan(trip, ahead.prefer, progress=self._progress)
            return ship_trips.situated(self.campaign, plan).route, trip
        except StarnavError:
            # With no other way, the stored route is what tells why the ship cannot get there.
            return (ahead.route if ahead.route and self.starts(ahead.route) else None), trip

    def starts(self, route: Route) -> bool:
        return spot(route.start) == spot(self.start)

    def fastest_route(self, goal: Place) -> Route:
        """A crew plans on its own chart, unless that lacks the goal."""
        planner = self.planner if goal.star in self.planner.campaign.stars else self._true
        trip = Trip(stops=(self._start_on(planner), Stop(place=goal)))
        return planner.plan(trip, "fastest", progress=self._progress).route

    def calls(self, route: Route | None, basis: Basis, trip: Trip | None = None) -> Iterator[Call]:
        """Those in its log, and then those along the route that it flies next."""
        legs = route.legs if route and not self.wrecked else ()
        yield from self._logged_calls(self.departs + legs[0].waiting_hours if legs else math.inf)
        hour = self.departs
        for count, leg in enumerate(legs, 1):
            hour += leg.expected_hours + leg.layover_hours
            flown = Route(start=self.start, legs=legs[:count])
            waits = legs[count].waiting_hours if count < len(legs) else math.inf
            yield Call(flown, self.departs, hour + waits, basis, trip, leg.layover_hours + waits)

    def _logged_calls(self, last_leaves: float) -> Iterator[Call]:
        arrived, lost = -math.inf, False
        for stretch in track(self.campaign, self.ship.id):
            if stretch.entry.kind == "leg" and stretch.start:
                yield Call(Route(start=stretch.start), arrived, stretch.began, "rolled")
                arrived, lost = stretch.ended, stretch.entry.fate == "lost"
        if not lost:
            yield Call(Route(start=self.start), arrived, last_leaves, "rolled")

    def obstacles(self, call: Call) -> list[str]:
        return self._true.obstacles(_still_to_roll(call.route), call.trip)

    def arrival(self, call: Call) -> Arrival:
        """With the true odds, secret hazards and all."""
        if not call.route.legs:
            return Arrival(1.0, np.array([call.departs]))
        if self.wrecked or self.obstacles(call):
            return NEVER
        *before, last = call.route.legs
        legs = (*before, replace(last, layover_hours=0.0))
        route = self._true.reassess(replace(call.route, legs=legs), call.trip)
        forecast = Forecast(self.campaign.settings, self.ship, route, self._progress)
        hours = [forecast.quantile((index + 0.5) / _SAMPLES) for index in range(_SAMPLES)]
        return Arrival(forecast.arrives, call.departs + np.array(hours))
