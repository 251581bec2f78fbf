"""Lanes, routes, the trail and the ships."""

import math
from collections import defaultdict

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from starnav.render import index, symbols
from starnav.render.regions import SECRET_DASHES, dormant_pen
from starnav.render.styles import Style, pen, risk_band
from starnav.render.surface import LANES_FROM, RINGS_FROM, Surface, Zoom
from starnav.render.viewport import Bounds
from starnav.render.ways import WayLook, way_look

OTHER_DASHES = (7.0, 4.0)


def paint_lanes(surface: Surface) -> None:
    if surface.room < LANES_FROM:
        return
    lanes, style, selection = surface.scene.lanes, surface.style, surface.scene.selection
    rows, ends = surface.in_view(lanes, surface.ring if surface.room >= 14 else 0)
    groups, dormant = defaultdict(list), surface.scene.dormant
    for lane, secret, line in zip(
        surface.scene.lanes_at(rows), lanes.secret[rows].tolist(), ends.tolist(), strict=True
    ):
        groups[lane.id not in selection, lane.id in dormant, secret, "" if secret else lane.color].append(
            line
        )
    width = min(0.8 + surface.room / 55, 2.6)
    for (plain, asleep, secret, color), lines in sorted(groups.items()):
        lines.sort()
        color = style.legible(color) if color else style.lane
        if not plain:
            surface.draw_lines(lines, pen(style.selection, 2.6 * width + 1, 0.7))
        if asleep:
            stroke = dormant_pen(style.secret if secret else color)
        elif secret:
            stroke = pen(style.secret, width, 0.9, SECRET_DASHES)
        elif surface.room < 22:
            stroke = surface.hairline(color, min(surface.room / 24, 0.65))
        else:
            stroke = pen(color, width, 0.62 if style.glow else 0.85)
        surface.draw_lines(lines, stroke)


def draw_leg(
    painter: QPainter, style: Style, line: QLineF, color: str, way: WayLook, width: float, arrow: float = 0.5
) -> None:
    """Over a band that sets it off from what lies beneath, with an arrowhead for its direction."""
    strokes = [pen(style.background, width + 2.5), pen(color, width, dashes=way.dashes)]
    if way.band:
        strokes.insert(0, pen(way.band, width + 6, 0.85))
    elif style.glow:
        strokes.insert(0, pen(color, width + 6, 0.22))
    for stroke in strokes:
        painter.setPen(stroke)
        painter.drawLine(line)
    if line.length() > 6 * width:
        painter.save()
        painter.translate(line.pointAt(arrow))
        painter.rotate(-line.angle())
        painter.setPen(symbols.NO_PEN)
        painter.setBrush(strokes[-1].color())
        painter.drawPolygon(symbols.polygon(width + 2, (1.2, 0), (-0.9, 1), (-0.45, 0), (-0.9, -1)))
        painter.restore()


def leg_width(room: float) -> float:
    return min(2.6 + room / 28, 5.0)


def trail_pen(style: Style) -> QPen:
    stroke = QPen(pen(style.trail, 3.4, dashes=(0.1, 5.5)))
    stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
    return stroke


def paint_trail(surface: Surface) -> None:
    _, ends = surface.in_view(surface.scene.trail_lines, surface.radius)
    surface.draw_lines(ends.tolist(), trail_pen(surface.style))


def paint_routes(surface: Surface) -> None:
    scene, style, painter = surface.scene, surface.style, surface.painter
    _, ends = surface.in_view(scene.other_lines, surface.ring)
    surface.draw_lines(ends.tolist(), pen(style.text, 1.6, 0.5, OTHER_DASHES))
    rows, ends = surface.in_view(scene.leg_lines, surface.halo + 1 if surface.room >= RINGS_FROM else 0)
    width = leg_width(surface.room)
    for row, line in zip(rows.tolist(), ends.tolist(), strict=True):
        leg = scene.legs[row]
        color = style.risks[risk_band(leg.mishap)]
        if math.dist(line[:2], line[2:]) > 8:
            # Halfway along an even number of hexes there may be a star.
            even = surface.campaign.is_hex and leg.distance > 0 and leg.distance % 2 == 0
            draw_leg(
                painter,
                style,
                QLineF(*line),
                color,
                way_look(style, scene.book, leg.space),
                width,
                0.5 + (0.6 / leg.distance if even else 0),
            )
        else:
            surface.draw_lines([line], pen(color, width))


def ringed_stops(zoom: Zoom, bounds: Bounds) -> list[int]:
    """Indexes into the route's stops: its ends, and those near `bounds` once there is room."""
    scene = zoom.scene
    rows = index.touching(scene.leg_lines.boxes, bounds).tolist() if zoom.room >= RINGS_FROM else []
    return sorted({0, len(scene.legs), *rows, *(row + 1 for row in rows)}) if scene.stops else []


def paint_stops(surface: Surface) -> None:
    scene, style, painter, last = surface.scene, surface.style, surface.painter, len(surface.scene.legs)
    painter.setBrush(symbols.NO_BRUSH)
    for at in ringed_stops(surface, surface.near(surface.halo + 5)):
        centre = surface.view.to_pixel(scene.stops[at].x, scene.stops[at].y)
        painter.setPen(pen(style.text, 2.0 if at in (0, last) else 0.9))
        painter.drawEllipse(centre, surface.halo, surface.halo)
        if at == last > 0:
            painter.setPen(pen(style.text, 1.0))
            painter.drawEllipse(centre, surface.halo + 3.5, surface.halo + 3.5)


def ship_size(radius: float) -> float:
    return 5.5 + 0.55 * radius


def ship_offset(halo: float, size: float) -> QPointF:
    """A ship rides off the lower left of its spot and points at it, so that it hides no star."""
    reach = 0.72 * halo + size
    return QPointF(-reach, reach)


def paint_ships(surface: Surface) -> None:
    size = ship_size(surface.radius)
    for ship, place in reversed(surface.scene.ships):
        centre = surface.view.to_pixel(place.x, place.y)
        if not surface.view.rect.adjusted(-60, -60, 60, 60).contains(centre):
            continue
        color = surface.style.ship if ship.id == surface.campaign.ship.id else surface.style.muted
        surface.painter.save()
        surface.painter.translate(centre)
        if place.star is None:
            surface.painter.setPen(pen(color, 5))
            surface.painter.drawPoint(QPointF())
        surface.painter.translate(ship_offset(surface.halo, size))
        symbols.draw_ship(
            surface.painter, surface.style, surface.style.secret if ship.secret else color, size
        )
        surface.painter.restore()
