"""A table's lines, as dice and results."""

import random
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.rules.dice import Dice, parse
from starnav.rules.resolver import Option

MOST_SIDES, MOST_DICE = 10_000, 20
_MOST_NAMED = 6  # runs of totals, in a message
_D66 = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
_HEADING = re.compile(r"(?P<dice>\d*d(?:\d+|%))(?P<rest>\W.*)?", re.IGNORECASE)
_ROW = re.compile(
    r"(?P<low>[0-9]{1,9})(?:\s*(?:[-–—−]|to)\s*(?P<high>[0-9]{1,9})|(?P<open>\+))?"
    r"(?:$|(?:[.:),]|\s*\||\s+[-–—:](?=\s)|\s)\s*(?P<text>.*))"
)
_RULE = re.compile(r"[-:|\s]*")  # a blank line, or the one under the heading of a Markdown table


class TableFault(StarnavError):
    """The lines do not make a table."""


class Throwable(NamedTuple):
    """Every total of the dice has exactly one row."""

    dice: Dice
    rows: tuple[Option, ...]  # lowest first
    d66: bool = False  # two d6, read as tens and units

    @property
    def dice_name(self) -> str:
        return "d66" if self.d66 else str(self.dice)

    @property
    def totals(self) -> Sequence[int]:
        return _D66 if self.d66 else range(self.dice.low, self.dice.high + 1)

    @property
    def low(self) -> int:
        return self.totals[0]

    @property
    def high(self) -> int:
        return self.totals[-1]

    def roll(self, seed: str) -> int:
        generator = random.Random(seed)
        return _D66[Dice(1, len(_D66)).roll(generator) - 1] if self.d66 else self.dice.roll(generator)

    def result(self, total: int) -> str:
        if total not in self.totals:
            span = "two digits from 1 to 6" if self.d66 else f"{self.dice.low} to {self.dice.high}"
            raise StarnavError(f"{self.dice_name} gives {span}, so it cannot be {total}.")
        return next(row.name for row in self.rows if row.low <= total <= row.high)


class _Line(NamedTuple):
    number: int
    row: Option
    open_ended: bool = False  # "11+"


def _total(digits: str) -> int:
    """Percentile dice show 100 as 00."""
    return 10 ** len(digits) if len(digits) > 1 and not int(digits) else int(digits)


def _numbered(number: int, text: str) -> _Line:
    if not (row := _ROW.fullmatch(text)):
        raise TableFault(f"Line {number} does not start with a number or a range, such as 5 or 2-4.")
    low, high = _total(row["low"]), _total(row["high"] or row["low"])
    if high < low:
        raise TableFault(f"Line {number} runs backwards, from {low} to {high}.")
    if not row["text"]:
        raise TableFault(f"Line {number} has no result. Write “Nothing” if that is what happens.")
    return _Line(number, Option(low, high, row["text"]), bool(row["open"]))


def _declared(text: str) -> Throwable:
    text = text.lower().replace("%", "100")
    try:
        return Throwable(parse(text), (), d66=text in ("d66", "1d66"))
    except StarnavError as error:
        raise TableFault(str(error)) from error


def _inferred(lines: Sequence[_Line]) -> Throwable:
    low, high = min(line.row.low for line in lines), max(line.row.high for line in lines)
    if open_ended := [line for line in lines if line.open_ended]:
        raise TableFault(
            f"Line {open_ended[0].number} has no end. Put the dice, such as 2d6, on the first line."
        )
    if (low, high) == (11, 66):
        return _declared("d66")
    if not low or high % low or 1 < low == high:
        raise TableFault(f"No dice give {low} to {high}. Put the dice, such as d6 or 2d6, on the first line.")
    return Throwable(Dice(low, high // low), ())


def _runs_text(table: Throwable, totals: set[int]) -> str:
    runs = [list(run) for among, run in groupby(table.totals, totals.__contains__) if among]
    named = ", ".join(Option(run[0], run[-1], "").totals for run in runs[:_MOST_NAMED])
    return named + (" and more" if len(runs) > _MOST_NAMED else "")


def _filled(table: Throwable, lines: Sequence[_Line]) -> Throwable:
    if table.dice.sides > MOST_SIDES or table.dice.number > MOST_DICE:
        raise TableFault(
            f"A table takes up to {MOST_DICE} dice of up to {MOST_SIDES:,} sides, not {table.dice}."
        )
    totals, rows = table.totals, list[Option]()
    missing, before = set(totals), 0
    for number, row, open_ended in sorted(lines, key=lambda line: (line.row.low, line.number)):
        row = row._replace(high=max(totals[-1], row.low)) if open_ended else row
        if beyond := [total for total in (row.low, row.high) if total not in totals]:
            raise TableFault(f"Line {number} has {beyond[0]}, which {table.dice_name} cannot give.")
        if rows and row.low <= rows[-1].high:
            shared = Option(row.low, min(row.high, rows[-1].high), "").totals
            raise TableFault(f"Lines {min(before, number)} and {max(before, number)} both have {shared}.")
        missing.difference_update(range(row.low, row.high + 1))
        rows.append(row)
        before = number
    if missing:
        raise TableFault(f"No line has {_runs_text(table, missing)}, which {table.dice_name} can give.")
    return table._replace(rows=tuple(rows))


@lru_cache(maxsize=256)
def read(text: str) -> Throwable:
    """The first line may name the dice. Otherwise they follow from the lowest and the highest total.

    Lines with no numbers are one result each, all as likely.
    """
    written = [
        (number, line.strip().strip("|").strip())
        for number, line in enumerate(text.splitlines(), 1)
        if not _RULE.fullmatch(line)
    ]
    is_numbered = 2 * sum(bool(_ROW.fullmatch(line)) for _, line in written) >= max(len(written), 1)
    heading = _HEADING.fullmatch(written[0][1]) if written else None
    table = None
    if heading and (is_numbered or not heading["rest"]):  # or else it is a result, such as "2d6 pirates"
        table, written = _declared(heading["dice"]), written[1:]
    if not written:
        raise TableFault("There are no results yet. Write one on each line, such as “2-4 Pirates”.")
    if is_numbered:
        lines = [_numbered(*line) for line in written]
        return _filled(table or _inferred(lines), lines)
    table = table or Throwable(Dice(1, len(written)), ())
    if len(written) != len(table.totals):
        raise TableFault(
            f"{table.dice_name} needs {len(table.totals):,} lines, and there are {len(written):,}."
        )
    lines = [
        _Line(number, Option(total, total, line))
        for (number, line), total in zip(written, table.totals, strict=True)
    ]
    return _filled(table, lines)


def fault_in(text: str) -> str:
    """Empty if the lines make a table."""
    try:
        read(text)
    except TableFault as fault:
        return str(fault)
    return ""
