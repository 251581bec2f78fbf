"""Small forms that add to a ship's log: repairs, in-system hops, fuel, money and other events."""

from functools import partial

from PySide6.QtWidgets import QDialogButtonBox

from starnav.errors import StarnavError
from starnav.model.base import Value
from starnav.model.words import HOURS_PER_YEAR
from starnav.routing.legs.refuelling import taking
from starnav.rules import book_of
from starnav.rules.dice import Roller
from starnav.rules.traits import capital, drive_name, has_engine_damage
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.widgets.basic import Dialog, column
from starnav.ui.widgets.draft_form import DraftForm
from starnav.ui.widgets.fields import Field, number, remark, tick
from starnav.ui.widgets.inputs import Choice, Line
from starnav.voyage import limping, log
from starnav.voyage.logbook import MOST_MONEY, Logbook, hop_dice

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


class _Refuel(Value, frozen=True):
    source: str  # empty for fuel from anywhere else
    amount: int
    total: int | None = None
    cost: float = 0
    unrefined: bool = False


class _Money(Value, frozen=True):
    name: str = ""
    amount: float = 0
    sign: int = 1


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
        engine = ship.engine_damage if has_engine_damage(book) else 0
        fields = []
        if book.has_hull:
            fields.append(number("hull", "Hull damage", _Repair, low=0, high=hull, wording=f"{{}} of {hull}"))
        if has_engine_damage(book):
            wording = f"{{}} of {engine}"
            fields.append(number("engine", "Engine damage", _Repair, low=0, high=engine, wording=wording))
        fields += span_fields("Takes")
        if limping.is_limping(settings, ship):
            fields.append(tick("drive", f"Restore the {drive_name(book)}", _Repair, indented=True))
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


class RefuelDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        shown = control.session.shown
        seen = Logbook(shown, shown.ship)
        book, tank = seen.book, seen.tank
        if not tank or not (room := tank.size - tank.aboard):
            raise StarnavError("The tank is full.")
        self._sources = {source.key: source for source in seen.sources}
        names = {key: source.name for key, source in self._sources.items()} | {"": "Somewhere else"}
        by_hand = [
            number("cost", "Costs", _Refuel, low=0, high=MOST_MONEY),
            *span_fields("Takes"),
        ]
        if book.fuel and book.fuel.unrefined:
            by_hand.append(tick("unrefined", "It is unrefined", _Refuel, indented=True))
        wording = f"{{}} of {room:,}"
        fields = [
            Field("source", "From", _Refuel, partial(Choice, names)),
            number("amount", capital(f"{tank.unit}s"), _Refuel, low=1, high=room, wording=wording),
            remark(
                "source",
                _Refuel,
                self._terms,
                when=self._by_book,
            ),
            number("total", "Your dice", _Refuel, low=1, high=1e9, none="Roll for me", when=self._has_dice),
            *(field._replace(when=lambda *_: not self._by_book()) for field in by_hand),
        ]
        super().__init__(control, "Refuel", "Refuel", fields)
        self.form.present(_Refuel(next(iter(names)), room), Span())

    def _by_book(self, *_: object) -> bool:
        return bool(self.form.draft(_Refuel).source)

    def _has_dice(self, *_: object) -> bool:
        return self._by_book() and bool(self._sources[self.form.draft(_Refuel).source].dice)

    def _terms(self, *_: object) -> str:
        draft = self.form.draft(_Refuel)
        source = self._sources[draft.source]
        terms = log.terms_text(self._book, taking(source, draft.amount))
        return capital(f"{terms} on average, by {source.dice}" if source.dice else terms)

    def write(self, logbook: Logbook) -> None:
        draft = self.form.draft(_Refuel)
        if draft.source:
            logbook.refuel(draft.source, draft.amount, Roller(typed=[draft.total] if draft.total else []))
        else:
            logbook.receive_fuel(
                draft.amount, draft.cost, self.form.draft(Span).hours, unrefined=draft.unrefined
            )


class MoneyDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        unit = capital(book_of(control.session.shown.settings).words.money)
        fields = [
            Field("name", "What", _Money, partial(Line, "Opening funds, freight, a bribe")),
            number("amount", unit, _Money, low=0, high=MOST_MONEY),
            Field("sign", "In or out", _Money, partial(Choice, {1: "received", -1: "spent"}), beside=True),
        ]
        super().__init__(control, "Income or spending", "Log it", fields)
        self.form.present(_Money())

    def write(self, logbook: Logbook) -> None:
        draft = self.form.draft(_Money)
        logbook.pay(draft.name.strip(), draft.sign * draft.amount)


class EventDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        fields = [Field("name", "What", _Event, partial(Line, "Shore leave")), *span_fields("Takes")]
        super().__init__(control, "Log an event", "Log it", fields)
        self.form.present(_Event(), Span())

    def write(self, logbook: Logbook) -> None:
        logbook.note(self.form.draft(_Event).name.strip() or "Time passes", self.form.draft(Span).hours)
