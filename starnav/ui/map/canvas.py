"""The map in the main window. It hands the pointer and the keys to the current tool."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from starnav.model import Backdrop, Campaign, Change, Feature, Place, Route, Star, hexes, words
from starnav.model.entries import on_map
from starnav.model.places import place_of, point, snapped
from starnav.model.secrecy import screens
from starnav.model.sight import FROM_ABOVE
from starnav.render import Bounds, index
from starnav.render.scene import Scene, Shading
from starnav.render.styles import pen, risk_band
from starnav.ui.core.session import Session
from starnav.ui.map import picking, tips
from starnav.ui.map.steady import SteadyPlan
from starnav.ui.map.tool import Pointer, Tool
from starnav.ui.map.view import ARROWS, MapView
from starnav.ui.widgets.basic import tip

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
Key = Qt.Key
Modifier = Qt.KeyboardModifier


class Canvas(MapView):
    context_requested = Signal(object, QPoint)  # a Pointer, and where on the screen
    pointer_moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tool: Tool | None = None
        self.overlays: list[Callable[[QPainter], None]] = []
        self.tip_lines: list[Callable[[Feature], str]] = []  # each may add a line to a tooltip
        self.pointer = Pointer(0, 0, QPointF(), down=False, modifiers=Modifier.NoModifier)
        self._preview: Route | None = None
        self._campaign = session.shown  # the one on show, before any lens
        self._lens: Callable[[Campaign], Campaign] | None = None
        self._pressed = False  # the tool has had a press, and is owed its release
        self._space = False  # held down
        self._by_keys = False  # the keyboard has the pointer
        self._cursor = self.cursor()  # to go back to after a pan
        self.setMouseTracking(True)
        self.steady = SteadyPlan(session, self)
        session.opened.connect(self._opened)
        session.changed.connect(self._changed)
        self.steady.changed.connect(lambda: self._follow(Change("", ())))
        session.selection_changed.connect(
            lambda: self.change(selection=on_map(session.shown.entries, session.selection))
        )
        self._changed(None)

    def _opened(self) -> None:
        self.fitted, self.scene = True, self.scene.but(sight=FROM_ABOVE)

    def _changed(self, change: Change | None) -> None:
        if change is None:
            self._preview, self.scene = None, self.scene.but(shading=None)
            self._lens = None
            QToolTip.hideText()
        self._follow(change)

    def _follow(self, change: Change | None) -> None:
        session, plan = self.session, self.steady.plan
        # A plan can be announced ahead of the edit or the switch that led to it, which then brings the map.
        if change is None or change.deltas:
            self._campaign = session.shown
        shown = self._lens(self._campaign) if self._lens else self._campaign
        if plan and session.as_players and not screens.may_show_plan(session.known, plan):
            plan = None
        self.show_campaign(shown, change, route=plan and plan.route, others=plan.options if plan else ())

    def set_lens(self, lens: Callable[[Campaign], Campaign] | None) -> None:
        """Draw what `lens` makes of the campaign: it may move ships, and leave out hazards and lanes."""
        self._lens = lens
        self._follow(Change("", ()))

    def set_tool(self, tool: Tool) -> None:
        if self.tool:
            self.tool.deactivate()
        self.tool, self._pressed = tool, False
        self.setCursor(tool.cursor)
        tool.activate()
        self.update()

    @property
    def _current(self) -> Scene:
        """The scene, even for a caller that hears of an edit before the canvas does."""
        shown = self.session.shown
        return self.scene if shown is self._campaign else self.scene.but(campaign=shown)

    def _on_sheet(self, pointer: Pointer) -> tuple[float, float]:
        return self.sight.project(pointer.x, pointer.y)

    def star_at(self, pointer: Pointer) -> Star | None:
        return next(iter(picking.stars_at(self._current, *self._on_sheet(pointer), self.view.scale)), None)

    def place_at(self, pointer: Pointer) -> Place:
        """The star under the pointer, or else that point in empty space."""
        shown = self.session.shown
        if star := self.star_at(pointer):
            return place_of(shown, star)
        return point(shown, *snapped(shown, round(pointer.x, 3), round(pointer.y, 3)), self.sight.level)

    def features_at(self, pointer: Pointer) -> list[Feature]:
        """Those on visible layers, topmost first."""
        return picking.features_at(self._current, *self._on_sheet(pointer), self.view.scale)

    def features_in(self, bounds: Bounds) -> list[str]:
        """The ids of those on visible layers that lie wholly inside this part of the sheet."""
        return picking.features_in(self._current, bounds)

    def set_preview(self, route: Route | None) -> None:
        self._preview = route
        self.update()

    def set_shading(
        self,
        xy: index.Floats,
        values: index.Floats,
        caption: str,
        describe: Callable[[float], str] = words.duration,
        z: index.Floats | None = None,
    ) -> None:
        """Colour the stars at `xy` by their values. One that is not finite is left out."""
        finite, count = np.isfinite(values), len(self.chart_style.shades)
        values, (x, y) = np.asarray(values)[finite], np.ascontiguousarray(np.asarray(xy)[finite, :2].T)
        most = float(values.max(initial=0))
        bands = np.minimum(values * count / (most or 1), count - 1).astype(np.intp)
        self.change(
            shading=Shading(
                x, y, bands, caption, (describe(0), describe(most)), None if z is None else z[finite]
            )
        )

    def clear_shading(self) -> None:
        self.change(shading=None)

    def paint_over(self, painter: QPainter) -> None:
        own = [
            self._paint_preview,
            *self.overlays,
            *([self.tool.paint] if self.tool else []),
            self._paint_pointer,
        ]
        for paint in own:
            painter.save()
            paint(painter)
            painter.restore()

    def _paint_preview(self, painter: QPainter) -> None:
        style, near = self.chart_style, self.view.rect.adjusted(-500, -500, 500, 500)
        for leg in self._preview.legs if self._preview else ():
            line = QLineF(self.pixel_of(leg.start), self.pixel_of(leg.end))
            if line.length() > 500 or near.contains(line.p1()):
                dashes = (6, 3) if line.length() > 12 else ()
                for stroke in (
                    pen(style.background, 5, 0.7),
                    pen(style.risks[risk_band(leg.mishap)], 2.5, 1, dashes),
                ):
                    painter.setPen(stroke)
                    painter.drawLine(line)

    def _paint_pointer(self, painter: QPainter) -> None:
        if self._by_keys and self.hasFocus():
            painter.translate(self.to_pixel(self.pointer.x, self.pointer.y))
            arms = [QLineF(QPointF(*way) * 7, QPointF(*way) * 18) for way in ARROWS.values()]
            for stroke in (
                pen(self.chart_style.background, 5),
                pen(self.chart_style.selection, 2 + self._pressed),
            ):
                painter.setPen(stroke)
                painter.drawLines(arms)

    def _point(self, at: QPointF, down: bool, modifiers: Modifier) -> None:
        self.pointer = Pointer(*self.to_map(at), at, down, modifiers)
        self.pointer_moved.emit()

    def _hand(self, action: str, *what: object) -> bool:
        """Call one of the tool's methods, and repaint for its preview."""
        used = False
        with self.session.reporting():
            used = bool(self.tool and getattr(self.tool, action)(*what))
        self.update()
        return used

    def _mouse(self, event: QMouseEvent) -> None:
        self._by_keys = False
        self._point(event.position(), LEFT in event.buttons(), event.modifiers())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.childAt(event.position().toPoint()):  # a notice that lies over the map
            return
        self._mouse(event)
        if event.button() == LEFT and not self._space:
            self._pressed = True
            if event.type() == QEvent.Type.MouseButtonDblClick:
                self._hand("double_click", self.pointer)
                return
            if self._hand("press", self.pointer):
                return
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        was_panning = self.panning
        super().mouseMoveEvent(event)
        if not self.panning:
            self._mouse(event)
            self._hand("move", self.pointer)
        elif not was_panning:
            self._cursor = self.cursor()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        panned, grabbed = self.panning, self._grab is not None
        super().mouseReleaseEvent(event)
        self._mouse(event)
        if panned:
            self.setCursor(self._cursor)
        if event.button() == LEFT and self._pressed:
            self._pressed = False
            if not panned:
                self._hand("release", self.pointer)
        elif event.button() == RIGHT and grabbed and not panned and not self._pressed:
            self.context_requested.emit(self.pointer, event.globalPosition().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The mouse's comes on release, since a right drag pans.
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self._take_pointer()
            self.context_requested.emit(self.pointer, self.mapToGlobal(self.pointer.at.toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        if not self._by_keys:
            self._hand("leave")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space = False
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._show_tip(QPointF(event.pos()))
            return True
        return super().event(event)

    def _show_tip(self, at: QPointF) -> None:
        x, y = self.to_map(at)
        found = self.features_at(self.pointer._replace(x=x, y=y)) if not self._pressed else []
        lines = []
        if found and not isinstance(found[0], Backdrop):
            lines = tips.described(self.session.shown, found[0]) + [more(found[0]) for more in self.tip_lines]
        spot = at.toPoint()
        close = QRect(spot - QPoint(8, 8), spot + QPoint(8, 8))
        QToolTip.showText(self.mapToGlobal(spot), tip("\n".join(filter(None, lines))), self, close)

    def _take_pointer(self) -> None:
        """The keyboard goes on from where the pointer is, or from the middle if that is out of view."""
        at = self.to_pixel(self.pointer.x, self.pointer.y)
        lost = self.pointer.at.isNull() or not self.view.rect.contains(at)
        self._by_keys = True
        self._point(self.view.rect.center() if lost else at, self._pressed, Modifier.NoModifier)

    def _step_pointer(self, way: tuple[int, int], to_star: bool) -> None:
        self._take_pointer()
        (x, y), scale = self._on_sheet(self.pointer), self.view.scale
        if to_star:
            star = picking.next_star(self._current, x, y, way, 1 / scale)
            x, y = self.sight.project(star.x, star.y, star.z) if star else (x, y)
        elif self.scene.campaign.is_hex and scale >= 10:
            # Sideways it zigzags along one row of hexes.
            column, row = hexes.hex_at(x, y)
            x, y = hexes.centre(column + way[0], row + way[1])
        else:
            x, y = x + way[0] * 12 / scale, y - way[1] * 12 / scale
        x, y = self.sight.to_map(x, y)
        if not self.view.rect.adjusted(20, 20, -20, -20).contains(self.to_pixel(x, y)):
            self.centre_on(x, y)
        self._point(self.to_pixel(x, y), self._pressed, Modifier.NoModifier)
        self._hand("move", self.pointer)

    def _toggle_button(self, modifiers: Modifier) -> None:
        self._take_pointer()
        self._pressed = not self._pressed
        self._point(self.pointer.at, self._pressed, modifiers)
        self._hand("press" if self._pressed else "release", self.pointer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if key in ARROWS and modifiers & Modifier.ControlModifier:
            self._step_pointer(ARROWS[key], bool(modifiers & Modifier.ShiftModifier))
        elif self._hand("key_press", event):
            pass
        elif key == Key.Key_Escape:
            self._pressed = False
            self._hand("cancel")
        elif key == Key.Key_Space and self._by_keys:
            if not event.isAutoRepeat():
                for _ in range(1 if self._pressed else 2):
                    self._toggle_button(modifiers)
        elif key == Key.Key_Space:
            self._space = True
        elif key == Key.Key_Period:
            self._toggle_button(modifiers)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Space and not event.isAutoRepeat():
            self._space = False
