"""The list of encounter tables, the form for the one chosen, and throwing it by hand."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, EncounterTable, Lane, new_id
from starnav.model.encounters import Scope
from starnav.model.folding import folded
from starnav.model.places import title
from starnav.model.words import counted
from starnav.pages.notes import as_text
from starnav.ui.core import theme
from starnav.ui.encounters.fields import FIELDS
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog, boxed, button, column, label, put_text, row, set_row_count, tip
from starnav.ui.widgets.die_box import DieBox
from starnav.ui.widgets.record_form import RecordForm
from starnav.voyage.encounters import results, scopes
from starnav.voyage.encounters.reading import fault_in, read
from starnav.voyage.findings import Findings

_ID = Qt.ItemDataRole.UserRole


def _tables(campaign: Campaign, ids: frozenset[str]) -> list[EncounterTable]:
    return [campaign.encounters[key] for key in ids if key in campaign.encounters]


def _describe(item: QListWidgetItem, campaign: Campaign, table: EncounterTable) -> None:
    fault = fault_in(table.lines)
    text = f"{table.title}\n{'Not ready to throw' if fault else scopes.scope_text(campaign, table)}"
    item.setText(text)
    item.setToolTip(tip(text))
    item.setData(_ID, table.id)
    item.setForeground(QColor(theme.WARNING if fault else theme.TEXT))


class TablesDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Encounter tables", 760, 500)
        self._session = session = window.session
        self._chosen = ""
        self._thrown = ""  # the log entry of the last throw by hand
        self.list = QListWidget()
        self.list.setSpacing(2)
        self.list.setAccessibleName("Tables")
        self.list.setFixedWidth(250)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentItemChanged.connect(self._picked)
        self.add_button = button("Add a table", self.add, "plus")
        self.delete_button = button("Delete", self._delete, "delete-outline")
        self._empty = label(
            "A table is thrown as the crew flies through a region or a faction’s space, along a lane, or to "
            "a star with some tag. Only you see its results, and it changes no odds.",
            "muted",
            wrap=True,
        )
        self.form = RecordForm(session, FIELDS, _tables)
        self.lines = self.form.widget("lines")
        self.lines.textChanged.connect(self._check)
        self.ready, self.fault = label(role="good", wrap=True), label(role="warning", wrap=True)
        self.die = DieBox(self._throw, self._throw)
        self.throw_button = button("Throw it now", self._throw, "dice-d20", primary=True)
        self.result_text = label(wrap=True)
        self.tell_button = button("Tell the crew", self._tell)
        self._last = boxed(row(self.result_text, self.tell_button))
        self._last.layout().setStretchFactor(self.result_text, 1)  # type: ignore[union-attr]
        editing = column(self.form, self.ready, self.fault, row(self.die, self.throw_button), self._last)
        editing.setStretchFactor(self.form, 1)
        self._editing = boxed(editing)
        listing = column(self.list, row(self.add_button, self.delete_button))
        layout = row(listing, self._empty, self._editing, margin=10)
        layout.setSpacing(12)
        for part in (self._empty, self._editing):
            layout.setStretchFactor(part, 1)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # or Enter in a box would press one
        session.changed.connect(self._refresh)
        session.opened.connect(self.close)
        self._refresh()

    def add(self) -> None:
        """For the region or the lane that is selected on the map, if one is."""
        campaign, selection = self._session.campaign, self._session.selection
        key = next(iter(selection)) if len(selection) == 1 else ""
        feature = campaign.hazards.get(key) or campaign.territories.get(key) or campaign.lanes.get(key)
        table = EncounterTable(id=new_id())
        if feature:
            scope: Scope = "lane" if isinstance(feature, Lane) else "region"
            table = EncounterTable(id=table.id, name=title(campaign, feature), scope=scope, of=feature.id)
        self.form.finish()
        self._chosen = table.id
        if self._session.edit("Add an encounter table", [table]):
            self.form.widget("lines" if feature else "name").setFocus()

    def _delete(self) -> None:
        self.form.finish()
        table = self._session.campaign.encounters.get(self._chosen)
        if table and self._session.edit(f"Delete {table.title}", delete=[table.id]):
            self._session.offer_undo(f"Deleted {table.title}.")

    def _throw(self, total: int | None = None) -> bool:
        self.form.finish()
        campaign = self._session.campaign
        findings = Findings.of_crew(campaign)
        try:
            entry = findings.throw_by_hand(campaign.encounters[self._chosen], total)
        except StarnavError as error:
            put_text(self.fault, str(error))
            return False
        self._thrown = entry.id
        return self._session.apply(findings.change("Throw a table"))

    def _tell(self) -> None:
        self._session.submit(partial(results.telling, entry_id=self._thrown, position=0))

    def _picked(self, item: QListWidgetItem | None) -> None:
        self._chosen = item.data(_ID) if item else ""
        self._thrown = ""
        self._present()

    def _refresh(self, change: Change | None = None) -> None:
        if self._session.as_players:
            self.close()
            return
        campaign = self._session.campaign
        tables = sorted(scopes.in_order(campaign), key=lambda table: folded(table.title))
        ids = [table.id for table in tables]
        if self._chosen not in ids:
            self._chosen = next(iter(ids), "")
        with QSignalBlocker(self.list):
            set_row_count(self.list, len(tables))
            for line, table in enumerate(tables):
                _describe(self.list.item(line), campaign, table)
            self.list.setCurrentRow(ids.index(self._chosen) if ids else -1)
        self._present()

    def _present(self) -> None:
        campaign = self._session.campaign
        chosen = _tables(campaign, frozenset([self._chosen]))
        self.form.present_records(chosen)
        self._editing.setVisible(bool(chosen))
        self._empty.setVisible(not chosen)
        self.delete_button.setEnabled(bool(chosen))
        self._check()
        entry = campaign.log.get(self._thrown)
        self._last.setVisible(bool(entry))
        if entry:
            (encounter,) = entry.encounters
            self.result_text.setText(f"{encounter.value}: {as_text(campaign, encounter.text, entry.id)}")
            self.tell_button.setEnabled(not encounter.told)

    def _check(self) -> None:
        """At each key, before the lines are stored."""
        lines = self.lines.toPlainText()
        fault = fault_in(lines)
        table = None if fault else read(lines)
        put_text(self.fault, fault if lines.strip() else "")
        put_text(self.ready, f"{table.dice_name}, {counted(len(table.rows), 'result')}." if table else "")
        self.die.expect(table)
        campaign, item = self._session.campaign, self.list.currentItem()
        if item and (stored := campaign.encounters.get(self._chosen)):
            _describe(item, campaign, replace(stored, lines=lines))
        for widget in (self.die, self.throw_button):
            widget.setEnabled(bool(table))
