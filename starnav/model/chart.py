"""The things drawn on a map. Coordinates are parsecs, x to the right and y up."""

from typing import Annotated, Literal

from msgspec import Meta

from starnav.model.base import Coordinate, GmOnly, Hours, Id, Positive, Public, Record, Value
from starnav.model.references import HangsOn

Space = Annotated[str, Meta(min_length=1, max_length=40)]  # the key of a way to travel, in any rulebook
USUAL_SPACE = "t-space"  # the default of every field; in a book with no such way, it stands for the first
Zone = Literal["", "amber", "red"]
Spectral = Literal["O", "B", "A", "F", "G", "K", "M"]
Body = Literal[
    Spectral, "white_dwarf", "brown_dwarf", "black_hole", "neutron_star", "station", "point", "unknown"
]
HazardKind = Literal["cluster", "distortion", "wormhole", "black_hole", "other"]
Effect = Literal["", "nebula", "null_field"]
Color = Annotated[str, Meta(pattern="^(#[0-9a-fA-F]{6})?$")]  # empty: the style's own colour

XY = tuple[Coordinate, Coordinate]
Ring = Annotated[tuple[XY, ...], Meta(min_length=4)]  # closed: the last point repeats the first
Polygon = Annotated[tuple[Ring, ...], Meta(min_length=1)]  # the outline, then its holes


BODY_NAMES: dict[Body, str] = {
    "O": "O blue star",
    "B": "B blue-white star",
    "A": "A white star",
    "F": "F yellow-white star",
    "G": "G yellow star",
    "K": "K orange star",
    "M": "M red star",
    "white_dwarf": "White dwarf",
    "brown_dwarf": "Brown dwarf",
    "black_hole": "Black hole",
    "neutron_star": "Neutron star",
    "station": "Station",
    "point": "Deep-space point",
    "unknown": "Star of unknown kind",
}
HAZARD_NAMES: dict[HazardKind, str] = {
    "cluster": "Dense cluster",
    "distortion": "Spatial distortion",
    "wormhole": "Wormhole",
    "black_hole": "Black hole",
    "other": "Hazard",
}


class Feature(Record, frozen=True, kw_only=True):
    name: Public[str] = ""
    notes: Public[str] = ""
    gm_notes: GmOnly[str] = ""
    secret: GmOnly[bool] = False


class Star(Feature, frozen=True, kw_only=True):
    """Anywhere a ship can stop. On a hex map it sits on a hex centre, and z is ignored."""

    x: Public[Coordinate]
    y: Public[Coordinate]
    z: Public[Coordinate] = 0.0
    body: Public[Body] = "G"
    zone: Public[Zone] = ""
    faction: Public[str] = ""
    faction_given: GmOnly[bool] = False  # by the territory round it, so it changes when that does
    tags: Public[tuple[str, ...]] = ()
    gm_tags: GmOnly[tuple[str, ...]] = ()
    # (heading, value) pairs kept from an import, such as ("UWP", "A788899-C").
    facts: Public[tuple[tuple[str, str], ...]] = ()
    beacon: Public[bool] = False
    watch_ly: Public[Positive | None] = None
    # A watch post on a known star can itself be unknown.
    watch_secret: GmOnly[bool] = False
    # Of a star that is not surveyed, the crew has the name, place and kind, and nothing else.
    surveyed: Public[bool] = True
    # A secret star is revealed when a crew's ship comes within so many parsecs.
    shows_within: GmOnly[Positive | None] = None
    # The star and its lanes as a list gave them, so that an update can tell the GM's edits.
    imported: GmOnly[bytes] = b""


class Lane(Feature, frozen=True, kw_only=True):
    """A charted course between two stars: both ways, or only from `a` to `b`."""

    a: Public[Annotated[Id, HangsOn("Star")]]
    b: Public[Annotated[Id, HangsOn("Star")]]
    color: Public[Color] = ""
    one_way: Public[bool] = False
    toll: Public[Annotated[float, Meta(ge=0, le=1e12)]] = 0.0  # credits, for each use
    # It helps (+) or hinders (-) the throw that a hazard's penalty would.
    modifier: Public[Annotated[int, Meta(ge=-30, le=30)]] = 0
    # When set, it is a gate: that many hours, with no throw, fuel, range limit or hazard.
    hours: Public[Annotated[float, Meta(ge=0, le=1e12)] | None] = None
    # The calendar hours between which it is there. None: always was, or always will be.
    begins: GmOnly[Hours | None] = None
    ends: GmOnly[Hours | None] = None


class Region(Feature, frozen=True, kw_only=True):
    polygons: Public[Annotated[tuple[Polygon, ...], Meta(min_length=1)]]


class Hazard(Region, frozen=True, kw_only=True):
    preset: Public[HazardKind] = "other"
    penalty: Public[Annotated[int, Meta(ge=-10, le=0)]] = -2
    impassable: Public[bool] = False
    spaces: Public[tuple[Space, ...]] = ("t-space",)
    effect: Public[Effect] = ""
    # The calendar hours between which it is there. None: always was, or always will be.
    begins: GmOnly[Hours | None] = None
    ends: GmOnly[Hours | None] = None


class Territory(Region, frozen=True, kw_only=True):
    """A faction's border, named after the faction. It changes no roll."""

    color: Public[Color] = ""


class Label(Feature, frozen=True, kw_only=True):
    """Free text, held in `name` and centred on (x, y)."""

    x: Public[Coordinate]
    y: Public[Coordinate]
    size: Public[Positive] = 0.5  # letter height in parsecs
    color: Public[Color] = ""


class Backdrop(Feature, frozen=True, kw_only=True):
    """A picture to trace over. (x, y) is its top left corner."""

    image: Public[bytes]
    x: Public[Coordinate]
    y: Public[Coordinate]
    width: Public[Positive]
    height: Public[Positive]
    opacity: Public[Annotated[float, Meta(ge=0, le=1)]] = 0.5
    # The GM's own sketch is likely to show what the crew does not know.
    secret: GmOnly[bool] = True


class Sector(Feature, frozen=True, kw_only=True):
    """A block of hexes that numbers them on its own, from its top left hex at (column, row)."""

    column: Public[int] = 1
    row: Public[int] = 1
    columns: Public[Annotated[int, Meta(ge=1)]] = 32
    rows: Public[Annotated[int, Meta(ge=1)]] = 40
    first_label: Public[Literal[0, 1]] = 1  # Sectors Without Number counts from 0000
    subsectors: Public[tuple[str, ...]] = ()  # names of its 8x10 blocks, row by row
    position: Public[tuple[int, int] | None] = None  # on Traveller Map's grid of sectors, y down
    # Imported lanes that wait for a neighbouring sector: two hexes each, counted from its own 0101.
    loose_lanes: GmOnly[tuple[tuple[int, int, int, int], ...]] = ()
    # Its features as their file gave them, so that an update can tell the GM's edits.
    imported: GmOnly[bytes] = b""


class Place(Value, frozen=True, kw_only=True):
    """A star or a point in empty space. It keeps its own name and position, so it outlives the star."""

    star: Public[str | None] = None
    name: Public[str] = ""
    x: Public[Coordinate] = 0.0
    y: Public[Coordinate] = 0.0
    z: Public[Coordinate] = 0.0
