"""Adding, placing and removing ships."""

from itertools import count

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model.base import new_id
from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import Place
from starnav.model.editing.features import named
from starnav.model.ship import Ship


def chosen(campaign: Campaign, key: str) -> Change:
    return campaign.edit("Choose the ship", [replace(campaign.settings, active_ship=key)])


def added(campaign: Campaign, like: Ship, label: str) -> Change:
    """A new ship, which becomes the active one."""
    taken, stem = {ship.name for ship in campaign.ships.values()}, like.name or "Ship"
    name = next(name for n in count(1) if (name := f"{stem} {n}" if n > 1 else stem) not in taken)
    ship = replace(like, id=new_id(), name=name)
    return campaign.edit(label, [ship, replace(campaign.settings, active_ship=ship.id)])


def removed(campaign: Campaign, ship: Ship) -> Change:
    """Its voyage goes with it. Its log stays."""
    return campaign.edit(f"Delete {named(campaign, [ship])}", delete=[ship.id])


def placed(campaign: Campaign, ship: Ship, place: Place | None) -> Ship:
    if (voyage := campaign.voyage_of(ship)) and not voyage.over:
        raise StarnavError(
            f"{named(campaign, [ship])} is under way. End its voyage before you move it by hand."
        )
    return replace(ship, place=place)
