"""Charting lanes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from starnav.model import Star
from starnav.model.editing.features import joined, lane_between, named
from starnav.model.places import distance
from starnav.model.words import parsecs
from starnav.ui.editor.edits import select_result
from starnav.ui.editor.tools.drawing import DASHES, DRAG, DrawingTool, apart
from starnav.ui.map.tool import Pointer


class LaneTool(DrawingTool):
    key, name, icon, shortcut = "lane", "Lane", "vector-polyline", "L"
    layer = "lanes"
    hint = "Drag from one star to another, or click stars in a chain. Esc or a click on empty space ends it."

    def options(self) -> list[QWidget]:
        return [self.secret_option()]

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
        shown, secret = self.session.shown, self.secret.isChecked()
        if a not in shown.stars:
            return
        if lane := lane_between(shown, a, b):
            self.session.select([lane.id])
            self.session.notify(f"{named(shown, [lane])} is already a lane.")
        else:
            select_result(self.window, self.session.submit(lambda map_: joined(map_, a, b, secret=secret)))

    def key_press(self, event: QKeyEvent) -> bool:
        if ends := bool(self._from) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.cancel()
        return ends

    def paint(self, painter: QPainter) -> None:
        start, end = self._start(), self.canvas.star_at(self.hover) if self.hover else None
        self.ink(painter, fill=0)
        for star in filter(None, (start, end)):
            painter.drawEllipse(self.canvas.to_pixel(star.x, star.y), 11, 11)
        if start and self.hover and end != start:
            tip = self.canvas.to_pixel(end.x, end.y) if end else self.hover.at
            self.ink(painter, dashes=() if end else DASHES)
            painter.drawLine(self.canvas.to_pixel(start.x, start.y), tip)
            if end:
                self.caption(painter, tip, parsecs(distance(self.session.shown, start, end)))
