"""The list of events, and the form for the one chosen."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPolygonF, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from starnav.model import Campaign, Place, new_id
from starnav.model.calendar import day_of, moment_text
from starnav.model.events import CalendarEvent
from starnav.model.lookup import find_place
from starnav.model.places import current
from starnav.render.styles import pen
from starnav.ui.core import theme
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets import fields
from starnav.ui.widgets.basic import button, column, label, row, set_row_count, tip
from starnav.ui.widgets.dates import date
from starnav.ui.widgets.fields import Entered, Field
from starnav.ui.widgets.inputs import Line
from starnav.ui.widgets.record_form import RecordForm

_ID = Qt.ItemDataRole.UserRole
_DIAMOND = QPolygonF([QPointF(0, -17), QPointF(17, 0), QPointF(0, 17), QPointF(-17, 0)])


def _place_name(campaign: Campaign, events: Sequence[CalendarEvent]) -> str:
    return current(campaign, events[0].place).name if events[0].place else ""


def _put_place(event: CalendarEvent, entered: Entered) -> CalendarEvent:
    text = entered.value.strip()
    if text == entered.was:
        return event
    return replace(event, place=find_place(entered.shown, text) if text else None)


FIELDS = [
    fields.text("name", "What", CalendarEvent, noun="name"),
    date("at", "When", CalendarEvent, noun="date"),
    Field(
        "place",
        "Where",
        CalendarEvent,
        partial(Line, "A star, or nowhere"),
        _place_name,
        _put_place,
        noun="place",
    ),
    fields.tick("secret", "Secret: hidden from players", CalendarEvent, noun="secrecy"),
    *fields.notes(CalendarEvent, 2),
]


def _events(campaign: Campaign, ids: frozenset[str]) -> list[CalendarEvent]:
    return [campaign.events[key] for key in ids if key in campaign.events]


def _describe(item: QListWidgetItem, shown: Campaign, event: CalendarEvent) -> None:
    text = f"{moment_text(shown.settings, event.at)} · {event.name or 'An event'}"
    if event.place:
        text += f" · {_place_name(shown, [event])}"
    item.setText(text)
    item.setIcon(theme.icon("eye-off-outline" if event.secret else "eye-outline"))
    item.setData(_ID, event.id)
    item.setToolTip(tip(f"{text}\n{'Secret' if event.secret else 'Players know of it'}"))
    if event.at <= shown.settings.now:
        item.setForeground(QColor(theme.MUTED))
    else:
        item.setForeground(QColor(theme.SECRET if event.secret else theme.TEXT))


class EventsPage(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._session = window.session
        self._canvas = window.canvas
        self._chosen = ""
        self._listed: object = None  # all that the list was made from
        self.list = QListWidget()
        self.list.setAccessibleName("Events")
        self.list.setMinimumHeight(70)
        self.list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentItemChanged.connect(self._picked)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.list,
            self._delete,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self._empty = label("No events yet. Rolling stops when one falls due.", "muted", wrap=True)
        self.add_button = button("Add an event", self.add, "plus")
        self.delete_button = button("Delete", self._delete, "delete-outline")
        self.form = RecordForm(self._session, FIELDS, _events)
        layout = column(self._empty, self.list, row(self.add_button, self.delete_button), self.form)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        self._canvas.overlays.append(self._paint_place)
        self._session.changed.connect(self._refresh)
        self._refresh()

    def add(self, place: Place | None = None) -> None:
        """It starts out secret, or the players would watch its name being typed."""
        tomorrow = (day_of(self._session.campaign.settings.now) + 1) * 24.0
        event = CalendarEvent(id=new_id(), name="New event", at=tomorrow, place=place, secret=True)
        self.form.finish()
        self._chosen = event.id
        if self._session.edit("Add an event", [event]):
            self.form.widget("name").setFocus()
            self.form.widget("name").selectAll()

    def _delete(self) -> None:
        self.form.finish()
        event = self._session.shown.events.get(self._chosen)
        if event and self._session.edit(f"Delete {event.name or 'an event'}", delete=[event.id]):
            self._session.offer_undo(f"Deleted {event.name or 'the event'}.")

    def _picked(self, item: QListWidgetItem | None) -> None:
        self._chosen = item.data(_ID) if item else ""
        self._present()

    def _refresh(self) -> None:
        shown = self._session.shown
        events = sorted(shown.events.values(), key=lambda event: (event.at, event.name, event.id))
        listed = shown.settings, events, [_place_name(shown, [event]) for event in events]
        if listed != self._listed:
            self._listed = listed
            self._fill(shown, events)
        self._empty.setVisible(not events)
        self.add_button.setEnabled(not self._session.as_players)
        self._present()

    def _fill(self, shown: Campaign, events: Sequence[CalendarEvent]) -> None:
        with QSignalBlocker(self.list):
            set_row_count(self.list, len(events))
            for line, event in enumerate(events):
                _describe(self.list.item(line), shown, event)
            ids = [event.id for event in events]
            self.list.setCurrentRow(ids.index(self._chosen) if self._chosen in ids else -1)

    def _present(self) -> None:
        chosen = _events(self._session.shown, frozenset([self._chosen]))
        self.form.present_records(chosen)
        self.delete_button.setEnabled(bool(chosen))
        self._canvas.update()

    def _paint_place(self, painter: QPainter) -> None:
        shown = self._session.shown
        event = shown.events.get(self._chosen)
        if event and event.place and self.isVisible():
            place = current(shown, event.place)
            painter.translate(self._canvas.pixel_of(place))
            painter.setPen(pen(theme.SECRET if event.secret else theme.ACCENT, 2))
            painter.drawPolygon(_DIAMOND)
