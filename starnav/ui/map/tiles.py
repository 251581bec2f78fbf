"""The chart as a cache of square pictures, drawn a layer at a time so that no frame is slow."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import chain, product
from operator import or_

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from starnav.render import Bounds, Viewport, index, lines, stars, symbols
from starnav.render.chart import painting
from starnav.render.damage import Damage
from starnav.render.lettering import Lettering, Placed
from starnav.render.scene import Scene
from starnav.render.styles import tint
from starnav.render.surface import HEX_NUMBERS_FROM, SPECKS_UP_TO, Surface, Zoom
from starnav.render.tags import REACH
from starnav.render.viewport import common, overlap, padded, to_pixels

TILE = 256  # pixels, before the screen's own scaling
AHEAD_SECONDS = 0.005  # of a frame, for tiles that are not yet in view
# With more than these in view, a bare sketch leaves out the hazards, and has the stars as from afar.
_SKETCHED_HAZARDS, _SKETCHED_STARS = 60, 4000
Cell = tuple[int, int]


class Level:
    """The tiles of one zoom. Boxes are in map pixels, as in `render.tags`."""

    def __init__(self, scene: Scene, scale: float, density: float) -> None:
        self.scale, self.density = scale, density
        self.pixels = round(TILE * density)
        self.side = self.pixels / density
        self.images: dict[Cell, QImage] = {}
        # The device pixels of each tile that are out of date. They show until they are drawn again.
        self.stale: dict[Cell, QRect] = {}
        self.sketch: tuple[QRectF, QImage] | None = None  # under the tiles, with its place in device pixels
        self.lettering = Lettering(Zoom(scene, scale))
        self._drawing: Iterator[None] | None = None
        # A tag also clears away the hex numbers that it touches.
        self._slack = 36 if self.lettering.zoom.room >= HEX_NUMBERS_FROM else 1

    def _box(self, cell: Cell) -> Bounds:
        return cell[0] * self.side, cell[1] * self.side, (cell[0] + 1) * self.side, (cell[1] + 1) * self.side

    def _cells(self, box: Bounds) -> Iterator[Cell]:
        left, top, right, bottom = (edge / self.side for edge in box)
        return product(range(math.floor(left), math.ceil(right)), range(math.floor(top), math.ceil(bottom)))

    def cells(self, view: Viewport, margin: float = 0) -> list[Cell]:
        return list(self._cells(to_pixels(view.padded(margin), self.scale)))

    def owed(self, view: Viewport, margin: float = 0) -> list[Cell]:
        return [cell for cell in self.cells(view, margin) if cell in self.stale or cell not in self.images]

    def work(self, view: Viewport, margin: float, deadline: float) -> bool:
        """Draw from the middle outwards until the deadline. True once all within the margin is done."""
        middle = view.x * self.scale / self.side - 0.5, -view.y * self.scale / self.side - 0.5
        while owed := self.owed(view, margin):
            if not self._drawing:
                cell = min(owed, key=lambda cell: math.dist(cell, middle))
                self._drawing = self._draw(cell, self._batch(cell))
            for _ in self._drawing:
                if time.perf_counter() > deadline:
                    return False
            self._drawing = None
        return True

    def draw_sketch(self, view: Viewport, *, bare: bool) -> None:
        """All of the view as one picture, far quicker than its tiles. A `bare` one has no names or lanes."""
        lettering, scene = self.lettering, self.lettering.zoom.scene
        if bare:
            hazards = scene.layers.hazards and len(scene.hazards_in(view.bounds)) <= _SKETCHED_HAZARDS
            scene = scene.but(layers=replace(scene.layers, names=False, lanes=False, hazards=hazards))
            lettering = Lettering(Zoom(scene, self.scale))
        corner, (left, top, right, bottom) = self.cells(view)[0], to_pixels(view.bounds, self.scale)
        box = QRectF(QPointF(left, top) * self.density, QPointF(right, bottom) * self.density)
        area = box.translated(QPointF(*corner) * -self.pixels).toAlignedRect()
        view, image = self._sheet(corner, area)
        with QPainter(image) as painter:
            surface = Surface(painter, scene, view)
            if bare and len(index.star_rows(scene.stars, view.bounds)) > _SKETCHED_STARS:
                surface.room = min(surface.room, SPECKS_UP_TO)
            for _ in chain(lettering.placing(view.padded(self._slack)), painting(surface, lettering)):
                pass
        self.sketch = QRectF(area).translated(QPointF(*corner) * self.pixels), image

    def _sheet(self, cell: Cell, area: QRect) -> tuple[Viewport, QImage]:
        """A view of these device pixels, from the corner of `cell`, and a blank picture for it."""
        # The nudge keeps what lies just on a pixel's edge on the same side of it in every tile.
        middle = (QRectF(area).center() + QPointF(*cell) * self.pixels - QPointF(1e-3, 1e-3)) / self.density
        width, height = area.width() / self.density, area.height() / self.density
        image = QImage(area.size(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.density)
        return Viewport(middle.x() / self.scale, -middle.y() / self.scale, self.scale, width, height), image

    def _stale_parts(self, corner: Cell, cells: Iterable[Cell]) -> dict[Cell, QRect]:
        return {
            (x, y): self.stale[x, y].translated((x - corner[0]) * self.pixels, (y - corner[1]) * self.pixels)
            for x, y in cells
            if (x, y) in self.stale
        }

    def _batch(self, cell: Cell) -> dict[Cell, QRect]:
        """What to draw in one go, in device pixels from the corner of `cell`. An edit can straddle tiles."""
        if cell not in self.images:
            return {cell: QRect(0, 0, self.pixels, self.pixels)}
        parts = self._stale_parts(
            cell, ((cell[0] + dx, cell[1] + dy) for dx, dy in product((-1, 0, 1), repeat=2))
        )
        whole = reduce(or_, parts.values())
        return parts if whole.width() * whole.height() <= 2 * self.pixels**2 else {cell: parts[cell]}

    def _draw(self, cell: Cell, parts: dict[Cell, QRect]) -> Iterator[None]:
        area = reduce(or_, parts.values())
        view, image = self._sheet(cell, area)
        for placed in self.lettering.placing(view.padded(self._slack)):
            self._spoil_under(placed)
            yield None
        with QPainter(image) as painter:
            yield from painting(Surface(painter, self.lettering.zoom.scene, view), self.lettering)
        image.setDevicePixelRatio(1)
        for other in parts:
            if other not in self.images:
                self.images[other] = image
                continue
            drawn = area.translated((cell[0] - other[0]) * self.pixels, (cell[1] - other[1]) * self.pixels)
            with QPainter(self.images[other]) as painter:
                painter.drawImage(drawn.topLeft(), image)
            if drawn.contains(self.stale[other]):  # a new tag may have reached further
                del self.stale[other]

    def _spoil(self, box: Bounds) -> None:
        few = (box[2] - box[0]) * (box[3] - box[1]) < 16 * self.side**2
        for cell in self._cells(box) if few else self.images:
            if cell in self.images and overlap(box, tile := self._box(cell)):
                left, top, right, bottom = common(box, tile)
                exact = QRectF(
                    *(v * self.density for v in (left - tile[0], top - tile[1], right - left, bottom - top))
                )
                part = exact.toAlignedRect() & self.images[cell].rect()
                if not part.isEmpty():
                    self.stale[cell] = self.stale.get(cell, QRect()) | part

    def _spoil_under(self, tags: list[Placed]) -> None:
        for item in tags:
            if item.tag:
                self._spoil(padded(item.cover, self._slack))

    def revise(self, scene: Scene, damage: Damage | None) -> None:
        self._drawing, zoom = None, Zoom(scene, self.scale)
        if damage is None:
            self.lettering = Lettering(zoom)
            self.stale = {cell: image.rect() for cell, image in self.images.items()}
            return
        self.lettering.zoom = zoom
        ship = zoom.halo + 2 * lines.ship_size(zoom.radius)
        drop = lines.drop_offset(zoom).x() + 2 * lines.drop_size(zoom.radius)
        reach = max(symbols.star_reach(zoom.radius) + stars.fan_reach(zoom), ship, drop) + 2
        boxes = [padded(to_pixels(box, self.scale), reach) for box in damage.changed + damage.marked]
        for box in boxes:
            self._spoil(box)
        if damage.changed:
            self._spoil_under(self.lettering.forget(np.transpose(boxes[: len(damage.changed)])))

    def trim(self, view: Viewport) -> None:
        """Let go of what has been left far behind."""
        if len(self.images) > 1.3 * len(kept := self.cells(view, 2 * TILE)):
            self.images = {cell: self.images[cell] for cell in kept if cell in self.images}
            self.stale = {cell: part for cell, part in self.stale.items() if cell in self.images}
            self.lettering.keep_only(to_pixels(view.padded(3 * TILE + 2 * REACH), self.scale))
            self._drawing = None

    def blit(self, painter: QPainter, view: Viewport) -> None:
        """Stretched if the view has another zoom."""
        grow = view.scale / self.scale * self.pixels
        origin = (view.to_pixel(0, 0) * self.density) + QPointF(0.5001, 0.5001)  # off any tie
        x, y, wanted = math.floor(origin.x()), math.floor(origin.y()), to_pixels(view.bounds, self.scale)
        if self.sketch:
            (area, image), stretch = self.sketch, view.scale / self.scale
            corner = (area.topLeft() * stretch + QPointF(x, y)) / self.density
            painter.drawImage(QRectF(corner, area.size() * stretch / self.density), image)
        for (column, row), image in self.images.items():
            if overlap(self._box((column, row)), wanted):
                # On whole device pixels, so that text stays sharp and no seam opens.
                left, right = ((x + round(count * grow)) / self.density for count in (column, column + 1))
                top, bottom = ((y + round(count * grow)) / self.density for count in (row, row + 1))
                painter.drawImage(QRectF(left, top, right - left, bottom - top), image)


class Tiles:
    def __init__(self) -> None:
        self.level: Level | None = None
        self._older: list[Level] = []  # stretched to fill in until the level is whole
        self._last_scale = 0.0

    def clear(self) -> None:
        self.level, self._older = None, []

    def sketch(self, scene: Scene, view: Viewport, density: float, *, bare: bool) -> None:
        """Start afresh, with a picture of all the view that shows until the tiles are drawn."""
        self.level, self._older = Level(scene, view.scale, density), []
        self.level.draw_sketch(view, bare=bare)

    def revise(self, scene: Scene, damage: Damage | None) -> None:
        if self.level:
            self.level.revise(scene, damage)

    def whole(self, view: Viewport) -> bool:
        return bool(self.level and self.level.scale == view.scale and not self.level.owed(view))

    def work(self, scene: Scene, view: Viewport, density: float, seconds: float, jumped: bool) -> bool:
        """Draw for about this long. True if there is more to draw."""
        start, level = time.perf_counter(), self.level
        if not level or level.density != density:
            level, self._older = Level(scene, view.scale, density), []
        elif level.scale != view.scale:
            # In the midst of a zoom a level is finished before the next is begun, or none ever would be.
            at_rest, near = jumped or view.scale == self._last_scale, 0.6 < view.scale / level.scale < 1.7
            if at_rest or not near or not level.owed(view):
                self._older = sorted([*self._older, level], key=lambda old: len(old.images) > 6)[-3:]
                level = Level(scene, view.scale, density)
        self.level, self._last_scale = level, view.scale
        level.trim(view)
        if not level.work(view, 0, start + seconds) or level.scale != view.scale:
            return True
        self._older, level.sketch = [], None
        # Then a ring round the view, ready for a pan.
        return time.perf_counter() > start + AHEAD_SECONDS or not level.work(
            view, TILE, start + AHEAD_SECONDS
        )

    def paint(self, painter: QPainter, view: Viewport, background: str) -> None:
        level = self.level
        if not level or not level.images.keys() >= set(level.cells(view)):
            painter.fillRect(view.rect, tint(background))
            for older in self._older:
                older.blit(painter, view)
        if level:
            level.blit(painter, view)
