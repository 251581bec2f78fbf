"""The built-in rulebooks, and a campaign's own."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Settings
from starnav.rules.checking import MAX_WAYS, check
from starnav.rules.faults import BookError, unknown
from starnav.rules.reading import FOLDER, declared
from starnav.rules.rulebook import Book

BUILT_IN = ("dark-stars", "classic-jump", "cepheus", "spike-drive", "plain")

# TOML's four kinds of string, any of which can hold a "#", and then a comment.
_STRING_OR_COMMENT = re.compile(
    r'("""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^\\"\n])*"|' r"'''.*?'{3,5}|'[^'\n]*')|#[^\r\n]*", re.DOTALL
)


@cache
def _text(name: str) -> str:
    return (FOLDER / f"{name}.toml").read_text(encoding="utf-8")


@cache
def built_in(name: str) -> Book:
    if name not in BUILT_IN:
        raise StarnavError(f"{unknown(name, 'a built-in rulebook', BUILT_IN)}.")
    parts = declared(_text(name))
    return Book(parts, _text(name), parts.title)  # the tests check these, so no launch has to


def is_built_in(book: Book) -> bool:
    return book.name in BUILT_IN and book.text == _text(book.name)


@lru_cache(maxsize=8)
def parsed(text: str) -> Book:
    """With its names, tables and loops checked. `trial.read_book` also tries its odds."""
    parts = declared(text)
    title = parts.title or parts.name
    if parts.name in BUILT_IN:
        original = built_in(parts.name)
        if text == original.text:
            return original
        if title == original.title:
            title = f"{title} (house rules)"
    if not 1 <= len(parts.ways) <= MAX_WAYS:
        raise BookError("ways", f"a book has from 1 to {MAX_WAYS} ways to travel")
    book = Book(parts, text, title)
    check(book)
    return book


@lru_cache(maxsize=8)
def _without_comments(text: str) -> str:
    """It takes only text that is valid TOML."""
    return _STRING_OR_COMMENT.sub(r"\1", text)


def using(settings: Settings, book: Book) -> Settings:
    """The settings with that book, and nothing else changed."""
    text = "" if is_built_in(book) else book.text
    bare = _without_comments(text)
    return replace(
        settings, rules=book.name, own_rules=bare, own_rules_as_written="" if bare == text else text
    )


@lru_cache(maxsize=8)
def _own(rules: str, as_written: str) -> Book:
    """The rules alone count if a script has changed them, and left the commented copy behind."""
    with suppress(BookError):
        if as_written and _without_comments(parsed(as_written).text) == rules:
            return parsed(as_written)
    return parsed(rules)


def book_of(settings: Settings) -> Book:
    """The campaign's book. It is cached, so ask whenever you need it."""
    if settings.own_rules:
        return _own(settings.own_rules, settings.own_rules_as_written)
    return built_in(settings.rules)


@lru_cache(maxsize=100)
def _title(text: str) -> str:
    try:
        return parsed(text).title
    except BookError:
        return "A book that cannot be read"


def books_on_offer(settings: Settings) -> dict[str, str]:
    """Titles, by what `with_book` takes: the built-in books, and then those that the GM has shelved."""
    shelved = enumerate(settings.shelved_rules, 1)
    own = {text: f"Your book {number}: {_title(text)}" for number, text in shelved}
    return {name: built_in(name).title for name in BUILT_IN} | own
