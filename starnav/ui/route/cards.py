"""The three cards: fastest, balanced and safest."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from starnav.model import Plan, Route
from starnav.model.calendar import from_today
from starnav.model.plan import Prefer
from starnav.model.words import chance, duration
from starnav.render.styles import DARK, risk_color
from starnav.routing.planner import PREFERENCES
from starnav.routing.report import compare
from starnav.routing.report.deadlines import deadline_text
from starnav.routing.report.traits import capital, jump_word, traits
from starnav.routing.trip.trip_edits import way
from starnav.rules import Book
from starnav.ui.core import theme
from starnav.ui.route.details import PlanDetails
from starnav.ui.route.navigator import Navigator
from starnav.ui.widgets.basic import column, label, tip

Align = Qt.AlignmentFlag
Cell = tuple[str, str | QColor]
_PAD = 9
_GAP = 7  # the least between two figures


class Column(NamedTuple):
    key: str
    heading: str
    meaning: str
    width: float  # against the others


def _columns(book: Book, plan: Plan) -> list[Column]:
    has, words = traits(book), book.words
    mean = "The mean time, with the delays that the dice may bring"
    columns = [Column("time", "Expected", mean, 1.2) if has.dice else Column("time", "Time", "All told", 1.2)]
    if has.mishaps:
        columns += [
            Column("risk", f"Any {words.mishap}", f"The chance of at least one {words.mishap}", 1.25),
            Column("count", "How many", f"The average number of {words.mishap}s", 1.15),
        ]
    else:
        columns.append(Column("jumps", f"{capital(jump_word(book))}s", "How many there are", 0.9))
    if plan.trip.by is not None:
        meaning = "The chance of arriving by the deadline, which the Forecast tab sets"
        columns.append(
            Column("due", "In time", meaning if has.dice else "Whether it meets the deadline", 0.9)
        )
    return columns


class Grid(NamedTuple):
    """What all the cards share, so that their figures line up."""

    columns: Sequence[Column] = ()
    names: float = 0  # the width of the widest card's name


def resized(font: QFont, factor: float = 0.9, *, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font


def _paint_cells(painter: QPainter, line: QRectF, grid: Grid, cells: Sequence[Cell]) -> None:
    """Right-aligned in columns that all the cards share. A figure too wide for its own is set smaller."""
    font = painter.font()
    left = line.left() + max(line.width() * 0.19, grid.names)
    widths = [column.width for column in grid.columns]
    unit = (line.right() - left) / (sum(widths) or 1)
    for (text, color), share in zip(cells, widths, strict=True):
        painter.setFont(font)
        fit = (unit * share - _GAP) / max(painter.fontMetrics().horizontalAdvance(text), 1)
        painter.setFont(resized(font, min(fit, 1), bold=font.bold()))
        painter.setPen(QColor(color))
        painter.drawText(
            QRectF(left, line.top(), unit * share, line.height()), Align.AlignRight | Align.AlignVCenter, text
        )
        left += unit * share


class Headings(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid()
        self.setFixedHeight(self.fontMetrics().height())

    def show_grid(self, grid: Grid) -> None:
        self.grid = grid
        self.setToolTip(tip("\n".join(f"{column.heading}: {column.meaning}" for column in grid.columns)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(resized(self.font()))
            cells = [(column.heading, theme.MUTED) for column in self.grid.columns]
            _paint_cells(painter, QRectF(self.rect()).adjusted(_PAD, 0, -_PAD, 0), self.grid, cells)


class Card(QAbstractButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setText(name)
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.grid = Grid()
        self.cells: list[Cell] = []
        self.why = ""
        self.caution = ""
        self._fit()

    def _fit(self) -> None:
        lines = 3 if self.caution else 2
        self.setFixedHeight(lines * self.fontMetrics().height() + 14)

    def show_figures(self, grid: Grid, cells: list[Cell], why: str, caution: str) -> None:
        self.grid = grid
        self.cells, self.why, self.caution = cells, why, caution
        self._fit()
        figures = ", ".join(f"{c.heading} {text}" for c, (text, _) in zip(grid.columns, cells, strict=True))
        self.setAccessibleDescription(f"{figures}. {why}. {caution}".strip())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        on, lit = self.isChecked(), self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            painter.setPen(QPen(QColor(theme.ACCENT if on else theme.MUTED if lit else theme.BORDER), 1))
            painter.setBrush(QColor(theme.SELECTED).darker(135) if on else QColor(theme.RAISED).darker(115))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            line = QRectF(_PAD, 6, self.width() - 2 * _PAD, self.fontMetrics().height())
            painter.setFont(resized(self.font(), 1, bold=True))
            painter.setPen(QColor(theme.ACCENT if on else theme.TEXT))
            painter.drawText(line, Align.AlignVCenter, self.text())
            painter.setFont(resized(self.font(), 1, bold=on))
            _paint_cells(painter, line, self.grid, self.cells)
            painter.setFont(resized(self.font()))
            painter.setPen(QColor(theme.TEXT if on else theme.MUTED))
            why = self.why  # the last reasons are the least, so they give way whole; the tooltip has them
            while why.count("; ") > 1 and painter.fontMetrics().horizontalAdvance(why) > line.width():
                why = why.rpartition("; ")[0]
            why = painter.fontMetrics().elidedText(why, Qt.TextElideMode.ElideRight, int(line.width()))
            painter.drawText(
                line.translated(0, line.height() + 2), Align.AlignVCenter | Qt.TextFlag.TextSingleLine, why
            )
            painter.setPen(QColor(theme.WARNING))
            caution = painter.fontMetrics().elidedText(
                self.caution, Qt.TextElideMode.ElideRight, int(line.width())
            )
            painter.drawText(
                line.translated(0, 2 * line.height() + 2),
                Align.AlignVCenter | Qt.TextFlag.TextSingleLine,
                caution,
            )


class Cards(QWidget):
    def __init__(self, navigator: Navigator, details: PlanDetails) -> None:
        super().__init__()
        self._navigator, self._details = navigator, details
        self._headings = Headings()
        self.cards = {prefer: Card(prefer.capitalize()) for prefer in PREFERENCES}
        self.other = Card("Chosen")  # a route that is none of the three
        self.due = label(wrap=True)
        self.due.hide()
        layout = column(self._headings, *self.cards.values(), self.other, self.due)
        layout.setSpacing(3)
        self.setLayout(layout)
        self.other.hide()
        self.other.clicked.connect(self.refresh)
        for prefer, card in self.cards.items():
            card.clicked.connect(partial(navigator.choose, prefer))

    def _cells(self, route: Route, *, best: bool) -> list[Cell]:
        book, p = self._navigator.book, self._details.in_time(route)
        best = best and traits(book).dice
        in_time = "…" if p is None else compare.in_time_text(book, p)
        cells: dict[str, Cell] = {
            "time": (duration(route.expected_hours), theme.TEXT),
            "risk": (chance(route.mishap), risk_color(DARK, route.mishap)),
            "count": (f"{route.expected_mishaps:.1f}", theme.TEXT),
            "jumps": (str(len(route.legs)), theme.TEXT),
            "due": (f"★{in_time}", theme.GOOD) if best else (in_time, theme.TEXT),
        }
        return [cells[column.key] for column in self._headings.grid.columns]

    def _show_card(self, card: Card, plan: Plan, route: Route, also: list[Prefer]) -> None:
        """`also` names the cards that would have had the same route."""
        chart, best = self._navigator.chart, self._details.best
        on = way(route) == way(plan.route)
        reasons = compare.why(chart, route, plan.options)
        if on:
            route = plan.route  # the same way, less any dice that are thrown already
        if len(also) == 1:
            reasons = f"also the {also[0]} choice; {reasons}"
        why, caution = capital(reasons), capital("; ".join(compare.cautions(chart, route)))
        stops = " › ".join(route.stops) if len(route.legs) < 20 else ""
        card.setChecked(on)
        card.setToolTip(tip("\n".join(filter(None, [why, caution, stops]))))
        is_best = best is not None and way(best) == way(route)
        card.show_figures(self._headings.grid, self._cells(route, best=is_best), why, caution)

    def refresh(self) -> None:
        if not (plan := self._navigator.session.plan):
            return
        self._headings.show_grid(Grid(_columns(self._navigator.book, plan)))
        routes = self._navigator.cards
        # Cards with one route are one card. The balanced one gives way, as its name says the least.
        twins: dict[object, list[Prefer]] = {}
        for prefer in sorted(routes, key=lambda prefer: prefer == "balanced"):
            twins.setdefault(way(routes[prefer]), []).append(prefer)
        for first, *also in twins.values():
            self.cards[first].setText("Best" if len(twins) == 1 else first.capitalize())
            self._show_card(self.cards[first], plan, routes[first], also)
        for prefer, card in self.cards.items():
            card.setVisible(any(names[0] == prefer for names in twins.values()))
        self.other.setVisible(way(plan.route) not in twins)
        if way(plan.route) not in twins:
            self._show_card(self.other, plan, plan.route, [])
        self._show_due(plan)

    def _show_due(self, plan: Plan) -> None:
        self.due.setVisible(plan.trip.by is not None)
        if plan.trip.by is not None:
            settings = self._navigator.session.shown.settings
            date, gap = deadline_text(settings, plan.trip.by), from_today(settings, plan.trip.by)
            self.due.setText(f"Due by {date}, {gap}")
