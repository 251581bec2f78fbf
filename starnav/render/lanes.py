"""Lanes and gates. Each kind has its own shape, so that it is told apart in any colour."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPen

from starnav.render import index
from starnav.render.index import GATE, HELPS, HINDERS, ONE_WAY, TOLL
from starnav.render.regions import SECRET_DASHES, dormant_pen
from starnav.render.scene import Scene
from starnav.render.styles import Style, pen, tint
from starnav.render.surface import LANES_FROM, Surface, Zoom

MARKS_FROM = 16  # the pixels to a hex from which a lane shows its marks
_FEW_GATES = 500  # so many are drawn even where the map is too small for its lanes
_AT_A_STEP = 128  # lanes. In a tilted view, thousands of long ones may cross a tile
_MARKS_EVERY = 320  # pixels, along a long lane
_SIGNS = (TOLL, HELPS, HINDERS, ONE_WAY)  # in the order in which they stand along a lane


def drawn_rows(zoom: Zoom, rows: index.Rows) -> index.Rows:
    """Those of these lanes that show at this zoom, and so can be picked."""
    if zoom.room >= LANES_FROM:
        return rows
    gates = zoom.scene.lanes.gates
    return np.intersect1d(rows, gates) if len(gates) <= _FEW_GATES else rows[:0]


def any_drawn(zoom: Zoom) -> bool:
    return zoom.room >= LANES_FROM or 0 < index.gate_count(zoom.scene.campaign.lanes) <= _FEW_GATES


def _color(style: Style, own: str, *, secret: bool, gate: bool) -> str:
    if secret:
        return style.secret
    return style.legible(own) if own else style.gate if gate else style.lane


def _stroke(surface: Surface, color: str, width: float, *, secret: bool, asleep: bool) -> QPen:
    if asleep:
        return dormant_pen(color)
    if secret:
        return pen(color, width, 0.9, SECRET_DASHES)
    if surface.room < 22:
        return surface.hairline(color, min(surface.room / 24, 0.65))
    return pen(color, width, 0.62 if surface.style.glow else 0.85)


def rails(line: QLineF, gap: float) -> list[QLineF]:
    """A gate is two lines side by side."""
    aside = QPointF(-line.dy(), line.dx()) * (gap / max(line.length(), 1e-9))
    return [line.translated(aside), line.translated(-aside)]


def draw_mouths(painter: QPainter, style: Style, line: QLineF, color: str, radius: float) -> None:
    """The rings at both ends of a gate."""
    if (length := line.length()) < 5 * radius:
        return
    painter.setPen(pen(color, max(radius / 3, 1.0)))
    painter.setBrush(tint(style.background))
    for along in (radius / length, 1 - radius / length):
        painter.drawEllipse(line.pointAt(along), radius, radius)


def _draw_sign(painter: QPainter, style: Style, sign: int, at: QPointF, way: QPointF, color: str) -> None:
    """`way` runs along the lane, and is as long as the sign is from its centre to its edge."""
    aside, size = QPointF(-way.y(), way.x()), math.hypot(way.x(), way.y())
    painter.setPen(pen(color, max(size / 3.6, 1.1)))
    painter.setBrush(tint(color if sign in (ONE_WAY, TOLL) else style.background))
    if sign == ONE_WAY:
        painter.drawPolygon([at + way, at - way * 0.7 + aside * 0.8, at - way * 0.7 - aside * 0.8])
    elif sign == TOLL:  # a barrier
        painter.drawPolygon(
            [at + way * 0.2 * x + aside * 1.1 * y for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
        )
    else:
        painter.drawEllipse(at, size, size)
        for arm in [QPointF(0.5 * size, 0), QPointF(0, 0.5 * size)][: 2 if sign == HELPS else 1]:
            painter.drawLine(at - arm, at + arm)


def draw_signs(painter: QPainter, style: Style, marks: int, at: QPointF, way: QPointF, color: str) -> None:
    """A lane's signs in a row, with `at` as its middle."""
    signs = [sign for sign in _SIGNS if marks & sign]
    for place, sign in enumerate(signs):
        _draw_sign(painter, style, sign, at + way * 2.2 * (place - (len(signs) - 1) / 2), way, color)


def _sign_spots(surface: Surface, line: QLineF, marks: int) -> Iterator[QPointF]:
    """Near the middle, and again and again along a long lane. They are fixed to the map, so tiles agree."""
    length, room = line.length(), surface.room
    middle = length / 2
    hexes = (length + 2 * surface.ring) / room
    even = surface.campaign.is_hex and hexes > 1 and abs(math.remainder(hexes, 2)) < 0.1
    if even and not (marks & GATE and hexes < 3):
        middle -= room / 2  # halfway along an even number of hexes there may be a star
    elif marks & ONE_WAY and not marks & GATE:
        middle -= min(0.12 * length, 14)  # clear of a lane that runs the other way
    if span := surface.span_in_view(line, 30):
        low, high = max(span[0], min(middle, 60)), min(span[1], max(middle, length - 60))
        steps = range(
            math.ceil((low - middle) / _MARKS_EVERY), math.floor((high - middle) / _MARKS_EVERY) + 1
        )
        yield from (line.pointAt((middle + step * _MARKS_EVERY) / length) for step in steps)


def _paint_gate(surface: Surface, line: QLineF, color: str, *, secret: bool, asleep: bool) -> None:
    gap = min(1.2 + surface.room / 60, 2.4)
    stroke = (
        dormant_pen(color) if asleep else pen(color, 0.6 * gap + 0.1, 0.9, SECRET_DASHES if secret else ())
    )
    surface.draw_lines([(r.x1(), r.y1(), r.x2(), r.y2()) for r in rails(line, gap)], stroke)
    draw_mouths(surface.painter, surface.style, line, color, 2.1 * gap)


def _paint_marked(surface: Surface, rows: index.Rows, ends: index.Floats) -> None:
    scene, style = surface.scene, surface.style
    size = min(2.4 + surface.room / 24, 6.0)
    found = zip(
        ends.tolist(), scene.lanes.marks[rows].tolist(), scene.lanes.secret[rows].tolist(), strict=True
    )
    marked = [
        (
            line,
            marks,
            secret,
            _color(style, lane.color, secret=secret, gate=bool(marks & GATE)),
            lane.id in scene.dormant,
        )
        for (line, marks, secret), lane in zip(found, scene.lanes_at(rows), strict=True)
    ]
    for each, marks, secret, color, asleep in sorted(marked):
        line = QLineF(*each)
        if marks & GATE:
            _paint_gate(surface, line, color, secret=secret, asleep=asleep)
        if marks != GATE and line.length() > 2 * size:
            way = QPointF(line.dx(), line.dy()) * ((1.25 if marks & GATE else 1) * size / line.length())
            for at in _sign_spots(surface, line, marks):
                draw_signs(surface.painter, style, marks, at, way, color)


def _steps(items: Any) -> Iterator[Any]:
    return (items[start : start + _AT_A_STEP] for start in range(0, len(items), _AT_A_STEP))


def paint_lanes(surface: Surface) -> Iterator[None]:
    if not any_drawn(surface):
        return
    scene, style = surface.scene, surface.style
    rows = drawn_rows(surface, index.touching(scene.lanes.boxes, surface.near(24)))
    ends = surface.projected(scene.lanes, rows, surface.ring if surface.room >= 14 else 0)
    marks, groups = scene.lanes.marks[rows], defaultdict(list)
    for some in _steps(np.lexsort(ends.T[::-1])):
        facts = (
            scene.lanes.secret[rows[some]].tolist(),
            (marks[some] & GATE > 0).tolist(),
            ends[some].tolist(),
        )
        for lane, secret, gate, line in zip(scene.lanes_at(rows[some]), *facts, strict=True):
            plain, asleep = lane.id not in scene.selection, lane.id in scene.dormant
            groups[plain, asleep, secret, "" if secret else lane.color, gate].append(line)
        yield None
    width = min(0.8 + surface.room / 55, 2.6)
    for (plain, asleep, secret, color, gate), lines in sorted(groups.items()):
        strokes = [] if plain else [pen(style.selection, 2.6 * width + (5 if gate else 1), 0.7)]
        if not gate:
            color = _color(style, color, secret=secret, gate=False)
            strokes.append(_stroke(surface, color, width, secret=secret, asleep=asleep))
        for stroke, part in product(strokes, _steps(lines)):
            surface.draw_lines(part, stroke)
            yield None
    marked = np.flatnonzero(marks if surface.room >= MARKS_FROM else marks & GATE)
    _paint_marked(surface, rows[marked], ends[marked])


def kinds_in(scene: Scene, rows: index.Rows) -> int:
    """All the marks that these lanes have between them."""
    return int(np.bitwise_or.reduce(scene.lanes.marks[rows]))


def draw_sample(painter: QPainter, style: Style, line: QLineF, mark: int) -> None:
    """For the legend."""
    if mark == GATE:
        painter.setPen(pen(style.gate, 1.1))
        painter.drawLines(rails(line, 1.6))
        draw_mouths(painter, style, line, style.gate, 3.4)
        return
    painter.setPen(pen(style.lane, 1.8))
    painter.drawLine(line)
    draw_signs(painter, style, mark, line.center(), QPointF(4.6, 0), style.lane)
