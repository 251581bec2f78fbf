"""Whether a campaign has battles, which its rulebook decides, and the one that it holds."""

from collections.abc import Mapping

from starnav.model import Settings
from starnav.model.battle import Battle
from starnav.rules import book_of


def has_battles(settings: Settings) -> bool:
    book = book_of(settings)
    return bool(book.extras.battles) and book.in_use(settings, book.extras.battles)


def current_battle(battles: Mapping[str, Battle], settings: Settings) -> Battle | None:
    return battles[min(battles)] if battles and has_battles(settings) else None
