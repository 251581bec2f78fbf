"""The marks for stars, stops and ships, each drawn round (0, 0)."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QRadialGradient

from starnav.render.index import Look
from starnav.render.styles import Style, pen, tint
from starnav.render.text import draw_centred

SIZES = {
    "O": 1.35,
    "B": 1.25,
    "A": 1.12,
    "F": 1.05,
    "G": 1.0,
    "K": 0.92,
    "M": 0.8,
    "white_dwarf": 0.55,
    "brown_dwarf": 0.7,
    "black_hole": 1.0,
    "neutron_star": 0.5,
    "station": 1.0,
    "point": 0.9,
    "unknown": 0.9,
}
GLOW = 3.4  # in radii
_CENTRE = QPointF()
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush


def polygon(size: float, *corners: tuple[float, float]) -> QPolygonF:
    return QPolygonF([QPointF(size * x, size * y) for x, y in corners])


def _disc(painter: QPainter, radius: float, fill: QColor | QRadialGradient, at: QPointF = _CENTRE) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(fill)
    painter.drawEllipse(at, radius, radius)


def _glow(painter: QPainter, color: str, radius: float, smooth: bool) -> None:
    if not smooth:  # a translucent gradient in a PDF is a mask for each star, and slow to open
        for reach, alpha in ((2.3, 0.05), (1.8, 0.09), (1.35, 0.2)):
            _disc(painter, radius * reach, tint(color, alpha))
        return
    fade = QRadialGradient(_CENTRE, radius * GLOW)
    for stop, alpha in ((0.2, 0.75), (0.34, 0.36), (0.5, 0.14), (0.72, 0.04), (1, 0)):
        fade.setColorAt(stop, tint(color, alpha))
    _disc(painter, radius * GLOW, fade)


def _body(painter: QPainter, style: Style, body: str, unit: float, *, smooth: bool) -> None:
    color, radius, line = style.bodies[body], unit * SIZES[body], max(0.8, unit / 4.5)
    if style.glow and body not in ("station", "point", "brown_dwarf", "unknown"):
        _glow(painter, color, radius * (0.85 if body == "black_hole" else 1), smooth)
    painter.setPen(pen(color, line))
    if body == "black_hole":
        painter.setBrush(tint("#000000"))
        painter.drawEllipse(_CENTRE, radius, radius)
        painter.setBrush(NO_BRUSH)
        for side in (-1, 1):  # two arms, spiralling in
            whirl = QRectF(-1.4 * radius, -1.4 * radius, 2.8 * radius, 2.8 * radius)
            painter.drawArc(whirl.translated(0.4 * radius * side, 0), (90 + 90 * side) * 16, -130 * 16)
    elif body == "neutron_star":
        painter.setPen(NO_PEN)
        painter.setBrush(tint(color))
        rays = (0.9, -1.75), (0.3, -0.1), (0.85, 0.44), (0.1, 0.3)
        painter.drawPolygon(polygon(unit, *rays, *((-x, -y) for x, y in rays)))
        _disc(painter, radius * 0.8, tint("#ffffff" if style.glow else color))
    elif body == "station":
        painter.setBrush(tint(style.background))
        painter.drawRect(QRectF(-0.9 * radius, -0.9 * radius, 1.8 * radius, 1.8 * radius))
        _disc(painter, radius * 0.36, tint(color))
    elif body == "point":
        painter.drawLines([QLineF(-radius, 0, radius, 0), QLineF(0, -radius, 0, radius)])
    elif style.glow:
        _disc(painter, radius * 0.92, tint(color))
        if body not in ("brown_dwarf", "unknown"):
            _disc(painter, radius * 0.58, tint("#ffffff", 0.72))
    else:
        painter.setPen(pen(style.text, min(line * 0.7, 1.0)))
        painter.setBrush(tint(color))
        painter.drawEllipse(_CENTRE, radius, radius)


def draw_star(painter: QPainter, style: Style, look: Look, unit: float, *, smooth: bool = False) -> None:
    """`unit` is the radius of a sun-like star."""
    if look.body:
        _body(painter, style, look.body, unit, smooth=smooth)
    draw_marks(painter, style, look, unit)


def draw_marks(painter: QPainter, style: Style, look: Look, unit: float, *, is_world: bool = False) -> None:
    """Those round a star or a world."""
    ring, line = 1.55 * unit + 2, min(max(0.9, unit / 3.6), 2.0)
    painter.setBrush(NO_BRUSH)
    square = QRectF(-ring, -ring, 2 * ring, 2 * ring)
    if look.zone:
        # Amber is open at the foot and red is closed, for those who cannot tell the colours apart.
        painter.setPen(pen(style.zones[look.zone], line))
        painter.drawArc(square, -35 * 16, 250 * 16) if look.zone == "amber" else painter.drawEllipse(square)
    if look.secret:
        outer = ring + (2.5 if look.zone else 0.5)
        dash = math.tau * outer / 20
        painter.setPen(pen(style.secret, line, dashes=(dash, dash)))
        painter.drawEllipse(_CENTRE, outer, outer)
    size = 0.5 * unit + 1.2
    if not look.surveyed:
        _draw_fog(painter, style, ring, unit, is_world=is_world)
    if look.beacon:
        painter.setPen(pen(style.beacon, line * 0.85))
        for reach in (ring + 0.45 * size, ring + 1.25 * size):
            painter.drawArc(QRectF(-reach, -reach, 2 * reach, 2 * reach), 22 * 16, 42 * 16)
    if look.watch:
        color, eye = style.secret if look.watch_secret else style.watch, -0.8 * (ring + size)
        painter.setPen(pen(color, line * 0.7))
        painter.setBrush(tint(style.background))
        painter.drawPolygon(polygon(size, (-1.4, 0), (0, -0.85), (1.4, 0), (0, 0.85)).translated(eye, eye))
        painter.setBrush(tint(color))
        painter.drawEllipse(QPointF(eye, eye), size * 0.22, size * 0.22)


def _draw_fog(painter: QPainter, style: Style, ring: float, unit: float, *, is_world: bool) -> None:
    """A veil over a star that is not surveyed, with a question mark once there is room."""
    painter.setPen(pen(style.muted, 1.0, dashes=(1.2, math.tau * (ring - 2) / 12 - 1.2)))
    painter.setBrush(tint(style.background, 0.5))
    painter.drawEllipse(_CENTRE, ring - 2, ring - 2)
    if unit >= 2.5:
        size = round(unit + 5)
        # A world's UWP stands just over the ring, and a star's name may stand just beside it.
        at = QPointF(0.92 * ring, 0.5 * size - ring) if is_world else QPointF(0.82 * ring, -0.82 * ring)
        _disc(painter, 0.42 * size, tint(style.background, 0.85), at)
        draw_centred(painter, at, "?", size, tint(style.text), bold=True)
    painter.setBrush(NO_BRUSH)


def draw_drop(painter: QPainter, style: Style, at: QPointF, size: float) -> None:
    """Where a route takes on fuel."""
    drop = QPainterPath(at + QPointF(0, -1.45 * size))
    drop.arcTo(QRectF(at.x() - 0.85 * size, at.y() - 0.6 * size, 1.7 * size, 1.7 * size), 150, 240)
    drop.closeSubpath()
    painter.strokePath(drop, pen(style.background, 2.4))
    painter.fillPath(drop, tint(style.fuel))


def draw_empty_hex(painter: QPainter, style: Style, at: QPointF, size: float) -> None:
    """Where a route stops with no star."""
    corners = [(math.cos(side * math.tau / 6), math.sin(side * math.tau / 6)) for side in range(6)]
    painter.setPen(pen(style.text, 1.1))
    painter.setBrush(tint(style.background))
    painter.drawPolygon(polygon(size, *corners).translated(at))


def star_reach(unit: float) -> float:
    """No part of a star's symbol lies further from its centre."""
    return max(GLOW * SIZES["O"] * unit, 2.4 * unit + 6)


def draw_brackets(painter: QPainter, box: QRectF, color: str) -> None:
    """Four corners round something that is selected."""
    painter.setPen(pen(color, 2))
    arm = min(box.width() / 3.5, box.height() / 3.5, 14)
    for x, across in ((box.left(), arm), (box.right(), -arm)):
        for y, down in ((box.top(), arm), (box.bottom(), -arm)):
            painter.drawPolyline([QPointF(x + across, y), QPointF(x, y), QPointF(x, y + down)])


def draw_ship(painter: QPainter, style: Style, color: str, size: float) -> None:
    painter.setPen(pen(style.background, 1.5))
    painter.setBrush(tint(color))
    painter.drawPolygon(polygon(size, (1, -1), (0.25, 1), (-0.1, 0.1), (-1, -0.25)))
