"""The form that asks where and when a diverted ship comes out."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from starnav.errors import StarnavError
from starnav.model import Campaign, Place
from starnav.model.base import Value
from starnav.model.calendar import date_text
from starnav.model.lookup import find_place
from starnav.model.voyage import LogEntry
from starnav.rules import book_of
from starnav.rules.steps import Result
from starnav.ui.map.tool import Pointer, Tool
from starnav.ui.shell.tools import WindowTool
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.voyage.log_dialogs import Span, span_fields
from starnav.ui.widgets.basic import column
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Entered, Field, tick
from starnav.ui.widgets.inputs import Buttons, Choice, Line, Reading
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


class _Exit(Value, frozen=True):
    where: str = ""
    direction: int = 1  # -1 is into the past
    lived: bool = False


class Diversion(QWidget):
    def __init__(self, control: VoyageControl) -> None:
        super().__init__()
        self._control = control
        self._entry = LogEntry(id="")
        self._picked: Place | None = None
        pick = partial(Buttons, {"Pick the place on the map": "crosshairs-gps"})
        directions = partial(Choice, {1: "later", -1: "earlier"})
        fields = [
            Field("where", "Where", _Exit, partial(Line, "Where it happened, or a star, hex or @x,y")),
            Field("where", "Pick", _Exit, pick, put=self._start_picking, beside=True),
            *span_fields("When"),
            Field("direction", "Later or earlier", _Exit, directions, beside=True),
            tick("lived", "The crew lives through it", _Exit, enabled=lambda *_: self._later > 0),
            Field("direction", "Date", _Exit, partial(Reading, "muted"), self._date, beside=True),
        ]
        self.form = DraftForm(control.session, fields)
        self.form.present(_Exit(), Span())
        self.setLayout(column(self.form))

    @property
    def _later(self) -> float:
        return self.form.draft(Span).hours * self.form.draft(_Exit).direction

    def _date(self, campaign: Campaign, drafts: object) -> str:
        return date_text(campaign.settings, self._entry.ended + self._later)

    def show_entry(self, entry: LogEntry, *, offered: bool) -> None:
        """`offered`: the book has said where, which is the entry's end."""
        is_new = entry.id != self._entry.id
        self._entry = entry
        if is_new:
            steps = book_of(self._control.session.campaign.settings).steps
            results = (steps.get(event.key) for event in entry.events)
            direction = -1 if any(isinstance(step, Result) and step.earlier for step in results) else 1
            self._picked = entry.end if offered else None
            draft = _Exit(where=self._picked.name if self._picked else "", direction=direction)
            self.form.present(draft, Span(unit=self.form.draft(Span).unit), afresh=True)
        else:
            self.form.present()

    def come_out(self, flight: Flight) -> None:
        if not self.form.complete():
            raise StarnavError(self.form.problem)
        draft = self.form.draft(_Exit)
        text = draft.where.strip()
        if self._picked and text == self._picked.name:
            place = self._picked
        else:
            place = find_place(flight.campaign, text) if text else self._entry.end or Place()
        flight.come_out(place, self._later, lived=draft.lived)

    def _start_picking(self, draft: _Exit, entered: Entered) -> _Exit:
        _PickPlace(self._control, self._pick)
        return draft

    def _pick(self, place: Place) -> None:
        self._picked = place
        self.form.present(replace(self.form.draft(_Exit), where=place.name))
