"""Selecting, moving and reshaping."""

from itertools import islice
from typing import Any

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from starnav.model import Backdrop, Change, Feature, Label, Lane, Region, Star
from starnav.model.chart import XY
from starnav.model.editing import features, regions
from starnav.model.places import snapped
from starnav.render import index
from starnav.render.styles import tint
from starnav.render.viewport import bounds_of, corners
from starnav.ui.core.session import MANY
from starnav.ui.editor.edits import on_selection
from starnav.ui.editor.naming import rename
from starnav.ui.editor.tools import handles
from starnav.ui.editor.tools.drawing import DASHES, DRAG, DrawingTool, apart
from starnav.ui.map.tool import Pointer

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_GHOSTS = 400  # of a larger selection, a sample previews the move


class SelectTool(DrawingTool):
    key, name, icon, shortcut = "select", "Select", "cursor-default-outline", "V"
    hint = "Click or drag a box to select; Shift adds. Drag to move, arrows to nudge, double-click to rename."
    cursor = Qt.CursorShape.ArrowCursor
    _handles: tuple[object, object, list[handles.Handle]] = (None, None, [])

    def _changed(self, change: Change | None) -> None:
        if self._handle or self._ghosts or change is None:
            self.cancel()  # what was being dragged may be gone

    def cancel(self) -> None:
        self._start: Pointer | None = None
        self._handle: handles.Handle | None = None
        self._moving = self._dragged = self._by_hexes = False
        self._ghosts: list[Any] = []
        self._tethers: list[Lane] = []

    def _shaped(self) -> Region | Backdrop | None:
        """The one selected thing, if it has handles. It comes from the true map, ready for an edit."""
        key = next(iter(self.session.selection)) if len(self.session.selection) == 1 else ""
        feature = self.session.campaign.get(key) if self.session.shown.get(key) else None
        return feature if isinstance(feature, Region | Backdrop) else None

    def _all_handles(self) -> list[handles.Handle]:
        feature, view = self._shaped(), self.canvas.projection
        if self._handles[0] is not feature or self._handles[1] != view:
            self._handles = feature, view, handles.handles(feature, view) if feature else []
        return self._handles[2]

    def vertex_at(self, pointer: Pointer) -> regions.Corner | None:
        handle = handles.nearest(self._all_handles(), pointer.at)
        return (
            handle.corner if handle and not handle.corner.new and isinstance(self._shaped(), Region) else None
        )

    def _top(self, pointer: Pointer) -> Feature | None:
        """A click never picks the picture, so that tracing over it cannot shift it."""
        return next((hit for hit in self.canvas.features_at(pointer) if not isinstance(hit, Backdrop)), None)

    def _grips(self, pointer: Pointer) -> bool:
        """Whether a drag from here moves something. From inside an unselected region it draws a box."""
        selection = self.session.selection
        return any(
            isinstance(hit, Star | Label)
            or (hit.id in selection and (len(selection) > 1 or type(hit) is not Lane))
            for hit in self.canvas.features_at(pointer)
        )

    def press(self, pointer: Pointer) -> bool:
        self.cancel()
        self._start = self.hover = pointer
        if not pointer.shift:
            self._handle = handles.nearest(self._all_handles(), pointer.at)
            self._moving = not self._handle and self._grips(pointer)
            hits = [hit.id for hit in self.canvas.features_at(pointer) if isinstance(hit, Star | Label)]
            if self._moving and hits and self.session.selection.isdisjoint(hits):
                self.session.select(hits[:1])
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self._start and not self._dragged and apart(pointer.at, self._start.at) > DRAG:
            self._dragged = True
            if self._moving:
                self._lift()
        elif not self._start:
            on_handle = handles.nearest(self._all_handles(), pointer.at)
            shape = Qt.CursorShape.SizeAllCursor if self._grips(pointer) else self.cursor
            self.canvas.setCursor(Qt.CursorShape.CrossCursor if on_handle else shape)

    def _lift(self) -> None:
        """Work out once what the preview of a move shows."""
        shown, ids = self.session.shown, self.session.selection
        sample: Any = ids
        if len(ids) > _GHOSTS:
            stars = self.canvas.scene.stars
            near = stars.ids[index.star_rows(stars, self.canvas.view.bounds)]
            sample = [key for key in near[:: len(near) // MANY + 1] if key in ids][:_GHOSTS]
            sample += islice(ids, _GHOSTS // 4)
        self._ghosts = features.movable(shown, set(sample))
        self._by_hexes = features.keeps_to_hexes(shown, self._ghosts)
        if len(ids) <= _GHOSTS and not shown.stars.keys().isdisjoint(ids):
            self._tethers = [lane for lane in shown.lanes.values() if lane.a in ids or lane.b in ids]

    def _offset(self, start: Pointer, pointer: Pointer) -> XY:
        if not self._by_hexes:
            return round(pointer.x - start.x, 3), round(pointer.y - start.y, 3)
        # From hex to hex, so that a star lands in the hex under the pointer wherever it was gripped.
        (x, y), (to_x, to_y) = (snapped(self.session.shown, at.x, at.y) for at in (start, pointer))
        return to_x - x, to_y - y

    def release(self, pointer: Pointer) -> None:
        if not (start := self._start):
            return
        self.move(pointer)
        handle, moving, dragged, offset = (
            self._handle,
            self._moving,
            self._dragged,
            self._offset(start, pointer),
        )
        self.cancel()
        selection = self.session.selection
        if handle:
            if dragged:
                self.reshape(handle.corner, (round(pointer.x, 4), round(pointer.y, 4)))
        elif dragged and moving:
            on_selection(self.window, features.moved, *offset)
        elif dragged:
            boxed = self.canvas.features_in(
                bounds_of(self.canvas.sight.project(at.x, at.y) for at in (start, pointer))
            )
            found = frozenset(boxed).difference(self.session.shown.backdrops)
            self.session.select(selection | found if start.shift else found)
        else:
            found = frozenset([top.id] if (top := self._top(pointer)) else [])
            self.session.select(selection ^ found if start.shift else found)

    def reshape(self, corner: regions.Corner, to: XY | None) -> None:
        feature = self._shaped()
        if isinstance(feature, Region):
            self.session.submit(lambda campaign: regions.corner_moved(campaign, feature, corner, to))
        elif feature and to:
            self.session.edit("Scale background image", [handles.stretched(feature, corner, to)])

    def double_click(self, pointer: Pointer) -> None:
        if corner := self.vertex_at(pointer):
            self.reshape(corner, None)
        elif not pointer.shift and (top := self._top(pointer)):
            rename(self.window, top)

    def key_press(self, event: QKeyEvent) -> bool:
        key, held = Qt.Key(event.key()), event.modifiers()
        if self._start or not self.session.selection or held & Qt.KeyboardModifier.ControlModifier:
            return False
        if key in ARROWS:
            step = 1.0 if held & Qt.KeyboardModifier.ShiftModifier else 0.1
            on_selection(self.window, features.nudged, *ARROWS[key], step, merge=True)
        elif key == Qt.Key.Key_Escape:
            self.session.select(())
        else:
            return False
        return True

    def paint(self, painter: QPainter) -> None:
        start, hover = self._start, self.hover
        self.ink(painter, dashes=DASHES, fill=0.12)
        if not (start and hover and self._dragged):
            self._paint_handles(painter)
        elif self._moving:
            self._paint_move(painter, *self._offset(start, hover))
        elif not self._handle:
            painter.drawRect(QRectF(self.canvas.to_pixel(start.x, start.y), hover.at).normalized())
        elif isinstance(feature := self._shaped(), Region):
            self.draw_area(painter, regions.with_corner(feature, self._handle.corner, (hover.x, hover.y)))
        elif feature:
            picture = handles.stretched(feature, self._handle.corner, (hover.x, hover.y))
            painter.drawPolygon(self.pixels(handles.picture_corners(picture)))

    def _paint_handles(self, painter: QPainter) -> None:
        style = self.canvas.chart_style
        self.ink(painter)
        for at, corner in self._all_handles():
            painter.setBrush(tint(style.background if corner.new else style.text))
            if corner.new:
                painter.drawEllipse(at, 2.5, 2.5)
            else:
                painter.drawRect(QRectF(at.x() - 3, at.y() - 3, 6, 6))

    def _paint_move(self, painter: QPainter, dx: float, dy: float) -> None:
        canvas, stars = self.canvas, self.session.shown.stars
        shift = canvas.to_pixel(dx, dy) - canvas.to_pixel(0, 0)
        for lane in self._tethers:
            a, b = (
                canvas.pixel_of(stars[end]) + shift * (end in self.session.selection)
                for end in (lane.a, lane.b)
            )
            painter.drawLine(QLineF(a, b))
        painter.translate(shift)
        for ghost in self._ghosts:
            if isinstance(ghost, Region):
                self.draw_area(painter, ghost.polygons)
            elif not isinstance(ghost, Star):
                painter.drawPolygon(self.pixels(corners(index.feature_bounds(ghost))))
        self.ink(painter, fill=0.7)
        for ghost in self._ghosts:
            if isinstance(ghost, Star):
                painter.drawEllipse(canvas.pixel_of(ghost), 5, 5)
