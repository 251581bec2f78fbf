"""The legs of an itinerary that are behind the ship, as the log tells them."""

from collections.abc import Callable
from typing import Any

from starnav.export.handout import Cell, Text, cell
from starnav.model import Campaign
from starnav.model.voyage import LogEntry
from starnav.model.words import duration, parsecs
from starnav.voyage import log

DateText = Callable[[float], str]


def record(campaign: Campaign, entry: LogEntry, date: DateText) -> dict[str, Any]:
    return {
        "from": log.place_name(campaign, entry.start) if entry.start else "",
        "to": log.place_name(campaign, entry.end) if entry.end else "",
        "departs": date(entry.began),
        "arrives": date(entry.ended),
        "distance": entry.distance,
        "space": entry.space,
        "planned_hours": entry.planned_hours,
        "outside_hours": entry.outside_hours,
        "result": log.result(entry),
    }


def row(campaign: Campaign, entry: LogEntry, date: DateText) -> list[Cell]:
    """Under the columns of the itinerary's table of legs."""
    leg = record(campaign, entry, date)
    texts: tuple[list[str], ...] = (
        ["✓"],
        [f"{leg['from']} → {leg['to']}"],
        [leg["departs"]],
        [leg["arrives"]],
        [parsecs(entry.distance), duration(entry.outside_hours)],
        [f"Flown: {leg['result']}"],
        [],
        [],
        [],
    )
    return [cell(*(Text(line, "muted") for line in lines)) for lines in texts]
