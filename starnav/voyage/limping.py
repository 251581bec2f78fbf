"""A ship that has given up its drive, and goes on by the book's way of last resort."""

from starnav.model import Settings, Ship
from starnav.model.chart import Space
from starnav.rules import Rules, Stats, book_of
from starnav.rules.traits import limp_stat


def is_limping(settings: Settings, ship: Ship) -> bool:
    key = limp_stat(book_of(settings))
    return bool(key and Stats(settings, ship)[key])


def with_limp(settings: Settings, ship: Ship, *, limping: bool) -> Ship:
    key = limp_stat(book_of(settings))
    return Stats(settings, ship).with_value(key, limping) if key else ship


def last_resort_barred(settings: Settings, ship: Ship, space: Space) -> str | None:
    """Why the ship could not use a way, even if it gave up its drive to do so."""
    if space == book_of(settings).fallback_way:
        ship = with_limp(settings, ship, limping=True)
    return Rules(settings, ship).barred(space)
