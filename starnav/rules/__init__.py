"""Rulebooks, their exact odds and the resolver. Nothing here loads numpy.

| To | Use |
|---|---|
| Learn what a campaign's book declares | `book_of(settings)`, a `Book` |
| Price a leg, or ask what a ship can do | `Rules(settings, ship)` |
| Throw a leg's dice | `Resolver` |
| Read or set a stat | `Stats`, `with_stat`, `new_ship` |
| Read or set an option or a House number | `house`, `with_house` |
| Take in a GM's book | `read_book`, `open_book`, `with_book` |
| Word a log entry from any book | `naming` |
"""

from starnav.rules import dice, naming, relay
from starnav.rules.check import Check
from starnav.rules.edits import with_book
from starnav.rules.faults import BookError
from starnav.rules.house_numbers import hazard_penalty, house, watch_ly, with_house
from starnav.rules.inputs import Inputs
from starnav.rules.library import BUILT_IN, book_of, built_in, using
from starnav.rules.odds import Odds, Outcome
from starnav.rules.printed import PrintedTable, printed_tables
from starnav.rules.resolver import Resolver, resolve
from starnav.rules.rulebook import Book
from starnav.rules.stats import Stats, new_ship, with_stat
from starnav.rules.travel import Rules, steps_of
from starnav.rules.trial import open_book, read_book

__all__ = [
    "BUILT_IN",
    "Book",
    "BookError",
    "Check",
    "Inputs",
    "Odds",
    "Outcome",
    "PrintedTable",
    "Resolver",
    "Rules",
    "Stats",
    "book_of",
    "built_in",
    "dice",
    "hazard_penalty",
    "house",
    "naming",
    "new_ship",
    "open_book",
    "printed_tables",
    "read_book",
    "relay",
    "resolve",
    "steps_of",
    "using",
    "watch_ly",
    "with_book",
    "with_house",
    "with_stat",
]
