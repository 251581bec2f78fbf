"""Each ship's own trip: what is left of its voyage, or the one that it is about to set out on.

These read the true campaign, since the players' view holds neither voyages nor saved routes.
"""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from starnav.model import Campaign, Leg, Plan, Route, SavedRoute, Ship, Trip, timeline
from starnav.model.plan import Prefer
from starnav.model.tracks import log_of
from starnav.model.voyage import LogEntry, Voyage
from starnav.routing.trip.trip_edits import onward, same_goal, spot, starts_at, unrolled, with_start


class ShipTrip(NamedTuple):
    trip: Trip  # what is still to be flown
    route: Route | None = None  # where the way is settled; its figures may be old
    prefer: Prefer = "balanced"  # where it is not
    true_map: bool = False


def _next_id(ship: Ship) -> str:
    return f"starnav:trip:{ship.id}"


def last_voyage(campaign: Campaign, ship: Ship) -> Voyage | None:
    """A record with no legs is no voyage: it only holds a date of departure."""
    voyage = campaign.voyage_of(ship)
    return voyage if voyage and voyage.legs else None


def is_diverted(campaign: Campaign, ship: Ship) -> bool:
    """Whether it waits for the GM to say where and when it comes out."""
    voyage = campaign.voyage_of(ship)
    entry = campaign.log.get(voyage.halted or "") if voyage and not voyage.over else None
    return bool(entry and entry.fate == "diverted")


def is_lost(campaign: Campaign, ship: Ship) -> bool:
    """Whether its last leg lost it, and the GM has neither moved nor repaired it since."""
    for entry in reversed(log_of(campaign, ship.id)):
        if entry.hull_damage < 0:
            return False
        if entry.kind == "leg":
            return entry.fate == "lost" and campaign.ships.get(ship.id, ship).place == entry.end
    return False


def _latest(campaign: Campaign, ship: Ship) -> str:
    voyage = last_voyage(campaign, ship)
    return voyage.id if voyage else ""


def next_trip(campaign: Campaign, ship: Ship) -> SavedRoute | None:
    """The trip that was set for a ship in port. It lapses when the ship sets out."""
    record, voyage = campaign.routes.get(_next_id(ship)), last_voyage(campaign, ship)
    in_port = not voyage or voyage.over
    return record if record and in_port and record.follows == _latest(campaign, ship) else None


def keeping(campaign: Campaign, ship: Ship, wanted: ShipTrip) -> SavedRoute:
    """The record that makes this the next trip of a ship in port."""
    return SavedRoute(
        id=_next_id(ship),
        ship=ship.id,
        follows=_latest(campaign, ship),
        from_ship=starts_at(wanted.trip, ship.place),
        **wanted._asdict(),
    )


def _without_call(leg: Leg) -> Leg:
    """The flight alone, once the time in port and the refuelling are behind the ship."""
    return replace(
        leg,
        port_hours=0.0,
        refuel=None,
        planned_hours=leg.flight_hours,
        expected_hours=leg.expected_hours - leg.waiting_hours,
    )


def _legs_ahead(campaign: Campaign, voyage: Voyage) -> tuple[Leg, ...]:
    """A ship that waits at an interruption has the dice of that leg behind it."""
    legs, entry = unrolled(voyage.legs[voyage.at :]), campaign.log.get(voyage.halted or "")
    if entry and entry.end != entry.spot:
        return ()  # a diversion has taken the ship off its course
    if legs and (voyage.called or voyage.resolution or entry):
        legs = (_without_call(legs[0]), *legs[1:])
    if not (legs and entry and entry.end and entry.tally):
        return legs
    left = (1 - entry.share) / entry.share
    hours = left * entry.planned_hours * entry.tally.factor
    rest = replace(
        legs[0],
        start=entry.end,
        distance=left * entry.distance,
        planned_hours=hours,
        expected_hours=hours,
        mishap=0.0,
        rolled=True,
        fuel_burnt=0,
        toll=0.0,
    )
    return (rest, *legs[1:])


def rest_of_voyage(campaign: Campaign, ship: Ship) -> ShipTrip | None:
    """From where the ship is now. Once it has arrived, that is the trip's only stop."""
    voyage, place = last_voyage(campaign, ship), campaign.ships.get(ship.id, ship).place
    if not voyage or not place:
        return None
    trip = onward(voyage.trip, place, voyage.legs[: voyage.at])
    legs = _legs_ahead(campaign, voyage)
    if len(trip.stops) < 2:
        return ShipTrip(trip)
    joins = legs and (spot(legs[0].start), spot(legs[-1].end)) == (spot(place), spot(trip.stops[-1].place))
    return ShipTrip(trip, Route(start=place, legs=legs) if joins else None)


def trip_of(campaign: Campaign, ship: Ship) -> ShipTrip | None:
    if not (record := next_trip(campaign, ship)):
        return rest_of_voyage(campaign, ship)
    place = campaign.ships.get(ship.id, ship).place
    if record.from_ship and place and not starts_at(record.trip, place):
        return ShipTrip(with_start(record.trip, place), None, record.prefer, record.true_map)
    return ShipTrip(record.trip, record.route, record.prefer, record.true_map)


def _earlier(campaign: Campaign, ship: Ship, trip: Trip) -> tuple[str, ...]:
    """Any trip from a ship under way goes on from its voyage. From one that stopped short, the same trip."""
    voyage, rest = last_voyage(campaign, ship), rest_of_voyage(campaign, ship)
    if not (voyage and rest and starts_at(trip, rest.trip.stops[0].place)):
        return ()
    return (*voyage.trip.earlier, voyage.id) if not voyage.over or same_goal(trip, rest.trip) else ()


def with_port_days(campaign: Campaign, ship: Ship, route: Route) -> Route:
    """To plan again at a star on the way does not spare the ship the days in port that are due there."""
    return _with_days_of(rest_of_voyage(campaign, ship), route)


def _with_days_of(rest: ShipTrip | None, route: Route) -> Route:
    if not (rest and rest.route and route.legs and spot(route.start) == spot(rest.route.start)):
        return route
    first, hours = route.legs[0], rest.route.legs[0].port_hours
    if first.port_hours or not hours:
        return route
    first = replace(
        first,
        port_hours=hours,
        planned_hours=first.planned_hours + hours,
        expected_hours=first.expected_hours + hours,
    )
    return replace(route, legs=(first, *route.legs[1:]))


def situated(campaign: Campaign, plan: Plan) -> Plan:
    """The plan with its ship's departure, the voyages that it goes on from, and any days due in port."""
    trip = replace(plan.trip, earlier=_earlier(campaign, plan.ship, plan.trip))
    if trip.earlier:
        waiting = partial(_with_days_of, rest_of_voyage(campaign, plan.ship))
        options, others = tuple(map(waiting, plan.options)), tuple(map(waiting, plan.others))
        plan = replace(plan, route=waiting(plan.route), options=options, others=others)
    return replace(plan, trip=trip, departs=timeline.departure(campaign, plan.ship)[1])


def flown(campaign: Campaign, shown: Campaign, trip: Trip) -> list[LogEntry]:
    """The legs that are behind the ship on a situated plan's trip, as the log of `shown` tells them."""
    if not trip.earlier:
        return []
    legs = (entry for entry in campaign.log.values() if entry.voyage in trip.earlier and entry.kind == "leg")
    return sorted((shown.log[leg.id] for leg in legs if leg.id in shown.log), key=lambda leg: leg.number)
