"""Ships and voyages from before a campaign had one timeline."""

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
        now, behind = settings.get("now", 0.0), voyage.pop("behind", 0.0)
        # Anything but numbers is left for the reader to refuse.
        if not voyage.get("over") and isinstance(now, int | float) and isinstance(behind, int | float):
            voyage["clock"] = now - behind
