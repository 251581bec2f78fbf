"""A ship's tank on the day: where it can be filled, and whether the ship can go on."""

from typing import NamedTuple

from starnav.model import Campaign, Course, Place, Ship, timeline
from starnav.model.places import distance
from starnav.model.words import counted
from starnav.routing.trip.ship_trips import is_lost
from starnav.rules import Rules
from starnav.rules.faults import BookError
from starnav.rules.fuel import Source, Tank


class Call(NamedTuple):
    """What a ship does at a star before it leaves."""

    port_hours: float = 0.0
    source: Source | None = None
    amount: int = 0


def sources_at(campaign: Campaign, tank: Tank | None, place: Place | None) -> tuple[Source, ...]:
    """There are none in empty space."""
    star = campaign.stars.get(place.star or "") if place else None
    return tank.sources_at(star.tags) if tank and star else ()


def filled(tank: Tank, amount: int, *, unrefined: bool) -> Ship:
    """Any unrefined fuel makes the whole tank unrefined, until it is empty."""
    tainted = (unrefined and not tank.purified) or (tank.unrefined and tank.aboard > 0)
    return tank.holding(tank.aboard + amount, unrefined=tainted)


def tank_text(tank: Tank | None) -> str:
    """ "Fuel 1 of 2 parsecs, unrefined". Empty in a book with no fuel."""
    if not tank:
        return ""
    quality = ", unrefined" if tank.unrefined and tank.aboard else ""
    return f"Fuel {tank.aboard:,} of {counted(tank.size, tank.unit)}{quality}"


def is_stranded(campaign: Campaign, ship: Ship) -> bool:
    """Whether it can neither take on fuel where its log leaves it, nor reach a star on what it has."""
    rules, place = Rules(campaign.settings, ship), ship.place
    tank, voyage = rules.sound_tank, campaign.voyage_of(ship)
    halted = campaign.log.get(voyage.halted or "") if voyage else None
    if halted and halted.fate == "stopped":
        return False  # the leg's fuel is burnt, and it can still be finished
    if is_lost(campaign, ship):
        return False
    if not tank or not place or tank.aboard == tank.size or sources_at(campaign, tank, place):
        return False
    if any(
        lane.hours is not None and place.star in ((lane.a,) if lane.one_way else (lane.a, lane.b))
        for lane in timeline.map_as_of(campaign, campaign.settings.now).lanes.values()
    ):
        return False
    others = (star for star in campaign.stars.values() if star.id != place.star)
    nearest = min((distance(campaign, place, star) for star in others), default=None)
    if nearest is None or not rules.spaces:
        return False
    try:
        return all(rules.burn(Course(distance=nearest, space=space)) > tank.aboard for space in rules.spaces)
    except BookError:  # the leg is barred, with that as its reason
        return False
