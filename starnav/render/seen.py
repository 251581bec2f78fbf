"""A campaign as a sight shows it: flattened onto the sheet, and without what is sliced or cut away.

Past this point the painter knows only the sheet, so it draws a turned map as it does any other.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from msgspec import structs

from starnav.model import Campaign, Label, Place, Region, Star, hexes
from starnav.model.chart import Polygon
from starnav.model.sight import Sight
from starnav.model.table import Derived, Table
from starnav.render import index
from starnav.render.viewport import Bounds, bounds_of

T = TypeVar("T")
Cells = frozenset[hexes.Hex]

_last: Derived[Any, dict[str, tuple[Hashable, Any]]] = Derived(lambda table: {})


_any_height: Derived[Star, bool] = Derived(
    lambda stars: bool((abs(index.star_columns(stars).data[index.HEIGHT]) > 0).any())
)


def _kept(table: Table[Any], what: str, key: Hashable, make: Callable[[], T]) -> T:
    """The last answer for a table is kept, since one picture after another asks for the same."""
    known = _last(table).get(what)
    if not known or known[0] != key:
        known = _last(table)[what] = key, make()
    return known[1]


def has_heights(campaign: Campaign) -> bool:
    if campaign.is_hex or not campaign.stars:
        return False
    return _any_height(campaign.stars)


@lru_cache(8)
def cell_bounds(cells: Cells) -> Bounds:
    return bounds_of(corner for cell in cells for corner in hexes.corners(*cell))


def _in_cells(stars: index.Columns, cells: Cells) -> index.Rows:
    rows = index.star_rows(stars, cell_bounds(cells))
    return rows[[hexes.hex_at(x, y) in cells for x, y in stars.data[:2, rows].T.tolist()]]


def stars(campaign: Campaign, sight: Sight, spared: frozenset[str], cells: Cells | None) -> index.Columns:
    """The same rows, with NaN for those that are not shown. The `spared` show even outside the slice."""
    whole = index.star_columns(campaign.stars)

    def make() -> index.Columns:
        data = whole.data.copy()
        data[:2] = sight.project(whole.data[0], whole.data[1], whole.data[index.HEIGHT])
        shown = sight.holds(data[index.HEIGHT])
        if spared:
            shown |= whole.among(index.keys_of(spared))
        if cells:
            shown &= np.isin(np.arange(len(shown)), _in_cells(whole, cells))
        data[:, ~shown] = np.nan
        return whole._replace(data=data)

    plain = not (sight.turned or sight.heights or cells)
    return whole if plain else _kept(campaign.stars, "stars", (sight, spared, cells), make)


def spacing(campaign: Campaign, heights: tuple[float, float] | None) -> float:
    """A slice leaves each star more room. Turning it does not count, or symbols would jump in size."""
    if campaign.is_hex or not heights:
        return 1.0 if campaign.is_hex else index.spacing(campaign.stars)

    def make() -> float:
        data = index.star_columns(campaign.stars).data
        return index.spacing_of(*data[:2, Sight(heights=heights).holds(data[index.HEIGHT])])

    return _kept(campaign.stars, "spacing", heights, make)


def lanes(campaign: Campaign, sight: Sight) -> index.Lanes:
    """A slice keeps a lane only with both of its ends."""
    whole = index.lane_lines(campaign)
    if not (sight.turned or sight.heights) or not len(whole.ids):
        return whole
    x, y = stars(campaign, sight, frozenset(), None).data[:2]
    ends = np.stack([axis[side] for side in whole.stars for axis in (x, y)])
    ends[:, np.isnan(ends).any(axis=0)] = np.nan
    return whole._replace(ends=ends, boxes=index.line_boxes(ends))


def place(sight: Sight, at: Place) -> Place:
    """It keeps its height."""
    if not sight.turned:
        return at
    x, y = sight.project(at.x, at.y, at.z)
    return structs.replace(at, x=x, y=y)


def _polygons(sight: Sight, polygons: tuple[Polygon, ...]) -> tuple[Polygon, ...]:
    def laid(ring: Any) -> Any:
        xs, ys = sight.project(*np.transpose(ring))
        return tuple(zip(xs.tolist(), ys.tolist(), strict=True))

    return tuple(tuple(map(laid, rings)) for rings in polygons)


def _laid(sight: Sight, feature: Region | Label) -> Region | Label:
    if isinstance(feature, Region):
        return structs.replace(feature, polygons=_polygons(sight, feature.polygons))
    x, y = sight.project(feature.x, feature.y)
    return structs.replace(feature, x=x, y=y)


def plane(campaign: Campaign, sight: Sight) -> Campaign:
    """With the regions and labels, which have no height, where the sheet has them."""
    if not sight.turned:
        return campaign

    def laid(table: Table[Any]) -> Table[Any]:
        return _kept(table, "laid", sight[:2], lambda: Table({k: _laid(sight, f) for k, f in table.items()}))

    return replace(
        campaign,
        hazards=laid(campaign.hazards),
        territories=laid(campaign.territories),
        labels=laid(campaign.labels),
        backdrops=Table(),
        sectors=Table(),
    )
