"""Click to pick the ends of a trip; drag a leg or a stop to bend it."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from starnav.model import Feature, Place, Route, Star
from starnav.model.places import current
from starnav.render.styles import pen
from starnav.routing.report.compare import summary
from starnav.routing.trip import trip_edits
from starnav.rules.traits import jumps
from starnav.ui.map.tool import Pointer
from starnav.ui.route.menus import leg_at
from starnav.ui.route.state import RouteState
from starnav.ui.shell.tools import WindowTool

_SLOP = 5  # pixels that a click may wander
_HANDLE = 9


class Drag(NamedTuple):
    start: QPointF
    anchors: list[Place]  # what the dragged point stays joined to
    stop: int | None = None  # the stop that moves, or
    leg: int | None = None  # the leg that gets a new waypoint


class RouteTool(WindowTool):
    key, name, icon, shortcut = "route", "Plan a route", "routes", "R"
    hint = (
        "Click a star to go there · Shift+click: start there · Ctrl+click: waypoint · Drag the route: bend it"
    )
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, state: RouteState) -> None:
        super().__init__(state.window)
        self._state = state
        self._drag: Drag | None = None
        self._target: Place | None = None  # where the drag would end
        self._over: str | None = None  # the star under the pointer
        self._dropped = False  # Escape ended the gesture, and the button is still down
        self.preview: Route | None = None
        state.reach.changed.connect(self._preview)
        self.session.plan_changed.connect(self._plan_changed)
        self.canvas.overlays.append(self._paint_trip)
        self.canvas.tip_lines.append(self._tip)

    def _stops(self) -> list[tuple[int, Place]]:
        named = zip(self.session.trip.stops, self._state.navigator.stop_names(), strict=True)
        return [(n, current(self.session.shown, stop.place)) for n, (stop, name) in enumerate(named) if name]

    def _pixel(self, place: Place) -> QPointF:
        return self.canvas.pixel_of(place)

    def _grip(self, pointer: Pointer) -> Drag | None:
        stops, plan = self._stops(), self.session.plan
        for index, place in stops:
            if QLineF(self._pixel(place), pointer.at).length() <= _HANDLE:
                return Drag(pointer.at, [at for n, at in stops if abs(n - index) == 1], stop=index)
        if plan and (leg := leg_at(self._state, plan.route, pointer)) is not None:
            return Drag(pointer.at, plan.route.places[leg : leg + 2], leg=leg)
        return None

    def press(self, pointer: Pointer) -> bool:
        self._drag, self._target, self._dropped = self._grip(pointer), None, False
        return self._drag is not None

    def move(self, pointer: Pointer) -> None:
        star = self.canvas.star_at(pointer)
        if self._drag and (self._target or QLineF(self._drag.start, pointer.at).length() > _SLOP):
            self._target, star = self.canvas.place_at(pointer), None
        elif not self._drag:
            shapes = Qt.CursorShape
            self.canvas.setCursor(
                shapes.PointingHandCursor
                if star
                else shapes.SizeAllCursor
                if self._grip(pointer)
                else self.cursor
            )
        self._hover(star.id if star else None)

    def release(self, pointer: Pointer) -> None:
        drag, target, dropped = self._drag, self._target, self._dropped
        trip, plan = self.session.trip, self.session.plan
        self._drag, self._target, self._dropped = None, None, False
        if drag and target and drag.stop is not None:
            self.session.set_trip(trip_edits.with_stop(trip, drag.stop, place=target))
        elif drag and target and drag.leg is not None and plan:
            self.session.set_trip(
                trip_edits.with_waypoint(trip, target, trip_edits.stop_ahead(plan.trip, plan.route, drag.leg))
            )
        elif not target and not dropped:
            self._click(pointer, drag and drag.leg)
        self._preview()

    def double_click(self, pointer: Pointer) -> None:
        self._dropped = True  # its first click has done the work

    def _click(self, pointer: Pointer, leg: int | None) -> None:
        trip, plan, place = self.session.trip, self.session.plan, self.canvas.place_at(pointer)
        if pointer.shift or (place.star and not trip.stops):
            self.session.set_trip(trip_edits.with_start(trip, place))
        elif pointer.modifiers & Qt.KeyboardModifier.ControlModifier:
            self.session.set_trip(trip_edits.with_waypoint(trip, place))
        elif place.star:
            if all(stop.place.star != place.star for stop in trip.stops):
                self.session.set_trip(trip_edits.with_end(trip, place))
        elif leg is not None:
            self._state.select_legs([leg])
        else:
            self._state.select_legs([])
            options = plan.options if plan else ()
            if route := next((r for r in options if leg_at(self._state, r, pointer) is not None), None):
                self._state.navigator.choose(route)
            return
        if "route" in self.window.panels:
            self.window.show_panel("route")

    def leave(self) -> None:
        self._hover(None)

    def cancel(self) -> None:
        if not self._drag:
            self._state.select_legs([])
        self._drag, self._target, self._dropped = None, None, self._drag is not None
        self._hover(None)

    def _plan_changed(self) -> None:
        if self._drag and not self.session.plan:
            self.cancel()  # the leg that was gripped may be another by now

    def _hover(self, star: str | None) -> None:
        if star != self._over:
            self._over = star
            self._preview()

    def _preview(self) -> None:
        wanted = self._over and all(stop.place.star != self._over for stop in self.session.trip.stops)
        route = self._state.reach.route_to(self._over) if self._over and wanted else None
        if route != self.preview:
            self.preview = route
            self.canvas.set_preview(route)

    def _tip(self, feature: Feature) -> str:
        if not (isinstance(feature, Star) and feature.id == self._over and (route := self.preview)):
            return ""
        best = "Fastest" if self._state.reach.measure == "time" else "Safest"
        book = self._state.navigator.book
        return f"{best} from {route.start.name}: {jumps(book, len(route.legs))}, {summary(book, route)}"

    def paint(self, painter: QPainter) -> None:
        if self._drag and self._target:
            at = self._pixel(self._target)
            painter.setPen(pen(self.canvas.chart_style.selection, 2, 1, (6, 4)))
            for anchor in self._drag.anchors:
                painter.drawLine(self._pixel(anchor), at)
            painter.setPen(pen(self.canvas.chart_style.selection, 2))
            painter.drawEllipse(at, _HANDLE, _HANDLE)

    def _paint_trip(self, painter: QPainter) -> None:
        """The selected legs and the GM's own stops, whichever tool is in hand."""
        style, plan = self.canvas.chart_style, self.session.plan
        painter.setPen(pen(style.selection, 13, 0.3))
        if plan and (legs := self._state.legs):
            painter.drawPolyline([self._pixel(place) for place in plan.route.places[legs[0] : legs[-1] + 2]])
        for index, place in self._stops():
            at = self._pixel(place)
            if not plan:
                painter.setPen(pen(style.selection, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(at, _HANDLE + 2, _HANDLE + 2)
            if 0 < index < len(self.session.trip.stops) - 1:
                badge = QRectF(at.x() - 22, at.y() - 22, 16, 16)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(style.selection))
                painter.drawEllipse(badge)
                painter.setPen(QColor(style.background))
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(index))
