"""The trip's choke points, marked on the map. They are the GM's alone."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPolygonF

from starnav.errors import StarnavError
from starnav.render.styles import pen
from starnav.routing import ChokePoints
from starnav.routing.report.chokes import choke_lines
from starnav.ui.core import jobs, theme
from starnav.ui.route.navigator import Navigator
from starnav.ui.route.searches import choke_points
from starnav.worker import remote

if TYPE_CHECKING:
    from starnav.ui.map.canvas import Canvas

_RADIUS = 17  # pixels, clear of a stop's ring
_CORNERS = (0, -1), (1, 0), (0, 1), (-1, 0)


class ChokeMap(QObject):
    changed = Signal()

    def __init__(self, navigator: Navigator, canvas: "Canvas") -> None:
        super().__init__(navigator)
        self._navigator, self._canvas = navigator, canvas
        self.wanted = False
        self.found: ChokePoints | None = None
        self.text = ""
        self.job = jobs.Latest(self)
        self._basis: tuple[Any, ...] | None = None
        navigator.changed.connect(self._refresh)
        canvas.overlays.append(self._paint)

    def mark(self, on: bool) -> None:
        self.wanted = on
        if on and not self._navigator.session.plan:
            self._navigator.session.notify("Plan a route, and its choke points are marked.")
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        navigator, session = self._navigator, self._navigator.session
        shown = self.wanted and session.plan and not session.as_players
        basis = (navigator.figures_key, session.trip) if shown else None
        if basis == self._basis:
            return
        self._basis = basis
        self.job.cancel()
        self._show(None, "Finding the choke points…" if shown else "")
        if shown:
            self.job.start(remote(partial(choke_points, navigator.question)), self._take, self._failed)

    def _take(self, found: ChokePoints) -> None:
        self._show(found, " ".join(choke_lines(found, deep_space=self._navigator.session.trip.deep_space)))

    def _failed(self, error: StarnavError) -> None:
        self._show(None, str(error))

    def _show(self, found: ChokePoints | None, text: str) -> None:
        self.found, self.text = found, text
        self._canvas.update()
        self.changed.emit()

    def _paint(self, painter: QPainter) -> None:
        """A diamond round each: solid where one star is enough, and dashed where it takes them all."""
        if not (found := self.found):
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(theme.SECRET, 2.5) if found.must_pass else pen(theme.SECRET, 2.5, 1, (5, 3)))
        for place in found.must_pass or found.blockade:
            at = self._canvas.pixel_of(place)
            painter.drawPolygon(QPolygonF([at + QPointF(*corner) * _RADIUS for corner in _CORNERS]))
