"""Adding, placing and removing ships."""

from itertools import count

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model.base import new_id
from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import Place
from starnav.model.editing.features import named
from starnav.model.secrecy.ships import future_entries
from starnav.model.ship import Ship
from starnav.model.timeline import carries_crew


def chosen(campaign: Campaign, key: str) -> Change:
    return campaign.edit("Choose the ship", [replace(campaign.settings, active_ship=key)])


def added(campaign: Campaign, like: Ship, label: str) -> Change:
    """A new ship, which becomes the active one. It has no crew while another ship carries them."""
    taken, stem = {ship.name for ship in campaign.ships.values()}, like.name or "Ship"
    name = next(name for n in count(1) if (name := f"{stem} {n}" if n > 1 else stem) not in taken)
    crew = like.crew and not any(map(carries_crew, campaign.ships.values()))
    ship = replace(like, id=new_id(), name=name, crew=crew)
    return campaign.edit(label, [ship, replace(campaign.settings, active_ship=ship.id)])


def removed(campaign: Campaign, ship: Ship) -> Change:
    """Its voyage goes with it. Its log stays."""
    return campaign.edit(f"Delete {named(campaign, [ship])}", delete=[ship.id])


def placed(campaign: Campaign, ship: Ship, place: Place | None) -> Ship:
    if (voyage := campaign.voyage_of(ship)) and not voyage.over:
        raise StarnavError(
            f"{named(campaign, [ship])} is under way. End its voyage before you move it by hand."
        )
    _refuse_if_rolled_ahead(campaign, ship)
    return replace(ship, place=place)


def crewed(campaign: Campaign, ship: Ship, *, crew: bool) -> Ship:
    if crew:
        _refuse_if_rolled_ahead(campaign, ship)
    return replace(ship, crew=crew)


def _refuse_if_rolled_ahead(campaign: Campaign, ship: Ship) -> None:
    if future_entries(campaign, ship):
        raise StarnavError(
            f"{named(campaign, [ship])} has been rolled past today. "
            "Move the calendar on, or take back what is still to come in the Voyage panel."
        )
