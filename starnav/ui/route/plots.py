"""The two plots: time against risk for the options, and the arrival time of the chosen one."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from starnav.model import Route
from starnav.model.words import HOURS_PER_YEAR
from starnav.render.styles import DARK, pen, risk_color, tint
from starnav.routing.forecast import BAD, TYPICAL, Forecast
from starnav.routing.report.compare import rough, summary
from starnav.rules import Book
from starnav.rules.traits import capital
from starnav.ui.core import theme
from starnav.ui.route.cards import NEARLY_SURE, Align, resized
from starnav.ui.widgets.basic import tip


class Axis(NamedTuple):
    low: float
    high: float
    words: Callable[[float], str]
    unit: float = 1.0  # ticks fall on round numbers of these

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self) -> list[float]:
        rough = (self.high - self.low) / self.unit / 4.5
        power = 10 ** math.floor(math.log10(rough))
        step = self.unit * next(power * m for m in (1, 2, 5, 10) if power * m >= rough)
        return [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)]


def _around(values: Sequence[float], least: float) -> tuple[float, float]:
    margin = max((max(values) - min(values)) * 0.14, least)
    return max(min(values) - margin, 0), max(values) + margin


def _time_axis(low: float, high: float) -> Axis:
    units = ((HOURS_PER_YEAR, "y"), (24, "d"), (1, "h"), (1 / 60, "min"))
    unit, name = next((each for each in units if high >= 3 * each[0]), units[-1])
    return Axis(low, high, lambda hours: f"{round(hours / unit, 3):g} {name}", unit)


def _percent(share: float) -> str:
    return f"{round(100 * share, 3):g}%"


class Plot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setMinimumHeight(90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFont(resized(self.font()))
        self.axes: tuple[Axis, Axis] | None = None
        self.caption = ""

    @property
    def area(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(2.9 * line, line + 8, -16, -line - 5)

    def at(self, x: float, y: float) -> QPointF:
        assert self.axes
        area, (across, up) = self.area, self.axes
        return QPointF(
            area.left() + across.share(x) * area.width(), area.bottom() - up.share(y) * area.height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.BASE))
            if not self.axes:
                return
            area, (across, up) = self.area, self.axes
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(self.rect().adjusted(6, 3, 0, 0), Align.AlignTop, self.caption)
            for value in across.ticks():
                x = round(self.at(value, 0).x())
                painter.fillRect(QRectF(x, area.top(), 1, area.height()), QColor(theme.RAISED))
                painter.drawText(
                    QRectF(x - 40, area.bottom() + 3, 80, 20), Align.AlignHCenter, across.words(value)
                )
            for value in up.ticks():
                y = round(self.at(0, value).y())
                painter.fillRect(QRectF(area.left(), y, area.width(), 1), QColor(theme.RAISED))
                box = QRectF(0, y - 10, area.left() - 4, 20)
                painter.drawText(box, Align.AlignRight | Align.AlignVCenter, up.words(value))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_data(painter)

    def paint_data(self, painter: QPainter) -> None:
        raise NotImplementedError

    def put_label(self, painter: QPainter, near: QPointF, text: str, color: str, taken: list[QRectF]) -> None:
        """Beside a point, at the first corner that is free. With none free it is left out."""
        size = painter.fontMetrics().size(0, text)
        width, height = size.width() + 2, size.height()
        right, left, above, below = 8, -width - 8, -height - 1, 2
        corners = (right, above), (right, below), (left, below), (left, above)
        for dx, dy in (*corners, (-width / 2, above - 5), (-width / 2, below + 5)):
            box = QRectF(near.x() + dx, near.y() + dy, width, height)
            if self.area.adjusted(-2, -6, 10, 2).contains(box) and not any(map(box.intersects, taken)):
                taken.append(box)
                painter.setPen(QColor(color))
                painter.drawText(box, text)
                return


class Option(NamedTuple):
    route: Route
    name: str  # of its card, if it has one
    in_time: float | None
    best: bool


class TradeOffPlot(Plot):
    picked = Signal(object)  # a Route
    hovered = Signal(object)  # a Route, or None

    def __init__(self) -> None:
        super().__init__("Time against risk")
        self.options: list[Option] = []
        self._values: list[tuple[float, float]] = []
        self._chosen: Route | None = None
        self._over: Option | None = None
        self._book: Book | None = None

    def show_options(self, book: Book, options: list[Option], chosen: Route) -> None:
        self._book = book
        self.options, self._chosen = options, chosen
        # On a long trip every option is all but sure of some mishap, and only their number tells them apart.
        crowded = min(option.route.mishap for option in options) > NEARLY_SURE
        self._values = [(r.expected_hours, r.expected_mishaps if crowded else r.mishap) for r, *_ in options]
        hours, risks = zip(*self._values, strict=True)
        low, high = _around(risks, 0.1 if crowded else 0.01)
        up = (
            Axis(low, high, lambda n: f"{round(n, 3):g}") if crowded else Axis(low, min(high, 1.02), _percent)
        )
        self.axes = _time_axis(*_around(hours, max(hours) / 200 + 0.01)), up
        risk = f"Expected {book.words.mishap}s" if crowded else f"{capital(book.words.mishap)} chance"
        self.caption = f"{risk} against expected time"
        self.update()

    @property
    def points(self) -> list[QPointF]:
        return [self.at(*value) for value in self._values]

    def paint_data(self, painter: QPainter) -> None:
        marks = list(zip(self.options, self.points, strict=True))
        painter.setPen(pen(theme.DISABLED, 1.2))
        painter.drawPolyline(QPolygonF(self.points))
        for option, at in marks:
            painter.setPen(pen(theme.BASE, 1))
            painter.setBrush(risk_color(DARK, option.route.mishap))
            radius = 4.5 if option.name or len(marks) < 25 else 2.8
            painter.drawEllipse(at, radius, radius)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        taken = [QRectF(at.x() - 4, at.y() - 4, 8, 8) for _, at in marks]
        for option, at in sorted(
            marks, key=lambda m: (not m[0].best, m[0].route != self._chosen, not m[0].name)
        ):
            if option.route == self._chosen or option == self._over:
                painter.setPen(pen(theme.ACCENT if option.route == self._chosen else theme.MUTED, 2))
                painter.drawEllipse(at, 7.5, 7.5)
            text = option.name if option.in_time is None else "★" * option.best + rough(option.in_time)
            if text:
                self.put_label(painter, at, text, theme.GOOD if option.best else theme.TEXT, taken)

    def _nearest(self, event: QMouseEvent) -> Option | None:
        gaps = [QLineF(at, event.position()).length() for at in self.points]
        return self.options[gaps.index(min(gaps))] if gaps and min(gaps) < 30 else None

    def _hover(self, option: Option | None) -> None:
        if option != self._over:
            self._over = option
            self.hovered.emit(option and option.route)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(option := self._nearest(event))
        text = ""
        if option and self._book:
            text = summary(self._book, option.route)
            text += "" if option.in_time is None else f", {rough(option.in_time)} in time"
        QToolTip.showText(event.globalPosition().toPoint(), tip(text), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if option := self._nearest(event):
            self._hover(None)
            self.picked.emit(option.route)

    def leaveEvent(self, event: object) -> None:
        self._hover(None)


class ArrivalPlot(Plot):
    picked = Signal(float)  # hours

    def __init__(self) -> None:
        super().__init__("Arrival time")
        self.caption = "Chance of having arrived"
        self.setToolTip("Click to set the deadline")
        self._odds: Forecast | None = None
        self._deadline: float | None = None

    def show_forecast(self, odds: Forecast | None, deadline: float | None) -> None:
        self._odds, self._deadline, self.axes = odds, deadline, None
        if odds:
            early, late = odds.quantile(0.01), odds.quantile(BAD)
            span = max(late - early, late / 10, 0.05)
            since, until = max(early - span / 5, 0), late + span / 2
            # A deadline far from any likely arrival would squeeze the curve against the edge.
            if deadline and since - span < deadline < until + span:
                since, until = max(min(since, deadline - span / 10), 0), max(until, deadline + span / 10)
            self.axes = _time_axis(since, until), Axis(0, min(max(1.5 * odds.arrives, 1e-4), 1), _percent)
        self.update()

    def paint_data(self, painter: QPainter) -> None:
        assert self._odds and self.axes
        odds, (since, until, *_) = self._odds, self.axes[0]
        curve = list(map(self.at, *odds.curve(since, until)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(theme.ACCENT, 0.18))
        painter.drawPolygon(QPolygonF([self.at(since, 0), *curve, self.at(until, 0)]))
        painter.setPen(pen(theme.ACCENT, 2))
        painter.drawPolyline(QPolygonF(curve))
        marks = [
            (odds.quantile(TYPICAL), "typical", theme.TEXT),
            (odds.quantile(BAD), "bad case", theme.WARNING),
        ]
        if self._deadline is not None and since <= self._deadline <= until:
            marks.insert(0, (self._deadline, "deadline", theme.GOOD))
        taken: list[QRectF] = []
        for line, (hours, name, color) in enumerate(sorted(marks)):
            at = self.at(hours, odds.deadline_chance(hours))
            painter.setPen(pen(color, 1, 0.7, (3, 3)))
            painter.drawLine(self.at(hours, 0), at)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(color))
            painter.drawEllipse(at, 3.5, 3.5)
            # Each name has a line of its own under the curve, which rises from left to right as they do.
            foot = self.area.bottom() - line * self.fontMetrics().height()
            self.put_label(painter, QPointF(at.x() - 4, foot), name, color, taken)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.axes and (share := (event.position().x() - self.area.left()) / self.area.width()) > 0:
            across = self.axes[0]
            hours = across.low + share * (across.high - across.low)
            step = 24 if across.high - across.low > 120 else 1
            self.picked.emit(max(round(hours / step), 1) * step)
