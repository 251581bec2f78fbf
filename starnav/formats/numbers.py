"""Numbers and hexes as people type them."""

import re
from collections.abc import Iterable

from starnav.errors import StarnavError
from starnav.formats.source import shown
from starnav.model.hexes import Hex
from starnav.model.units import LY_PER_PARSEC, in_unit

_METRES = 3.085677581491367e16  # in a parsec
PARSECS_PER = {
    "pc": 1.0,
    "ly": 1 / LY_PER_PARSEC,
    "kpc": 1000.0,
    "au": 149_597_870_700 / _METRES,
    "km": 1000 / _METRES,
    "m": 1 / _METRES,
}
UNIT_NAMES = {
    "pc": "Parsecs",
    "ly": "Light years",
    "kpc": "Kiloparsecs",
    "au": "Astronomical units",
    "km": "Kilometres",
    "m": "Metres",
}
_UNIT = re.compile(
    r"(?i)(?<![a-z])(?:in )?(?:(?P<pc>pc|parsecs?)|(?P<ly>lyr?s?|light[ _-]?years?)|(?P<kpc>kpc|kiloparsecs?)"
    r"|(?P<au>au)|(?P<km>km|kilomet(?:re|er)s?)|(?P<m>(?-i:m)|met(?:re|er)s?))\W*$"
)
_NOISE = str.maketrans("−–", "--", " \xa0\u202f\u2009'’\"=")  # dashes become a minus; the rest is dropped
_ONES = str.maketrans("0123456789", "1" * 10)
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: one and a bit, or over a thousand
_SPELT = {
    ".": re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?|[-+]?(nan|inf|infinity)", re.I),
    ",": re.compile(r"[-+]?(\d{1,3}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?", re.I),
}


def split_unit(text: str) -> tuple[str, str | None]:
    """ "x (ly)" and "3 pc" without their unit, and the unit."""
    match = _UNIT.search(text[-30:])
    return (text.removesuffix(match[0]), match.lastgroup) if match else (text, None)


def _bare(cell: str) -> tuple[str, str | None]:
    text, unit = split_unit(cell[:100])
    text = text.strip().translate(_NOISE)
    accounted = re.fullmatch(r"\((.+)\)|(.*\d)-", text)  # a minus as accountants write it
    return f"-{accounted[1] or accounted[2]}" if accounted else text, unit


def decimal_mark(cells: Iterable[tuple[int, str]]) -> str:
    """The mark that these (line, cell) pairs use. It stops at one that could be read either way."""
    marks: set[str] = set()
    doubts: dict[str, tuple[int, str]] = {}
    seen: set[tuple[str, bool]] = set()
    for line, cell in cells:
        if (shape := (cell.translate(_ONES), cell.lstrip("- ")[:1] == "0")) in seen:
            continue
        seen.add(shape)
        text = _bare(cell)[0]
        if _EITHER.fullmatch(text):
            doubts.setdefault(text[-4], (line, cell))
        else:
            fits = [mark for mark, spelt in _SPELT.items() if spelt.fullmatch(text)]
            marks.update(fits if len(fits) == 1 and text[-1:].isdigit() else ())
    if len(marks) == 1:
        return marks.pop()
    if doubt := doubts.get(",") or (marks and doubts.get(".")):
        raise StarnavError(
            f"line {doubt[0]}: {shown(doubt[1])} could have a decimal mark or a thousands mark. "
            "Say which mark is the decimal one (--decimal)"
        )
    return "."


def parsecs_in(cell: str, decimal: str, scale: float) -> float | None:
    """None where the cell holds no number. A unit in the cell wins over the column's scale."""
    if decimal == "." or "." not in cell:
        try:
            return float(cell.replace(decimal, ".")) * scale
        except ValueError:
            pass
    text, unit = _bare(cell)
    for mark in (decimal, *_SPELT):
        if _SPELT[mark].fullmatch(text):
            try:
                number = float(text.replace("," if mark == "." else ".", "").replace(",", "."))
            except ValueError:
                return None
            return number * (PARSECS_PER[unit] if unit else scale)
    return None


def light_years_in(cell: str, heading: str) -> float | None:
    """The cell's unit wins over the heading's. With neither, it is light years already."""
    text, unit = split_unit(cell)
    number, unit = parsecs_in(text, ".", 1), unit or split_unit(heading)[1] or "ly"
    return number if number is None or unit == "ly" else in_unit(number * PARSECS_PER[unit], "ly")


def hex_in(cell: str) -> Hex | None:
    """ "0304", also where a spreadsheet has made a number of it, or "3,4"."""
    text = cell.strip().strip("='\"")
    if match := re.fullmatch(r"(\d{1,2})(\d\d)(?:[.,]0+)?|([1-9])[,.\s'’](\d{3})(?:[.,]0+)?", text):
        return divmod(int("".join(match.groups(""))), 100)
    match = re.fullmatch(r"\(?(-?\d{1,6})(?:\s*[,;/:]\s*|\s+)(-?\d{1,6})\)?|(\d\d)[-.](\d\d)", text)
    return (int(match[1] or match[3]), int(match[2] or match[4])) if match else None
