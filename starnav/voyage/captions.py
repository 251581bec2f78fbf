"""The words round the players' map: the ship, its state, the events. Each is given the players' view."""

import math
import textwrap
from collections.abc import Sequence

from starnav.model import CalendarEvent, Campaign, Route, Ship, words
from starnav.model.events import events_between
from starnav.model.tracks import log_of
from starnav.rules import book_of
from starnav.rules.traits import jumps
from starnav.voyage import status

MOST_EVENTS = 3


def crew_ship(known: Campaign) -> Ship:
    """The active ship, unless the GM is busy with a rival."""
    crews = [ship for ship in known.ships.values() if ship.crew]
    return known.ship if known.ship.crew else min(crews, key=lambda ship: ship.id, default=known.ship)


def ship_text(known: Campaign) -> str:
    ship = crew_ship(known)
    if not ship.place and not known.log:
        return ship.name
    return f"{ship.name or 'The ship'} {status.whereabouts(known, ship)}"


def condition_text(known: Campaign) -> str:
    return "  ·  ".join(status.condition(known, crew_ship(known))) if known.ships else ""


def route_text(known: Campaign, route: Route | None) -> str:
    if not route or not route.legs:
        return ""
    figures = (
        jumps(book_of(known.settings), len(route.legs)),
        words.distance(route.distance, known.settings),
        words.duration(route.expected_hours),
    )
    return f"{route.start.name} → {route.legs[-1].end.name}  ·  {'  ·  '.join(figures)}"


def _listed(known: Campaign, caption: str, events: Sequence[CalendarEvent]) -> str:
    texts = [
        textwrap.shorten(status.event_text(known, e), 100, placeholder="…") for e in events[:MOST_EVENTS]
    ]
    if len(events) > MOST_EVENTS:
        texts.append(f"{len(events) - MOST_EVENTS:,} more")
    return f"{caption}: {'  ·  '.join(texts)}" if texts else ""


def events_text(known: Campaign) -> str:
    """Those that fell due in the last day or on the leg that ended in it, and the next few."""
    now = known.settings.now
    since = now - 24
    for entry in log_of(known, crew_ship(known).id)[-1:]:
        if since < entry.ended <= now:
            since = min(since, entry.began)
    lines = (
        _listed(known, "Fell due", events_between(known.events, since, now)),
        _listed(known, "Coming", events_between(known.events, now, math.inf)),
    )
    return "\n".join(filter(None, lines))
