"""Which part of the map a picture shows."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from starnav.model.sight import Sight

Bounds = tuple[float, float, float, float]  # left, bottom, right, top, in parsecs
EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)


def bounds_of(points: Iterable[Sequence[float]], pad: float = 0.0) -> Bounds:
    """Any heights are ignored."""
    xs, ys, *_ = zip(*points, strict=False)
    return min(xs) - pad, min(ys) - pad, max(xs) + pad, max(ys) + pad


def corners(bounds: Bounds) -> list[tuple[float, float]]:
    left, bottom, right, top = bounds
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def padded(bounds: Bounds, by: float, up: float | None = None) -> Bounds:
    left, bottom, right, top = bounds
    up = by if up is None else up
    return left - by, bottom - up, right + by, top + up


def overlap(a: Bounds, b: Bounds) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def common(a: Bounds, b: Bounds) -> Bounds:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def to_pixels(bounds: Any, scale: float) -> Bounds:
    """Left, top, right and bottom in map pixels: parsecs times the scale, with y down."""
    return bounds[0] * scale, -bounds[3] * scale, bounds[2] * scale, -bounds[1] * scale


@lru_cache(4)
def onto_sheet(sight: Sight) -> QTransform:
    """From the map's plane. Shared, so not to be changed."""
    return QTransform(*sight.project(1, 0), *sight.project(0, 1), 0, 0)


class Viewport(NamedTuple):
    """A part of the sheet. Unless the map is turned, a spot has the same x and y on both."""

    x: float  # the centre, in parsecs
    y: float
    scale: float  # pixels per parsec
    width: float  # pixels
    height: float

    @staticmethod
    def fitting(bounds: Bounds, width: float, height: float, margin: float = 0.0) -> "Viewport":
        """The closest view that holds `bounds`, with `margin` pixels to spare on every side."""
        left, bottom, right, top = bounds
        across, up = (max(size - 2 * margin, size / 4, 1) for size in (width, height))
        scale = 1 / (max((right - left) / across, (top - bottom) / up) or 1 / min(across, up))
        return Viewport((left + right) / 2, (bottom + top) / 2, scale, width, height)

    def project(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Pixels for numbers, or for whole arrays of them."""
        return (x - self.x) * self.scale + self.width / 2, (self.y - y) * self.scale + self.height / 2

    def to_pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self.project(x, y))

    def to_map(self, point: QPointF) -> tuple[float, float]:
        across, down = point.x() - self.width / 2, point.y() - self.height / 2
        return self.x + across / self.scale, self.y - down / self.scale

    def to_rect(self, bounds: Bounds) -> QRectF:
        left, bottom, right, top = bounds
        return QRectF(self.to_pixel(left, top), self.to_pixel(right, bottom))

    @property
    def transform(self) -> QTransform:
        """From parsecs to pixels."""
        return QTransform(self.scale, 0, 0, -self.scale, *self.project(0, 0))

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def bounds(self) -> Bounds:
        return self.padded(0)

    def padded(self, pixels: float) -> Bounds:
        across, up = (self.width / 2 + pixels) / self.scale, (self.height / 2 + pixels) / self.scale
        return self.x - across, self.y - up, self.x + across, self.y + up


class Projection(NamedTuple):
    """Between the map's own positions and pixels, whichever way it is turned. With no z, on its plane."""

    view: Viewport
    sight: Sight

    def project(self, x: Any, y: Any, z: Any = None) -> tuple[Any, Any]:
        return self.view.project(*self.sight.project(x, y, z))

    def to_pixel(self, x: float, y: float, z: float | None = None) -> QPointF:
        return QPointF(*self.project(x, y, z))

    def to_map(self, point: QPointF, z: float | None = None) -> tuple[float, float]:
        return self.sight.to_map(*self.view.to_map(point), z)

    @property
    def transform(self) -> QTransform:
        return onto_sheet(self.sight) * self.view.transform

    def on_plane(self, bounds: Bounds) -> Bounds:
        """Round the part of the plane that lies under a part of the sheet."""
        return bounds_of(self.sight.to_map(*corner) for corner in corners(bounds))
