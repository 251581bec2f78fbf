"""A handout as data. Content is built once from these blocks, and each format only lays them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from starnav.model import Settings

if TYPE_CHECKING:
    from PySide6.QtGui import QPainter

GM_MARK = "GM’S COPY · NOT FOR PLAYERS"

Tone = Literal["plain", "strong", "muted", "warning", "secret"]


class Text(NamedTuple):
    """Plain text, never markup. It may hold line breaks."""

    text: str
    tone: Tone = "plain"


Cell = Sequence[Text]


class Heading(NamedTuple):
    text: str


class Note(NamedTuple):
    """A paragraph, with an optional label beside it."""

    label: str
    texts: Cell


class Fact(NamedTuple):
    label: str
    value: str
    detail: str = ""


class Facts(NamedTuple):
    facts: Sequence[Fact]


class Column(NamedTuple):
    heading: str
    weight: float = 1  # its share of the page's width
    centred: bool = False
    blank: bool = False  # a box to write in, which only paper needs


class Grid(NamedTuple):
    """A table. Where columns do not fit, each row becomes a paragraph under its first `leading` cells."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    leading: int = 1
    prose: bool = False  # its cells are too long for a Markdown table
    zoom: float = 1  # on paper, the largest at which its columns have room


class Picture(NamedTuple):
    """It takes the height that its page has to spare, between the two limits."""

    paint: "Callable[[QPainter, float, float], None]"  # given a width and a height
    description: str
    least: float = 190
    most: float = 400


class Index(NamedTuple):
    """Names with their references, in columns."""

    lines: Sequence[tuple[str, str]]


class Signatures(NamedTuple):
    roles: Sequence[str]


Block = Heading | Note | Facts | Grid | Picture | Index | Signatures


@dataclass(frozen=True)
class Handout:
    kind: str  # "Astrogator’s itinerary"
    title: str
    subtitle: str
    campaign: str
    gm: bool
    sections: Sequence[Sequence[Block]]  # each starts a new page


def cell(*texts: str | Text) -> list[Text]:
    """The texts that are not empty."""
    toned = (Text(text) if isinstance(text, str) else text for text in texts)
    return [text for text in toned if text.text.strip()]


def joined(*parts: str) -> str:
    return " · ".join(part for part in parts if part)


def rules_text(settings: Settings) -> str:
    """How a handout names its rulebook."""
    from starnav.rules import book_of

    return f"Rules: {book_of(settings).title}"
