"""What the planner is asked, as one value that a background job can hold."""

from typing import NamedTuple

from starnav import routing
from starnav.model import (
    Campaign,
    Ship,
    Trip,
    player_view,
)
from starnav.routing.trip.stored_trips import as_it_stands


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
        return routing.Planner(chart, self.ship, self.departs), as_it_stands(chart, self.trip)
