"""A battle table, for the crossover rules. Lengths are inches from its top left corner."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from starnav.model.base import Count, GmOnly, Id, Public, Record, Value
from starnav.model.chart import Color

MIN_SIDE, MAX_SIDE = 12, 240
Inches = Annotated[float, Meta(ge=0, le=MAX_SIDE)]
Side = Annotated[int, Meta(ge=MIN_SIDE, le=MAX_SIDE)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Number = Annotated[int, Meta(ge=1, le=10_000)]

Layout = Literal["quadrants", "sections"]
TerrainKind = Literal["asteroid", "planet", "nebula", "null_field"]
# A ship is "leaving" once it has declared, "away" once it has gone, and "due" on the turn of its order.
State = Literal["table", "leaving", "away", "reserve", "due"]

TERRAIN_NAMES: dict[TerrainKind, str] = {
    "asteroid": "Asteroid",
    "planet": "Planet",
    "nebula": "Nebula",
    "null_field": "Null field",
}


class Fleet(Value, frozen=True, kw_only=True):
    id: Public[Id]
    name: Public[str] = ""
    color: Public[Color] = ""


class Order(Value, frozen=True, kw_only=True):
    """When and where a ship crosses onto the table."""

    turn: Public[Number]
    section: Public[Number]


class Piece(Value, frozen=True, kw_only=True):
    """A round thing on the table."""

    id: Public[Id]
    name: Public[str] = ""
    x: Public[Inches] = 0.0
    y: Public[Inches] = 0.0
    radius: Public[Annotated[float, Meta(gt=0, le=MAX_SIDE)]] = 0.5


class Terrain(Piece, frozen=True, kw_only=True):
    kind: Public[TerrainKind]
    atmosphere: Public[Inches] = 0.0  # its depth, beyond a planet's radius


class Warship(Piece, frozen=True, kw_only=True):
    """Its radius is that of its base."""

    fleet: Public[Id]
    points: Public[Count] = 10
    size: Public[Annotated[float, Meta(ge=0, le=1000)]] = 1.0
    drive_damage: Public[Percent] = 0
    archaic: Public[bool] = False
    helpless: Public[bool] = False  # its foldspace drive is knocked out
    facing: Public[Annotated[int, Meta(ge=0, lt=360)]] = 0  # degrees clockwise from the top edge
    state: Public[State] = "table"
    returning: Public[bool] = False  # its player has announced that it will be back
    order: GmOnly[Order | None] = None
    section: Public[Number | None] = None  # taken from the order when that falls due
    arrived: Public[Number | None] = None  # the turn on which it last crossed onto the table

    @property
    def on_table(self) -> bool:
        return self.state in ("table", "leaving")


class Report(Value, frozen=True, kw_only=True):
    """Something that everyone at the table saw."""

    turn: Public[Count]
    text: Public[str]


class Battle(Record, frozen=True, kw_only=True):
    width: Public[Side] = 72
    depth: Public[Side] = 48
    layout: Public[Layout] = "sections"
    share: Public[Percent | None] = None  # of each fleet's points that starts on the table; None: the rules'
    turn: Public[Count] = 0  # 0 while it is being set up
    shown: Public[bool] = False  # to the players
    fleets: Public[tuple[Fleet, ...]] = ()
    ships: Public[tuple[Warship, ...]] = ()
    terrain: Public[tuple[Terrain, ...]] = ()
    reports: Public[tuple[Report, ...]] = ()


def crew_battles(battles: Mapping[str, Battle]) -> dict[str, Battle]:
    """What the players see: no order, no reserve until it is due, and no fleet that is all in reserve."""
    seen = {}
    for key, battle in battles.items():
        if battle.shown:
            ships = tuple(replace(ship, order=None) for ship in battle.ships if ship.state != "reserve")
            fleets = tuple(fleet for fleet in battle.fleets if any(ship.fleet == fleet.id for ship in ships))
            seen[key] = replace(battle, ships=ships, fleets=fleets)
    return seen
