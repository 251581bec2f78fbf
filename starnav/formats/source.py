"""What every reader is given, and what it gives back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import ClassVar, Literal, NamedTuple

from starnav.errors import StarnavError
from starnav.formats.report import Report
from starnav.model import Campaign, Sector
from starnav.model.folding import folded
from starnav.model.units import NAMES, Unit, in_unit
from starnav.progress import Progress

Position = tuple[int, int]
PROGRESS_EVERY = 2048  # rows
GM_COPY = "GM'S COPY - NOT FOR PLAYERS"  # the mark on a data file that holds secrets


@dataclass(frozen=True)
class Options:
    name: str = ""  # of the new campaign
    columns: Mapping[str, str] = field(default_factory=dict)  # a heading or a column's number -> its role
    units: str | None = None  # a key of `numbers.PARSECS_PER`. None: what the headings say, else parsecs
    scale: float | None = None  # how many of those units a step of 1 in the file stands for
    decimal: Literal[".", ","] | None = None  # None: what the numbers show
    radius: float | None = None  # parsecs from the origin
    positions: Mapping[str, Position] = field(default_factory=dict)  # by sector name, or by file name
    sectors: tuple[Sector, ...] = ()  # of the map that is added to, whose numbering a list of hexes follows
    rules: str = ""  # of the new campaign: a built-in book's name, or a book's text. Empty: the map's own
    encoding: str = ""  # of the files that are not Unicode. Empty: Windows-1252, which is reported
    only: tuple[str, ...] = ()  # the Traveller sectors to take, by name. Empty: all
    update: bool = False  # change what the campaign already has. With no campaign, that is the first source
    # What a new campaign works in. "source": light years if its files are in them. Empty: parsecs, unless
    # the first source is a campaign, which keeps its own.
    distances: Unit | Literal["source", ""] = ""

    @property
    def radius_text(self) -> str:
        unit: Unit = "ly" if self.distances == "ly" else "pc"
        return f"{in_unit(self.radius or 0, unit):g} {NAMES[unit]}s"


class Part(NamedTuple):
    """One map, in its own coordinates."""

    source: str
    campaign: Campaign
    keeps_original: bool = False  # for later updates to compare with
    is_list: bool = False  # of stars, which need not be all that a sector has
    unit: Unit = "pc"  # that the file gave its positions in


class Source(ABC):
    """A file whose format is known. It can be read again and again, with other options."""

    name: str
    kind: str
    game_book: ClassVar[str] = ""  # the built-in rulebook for the game that such files belong to
    universe = ""  # the index that lists it, which then names the campaign
    is_campaign: ClassVar[bool] = False  # then it has a rulebook and a calendar of its own
    honours: ClassVar[frozenset[str]] = frozenset()  # the options, of those for tables, that apply to it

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


@dataclass
class Remarks(Source):
    """No map, but what was found on opening the files."""

    found: Report
    name = kind = ""

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        report.remarks.update(self.found.remarks)
        return []


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Readers raise the bare reason. This names the file."""
    try:
        yield
    except StarnavError as error:
        raise StarnavError(f"Cannot import {name}: {str(error).rstrip('.')}.") from error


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
