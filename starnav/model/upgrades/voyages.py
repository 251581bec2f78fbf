"""Ships and voyages from before a campaign had one timeline."""

import math
from typing import Any


def choose_crew(settings: dict[str, Any], ships: list[dict[str, Any]]) -> None:
    """The active ship is the crew's, unless it is secret. A file that says which is which is believed."""
    if not ships or any("crew" in ship for ship in ships):
        return
    by_id = sorted(ships, key=lambda ship: str(ship.get("id", "ship")))
    active = next((ship for ship in by_id if ship.get("id", "ship") == settings.get("active_ship")), by_id[0])
    for ship in ships:
        ship["crew"] = ship is active and not ship.get("secret")


def settle_clocks(settings: dict[str, Any], voyages: list[dict[str, Any]]) -> None:
    """A voyage under way kept its date as a distance behind the calendar. Now it keeps the date itself."""
    for voyage in voyages:
        hours = settings.get("now", 0.0), voyage.pop("behind", 0.0), voyage.get("clock", 0.0)
        if voyage.get("over") or not all(isinstance(hour, int | float) for hour in hours):
            continue  # the reader refuses what is no number, and says where
        now, behind, clock = hours
        if not math.isclose(clock, now - behind):  # they differ where a script has moved the calendar
            voyage["clock"] = now - behind
