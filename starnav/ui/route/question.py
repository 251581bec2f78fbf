"""What the planner is asked, as one value that a background job can hold."""

from typing import NamedTuple

from msgspec.structs import replace

from starnav import routing
from starnav.model import (
    Campaign,
    Ship,
    Trip,
    player_view,
)
from starnav.model.places import current
from starnav.rules import book_of


class Question(NamedTuple):
    """Everything that a job needs. It is immutable, so the GM can go on editing."""

    campaign: Campaign  # the true one
    ship: Ship
    trip: Trip
    true_map: bool
    departs: float

    @property
    def chart(self) -> Campaign:
        return self.campaign if self.true_map else player_view(self.campaign)

    def planner_and_trip(self) -> tuple["routing.Planner", Trip]:
        """A planner for the chosen map, and the trip as it stands on that map."""
        chart = self.chart
        ways = book_of(chart.settings).ways  # a leg that was fixed to another book's way is free again
        stops = tuple(
            replace(stop, place=current(chart, stop.place), space=stop.space if stop.space in ways else None)
            for stop in self.trip.stops
        )
        # What was deleted, or is secret, cannot be avoided; it stays in the trip in case it comes back.
        avoid = tuple(name for name in self.trip.avoid if routing.can_avoid(chart, name))
        return routing.Planner(chart, self.ship, self.departs), replace(self.trip, stops=stops, avoid=avoid)
