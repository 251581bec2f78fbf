"""What the crew knows of each ship: nothing of its future, and not where a diversion has left it."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from msgspec.structs import replace

from starnav.model.campaign import Campaign
from starnav.model.ship import Ship, restored
from starnav.model.timeline import carries_crew, position
from starnav.model.tracks import log_of, still_to_come
from starnav.model.voyage import LogEntry


def future_entries(campaign: Campaign, ship: Ship) -> list[LogEntry]:
    """What has been rolled ahead. A crew's own log is all in their past, whatever the calendar says."""
    return [] if carries_crew(ship) else still_to_come(campaign, ship.id, campaign.settings.now)


def entries_astray(campaign: Campaign, ship: Ship) -> Sequence[LogEntry]:
    """The entries from a diversion on, until the crew next fixes their position at a star."""
    untold = list(takewhile(lambda entry: entry.reckoned is not None, reversed(log_of(campaign, ship.id))))
    return list(dropwhile(lambda entry: entry.fate != "diverted", reversed(untold)))


def is_astray(campaign: Campaign, ship: Ship) -> bool:
    """Whether a diversion has left the ship in empty space, and the crew cannot tell where."""
    if not ship.place or ship.place.star:
        return False
    astray = entries_astray(campaign, ship)
    return bool(astray) and ship.place != astray[0].spot


def ship_today(campaign: Campaign, ship: Ship) -> Ship:
    """Where it is today, with the fuel that it has today, and without the harm that is yet to come to it."""
    now, future = campaign.settings.now, future_entries(campaign, ship)
    if not future:
        return replace(ship, place=None) if is_astray(campaign, ship) else ship
    for entry in sorted(future, key=lambda entry: entry.number, reverse=True):
        ship = restored(ship, entry.overwrote)
    return replace(
        ship,
        place=position(campaign, ship, now),
        hull=max(ship.hull + sum(entry.hull_damage for entry in future), 0),
        engine_damage=max(ship.engine_damage - sum(entry.engine_damage for entry in future), 0),
        # Rounded, since what is left of a sum would tell of its parts.
        crew_hours=max(0.0, round(ship.crew_hours - sum(entry.ship_hours for entry in future), 6)),
        charts_dated=None if ship.charts_dated is None or ship.charts_dated > now else ship.charts_dated,
    )
