"""Routes, the trail and the ships."""

import math
from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from starnav.model import hexes
from starnav.render import index, lanes, symbols
from starnav.render.styles import Style, pen, risk_band, tint
from starnav.render.surface import PROFILES_FROM, RINGS_FROM, Surface, Zoom
from starnav.render.viewport import Bounds
from starnav.render.ways import WayLook, way_look

OTHER_DASHES = (7.0, 4.0)


def _leg_pens(style: Style, color: str, way: WayLook, width: float, *, gate: bool) -> list[QPen]:
    """Over a band that sets it off from what lies beneath. Through a gate it is hollow, as a gate is."""
    if gate:
        return [pen(style.background, width + 5.5), pen(color, width + 3), pen(style.background, 0.7 * width)]
    strokes = [pen(style.background, width + 2.5), pen(color, width, dashes=way.dashes)]
    if way.band:
        strokes.insert(0, pen(way.band, width + 6, 0.85))
    elif style.glow:
        strokes.insert(0, pen(color, width + 6, 0.22))
    return strokes


def draw_leg(
    painter: QPainter,
    style: Style,
    line: QLineF,
    color: str,
    way: WayLook,
    width: float,
    *,
    arrow: float | None = 0.5,
    gate: bool = False,
    cut: Callable[[QLineF, QPen], QLineF | None] = lambda line, stroke: line,
) -> None:
    """With an arrowhead for its direction, that share of the way along."""
    inset = min(width / max(line.length(), 1e-9), 0.2) if gate else 0  # so that its ends lie under the rings
    stem = QLineF(line.pointAt(inset), line.pointAt(1 - inset)) if gate else line
    for stroke in _leg_pens(style, color, way, width, gate=gate):
        if (part := cut(stem, stroke)) is not None:
            painter.setPen(stroke)
            painter.drawLine(part)
    if gate:
        lanes.draw_mouths(painter, style, line, color, min(width + 1.5, line.length() / 5.1))
    if arrow is not None and line.length() > 6 * width:
        painter.save()
        painter.translate(line.pointAt(arrow))
        painter.rotate(-line.angle())
        painter.setPen(symbols.NO_PEN)
        painter.setBrush(tint(color))
        painter.drawPolygon(
            symbols.polygon(width + (4 if gate else 2), (1.2, 0), (-0.9, 1), (-0.45, 0), (-0.9, -1))
        )
        painter.restore()


def leg_width(room: float) -> float:
    return min(2.6 + room / 28, 5.0)


def trail_pen(style: Style) -> QPen:
    stroke = QPen(pen(style.trail, 3.4, dashes=(0.1, 5.5)))
    stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
    return stroke


def paint_trail(surface: Surface) -> None:
    if not surface.scene.trail:
        return
    _, ends = surface.in_view(surface.scene.trail_lines, surface.radius)
    surface.draw_lines(ends.tolist(), trail_pen(surface.style))


def paint_routes(surface: Surface) -> None:
    scene, style, painter = surface.scene, surface.style, surface.painter
    if not (scene.legs or scene.other_lines.segments):
        return
    _, ends = surface.in_view(scene.other_lines, surface.ring)
    width, alpha = (
        (2.2, 0.85) if scene.letters else (1.6, 0.5)
    )  # those that are voted on must be easy to trace
    surface.draw_lines(ends.tolist(), pen(style.text, width, alpha, OTHER_DASHES))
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
                arrow=0.5 + (0.6 / leg.distance if even else 0),
                gate=leg.is_gate,
                cut=surface.cut,
            )
        else:
            surface.draw_lines([line], pen(color, width))


def ringed_stops(zoom: Zoom, bounds: Bounds) -> list[int]:
    """Indexes into the route's stops: its ends, and those near `bounds` once there is room."""
    scene = zoom.scene
    if not scene.stops:
        return []
    rows = index.touching(scene.leg_lines.boxes, bounds).tolist() if zoom.room >= RINGS_FROM else []
    return sorted({0, len(scene.legs), *rows, *(row + 1 for row in rows)})


def drop_size(radius: float) -> float:
    return 3.2 + 0.3 * radius


def drop_offset(zoom: Zoom) -> QPointF:
    """The mark of a refuelling stop stands off its upper right, across from where a ship rides."""
    if zoom.room >= PROFILES_FROM and zoom.scene.has_worlds:  # past the end of the UWP
        return QPointF(2.9 * zoom.code_size + 1.3 * drop_size(zoom.radius), -0.8 * zoom.halo)
    reach = 0.72 * (zoom.halo + drop_size(zoom.radius))
    return QPointF(reach, -reach)


def paint_stops(surface: Surface) -> None:
    scene, style, painter, last = surface.scene, surface.style, surface.painter, len(surface.scene.legs)
    for at in ringed_stops(surface, surface.near(surface.halo + 20)):
        centre = surface.view.to_pixel(scene.stops[at].x, scene.stops[at].y)
        painter.setBrush(symbols.NO_BRUSH)
        painter.setPen(pen(style.text, 2.0 if at in (0, last) else 0.9))
        painter.drawEllipse(centre, surface.halo, surface.halo)
        if at == last > 0:
            painter.setPen(pen(style.text, 1.0))
            painter.drawEllipse(centre, surface.halo + 3.5, surface.halo + 3.5)
        if scene.stops[at].star is None and surface.campaign.is_hex:
            symbols.draw_empty_hex(painter, style, centre, 0.62 * surface.halo)
        if at < last and scene.legs[at].refuel and surface.room >= RINGS_FROM:
            symbols.draw_drop(painter, style, centre + drop_offset(surface), drop_size(surface.radius))


def ship_size(radius: float) -> float:
    return 5.5 + 0.55 * radius


def ship_offset(halo: float, size: float) -> QPointF:
    """A ship rides off the lower left of its spot and points at it, so that it hides no star."""
    reach = 0.72 * halo + size
    return QPointF(-reach, reach)


def paint_ships(surface: Surface) -> None:
    size, cells = ship_size(surface.radius), surface.scene.cells
    for ship, place in reversed(surface.scene.ships):
        centre = surface.view.to_pixel(place.x, place.y)
        cut_off = cells and hexes.hex_at(place.x, place.y) not in cells
        if cut_off or not surface.view.rect.adjusted(-60, -60, 60, 60).contains(centre):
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
