"""What can be exported, and the choices that go with it. Nothing here loads Qt."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from starnav.errors import StarnavError
from starnav.model.sight import MAX_TILT, Sight

if TYPE_CHECKING:
    from starnav.render import Bounds, Layers

MAX_SIDE, MAX_PIXELS = 30_000, 200_000_000  # of a PNG
MAX_PAGES = 500  # of an atlas or a poster
MAX_GAZETTEER_PLACES, MAX_GAZETTEER_ENTRIES = 5_000, 100_000
MAX_ACROSS = 12  # pages of a poster
MAX_JUMP = 36  # hexes, of a jump map
HEX_PIXELS = (50, 300)
PAPERS = {"a4": "A4", "letter": "Letter"}

Subject = Literal["itinerary", "map", "log", "gazetteer"]
SUBJECTS: dict[Subject, str] = {
    "itinerary": "itinerary",
    "map": "map",
    "log": "voyage log",
    "gazetteer": "gazetteer",
}


class Format(NamedTuple):
    label: str
    suffix: str
    uses: tuple[str, ...] = ()  # the fields of a Request that make a difference to it


_CHART = ("scope", "style", "route", "title", "colour_by")
_FIGURE = (*_CHART, "legend", "scale", "heights")
_PICTURE = (*_FIGURE, "turn", "tilt")
_BOOK = ("scope", "style", "title")
_TABLETOP = ("scope", "style", "route", "heights", "hex_pixels", "grid")

# The first of each subject is its default, and the first with a suffix is what that suffix means.
FORMATS: dict[Subject, dict[str, Format]] = {
    "itinerary": {
        "pdf": Format("PDF", ".pdf", ("paper", "style", "options")),
        "html": Format("Web page", ".html", ("style", "options")),
        "md": Format("Markdown", ".md", ("options",)),
        "chat": Format("Chat messages", ".txt", ("options",)),
        "csv": Format("CSV", ".csv"),
        "json": Format("JSON", ".json", ("options",)),
    },
    "map": {
        "png": Format("PNG picture", ".png", (*_PICTURE, "width", "height")),
        "svg": Format("SVG drawing", ".svg", _PICTURE),
        "pdf": Format("PDF, one page", ".pdf", (*_PICTURE, "paper", "table")),
        "poster": Format("PDF poster", ".pdf", (*_PICTURE, "paper", "across")),
        "atlas": Format("PDF atlas", ".pdf", (*_FIGURE, "paper")),
        "web": Format("Web page to explore", ".html", ("scope", "route")),
        "foundry": Format("Foundry VTT scene", ".png", _TABLETOP),
        "roll20": Format("Roll20 picture", ".png", _TABLETOP),
        "geojson": Format("GeoJSON", ".geojson"),
        "starnav": Format("starnav campaign", ".starnav"),
        "csv": Format("Star list (CSV)", ".csv"),
        "tab": Format("Traveller T5 tab and XML", ".tab"),
    },
    "log": {
        "pdf": Format("PDF", ".pdf", ("paper", "style", "throws")),
        "html": Format("Web page", ".html", ("style", "throws")),
        "md": Format("Markdown", ".md", ("throws",)),
        "chat": Format("Chat messages", ".txt", ("throws",)),
    },
    "gazetteer": {
        "pdf": Format("PDF", ".pdf", (*_BOOK, "paper")),
        "html": Format("Web page", ".html", _BOOK),
        "md": Format("Markdown", ".md", _BOOK),
    },
}
_SPELLINGS = {".htm": ".html", ".markdown": ".md"}


def format_for(subject: Subject, path: Path) -> str:
    """The format that a file's suffix stands for."""
    suffix = _SPELLINGS.get(path.suffix.lower(), path.suffix.lower())
    for key, format_ in FORMATS[subject].items():
        if format_.suffix == suffix:
            return key
    suffixes = ", ".join(dict.fromkeys(each.suffix for each in FORMATS[subject].values()))
    raise StarnavError(
        f"Cannot write the {SUBJECTS[subject]} as {path.name}. End its name in one of {suffixes}."
    )


@dataclass(frozen=True)
class Scope:
    """The part of the map to show: the first of these that is given, or else all of it."""

    around: str | None = None  # a star's name, hex or id
    radius: float = 6
    selection: frozenset[str] | None = None
    view: "Bounds | None" = None  # on the sheet, if the map is turned
    subsector: str | None = None  # its name or letter
    jump: int | None = None  # with `around`, in place of the radius: just the hexes so many from that star


@dataclass(frozen=True)
class Request:
    subject: Subject
    format: str
    gm: bool = False
    paper: str = "a4"
    style: str = ""  # empty: print on paper, and dark on a screen
    options: bool = False  # the other routes, to vote on
    throws: bool = True
    scope: Scope = Scope()
    layers: "Layers | None" = None
    colour_by: str = ""  # in place of that of `layers`
    route: bool = False  # draw the plan on a map
    title: str | None = None  # None: the campaign's name
    legend: bool = True
    scale: bool = True
    width: int = 0  # pixels; 0: to suit the map
    height: int = 0
    across: int = 2
    hex_pixels: int = 70
    grid: bool = True
    table: bool = True  # of its worlds, after a subsector or a jump map
    turn: float = 0  # these three are as in a Sight
    tilt: float = 0
    heights: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if self.format not in (formats := FORMATS[self.subject]):
            raise StarnavError(
                f"The {SUBJECTS[self.subject]} has no format “{self.format}”. It has {', '.join(formats)}."
            )
        if self.paper not in PAPERS:
            raise StarnavError(f"The paper can be {' or '.join(PAPERS)}, not “{self.paper}”.")
        if self.scope.jump is not None and not 1 <= self.scope.jump <= MAX_JUMP:
            raise StarnavError(f"The jump is {self.scope.jump}. The limit is 1 to {MAX_JUMP}.")
        if self.heights and not -math.inf < self.heights[0] <= self.heights[1] < math.inf:
            raise StarnavError("The heights of a slice are two numbers, the lower first.")
        sizes = {
            "turn": (-360, 360),
            "tilt": (0, MAX_TILT),
            "across": (1, MAX_ACROSS),
            "hex_pixels": HEX_PIXELS,
            "width": (0, MAX_SIDE),
            "height": (0, MAX_SIDE),
        }
        for name, (least, most) in sizes.items():
            if name in self.kind.uses and not least <= (size := getattr(self, name)) <= most:
                raise StarnavError(f"The {name} is {size}. The limit is {least:,} to {most:,}.")

    @property
    def kind(self) -> Format:
        return FORMATS[self.subject][self.format]

    @property
    def sight(self) -> Sight:
        """As much of it as the format can show."""
        return Sight(**{name: getattr(self, name) for name in Sight._fields if name in self.kind.uses})

    @property
    def needs_plan(self) -> bool:
        return self.subject == "itinerary" or (self.route and "route" in self.kind.uses)

    @property
    def described(self) -> str:
        return f"the {'GM’s' if self.gm else 'players’'} copy of the {SUBJECTS[self.subject]}"
