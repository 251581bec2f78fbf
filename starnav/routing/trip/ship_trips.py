"""Each ship's own trip: what is left of its voyage, or the one that it is about to set out on.

These read the true campaign, since the players' view holds neither voyages nor saved routes.
"""

from typing import NamedTuple

from msgspec.structs import replace

from starnav.model import Campaign, Leg, Route, SavedRoute, Ship, Trip
from starnav.model.plan import Prefer
from starnav.model.voyage import Voyage
from starnav.routing.trip.trip_edits import onward, spot


class ShipTrip(NamedTuple):
    trip: Trip  # what is still to be flown
    route: Route | None = None  # where the way is settled; its figures may be old
    prefer: Prefer = "balanced"  # where it is not
    true_map: bool = False


def _next_id(ship: Ship) -> str:
    return f"starnav:trip:{ship.id}"


def _latest(campaign: Campaign, ship: Ship) -> str:
    voyage = campaign.voyage_of(ship)
    return voyage.id if voyage else ""


def next_trip(campaign: Campaign, ship: Ship) -> SavedRoute | None:
    """The trip that was set for a ship in port. It lapses when the ship sets out."""
    record, voyage = campaign.routes.get(_next_id(ship)), campaign.voyage_of(ship)
    in_port = not voyage or voyage.over
    return record if record and in_port and record.follows == _latest(campaign, ship) else None


def keeping(campaign: Campaign, ship: Ship, wanted: ShipTrip) -> SavedRoute:
    """The record that makes this the next trip of a ship in port."""
    return SavedRoute(id=_next_id(ship), ship=ship.id, follows=_latest(campaign, ship), **wanted._asdict())


def _legs_ahead(campaign: Campaign, voyage: Voyage) -> tuple[Leg, ...]:
    """A ship that waits at an interruption has the dice of that leg behind it."""
    legs, entry = voyage.legs[voyage.at :], campaign.log.get(voyage.halted or "")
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
    )
    return (rest, *legs[1:])


def rest_of_voyage(campaign: Campaign, ship: Ship) -> ShipTrip | None:
    """From where the ship is now. Once it has arrived, that is the trip's only stop."""
    voyage, place = campaign.voyage_of(ship), campaign.ships.get(ship.id, ship).place
    if not voyage or not place:
        return None
    trip = onward(voyage.trip, place, voyage.legs[: voyage.at])
    legs = _legs_ahead(campaign, voyage)
    if len(trip.stops) < 2:
        return ShipTrip(trip)
    joins = legs and (spot(legs[0].start), spot(legs[-1].end)) == (spot(place), spot(trip.stops[-1].place))
    return ShipTrip(trip, Route(start=place, legs=legs) if joins else None)


def trip_of(campaign: Campaign, ship: Ship) -> ShipTrip | None:
    if record := next_trip(campaign, ship):
        return ShipTrip(record.trip, record.route, record.prefer, record.true_map)
    return rest_of_voyage(campaign, ship)
