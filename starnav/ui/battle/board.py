"""The picture of the table, and the gestures on it. Each previews, and is one edit when it ends."""

import math
from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from starnav.battle.table import moved, put, reach, sections
from starnav.model import new_id
from starnav.model.battle import MAX_SIDE, Terrain, TerrainKind, Warship
from starnav.render.battle import paint_battle
from starnav.ui.battle.state import BattleState
from starnav.ui.map.battle_picture import BattlePicture

Placed = Terrain | Warship

RADII: dict[TerrainKind, float] = {"asteroid": 1.5, "planet": 4.0, "nebula": 7.0, "null_field": 5.0}
_GRIP = 9  # pixels
_NUDGES = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def _halves(length: float) -> float:
    return round(2 * length) / 2


class Board(BattlePicture):
    tool_changed = Signal(str)

    def __init__(self, state: BattleState) -> None:
        super().__init__()
        self.state = state
        self.tool = "select"  # or "ship", or a kind of terrain
        self._held: Placed | None = None
        self._verb, self._pressed = "", QPointF()
        self._drag: Callable[[Placed, float, float], Placed] = self._turned
        self._dragging = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Battle table")
        state.changed.connect(self._refresh)

    def use(self, tool: str) -> None:
        self.tool = tool
        self.setCursor(Qt.CursorShape.ArrowCursor if tool == "select" else Qt.CursorShape.CrossCursor)
        self.tool_changed.emit(tool)

    def _refresh(self) -> None:
        self.battle, self._held = self.state.battle, None
        self.update()

    def paint(self, painter: QPainter) -> None:
        battle = put(self.battle, self._held) if self._held else self.battle
        paint_battle(painter, battle, self.view, self._held.id if self._held else self.state.selected)

    def _turned(self, piece: Placed, x: float, y: float) -> Placed:
        degrees = math.degrees(math.atan2(x - piece.x, piece.y - y))
        return replace(piece, facing=round(degrees / 5) * 5 % 360)

    def _sized(self, piece: Placed, x: float, y: float) -> Placed:
        return replace(piece, radius=min(max(0.5, _halves(math.dist((x, y), (piece.x, piece.y)))), MAX_SIDE))

    def _at(self, piece: Placed, x: float, y: float) -> Placed:
        return moved(self.battle, piece, _halves(x), _halves(y))

    def _piece_at(self, point: QPointF) -> Placed | None:
        view, ships = self.view, [s for s in self.battle.ships if s.on_table or s.state == "due"]
        pieces: list[Placed] = [*reversed(ships), *sorted(self.battle.terrain, key=reach)]
        under = (p for p in pieces if QLineF(point, view.to_pixel(p.x, p.y)).length() <= view.size(p) + 2)
        return next(under, None)

    def _new_piece(self) -> Placed | None:
        for kind, radius in RADII.items():
            if kind == self.tool:
                return Terrain(id=new_id(), kind=kind, radius=radius, atmosphere=float(kind == "planet"))
        return self.state.new_ship()

    def _hold(self, verb: str, piece: Placed, drag: Callable[[Placed, float, float], Placed]) -> None:
        self._verb, self._held, self._drag, self._dragging = verb, piece, drag, False
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._pressed = point = event.position()
        (x, y), chosen, under = self.view.to_table(point), self.state.item, self._piece_at(point)
        ship = chosen if isinstance(chosen, Warship) and chosen.state not in ("reserve", "away") else None
        section = sections(self.battle).get(ship.section or 0) if ship else None
        if self.tool != "select":
            if self.view.table.contains(point) and (new := self._new_piece()):
                self._hold(
                    "Place", self._at(new, x, y), self._sized if isinstance(new, Terrain) else self._turned
                )
        elif ship and QLineF(point, self.view.handle(ship)).length() <= _GRIP:
            self._hold("Turn", ship, self._turned)
        elif ship and section and section.holds(x, y) and not isinstance(under, Warship):
            self._hold("Aim", self._at(ship, x, y), self._turned)
        elif under or not (ship and ship.state == "due"):  # a stray click must not put away its dice
            self.state.select(under.id if under else None)
            if under:
                dx, dy = under.x - x, under.y - y
                self._hold("Move", under, lambda piece, x, y: self._at(piece, x + dx, y + dy))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._dragging |= QLineF(event.position(), self._pressed).length() > _GRIP / 2
        if self._held and self._dragging:
            self._held = self._drag(self._held, *self.view.to_table(event.position()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (piece := self._held):
            self._refresh()
            self.state.store(self._verb, piece)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, item = Qt.Key(event.key()), self.state.item
        if key == Qt.Key.Key_Escape:
            self._refresh() if self._held else self.use("select")
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.state.remove()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.tool != "select":
            if new := self._new_piece():
                self.state.store("Place", self._at(new, self.battle.width / 2, self.battle.depth / 2))
        elif key in _NUDGES and isinstance(item, Terrain | Warship):
            dx, dy = _NUDGES[key]
            self.state.store("Nudge", moved(self.battle, item, item.x + dx, item.y + dy), merge=True)
        else:
            super().keyPressEvent(event)
