"""The form that asks where and when a diverted ship comes out."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from starnav.model import Place
from starnav.model.calendar import date_text
from starnav.model.lookup import find_place
from starnav.model.voyage import LogEntry
from starnav.ui.map.tool import Pointer, Tool
from starnav.ui.shell.tools import WindowTool
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.voyage.log_dialogs import Span
from starnav.ui.widgets.basic import column, icon_button, label, row
from starnav.ui.widgets.controls import Picker, TextLine
from starnav.voyage.flight import Flight


class _PickPlace(WindowTool):
    cursor = Qt.CursorShape.PointingHandCursor
    hint = "Click the star or the spot where the ship comes out. Escape cancels."

    def __init__(self, control: VoyageControl, picked: Callable[[Place], None]) -> None:
        super().__init__(control.window)
        self._picked, before = picked, self.canvas.tool or Tool()
        self._before: Tool = before._before if isinstance(before, _PickPlace) else before
        self.canvas.set_tool(self)
        self.canvas.setFocus()
        self.window.hint.setText(self.hint)

    def release(self, pointer: Pointer) -> None:
        self.cancel()
        self._picked(self.canvas.place_at(pointer))

    def deactivate(self) -> None:
        """Another tool has taken over, so there is none to go back to."""

    def cancel(self) -> None:
        self.canvas.set_tool(self._before)
        self.window.hint.setText(self._before.hint)


class Diversion(QWidget):
    def __init__(self, control: VoyageControl) -> None:
        super().__init__()
        self._control = control
        self._entry = LogEntry(id="")
        self._picked: Place | None = None
        self.where = TextLine(placeholderText="Where it happened, or a star, hex or @x,y")
        self.where.setAccessibleName("Where")
        self.pick = icon_button(
            "crosshairs-gps", "Pick the place on the map", lambda: _PickPlace(control, self._pick)
        )
        self.span, self.direction = Span(), Picker("Later or earlier", {1: "later", -1: "earlier"})
        self.lived, self.date = QCheckBox("The crew lives through it"), label(role="muted")
        self.date.setMinimumWidth(1)
        self.span.changed.connect(self._show_date)
        self.direction.currentIndexChanged.connect(self._show_date)
        names = label("Where"), label("When")
        names[1].setMinimumWidth(names[0].sizeHint().width())
        when = row(names[1], self.span, self.direction)
        when.setStretch(1, 1)
        self.setLayout(column(row(names[0], self.where, self.pick), when, row(self.lived, None, self.date)))

    @property
    def _later(self) -> float:
        return float(self.span.hours * self.direction.currentData())

    def show_entry(self, entry: LogEntry) -> None:
        if entry.id != self._entry.id:
            self.where.setText("")
            self.span.amount.setValue(0)
            self.direction.choose(-1 if any(event.key == "past" for event in entry.events) else 1)
            self.lived.setChecked(False)
        self._entry = entry
        self._show_date()

    def come_out(self, flight: Flight) -> None:
        text = self.where.text().strip()
        if self._picked and text == self._picked.name:
            place = self._picked
        else:
            place = find_place(flight.campaign, text) if text else self._entry.end or Place()
        flight.come_out(place, self._later, lived=self.lived.isChecked())

    def _pick(self, place: Place) -> None:
        self._picked = place
        self.where.setText(place.name)

    def _show_date(self) -> None:
        self.date.setText(date_text(self._control.session.campaign.settings, self._entry.ended + self._later))
        self.lived.setEnabled(self._later > 0)
