"""What a plan depends on, so that it is made again when that changes and at no other time."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from starnav import routing
from starnav.model import (
    Campaign,
    Change,
    Hazard,
    Lane,
    Record,
    Settings,
    Ship,
    Star,
    Territory,
    Trip,
    player_view,
)
from starnav.model.places import current

_CHARTED = (Star, Lane, Hazard, Territory)
_LOOKS = {"notes": "", "gm_notes": "", "color": "", "body": "G", "facts": ()}
_MANY = 500  # entries; looking through more would cost more than planning does


def _bearing(record: Record | None, true_map: bool) -> Record | None:
    if not isinstance(record, _CHARTED) or (record.secret and not true_map):
        return None
    return replace(record, **{key: blank for key, blank in _LOOKS.items() if hasattr(record, key)})


def moves_routes(change: Change, true_map: bool) -> bool:
    if len(change.deltas) > _MANY:
        return change.touches(*_CHARTED)
    return any(_bearing(before, true_map) != _bearing(after, true_map) for _, before, after in change.deltas)


def terms(settings: Settings, ship: Ship) -> tuple[Any, ...]:
    """All of the settings and the ship that can change a leg's figures."""
    age = None if ship.charts_dated is None else settings.now - ship.charts_dated
    rules = settings.grid, settings.spaces, settings.stack_hazards, settings.gm_d20, settings.hard_gm
    drives = ship.drive, ship.range, ship.spaces, ship.drive_damage, ship.drive_dead, ship.fold_years
    return *rules, settings.house, *drives, ship.archaic, ship.size, ship.save, ship.pilot, ship.extra, age


class Question(NamedTuple):
    """Everything that a job needs. It is immutable, so the GM can go on editing."""

    campaign: Campaign  # the true one
    ship: Ship
    trip: Trip
    true_map: bool

    @property
    def chart(self) -> Campaign:
        return self.campaign if self.true_map else player_view(self.campaign)

    def planner_and_trip(self) -> tuple["routing.Planner", Trip]:
        """A planner for the chosen map, and the trip as it stands on that map."""
        chart = self.chart
        stops = tuple(replace(stop, place=current(chart, stop.place)) for stop in self.trip.stops)
        # What was deleted, or is secret, cannot be avoided; it stays in the trip in case it comes back.
        avoid = tuple(name for name in self.trip.avoid if routing.can_avoid(chart, name))
        return routing.Planner(chart, self.ship), replace(self.trip, stops=stops, avoid=avoid)
