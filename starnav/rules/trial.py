"""Taking in a GM's rulebook: its sample legs are worked out, so that a fault shows before play does."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Course, Settings, Ship
from starnav.model.settings import MAX_BOOK_LETTERS
from starnav.rules.counting import MAX_WORK, Means, Times
from starnav.rules.faults import BookError, DivisionByZero
from starnav.rules.formula import Call, Node, names_in
from starnav.rules.house_numbers import hazard_penalty, watch_ly, with_house
from starnav.rules.library import BUILT_IN, built_in, is_built_in, parsed, using
from starnav.rules.printed import printed_tables
from starnav.rules.rulebook import Book
from starnav.rules.stats import Stats, new_ship
from starnav.rules.steps import Result, formulas_in
from starnav.rules.travel import Rules

_LEG_WORK = 2000  # what setting up a sample leg counts for


def _courses(book: Book, space: str) -> Iterator[Course]:
    usual = Course(distance=1, space=space)
    yield usual
    yield replace(usual, distance=2, penalty=-3, in_region=True, unrefined=True)
    yield replace(usual, charted=True, beacon=True)
    for tag in sorted({name.partition(":")[2] for name in book.tag_names}):
        yield replace(usual, start_tags=(tag,), end_tags=(tag,))


def _divisors(node: Node) -> Iterator[str]:
    if isinstance(node, Call):
        if node.function == "/":
            yield from names_in(node.arguments[1])
        for argument in node.arguments:
            yield from _divisors(argument)


class _Trial:
    def __init__(self, book: Book) -> None:
        self.book, self.work = book, 0
        self.settings = replace(using(Settings(), book), spaces=tuple(book.ways))

    def legs(self, settings: Settings, ship: Ship, *, forecasts: bool) -> None:
        """However many ways and tags a book has, the trial stops after a few counts' worth of work."""
        rules = Rules(settings, ship)
        for space in self.book.ways:
            rules.declared_bar(space)
            for course in _courses(self.book, space):
                if self.work > MAX_WORK:
                    return
                values, opening = rules.values(course), rules.opening(course)
                for kind in (Means, Times) if forecasts else (Means,):
                    counter = kind(self.book, space)
                    counter.run(opening, values)
                    self.work += counter.work + _LEG_WORK
                rules.leg_barred(course)
                rules.check(course)
                rules.burn(course)

    def extremes(self, ship: Ship) -> Iterator[tuple[Settings, Ship]]:
        """Each stat and House number that a formula divides by, at its limits and at zero."""
        book, settings, stats = self.book, self.settings, Stats(self.settings, ship)
        formulas = formulas_in((book.stats, book.barred, book.ways, book.steps, book.fuel))
        for name in sorted({name.partition(".")[0] for each in formulas for name in _divisors(each.node)}):
            if number := book.options.get(name) or book.house.get(name):
                for figure in {number.min, number.max, min(max(0, number.min), number.max)}:
                    yield with_house(settings, name, figure), ship
            elif stat := book.stats.get(name):
                low, high = stats.limits(name)
                values = [False, True] if stat.kind == "yes-no" else [low, high, min(max(0, low), high)]
                for value in list(stat.options) or values:
                    yield settings, stats.with_value(name, value)

    def run(self) -> None:
        book, settings = self.book, self.settings
        ship = new_ship(settings)
        self.legs(settings, ship, forecasts=True)
        rules = Rules(settings, ship)
        rules.drive_choices()
        for key in rules.stats.shown():
            rules.stats.brief(key)
        if rules.stats.fault:
            raise rules.stats.fault
        for step in book.steps.values():
            if isinstance(step, Result):
                step.text(rules.stats.values)
        for preset in ("cluster", "distortion", "wormhole", "black_hole"):
            hazard_penalty(settings, preset)
        watch_ly(settings)
        printed_tables(settings)
        for extreme in self.extremes(ship):
            if self.work > MAX_WORK:
                return
            try:
                self.legs(*extreme, forecasts=False)
            except DivisionByZero:
                raise
            except BookError:
                self.work += MAX_WORK // 4  # a limit that only an outlandish ship meets is reported then


@lru_cache(maxsize=8)
def read_book(text: str) -> Book:
    """A book from its text, or a BookError with the place and the reason."""
    book = parsed(text)
    if not is_built_in(book):
        _Trial(book).run()
    return book


def named_or_read(name_or_text: str) -> Book:
    """No name has an equals sign, and every book's text has one."""
    return read_book(name_or_text) if "=" in name_or_text else built_in(name_or_text)


def file_text(path: Path) -> str:
    """A rulebook's file, not yet checked."""
    try:
        if path.stat().st_size > 4 * MAX_BOOK_LETTERS:
            raise StarnavError(f"{path} is too large: a rulebook's limit is {MAX_BOOK_LETTERS:,} letters.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise StarnavError(f"{path} is not UTF-8 text. Save the rulebook as UTF-8.") from error
    except OSError as error:
        raise StarnavError(f"Cannot read {path}: {error.strerror or error}.") from error


def open_book(name_or_path: str | Path) -> Book:
    """A built-in book by its name, or the one in a file."""
    path = Path(name_or_path)
    if name_or_path in BUILT_IN:
        return built_in(str(name_or_path))
    if not os.path.isfile(path):  # unlike Path.is_file, it takes any name without raising
        known = ", ".join(BUILT_IN)
        raise StarnavError(f"“{name_or_path}” is neither a file nor a built-in rulebook: {known}.")
    try:
        return read_book(file_text(path))
    except BookError as error:
        raise StarnavError(f"{path}: {error}") from error
