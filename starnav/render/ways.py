"""How a rulebook's ways to travel look on the chart."""

from typing import NamedTuple

from starnav.model import Hazard, Settings
from starnav.model.chart import Space
from starnav.render.styles import Style
from starnav.rules import Book, book_of

_DASHES: dict[str, tuple[float, ...]] = {
    "solid": (),
    "dashed": (11, 5),
    "dotted": (3, 3),
    "dash-dot": (12, 4, 3, 4),
}


class WayLook(NamedTuple):
    """A leg's colour tells its risk, so its way is told by its dashes and by the band round it."""

    band: str = ""
    dashes: tuple[float, ...] = ()


USUAL_LOOK = WayLook()


def way_color(style: Style, book: Book, space: Space) -> str:
    if color := book.ways[space].color:
        return style.legible(color)
    return style.ways[(list(book.ways).index(space) - 1) % len(style.ways)]


def way_look(style: Style, book: Book, space: Space) -> WayLook:
    """A leg that was planned under another book looks like any other."""
    space = space if space in book.ways else book.main_way
    way = book.ways[space]
    banded = space != book.main_way or way.color
    return WayLook(way_color(style, book, space) if banded else "", _DASHES[way.line])


def layered_ways(settings: Settings) -> dict[Space, int]:
    """The ways that have a layer of their own in this campaign, each with its place in the book."""
    book = book_of(settings)
    used = set(book.campaign_ways(settings)) - {book.main_way, book.fallback_way}
    return {space: place for place, space in enumerate(book.ways) if space in used}


def beacon_ways(settings: Settings) -> list[Space]:
    """The campaign's ways to which a beacon makes a difference."""
    book = book_of(settings)

    def reads_beacon(space: Space) -> bool:
        way, relay = book.ways[space], book.extras.relay
        formulas = [way.hours, *(bar.when for bar in (*book.barred, *way.barred))]
        names = {name for formula in formulas for name in formula.names}.union(book.reads(way.start, space))
        return "beacon" in names or bool(relay and relay.way == space)

    return [space for space in book.campaign_ways(settings) if reads_beacon(space)]


def watched_ways(settings: Settings) -> list[Space]:
    """The campaign's ways in which a watch post can see a ship."""
    book = book_of(settings)
    return [space for space in book.campaign_ways(settings) if book.ways[space].exposed == "watched"]


def is_idle(book: Book, hazard: Hazard) -> bool:
    """Whether it applies only in the ways of other books."""
    return bool(hazard.spaces) and not book.hazard_ways(hazard)
