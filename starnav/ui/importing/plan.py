"""The sectors of an import, laid out as they lie, each with a tick."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from starnav.formats import Source
from starnav.formats.source import Position
from starnav.formats.traveller.reader import SectorFile
from starnav.ui.widgets.basic import button, column, label, row, tip

_FEWEST = 3  # sectors that are worth a plan
_FITTING = 7  # columns that fit without scrolling
_COLUMN_WIDTH = 104


def _cells(sectors: dict[int, SectorFile]) -> tuple[dict[int, Position], list[str], list[str]]:
    """Each sector's column and row, and their headings. Those with no place of their own go below."""
    placed: dict[Position, int] = {}
    for index, sector in sectors.items():
        if sector.position:
            placed.setdefault(sector.position, index)
    xs, ys = (sorted({position[axis] for position in placed}) for axis in (0, 1))
    cells = {index: (xs.index(x), ys.index(y)) for (x, y), index in placed.items()}
    rest = [index for index in sectors if index not in cells]
    width = max(len(xs), min(len(rest), 4))
    cells |= {index: (at % width, len(ys) + at // width) for at, index in enumerate(rest)}
    spare_rows = 1 + max(y for _, y in cells.values()) - len(ys)
    return cells, [*map(str, xs), *[""] * (width - len(xs))], [*map(str, ys), *["?"] * spare_rows]


class SectorPlan(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ticks: dict[int, QTableWidgetItem] = {}  # by the index of their source
        self.grid = QTableWidget()
        self.grid.setAccessibleName("Sectors to import")
        self.grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.grid.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.grid.setTabKeyNavigation(False)
        self.grid.setWordWrap(False)
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.grid.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.grid.itemChanged.connect(self._ticked)
        self.count = label(role="heading")
        self.all = button("All", lambda: self._tick_all(Qt.CheckState.Checked))
        self.none = button("None", lambda: self._tick_all(Qt.CheckState.Unchecked))
        for each in (self.all, self.none):
            each.setAutoDefault(False)
        self.setLayout(column(row(self.count, None, self.all, self.none), self.grid))
        self.hide()

    @property
    def unticked(self) -> set[int]:
        return {index for index, tick in self.ticks.items() if tick.checkState() != Qt.CheckState.Checked}

    def show_sectors(self, sources: list[Source]) -> None:
        off = {self.ticks[index].toolTip() for index in self.unticked}
        sectors = {index: source for index, source in enumerate(sources) if isinstance(source, SectorFile)}
        self.ticks = {}
        self.grid.clear()
        self.setVisible(len(sectors) >= _FEWEST)
        if len(sectors) < _FEWEST:
            return
        cells, columns, rows = _cells(sectors)
        self.grid.setColumnCount(len(columns))
        self.grid.setRowCount(len(rows))
        self.grid.setHorizontalHeaderLabels(columns)
        self.grid.setVerticalHeaderLabels(rows)
        modes = QHeaderView.ResizeMode
        self.grid.horizontalHeader().setSectionResizeMode(
            modes.Stretch if len(columns) <= _FITTING else modes.Fixed
        )
        with QSignalBlocker(self.grid):
            for index, (x, y) in cells.items():
                tick = self.ticks[index] = QTableWidgetItem(sectors[index].sector_name)
                tick.setToolTip(tip(f"{sectors[index].sector_name}\n{sectors[index].name}"))
                tick.setCheckState(
                    Qt.CheckState.Unchecked if tick.toolTip() in off else Qt.CheckState.Checked
                )
                self.grid.setItem(y, x, tick)
        self._show_count()

    def _tick_all(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.grid):
            for tick in self.ticks.values():
                tick.setCheckState(state)
        self._ticked()

    def _ticked(self) -> None:
        self._show_count()
        self.changed.emit()

    def _show_count(self) -> None:
        self.count.setText(f"Sectors: {len(self.ticks) - len(self.unticked)} of {len(self.ticks)}")
