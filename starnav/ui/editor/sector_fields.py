"""The inspector's fields for a sector, where the GM sees and corrects its position."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Sector, hexes
from starnav.model.change import merged
from starnav.model.editing import sectors
from starnav.ui.widgets.fields import Entered, Field, each, number, only_one
from starnav.ui.widgets.inputs import Box, Buttons, Choice, Line

_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def _pair(typed: str, example: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(-?\d{1,6})[\s,]+(-?\d{1,6})\s*", typed.replace("−", "-"))):
        raise StarnavError(f"Give two whole numbers, as in “{example}”, not “{typed}”.")
    return int(match[1]), int(match[2])


def _origin(campaign: Campaign) -> hexes.Hex:
    from starnav.formats.layout import first_sector, origin_of

    first = first_sector(campaign)
    return origin_of(first, first.position or (0, 0)) if first else (1, 1)


def _position(campaign: Campaign, found: Sequence[Sector]) -> str:
    from starnav.formats.layout import position_of

    return "{}, {}".format(*position_of((found[0].column, found[0].row), _origin(campaign)))


def _settled(campaign: Campaign, move: Change, placed: tuple[str, tuple[int, int]] | None = None) -> Change:
    """The move, with the border lanes that were waiting for the sector's true neighbours."""
    from starnav.formats.joining import tied_lanes

    after = campaign.applied(move)
    noted = after.edit("", [replace(after.sectors[placed[0]], position=placed[1])] if placed else [])
    after = after.applied(noted)
    return merged(move.label, move.deltas + noted.deltas + after.edit("", tied_lanes(after)).deltas)


def _put_position(sector: Sector, entered: Entered) -> Change:
    campaign = entered.campaign
    x, y = _pair(entered.value, "-4, -1")
    # A sector on its own has nothing to move away from.
    left, top = _origin(campaign)
    to = (left + 32 * x, top + 40 * y) if len(campaign.sectors) > 1 else (sector.column, sector.row)
    return _settled(campaign, sectors.sector_moved(campaign, sector, *to), (sector.id, (x, y)))


def _put_corner(sector: Sector, entered: Entered) -> Change:
    return _settled(
        entered.campaign, sectors.sector_moved(entered.campaign, sector, *_pair(entered.value, "33, 1"))
    )


def _step(sector: Sector, entered: Entered) -> Change:
    way = _WAYS[entered.value.split()[-1]]
    return _settled(entered.campaign, sectors.sector_stepped(entered.campaign, sector, *way))


def _extent(name: str) -> Field:
    def put(sector: Sector, value: int, campaign: Campaign) -> Sector:
        return sectors.clear(campaign, replace(sector, **{name: value}))

    return number(name, name.capitalize(), Sector, high=10_000, put=put, when=only_one)


SECTOR_FIELDS = [
    Field(
        "position",
        "Position (X, Y)",
        Sector,
        Line,
        _position,
        _put_position,
        wide=True,
        when=lambda campaign, found: [(sector.columns, sector.rows) for sector in found] == [(32, 40)],
        tip="On Traveller Map's grid of sectors: X runs right, and Y down. Its contents move with it.",
    ),
    Field(
        "column",
        "Top left hex",
        Sector,
        Line,
        each(lambda sector: f"{sector.column}, {sector.row}"),
        _put_corner,
        only_one,
        wide=True,
        tip="Its column and row on the whole map. Its contents move with it.",
    ),
    Field(
        "row",
        "Move",
        Sector,
        partial(Buttons, {f"Move the sector {way}": f"arrow-{way}" for way in _WAYS}),
        put=_step,
        when=only_one,
        wide=True,
    ),
    _extent("columns"),
    _extent("rows"),
    Field("first_label", "First hex", Sector, partial(Choice, {1: "0101", 0: "0000"})),
    Field(
        "subsectors",
        "Subsectors",
        Sector,
        partial(Box, "One name a line, row by row"),
        each(lambda sector: "\n".join(sector.subsectors)),
        lambda sector, entered: replace(sector, subsectors=tuple(entered.value.rstrip().splitlines())),
        only_one,
    ),
]
