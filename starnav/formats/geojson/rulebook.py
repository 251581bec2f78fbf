"""The file's rulebook, and the ways to travel that its records name."""

from typing import TypeVar

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats.source import shown
from starnav.model import Hazard, Record, SavedRoute, Settings, Ship
from starnav.rules import BookError, book_of, built_in, naming, read_book

R = TypeVar("R", bound=Record)


def with_checked_book(settings: Settings) -> Settings:
    """A GM's own book is tried as one from a file is, and its own name wins."""
    if not settings.own_rules:
        try:
            built_in(settings.rules)
        except StarnavError as error:
            raise StarnavError(f"“rules”: {error} Your own book goes whole in “own_rules”") from error
        return settings
    try:
        return replace(settings, rules=read_book(settings.own_rules).name)
    except BookError as error:
        raise StarnavError(f"“own_rules”: {error}") from error


def check_ways(settings: Settings, record: Record) -> None:
    """What was flown is history, and may be in ways that the book has since lost."""
    if isinstance(record, Settings | Ship | Hazard):
        field, spaces = "spaces", list(record.spaces)
    elif isinstance(record, SavedRoute):
        field, spaces = "space", [stop.space for stop in record.trip.stops if stop.space]
    else:
        return
    if unknown := naming.unknown_ways(settings, spaces):
        book = book_of(settings)
        raise StarnavError(
            f"“{field}” has {shown(unknown[0])}, which is not a way to travel in {book.title}. "
            f"Its ways: {', '.join(book.ways)}"
        )


def without_lost_ways(settings: Settings, record: R) -> R:
    """A record can outlive a way of the GM's own. Read from a file, that key would count as mistyped."""
    if not isinstance(record, Settings | Ship | Hazard):
        return record
    if not (lost := naming.unknown_ways(settings, record.spaces)):
        return record
    book = book_of(settings)
    if isinstance(record, Hazard):
        in_force = book.hazard_ways(record)
    else:
        in_force = book.ship_ways(record) if isinstance(record, Ship) else book.campaign_ways(record)
    kept = [key for key in record.spaces if key not in lost]
    return replace(record, spaces=tuple(dict.fromkeys([*kept, *in_force])))
