"""The chosen route, leg by leg."""

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem, QToolTip, QTreeWidget, QTreeWidgetItem

from starnav.model import Campaign, Leg, Plan, Settings, Ship
from starnav.model.words import duration, signed
from starnav.render.styles import DARK, risk_color
from starnav.routing.report import compare
from starnav.routing.trip.trip_edits import way
from starnav.rules import Rules
from starnav.ui.core import theme
from starnav.ui.route.cards import Align, resized
from starnav.ui.widgets.basic import tip

_HEADINGS = ("To", "Dist.", "Time", "Pen.", "Roll", "Mishap")
_ALIGNMENTS = Align.AlignTop | Align.AlignLeft, *[Align.AlignTop | Align.AlignRight] * 5


def _details(rules: Rules, leg: Leg, remarks: str) -> str:
    lines = [
        f"{leg.start.name} to {leg.end.name}",
        f"Planned {duration(leg.planned_hours)}, expected {duration(leg.expected_hours)}",
        remarks,
    ]
    if not leg.rolled and (check := rules.check(leg)):
        modifiers = "".join(f", {source} {signed(amount)}" for source, amount in check.modifiers)
        lines.append(f"Roll {check.needed} or more: save {check.target}{modifiers}")
        lines += ["On a lane, only if the GM's d20 calls for it"] * leg.charted
    return "\n".join(filter(None, lines))


class LegTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legs")
        self.setHeaderLabels(list(_HEADINGS))
        self.setRootIsDecorated(False)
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
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, meaning in enumerate(compare.LEG_HEADINGS, 1):
            self.headerItem().setTextAlignment(column, Align.AlignRight | Align.AlignVCenter)
            self.headerItem().setToolTip(column, meaning)
        self._plan: Plan | None = None
        self._rules = Rules(Settings(), Ship())
        self._rows: list[tuple[Leg, str]] = []

    @property
    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def show_plan(self, chart: Campaign, plan: Plan) -> None:
        old, self._plan = self._plan, plan
        # Most lanes have nothing else to say, so the word takes the empty penalty cell and saves a line.
        rows = [
            (leg, " · ".join(said for said in compare.remarks(chart, leg) if said != "lane" or leg.penalty))
            for leg in plan.route.legs
        ]
        if old and rows == self._rows and (old.ship, self._rules.settings) == (plan.ship, chart.settings):
            return
        self._rows, self._rules = rows, Rules(chart.settings, plan.ship)
        same_way = old and way(old.route) == way(plan.route)
        chosen, scrolled = (self.chosen, self.verticalScrollBar().value()) if same_way else ([], 0)
        current = self.currentIndex().row() if same_way else -1
        # New rows, since each change to one that is in the table has it measure its columns again.
        with QSignalBlocker(self):
            self.clear()
            self.addTopLevelItems(items := [self._item(n, *row) for n, row in enumerate(rows, 1)])
            self.selectionModel().setCurrentIndex(
                self.model().index(current, 0), QItemSelectionModel.SelectionFlag.NoUpdate
            )
            for number in chosen:
                items[number].setSelected(True)
        if scrolled:
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)

    def _item(self, number: int, leg: Leg, remarks: str) -> QTreeWidgetItem:
        texts = [" ".join(f"{number}  {leg.end.name}".splitlines()), *compare.leg_figures(self._rules, leg)]
        texts[3] = texts[3] or "lane" * leg.charted
        item = QTreeWidgetItem(texts)
        for column, alignment in enumerate(_ALIGNMENTS):
            item.setTextAlignment(column, alignment)
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() * (2 if remarks else 1) + 9))
        item.setForeground(3, QColor(theme.WARNING if leg.penalty else theme.MUTED))
        item.setForeground(5, risk_color(DARK, leg.mishap))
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
        super().drawRow(painter, option, index)
        leg, remarks = self._rows[index.row()]
        row: QRect = option.rect
        painter.save()
        painter.fillRect(QRect(0, row.top() + 2, 3, row.height() - 4), risk_color(DARK, leg.mishap))
        painter.setFont(resized(self.font()))
        painter.setPen(QColor(theme.WARNING if leg.hazards or leg.exposed else theme.MUTED))
        indent = 8 + self.fontMetrics().horizontalAdvance(f"{index.row() + 1}  ")
        line = row.adjusted(indent, 0, -4, -4)
        text = painter.fontMetrics().elidedText(remarks, Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, Align.AlignBottom | Qt.TextFlag.TextSingleLine, text)
        painter.restore()
