"""Moving the calendar by hand, and giving a ship its date of departure."""

import math

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Delta, Ship, new_id, timeline
from starnav.model.calendar import MAX_HOURS, date_text
from starnav.model.change import merged
from starnav.model.places import title
from starnav.model.voyage import Voyage
from starnav.voyage.logbook import Logbook


def advanced(campaign: Campaign, hours: float) -> Change:
    """The calendar `hours` on, or below zero, back.

    The crew lives through the time. Under way they wait where they are, and their log says so.
    """
    now = campaign.settings.now
    if not math.isfinite(hours) or abs(now + hours) > max(MAX_HOURS, abs(now)):
        raise StarnavError("The calendar cannot move that far.")
    crews = filter(timeline.carries_crew, campaign.ships.values()) if hours > 0 else ()
    deltas: list[Delta] = []
    after = campaign
    for ship in sorted(crews, key=lambda ship: ship.id):
        logbook = Logbook(after, ship)
        if not logbook.under_way:
            logbook.put(replace(ship, crew_hours=ship.crew_hours + hours))
        elif logbook.clock >= now:  # one that is behind has its own legs to roll for this time
            logbook.note("Time passes", hours)
        deltas += logbook.change("").deltas
        after = logbook.campaign
    deltas += after.edit("", [replace(after.settings, now=now + hours)]).deltas
    return merged("Move the calendar on" if hours >= 0 else "Move the calendar back", deltas)


def leaving(campaign: Campaign, ship: Ship, hour: float | None) -> Change:
    """Have a ship without the crew set out next at that hour. With None, as soon as it is free."""
    voyage, name = campaign.voyage_of(ship), title(campaign, ship)
    if timeline.carries_crew(ship):
        raise StarnavError(f"{name} carries the crew, so it leaves today. Move the calendar on instead.")
    if voyage and not voyage.over:
        raise StarnavError(f"{name} has already set out. Stop its voyage first.")
    logged = timeline.logged_until(campaign, ship)
    if hour is not None and logged is not None and hour < logged:
        until = date_text(campaign.settings, logged, time=True)
        raise StarnavError(f"{name} cannot leave before {until}, where its log ends.")
    voyage = voyage or Voyage(id=new_id(), ship=ship.id, over=True)
    return campaign.edit("Set the departure", [replace(voyage, leaves=hour)])
