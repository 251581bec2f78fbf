"""A trip that was stored earlier, on a map and under a book that may have changed since."""

from msgspec.structs import replace

from starnav.model import Campaign, Trip
from starnav.model.folding import folded
from starnav.model.places import current
from starnav.routing.trip.limits import can_avoid
from starnav.rules import Book, book_of


def known_sources(book: Book, trip: Trip) -> tuple[str, ...] | None:
    """A choice that was made under another book is no limit."""
    if not book.fuel or trip.fuel_sources is None:
        return None
    asked = set(map(folded, trip.fuel_sources))
    sources = book.fuel.sources
    known = tuple(key for key in sources if asked & {folded(key), folded(sources[key].name)})
    return known if known or not asked else None


def as_it_stands(chart: Campaign, trip: Trip) -> Trip:
    """Without the ways, the sources of fuel and the things to avoid that this map and its book lack."""
    book = book_of(chart.settings)
    stops = tuple(
        replace(stop, place=current(chart, stop.place), space=stop.space if stop.space in book.ways else None)
        for stop in trip.stops
    )
    avoid = tuple(name for name in trip.avoid if can_avoid(chart, name))
    return replace(trip, stops=stops, avoid=avoid, fuel_sources=known_sources(book, trip))
