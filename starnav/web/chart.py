"""The chart as square pictures at several zooms, for a page to lay side by side."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from starnav.errors import StarnavError
from starnav.model import Campaign
from starnav.model.units import in_parsecs, in_unit
from starnav.progress import unwatched
from starnav.render import DARK, Bounds, Layers, Viewport, extent, index
from starnav.render.chart import painting
from starnav.render.damage import Damage
from starnav.render.ground import round_step
from starnav.render.legend import ROW, draw_keys, key_width, legend_keys
from starnav.render.lettering import Lettering, to_pixels
from starnav.render.scene import Scene
from starnav.render.surface import Surface, Zoom
from starnav.render.tags import REACH
from starnav.render.viewport import padded
from starnav.voyage.log import trail
from starnav.web import pictures

TILE = 512  # pixels
STEP = 1.6  # from one zoom to the next
_CLOSEST = 90  # pixels to a hex, at which a star has all its lettering
_SMALLEST = 320  # pixels across the whole map, at the furthest zoom
_MOST_SHAPES = 1200  # stars in a square. With more, it is smaller and quicker as pixels
_BACKDROP_SIDE = 2048
_TAG_REACH = 60  # pixels

Cell = tuple[int, int]


def drawn_from(view: Campaign) -> tuple[object, ...]:
    """While this stays the same, so does the chart."""
    tables = view.stars, view.lanes, view.hazards, view.territories, view.labels, view.backdrops, view.sectors
    return view.settings, view.ships, view.log, *tables


def tile_box(column: int, row: int) -> Bounds:
    """In pixels, with y down."""
    return column * TILE, row * TILE, (column + 1) * TILE, (row + 1) * TILE


class Chart:
    """Of `part` of the map, or else of all of it. Use it from one thread."""

    def __init__(self, view: Campaign, part: Bounds | None = None) -> None:
        self.scene = Scene(view, DARK, trail=trail(view))
        # The page puts a backdrop under the squares itself, or each would hold a copy of it.
        self._bare = self.scene.but(layers=Layers(backdrop=False))
        spacing = self.scene.spacing
        self.bounds = padded(part or extent(view), spacing)
        left, bottom, right, top = self.bounds
        # On a free map, some stars are far closer together than most.
        closest = _CLOSEST / spacing * (1 if view.is_hex else STEP**2)
        further = math.ceil(math.log(closest * max(right - left, top - bottom) / _SMALLEST, STEP))
        self.scales = [closest / STEP**steps for steps in range(max(further, 0), -1, -1)]
        self._letterings: dict[int, Lettering] = {}

    def _ruler(self, scale: float) -> tuple[float, str]:
        unit = self.scene.campaign.settings.unit
        figure = round_step(in_unit(40 / scale, unit))
        return in_parsecs(figure, unit), f"{figure:,.10g} {unit}"

    def outline(self) -> dict[str, Any]:
        """What a page needs in order to ask for squares."""
        return {
            "bounds": self.bounds,
            "side": TILE,
            "scales": self.scales,
            "rulers": [self._ruler(scale) for scale in self.scales],
            "spacing": self.scene.spacing,
            "ground": DARK.background,
            "backdrops": bool(self.scene.campaign.backdrops),
        }

    def cells(self, level: int, bounds: Bounds | None = None) -> Iterator[Cell]:
        return product(*self.spans(level, bounds))

    def spans(self, level: int, bounds: Bounds | None = None) -> tuple[range, range]:
        """The columns and the rows of the squares. They are counted from the origin, with rows going down."""
        left, top, right, bottom = (e / TILE for e in to_pixels(bounds or self.bounds, self.scales[level]))
        return range(math.floor(left), math.ceil(right)), range(math.floor(top), math.ceil(bottom))

    def tile(self, level: int, column: int, row: int) -> str:
        if not 0 <= level < len(self.scales):
            raise StarnavError("The chart has no such zoom.")
        columns, rows = self.spans(level)
        if column not in columns or row not in rows:
            raise StarnavError("That is off the chart.")
        scale = self.scales[level]
        view = Viewport((column + 0.5) * TILE / scale, -(row + 0.5) * TILE / scale, scale, TILE, TILE)
        if level not in self._letterings:
            self._letterings[level] = Lettering(Zoom(self.scene, scale, self.bounds))
        lettering = self._letterings[level]
        for _ in lettering.placing(view.padded(_TAG_REACH)):
            pass
        as_raster = len(index.star_rows(self.scene.stars, view.bounds)) > _MOST_SHAPES

        def paint(painter: QPainter) -> None:
            surface = Surface(painter, self.scene if as_raster else self._bare, view, view.bounds)
            for _ in painting(surface, lettering):
                pass

        if as_raster:
            return pictures.raster(paint, TILE, TILE)
        # The page draws the routes' letters itself, and must know where the names are.
        corner = tile_box(column, row)[:2] * 2
        names = [item.box for item in lettering.within(view.bounds) if item.tag and item.tag.alpha == 1]
        boxes = [[round(edge - at) for edge, at in zip(box, corner, strict=True)] for box in names]
        return pictures.vector(paint, TILE, TILE, without_ground=True, about=str(boxes).replace(" ", ""))

    def take_lettering(self, older: "Chart", damage: Damage) -> dict[int, list[Bounds]]:
        """Names away from the damage keep their places. Gives, by level, the pixels that may now differ."""
        self._letterings, spoilt = older._letterings, {}
        for level, lettering in self._letterings.items():
            scale = self.scales[level]
            lettering.zoom = Zoom(self.scene, scale, self.bounds)
            boxes = [padded(to_pixels(box, scale), _TAG_REACH) for box in damage.changed]
            moved = lettering.forget(np.transpose(boxes)) if boxes else []
            boxes += [tag.cover for tag in moved] + [to_pixels(box, scale) for box in damage.marked]
            spoilt[level] = [padded(box, REACH) for box in boxes]
        return spoilt

    def backdrops(self, room: float = math.inf) -> list[dict[str, Any]]:
        """Their pictures take at most `room` letters in all."""
        found = index.boxed_in(self.scene.campaign.backdrops, self.bounds)
        addresses = pictures.sharing_room((each.image for each in found), _BACKDROP_SIDE, room, unwatched)
        return [
            {"bounds": index.feature_bounds(backdrop), "opacity": backdrop.opacity, "picture": address}
            for backdrop, address in zip(found, addresses, strict=True)
            if address
        ]

    def legend(self) -> dict[str, str]:
        keys = legend_keys(self.scene, self.bounds)
        width, height = math.ceil(2 * key_width(keys)), max(ROW * math.ceil(len(keys) / 2), 1)

        def paint(painter: QPainter) -> None:
            draw_keys(painter, DARK, keys, QRectF(0, 0, width, height))

        return {"picture": pictures.vector(paint, width, height), "text": ", ".join(key.text for key in keys)}
