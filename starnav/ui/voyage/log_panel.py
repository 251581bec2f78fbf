"""The Log panel: every entry, newest first, with a search box and the notes."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QWidget,
)

from starnav.model import Campaign
from starnav.model.calendar import date_text
from starnav.model.folding import folded
from starnav.model.voyage import LogEntry
from starnav.model.words import counted
from starnav.pages.notes import as_text
from starnav.progress import Progress
from starnav.ui.core import jobs, theme
from starnav.ui.shell.window import MainWindow
from starnav.ui.voyage import encounters
from starnav.ui.voyage.log_view import TONES, Card, LogView
from starnav.ui.widgets.basic import boxed, column, icon_button, label, row
from starnav.ui.widgets.controls import TextLine
from starnav.ui.widgets.fields import Field
from starnav.ui.widgets.linking import Notes
from starnav.ui.widgets.record_form import RecordForm
from starnav.voyage import log

Index = QModelIndex | QPersistentModelIndex


class _Entries(QAbstractListModel):
    """Rows are worded as they are painted, so a long log costs no more than a short one."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.campaign = Campaign()
        self.entries: list[LogEntry] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join(self.lines(index.row()))
        return None

    def lines(self, number: int) -> tuple[str, str]:
        campaign, entry = self.campaign, self.entries[number]
        ship = entry.ship_name if len(campaign.ships) > 1 else ""
        rest = (
            date_text(campaign.settings, entry.began),
            log.result(campaign.settings, entry),
            ship,
            *(each.name for each in entry.encounters if each.text),
            as_text(campaign, entry.notes[:400], entry.id)[:80],
        )
        return log.heading(campaign, entry), " · ".join(filter(None, rest))


class _TwoLines(QStyledItemDelegate):
    def __init__(self, model: _Entries) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, 2 * option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        entry, box, metrics = self._model.entries[index.row()], option.rect, option.fontMetrics
        tone = QColor(TONES[log.tone(self._model.campaign.settings, entry)])
        painter.fillRect(box.left() + 2, box.top() + 4, 3, box.height() - 8, tone)
        colors = theme.SECRET if entry.secret else theme.TEXT, theme.MUTED
        for line, (text, color) in enumerate(zip(self._model.lines(index.row()), colors, strict=True)):
            painter.setPen(QColor(color))
            text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width() - 14)
            painter.drawText(
                box.left() + 11, box.top() + 4 + line * metrics.height() + metrics.ascent(), text
            )


def _notes_field(name: str, prompt: str, noun: str) -> Field:
    return Field(name, "", LogEntry, partial(Notes, prompt, lines=2), live=True, noun=noun)


_NOTES = [
    _notes_field("notes", "Notes that the crew can read", "notes in the log"),
    _notes_field("gm_notes", "GM's notes", "GM's notes in the log"),
]


def _true_entries(campaign: Campaign, ids: frozenset[str]) -> list[LogEntry]:
    return [campaign.log[key] for key in ids if key in campaign.log]


class LogPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._session, self._dock = window.session, window.panels["log"]
        self._model, self._job = _Entries(self), jobs.Latest(self)
        self._texts: dict[str, tuple[LogEntry, str]] = {}  # what a search looks through
        self._context: tuple[object, ...] = ()  # all else that the wording depends on
        self._chosen = ""
        self.search = TextLine(placeholderText="Search the log", clearButtonEnabled=True)
        self.search.textChanged.connect(self._refresh)
        self.count = label(role="muted", wrap=True)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Log entries")
        self.list.setModel(self._model)
        self.list.setItemDelegate(_TwoLines(self._model))
        self.list.selectionModel().currentChanged.connect(self._choose)
        self.detail = LogView()
        self.detail.followed.connect(self._session.page_requested)
        self.form = RecordForm(self._session, _NOTES, _true_entries)
        self.secret = QCheckBox("Hidden from the crew")
        self.secret.clicked.connect(self._set_secret)
        self.delete = icon_button(
            "delete-outline",
            "Delete this entry, and any money in it. The ship and the date stay.",
            self._delete,
        )
        self._for_gm = boxed(row(self.secret, None, self.delete))
        self._below = boxed(column(self.detail, self.form, self._for_gm))
        add = QToolButton()
        add.setDefaultAction(window.commands["log_event"])
        layout = column(row(self.search, add), self.count, self.list, self._below, margin=8)
        layout.setStretchFactor(self.list, 2)
        layout.setStretchFactor(self._below, 3)
        self.setLayout(layout)
        self._session.changed.connect(self._changed)
        self._dock.visibilityChanged.connect(self._changed)
        self._changed()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.search.setFocus()

    def _changed(self) -> None:
        shown, old = self._session.shown, self._model.campaign
        calendar = replace(shown.settings, now=0.0)
        context = id(shown.stars), id(shown.hazards), id(shown.sectors), calendar, self._session.as_players
        if context != self._context:
            self._texts = {}
        if context[-1:] != self._context[-1:]:
            self._list(shown, [])  # the GM's rows must not linger while a search runs
        stale = context != self._context or shown.log is not old.log
        self._context = context
        if self._dock.in_view and (stale or not self._model.entries):
            self._refresh()
        elif stale:
            self._job.cancel()
            self._list(shown, [])
        elif shown.voyages is not old.voyages or not self.form.ids:
            self._show_entry()

    def _refresh(self) -> None:
        shown, words, texts = self._session.shown, folded(self.search.text()).split(), self._texts
        newest_first = log.entries(shown)[::-1]
        if not words:
            self._job.cancel()
            self._list(shown, newest_first)
            return

        def find(progress: Progress) -> list[LogEntry]:
            found = []
            for number, entry in enumerate(newest_first):
                progress(number / len(newest_first))
                if entry.id not in texts or texts[entry.id][0] != entry:
                    texts[entry.id] = entry, folded(log.searchable(shown, entry))
                if all(word in texts[entry.id][1] for word in words):
                    found.append(entry)
            return found

        self._job.start(find, lambda found: self._list(shown, found))

    def _list(self, shown: Campaign, entries: list[LogEntry]) -> None:
        model, before = self._model, self._model.entries
        model.campaign = shown
        if self._chosen in shown.log and any(source.widget.hasFocus() for source in self.form.inputs):
            # The list holds still while a note is typed.
            entries = [shown.log[e.id] for e in before if e.id in shown.log]
        ids = [entry.id for entry in entries]
        if ids == [entry.id for entry in before]:
            model.entries = entries
            self.list.viewport().update()
        else:
            # Someone who is reading the latest entry is following the voyage.
            following = not before or before[0].id == self._chosen or self._chosen not in ids
            model.beginResetModel()
            model.entries = entries
            model.endResetModel()
            self._chosen = next(iter(ids), "") if following else self._chosen
            if ids:
                self.list.setCurrentIndex(model.index(ids.index(self._chosen)))
        total = (
            counted(len(shown.log), "entry", "entries")
            if shown.log
            else "Roll a route, and its legs go here."
        )
        self.count.setText(f"{len(ids):,} of {total}" if len(ids) < len(shown.log) else total)
        self._show_entry()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._chosen = self._model.entries[index.row()].id
            self._show_entry()

    def _show_entry(self) -> None:
        shown = self._session.shown
        entry = shown.log.get(self._chosen)
        self._below.setVisible(entry is not None)
        self._for_gm.setVisible(not self._session.as_players)
        cards = [Card(log.told(shown, entry), {}, encounters.asides(self._session, entry))] if entry else []
        self.detail.show_cards(cards)
        self.form.present_records([entry] if entry else [])
        self.secret.setChecked(bool(entry and entry.secret))
        # A voyage that waits at an interruption needs its entry to go on.
        self.delete.setEnabled(all(voyage.halted != self._chosen for voyage in shown.voyages.values()))

    def _set_secret(self) -> None:
        secret = self.secret.isChecked()
        self.form.finish()
        if entry := self._session.campaign.log.get(self._chosen):
            step = "Hide a log entry" if secret else "Show a log entry"
            self._session.edit(step, [replace(entry, secret=secret)], merge=True)

    def _delete(self) -> None:
        self.form.finish()
        if self._session.edit("Delete a log entry", delete=[self._chosen]):
            self._session.offer_undo("The log entry was deleted.")
