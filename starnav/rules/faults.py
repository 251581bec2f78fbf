"""What is wrong with a rulebook, and where."""

from collections.abc import Iterable
from difflib import get_close_matches

from starnav.errors import StarnavError


class BookError(StarnavError):
    """`place` is a path of keys, such as "steps.drift.rows". It is empty for a fault in the whole file."""

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(place, reason)
        self.place, self.reason = place, reason

    def __str__(self) -> str:
        return f"Rulebook, at {self.place}: {self.reason}." if self.place else f"Rulebook: {self.reason}."


class DivisionByZero(BookError):
    pass


class TooMany(BookError):
    """The odds would take too long to count."""


def unknown(name: str, what: str, known: Iterable[str]) -> str:
    """A reason that offers near matches, or with none, a short list of all that there is."""
    known, name = list(known), name[:60]
    reason = f"“{name}” is not {what}"
    if near := get_close_matches(name, known):
        return f"{reason} (perhaps {' or '.join(f'“{each}”' for each in near)})"
    return f"{reason} (there are: {', '.join(known)})" if 0 < len(known) <= 25 else reason
