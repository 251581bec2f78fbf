"""The tables as people read them. Every effect is worded from the data that the dice use."""

import math
import re
from collections.abc import Iterator
from functools import partial
from textwrap import shorten
from typing import NamedTuple

from starnav.model import Course, Settings
from starnav.model.units import Unit, in_unit
from starnav.model.words import chance, duration, signed
from starnav.rules.declared import Column, Stat
from starnav.rules.formula import shown_value, simplified
from starnav.rules.house_numbers import campaign_values
from starnav.rules.inputs import open_steps
from starnav.rules.library import book_of
from starnav.rules.naming import step_name
from starnav.rules.steps import Amount, Branch, Chance, Choice, PassOrFail, Result, Roll, Span, Table
from starnav.rules.travel import Rules

Row = tuple[str, ...]

_LONGEST, _DEEPEST = 600, 12  # an effect's letters, and the steps that it follows
_RESULT_WORDS = {
    "factor": "time × {}",
    "hours": "hours added: {}",
    "days": "days added: {}",
    "slip": "outside time × {}",
    "hull": "{} hull damage",
    "hull_percent": "lose {}% of the hull",
    "engine": "{} engine damage",
}
_NOTHING = "Nothing happens"


class PrintedTable(NamedTuple):
    title: str
    headings: Row
    rows: tuple[Row, ...]


def _lower(name: str) -> str:
    return name[:1].lower() + name[1:]


def _totals(span: Span) -> str:
    text = str(span).replace("-", "−")
    return text.replace(" to ", "–") if span.low >= 0 else text


def _margins(span: Span, *, under: bool) -> str:
    below, above = ("better", "worse") if under else ("worse", "better")
    if span.low == -math.inf:
        return f"{signed(int(span.high))} or {below}"
    if span.high == math.inf:
        return f"{signed(int(span.low))} or {above}"
    return " to ".join(signed(int(end)) for end in dict.fromkeys(span))


class _Printer:
    """It knows the campaign's options and House numbers, and no ship or leg."""

    def __init__(self, settings: Settings) -> None:
        self.book, self.values = book_of(settings), campaign_values(settings)
        self._effects: dict[str, str] = {}
        self._open: list[str] = []

    def decided(self, key: str) -> str:
        """Past the branches that the campaign decides."""
        while isinstance(step := self.book.steps.get(key), Branch):
            if not isinstance(holds := simplified(step.when.node, self.values), float):
                break
            key = step.then if holds else step.otherwise
        return key

    def dice(self, step: Roll | Amount) -> str:
        return str(step.dice(self.values)) if step.dice.names <= self.values.keys() else step.dice.text

    def name(self, key: str) -> str:
        key = self.decided(key)
        return getattr(self.book.steps[key], "name", "It depends") if key else _NOTHING

    def named(self, key: str) -> str:
        effect = self.effect(key)
        return _lower(self.name(key)) + (f" ({effect})" if effect else "")

    def effect(self, key: str) -> str:
        if not (key := self.decided(key)):
            return ""
        if key in self._open or len(self._open) > _DEEPEST:
            return f"“{self.name(key)}”" + (" again" if key in self._open else "")
        if key not in self._effects:
            self._open.append(key)
            worded = getattr(self.book.steps[key], "printed", "") or self._worded(key)
            self._effects[key] = shorten(worded, _LONGEST, placeholder="…")
            self._open.pop()
        return self._effects[key]

    def _worded(self, key: str) -> str:
        match step := self.book.steps[key]:
            case Result():
                return "; ".join(filter(None, self._result_parts(step)))
            case Amount():
                each = f"for each, {self.effect(step.each)}" if step.each else ""
                parts = f"{self.dice(step)} {_lower(step.name)}", each, *map(self.effect, step.then)
                return "; ".join(filter(None, parts))
            case Chance():
                return f"{self._odds(step)}: {self.effect(step.then) or _lower(self.name(step.then))}"
            case PassOrFail():
                return f"{_lower(step.name)}: {self.named(step.success)}, else {self.named(step.failure)}"
            case Choice():
                return " or ".join(self.named(option) for option in step.options)
            case Branch():
                return f"if {step.when.text}: {self.named(step.then)}, else {self.named(step.otherwise)}"
            case Table():
                return "the usual check" if step.by_margin else f"{self.dice(step)} on “{step.name}”"

    def _odds(self, step: Chance) -> str:
        dice, formula = self.dice(step), step.at_most or step.at_least
        figure = shown_value(formula, self.values) if formula else ""
        if step.at_least:
            return f"{figure} or more on a {dice}"
        if dice == "d100":
            return f"{figure}%"
        return f"{figure} on a {dice}" if figure == "1" else f"{figure} or less on a {dice}"

    def _result_parts(self, step: Result) -> Iterator[str]:
        for name, words in _RESULT_WORDS.items():
            if formula := getattr(step, name):
                figure = shown_value(formula, self.values)
                if figure != "1" or "×" not in words:
                    yield words.format(figure)
        if step.fate != "arrives":
            yield step.fate
        if len(step.then) == 2 and len(set(step.then)) == 1:
            yield f"{self.effect(step.then[0])}, twice"
        else:
            yield from map(self.effect, step.then)

    def row(self, roll: str, key: str) -> Row:
        step, effect = self.book.steps.get(self.decided(key)), self.effect(key)
        if not re.match(r"d\d", effect):
            effect = effect[:1].upper() + effect[1:]
        if isinstance(step, Result) and effect.lower() in ("", step.fate):  # there, the story is the rule
            story = step.text({**self.values, "repeats_left": self.book.words.repeats_left})
            effect = f"{story} {effect}.".strip() if effect else story
        return roll, self.name(key), effect

    def table(self, step: Roll) -> PrintedTable:
        heading = self.dice(step) + (" + modifiers" if step.modified or step.modifiers else "")
        rolls: list[tuple[str, str]] = []
        if isinstance(step, PassOrFail):
            heading, rolls = "Check", [("Pass", step.success), ("Fail", step.failure)]
        elif isinstance(step, Chance):
            rolls = [(self._odds(step), step.then)]
            if step.at_most and step.at_most.names | step.dice.names <= self.values.keys():
                low, most = step.dice(self.values).low, step.at_most.whole(self.values)
                rolls = [(_totals(Span(low, most)), step.then)] if most >= low else []
        elif isinstance(step, Table):
            borrowed = getattr(self.book.steps.get(step.like), "rows", {})
            words = partial(_margins, under=not step.at_least) if step.by_margin else _totals
            heading = "Margin" if step.by_margin else heading
            rolls = [
                (words(span), key) for span, key in sorted(step.rows.items()) if borrowed.get(span) != key
            ]
            naturals = [(f"Natural {_totals(span)}", key) for span, key in sorted(step.naturals.items())]
            rolls = [*naturals[:1], *rolls, *naturals[1:]]
        rows = tuple(self.row(*roll) for roll in rolls)
        return PrintedTable(step.title or step.name, (heading, "Result", "Effect"), rows)

    def keys_of(self, space: str) -> Iterator[str]:
        """The steps of one way that get a table."""
        book, way = self.book, self.book.ways[space]
        extras = [
            extra.step for extra in (book.extras.hop, book.extras.relay) if extra and extra.way == space
        ]
        used = open_steps(book, (*way.start, *extras), self.values)
        for top in [key for key in way.tables if key in used] if way.tables else used:
            if isinstance(book.steps[top], Roll):
                yield top
            if way.tables:
                under = open_steps(book, (top,), self.values)
                yield from (key for key in under if isinstance(book.steps[key], Table))


def _figure(value: float, column: Column, unit: Unit) -> str:
    value = in_unit(value, unit, column.power)
    if column.shown_as == "modifier":
        return signed(int(value)) if value else ""
    return duration(value) if column.shown_as == "hours" else f"{value:,.10g}"


def _options_table(stat: Stat, money: str, unit: Unit) -> PrintedTable:
    priced = any(option.price is not None for option in stat.options.values())
    headings = [stat.heading or stat.label, *(column.heading_in(unit) for column in stat.columns.values())]
    rows = [
        [
            option.name,
            *(_figure(option.figures.get(key, 0), column, unit) for key, column in stat.columns.items()),
        ]
        for option in stat.options.values()
    ]
    if priced:
        # The price follows the figure that it pays for, which is the first.
        headings.insert(2, money.capitalize())
        for row, option in zip(rows, stat.options.values(), strict=True):
            row.insert(2, option.note or "Not for sale" if option.price is None else f"{option.price:,.15g}")
    return PrintedTable(stat.title or stat.label, tuple(headings), tuple(map(tuple, rows)))


def printed_tables(settings: Settings) -> list[PrintedTable]:
    """Those of the campaign's ways, with its options and House numbers."""
    printer = _Printer(settings)
    book = printer.book
    choices = [stat for stat in book.stats.values() if stat.columns and book.in_use(settings, stat.ways)]
    keys = dict.fromkeys(key for space in book.campaign_ways(settings) for key in printer.keys_of(space))
    return [
        *(_options_table(stat, book.words.money, settings.unit) for stat in choices),
        *(printer.table(step) for key in keys if isinstance(step := book.steps[key], Roll)),
    ]


def odds_rows(rules: Rules, course: Course) -> list[Row]:
    """A leg's odds, as (caption, figure)."""
    odds, check, mishap = rules.odds(course), rules.check(course), rules.book.words.mishap
    return [
        ("To roll", check.text if check else "No check"),
        ("Planned", duration(odds.planned_hours)),
        ("Expected", duration(odds.expected_hours) if odds.arrives else "It never arrives"),
        (mishap[:1].upper() + mishap[1:], chance(odds.mishap)),
        *((key.title(), chance(getattr(odds, key))) for key in ("arrives", "diverted", "lost")),
    ]


def band_rows(rules: Rules, course: Course) -> list[Row]:
    return [(step_name(rules.settings, band), chance(p)) for band, p in rules.odds(course).bands.items() if p]
