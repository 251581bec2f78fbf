"""The import dialog's two tables: what each column holds, and where each sector goes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from starnav.formats import columns, limits
from starnav.formats.layout import Placement
from starnav.formats.source import Position
from starnav.formats.starlist import StarList
from starnav.ui.core.theme import WARNING
from starnav.ui.widgets.basic import tip
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.numbers import LoneNumber, Quantity

PREVIEW_ROWS = 20
PREVIEW_COLUMNS = 60  # any further ones keep the roles that were guessed
_LISTED_SECTORS = 200
_POSITION = Quantity(-limits.SECTOR_POSITION, limits.SECTOR_POSITION, whole=True)
_PLACED_BY = {
    "file": "As its file says",
    "user": "As you set it",
    "map": "Already on the map",
    "guess": "A guess: its file gives no position, or one that is taken",
}


def _table(table: QTableWidget, name: str) -> None:
    table.setAccessibleName(name)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 9)


class ColumnTable(QTableWidget):
    """A spreadsheet's first rows, under a choice of role for each column."""

    changed = Signal()

    def __init__(self, source: StarList) -> None:
        rows, width = source.sheet.preview(PREVIEW_ROWS), min(len(source.roles), PREVIEW_COLUMNS)
        super().__init__(len(rows) + 1, width)
        _table(self, f"Columns of {source.name}")
        self.source = source
        self.choices: list[Picker] = []
        self.setHorizontalHeaderLabels([columns.heading_of(source.sheet, i)[:40] for i in range(width)])
        self.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("Players' notes") + 44
        )
        for index in range(width):
            choice = Picker(f"Role of {columns.heading_of(source.sheet, index)}", columns.ROLES)
            choice.setMaxVisibleItems(len(columns.ROLES))
            choice.activated.connect(partial(self._choose, index))
            self.setCellWidget(0, index, choice)
            self.choices.append(choice)
        for line, cells in enumerate(rows, 1):
            for index, cell in enumerate(cells[:width]):
                self.setItem(line, index, QTableWidgetItem(" ".join(cell[:100].split())))
        self._show_roles()

    def _choose(self, index: int, _: int) -> None:
        roles = columns.assigned(self.source.roles, index, self.choices[index].currentData())
        self.source = replace(self.source, roles=roles, settled=self.source.settled | {index})
        self._show_roles()
        self.changed.emit()

    def _show_roles(self) -> None:
        for choice, role in zip(self.choices, self.source.roles, strict=False):
            choice.choose(role)


class SectorTable(QTableWidget):
    changed = Signal()
    refused = Signal(str)  # why a position was not taken

    def __init__(self) -> None:
        super().__init__(0, 3)
        _table(self, "Sector positions")
        self.setHorizontalHeaderLabels(["Sector", "X →", "Y ↓"])
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index in (1, 2):
            self.setColumnWidth(index, 58)
        self.positions: dict[str, Position] = {}  # those that the GM has set
        self.boxes: list[tuple[LoneNumber, LoneNumber]] = []
        self._rows: list[tuple[str, bool]] = []

    def show_placements(self, placements: list[Placement]) -> None:
        placements = sorted(placements, key=lambda placement: placement.by == "map")[:_LISTED_SECTORS]
        rows = [(placement.name, placement.by == "map") for placement in placements]
        if rows != self._rows:  # otherwise the box that is being typed in keeps its focus
            self._rows = rows
            self.setRowCount(len(rows))
            self.boxes = [(self._box(line, 1), self._box(line, 2)) for line in range(len(rows))]
        for line, (name, position, by) in enumerate(placements):
            item = QTableWidgetItem(f"{name} (a guess)" if by == "guess" and len(rows) > 1 else name)
            item.setToolTip(tip(f"{name}\n{_PLACED_BY[by]}"))
            if by == "map":
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            elif by == "guess" and len(rows) > 1:
                item.setForeground(QColor(WARNING))
            self.setItem(line, 0, item)
            for box, value in zip(self.boxes[line], position, strict=True):
                box.settle(value)

    def _box(self, line: int, index: int) -> LoneNumber:
        name = f"{'XY'[index - 1]} of {self._rows[line][0]}"
        box = LoneNumber(name, _POSITION, partial(self._move, line), self.refused.emit)
        box.setEnabled(not self._rows[line][1])
        self.setCellWidget(line, index, box)
        return box

    def _move(self, line: int, _: int) -> None:
        x, y = self.boxes[line]
        self.positions[self._rows[line][0]] = x.settled, y.settled
        self.changed.emit()
