"""What a voyage does to the routes that its crew plans. The players' view holds no voyage to tell them."""

from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Plan, Route, Ship, Trip, player_view, timeline
from starnav.routing.planner import Planner
from starnav.routing.report.crew_routes import crew_plan
from starnav.routing.trip import ship_trips
from starnav.routing.trip.trip_edits import spot, unrolled, way


class UnderWay(Struct, frozen=True):
    in_port: bool = False  # days in port are due before the next leg, wherever that goes
    rolled: Route | None = None  # the rest of an interrupted voyage, with the crew's figures

    def flown(self, planner: Planner, route: Route, trip: Trip | None = None) -> Route:
        """With the figures that it would have, were the ship to turn on to it now."""
        if self.rolled and way(route) == way(self.rolled):
            return self.rolled
        if not route.legs or not planner.ship.place or spot(route.start) != spot(planner.ship.place):
            return route
        if not (self.in_port or route.legs[0].port_hours or route.legs[0].rolled):
            return route
        first, *later = unrolled(route.legs)
        # Any time in port marks the leg as one that follows a stop, and the book then says how long.
        legs = replace(first, port_hours=float(self.in_port)), *later
        return planner.reassess(replace(route, legs=legs), trip)

    def applied(self, planner: Planner, plan: Plan) -> Plan:
        """With each of its routes as `flown` gives it."""
        flown = partial(self.flown, planner, trip=plan.trip)
        options, others = tuple(map(flown, plan.options)), tuple(map(flown, plan.others))
        return replace(plan, route=flown(plan.route), options=options, others=others)


def under_way(campaign: Campaign, ship: Ship) -> UnderWay:
    """Give it the true campaign. The answer is fit for the players."""
    ship = campaign.ships.get(ship.id, ship)
    voyage, known = campaign.voyage_of(ship), player_view(campaign).ships.get(ship.id)
    if not (voyage and known and known.place and timeline.carries_crew(ship)):
        return UnderWay()
    rest = None if voyage.over else ship_trips.rest_of_voyage(campaign, ship)
    if not (rest and rest.route) or ship_trips.is_diverted(campaign, ship):
        return UnderWay()
    if rest.route.legs[0].rolled:
        with suppress(StarnavError):  # it uses a secret
            plan = Plan(trip=rest.trip, ship=ship, route=rest.route)
            return UnderWay(rolled=crew_plan(campaign, plan, options=False).route)
    return UnderWay(in_port=bool(rest.route.legs[0].port_hours))
