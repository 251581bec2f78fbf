"""What a rulebook provides for on a voyage, so that nothing is shown for what it lacks."""

from starnav.model import Settings, Ship
from starnav.model.chart import Space
from starnav.rules import Book, Rules, Stats, book_of
from starnav.rules.steps import Roll


def has_tables(book: Book) -> bool:
    rolls = any(isinstance(step, Roll) for step in book.steps.values())
    return rolls or any(stat.columns for stat in book.stats.values())


def has_engine_damage(book: Book) -> bool:
    return any(getattr(step, "engine", None) for step in book.steps.values())


def has_repairs(book: Book) -> bool:
    return book.has_hull or has_engine_damage(book) or bool(book.fallback_way)


def drive_name(book: Book) -> str:
    return book.stats[book.drive].label if book.drive else "drive"


def limp_stat(book: Book) -> str | None:
    """The yes-or-no stat that says that a ship has given up its drive."""
    return next((way.fallback.stat for way in book.ways.values() if way.fallback), None)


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
