from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from starnav.model.base import Count, Id, Positive, Public
from starnav.model.chart import Feature, Place, Space

# Some of a ship's values: each under its key in `Ship.stats`, or under a dot and the name of its field.
Held = tuple[tuple[str, bool | int | float | str | None], ...]


class Ship(Feature, frozen=True, kw_only=True):
    """A ship and its pilot."""

    id: Public[Id] = "ship"
    crew: Public[bool] = True  # it carries the players, so the calendar follows it
    drive: Public[Annotated[int, Meta(ge=0, le=6)]] = 3
    save: Public[Annotated[int, Meta(ge=1, le=30)]] = 15
    pilot: Public[bool] = True  # trained
    pilot_name: Public[str] = ""
    extra: Public[Annotated[int, Meta(ge=-30, le=30)]] = 0
    range: Public[Positive | None] = None
    hull: Public[Count] = 60
    full_hull: Public[Count] = 60  # what a repair restores
    engine_damage: Public[Count] = 0
    place: Public[Place | None] = None
    crew_hours: Public[float] = 0.0  # the time its crew has lived through
    spaces: Public[tuple[Space, ...]] = ("t-space", "void", "charged")
    size: Public[Annotated[float, Meta(ge=0, le=1000)]] = 1.0
    drive_damage: Public[Annotated[int, Meta(ge=0, le=100)]] = 0  # percent, of the main drives
    drive_dead: Public[bool] = False  # the T-Drive
    archaic: Public[bool] = False
    fold_years: Public[Positive | None] = None  # per parsec, where it is not the rules' own figure
    charts_dated: Public[float | None] = None  # the calendar hour of its Charged Space charts; None: fresh
    # By name, the stats of any rulebook that have no field above. Read and set them with `rules.Stats`.
    stats: Public[tuple[tuple[str, bool | int | float | str], ...]] = ()


def _values(ship: Ship) -> dict[str, Any]:
    fields = ((f".{name}", getattr(ship, name)) for name in ship.__struct_fields__)
    return dict(ship.stats) | {key: value for key, value in fields if not isinstance(value, tuple | Place)}


def overwritten(before: Ship, after: Ship) -> Held:
    """The single values that differ, as they were before. `restored` puts them back."""
    old, new = _values(before), _values(after)
    keys = sorted((old.keys() | new.keys()) - {".place"})
    return tuple((key, old.get(key)) for key in keys if old.get(key) != new.get(key))


def restored(ship: Ship, held: Held) -> Ship:
    stats = dict(ship.stats) | {key: value for key, value in held if not key.startswith(".")}
    fields: dict[str, Any] = {key[1:]: value for key, value in held if key.startswith(".")}
    kept = sorted((key, value) for key, value in stats.items() if value is not None)
    return replace(ship, stats=tuple(kept), **fields) if held else ship
