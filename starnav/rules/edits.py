"""Changing a campaign's rulebook."""

from collections.abc import Iterator

from msgspec.structs import asdict, replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Hazard, Record, Settings, Trip, new_id
from starnav.model.chart import Space
from starnav.model.voyage import LogEntry, Voyage
from starnav.rules.library import book_of, built_in, using
from starnav.rules.rulebook import Book
from starnav.rules.stats import new_ship
from starnav.rules.steps import Branch, Result
from starnav.rules.trial import named_or_read

VOYAGE_STOPPED = "A voyage could not go on as it was by this book. Its ship stays where it is."


def _with_new_ways(spaces: tuple[Space, ...], old: Book, new: Book, flag: str) -> tuple[Space, ...]:
    """An edit that adds a way gives it to those that it is meant for. Any other change leaves the list."""
    if not any(key in old.ways and key in new.ways for key in spaces):
        return spaces
    added = [key for key, way in new.ways.items() if key not in old.ways and getattr(way, flag)]
    return tuple(dict.fromkeys([*spaces, *added]))


def _hazard(hazard: Hazard, old: Book, new: Book) -> Hazard:
    """What applied in the old book's main way applies in the new one's, and still would in the old."""
    if new.main_way in old.ways:
        return hazard
    applied = old.main_way in old.hazard_ways(hazard)
    if applied == (new.main_way in new.hazard_ways(hazard)):
        return hazard
    if applied:
        return replace(hazard, spaces=(*hazard.spaces, new.main_way))
    return replace(hazard, spaces=tuple(key for key in hazard.spaces if key != new.main_way))


def _trip(trip: Trip, book: Book) -> Trip:
    stops = (stop if stop.space in book.ways else replace(stop, space=None) for stop in trip.stops)
    return replace(trip, stops=tuple(stops))


def _can_go_on(todo: tuple[str, ...], old: Book, new: Book) -> bool:
    """Whether a leg's dice still mean what they did."""
    if old.name != new.name or not all(key in new.steps for key in todo):
        return False
    return not todo or not isinstance(new.steps[todo[0]], Result | Branch)


def _voyages(campaign: Campaign, old: Book, new: Book) -> Iterator[Record]:
    number = max((entry.number for entry in campaign.log.values()), default=0)
    for before in campaign.voyages.values():
        voyage = replace(before, trip=_trip(before.trip, new))
        legs = [*voyage.legs[voyage.at :], *filter(None, [voyage.leg])]
        ends = not voyage.over and any(leg.space not in new.ways for leg in legs)
        dice = voyage.resolution
        if dice and (ends or not _can_go_on(dice.todo, old, new)):
            if dice.throws:
                number += 1
                yield _called_off(campaign, voyage, number)
            voyage = replace(voyage, leg=None, resolution=None)
        yield replace(voyage, over=True, leg=None, halted=None) if ends else voyage


def _called_off(campaign: Campaign, voyage: Voyage, number: int) -> LogEntry:
    ship = campaign.ships.get(voyage.ship)
    return LogEntry(
        id=new_id(),
        name="Jump called off: the rules changed",
        secret=True,
        number=number,
        ship=voyage.ship,
        ship_name=ship.name if ship else "",
        voyage=voyage.id,
        leg=voyage.at,
        began=voyage.clock,
        end=ship.place if ship else None,
        throws=voyage.resolution.throws if voyage.resolution else (),
    )


def own_text(settings: Settings) -> str:
    """The GM's own book as it was written, even if it cannot be read. Empty under a built-in book."""
    try:
        return book_of(settings).text if settings.own_rules else ""
    except StarnavError:
        return settings.own_rules_as_written or settings.own_rules


def stops_a_voyage(change: Change) -> bool:
    """Whether a change of book ends a voyage, or calls off the dice of a leg."""
    return any(
        (before.over, before.resolution) != (after.over, after.resolution)
        for _, before, after in change.deltas
        if isinstance(before, Voyage) and isinstance(after, Voyage)
    )


def with_book(
    campaign: Campaign, name_or_text: str, *, ship: bool = False, calendar: bool = False, edited: bool = False
) -> Change:
    """One step that gives a campaign a built-in book, or the GM's own. It loses no ship, stat or log.

    A leg between two dice goes on if the same book was edited and still has its steps. Otherwise its throws
    go into the log and it starts afresh. A voyage by ways that the new book lacks ends where its ship is.
    With `ship`, a campaign that has none gets the book's. With `calendar`, it takes the book's calendar.
    The GM's own book is shelved when another takes its place, unless that is the same one, `edited`.
    """
    new = named_or_read(name_or_text)
    try:
        old = book_of(campaign.settings)
    except StarnavError:
        old = built_in("plain")  # a book that cannot be read must not stand in the way of its own repair
    settings = using(campaign.settings, new)
    settings = replace(settings, spaces=_with_new_ways(settings.spaces, old, new, "on"))
    shelf = dict.fromkeys([*settings.shelved_rules, "" if edited else own_text(campaign.settings)])
    settings = replace(settings, shelved_rules=tuple(text for text in shelf if text not in ("", new.text)))
    if calendar:
        settings = replace(settings, **asdict(new.calendar))
    put: list[Record] = [settings, *_voyages(campaign, old, new)]
    put += [replace(s, spaces=_with_new_ways(s.spaces, old, new, "fitted")) for s in campaign.ships.values()]
    put += [_hazard(hazard, old, new) for hazard in campaign.hazards.values()]
    put += [replace(route, trip=_trip(route.trip, new)) for route in campaign.routes.values()]
    if ship and not campaign.ships:
        first = new_ship(settings)
        put.append(replace(first, id=new_id()) if campaign.get(first.id) else first)
    return campaign.edit("Edit the rulebook" if edited else f"Play by {new.title}", put)
