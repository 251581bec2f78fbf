"""A Traveller world: the starport's class on its disc, bases to the left, a gas giant to the right."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from starnav.render import world_marks as marks
from starnav.render.styles import Style, pen, tint
from starnav.render.symbols import NO_BRUSH, NO_PEN, polygon
from starnav.render.text import draw_centred

MARKS_FROM = 3.25  # the radius of a sun-like star from which there is room for letters and marks
NAMES = {
    marks.WET: "World with water",
    marks.DRY: "World with no water",
    marks.BELT: "Asteroid belt",
    marks.UNKNOWN: "World of unknown kind",
    marks.GIANT: "Gas giant",
    marks.CAPITAL: "Capital",
    marks.NAVAL: "Naval base",
    marks.DEPOT: "Naval depot",
    marks.SCOUT: "Scout base",
    marks.WAY_STATION: "Way station",
    marks.MILITARY: "Military base",
    marks.CORSAIR: "Corsair base",
    marks.OTHER_BASE: "Other base",
}
SURFACES = marks.WET | marks.DRY | marks.BELT | marks.UNKNOWN
ASIDE = marks.GIANT | marks.CAPITAL | sum(marks.BASES)
_MOST_BASES = 3

Corners = tuple[tuple[float, float], ...]
_STAR: Corners = tuple(
    (reach * math.sin(at * math.tau / 10), 0.1 - reach * math.cos(at * math.tau / 10))
    for at, reach in enumerate((1.3, 0.54) * 5)
)
_TRIANGLE: Corners = ((0, -1), (1.05, 0.85), (-1.05, 0.85))
_CROWN: Corners = ((-1, 0.8), (-1.25, -0.7), (-0.5, 0), (0, -1), (0.5, 0), (1.25, -0.7), (1, 0.8))
_SHAPES: dict[int, Corners] = {
    marks.NAVAL: _STAR,
    marks.DEPOT: _STAR,
    marks.SCOUT: _TRIANGLE,
    marks.WAY_STATION: _TRIANGLE,
    marks.MILITARY: ((-0.85, -0.95), (0.85, -0.95), (0.85, 0.3), (0, 1.1), (-0.85, 0.3)),
    marks.OTHER_BASE: ((0, -1), (0.85, 0), (0, 1), (-0.85, 0)),
    marks.CAPITAL: _CROWN,
}


def disc_radius(unit: float) -> float:
    """`unit` is the radius of a sun-like star."""
    return 1.2 * unit + 1 if unit >= MARKS_FROM else 1.15 * unit


def _mark_size(unit: float) -> float:
    return 0.5 * unit + 0.5


def _aside(unit: float) -> float:
    """How far from the centre the marks stand: clear of a zone's ring."""
    return 2.75 * unit + 3.4


def reach(unit: float) -> float:
    """No mark lies further to the side."""
    return _aside(unit) + 1.6 * _mark_size(unit) + 1


def side_boxes(unit: float, world: int) -> list[tuple[float, float, float, float]]:
    """Left, top, right and bottom of the room that its marks take, from its centre."""
    size, boxes = _mark_size(unit), []
    for side, shown in _sides(unit, world):
        middle, half = side * _aside(unit), 1.2 * size * len(shown)
        boxes.append((middle - 1.2 * size, -half, middle + 1.2 * size, half))
    return boxes


def _sides(unit: float, world: int) -> list[tuple[int, list[int]]]:
    if unit < MARKS_FROM or not world & ASIDE:
        return []
    left = [mark for mark in marks.BASES if world & mark][:_MOST_BASES]
    right = [mark for mark in (marks.CAPITAL, marks.GIANT) if world & mark]
    return [(side, shown) for side, shown in ((-1, left), (1, right)) if shown]


def draw_disc(painter: QPainter, style: Style, world: int, radius: float, *, lettered: bool = True) -> None:
    """Water is the only solid disc, so that it is told apart in grey as well."""
    wet, line = world & marks.WET, min(0.4 + radius / 12, 1.2)
    painter.setBrush(tint(style.water if wet else style.land if world & marks.DRY else style.background))
    if wet:
        painter.setPen(NO_PEN)
    elif world & marks.BELT:
        dash = math.tau * radius / 9
        painter.setPen(pen(style.text, 1.7 * line, dashes=(0.5 * dash, 0.5 * dash)))
    else:
        painter.setPen(pen(style.text if world & marks.DRY else style.muted, line))
    painter.drawEllipse(QPointF(), radius, radius)
    if lettered and (letter := marks.starport(world)):
        color = style.background if wet else style.text
        draw_centred(painter, QPointF(), letter, round(1.3 * radius), tint(color), bold=True)


def draw_mark(painter: QPainter, style: Style, mark: int, at: QPointF, size: float) -> None:
    color = {marks.CAPITAL: style.capital, marks.GIANT: style.giant}.get(mark, style.text)
    painter.setPen(NO_PEN)
    painter.setBrush(tint(style.background))  # so that a lane does not run through it
    painter.drawEllipse(at, 1.3 * size, 1.3 * size)
    painter.setBrush(tint(color))
    if mark == marks.GIANT:
        painter.drawEllipse(at, 0.78 * size, 0.78 * size)
        painter.setPen(pen(color, size / 3.6))
        painter.drawLine(at + QPointF(-1.35, 0.5) * size, at + QPointF(1.35, -0.5) * size)
    elif mark == marks.CORSAIR:
        painter.setPen(pen(color, size / 2.2))
        for way in (-0.75, 0.75):
            painter.drawLine(at + QPointF(way, 0.75) * size, at - QPointF(way, 0.75) * size)
    elif mark in (marks.DEPOT, marks.WAY_STATION):  # the greater kind of base: the same shape, on a plate
        painter.drawRect(QRectF(at.x() - 1.1 * size, at.y() - 1.1 * size, 2.2 * size, 2.2 * size))
        painter.setBrush(tint(style.background))
        painter.drawPolygon(_shape(mark, 0.76 * size, at))
    else:
        painter.drawPolygon(_shape(mark, size, at))
    painter.setBrush(NO_BRUSH)


def _shape(mark: int, size: float, at: QPointF) -> QPolygonF:
    return polygon(size, *_SHAPES[mark]).translated(at)


def draw_world(painter: QPainter, style: Style, world: int, unit: float) -> None:
    """Round (0, 0)."""
    draw_disc(painter, style, world, disc_radius(unit), lettered=unit >= MARKS_FROM)
    size = _mark_size(unit)
    for side, shown in _sides(unit, world):
        for place, mark in enumerate(shown):
            down = 2.5 * size * (place - (len(shown) - 1) / 2)
            draw_mark(painter, style, mark, QPointF(side * _aside(unit), down), size)
