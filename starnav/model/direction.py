"""Right-to-left names inside left-to-right lines."""

import re

_LEFT, _RIGHT = "\u200e", "\u200f"  # invisible letters of each direction
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_OTHER_LETTER = rf"[^\W\d_{_LETTERS}]"
_SEPARATOR = r"[→·–−+]|  "  # what starnav puts between names and figures
_ANY = re.compile(f"[{_LETTERS}]")
_MIXED = re.compile(f"{_OTHER_LETTER}|{_SEPARATOR}")
# Right-to-left words and what lies between them, then a number or a bracket that may belong to the name.
_RUN = re.compile(
    rf"[{_LETTERS}](?:(?:(?!{_MIXED.pattern}).)*[{_LETTERS}])?(?:[ -]?\d+(?![\d.,%]| ?{_OTHER_LETTER}))?(\))?"
)


def _closed(run: re.Match[str]) -> str:
    if run[1] and "(" not in run[0]:
        return f"{run[0][:-1]}{_LEFT})"
    return run[0] + _LEFT


def left_to_right(line: str) -> str:
    """The line with direction marks, so that each name reads its own way and "A → B" keeps A on the left."""
    if line.isascii() or not _ANY.search(line):
        return line
    if not _MIXED.search(line):
        return f"{_LEFT}{_RIGHT}{line}{_RIGHT}{_LEFT}"
    return _LEFT + _RUN.sub(_closed, line)
