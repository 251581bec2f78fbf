"""What a screen that the players watch may show, beyond their view of the campaign.

A route, a trip and the framing of the map are not in a campaign, so `player_view` cannot sift them.
"""

from collections.abc import Iterable
from itertools import chain

from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import Feature, Place, Star
from starnav.model.plan import Plan, Trip
from starnav.model.secrecy.ships import future_entries, is_astray
from starnav.model.ship import Ship


def _hides(before: object, after: object) -> bool:
    if isinstance(before, Star) and isinstance(after, Star) and before.surveyed and not after.surveyed:
        return True
    return isinstance(before, Feature) and isinstance(after, Feature) and after.secret and not before.secret


def hides_something(change: Change) -> bool:
    """Whether something that the crew knew has become a secret, so that a route may now give it away."""
    return any(_hides(before, after) for _, before, after in change.deltas)


def gives_ship_away(known: Campaign, plan: Plan) -> bool:
    """Whether a plan tells where a rival is bound, or where a ship lies that has lost its bearings."""
    ship = known.ships.get(plan.ship.id)
    return bool(ship and (not ship.crew or (not ship.place and not plan.route.start.star and known.log)))


def starts_astray(campaign: Campaign, plan: Plan) -> bool:
    """Whether a plan sets out from where a diversion has left a ship, which the crew cannot know yet."""
    berths = [ship.place for ship in campaign.ships.values() if ship.place and is_astray(campaign, ship)]
    return _position(plan.route.start) in map(_position, berths)


def _position(place: Place) -> tuple[float, float, float]:
    return place.x, place.y, place.z


def _is_hidden(campaign: Campaign, ship: Ship) -> bool:
    """Whether the crew is not to know where the ship's log leaves it."""
    return ship.secret or is_astray(campaign, ship) or bool(future_entries(campaign, ship))


def may_show_plan(known: Campaign, plan: Plan) -> bool:
    """Whether a plan can be drawn as it is on `known`, the players' view."""
    if plan.true_map or plan.ship.secret or gives_ship_away(known, plan):
        return False
    return all(place.star is None or place.star in known.stars for place in plan.route.places)


def jump_may_point_to_secret(
    campaign: Campaign, known: Campaign, targets: Iterable[str], plan: Plan | None, *, route_shown: bool
) -> bool:
    """Whether the players' map must not follow a jump of the GM's.

    The GM's map jumps to the ship, to the plan's route, and to `targets`: the ids of what is selected or
    was searched for. `route_shown` says whether the players have that route on their own map.
    """
    if _is_hidden(campaign, campaign.ship) or (plan and not route_shown):
        return True
    stops = [place.star for place in plan.route.places if place.star] if plan else []
    return not all(map(known.get, chain(targets, stops)))


def secret_stops(campaign: Campaign, trip: Trip) -> list[Star]:
    """The stops that the crew does not know of. They know where their own ship is, if only as a point."""
    here = None if _is_hidden(campaign, campaign.ship) else campaign.ship.place
    ids = dict.fromkeys(stop.place.star or "" for stop in trip.stops)
    stars = [campaign.stars[key] for key in ids if key in campaign.stars]
    return [star for star in stars if star.secret and not (here and here.star == star.id)]


def telling_stops(campaign: Campaign, trip: Trip) -> list[bool]:
    """For each stop, whether it would show the players a secret star, a hidden ship, or a rival's plans."""
    if not campaign.ship.crew and not campaign.ship.secret:
        return [True] * len(trip.stops)
    stars = {star.id for star in secret_stops(campaign, trip)}
    berths = [ship.place for ship in campaign.ships.values() if ship.place and _is_hidden(campaign, ship)]
    adrift = {_position(place) for place in berths if not place.star}
    places = [stop.place for stop in trip.stops]
    return [place.star in stars if place.star else _position(place) in adrift for place in places]
