"""The book as a list of its parts, beside the form of the one that is chosen."""

from collections.abc import Iterator

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from starnav.rules import BookError
from starnav.rules.reading import toml_data
from starnav.rules.rewriting import Data, Keys, tables_in
from starnav.ui.core import theme
from starnav.ui.rulebook.cells import Cells, name_of
from starnav.ui.rulebook.draft import Draft
from starnav.ui.rulebook.pages import Page
from starnav.ui.widgets.basic import column, label, row, scrolling, tip

_STEP_GROUPS = {
    "table": "Tables",
    "check": "Checks",
    "chance": "Chances",
    "amount": "Amounts",
    "result": "Results",
}
_OTHER_STEPS = "Decisions"
_GROUPS = (
    "Rulebook",
    "Ways to travel",
    "Tables",
    "Checks",
    "The ship",
    "Chances",
    "Amounts",
    "Results",
    _OTHER_STEPS,
)
_OPEN_AT_FIRST = _GROUPS[:3]


def _entries(data: Data) -> Iterator[tuple[str, Keys, str]]:
    """Each part's group, place and name."""
    yield "Rulebook", (), "Title and words"
    for key, stat in tables_in(data, ("stats",)).items():
        if key == data.get("drive"):
            yield "Rulebook", ("stats", key), "Drives"
        else:
            yield "The ship", ("stats", key), name_of(key, stat)
    yield "Rulebook", ("fuel",), "Fuel"
    for key, way in tables_in(data, ("ways",)).items():
        yield "Ways to travel", ("ways", key), name_of(key, way)
    for key, step in tables_in(data, ("steps",)).items():
        yield (
            _STEP_GROUPS.get(str(step.get("kind", "result")), _OTHER_STEPS),
            ("steps", key),
            name_of(key, step),
        )


class Parts(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._chosen: Keys = ()
        self._entries: list[tuple[str, Keys, str]] = []
        self.items: dict[Keys, QTreeWidgetItem] = {}
        self.page: Page | None = None
        self.search = QLineEdit(placeholderText="Find a part", clearButtonEnabled=True)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Parts")
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        for widget in (self.search, self.tree):
            widget.setFixedWidth(190)
        self._groups = {name: QTreeWidgetItem(self.tree, [name]) for name in _GROUPS}
        for name, group in self._groups.items():
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            group.setForeground(0, QColor(theme.ACCENT))
            group.setExpanded(name in _OPEN_AT_FIRST)
        self._area = scrolling(QWidget())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setLayout(row(column(self.search, self.tree), self._area, margin=6))
        self.tree.currentItemChanged.connect(self._picked)
        self.search.textChanged.connect(self._filter)

    def rebuild(self) -> None:
        try:
            data = toml_data(self._draft.text())
        except BookError:
            self.page = None
            self._put(label("These forms come back once the full text is mended.", "muted", wrap=True))
            return
        self.relist(data)
        if self._chosen not in self.items:
            self._chosen = ()
        with QSignalBlocker(self.tree):
            self.tree.setCurrentItem(self.items[self._chosen])
        old = self.page
        focused = [place for place, cell in old.cells.by_place.items() if cell.hasFocus()] if old else []
        scrolled = self._area.verticalScrollBar().value() if old and old.keys == self._chosen else 0
        self.page = Page(Cells(self._draft, data, self.rebuild, self.go), self._chosen)
        self._put(self.page)
        self._area.verticalScrollBar().setValue(scrolled)
        if focused and (cell := self.page.cells.by_place.get(focused[0])):
            cell.setFocus()

    def _put(self, page: QWidget) -> None:
        if old := self._area.takeWidget():
            old.setParent(self)  # one of its own buttons may still be at work
            old.deleteLater()
        self._area.setWidget(page)

    def relist(self, data: Data) -> None:
        if (entries := list(_entries(data))) == self._entries:
            return
        self._entries = entries
        with QSignalBlocker(self.tree):
            for group in self._groups.values():
                group.takeChildren()
            self.items = {keys: QTreeWidgetItem(self._groups[group], [name]) for group, keys, name in entries}
            for item in self.items.values():
                item.setToolTip(0, tip(item.text(0)))
            if self._chosen in self.items:
                self.tree.setCurrentItem(self.items[self._chosen])
        self._filter()

    def _filter(self) -> None:
        wanted = self.search.text().casefold()
        for item in self.items.values():
            item.setHidden(wanted not in item.text(0).casefold())
        for group in self._groups.values():
            children = filter(None, map(group.child, range(group.childCount())))
            group.setHidden(all(child.isHidden() for child in children))
            if wanted:
                group.setExpanded(True)

    def _picked(self, current: QTreeWidgetItem) -> None:
        for keys, item in self.items.items():
            if item is current:
                self._chosen = keys
                # The list may be made afresh, which must wait until it has finished with the click.
                QTimer.singleShot(0, self, self.rebuild)

    def go(self, keys: Keys) -> None:
        self._chosen = keys
        self.rebuild()

    def focus_on(self, place: str) -> bool:
        """Put the cursor in the input for that place, if a form has one."""
        parts = [keys for keys in self.items if keys and f"{place}.".startswith(".".join([*keys, ""]))]
        self.go(parts[0] if parts else ())
        if not self.page or not (cell := self.page.cells.by_place.get(place)):
            return False
        cell.setFocus()
        self._area.ensureWidgetVisible(cell)
        return True
