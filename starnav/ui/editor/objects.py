"""The searchable list of everything on the map."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import zip_longest
from threading import Lock
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QTableView, QWidget

from starnav.model import Campaign, Change, Record, Sector
from starnav.model.editing import sectors
from starnav.model.editing.features import NOUNS
from starnav.model.editing.listing import COLUMNS, KIND, NAME, WHERE, Listing, cell, position
from starnav.model.finding.areas import Area, areas_named
from starnav.model.finding.index import Indexes, words_of
from starnav.model.finding.results import find, prepare
from starnav.ui.core import jobs, theme
from starnav.ui.core.session import MANY, Session
from starnav.ui.editor import menus
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import button, column, label, literal, row, tip
from starnav.ui.widgets.controls import Picker

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_FOLLOWED = 200  # entries; after a larger change the list is made afresh
_SEARCHED_AT_ONCE = 20_000  # rows; more are searched off the window's thread
_AREAS = 3  # the most sectors and subsectors that are offered
_KIND_WIDTH, _WHERE_WIDTH = 68, 58


def _must_index(campaign: Campaign) -> bool:
    return len(campaign.stars) + len(campaign.entries) > MANY and not Indexes.are_ready(campaign)


class Rows(QAbstractTableModel):
    """Cells are worked out as they scroll into view."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.listing: Listing | None = None
        self.backwards = False
        self._cells: dict[tuple[int, int], dict[int, Any]] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.listing.found) if self.listing and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(COLUMNS)

    def line(self, index: int) -> int:
        """Between a line on screen and its place in the listing, either way."""
        return self.rowCount() - 1 - index if self.backwards else index

    def ids(self, first: int, last: int) -> list[str]:
        low, high = sorted((self.line(first), self.line(last)))
        return [found[3] for found in self.listing.found[max(low, 0) : high + 1]] if self.listing else []

    def feature(self, line: int) -> Any:
        return self.listing and self.listing.campaign.get(self.ids(line, line)[0])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        return "Found by" if section == KIND and self.has_reasons else COLUMNS[section]

    @property
    def has_reasons(self) -> bool:
        return bool(self.listing and self.listing.has_reasons)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        # Qt asks for many roles of each cell, each time that it paints.
        spot = index.row(), index.column()
        if spot not in self._cells and self.listing:
            self._cells[spot] = self._cell(self.listing.campaign, *spot)
        return self._cells.get(spot, {}).get(role)

    def _cell(self, campaign: Campaign, line: int, column: int) -> dict[int, Any]:
        feature = self.feature(line)
        text, secret = cell(campaign, feature, column), feature.secret and column == NAME
        if column == KIND and self.listing:
            text = self.listing.why(feature) or text
        return {
            # There is room for the hex, and the tooltip has its sector.
            Role.DisplayRole: text.rpartition(" ")[2] if column == WHERE and campaign.is_hex else text,
            Role.ToolTipRole: tip(text),
            Role.BackgroundRole: QColor(theme.SELECTED) if feature.id in self._session.selection else None,
            Role.ForegroundRole: QColor(theme.SECRET if secret else theme.MUTED if column else theme.TEXT),
            Role.DecorationRole: theme.icon("eye-off-outline", theme.SECRET) if secret else None,
        }

    def reset(self) -> None:
        self.beginResetModel()
        self.forget()
        self.endResetModel()

    def line_of(self, record: Record | None) -> int | None:
        listed = self.listing and record and self.listing.campaign.get(record.id)
        index = self.listing.index(listed) if self.listing and type(listed) in NOUNS else None
        return None if index is None else self.line(index)

    def redraw(self, records: Iterable[Record | None]) -> None:
        self.forget()
        for line in map(self.line_of, records):
            if line is not None:
                self.dataChanged.emit(self.index(line, WHERE), self.index(line, WHERE))

    def forget(self) -> None:
        self._cells.clear()


class ObjectsView(QTableView):
    """It keeps no selection of its own: Qt's is far too slow for many scattered rows."""

    picked = Signal(int, object)  # a line, and the keys held

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (line := self.rowAt(round(event.position().y()))) >= 0
        ):
            self.picked.emit(line, event.modifiers())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != line:
            self.picked.emit(self.currentIndex().row(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


class ObjectsPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self._job, self._stale, self._anchor = jobs.Latest(self), True, 0
        self.search = QLineEdit(placeholderText="Name, hex, fact, tag or note", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the map")
        self.kind = Picker(
            "Kind", {-1: "Everything"} | {n: w[1].capitalize() for n, w in enumerate(NOUNS.values())}
        )
        self.count = label(role="muted")
        self._searching, self._chores = jobs.Latest(self), jobs.Latest(self)
        self._indexing = Lock()
        self._latest: Listing | None = None  # it may not have been searched yet
        self._entered = False  # Enter was pressed before the search had ended
        self._areas: list[Area] = []
        self.area_buttons = [button("", partial(self._go_to, number)) for number in range(_AREAS)]
        self.rows, self.table = Rows(self._session, self), ObjectsView()
        self._shape_table()
        self.setLayout(
            column(self.search, row(self.kind, None, self.count), *self.area_buttons, self.table, margin=6)
        )
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._take_first)
        self.kind.currentIndexChanged.connect(self._find)
        self._session.changed.connect(self._changed)
        self._session.selection_changed.connect(self._selected)
        window.panels["objects"].visibilityChanged.connect(self._seen)
        self._offer_areas(Campaign())
        self._rebuild()

    def _shape_table(self) -> None:
        table, header = self.table, self.table.horizontalHeader()
        table.setModel(self.rows)
        table.setAccessibleName("Everything on the map")
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.resizeSection(KIND, _KIND_WIDTH)
        header.resizeSection(WHERE, _WHERE_WIDTH)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(KIND, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        table.picked.connect(self._pick)
        table.activated.connect(lambda: self._window.show_panel("inspector"))
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._menu)
        table.addActions(self._window.canvas.actions())

    def _repaint(self) -> None:
        self.rows.forget()
        self.table.viewport().update()

    def _seen(self, visible: bool) -> None:
        if visible and self._stale:
            self._rebuild()

    def _sort(self, by: int, order: Qt.SortOrder) -> None:
        self.rows.backwards = order == Qt.SortOrder.DescendingOrder
        if self.rows.listing and self.rows.listing.column == by and not self.busy:
            self._repaint()
        else:
            self._rebuild()

    @property
    def busy(self) -> bool:
        """Whether the rows on show are soon to be replaced."""
        return self._job.busy or self._searching.busy

    def _rebuild(self) -> None:
        shown, self._stale = self._session.shown, False
        work = partial(Listing, shown, self.table.horizontalHeader().sortIndicatorSection())
        self._job.cancel()
        if len(shown.stars) + len(shown.lanes) + len(shown.entries) > MANY:
            self.count.setText("Listing…")
            self._job.start(work, self._listed)
        else:
            self._listed(work())

    def _listed(self, listing: Listing) -> None:
        self._search(listing)
        if self.search.hasFocus() and _must_index(listing.campaign):  # before the first key
            self._chores.start(lambda _: self._index(listing.campaign), lambda _: None)

    def _index(self, campaign: Campaign) -> None:
        with self._indexing:  # a search waits for an index that is on its way, and makes no second one
            prepare(campaign)

    def _search(self, listing: Listing) -> None:
        self._latest = listing
        text, number = self.search.text(), self.kind.currentData()
        must_index = bool(text) and _must_index(listing.campaign)

        def work() -> Listing:
            if must_index:
                self._index(listing.campaign)
            return listing.searched(text, list(NOUNS)[number] if number >= 0 else None)

        if must_index:
            self.count.setText("Searching…")
        if must_index or len(listing.rows) > _SEARCHED_AT_ONCE:
            self._searching.start(lambda _: work(), self._take)
        else:
            self._take(work())

    def _take(self, listing: Listing | None) -> None:
        self._searching.cancel()
        old, self._latest, self.rows.listing = self.rows.listing, listing, listing
        self.rows.reset()
        if old and len(old.rows) > _SEARCHED_AT_ONCE and not (listing and listing.rows is old.rows):
            self._chores.start(lambda _: old.clear(), lambda _: None)
        half = (self.table.viewport().width() - _WHERE_WIDTH) * 55 // 100
        self.table.setColumnWidth(KIND, max(half, _KIND_WIDTH) if self.rows.has_reasons else _KIND_WIDTH)
        self._offer_areas(listing.campaign if listing else Campaign())
        self._tally()
        if self._entered and self.search.hasFocus():
            self._take_first()

    def _offer_areas(self, campaign: Campaign) -> None:
        words = words_of(self.search.text())
        self._areas = areas_named(campaign, words, whole=False)[:_AREAS] if words else []
        for widget, area in zip_longest(self.area_buttons, self._areas):
            widget.setVisible(area is not None)
            if area:
                room = self.search.width() - 24
                text = self.fontMetrics().elidedText(f"Go to {area.text}", Qt.TextElideMode.ElideMiddle, room)
                widget.setText(literal(text))
                widget.setToolTip(tip(area.sector))

    def _go_to(self, number: int) -> None:
        self._window.canvas.fit(self._areas[number].bounds)

    def _tally(self) -> None:
        if (listing := self.rows.listing) and not self.busy:
            found, total = len(listing.found), len(listing.rows)
            self.count.setText(f"{found:,} of {total:,}" if found < total else f"{total:,}")

    def _find(self) -> None:
        self._entered = False
        if self._latest:
            self._search(self._latest)
        self.table.scrollToTop()

    def _changed(self, change: Change | None) -> None:
        listing, shown = self.rows.listing, self._session.shown
        if change and listing and not (self._stale or self.busy) and self._follows(change):
            if listing.follow(shown, change):
                self._reshuffle()
            else:
                self.rows.redraw(after for *_, after in change.deltas)
            return
        if change is None:
            self._entered = False
            self._take(None)  # at once: it may list what players must not see
            if self._session.as_players:
                self.search.clear()  # its words may name a secret
        self._stale = True
        self._job.cancel()
        self._seen(self._window.panels["objects"].in_view)

    def _reshuffle(self) -> None:
        current, scrolled = self.table.currentIndex().row(), self.table.verticalScrollBar().value()
        self.rows.reset()
        self.table.setCurrentIndex(self.rows.index(min(current, self.rows.rowCount() - 1), 0))
        self.table.verticalScrollBar().setValue(scrolled)
        self._tally()

    def _follows(self, change: Change) -> bool:
        """Hex numbers, and so the names of nameless stars, depend on the sectors and the grid."""
        listing, shown = self.rows.listing, self._session.shown
        if len(change.deltas) > _FOLLOWED or change.touches(Sector):
            return False
        return listing is not None and listing.campaign.is_hex == shown.is_hex

    def _selected(self) -> None:
        self._repaint()
        selection = self._session.selection
        only = self._session.shown.get(next(iter(selection))) if len(selection) == 1 else None
        if not self.table.hasFocus() and (line := self.rows.line_of(only)) is not None:
            self._anchor = line
            self.table.setCurrentIndex(self.rows.index(line, 0))

    def _pick(self, line: int, held: Qt.KeyboardModifier) -> None:
        session, feature = self._session, self.rows.feature(line)
        if held & Qt.KeyboardModifier.ShiftModifier:
            session.select(self.rows.ids(min(self._anchor, self.rows.rowCount() - 1), line))
            return
        self._anchor = line
        adds = held & Qt.KeyboardModifier.ControlModifier
        session.select(session.selection ^ {feature.id} if adds else [feature.id])
        if isinstance(feature, Sector):
            self._window.canvas.fit(sectors.bounds(feature))
        elif now := session.shown.get(feature.id):
            at = position(session.shown, now)  # type: ignore[arg-type]
            self._window.canvas.reveal(at.x, at.y, getattr(now, "z", None))

    def _take_first(self) -> None:
        self._entered = self.busy
        if self.rows.rowCount() and not self.busy:
            # Among stars that were found for their facts, one of that name comes first.
            best = find(self._session.shown, self.search.text(), 1).hits if self.rows.has_reasons else []
            line = (self.rows.line_of(best[0].star) if best and not best[0].why else 0) or 0
            self.table.setFocus()
            self.table.setCurrentIndex(self.rows.index(line, 0))
            self._pick(line, Qt.KeyboardModifier.NoModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self._take_first()
        elif event.key() == Qt.Key.Key_Escape:
            self._window.canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def listed(self) -> Sequence[str]:
        return self.rows.ids(0, self.rows.rowCount() - 1)

    def _menu(self, at: QPoint) -> None:
        if (line := self.table.rowAt(at.y())) >= 0:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menus.add_edits(self._window, menu, self.rows.feature(line))
            menu.popup(self.table.viewport().mapToGlobal(at))
