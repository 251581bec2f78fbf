"""Hazards and territories."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from propcache.api import cached_property
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from starnav.model import Hazard, Region, Territory
from starnav.model.chart import Polygon, Space
from starnav.model.sight import FROM_ABOVE, Sight
from starnav.render import index, seen
from starnav.render.factions import color_places
from starnav.render.scene import Scene
from starnav.render.styles import Style, pen, tint
from starnav.render.surface import Surface
from starnav.render.viewport import common, onto_sheet
from starnav.render.ways import way_color
from starnav.rules import Book

CELL = 14  # pixels; a pattern repeats at this pitch
_FINE = 20  # steps to a pixel, in a pattern's strokes
PATTERNS_FROM = 20  # pixels across a region
SECRET_DASHES = (5.0, 4.0)
DORMANT_DASHES = (1.5, 5.0)


def _wave(*heights: float) -> list[tuple[float, ...]]:
    step = CELL / (len(heights) - 1)
    return [(i * step, heights[i], (i + 1) * step, heights[i + 1]) for i in range(len(heights) - 1)]


_RING = [(7 + 3 * math.cos(i * math.tau / 8), 7 + 3 * math.sin(i * math.tau / 8)) for i in range(9)]
# The strokes in one cell, for each kind of hazard.
PATTERNS: dict[str, list[tuple[float, ...]]] = {
    "cluster": [(x, y, x + 0.9, y) for x, y in ((2, 3), (9, 1.5), (6, 7), (12, 8.5), (3, 11.5), (9, 12))],
    "distortion": _wave(7, 5.3, 4.6, 5.3, 7, 8.7, 9.4, 8.7, 7),
    "wormhole": [(*_RING[i], *_RING[i + 1]) for i in range(8)],
    "black_hole": [(0, 0, 14, 14), (0, 7, 7, 14), (7, 0, 14, 7)],
    "other": [(0, 14, 14, 0)],
    "impassable": [
        (0, 0, 14, 14),
        (0, 14, 14, 0),
        (0, 7, 7, 14),
        (7, 0, 14, 7),
        (0, 7, 7, 0),
        (7, 14, 14, 7),
    ],
    "nebula": [(1, 3.5, 6, 3.5), (8, 10.5, 13, 10.5)],
    "null_field": [(5, 7, 9, 7), (7, 5, 7, 9)],
}


def region_path(polygons: Sequence[Polygon]) -> QPainterPath:
    """In parsecs."""
    path = QPainterPath()
    for rings in polygons:
        for ring in rings:
            path.addPolygon(QPolygonF([QPointF(x, y) for x, y in ring]))
            path.closeSubpath()
    return path


class Outline:
    """What is worked out once about a region's shape on the sheet."""

    def __init__(self, flat: tuple[Polygon, ...], sight: Sight = FROM_ABOVE) -> None:
        self._flat, self._sight = flat, sight
        self.path: QPainterPath = (
            onto_sheet(sight).map(_from_above(flat).path) if sight.turned else region_path(flat)
        )
        box = self.path.controlPointRect()
        self.bounds = box.left(), box.top(), box.right(), box.bottom()
        self.width, self.size = box.width(), max(box.width(), box.height())

    @cached_property
    def polygons(self) -> tuple[Polygon, ...]:
        return seen.polygons(self._sight, self._flat)

    @cached_property
    def edges(self) -> list[tuple[index.Floats, index.Floats, index.Floats]]:
        """For each ring: its points, the boxes of its edges, and the distance along it to each point."""
        rings = [np.array(ring).T for rings in self.polygons for ring in rings]
        return [
            (
                xy,
                index.line_boxes(np.vstack([xy[:, :-1], xy[:, 1:]])),
                np.r_[0, np.hypot(*np.diff(xy)).cumsum()],
            )
            for xy in rings
        ]

    @cached_property
    def area(self) -> Any:
        from starnav.model.geometry import shape

        return shape(self.polygons)

    @cached_property
    def heart(self) -> tuple[float, float, float]:
        """The centre and radius of the largest circle inside it."""
        import shapely

        if self.area.is_empty:
            return self.bounds[0], self.bounds[1], 0.0
        radius = shapely.maximum_inscribed_circle(self.area, self.size / 30)
        return *radius.coords[0], radius.length


# Kept apart, or each step of a turn would push out the shapes that the next is made from.
_from_above, _turned = lru_cache(32_768)(Outline), lru_cache(4096)(Outline)


def outline(region: Region, sight: Sight) -> Outline:
    return _turned(region.polygons, sight) if sight.turned else _from_above(region.polygons)


def hazard_kind(hazard: Hazard) -> str:
    return "impassable" if hazard.impassable else hazard.effect or hazard.preset


def own_way(book: Book, hazard: Hazard) -> Space | None:
    """A plain region that lies outside the book's main way takes the colour of its own."""
    spaces = book.hazard_ways(hazard) if hazard_kind(hazard) == "other" else ()
    return spaces[0] if spaces and book.main_way not in spaces else None


def hazard_color(scene: Scene, hazard: Hazard) -> str:
    if space := own_way(scene.book, hazard):
        return way_color(scene.style, scene.book, space)
    return scene.style.hazards[hazard_kind(hazard)]


def territory_color(scene: Scene, territory: Territory) -> str:
    factions = scene.style.factions
    return scene.style.legible(
        territory.color or factions[color_places(scene.campaign.territories)[territory.id]]
    )


def _pattern_pen(style: Style, color: str) -> QPen:
    return pen(color, 1.0 if style.glow else 0.7, 0.3 if style.glow else 0.45)


@lru_cache(64)
def _texture(style: Style, kind: str, color: str, pixels: int) -> QImage:
    image = QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    path = QPainterPath()
    for across, down in np.ndindex(3, 3):  # the neighbours' strokes reach over the edge
        for ax, ay, bx, by in PATTERNS[kind]:
            shift = QPointF(CELL * (across - 1), CELL * (down - 1))
            path.moveTo(QPointF(ax, ay) + shift)
            path.lineTo(QPointF(bx, by) + shift)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixels / CELL, pixels / CELL)
        painter.strokePath(path, _pattern_pen(style, color))
    return image


def _pattern(surface: Surface, shape: Outline, path: QPainterPath, kind: str, color: str) -> None:
    """Fixed to the map, so it holds still in a pan. PDF and SVG get strokes: a texture would be pixels."""
    x, y = surface.view.project(0, 0)
    if surface.raster:
        pixels = max(1, round(CELL * surface.density))
        brush, shrink = QBrush(_texture(surface.style, kind, color, pixels)), 1 / surface.density
        x, y = (round(value * surface.density) % pixels * shrink for value in (x, y))
        brush.setTransform(QTransform(shrink, 0, 0, shrink, x, y))
        surface.painter.fillPath(path, brush)
        return
    painter, stroke = surface.painter, QPen(surface.fit(_pattern_pen(surface.style, color)))
    stroke.setWidthF(stroke.widthF() * _FINE)
    corner, runs = _runs(surface, shape)
    surface.clip(path)
    painter.save()
    place = QTransform(1 / _FINE, 0, 0, 1 / _FINE, *corner) * painter.transform()
    for row, first, stop in runs:
        painter.setTransform(QTransform.fromTranslate(first * CELL * _FINE, row * CELL * _FINE) * place)
        painter.strokePath(_row(kind, stop - first), stroke)
    painter.restore()
    surface.unclip()


@lru_cache(1024)
def _row(kind: str, cells: int) -> QPainterPath:
    """The strokes of so many cells side by side. One that goes on from the last costs half as much.

    Every row is the same few whole numbers, which are quick to write and compress to almost nothing.
    """
    path, strokes = QPainterPath(), [[round(value * _FINE) for value in stroke] for stroke in PATTERNS[kind]]
    for left in range(0, cells * CELL * _FINE, CELL * _FINE):
        for ax, ay, bx, by in strokes:
            if path.isEmpty() or path.currentPosition() != QPointF(left + ax, ay):
                path.moveTo(left + ax, ay)
            path.lineTo(left + bx, by)
    return path


@lru_cache(256)
def _widened(shape: Outline, by: float) -> Any:
    return shape.area.buffer(by, quad_segs=2)


def _runs(surface: Surface, shape: Outline) -> tuple[tuple[float, float], Iterator[tuple[int, int, int]]]:
    """A corner in pixels, and from it the cells in view that touch the region: a row, and a span of it."""
    import shapely

    step = CELL / surface.scale
    left, bottom, right, top = (edge / step for edge in common(shape.bounds, surface.part))
    lefts, tops = np.arange(math.floor(left), right) * step, np.arange(math.ceil(top), bottom, -1) * step
    inside = shapely.contains_xy(
        _widened(shape, 0.8 * step), lefts + step / 2, tops[:, np.newaxis] - step / 2
    )
    rows, ends = np.nonzero(np.diff(inside, prepend=False, append=False))
    corner = surface.view.project(math.floor(left) * step, math.ceil(top) * step)
    return corner, zip(rows[::2].tolist(), ends[::2].tolist(), ends[1::2].tolist(), strict=True)


def _edge(surface: Surface, shape: Outline, path: QPainterPath, stroke: QPen) -> None:
    if shape.size * surface.scale < 300:
        surface.painter.strokePath(path, surface.fit(stroke))
    else:
        stroke_runs(surface, shape, stroke)


def stroke_runs(surface: Surface, shape: Outline, stroke: QPen) -> None:
    """Qt works out the whole of a wide or dashed line, so a long border is cut down to the runs in view."""
    stroke = QPen(surface.fit(stroke))
    for xy, boxes, along in shape.edges:
        edges = index.touching(boxes, surface.near(stroke.widthF() + 2))
        for run in np.split(edges, np.flatnonzero(np.diff(edges) > 1) + 1) if len(edges) else ():
            if stroke.style() != Qt.PenStyle.SolidLine:
                stroke.setDashOffset(along[run[0]] * surface.scale / stroke.widthF())
            xs, ys = surface.view.project(*xy[:, run[0] : run[-1] + 2])
            surface.painter.setPen(stroke)
            surface.painter.drawPolyline(list(map(QPointF, xs.tolist(), ys.tolist())))


def _mark_selected(surface: Surface, region: Hazard | Territory, shape: Outline, path: QPainterPath) -> None:
    if region.id in surface.scene.selection:
        _edge(surface, shape, path, pen(surface.style.selection, min(2 + surface.room / 4, 6), 0.6))


def _border(
    surface: Surface, region: Hazard | Territory, shape: Outline, path: QPainterPath, stroke: QPen
) -> None:
    _mark_selected(surface, region, shape, path)
    if region.secret:
        stroke = pen(surface.style.secret, max(stroke.widthF(), 1.0) * 1.2, dashes=SECRET_DASHES)
    _edge(surface, shape, path, stroke)


def paint_territories(surface: Surface) -> None:
    glow = surface.style.glow
    for territory in surface.scene.territories_in(surface.near(6)):
        shape, color = outline(territory, surface.scene.sight), territory_color(surface.scene, territory)
        path = surface.transform.map(shape.path)
        if glow:
            surface.painter.fillPath(path, tint(color, 0.08 if surface.room < 30 else 0.055))
        if surface.room >= 12:
            _edge(surface, shape, path, pen(color, min(surface.room / 4, 8), 0.13 if glow else 0.16))
        stroke = pen(color, 1.3, 0.7) if surface.room >= 12 else surface.hairline(color, 0.7)
        _border(surface, territory, shape, path, stroke)


def dormant_pen(color: str) -> QPen:
    """For a hazard or a lane that is not in force today."""
    return pen(color, 1.4, 0.7, DORMANT_DASHES)


def paint_hazard(surface: Surface, hazard: Hazard, color: str) -> None:
    shape, kind = outline(hazard, surface.scene.sight), hazard_kind(hazard)
    path, large = surface.transform.map(shape.path), shape.size * surface.scale >= PATTERNS_FROM
    if hazard.id in surface.scene.dormant:
        _mark_selected(surface, hazard, shape, path)
        _edge(surface, shape, path, dormant_pen(surface.style.secret if hazard.secret else color))
        return
    wash = (0.11 if large else 0.24) * (1.6 if kind == "nebula" else 1) * (1 if surface.style.glow else 0.45)
    surface.painter.fillPath(path, tint(color, wash))
    if large:
        _pattern(surface, shape, path, kind, color)
        stroke = pen(color, 2.4 if hazard.impassable else 1.2, 0.35 if kind == "nebula" else 0.8)
    else:
        stroke = surface.hairline(color, 0.55)
    _border(surface, hazard, shape, path, stroke)


def paint_hazards(surface: Surface) -> Iterator[None]:
    """One at each step: from afar, a tile may hold thousands."""
    for hazard in surface.scene.hazards_in(surface.near(6)):
        paint_hazard(surface, hazard, hazard_color(surface.scene, hazard))
        yield None
