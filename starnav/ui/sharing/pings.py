"""Players' pings, as rings on the GM's map."""

import time

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter

from starnav.render.styles import pen, tint
from starnav.render.text import draw_centred, ems
from starnav.ui.core import theme
from starnav.ui.sharing.control import ShareControl
from starnav.web.messages import Pinged

SECONDS = 6
_MOST = 20
_EDGE = 44  # pixels: a ping that is out of view stands this far inside the edge nearest it


class Pings(QObject):
    def __init__(self, control: ShareControl) -> None:
        super().__init__(control)
        self._canvas = control.window.canvas
        self.showing: list[tuple[Pinged, float]] = []  # each with when it came
        self._last: Pinged | None = None
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._tick)
        self._canvas.overlays.append(self._paint)
        control.pinged.connect(self.add)

    def add(self, ping: Pinged) -> None:
        self.showing = [*self.showing, (ping, time.monotonic())][-_MOST:]
        self._last = ping
        self._timer.start()

    def go_to_last(self) -> None:
        if ping := self._last:
            self._canvas.reveal(ping.x, ping.y)
            self.add(ping)

    def _tick(self) -> None:
        self.showing = [each for each in self.showing if time.monotonic() - each[1] < SECONDS]
        self._canvas.update()
        if not self.showing:
            self._timer.stop()

    def _paint(self, painter: QPainter) -> None:
        canvas = self._canvas
        for ping, since in self.showing:
            at, name = canvas.to_pixel(ping.x, ping.y), ping.name
            if QRectF(canvas.rect()).contains(at):
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for lag in (0, 0.5):
                    spread = round(((time.monotonic() - since) / 1.4 + lag) % 1, 2)
                    painter.setPen(pen(theme.WARNING, 3, 1 - spread))
                    painter.drawEllipse(at, 6 + 34 * spread, 6 + 34 * spread)
            else:
                name = f"{name}, this way"
            half = ems(name, bold=True) * 6 + 8
            x = min(max(at.x(), half + 4), canvas.width() - half - 4)
            y = min(max(at.y() - 36, 16), canvas.height() - _EDGE)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(theme.WARNING))
            painter.drawRoundedRect(QRectF(x - half, y - 11, 2 * half, 22), 11, 11)
            draw_centred(painter, QPointF(x, y), name, 12, tint(theme.BASE), bold=True)
