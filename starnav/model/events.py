"""Things that happen on a date, whatever the ships do."""

from collections.abc import Mapping

from starnav.model.base import Hours, Public
from starnav.model.chart import Feature, Place


class CalendarEvent(Feature, frozen=True, kw_only=True):
    """The crew knows of one that is not secret, even ahead of time."""

    at: Public[Hours] = 0.0  # a calendar hour
    place: Public[Place | None] = None  # the crew's copy has none, where it is a star that they do not know


def events_between(events: Mapping[str, CalendarEvent], since: float, until: float) -> list[CalendarEvent]:
    """Those that fall due as the calendar moves from `since` on to `until`, earliest first."""
    due = (event for event in events.values() if since < event.at <= until)
    return sorted(due, key=lambda event: (event.at, event.name, event.id))
