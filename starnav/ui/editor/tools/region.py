"""Drawing hazards and territories."""

import math
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QButtonGroup, QWidget
from shapely import Geometry

from starnav.model import Campaign, Hazard, Region, Territory, hexes
from starnav.model.chart import HAZARD_NAMES, XY, HazardKind
from starnav.model.editing import regions
from starnav.model.editing.features import picked
from starnav.model.geometry import hex_area, polygons_of
from starnav.model.words import distance
from starnav.render import index
from starnav.rules import hazard_penalty
from starnav.rules.uses import campaign_uses, usual_hazard_ways
from starnav.ui.editor.book_fields import PENALTY_TIP
from starnav.ui.editor.edits import select_result
from starnav.ui.editor.naming import rename
from starnav.ui.editor.tools.drawing import DASHES, DRAG, DrawingTool, apart, option
from starnav.ui.map.tool import Pointer
from starnav.ui.shell.keys import in_local_words
from starnav.ui.widgets.basic import boxed, icon_button, row, tip
from starnav.ui.widgets.controls import PENALTIES, Picker

_OTHERS = " Shift adds to the selected one, Ctrl cuts away."
# Icon, name and hint. The keys 1 to 6 choose them.
SHAPES = {
    "freehand": ("lasso", "Freehand", "Drag round the area, or click its corners." + _OTHERS),
    "polygon": (
        "vector-polygon",
        "Polygon",
        "Click each corner. The first corner, a double click or Enter closes it; Backspace takes one back.",
    ),
    "circle": ("circle-outline", "Circle", "Drag from the centre outwards." + _OTHERS),
    "ring": ("circle-double", "Ring a star", "Click a star to ring it, or drag from it for a wider ring."),
    "brush": ("brush", "Brush", "A stroke that touches the selected region adds to it. Esc starts anew."),
    "eraser": ("eraser", "Eraser", "Rub out from the selected region, or else from all that you touch."),
}
BRUSH = 14  # pixels, where there are no hexes to paint
MAX_RING = 30  # hexes
SMALLEST_HEX = 6  # pixels; further out the brush is round


class RegionTool(DrawingTool):
    kind: ClassVar[type[Region]]
    shape = "freehand"
    hint = SHAPES[shape][2]

    def fields(self) -> dict[str, Any]:
        return {"secret": self.secret.isChecked() or self._round_secret}

    def color(self) -> str:
        return self.canvas.chart_style.selection

    def options(self) -> list[QWidget]:
        self.shapes = {
            key: icon_button(icon, f"{name} ({number})", partial(self.set_shape, key))
            for number, (key, (icon, name, _)) in enumerate(SHAPES.items(), 1)
        }
        buttons = row(*self.shapes.values())
        buttons.setSpacing(0)
        holder = boxed(buttons)
        group = QButtonGroup(holder)
        for key, button in self.shapes.items():
            button.setCheckable(True)
            button.setChecked(key == self.shape)
            group.addButton(button)
        return [holder, self.secret_option()]

    def set_shape(self, shape: str) -> None:
        self.cancel()
        self.shape, self.hint = shape, SHAPES[shape][2]
        self.shapes[shape].setChecked(True)
        self.window.hint.setText(in_local_words(self.hint))
        self.canvas.setFocus()

    def cancel(self) -> None:
        self._points: list[XY] = []
        self._cells: set[hexes.Hex] = set()
        self._pressed: Pointer | None = None
        self._height: float | None = None  # of the star in a ring: in a tilted view it stands off the plane
        self._round_secret = False  # a ring on the players' map would point at the star inside it
        self._corners = False  # it is being drawn click by click

    @property
    def _paints(self) -> bool:
        return self.shape in ("brush", "eraser")

    @property
    def _paints_hexes(self) -> bool:
        """A stroke goes on as it began, whatever the zoom."""
        if self._points:
            return bool(self._cells)
        return self._paints and self.session.campaign.is_hex and self.canvas.view.scale >= SMALLEST_HEX

    def _cuts(self, modifiers: Qt.KeyboardModifier) -> bool:
        return self.shape == "eraser" or bool(modifiers & Qt.KeyboardModifier.ControlModifier)

    def press(self, pointer: Pointer) -> bool:
        spot = pointer.x, pointer.y
        self.hover = self._pressed = pointer
        if self._corners or self.shape == "polygon":
            return False  # the corner goes in on release, so that a drag can pan
        if self.shape == "ring":
            if not (star := self.canvas.star_at(pointer)):
                self._pressed = None
                return False
            spot, self._round_secret, self._height = (star.x, star.y), star.secret, star.z
        self._cells = {hexes.hex_at(*spot)} if self._paints_hexes else set()
        self._points = [spot]
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        traces = self._paints or (self.shape == "freehand" and not self._corners)
        if self._pressed and traces and apart(pointer.at, self.canvas.to_pixel(*self._points[-1])) > 2:
            self._points.append((pointer.x, pointer.y))
            if self._cells:
                self._cells |= regions.cells_along(self._points[-2:])

    def release(self, pointer: Pointer) -> None:
        if not self._pressed:
            return
        self.move(pointer)
        start, self._pressed = self._pressed.at, None
        clicked = all(apart(self.canvas.to_pixel(*point), start) <= DRAG for point in self._points)
        if self._corners or self.shape == "polygon":
            self._add_corner(pointer)
        elif self.shape == "freehand" and clicked:
            self._points, self._corners = self._points[:1], True
        else:
            self._finish(self._area(pointer), pointer.modifiers)

    def _closes(self, pointer: Pointer) -> bool:
        return len(self._points) > 2 and apart(pointer.at, self.canvas.to_pixel(*self._points[0])) <= 2 * DRAG

    def _add_corner(self, pointer: Pointer) -> None:
        self._corners = True
        if self._closes(pointer):
            self._finish(regions.outline(self._points), pointer.modifiers)
        else:
            self._points.append((pointer.x, pointer.y))

    def double_click(self, pointer: Pointer) -> None:
        if self._corners and len(self._points) > 2:
            self._finish(regions.outline(self._points), pointer.modifiers)
        elif self._paints:
            self.press(pointer)

    def key_press(self, event: QKeyEvent) -> bool:
        key, number = event.key(), event.key() - Qt.Key.Key_1
        if self._corners and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish(regions.outline(self._points), event.modifiers())
        elif self._corners and key == Qt.Key.Key_Backspace:
            self._points.pop()
            self._corners = bool(self._points)
            self._pressed = None
        elif key == Qt.Key.Key_Escape and not self._points:
            self.session.select(())
        elif 0 <= number < len(SHAPES):
            self.set_shape(list(SHAPES)[number])
        else:
            return False
        return True

    def _radius(self, pointer: Pointer) -> float:
        """A click with no drag gives a parsec."""
        (x, y), reach = (
            self._points[0],
            math.dist(self._points[0], self.canvas.to_map(pointer.at, self._height)),
        )
        if self.shape == "ring" and self.session.campaign.is_hex:
            to_x, to_y = hexes.centre(*hexes.hex_at(pointer.x, pointer.y))
            return min(hexes.steps(to_x - x, to_y - y) or 1, MAX_RING)
        return reach if reach * self.canvas.view.scale > (15 if self.shape == "ring" else DRAG) else 1.0

    def _area(self, pointer: Pointer) -> Geometry:
        campaign, scale = self.session.campaign, self.canvas.view.scale
        if self._paints:
            return hex_area(self._cells) if self._cells else regions.stroke(self._points, BRUSH / scale)
        if self.shape == "ring":
            return regions.ring_round(campaign, self._points[0], self._radius(pointer))
        if self.shape == "circle":
            return regions.circle(self._points[0], self._radius(pointer))
        return regions.outline(self._points, smoothing=0.8 / scale)

    def _touched(self, area: Geometry) -> list[Region]:
        """The regions of its kind that are on show and meet the area, as the true map has them."""
        shown, scene = self.session.shown, self.canvas.scene
        if area.is_empty:
            return []
        if self.kind is Hazard:
            near = [hazard for hazard in index.boxed_in(shown.hazards, _padded(area)) if scene.shows(hazard)]
        else:
            near = index.boxed_in(self.canvas.layers.territories and shown.territories, _padded(area))
        return picked(self.session.campaign, [each.id for each in near if regions.touches(each, area)])

    def _finish(self, area: Geometry, modifiers: Qt.KeyboardModifier) -> None:
        fields = self.fields()
        self.cancel()
        window, selection = self.window, self.session.selection
        touched = self._touched(area)
        ours = [region for region in touched if region.id in selection]
        adds = modifiers & Qt.KeyboardModifier.ShiftModifier
        if self._cuts(modifiers):
            window.session.submit(lambda campaign: regions.erased(campaign, ours or touched, area))
        elif ours and (adds or self.shape == "brush"):
            window.session.submit(lambda campaign: regions.extended(campaign, ours[0], area))
        elif adds and (distant := picked(self.session.campaign, selection, self.kind)):
            window.session.submit(lambda campaign: regions.extended(campaign, distant[0], area))
        else:
            change = window.session.submit(lambda campaign: regions.drawn(campaign, self.kind, area, fields))
            select_result(window, change)
            if change.deltas and isinstance(new := change.deltas[0].after, Territory):
                rename(window, new, change.label)

    def paint(self, painter: QPainter) -> None:
        hover = self.hover
        cuts = self._cuts(self.canvas.pointer.modifiers)
        self.ink(painter, self.canvas.chart_style.muted if cuts else self.color(), DASHES if cuts else ())
        if self._paints_hexes:
            for cell in self._cells or ([hexes.hex_at(hover.x, hover.y)] if hover else []):
                painter.drawPolygon(self.pixels(hexes.corners(*cell)))
        elif self.shape in ("freehand", "polygon"):
            self._paint_outline(painter)
        elif self._points and hover:
            self.draw_area(painter, polygons_of(self._area(hover)))
            if not self._paints:
                self.caption(
                    painter, hover.at, f"Radius {distance(self._radius(hover), self.session.shown.settings)}"
                )
        elif self._paints and hover:
            painter.drawEllipse(hover.at, BRUSH, BRUSH)
        elif self.shape == "ring" and hover and (star := self.canvas.star_at(hover)):
            self.draw_area(
                painter, polygons_of(regions.ring_round(self.session.campaign, (star.x, star.y), 1))
            )

    def _paint_outline(self, painter: QPainter) -> None:
        hover = self.hover
        closes = bool(self._corners and hover and self._closes(hover))
        tip_ = [(hover.x, hover.y)] if self._corners and hover and not closes else []
        painter.drawPolygon(self.pixels(self._points + tip_), Qt.FillRule.WindingFill)
        for number, point in enumerate(self._points if self._corners else []):
            size = 7 if closes and not number else 3
            painter.drawEllipse(self.canvas.to_pixel(*point), size, size)


def _padded(area: Geometry) -> tuple[float, float, float, float]:
    left, bottom, right, top = area.bounds
    return left - 1e-3, bottom - 1e-3, right + 1e-3, top + 1e-3


class TerritoryTool(RegionTool):
    key, name, icon, shortcut = "territory", "Territory", "flag-variant-outline", "T"
    kind, layer = Territory, "territories"


def usual_hazard(campaign: Campaign, preset: HazardKind) -> dict[str, Any]:
    """The fields of a new hazard."""
    spaces = usual_hazard_ways(campaign.settings)
    return {"preset": preset, "penalty": hazard_penalty(campaign.settings, preset), "spaces": spaces}


class HazardTool(RegionTool):
    key, name, icon, shortcut = "hazard", "Hazard", "alert-outline", "H"
    kind, layer = Hazard, "hazards"

    def options(self) -> list[QWidget]:
        shapes, secret = super().options()
        self.preset, self.penalty = Picker("Kind of hazard", HAZARD_NAMES), Picker("Penalty", PENALTIES)
        self.penalty.setToolTip(tip(PENALTY_TIP))
        self.impassable = option("Impassable")
        self.impassable.toggled.connect(self.penalty.setDisabled)
        self.preset.currentIndexChanged.connect(self._use_preset)
        self.session.changed.connect(self._follow_book)
        for picker in (self.preset, self.penalty):
            picker.activated.connect(lambda: self.canvas.setFocus())
        self._use_preset()
        return [shapes, self.preset, self.penalty, self.impassable, secret]

    def _usual(self) -> dict[str, Any]:
        return usual_hazard(self.session.campaign, self.preset.currentData())

    def _use_preset(self) -> None:
        self._usual_penalty = self._usual()["penalty"]
        self.penalty.choose(self._usual_penalty)

    def activate(self) -> None:
        super().activate()
        self._follow_book()

    def _follow_book(self) -> None:
        self.penalty.setVisible(bool(campaign_uses(self.session.campaign.settings).penalties))
        if self._usual()["penalty"] != self._usual_penalty:
            self._use_preset()

    def fields(self) -> dict[str, Any]:
        chosen = {"penalty": self.penalty.currentData(), "impassable": self.impassable.isChecked()}
        return super().fields() | self._usual() | chosen

    def color(self) -> str:
        key = "impassable" if self.impassable.isChecked() else self.preset.currentData()
        return self.canvas.chart_style.hazards[key]
