from typing import Annotated

from msgspec import Meta

from starnav.model.base import Count, Id, Positive, Public
from starnav.model.chart import Feature, Place, Space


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
