"""Stars: dots from afar, and symbols once there is room."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from starnav.model.chart import BODY_NAMES
from starnav.model.units import LY_PER_PARSEC
from starnav.render import index, regions, symbols, worlds
from starnav.render.index import Look
from starnav.render.styles import Style, pen
from starnav.render.surface import SYMBOLS_FROM, Surface, Zoom
from starnav.render.viewport import Bounds

_BODIES = tuple(BODY_NAMES)
_LOOKS_PER_BODY = len(index.LOOKS) // len(_BODIES)
MAX_FANNED = 6  # of the stars at one spot; any more lie under these
MAX_WATCH_RINGS = 50  # more would be a mesh over the whole map
WATCH_DASHES = (10, 4, 1.5, 4)


class Spots(NamedTuple):
    """Where symbols go, in parsecs, in an order that depends on the stars alone."""

    rows: index.Rows
    x: index.Floats
    y: index.Floats

    def only(self, these: index.Rows) -> "Spots":
        return Spots(self.rows[these], self.x[these], self.y[these])


def spots(zoom: Zoom, bounds: Bounds) -> Spots:
    """Stars that share a spot are fanned out round it."""
    stars = zoom.scene.stars
    rows = index.star_rows(stars, bounds)
    rows = rows[np.lexsort(stars.data[:2, rows])]
    x, y = stars.data[:2, rows]
    again = np.concatenate([[False], (x[1:] == x[:-1]) & (y[1:] == y[:-1]), [False]])
    for first, last in np.flatnonzero(again[1:] != again[:-1]).reshape(-1, 2).tolist():
        group = slice(first, last + 1)
        names = [(star.name, star.id) for star in zoom.scene.stars_at(rows[group])]
        rows[group] = [row for _, row in sorted(zip(names, rows[group], strict=True))]
        count = min(last + 1 - first, MAX_FANNED)
        turn = np.arange(last + 1 - first) % count * 2 * np.pi / count
        reach = (1.25 * zoom.radius + 0.5) / np.sin(np.pi / count) / zoom.scale
        x[group] -= reach * np.cos(turn)
        y[group] += reach * np.sin(turn)
    return Spots(rows, x, y)


def fan_reach(zoom: Zoom) -> float:
    return 2.5 * zoom.radius + 1


def uncrowded(zoom: Zoom, found: Spots, pixels: float) -> index.Rows:
    """Indexes into `found` of the first star in each square of this size. It bounds a cluster's cost."""
    cells = np.floor(found.x * zoom.scale / pixels) + 1j * np.floor(found.y * zoom.scale / pixels)
    return np.sort(np.unique(cells, return_index=True)[1])


def distinct(zoom: Zoom, found: Spots) -> Spots:
    """Without the stars that lie under another, so that a hex costs no more than its fan."""
    return found.only(uncrowded(zoom, found, 1))


def _dots(surface: Surface, rows: index.Rows, size: float, alpha: float, least: float = 0) -> None:
    stars = surface.scene.stars
    x, y = stars.data[:2, rows]
    bodies = index.looks(stars, rows) // _LOOKS_PER_BODY
    for code in np.flatnonzero(np.bincount(bodies))[::-1]:
        body = _BODIES[code]
        color = surface.style.bodies[body] if surface.style.glow else surface.style.text
        width = max(size * symbols.SIZES[body], surface.hair, least)
        these = np.flatnonzero(bodies == code)
        surface.draw_dots(x[these], y[these], pen(color, width, alpha))


def _draw(painter: QPainter, style: Style, look: Look, world: int, unit: float, *, smooth: bool) -> None:
    if world:
        worlds.draw_world(painter, style, world, unit)
        symbols.draw_marks(painter, style, look, unit, is_world=True)
    else:
        symbols.draw_star(painter, style, look, unit, smooth=smooth)


@lru_cache(4096)
def _sprite(style: Style, look: Look, world: int, unit: float, density: float) -> QImage:
    if look != Look(look.body):
        reach = symbols.star_reach(unit)
    else:
        reach = worlds.reach(unit) if world else symbols.GLOW * symbols.SIZES[look.body] * unit + 1
    half = math.ceil(density * reach)
    image = QImage(2 * half + 1, 2 * half + 1, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half + 0.5, half + 0.5)
        painter.scale(density, density)
        _draw(painter, style, look, world, unit, smooth=True)
    image.setDevicePixelRatio(density)
    return image


def _kinds(zoom: Zoom, found: Spots) -> tuple[list[int], list[tuple[Look, int]]]:
    """Each different symbol once, as a look and a world's marks, and which of them each star has."""
    scene = zoom.scene
    marks = scene.worlds_at(found.rows)
    if zoom.radius < worlds.MARKS_FROM:
        marks &= worlds.SURFACES
    # Stars that share a spot have no room for marks at their sides.
    marks[found.x != scene.stars.data[0][found.rows]] &= ~worlds.ASIDE
    codes, which = np.unique(
        marks * len(index.LOOKS) + index.looks(scene.stars, found.rows), return_inverse=True
    )
    kinds = []
    for code in codes.tolist():
        world, look = code // len(index.LOOKS), scene.drawn(index.LOOKS[code % len(index.LOOKS)])
        kinds.append((look._replace(body="") if world else look, world))
    return which.tolist(), kinds


def paint_stars(surface: Surface) -> None:
    scene, painter = surface.scene, surface.painter
    if surface.room < SYMBOLS_FROM:
        rows = index.star_rows(scene.stars, surface.near(8))
        # Fainter as they crowd, so that dense parts still show as brighter ones.
        _dots(surface, rows, min(0.42 * surface.room, 2.4), min(0.1 + 0.19 * surface.room, 1.0))
        _dots(surface, scene.landmarks, 5.5, 1.0, least=5.1)  # so that it is plain which dot a name is for
        if scene.selection:
            x, y = scene.stars.data[:2, rows[scene.selected[rows]]]
            size = 7 if len(scene.selection) < 200 else max(0.6 * surface.room, surface.hair)
            surface.draw_dots(x, y, pen(surface.style.selection, size))
        return
    cell = 5.0
    found = spots(surface, surface.near(symbols.star_reach(surface.radius) + fan_reach(surface) + cell))
    if not surface.campaign.is_hex and len(shown := uncrowded(surface, found, cell)) < len(found.rows):
        _dots(surface, np.delete(found.rows, shown), 0.9 * surface.radius, 1.0)
        found = found.only(shown)
    chosen = found.only(np.flatnonzero(scene.selected[found.rows])) if scene.selection else None
    found = distinct(surface, found)
    xs, ys = surface.view.project(found.x, found.y)
    which, kinds = _kinds(surface, found)
    if surface.raster:
        images = [_sprite(surface.style, *kind, surface.radius, surface.density) for kind in kinds]
        halves = [image.width() / surface.density / 2 for image in images]
        for kind, x, y in zip(which, xs.tolist(), ys.tolist(), strict=True):
            painter.drawImage(QPointF(x - halves[kind], y - halves[kind]), images[kind])
    else:
        for kind, x, y in zip(which, xs.tolist(), ys.tolist(), strict=True):
            painter.save()
            painter.translate(x, y)
            _draw(painter, surface.style, *kinds[kind], surface.radius, smooth=False)
            painter.restore()
    if chosen:
        chosen = distinct(surface, chosen)
        _mark_selected(surface, *surface.view.project(chosen.x, chosen.y))


def _mark_selected(surface: Surface, xs: index.Floats, ys: index.Floats) -> None:
    half = surface.ring + 2
    boxes = [QRectF(x - half, y - half, 2 * half, 2 * half) for x, y in zip(xs, ys, strict=True)]
    if len(surface.scene.selection) < 200:
        for box in boxes:
            symbols.draw_brackets(surface.painter, box, surface.style.selection)
    elif boxes:
        surface.painter.setPen(surface.hairline(surface.style.selection, 1))
        surface.painter.setBrush(symbols.NO_BRUSH)
        surface.painter.drawRects(boxes)


def paint_watch_ranges(surface: Surface) -> None:
    if len(surface.scene.watch_posts) > MAX_WATCH_RINGS:
        return
    for star in sorted(surface.scene.stars_at(surface.scene.watch_posts), key=lambda s: (s.x, s.y, s.id)):
        color = surface.style.secret if star.watch_secret or star.secret else surface.style.watch
        circle = _circle(
            *surface.scene.sight.project(star.x, star.y, star.z), (star.watch_ly or 0) / LY_PER_PARSEC
        )
        regions.stroke_runs(surface, circle, pen(color, 1.2, 0.6, WATCH_DASHES))


@lru_cache(2 * MAX_WATCH_RINGS)
def _circle(x: float, y: float, radius: float) -> regions.Outline:
    """As a polygon, because Qt's dashes on a curve shift from one tile to the next."""
    turns = np.linspace(0, 2 * np.pi, 361)
    ring = tuple(
        zip((x + radius * np.cos(turns)).tolist(), (y + radius * np.sin(turns)).tolist(), strict=True)
    )
    return regions.Outline(((ring,),))


def paint_shading(surface: Surface) -> Iterator[None]:
    if not (shading := surface.scene.shades):
        return
    size = max(min(surface.room * (1.0 if surface.room > 5 else 1.9), 150), surface.hair)
    rows = index.touching((shading.x, shading.y) * 2, surface.near(size))
    for band, color in reversed(list(enumerate(surface.style.shades))):
        these = rows[shading.bands[rows] == band]
        surface.draw_dots(shading.x[these], shading.y[these], pen(color, size))
        yield None
