"""The cards: one for each aim that has a route of its own."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from starnav.model import Plan, Route
from starnav.model.calendar import from_today
from starnav.model.plan import Prefer
from starnav.model.words import average, chance, duration
from starnav.render.styles import DARK, risk_color
from starnav.routing.planner import AIMS, PREFERENCES
from starnav.routing.report import compare
from starnav.routing.report.costs import fuelling
from starnav.routing.report.deadlines import deadline_text
from starnav.routing.trip.trip_edits import way
from starnav.rules import Book
from starnav.rules.traits import capital, jumps, money, traits
from starnav.ui.core import theme
from starnav.ui.route.details import PlanDetails
from starnav.ui.route.navigator import Navigator
from starnav.ui.widgets.basic import column, label, tip
from starnav.ui.widgets.card_frame import paint_card_frame

Align = Qt.AlignmentFlag
Cell = tuple[str, str | QColor]
_PAD = 9
_MOST_IN_FULL = 3  # cards
NEARLY_SURE = 0.9  # a chance of some mishap
_GAP = 7  # the least between two figures


class Column(NamedTuple):
    key: str
    heading: str
    meaning: str
    width: float  # against the others


def _columns(book: Book, plan: Plan, routes: Sequence[Route]) -> list[Column]:
    priced = any(route.cost for route in routes)
    has, words = traits(book), book.words
    mean = "The mean time, with the delays that the dice may bring"
    columns = [Column("time", "Expected", mean, 1.2) if has.dice else Column("time", "Time", "All told", 1.2)]
    count = f"The average number of {words.mishap}s"
    if has.mishaps and priced and min(route.mishap for route in routes) > NEARLY_SURE:
        # There is room for one measure of risk, and here only their number tells the routes apart.
        columns.append(Column("count", f"{capital(words.mishap)}s", count, 1.1))
    elif has.mishaps:
        heading = capital(words.mishap) if priced else f"Any {words.mishap}"
        columns.append(Column("risk", heading, f"The chance of at least one {words.mishap}", 1.25))
    else:
        columns.append(Column("jumps", f"{capital(book.words.leg)}s", "How many there are", 0.9))
    if priced:
        columns.append(Column("cost", "Cost", "Fuel, tolls and running costs", 1.35))
    elif has.mishaps:
        columns.append(Column("count", "How many", count, 1.15))
    if plan.trip.by is not None:
        meaning = "The chance of arriving by the deadline, which the Forecast tab sets"
        columns.append(
            Column("due", "In time", meaning if has.dice else "Whether it meets the deadline", 0.9)
        )
    return columns


class Grid(NamedTuple):
    """What all the cards share, so that their figures line up."""

    columns: Sequence[Column] = ()
    compact: bool = False  # there are so many cards that only the chosen one gives its reasons

    @property
    def name_share(self) -> float:
        """Of a card's width."""
        return 0.27 if self.compact and len(self.columns) <= 3 else 0.19


def _identity(route: Route) -> object:
    return way(route), fuelling(route)


def resized(font: QFont, factor: float = 0.9, *, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font


def _paint_cells(painter: QPainter, line: QRectF, grid: Grid, cells: Sequence[Cell]) -> None:
    """Right-aligned in columns that all the cards share. A figure too wide for its own is set smaller."""
    font = painter.font()
    left = line.left() + line.width() * grid.name_share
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
        self.setFixedHeight((1 + len(self._lines)) * self.fontMetrics().height() + 2 * self._margin + 2)

    @property
    def _margin(self) -> int:
        """Above and below. Four cards leave the legs little room."""
        return 3 if self.grid.compact else 6

    @property
    def _lines(self) -> list[tuple[str, str]]:
        """Those under its figures, each with its colour."""
        why = [(self.why, theme.TEXT if self.isChecked() else theme.MUTED)]
        caution = [(self.caution, theme.WARNING)] if self.caution else []
        return [] if self.grid.compact and not self.isChecked() else why + caution

    def show_figures(self, grid: Grid, cells: list[Cell], why: str, caution: str) -> None:
        self.grid = grid
        self.cells, self.why, self.caution = cells, why, caution
        self._fit()
        figures = ", ".join(f"{c.heading} {text}" for c, (text, _) in zip(grid.columns, cells, strict=True))
        self.setAccessibleDescription(f"{figures}. {why}. {caution}".strip())
        self.update()

    def _paint_name(self, painter: QPainter, line: QRectF) -> None:
        """A card with no room for its caution has a mark in its place."""
        mark = " ⚠" if self.caution and not self._lines else ""
        width = painter.fontMetrics().horizontalAdvance
        name = self.text()
        if width(name + mark) > self._room_for_name(line):
            name = name.partition(" ")[0]  # "Fewest" will do: its reasons say of what
        painter.drawText(line, Align.AlignVCenter, name)
        painter.setPen(QColor(theme.WARNING))
        painter.drawText(line.adjusted(width(name), 0, 0, 0), Align.AlignVCenter, mark)

    def _room_for_name(self, line: QRectF) -> float:
        """Up to where the first figure begins."""
        if not self.cells:
            return line.width()
        share = self.grid.columns[0].width / sum(column.width for column in self.grid.columns)
        figure = QFontMetrics(resized(self.font(), 1, bold=True)).horizontalAdvance(self.cells[0][0])
        own = self.grid.name_share
        return line.width() * (own + (1 - own) * share) - figure - _GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        on, lit = self.isChecked(), self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            paint_card_frame(painter, self.rect(), chosen=on, lit=lit)
            line = QRectF(
                _PAD, self._margin + (not self._lines), self.width() - 2 * _PAD, self.fontMetrics().height()
            )
            painter.setFont(resized(self.font(), 1, bold=True))
            painter.setPen(QColor(theme.ACCENT if on else theme.TEXT))
            self._paint_name(painter, line)
            painter.setFont(resized(self.font(), 1, bold=on))
            _paint_cells(painter, line, self.grid, self.cells)
            painter.setFont(resized(self.font()))
            metrics = painter.fontMetrics()
            for number, (text, color) in enumerate(self._lines, 1):
                for shown in compare.shorter(text):  # the tooltip has it all
                    if metrics.horizontalAdvance(shown) <= line.width():
                        break
                painter.setPen(QColor(color))
                painter.drawText(
                    line.translated(0, number * line.height() + 2),
                    Align.AlignVCenter | Qt.TextFlag.TextSingleLine,
                    metrics.elidedText(shown, Qt.TextElideMode.ElideRight, int(line.width())),
                )


class Cards(QWidget):
    def __init__(self, navigator: Navigator, details: PlanDetails) -> None:
        super().__init__()
        self._navigator, self._details = navigator, details
        self._headings = Headings()
        self.cards = {prefer: Card(compare.aim_name(navigator.book, prefer)) for prefer in AIMS}
        self.other = Card("Chosen")  # a route that is on no other card
        self.due = label(wrap=True)
        self.due.hide()
        layout = column(self._headings, *self.cards.values(), self.other, self.due)
        layout.setSpacing(3)
        self.setLayout(layout)
        self.other.hide()
        for prefer in AIMS[len(PREFERENCES) :]:
            self.cards[prefer].hide()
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
            "count": (average(route.expected_mishaps), theme.TEXT),
            "cost": (money(book, route.cost), theme.TEXT),
            "jumps": (str(len(route.legs)), theme.TEXT),
            "due": (f"★{in_time}", theme.GOOD) if best else (in_time, theme.TEXT),
        }
        return [cells[column.key] for column in self._headings.grid.columns]

    def _chosen(self, plan: Plan) -> object:
        """A route that is under way has the fuel that the ship has, so it goes by its stops alone."""
        if any(leg.rolled for leg in plan.route.legs):
            cards = self._navigator.cards.values()
            return _identity(next((r for r in cards if way(r) == way(plan.route)), plan.route))
        return _identity(plan.route)

    def _show_card(self, card: Card, plan: Plan, route: Route, also: list[Prefer]) -> None:
        """`also` names the cards that would have had the same route."""
        chart, best = self._navigator.chart, self._details.best
        on = _identity(route) == self._chosen(plan)
        reasons = compare.why(chart, route, plan.options)
        if card is self.cards["fewest-jumps"]:
            count = f"{jumps(self._navigator.book, len(route.legs))}, not {len(plan.options[0].legs)}"
            reasons = "; ".join(dict.fromkeys([count, *reasons.split("; ")]))
        if on:
            route = plan.route  # the same way, less any dice that are thrown already
        if len(also) == 1:
            reasons = f"also the {also[0]} choice; {reasons}"
        why, caution = capital(reasons), capital("; ".join(compare.cautions(chart, route)))
        stops = " › ".join(route.stops) if len(route.legs) < 20 else ""
        card.setChecked(on)
        card.setToolTip(tip("\n".join(filter(None, [why, caution, stops]))))
        is_best = best is not None and _identity(best) == _identity(route)
        card.show_figures(self._headings.grid, self._cells(route, best=is_best), why, caution)

    def refresh(self) -> None:
        if not (plan := self._navigator.session.plan):
            return
        book, routes = self._navigator.book, self._navigator.cards
        # Cards with one route are one card. Of the first three, balanced gives way: its name says the least.
        twins: dict[object, list[Prefer]] = {}
        for prefer in sorted(routes, key=lambda prefer: (prefer not in PREFERENCES, prefer == "balanced")):
            twins.setdefault(_identity(routes[prefer]), []).append(prefer)
        apart = self._chosen(plan) not in twins
        columns = _columns(book, plan, [plan.route, *routes.values()])
        self._headings.show_grid(Grid(columns, compact=len(twins) > _MOST_IN_FULL))
        for first, *also in twins.values():
            self.cards[first].setText("Best" if len(twins) == 1 else compare.aim_name(book, first))
            self._show_card(
                self.cards[first], plan, routes[first], [aim for aim in also if aim in PREFERENCES]
            )
        for prefer, card in self.cards.items():
            card.setVisible(any(names[0] == prefer for names in twins.values()))
        self.other.setVisible(apart)
        if apart:
            self._show_card(self.other, plan, plan.route, [])
        self._show_due(plan)

    def _show_due(self, plan: Plan) -> None:
        self.due.setVisible(plan.trip.by is not None)
        if plan.trip.by is not None:
            settings = self._navigator.session.shown.settings
            date, gap = deadline_text(settings, plan.trip.by), from_today(settings, plan.trip.by)
            self.due.setText(f"Due by {date}, {gap}")
