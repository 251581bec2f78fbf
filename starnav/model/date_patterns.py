"""Matching typed text against a date pattern, such as "{day} {mon} {year}".

It gives every way to read the text, where a regular expression would give the first, so that an ambiguous
date can be refused.
"""

import re
from collections.abc import Iterator, Sequence

# Each field of a pattern, and the part of a date that it gives.
FIELDS = {
    "year": "year",
    "doy": "doy",
    "month": "month",
    "mon": "month",
    "mm": "month",
    "day": "day",
    "dd": "day",
    "n": "n",
}
FIELD = re.compile(r"\{(" + "|".join(FIELDS) + r")\}")
Parts = dict[str, int]  # all but the year count from 1

_NUMBER = re.compile(r"(-?)([0-9]{1,17})")
_ORDINAL = re.compile(r"st|nd|rd|th")
_SHORTEST_MONTH = 3


def folded(text: str) -> str:
    """Without the differences that do not matter: letter case, the kind of dash and the width of a gap."""
    return " ".join(re.sub("[−–]", "-", text).upper().casefold().split())


def readings(pattern: str, text: str, months: Sequence[str]) -> list[Parts]:
    """`text` and the names of the `months` are folded."""
    pieces = FIELD.split(pattern)
    states: list[tuple[Parts, str]] = [({}, rest) for rest in _after(folded(pieces[0]), text)]
    for field, literal in zip(pieces[1::2], pieces[2::2], strict=True):
        part = FIELDS[field]
        runs_on = not literal or literal[0].isdigit()
        states = [
            (parts | {part: value}, rest)
            for parts, left in states
            for value, tail in _values(field, left.lstrip(), months, runs_on=runs_on)
            if parts.get(part, value) == value
            for rest in _after(folded(literal), tail)
        ]
    return [parts for parts, rest in states if parts and not rest.strip()]


def _after(literal: str, text: str) -> list[str]:
    """What follows the literal, if the text starts with it."""
    for word in literal.split():
        text = text.lstrip()
        if not text.startswith(word):
            return []
        text = text.removeprefix(word)
    return [text]


def _values(field: str, text: str, months: Sequence[str], *, runs_on: bool) -> Iterator[tuple[int, str]]:
    """Each value that the text may start with, and what follows it. With `runs_on`, digits may follow."""
    if field in ("month", "mon"):
        yield from _months(text, months)
        return
    match = _NUMBER.match(text)
    if not match or (match[1] and field not in ("year", "n")):
        return
    first = match.start(2) + 1 if runs_on else match.end()
    for end in range(first, match.end() + 1):
        yield int(text[:end]), text[end:]
    if field == "day" and (suffix := _ORDINAL.match(text, match.end())):
        yield int(match[0]), text[suffix.end() :]


def _months(text: str, months: Sequence[str]) -> Iterator[tuple[int, str]]:
    """A whole name, or the start of one that is no other month's whole name."""
    for number, name in enumerate(months, 1):
        if text.startswith(name):
            yield number, text.removeprefix(name)
        for length in range(_SHORTEST_MONTH, len(name)):
            start = name[:length]
            if not text.startswith(start):
                break
            if start not in months and not text[length - 1 : length + 1].isdigit() and start[-1].isalpha():
                yield number, text[length:]
