"""The chosen route, leg by leg."""

import re
from collections.abc import Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QSizePolicy,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
)

from starnav.model import Campaign, Leg, Place, Plan, Settings, Ship
from starnav.model.words import duration, signed
from starnav.render.styles import DARK, risk_color
from starnav.routing.report import compare, costs
from starnav.routing.trip.trip_edits import way
from starnav.rules import Rules, book_of
from starnav.rules.traits import capital, money, traits
from starnav.ui.core import theme
from starnav.ui.route.cards import Align, resized
from starnav.ui.widgets.basic import tip

_TOP_LEFT, _TOP_RIGHT = Align.AlignTop | Align.AlignLeft, Align.AlignTop | Align.AlignRight
_SCREENFUL = 50  # rows
_SHORT = {"distance": "Dist.", "time": "Time", "penalty": "Pen.", "tank": "Tank"}


def _plain_lane(leg: Leg) -> bool:
    return leg.charted and not leg.is_gate and not leg.penalty


def _short_name(place: Place) -> str:
    """Of "Deep space (Deneb 0407)", only the hex."""
    if place.star or not (found := re.fullmatch(r"Deep space \((?:.* (\d{4})|(.*))\)", place.name)):
        return place.name
    return found[1] or found[2]


def _columns(rules: Rules, legs: Sequence[Leg]) -> dict[str, str]:
    """The tank takes the room of the penalty, which joins the remarks, and of a roll that is never made."""
    columns = compare.leg_columns(rules.book)
    if not rules.book.fuel:
        return columns
    columns.pop("penalty", None)
    if not any(compare.check_of(rules, leg) for leg in legs):
        columns.pop("roll", None)
    return columns | {"tank": "Fuel left"}


def _details(rules: Rules, leg: Leg, remarks: str) -> str:
    planned = duration(leg.planned_hours)
    lines = [
        f"{leg.start.name} to {leg.end.name}",
        f"Planned {planned}, expected {duration(leg.expected_hours)}" if traits(rules.book).dice else planned,
        *costs.before_leg(rules.book, leg),
        remarks,
        capital(costs.tank_text(rules.book, leg)),
        f"Costs {money(rules.book, leg.cost)}" if leg.cost else "",
    ]
    if check := compare.check_of(rules, leg):
        modifiers = "".join(f", {source} {signed(amount)}" for source, amount in check.modifiers)
        bound = "less" if check.under else "more"
        target = f"{rules.book.words.target} {check.target}"
        lines.append(f"Roll {check.needed} or {bound} on {check.dice}: {target}{modifiers}")
        if check.called:
            lines.append(f"Only {check.called}")
    return "\n".join(filter(None, lines))


class LegTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legs")
        self.setRootIsDecorated(False)
        # It scrolls by itself, so it takes the room that is left and never makes its tab scroll too.
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setAllColumnsShowFocus(True)
        self.setFrameShape(self.Shape.NoFrame)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setStyleSheet(
            f"QHeaderView::section {{ background: {theme.BASE}; color: {theme.MUTED}; border: none;"
            f" border-bottom: 1px solid {theme.BORDER}; padding: 3px 2px }}"
            "QHeaderView::section:first { padding-left: 8px }"
            "QTreeView::item { padding: 4px 0 0 5px }"
            f"QTreeView::item:selected {{ background: {theme.SELECTED} }}"
        )
        header = self.header()
        header.setFont(resized(self.font()))
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setMinimumSectionSize(24)
        header.setResizeContentsPrecision(40)
        self._columns: dict[str, str] = {}
        self._plan: Plan | None = None
        self._chart: Campaign | None = None
        self._rules = Rules(Settings(), Ship())
        self._rows: list[tuple[Leg, str]] = []
        self._more = QTimer(self, singleShot=True, interval=1)
        self._more.timeout.connect(lambda: self.list_through(self.topLevelItemCount() - 1))

    def _show_columns(self, columns: dict[str, str]) -> None:
        if columns == self._columns:
            return
        self._columns = columns
        self.setColumnCount(len(columns) + 1)
        self.setHeaderLabels(["To", *(_SHORT.get(key, heading) for key, heading in columns.items())])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, meaning in enumerate(columns.values(), 1):
            self.headerItem().setTextAlignment(column, Align.AlignRight | Align.AlignVCenter)
            self.headerItem().setToolTip(column, tip(meaning))

    def _remarks(self, chart: Campaign, leg: Leg) -> str:
        said = compare.remarks(chart, leg)
        if not leg.end.star:
            said.insert(0, "deep space")  # the first column has room only for where it is
        # Most lanes have nothing else to say, so the word takes the empty penalty cell and saves a line.
        if _plain_lane(leg) and "penalty" in self._columns:
            said.remove(book_of(chart.settings).words.lane)
        if leg.penalty and "penalty" not in self._columns and traits(book_of(chart.settings)).penalties:
            said.insert(0, f"penalty {signed(leg.penalty)}")
        return " · ".join(said)

    @property
    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def show_plan(self, chart: Campaign, plan: Plan) -> None:
        old, self._plan = self._plan, plan
        if old and (old.route, old.ship) == (plan.route, plan.ship) and chart is self._chart:
            return
        self._chart = chart
        self._show_columns(_columns(Rules(chart.settings, plan.ship), plan.route.legs))
        rows = [(leg, self._remarks(chart, leg)) for leg in plan.route.legs]
        if old and rows == self._rows and (old.ship, self._rules.settings) == (plan.ship, chart.settings):
            return
        self._rows, self._rules = rows, Rules(chart.settings, plan.ship)
        same_way = old and way(old.route) == way(plan.route)
        chosen, scrolled = (self.chosen, self.verticalScrollBar().value()) if same_way else ([], 0)
        current = self.currentIndex().row() if same_way else -1
        top = self.indexAt(QPoint(0, 0)).row() if same_way else -1
        # New rows, since each change to one that is in the table has it measure its columns again.
        with QSignalBlocker(self):
            self.clear()
            self.list_through(max(top, current, *chosen))
            self.selectionModel().setCurrentIndex(
                self.model().index(current, 0), QItemSelectionModel.SelectionFlag.NoUpdate
            )
            for number in chosen:
                if item := self.topLevelItem(number):
                    item.setSelected(True)
        if scrolled:
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)

    def list_through(self, row: int) -> None:
        """That row and a screenful more. The rest of a long route follows, a little at each turn."""
        wanted = range(self.topLevelItemCount(), min(row + 1 + _SCREENFUL, len(self._rows)))
        self.addTopLevelItems([self._item(number + 1, *self._rows[number]) for number in wanted])
        if self.topLevelItemCount() < len(self._rows):
            self._more.start()

    def _item(self, number: int, leg: Leg, remarks: str) -> QTreeWidgetItem:
        book = self._rules.book
        figures = dict(zip(compare.leg_columns(book), compare.leg_figures(self._rules, leg), strict=True))
        figures["tank"] = "–" if leg.fuel_left is None else str(leg.fuel_left)
        cells = {key: figures[key] for key in self._columns}
        if _plain_lane(leg) and "penalty" in cells:
            cells["penalty"] = book.words.lane
        colors = {
            "penalty": QColor(theme.WARNING if leg.penalty else theme.MUTED),
            "mishap": risk_color(DARK, leg.mishap),
        }
        item = QTreeWidgetItem([" ".join(f"{number}  {_short_name(leg.end)}".splitlines()), *cells.values()])
        item.setTextAlignment(0, _TOP_LEFT)
        for column, key in enumerate(cells, 1):
            item.setTextAlignment(column, _TOP_RIGHT)
            if key in colors:
                item.setForeground(column, colors[key])
        lines = 1 + bool(remarks) + len(costs.before_leg(book, leg))
        padding = 5 if costs.before_leg(book, leg) and not remarks else 9  # that line parts it from the last
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() * lines + padding))
        return item

    def viewportEvent(self, event: QEvent) -> bool:
        # A tooltip is worded when it is asked for: a trip can have hundreds of legs.
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            QToolTip.showText(event.globalPos(), tip(_details(self._rules, *self._rows[index.row()])), self)
            return True
        return super().viewportEvent(event)

    def drawRow(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        leg, remarks = self._rows[index.row()]
        # What is done before the flight stands above it.
        before = costs.before_leg(self._rules.book, leg)
        height = self.fontMetrics().height()
        lowered = QStyleOptionViewItem(option)
        row: QRect = option.rect.adjusted(0, height * len(before), 0, 0)
        lowered.rect = row
        super().drawRow(painter, lowered, index)
        painter.save()
        if "mishap" in self._columns:
            painter.fillRect(QRect(0, row.top() + 2, 3, row.height() - 4), risk_color(DARK, leg.mishap))
        painter.setFont(resized(self.font()))
        painter.setPen(QColor(theme.ACCENT))
        for number, text in enumerate(before):
            line = QRect(8, option.rect.top() + number * height + 2, self.viewport().width() - 12, height)
            shown = text
            if painter.fontMetrics().horizontalAdvance(text) > line.width():
                shown = text.replace(f" at {leg.start.name}", "", 1)  # the row above names it
            shown = painter.fontMetrics().elidedText(shown, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, Align.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
        painter.setPen(QColor(theme.WARNING if leg.hazards or leg.exposed else theme.MUTED))
        indent = 8 + self.fontMetrics().horizontalAdvance(f"{index.row() + 1}  ")
        line = row.adjusted(indent, 0, -4, -4)
        text = painter.fontMetrics().elidedText(remarks, Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, Align.AlignBottom | Qt.TextFlag.TextSingleLine, text)
        painter.restore()
