"""The legs that a ship has behind it, in a line."""

from collections.abc import Sequence

from starnav.model import Campaign, Place
from starnav.model.calendar import date_text
from starnav.model.places import current
from starnav.model.voyage import LogEntry

_MOST_NAMED = 4


def places(campaign: Campaign, flown: Sequence[LogEntry]) -> list[Place]:
    """From where the ship set out, to where its last leg left it."""
    ends = [entry.start for entry in flown[:1]] + [entry.end for entry in flown]
    return [current(campaign, place) for place in ends if place]


def flown_text(campaign: Campaign, flown: Sequence[LogEntry]) -> str:
    """ "Flown since 3 Mar 3200: Aster → Mid → Nock". Empty with no legs."""
    if not (names := [place.name for place in places(campaign, flown)]):
        return ""
    way = names if len(names) <= _MOST_NAMED else [names[0], f"{len(names) - 2} stops", names[-1]]
    return f"Flown since {date_text(campaign.settings, flown[0].began)}: {' → '.join(way)}"
