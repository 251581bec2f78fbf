"""A campaign as a sight shows it: flattened onto the sheet, and without what is sliced or cut away.

Past this point the painter knows only the sheet, so it draws a turned map as it does any other.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from msgspec import structs

from starnav.model import Campaign, Label, Place, Star, hexes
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


def polygons(sight: Sight, flat: tuple[Polygon, ...]) -> tuple[Polygon, ...]:
    def laid(ring: Any) -> Any:
        xs, ys = sight.project(*np.transpose(ring))
        return tuple(zip(xs.tolist(), ys.tolist(), strict=True))

    return tuple(tuple(map(laid, rings)) for rings in flat) if sight.turned else flat


def _rims_of(regions: Table[Any]) -> tuple[index.Floats, index.Rows]:
    """The x and y of every region's outer points, and where each region's begin."""
    rims = [np.concatenate([rings[0] for rings in region.polygons]) for region in regions.values()]
    return np.concatenate(rims).T.copy(), np.cumsum([0, *map(len, rims[:-1])])


_rims: Derived[Any, tuple[index.Floats, index.Rows]] = Derived(_rims_of)


def region_boxes(regions: Table[Any], sight: Sight) -> index.Columns:
    """On the sheet. There must be at least one region."""

    def make() -> index.Columns:
        points, starts = _rims(regions)
        laid = np.array(sight.project(*points))
        boxes = np.concatenate([end.reduceat(laid, starts, axis=1) for end in (np.minimum, np.maximum)])
        return index.Columns(index.keys_of(regions), np.fromiter(regions, object, len(regions)), boxes)

    return _kept(regions, "boxes", sight[:2], make) if sight.turned else index.box_columns(regions)


def labels(flat: Table[Label], sight: Sight) -> Table[Label]:
    """Where the sheet has them."""

    def laid(label: Label) -> Label:
        x, y = sight.project(label.x, label.y)
        return structs.replace(label, x=x, y=y)

    if not sight.turned:
        return flat
    return _kept(flat, "laid", sight[:2], lambda: Table({key: laid(label) for key, label in flat.items()}))
