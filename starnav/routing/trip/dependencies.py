"""What a plan depends on, so that it is made again when that changes and at no other time.

Only what the planner never reads is listed. A new field or kind of record therefore counts until it is
added here: the worst that forgetting can do is plan once too often.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import cache
from operator import attrgetter

from starnav.model import (
    Backdrop,
    CalendarEvent,
    Change,
    EncounterTable,
    Entry,
    Feature,
    Label,
    Lane,
    Record,
    SavedRoute,
    Settings,
    Ship,
    Star,
    Territory,
)
from starnav.model.battle import Battle
from starnav.model.voyage import LogEntry, Voyage

UNREAD_KINDS = (Label, Backdrop, SavedRoute, Voyage, LogEntry, Battle, CalendarEvent, Entry, EncounterTable)
UNREAD_FIELDS: Mapping[type[Record], tuple[str, ...]] = {
    Feature: ("notes", "gm_notes"),
    Star: ("body", "shows_within", "faction_given", "facts"),
    Lane: ("name", "color"),
    Territory: ("color",),
    # The trip says where the ship starts, and its hull matters only to the forecast.
    Ship: (
        "id",
        "name",
        "secret",
        "pilot_name",
        "crew",
        "place",
        "hull",
        "full_hull",
        "engine_damage",
        "crew_hours",
    ),
    # The date counts only through the age of the ship's charts.
    Settings: (
        "name",
        "notes",
        "gm_notes",
        "active_ship",
        "now",
        "start_year",
        "start_day",
        "months",
        "date_format",
        "rules_draft",
        "shelved_rules",
    ),
}
_MANY = 500  # records in a change; looking through more would cost more than planning does


def fields_read(kind: type[Record]) -> list[str]:
    unread = {name for base, names in UNREAD_FIELDS.items() if issubclass(kind, base) for name in names}
    return [name for name in kind.__struct_fields__ if name not in unread]


@cache
def _reader(kind: type[Record]) -> Callable[[Record], Hashable]:
    return attrgetter("__class__", *fields_read(kind))


def _as_read(record: Record | None, *, true_map: bool) -> Hashable:
    """None for a record that is not part of the map that is planned on."""
    if record is None or isinstance(record, (*UNREAD_KINDS, Settings, Ship)):
        return None
    if isinstance(record, Feature) and record.secret and not true_map:
        return None
    return _reader(type(record))(record)


def moves_routes(change: Change, *, true_map: bool) -> bool:
    """Whether an edit to the map can change a plan. `ship_terms` covers the ship and the settings."""
    return len(change.deltas) > _MANY or any(
        _as_read(before, true_map=true_map) != _as_read(after, true_map=true_map)
        for _, before, after in change.deltas
    )


def _as_described(record: Record | None, *, true_map: bool) -> Hashable:
    if not isinstance(record, Star | Entry) or (record.secret and not true_map):
        return None
    return record.facts, record.body if isinstance(record, Star) else (record.name, record.of)


def moves_avoided(change: Change, *, true_map: bool) -> bool:
    """For a trip that avoids something, which it may do by a star's facts, kind or entries."""
    return any(
        _as_described(before, true_map=true_map) != _as_described(after, true_map=true_map)
        for _, before, after in change.deltas
    )


def ship_terms(settings: Settings, ship: Ship) -> Hashable:
    """It changes whenever an edit to either can change a plan."""
    chart_age = None if ship.charts_dated is None else settings.now - ship.charts_dated
    # A GM's own book can read any stat, the hull too, and can have others that age.
    own = (ship, settings.now) if settings.own_rules else ()
    return _reader(Settings)(settings), _reader(Ship)(ship), chart_age, own
