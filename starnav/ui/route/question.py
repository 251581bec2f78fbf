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
from starnav.model.lookup import folded
from starnav.model.places import current
from starnav.rules import Book, book_of


def known_sources(book: Book, trip: Trip) -> tuple[str, ...] | None:
    """The keys of the trip's sources of fuel. A choice that was made under another book is no limit."""
    if not book.fuel or trip.fuel_sources is None:
        return None
    asked = set(map(folded, trip.fuel_sources))
    known = tuple(
        key for key, source in book.fuel.sources.items() if asked & {folded(key), folded(source.name)}
    )
    return known if known or not asked else None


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
        sources = known_sources(book_of(chart.settings), self.trip)
        trip = replace(self.trip, stops=stops, avoid=avoid, fuel_sources=sources)
        return routing.Planner(chart, self.ship, self.departs), trip
