"""What the commands print of today, and of the time that has just passed."""

from collections.abc import Iterator
from typing import Any

from starnav.model import CalendarEvent, Campaign, Ship, timeline
from starnav.model.calendar import date_text, moment_text
from starnav.model.events import events_between
from starnav.model.places import title
from starnav.voyage import status


def ships(campaign: Campaign) -> list[Ship]:
    return sorted(campaign.ships.values(), key=lambda ship: (ship.name, ship.id))


def _ship(campaign: Campaign, ship: Ship) -> dict[str, Any]:
    place = timeline.position(campaign, ship, campaign.settings.now)
    return {
        "name": ship.name,
        "crew": timeline.carries_crew(ship),
        "position": place and [place.x, place.y, place.z],
        "under_way": timeline.under_way(campaign, ship),
    }


def today(campaign: Campaign) -> dict[str, Any]:
    return {
        "now": campaign.settings.now,
        "date": date_text(campaign.settings, campaign.settings.now),
        "ships": [_ship(campaign, ship) for ship in ships(campaign)],
    }


def event_json(campaign: Campaign, event: CalendarEvent) -> dict[str, Any]:
    date = date_text(campaign.settings, event.at)
    return {"name": event.name, "at": event.at, "date": date, "secret": event.secret}


def passed(campaign: Campaign, since: float) -> dict[str, Any]:
    due = events_between(campaign.events, since, campaign.settings.now)
    return {"events_due": [event_json(campaign, event) for event in due]}


def lines(campaign: Campaign, since: float) -> Iterator[str]:
    settings = campaign.settings
    yield f"Today is {moment_text(settings, settings.now)}."
    for event in events_between(campaign.events, since, settings.now):
        yield f"Fell due: {status.event_text(campaign, event)}"
    for at, feature, begins in timeline.changes_between(campaign, since, settings.now):
        yield f"{'Began' if begins else 'Ended'}: {title(campaign, feature)}, {moment_text(settings, at)}"
    for ship in ships(campaign):
        yield f"{title(campaign, ship)}: {status.whereabouts(campaign, ship)}"
