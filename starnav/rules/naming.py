"""Names for the keys that a log holds, which may come from another book or an older copy of this one."""

from collections.abc import Iterable, Iterator

from starnav.model import Settings
from starnav.model.chart import Space
from starnav.model.voyage import LogEntry
from starnav.rules.library import BUILT_IN, book_of, built_in
from starnav.rules.rulebook import Book
from starnav.rules.steps import Result


def _books(settings: Settings) -> Iterator[Book]:
    yield book_of(settings)
    yield from map(built_in, BUILT_IN)


def _as_words(key: str) -> str:
    return key.replace("_", " ").replace("-", " ").capitalize()


def _result(settings: Settings, key: str) -> Result | None:
    steps = (book.steps.get(key) for book in _books(settings))
    return next((step for step in steps if isinstance(step, Result)), None) if key else None


def way_name(settings: Settings, space: Space) -> str:
    return next((book.ways[space].name for book in _books(settings) if space in book.ways), _as_words(space))


def unknown_ways(settings: Settings, spaces: Iterable[Space]) -> list[Space]:
    """Those that neither the campaign's book nor a built-in one has. In a file, they are likely mistyped."""
    return [space for space in spaces if not any(space in book.ways for book in _books(settings))]


def step_name(settings: Settings, key: str) -> str:
    return step.name if (step := _result(settings, key)) else _as_words(key)


def band_name(settings: Settings, entry: LogEntry) -> str:
    """As it was called when the leg was flown, wherever the entry recorded that."""
    recorded = (event.name for event in entry.events if event.key == entry.band)
    return next(recorded, "") or step_name(settings, entry.band)


def story(settings: Settings, entry: LogEntry) -> list[str]:
    """Its narration. The crew's copy of an uneventful leg holds none of its own, so it gets its band's."""
    if entry.events:
        return [event.text for event in entry.events]
    step = _result(settings, entry.band)
    # A text that the crew is never told stays untold, except that every uneventful leg reads alike.
    told = step and (step.known == "now" or entry.band == "on_time") and not step.text.formulas
    return [step.text.text] if step and told and step.text else []
