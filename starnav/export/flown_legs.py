"""The legs of an itinerary that are behind the ship, as the log tells them."""

from collections.abc import Callable, Sequence
from typing import Any

from starnav.export.handout import Cell, Text, cell
from starnav.model import Campaign
from starnav.model.plan import Refuel
from starnav.model.voyage import LogEntry
from starnav.model.words import distance, duration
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
        "result": log.result(campaign.settings, entry),
    }


def refuellings(campaign: Campaign, flown: Sequence[LogEntry]) -> dict[str, list[Refuel]]:
    """By the ids of those legs that had any: the fuel that the ship took on since its leg before."""
    wanted, found, taken = {entry.id for entry in flown}, {}, []
    entries = [entry for entry in campaign.log.values() if entry.ship == flown[0].ship] if flown else []
    for entry in sorted(entries, key=lambda entry: entry.number):
        if entry.refuel:
            taken.append(entry.refuel)
        if entry.kind == "leg":
            if taken and entry.id in wanted:
                found[entry.id] = taken
            taken = []
    return found


def cells(campaign: Campaign, entry: LogEntry, date: DateText) -> dict[str, Cell]:
    """By the keys of the columns of the table of legs."""
    leg = record(campaign, entry, date)
    texts = {
        "number": ["✓"],
        "leg": [f"{leg['from']} → {leg['to']}"],
        "departs": [leg["departs"]],
        "arrives": [leg["arrives"]],
        "length": [distance(entry.distance, campaign.settings), duration(entry.outside_hours)],
        "course": [f"Flown: {leg['result']}"],
    }
    return {key: cell(*(Text(line, "muted") for line in lines)) for key, lines in texts.items()}
