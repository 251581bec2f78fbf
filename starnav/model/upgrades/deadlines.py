"""Format 1 counted a deadline in hours from departure. It is now a date."""

from typing import Any

Json = dict[str, Any]


def _date(trip: object, departs: object) -> None:
    if not isinstance(trip, dict) or not isinstance(departs, int | float):
        return  # the reader says what is wrong with it
    if "deadline_hours" in trip:
        hours = trip.pop("deadline_hours")
        trip["by"] = departs + hours if type(hours) in (int, float) else hours


def date_deadlines(settings: Json, voyages: list[Json], routes: list[Json]) -> None:
    """A voyage's deadline ran from when it began, and a saved route's from today."""
    for voyage in voyages:
        _date(voyage.get("trip"), voyage.get("began", 0.0))
    for route in routes:
        _date(route.get("trip"), settings.get("now", 0.0))
