"""The stars that a ship has come to, and what the GM should know at each."""

from collections.abc import Iterator
from typing import NamedTuple

from starnav.model import CalendarEvent, Campaign, Star
from starnav.model.calendar import day_of
from starnav.model.entries import entries_of
from starnav.model.tracks import log_of
from starnav.model.voyage import LogEntry
from starnav.pages.page import events_at


class Arrival(NamedTuple):
    entry: LogEntry  # of the leg that ended there
    star: Star
    due: list[CalendarEvent]  # those there since the ship last left it, up to the end of the day
    has_news: bool  # its page has more than the chart does: notes, entries, or events that are not over


def arrives_at(entry: LogEntry) -> str | None:
    """The id of the star at which a leg ended, even if the ship was bound for another."""
    if entry.kind != "leg" or entry.fate == "lost" or not entry.end:
        return None
    return None if entry.start and entry.start.star == entry.end.star else entry.end.star


def arrivals(campaign: Campaign, ship: str, voyage: str) -> Iterator[Arrival]:
    """Those of one voyage, in order. Give it the true map: they are for the GM."""
    left: dict[str, float] = {}  # by star: the hour at which the ship last set out from it
    for entry in log_of(campaign, ship):
        if entry.kind == "leg" and entry.start and entry.start.star:
            left[entry.start.star] = entry.began
        if entry.voyage == voyage and (star := campaign.stars.get(arrives_at(entry) or "")):
            since = left.get(star.id)
            fresh = [event for event in events_at(campaign, star.id) if since is None or event.at > since]
            due = [event for event in fresh if day_of(event.at) <= day_of(entry.ended)]
            written = star.notes.strip() or star.gm_notes.strip() or entries_of(campaign.entries, star.id)
            yield Arrival(entry, star, due, has_news=bool(written or fresh))
