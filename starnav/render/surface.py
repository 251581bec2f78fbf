"""One pass of the painter over part of the map, and how much detail its zoom has room for."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen

from starnav.progress import paced
from starnav.render import index
from starnav.render.scene import Lines, Scene
from starnav.render.styles import pen, tint
from starnav.render.viewport import Bounds, Projection, Viewport, padded

# The pixels to a hex (or to a star, on a free map) from which each thing is drawn.
LANES_FROM = 5.5
SYMBOLS_FROM = 7.5
RINGS_FROM = 9  # round the stops of a route
GRID_FROM = 10
NAMES_FROM = 11
HEX_NUMBERS_FROM = 44
PROFILES_FROM = 60  # a world's UWP
FACTS_FROM = 84  # the UWP of one that is drawn as a star
SPECKS_UP_TO = 2.3  # a star is one pixel, which is the quickest to draw
_AT_ONCE = 5000  # dots; Qt holds the interpreter while it draws, and the window waits
_LONG = 1500  # pixels. Qt works out every dash of a line, in view or not, so a longer one is cut down


@lru_cache(256)
def _mixed(rgba: int, background: str) -> QColor:
    ink, paper = QColor.fromRgba(rgba), tint(background)
    parts = [(color.red(), color.green(), color.blue()) for color in (ink, paper)]
    return QColor(*np.average(parts, 0, [ink.alpha(), 255 - ink.alpha()]).round().astype(int).tolist())


class Zoom:
    def __init__(self, scene: Scene, scale: float, frame: Bounds | None = None) -> None:
        self.scene, self.scale = scene, scale
        self.frame = frame  # the edge of a page, which no text crosses
        self.room = scale * scene.spacing
        # Of a sun-like star. In steps, so that few sprites are needed.
        self.radius = round(4 * min(max(0.36 * self.room**0.66, 1.0), 11)) / 4
        self.ring = 1.55 * self.radius + 2  # of a zone
        self.halo = self.ring + 3.5  # of the marks on a stop or a ship
        self.name_size = 10 + sum(self.room >= step for step in (36, 64, 100, 160))
        self.code_size = min(int(self.room / 8.4), self.name_size - 3)  # of a UWP


class Surface(Zoom):
    """An export gives the `part` of the view that needs painting, and gets the same bytes every time."""

    def __init__(self, painter: QPainter, scene: Scene, view: Viewport, part: Bounds | None = None) -> None:
        super().__init__(scene, view.scale, part and view.bounds)
        self.painter, self.view, self.part = painter, view, part or view.bounds
        self.transform, self.projection = view.transform, Projection(view, scene.sight)
        self._clips: list[QPainterPath | None] = []
        self._exact = part is not None
        self.campaign, self.style, self.layers = scene.campaign, scene.style, scene.layers
        self.raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        device = painter.deviceTransform()
        self.density = math.hypot(device.m11(), device.m12()) if self.raster else 1.0
        # Qt draws a line of one device pixel some twenty times faster than any other.
        self.hair = max(1 / self.density, 0.5) if self.raster else 0.6

    def near(self, pixels: float) -> Bounds:
        return padded(self.part, pixels / self.scale)

    def hairline(self, color: str, alpha: float) -> QPen:
        """As strong as a one-pixel line of this alpha."""
        return self.fit(pen(color, self.hair, alpha / self.hair**0.75))

    def fit(self, stroke: QPen) -> QPen:
        """A translucent line goes into a PDF as a bulky outline, so there it is mixed with the paper."""
        if self.raster or stroke.color().alpha() == 255:
            return stroke
        stroke = QPen(stroke)
        stroke.setColor(_mixed(stroke.color().rgba(), self.style.background))
        return stroke

    def clip(self, path: QPainterPath) -> None:
        """Keep within this path, until `unclip`."""
        self._clips.append(self.painter.clipPath() if self.painter.hasClipping() else None)
        self.painter.setClipPath(path, Qt.ClipOperation.IntersectClip)

    def unclip(self) -> None:
        """Not by `save` and `restore`, after which Qt's SVG writer keeps the inner clip."""
        if (before := self._clips.pop()) is None:
            self.painter.setClipPath(QPainterPath(), Qt.ClipOperation.NoClip)
        else:
            self.painter.setClipPath(before)

    def draw_lines(self, ends: Iterable[Any], stroke: QPen) -> None:
        """`ends` has x and y of one end, then of the other, in pixels."""
        self.painter.setPen(self.fit(stroke))
        lines = [QLineF(*line) for line in ends]
        if max(map(QLineF.length, lines), default=0) > _LONG:
            lines = [part for line in lines if (part := self.cut(line, stroke)) is not None]
        self.painter.drawLines(lines)

    def span_in_view(self, line: QLineF, margin: float) -> tuple[float, float] | None:
        """How far along a line, in pixels, it comes within `margin` of the part being painted, and leaves."""
        left, bottom, right, top = self.near(margin)
        (low_x, low_y), (high_x, high_y) = self.view.project(left, top), self.view.project(right, bottom)
        first, last = 0.0, 1.0
        for start, step, low, high in (
            (line.x1(), line.dx(), low_x, high_x),
            (line.y1(), line.dy(), low_y, high_y),
        ):
            if step:
                enters, leaves = sorted(((low - start) / step, (high - start) / step))
                first, last = max(first, enters), min(last, leaves)
            elif not low <= start <= high:
                return None
        return (first * line.length(), last * line.length()) if first <= last else None

    def cut(self, line: QLineF, stroke: QPen) -> QLineF | None:
        """The part of a long line that is in view, starting on a whole dash so that tiles agree."""
        if (length := line.length()) <= _LONG:
            return line
        if not (span := self.span_in_view(line, stroke.widthF() + 4)):
            return None
        period = sum(stroke.dashPattern()) * stroke.widthF() or 1.0
        return QLineF(line.pointAt(span[0] // period * period / length), line.pointAt(span[1] / length))

    def in_view(self, lines: Lines | index.Lanes, trim: float = 0.0) -> tuple[index.Rows, index.Floats]:
        """The rows in view, and their ends in pixels, each stopping `trim` short."""
        rows = index.touching(lines.boxes, self.near(12))
        return rows, self.projected(lines, rows, trim)

    def projected(self, lines: Lines | index.Lanes, rows: index.Rows, trim: float) -> index.Floats:
        ax, ay, bx, by = lines.ends[:, rows]
        a, b = np.array(self.view.project(ax, ay)), np.array(self.view.project(bx, by))
        cut = (b - a) * np.minimum(trim / np.maximum(np.hypot(*(b - a)), 1e-9), 0.3)
        return np.concatenate([a + cut, b - cut]).T

    def draw_dots(self, x: index.Floats, y: index.Floats, stroke: QPen) -> None:
        """Many at once, in parsecs. Their order shows only in rounding, so the screen skips the sort."""
        if not len(x):
            return
        if self._exact:
            order = np.lexsort((y, x))
            x, y = x[order], y[order]
        if self.raster and stroke.widthF() <= 5:
            stroke = QPen(stroke)
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)  # ten times faster, and too small to tell
        self.painter.setPen(self.fit(stroke))
        x, y = self.view.project(x, y)
        for start in paced(range(0, len(x), _AT_ONCE), 1):
            self.painter.drawPointsNp(x[start : start + _AT_ONCE], y[start : start + _AT_ONCE])
