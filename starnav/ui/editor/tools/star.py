"""Placing stars and labels."""

import random

from msgspec.structs import replace
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from starnav.model import Label, Star, hexes, new_id
from starnav.model.chart import BODY_NAMES, XY, Body
from starnav.model.places import snapped
from starnav.ui.editor.edits import select_result
from starnav.ui.editor.naming import NameBox, rename
from starnav.ui.editor.tools.drawing import DASHES, DrawingTool
from starnav.ui.map.tool import Pointer
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.controls import Picker

# More varied than the real sky, which would make a red map.
_ANY_CLASS: tuple[Body, ...] = ("B", "A", "F", "F", "G", "G", "G", "K", "K", "K", "M", "M", "M")


def _spot(window: MainWindow, pointer: Pointer) -> XY:
    return snapped(window.session.campaign, round(pointer.x, 3), round(pointer.y, 3))


def _occupant(window: MainWindow, pointer: Pointer) -> Star | None:
    if not window.session.campaign.is_hex:
        return window.canvas.star_at(pointer)
    x, y = _spot(window, pointer)
    star = window.canvas.star_at(pointer._replace(x=x, y=y))
    return star if star and hexes.hex_at(star.x, star.y) == hexes.hex_at(x, y) else None


def add_star(window: MainWindow, pointer: Pointer, body: Body | None = None, *, secret: bool = False) -> None:
    """Where there is a star already, it is offered for renaming."""
    from starnav.generate.names import fresh_name

    step = ""
    if not (star := _occupant(window, pointer)):
        (x, y), name, step = _spot(window, pointer), fresh_name(window.session.campaign), "Add star"
        star = Star(id=new_id(), name=name, x=x, y=y, body=body or random.choice(_ANY_CLASS), secret=secret)
        window.session.edit(step, [star := replace(star, z=window.canvas.sight.level)])
    if window.session.shown.get(star.id):
        window.session.select([star.id])
        rename(window, star, step)


class PlacingTool(DrawingTool):
    """It acts on a click, and leaves a drag to pan the map."""

    def cancel(self) -> None:
        self._pressed = False

    def press(self, pointer: Pointer) -> bool:
        self._pressed = True
        return False

    def release(self, pointer: Pointer) -> None:
        if self._pressed:
            self.cancel()
            self.place(pointer)

    def place(self, pointer: Pointer) -> None:
        raise NotImplementedError


class StarTool(PlacingTool):
    key, name, icon, shortcut = "star", "Star", "star-four-points", "S"
    hint = (
        "Click to place a star. Type over its name, or just click the next spot. Enter or Esc ends the name."
    )

    def options(self) -> list[QWidget]:
        self.body = Picker("Kind of star", {"": "Any spectral class", **BODY_NAMES})
        self.body.activated.connect(lambda: self.canvas.setFocus())
        return [self.body, self.secret_option()]

    def place(self, pointer: Pointer) -> None:
        add_star(self.window, pointer, self.body.currentData(), secret=self.secret.isChecked())

    def paint(self, painter: QPainter) -> None:
        if not self.hover:
            return
        there = _occupant(self.window, self.hover)
        x, y = (there.x, there.y) if there else _spot(self.window, self.hover)
        if self.session.campaign.is_hex:
            self.ink(painter, fill=0.1)
            painter.drawPolygon(self.pixels(hexes.corners(*hexes.hex_at(x, y))))
        self.ink(painter, dashes=DASHES if there else (), fill=0 if there else 0.6)
        painter.drawEllipse(self.canvas.to_pixel(x, y, there.z if there else None), *[12 if there else 5] * 2)


class LabelTool(PlacingTool):
    key, name, icon, shortcut = "label", "Label", "format-text", "X"
    layer = "labels"
    hint = "Click where the text goes, type it and press Enter. Click a label to change it."

    def options(self) -> list[QWidget]:
        return [self.secret_option()]

    def _size(self) -> float:
        """Readable at the zoom at which it was written."""
        return float(f"{18 / self.canvas.view.scale:.2g}")

    def place(self, pointer: Pointer) -> None:
        if there := next((hit for hit in self.canvas.features_at(pointer) if isinstance(hit, Label)), None):
            self.session.select([there.id])
            rename(self.window, there)
            return
        x, y, size, secret = round(pointer.x, 3), round(pointer.y, 3), self._size(), self.secret.isChecked()

        def keep(text: str) -> None:
            labels = [Label(id=new_id(), name=text, x=x, y=y, size=size, secret=secret)] if text else []
            select_result(
                self.window, self.session.submit(lambda campaign: campaign.edit("Add label", labels))
            )

        # The box hangs below its point, and should sit where the text will.
        NameBox(
            self.window,
            (*self.canvas.to_map(self.canvas.to_pixel(x, y) - QPointF(0, 23)), None),
            "",
            "Type the label",
            keep,
        )

    def paint(self, painter: QPainter) -> None:
        if self.hover and self.canvas.hasFocus():
            self.ink(painter, dashes=DASHES, fill=0.1)
            painter.drawRoundedRect(
                round(self.hover.at.x()) - 40, round(self.hover.at.y()) - 12, 80, 24, 4, 4
            )
