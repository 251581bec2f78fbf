"""Format 1 counted a deadline in hours from departure. It is now a date."""

from typing import Any


def date_deadlines(records: list[dict[str, Any]], departure_key: str, otherwise: object) -> None:
    """Each record's trip departs at the calendar hour under that key, or without one, at `otherwise`."""
    for record in records:
        trip = record.get("trip")
        if not isinstance(trip, dict):
            continue
        hours, departs = trip.get("deadline_hours"), record.get(departure_key, otherwise)
        if isinstance(hours, int | float) and isinstance(departs, int | float):
            trip["by"] = departs + hours
