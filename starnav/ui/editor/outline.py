"""The entries of the selected star or region, as a tree in which they are chosen and moved."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from starnav.model import Campaign, Entry, Feature
from starnav.model.editing import entries, features
from starnav.model.entries import category_text, entries_of, home_of
from starnav.model.lines import one_line
from starnav.model.places import title
from starnav.ui.core import theme
from starnav.ui.core.session import MANY
from starnav.ui.editor import menus
from starnav.ui.shell.window import MainWindow

_ID = Qt.ItemDataRole.UserRole
_MOST_ROWS = 7  # in sight at once

# An id, the id of what it is under, its name, its category, and whether it is a secret.
_Row = tuple[str, str, str, str, bool]


def _rows(campaign: Campaign, feature: Feature) -> list[_Row]:
    of, kind = (feature.of, category_text(feature)) if isinstance(feature, Entry) else ("", "")
    below = (row for entry in entries_of(campaign.entries, feature.id) for row in _rows(campaign, entry))
    return [(feature.id, of, one_line(title(campaign, feature)), one_line(kind), feature.secret), *below]


class Outline(QTreeWidget):
    """It shows only while all that is selected is on one page, and that page has entries."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self._listed: list[_Row] = []
        self.rows: dict[str, QTreeWidgetItem] = {}
        self.setAccessibleName("Entries")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setExpandsOnDoubleClick(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 7 * self.fontMetrics().height())
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._menu)
        self.itemSelectionChanged.connect(self._picked)
        self.itemDoubleClicked.connect(lambda: window.commands["rename"].trigger())
        self.addActions([window.commands[key] for key in ("cut", "copy", "paste", "duplicate", "rename")])
        for keys in (QKeySequence(Qt.Key.Key_Delete), QKeySequence(Qt.Key.Key_Backspace)):
            QShortcut(keys, self, self._delete, context=Qt.ShortcutContext.WidgetShortcut)
        self.hide()

    def refresh(self) -> None:
        shown, selection = self._session.shown, self._session.selection
        homes = {home_of(shown.entries, key) for key in selection} if len(selection) <= MANY else set()
        home = shown.get(homes.pop()) if len(homes) == 1 else None
        rows = _rows(shown, home) if isinstance(home, Feature) else []
        with QSignalBlocker(self):
            if rows != self._listed:
                self._fill(rows)
            if selection != self._chosen():
                self.clearSelection()
                for key in selection.intersection(self.rows):
                    self.setCurrentItem(self.rows[key], 0, self.selectionModel().SelectionFlag.NoUpdate)
                    self.rows[key].setSelected(True)
        self.setVisible(len(rows) > 1)

    def _fill(self, rows: list[_Row]) -> None:
        """Rows are reused if they can be, since a click on one may be what stored the edit."""
        if {row[:2] for row in rows} != {row[:2] for row in self._listed}:
            self.clear()
            self.rows = {}
            for key, parent, *_ in rows:
                self.rows[key] = QTreeWidgetItem(self.rows.get(parent) or self.invisibleRootItem())
                self.rows[key].setData(0, _ID, key)
            self.expandAll()
        self._listed = rows
        for place, (key, _, name, category, secret) in enumerate(rows):
            item = self.rows[key]
            item.setText(0, name)
            item.setText(1, category)
            item.setText(2, f"{place:09}")  # a column that does not show, to sort by
            item.setForeground(0, QColor(theme.SECRET if secret else theme.TEXT))
            item.setForeground(1, QColor(theme.MUTED))
            item.setData(
                1,
                Qt.ItemDataRole.DecorationRole,
                theme.icon("eye-off-outline", theme.SECRET) if secret else None,
            )
        self.invisibleRootItem().sortChildren(2, Qt.SortOrder.AscendingOrder)
        line = max(self.sizeHintForRow(0), self.fontMetrics().height())
        self.setFixedHeight(min(len(rows), _MOST_ROWS) * line + 2 * self.frameWidth() + 2)

    def _chosen(self) -> frozenset[str]:
        return frozenset(item.data(0, _ID) for item in self.selectedItems())

    def _picked(self) -> None:
        if chosen := self._chosen():
            self._session.select(chosen)

    def _delete(self) -> None:
        """Only entries, or one press too many would take the star."""
        session = self._session
        if chosen := features.picked(session.shown, session.selection, Entry):
            home = home_of(session.shown.entries, chosen[0].id)
            ids = [entry.id for entry in chosen]
            session.select([home])
            if session.submit(lambda campaign: features.deleted(campaign, ids)).deltas:
                session.offer_undo(f"Deleted {features.named(session.shown, chosen)}.")

    def dropEvent(self, event: QDropEvent) -> None:
        """Onto a row is under it. Between two rows is beside them."""
        item = self.itemAt(event.position().toPoint())
        if item and self.dropIndicatorPosition() != QTreeWidget.DropIndicatorPosition.OnItem:
            item = item.parent()
        parent, ids = item.data(0, _ID) if item else self._listed[0][0], self._session.selection
        event.setDropAction(Qt.DropAction.IgnoreAction)  # or Qt would take the rows out itself
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self._session.submit(lambda campaign: entries.moved(campaign, ids, parent))

    def _menu(self, at: QPoint) -> None:
        item = self.itemAt(at)
        if item and isinstance(feature := self._session.shown.get(item.data(0, _ID)), Feature):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menus.add_edits(self._window, menu, feature)
            menu.popup(self.viewport().mapToGlobal(at))
