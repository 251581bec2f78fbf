"""Small forms that add to a ship's log: repairs, in-system hops and other events."""

from functools import partial

from PySide6.QtWidgets import QDialogButtonBox

from starnav.model.base import Value
from starnav.model.words import HOURS_PER_YEAR
from starnav.rules import book_of
from starnav.rules.dice import Roller
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.widgets.basic import Dialog, column
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, number, tick
from starnav.ui.widgets.inputs import Choice, Line
from starnav.voyage import provisions
from starnav.voyage.logbook import Logbook, hop_dice

_UNITS = {1: "hours", 24: "days", HOURS_PER_YEAR: "years"}


class Span(Value, frozen=True):
    """A length of time, from hours to ages."""

    amount: float = 0
    unit: float = 24  # in hours

    @property
    def hours(self) -> float:
        return float(self.amount * self.unit)


def span_fields(title: str) -> list[Field]:
    return [
        number("amount", title, Span, low=0, high=1e9),
        Field("unit", "Unit of time", Span, partial(Choice, _UNITS), beside=True),
    ]


class _Repair(Value, frozen=True):
    hull: int
    engine: int
    drive: bool = True


class _Hop(Value, frozen=True):
    whither: str = ""
    hours: int | None = None


class _Event(Value, frozen=True):
    name: str = ""


class _LogDialog(Dialog):
    def __init__(self, control: VoyageControl, title: str, verb: str, fields: list[Field]) -> None:
        super().__init__(control.window, title, 360, 0)
        self._control = control
        self.form = DraftForm(control.session, fields)
        self.form.changed.connect(self._make_room)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.form, buttons, margin=12))
        self._ship, self._book = control.session.shown.ship.id, book_of(control.session.shown.settings)
        control.session.opened.connect(self.reject)
        control.session.changed.connect(self._follow)

    def _make_room(self) -> None:
        """For the reason why a number was refused."""
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _follow(self) -> None:
        shown = self._control.session.shown
        if shown.ship.id != self._ship or book_of(shown.settings) is not self._book:
            self.reject()  # what was filled in is for another ship, or by other rules

    def write(self, logbook: Logbook) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        if self.form.complete() and self._control.act(self.windowTitle(), self.write):
            super().accept()


class RepairDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        ship, settings = control.session.shown.ship, control.session.shown.settings
        book = book_of(settings)
        hull = max(ship.full_hull - ship.hull, 0) if book.has_hull else 0
        engine = ship.engine_damage if provisions.has_engine_damage(book) else 0
        fields = []
        if book.has_hull:
            fields.append(number("hull", "Hull damage", _Repair, low=0, high=hull, wording=f"{{}} of {hull}"))
        if provisions.has_engine_damage(book):
            wording = f"{{}} of {engine}"
            fields.append(number("engine", "Engine damage", _Repair, low=0, high=engine, wording=wording))
        fields += span_fields("Takes")
        if provisions.is_limping(settings, ship):
            fields.append(tick("drive", f"Restore the {provisions.drive_name(book)}", _Repair, indented=True))
        super().__init__(control, "Repair the ship", "Repair", fields)
        self.form.present(_Repair(hull, engine), Span())

    def write(self, logbook: Logbook) -> None:
        repair = self.form.draft(_Repair)
        logbook.repair(repair.hull, repair.engine, self.form.draft(Span).hours, drive=repair.drive)


class HopDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        shown = control.session.shown
        resolver, resolution = hop_dice(shown, shown.ship)
        fields = [Field("whither", "Where to", _Hop, partial(Line, "To the gas giant"))]
        if (ask := resolver.ask(resolution)) and (dice := ask.dice):
            none = f"Roll {dice}" if dice.number > 1 else f"Roll a {dice}"
            fields.append(number("hours", ask.reason, _Hop, low=dice.low, high=dice.high, none=none))
        super().__init__(control, "In-system hop", "Hop", fields)
        self.form.present(_Hop())

    def write(self, logbook: Logbook) -> None:
        hop = self.form.draft(_Hop)
        logbook.hop(hop.whither.strip(), Roller(typed=[hop.hours] if hop.hours else []))


class EventDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        fields = [Field("name", "What", _Event, partial(Line, "Shore leave")), *span_fields("Takes")]
        super().__init__(control, "Log an event", "Log it", fields)
        self.form.present(_Event(), Span())

    def write(self, logbook: Logbook) -> None:
        logbook.note(self.form.draft(_Event).name.strip() or "Time passes", self.form.draft(Span).hours)
