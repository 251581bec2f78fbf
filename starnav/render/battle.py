"""The battle table, seen from above."""

import math
import zlib
from random import Random

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPolygonF, QRadialGradient, QTransform

from starnav.battle.arrival import ahead, bad_aim, spread
from starnav.battle.table import Section, name_of, reach, sections
from starnav.battle.turns import just_arrived
from starnav.model.battle import Battle, Piece, Terrain, Warship
from starnav.model.words import signed
from starnav.render.styles import DARK, pen, tint
from starnav.render.text import draw_centred, ems, shortened

_FELT, _ROCK, _WORLD, _AIR = "#0c1220", "#8a8073", "#4f8fc9", "#8fd8ff"
_GOOD, _BAD, _WARNING = DARK.risks[0], DARK.risks[-1], DARK.zones["amber"]
_MARGIN = 26  # pixels, for the rulers
_FOOT = 12
_LEADING, _LONGEST = 1.35, 22  # of a caption, in ems
_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0))
_HULL = QPolygonF([QPointF(0, -0.9), QPointF(0.62, 0.66), QPointF(0, 0.3), QPointF(-0.62, 0.66)])
_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush


class BattleViewport:
    """How a table fits a picture."""

    def __init__(self, battle: Battle, width: float, height: float) -> None:
        room = max(width - 2 * _MARGIN, 1), max(height - 2 * _MARGIN, 1)
        self.scale = min(room[0] / battle.width, room[1] / battle.depth)
        wide, deep = battle.width * self.scale, battle.depth * self.scale
        self.table = QRectF((width - wide) / 2, (height - deep) / 2, wide, deep)
        self.text = round(min(max(11, wide / 75), 22))  # a television needs larger letters

    def to_pixel(self, x: float, y: float) -> QPointF:
        return self.table.topLeft() + QPointF(x, y) * self.scale

    def to_table(self, point: QPointF) -> tuple[float, float]:
        at = (point - self.table.topLeft()) / self.scale
        return at.x(), at.y()

    def area(self, section: Section) -> QRectF:
        return QRectF(self.to_pixel(section.left, section.top), self.to_pixel(section.right, section.bottom))

    def size(self, piece: Piece) -> float:
        """The radius at which a piece is drawn and picked: its own, unless that would be too small."""
        return max(reach(piece) * self.scale, 0.85 * self.text if isinstance(piece, Warship) else 4)

    def handle(self, ship: Warship) -> QPointF:
        """The knob ahead of a ship that turns it."""
        return self.to_pixel(*ahead(ship, (self.size(ship) + 22) / self.scale))


def fleet_color(battle: Battle, ship: Warship) -> str:
    return next((fleet.color for fleet in battle.fleets if fleet.id == ship.fleet), "") or DARK.ship


def _circle(painter: QPainter, at: QPointF, radius: float) -> None:
    painter.drawEllipse(at, radius, radius)


def _caption(
    painter: QPainter, view: BattleViewport, at: QPointF, text: str, color: str, *, small: bool = False
) -> None:
    size = view.text - 1 if small else view.text
    text = shortened(text, _LONGEST)
    width = ems(text) * size + 8
    box = QRectF(at.x() - width / 2, at.y() - 0.7 * size, width, 1.4 * size)
    box.moveLeft(max(view.table.left(), min(box.left(), view.table.right() - width)))
    painter.setPen(_NO_PEN)
    painter.setBrush(tint(DARK.background, 0.65))
    painter.drawRoundedRect(box, 4, 4)
    draw_centred(painter, box.center(), text, size, tint(color))


def _paint_ground(painter: QPainter, battle: Battle, view: BattleViewport) -> None:
    table, random = view.table, Random(0)
    painter.fillRect(table, tint(_FELT))
    for _ in range(260):
        painter.setPen(pen(DARK.text, random.uniform(0.8, 1.7), random.randrange(2, 8) / 20))
        painter.drawPoint(view.to_pixel(battle.width * random.random(), battle.depth * random.random()))
    step = _FOOT // 2 if view.scale >= 5 else 2 * _FOOT
    for across, side in ((True, battle.width), (False, battle.depth)):
        for inch in range(0, side + 1, step):
            ends = ((inch, 0), (inch, battle.depth)) if across else ((0, inch), (battle.width, inch))
            line = QLineF(*(view.to_pixel(*end) for end in ends))
            painter.setPen(pen(DARK.grid, 1, 0.12))
            painter.drawLine(line)
            at = line.p1() - (QPointF(0, 11) if across else QPointF(13, 0))
            draw_centred(painter, at, f"{inch}", min(view.text - 1, 13), tint(DARK.muted))
    due = {ship.section: fleet_color(battle, ship) for ship in battle.ships if ship.state == "due"}
    for number, section in sections(battle).items():
        area = view.area(section)
        painter.setBrush(tint(due[number], 0.1) if number in due else _NO_BRUSH)
        painter.setPen(pen(due[number], 2, 0.9) if number in due else pen(DARK.border, 1, 0.6))
        painter.drawRect(area)
        size = max(8, round(min(area.width(), area.height()) / 3.2))
        draw_centred(painter, area.center(), str(number), size, tint(DARK.border, 0.17), bold=True)


def _paint_terrain(painter: QPainter, view: BattleViewport, piece: Terrain) -> None:
    at, outer = view.to_pixel(piece.x, piece.y), view.size(piece)
    if piece.kind == "asteroid":
        random = Random(zlib.crc32(piece.id.encode()))
        turns = [(i * math.tau / 11, outer * random.uniform(0.8, 1)) for i in range(11)]
        painter.setPen(pen(_ROCK, 1.2))
        painter.setBrush(tint(_ROCK).darker(170))
        painter.drawPolygon([at + QPointF(math.cos(angle), math.sin(angle)) * far for angle, far in turns])
    elif piece.kind == "planet":
        radius = min(outer, max(piece.radius * view.scale, 4))
        painter.setPen(pen(_AIR, 1, 0.5))
        painter.setBrush(tint(_AIR, 0.16))
        _circle(painter, at, outer)
        light = QRadialGradient(at - QPointF(radius, radius) * 0.4, 1.5 * radius)
        light.setStops([(0, tint(_WORLD).lighter(135)), (0.5, tint(_WORLD).darker(140)), (1, tint(_FELT))])
        painter.setPen(_NO_PEN)
        painter.setBrush(light)
        _circle(painter, at, radius)
    elif piece.kind == "nebula":
        color, glow = DARK.hazards["nebula"], QRadialGradient(at, outer)
        glow.setStops([(0, tint(color, 0.45)), (1, tint(color, 0.12))])
        painter.setPen(pen(color, 1, 0.55))
        painter.setBrush(glow)
        _circle(painter, at, outer)
    else:
        color = DARK.hazards["null_field"]
        painter.setPen(pen(color, 1.3, 0.8, (6, 4)))
        painter.setBrush(QBrush(tint(color, 0.2), Qt.BrushStyle.DiagCrossPattern))
        _circle(painter, at, outer)


def _paint_hull(painter: QPainter, view: BattleViewport, ship: Warship, color: str, solid: bool) -> None:
    at, size = view.to_pixel(ship.x, ship.y), view.size(ship)
    painter.setPen(pen(color, 1, 0.7))
    painter.setBrush(tint(color, 0.15))
    _circle(painter, at, ship.radius * view.scale)
    painter.setPen(pen(color if not solid else DARK.background, 1.2))
    painter.setBrush(tint(color, 1 if solid else 0.25))
    painter.drawPolygon(
        QTransform().translate(at.x(), at.y()).rotate(ship.facing).scale(size, size).map(_HULL)
    )


def _footprint(view: BattleViewport, ship: Warship) -> QRectF:
    corner = QPointF(view.size(ship), view.size(ship))
    return QRectF(view.to_pixel(ship.x, ship.y) - corner, view.to_pixel(ship.x, ship.y) + corner)


def _name_box(view: BattleViewport, ship: Warship, lines: list[str], taken: list[QRectF]) -> QRectF:
    """Below the ship, or on whichever side is on the table and covers the least."""
    wide = max(min(ems(text), _LONGEST) for text in lines) * view.text + 8
    high, gap = _LEADING * view.text * len(lines), view.size(ship) + 6
    box = QRectF(-wide / 2, -high / 2, wide, high).translated(view.to_pixel(ship.x, ship.y))
    sides = [box.translated(x * (gap + wide / 2), y * (gap + high / 2)) for x, y in _SIDES]

    def cover(side: QRectF) -> tuple[bool, float]:
        hidden = (side & other for other in taken)
        return not view.table.contains(side), sum(part.width() * part.height() for part in hidden)

    return min(sides, key=cover)


def _paint_ship(
    painter: QPainter, battle: Battle, view: BattleViewport, ship: Warship, taken: list[QRectF]
) -> None:
    color, at, size = fleet_color(battle, ship), view.to_pixel(ship.x, ship.y), view.size(ship)
    due = ship.state == "due"
    _paint_hull(painter, view, ship, color, solid=not due)
    marks = [
        (text, shade)
        for on, text, shade in (
            (ship.state == "leaving", "leaving", _WARNING),
            (just_arrived(battle, ship), "just arrived", _GOOD),
            (ship.helpless, "helpless", _BAD),
            (due, "arriving", _GOOD),
            (due and bad_aim(battle, ship), "not here", _BAD),
        )
        if on
    ]
    if marks:
        painter.setPen(pen(marks[-1][1], 1.5, dashes=(4, 3)))
        painter.setBrush(_NO_BRUSH)
        _circle(painter, at, size + 4)
    lines = [(name_of(ship), color), *marks]
    box = _name_box(view, ship, [text for text, _ in lines], taken)
    taken.append(box)
    for line, (text, shade) in enumerate(lines):
        middle = QPointF(box.center().x(), box.top() + _LEADING * view.text * (line + 0.5))
        _caption(painter, view, middle, text, shade, small=line > 0)


def _paint_spread(painter: QPainter, battle: Battle, view: BattleViewport, aim: Warship) -> None:
    """A bar across the line of flight wherever the ship can land, as long as that is likely."""
    landings = spread(battle, aim)
    first, last = landings[0][0].thrown, landings[-1][0].thrown
    painter.setPen(pen(DARK.text, 1, 0.5, (3, 3)))
    painter.drawLine(view.to_pixel(*ahead(aim, first)), view.to_pixel(*ahead(aim, last)))
    across = QPointF(math.cos(math.radians(aim.facing)), math.sin(math.radians(aim.facing)))
    bars: dict[float, tuple[float, bool]] = {}
    for landing, chance in landings:
        before, cut = bars.get(round(landing.shift, 3), (0.0, False))
        bars[round(landing.shift, 3)] = before + chance, cut or bool(landing.blocked_by)
    for shift, (chance, cut) in bars.items():
        at, half = view.to_pixel(*ahead(aim, shift)), across * min(2 + 190 * chance, 60)
        painter.setPen(pen(_WARNING if cut else _GOOD, min(max(view.scale * 0.4, 1.5), 6), 0.75))
        painter.drawLine(at - half, at + half)
    for shift in (first, last):
        at = view.to_pixel(*ahead(aim, shift + math.copysign(20 / view.scale, shift)))
        _caption(painter, view, at, f"{signed(shift)}″", DARK.text, small=True)


def _paint_selection(painter: QPainter, view: BattleViewport, piece: Piece) -> None:
    at = view.to_pixel(piece.x, piece.y)
    painter.setPen(pen(DARK.selection, 1.5))
    painter.setBrush(_NO_BRUSH)
    _circle(painter, at, view.size(piece) + 2)
    if isinstance(piece, Warship):
        painter.drawLine(view.to_pixel(*ahead(piece, view.size(piece) / view.scale)), view.handle(piece))
        painter.setBrush(tint(DARK.selection))
        _circle(painter, view.handle(piece), 4.5)


def _paint_scenery(painter: QPainter, battle: Battle, view: BattleViewport) -> None:
    painter.save()
    painter.setClipRect(view.table, Qt.ClipOperation.IntersectClip)
    terrain = sorted(battle.terrain, key=reach, reverse=True)
    for piece in terrain:
        _paint_terrain(painter, view, piece)
    for piece in terrain:
        if piece.name or piece.kind in ("nebula", "null_field"):
            inside = view.size(piece) > 40 and piece.kind != "planet"
            shift = QPointF(0, 1.4 * view.text - view.size(piece) if inside else view.size(piece) + view.text)
            _caption(
                painter, view, view.to_pixel(piece.x, piece.y) + shift, name_of(piece), DARK.muted, small=True
            )
    painter.restore()


def paint_battle(
    painter: QPainter, battle: Battle, view: BattleViewport, selected: str | None = None
) -> None:
    """It draws no order and no reserve. Of the ships that are due, one shows its spread."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_ground(painter, battle, view)
    _paint_scenery(painter, battle, view)
    due = [ship for ship in battle.ships if ship.state == "due"]
    aim = min(due, key=lambda ship: ship.id != selected, default=None)
    if aim and not bad_aim(battle, aim):
        _paint_spread(painter, battle, view, aim)
    ships = [*(ship for ship in battle.ships if ship.on_table), *due]
    taken = [_footprint(view, ship) for ship in ships]
    for ship in ships:
        _paint_ship(painter, battle, view, ship, taken)
    pieces: list[Piece] = [*battle.terrain, *ships]
    for piece in pieces:
        if piece.id == selected:
            _paint_selection(painter, view, piece)
    painter.restore()
