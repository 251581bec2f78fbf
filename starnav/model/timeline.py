"""The campaign's one timeline: where each ship is at any hour, and what is on the map then.

`settings.now` is today, and follows the ships that carry the crew. Any other ship may be rolled ahead of
it. `Ship.place` is where a ship's log leaves it, so ask `position` where it is on a date.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from starnav.model.campaign import Campaign
from starnav.model.chart import Hazard, Lane, Place
from starnav.model.places import current, partway
from starnav.model.ship import Ship
from starnav.model.table import Derived, Table
from starnav.model.tracks import Stretch, log_of, track
from starnav.model.voyage import LogEntry

Dated = TypeVar("Dated", Hazard, Lane)
_Views = dict[frozenset[str], Table[Any]]  # a table without those ids
_VIEWS_KEPT = 4  # today's, a departure's, and a date or two that the GM is looking at


class MapChange(NamedTuple):
    at: float
    feature: Hazard | Lane
    begins: bool  # or else it ends


def carries_crew(ship: Ship) -> bool:
    """Whether the calendar follows it. Never a secret ship, or the date would move with nothing to show."""
    return ship.crew and not ship.secret


def position(campaign: Campaign, ship: Ship, hour: float) -> Place | None:
    """Where a ship was, is or will be, as far as it has been rolled. None if it is not on the map."""
    ship = campaign.ships.get(ship.id, ship)
    place = ship.place
    if not (carries_crew(ship) and hour >= campaign.settings.now):
        for later, stretch in enumerate(reversed(track(campaign, ship.id))):
            if hour >= stretch.ended:
                # Only the ship itself knows of a move by hand since its last entry.
                place = (stretch.end or place) if later else place
                break
            place = stretch.start or place
            if hour > stretch.began:
                place = along(campaign, stretch, hour) or place
                break
    return place and current(campaign, place)


def along(campaign: Campaign, stretch: Stretch, hour: float) -> Place | None:
    """The point reached at an hour within a stretch. None for a stay."""
    if not stretch.start or not stretch.towards or stretch.start == stretch.towards:
        return None
    a, b = current(campaign, stretch.start), current(campaign, stretch.towards)
    share = (hour - stretch.began) / (stretch.ended - stretch.began)
    return partway(campaign, a, b, share)


def logged_until(campaign: Campaign, ship: Ship) -> float | None:
    """The hour at which the ship's log ends. None if it has no log."""
    stretches = track(campaign, ship.id)
    return stretches[-1].ended if stretches else None


def untold(campaign: Campaign, ship: str) -> list[LogEntry]:
    """The entries whose true dates and places the crew has yet to learn."""
    return [entry for entry in log_of(campaign, ship) if entry.reckoned is not None]


def unnoticed_hours(campaign: Campaign, ship: str) -> float:
    """How far the true date has run ahead of this crew's reckoning; below zero if they are in the past."""
    return sum(entry.outside_hours - entry.ship_hours for entry in untold(campaign, ship))


def departure(campaign: Campaign, ship: Ship) -> tuple[Place | None, float]:
    """Where and when the ship is next free to start a plan. Give it the true map, not a view of it.

    In mid-jump, a leg counts once its dice are done. So an interrupted ship is at the interruption, and one
    between two dice is still at the start of its leg, at the hour when that began.

    A crew that is not under way leaves today. Any other ship leaves on the date that the GM gave it, or
    else today, but never before the end of what has been rolled for it.
    """
    ship = campaign.ships.get(ship.id, ship)
    voyage, now = campaign.voyage_of(ship), campaign.settings.now
    if voyage and not voyage.over:
        hour = min(voyage.clock, now) if carries_crew(ship) else voyage.clock
    elif carries_crew(ship):
        hour = now
    else:
        hour = now if not voyage or voyage.leaves is None else voyage.leaves
        if (logged := logged_until(campaign, ship)) is not None:
            hour = max(hour, logged)
    return ship.place and current(campaign, ship.place), hour


def under_way(campaign: Campaign, ship: Ship) -> bool:
    """Whether the ship has set out by today, and has not yet come to the end of its voyage."""
    voyage, now = campaign.voyage_of(ship), campaign.settings.now
    if voyage and not voyage.over and (carries_crew(ship) or voyage.began <= now):
        return True
    if carries_crew(ship):
        return False
    stretches = track(campaign, ship.id)
    begun = {stretch.entry.voyage for stretch in stretches if stretch.began <= now} - {""}
    return any(stretch.ended > now and stretch.entry.voyage in begun for stretch in stretches)


def in_force(feature: Hazard | Lane, hour: float) -> bool:
    """From the hour at which it begins, up to but not at the one at which it ends."""
    begun = feature.begins is None or feature.begins <= hour
    return begun and (feature.ends is None or hour < feature.ends)


def _patch_dated(old: dict[str, Any], edits: Mapping[str, Any]) -> dict[str, Any]:
    kept = {key: feature for key, feature in old.items() if key not in edits}
    return kept | {key: f for key, f in edits.items() if f and (f.begins is not None or f.ends is not None)}


def _patch_views(views: _Views, edits: Mapping[str, Any]) -> _Views:
    return {
        out: view.updated({key: feature for key, feature in edits.items() if key not in out})
        for out, view in views.copy().items()
    }


_dated: Derived[Any, dict[str, Any]] = Derived(lambda table: _patch_dated({}, table), _patch_dated)
_views: Derived[Any, _Views] = Derived(lambda table: {}, _patch_views)


def not_in_force(table: Table[Dated], hour: float) -> frozenset[str]:
    """The ids of those that have ended by that hour, or are yet to begin."""
    return frozenset(key for key, feature in _dated(table).items() if not in_force(feature, hour))


def _in_force_only(table: Table[Dated], hour: float) -> Table[Dated]:
    if not (out := not_in_force(table, hour)):
        return table
    views = _views(table)
    if (view := views.get(out)) is None:
        view = table.updated(dict.fromkeys(out))
        view.memo.pop(_views, None)  # or each view would keep all the others alive
        for oldest in list(views)[: 1 - _VIEWS_KEPT]:
            views.pop(oldest, None)
        views[out] = view
    return view


def map_as_of(campaign: Campaign, hour: float) -> Campaign:
    """With only the hazards and lanes in force at that hour. The date and the ships stay as they are."""
    hazards, lanes = _in_force_only(campaign.hazards, hour), _in_force_only(campaign.lanes, hour)
    if hazards is campaign.hazards and lanes is campaign.lanes:
        return campaign
    return dataclasses.replace(campaign, hazards=hazards, lanes=lanes)


def as_of(campaign: Campaign, hour: float) -> Campaign:
    """The campaign at that hour, to look at or to plan on. Never build an edit or another date on it.

    The log and the events stay whole. A table in which nothing differs is the very same table.
    """
    moved = {
        key: replace(ship, place=place)
        for key, ship in campaign.ships.items()
        if (place := position(campaign, ship, hour)) != (ship.place and current(campaign, ship.place))
    }
    then = map_as_of(campaign, hour)
    if moved:
        then = dataclasses.replace(then, ships=campaign.ships.updated(moved))
    if hour != campaign.settings.now:
        then = dataclasses.replace(then, settings=replace(campaign.settings, now=hour))
    return then


def changes_between(campaign: Campaign, since: float, until: float) -> list[MapChange]:
    """The hazards and lanes that begin or end after `since` and no later than `until`, earliest first."""
    changes = (
        MapChange(at, feature, begins)
        for feature in (*_dated(campaign.hazards).values(), *_dated(campaign.lanes).values())
        for at, begins in ((feature.begins, True), (feature.ends, False))
        if at is not None and since < at <= until
    )
    return sorted(changes, key=lambda change: (change.at, change.feature.id))
