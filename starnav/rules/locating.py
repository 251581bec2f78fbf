"""Where in a rulebook's text a fault is."""

import re
from collections.abc import Iterator

from starnav.rules.faults import BookError

_PART = r"""[\w-]+|"[^"\n]*"|'[^'\n]*'"""
_KEY = rf"(?:{_PART})(?:[ \t]*\.[ \t]*(?:{_PART}))*"
_HEADER_OR_KEY = re.compile(rf"^[ \t]*(?:\[+[ \t]*(?P<header>{_KEY})[ \t]*\]|(?P<key>{_KEY})[ \t]*=)", re.M)


def _places(text: str) -> Iterator[tuple[str, int]]:
    """The place that each header or key starts, and its offset."""
    header: list[str] = []
    for match in _HEADER_OR_KEY.finditer(text):
        group = "header" if match["header"] else "key"
        parts = [part.strip("\"'") for part in re.findall(_PART, match[group])]
        if group == "header":
            header = parts
        yield ".".join(parts if group == "header" else header + parts), match.start(group)


def offset_of(fault: BookError, text: str) -> int:
    """That of the key at fault, or of the nearest one that holds it."""
    if fault.reason.endswith("(at end of document)"):
        return len(text)
    syntax = re.search(r"\(at line (\d+), column (\d+)\)$", fault.reason)
    if at := syntax or re.fullmatch(r"line (\d+)()", fault.place):
        lines_before = text.split("\n")[: int(at[1]) - 1]
        return sum(len(line) + 1 for line in lines_before) + int(at[2] or 1) - 1
    wanted = re.sub(r"\[\d+\]", "", fault.place) + "."
    places = list(_places(text))
    holding = [(place, offset) for place, offset in places if wanted.startswith(f"{place}.")]
    place, offset = max(holding, key=lambda pair: len(pair[0]), default=("", 0))
    inside = [start for other, start in places if other.startswith(wanted)]
    if inside and f"{place}." != wanted:
        return inside[0]
    for key in filter(None, wanted.removeprefix(f"{place}.").split(".")):
        line = text[offset:].partition("\n")[0]
        if inline := re.search(rf"""(?<![\w-]){re.escape(key)}["']?\s*=""", line):
            offset += inline.start()
    return offset
