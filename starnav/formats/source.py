"""What every reader is given, and what it gives back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.report import Report
from starnav.model import Campaign, Sector
from starnav.model.lookup import folded
from starnav.progress import Progress

Position = tuple[int, int]
PROGRESS_EVERY = 2048  # rows
GM_COPY = "GM'S COPY - NOT FOR PLAYERS"  # the mark on a data file that holds secrets


@dataclass(frozen=True)
class Options:
    name: str = ""  # of the new campaign
    columns: Mapping[str, str] = field(default_factory=dict)  # a heading or a column's number -> its role
    units: Literal["pc", "ly"] | None = None  # None: what the headings say, else parsecs
    decimal: Literal[".", ","] | None = None  # None: what the numbers show
    radius: float | None = None  # parsecs from the origin
    positions: Mapping[str, Position] = field(default_factory=dict)  # by sector name, or by file name
    sectors: tuple[Sector, ...] = ()  # of the map that is added to, whose numbering a list of hexes follows
    rules: str = ""  # of the new campaign: a built-in book's name, or a book's text. Empty: the map's own


class Part(NamedTuple):
    """One map, in its own coordinates."""

    source: str
    campaign: Campaign


class Source(ABC):
    """A file whose format is known. It can be read again and again, with other options."""

    name: str
    kind: str
    game_book: ClassVar[str] = ""  # the built-in rulebook for the game that such files belong to
    is_campaign: ClassVar[bool] = False  # then it has a rulebook and a calendar of its own

    @abstractmethod
    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]: ...


@dataclass
class Loaded(Source):
    """A campaign that is already in memory."""

    name: str
    campaign: Campaign
    kind = "starnav campaign"
    is_campaign = True

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        return [Part(self.name, self.campaign)]


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Readers raise the bare reason. This names the file."""
    try:
        yield
    except StarnavError as error:
        raise StarnavError(f"Cannot import {name}: {str(error).rstrip('.')}.") from error


# In order of preference. Among every code page, a short Western file is often taken for a Chinese one.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


def text_of(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)  # a pipe has no size to go by
    except OSError as error:
        raise StarnavError(str(error.strerror)) from error
    limits.check(len(data), limits.FILE_BYTES, "bytes")
    # Names such as "ε Eri" and "BD+1°1" look like noise to the usual threshold, and to the ranking.
    plausible = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    match = min(plausible, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise StarnavError(
            "it is not a text file: it holds NUL or other stray bytes. Save a workbook as CSV in UTF-8"
        )
    return text


def plain(text: str) -> str:
    """A heading or key as it is compared: "GM notes", "gm_notes" and "gmNotes" are one."""
    return re.sub(r"[\W_]+", "", folded(text))


def shown(value: object) -> str:
    """A piece of a file, short enough for a message."""
    text = " ".join(str(value)[:200].split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


class Ids:
    """Ids made from public content, so that they are the same each time and hint at nothing hidden."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self._repeats: dict[str, int] = {}

    def make(self, content: str, *, secret: bool = False) -> str:
        # Secret twins are counted apart, or a public id would depend on them.
        key = first = _digest(f"{secret:d}{content}")
        while key in self.taken:
            self._repeats[first] = self._repeats.get(first, 0) + 1
            key = _digest(f"{first} {self._repeats[first]}")
        self.taken.add(key)
        return key


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
