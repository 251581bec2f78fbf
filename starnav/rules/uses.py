"""Which things on a map mean anything under a book, whatever the ship."""

from collections.abc import Iterable
from typing import NamedTuple

from starnav.model import Settings
from starnav.model.chart import USUAL_SPACE, Space
from starnav.rules.inputs import inputs_of
from starnav.rules.library import book_of
from starnav.rules.rulebook import Book


class Uses(NamedTuple):
    """Each holds the keys of the ways in which that thing counts, in the book's order."""

    regions: tuple[Space, ...]
    penalties: tuple[Space, ...]
    lanes: tuple[Space, ...]  # even one with no modifier
    lane_modifiers: tuple[Space, ...]
    beacons: tuple[Space, ...]
    watch_posts: tuple[Space, ...]
    effects: tuple[Space, ...]  # nebulae and null fields


def uses_of(book: Book, among: Iterable[Space]) -> Uses:
    keys = tuple(among)

    def found() -> Uses:
        ways = {key: way for key, way in book.ways.items() if key in keys}
        inputs = {key: inputs_of(book, key, {}, purified=False) for key in ways}
        relay = book.extras.relay
        return Uses(
            regions=tuple(key for key, way in ways.items() if way.regions and not way.fallback),
            penalties=tuple(key for key in ways if inputs[key].penalty),
            lanes=tuple(key for key in ways if inputs[key].lane),
            lane_modifiers=tuple(key for key in ways if inputs[key].modifier),
            beacons=tuple(key for key in ways if inputs[key].beacon or (relay and relay.way == key)),
            watch_posts=tuple(key for key, way in ways.items() if way.exposed == "watched"),
            effects=tuple(key for key, way in ways.items() if way.crossing),
        )

    return book.remembered(("uses", keys), found)


def campaign_uses(settings: Settings) -> Uses:
    book = book_of(settings)
    return uses_of(book, book.campaign_ways(settings))


def usual_hazard_ways(settings: Settings) -> tuple[Space, ...]:
    """Where a new hazard applies: in the main way, or in whatever the campaign has instead."""
    book, ways = book_of(settings), campaign_uses(settings).regions
    if len(book.ways) == 1:
        return (USUAL_SPACE,)  # which still holds when the hazard is pasted under another book
    return (book.main_way,) if book.main_way in ways else ways
