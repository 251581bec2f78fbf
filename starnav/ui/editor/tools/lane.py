"""Charting lanes."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from starnav.model import Lane, Star, words
from starnav.model.editing.features import joined, lane_like, named
from starnav.model.places import distance
from starnav.ui.editor.edits import select_result
from starnav.ui.editor.lane_fields import GATE_TIP, USUAL_GATE_HOURS
from starnav.ui.editor.tools.drawing import DASHES, DRAG, DrawingTool, apart, option
from starnav.ui.map.tool import Pointer


class LaneTool(DrawingTool):
    key, name, icon, shortcut = "lane", "Lane", "vector-polyline", "L"
    layer = "lanes"
    hint = "Drag from one star to another, or click stars in a chain. Esc or a click on empty space ends it."

    def options(self) -> list[QWidget]:
        self.one_way = option("One-way", "It counts only in the direction in which you draw it")
        self.gate = option("Gate", f"{GATE_TIP}. Set its time in the Inspector")
        return [self.one_way, self.gate, self.secret_option()]

    def cancel(self) -> None:
        self._from = ""
        self._pressed: tuple[Pointer, str] | None = None

    def _start(self) -> Star | None:
        """A drag starts from its own star, even in the middle of a chain."""
        dragging = self._pressed and self.hover and apart(self.hover.at, self._pressed[0].at) > DRAG
        return self.session.shown.stars.get(self._pressed[1] if self._pressed and dragging else self._from)

    def press(self, pointer: Pointer) -> bool:
        star = self.canvas.star_at(pointer)
        self._pressed = (pointer, star.id) if star else None
        return bool(star)

    def release(self, pointer: Pointer) -> None:
        end, pressed, previous = self.canvas.star_at(pointer), self._pressed, self._from
        self.cancel()
        if not (end and pressed):
            return
        if end.id != pressed[1]:
            self._join(pressed[1], end.id)
        elif end.id != previous:
            self._from = end.id
            self._join(previous, end.id)

    def _join(self, a: str, b: str) -> None:
        shown = self.session.shown
        if a not in shown.stars:
            return
        fields: dict[str, Any] = {
            "secret": self.secret.isChecked(),
            "one_way": self.one_way.isChecked(),
            "hours": USUAL_GATE_HOURS if self.gate.isChecked() else None,
        }
        if lane := lane_like(shown, Lane(id="new", a=a, b=b, **fields)):
            self.session.select([lane.id])
            noun = "lane" if lane.hours is None else "gate"
            self.session.notify(f"{named(shown, [lane])} is already a {noun}.")
        else:
            select_result(self.window, self.session.submit(lambda map_: joined(map_, a, b, **fields)))

    def key_press(self, event: QKeyEvent) -> bool:
        if ends := bool(self._from) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.cancel()
        return ends

    def paint(self, painter: QPainter) -> None:
        start, end = self._start(), self.canvas.star_at(self.hover) if self.hover else None
        self.ink(painter, fill=0)
        for star in filter(None, (start, end)):
            painter.drawEllipse(self.canvas.pixel_of(star), 11, 11)
        if start and self.hover and end != start:
            tip = self.canvas.pixel_of(end) if end else self.hover.at
            self.ink(painter, dashes=() if end else DASHES)
            painter.drawLine(self.canvas.pixel_of(start), tip)
            if end:
                self.caption(
                    painter,
                    tip,
                    words.distance(distance(self.session.shown, start, end), self.session.shown.settings),
                )
