"""Small forms that add to a ship's log: repairs, in-system hops and other events."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from starnav.model.words import HOURS_PER_YEAR
from starnav.rules import house
from starnav.rules.dice import Roller
from starnav.ui.voyage.control import VoyageControl
from starnav.ui.widgets.basic import Dialog, column, row
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.numbers import Amount
from starnav.voyage.logbook import Logbook


class Span(QWidget):
    """A length of time, from hours to ages."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.amount = Amount("How long", lambda _: self.changed.emit(), 1e9, "{}", decimals=1)
        self.amount.setKeyboardTracking(True)
        self.unit = Picker("Unit of time", {1: "hours", 24: "days", HOURS_PER_YEAR: "years"})
        self.unit.choose(24)
        self.unit.currentIndexChanged.connect(self.changed)
        self.setLayout(row(self.amount, self.unit))

    @property
    def hours(self) -> float:
        return float(self.amount.value() * self.unit.currentData())


class _LogDialog(Dialog):
    def __init__(self, control: VoyageControl, title: str, verb: str, fields: dict[str, QWidget]) -> None:
        super().__init__(control.window, title, 360, 0)
        self._control = control
        form = QFormLayout()
        for name, field in fields.items():
            form.addRow(name, field)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(form, buttons, margin=12))
        self._ship = control.session.shown.ship.id
        control.session.opened.connect(self.reject)
        control.session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self._control.session.shown.ship.id != self._ship:
            self.reject()  # what was filled in is for another ship

    def write(self, logbook: Logbook) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        if self._control.act(self.windowTitle(), self.write):
            super().accept()


class RepairDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        ship = control.session.shown.ship
        hull, engine = max(ship.full_hull - ship.hull, 0), ship.engine_damage
        self.hull = QSpinBox(maximum=hull, value=hull, suffix=f" of {hull}")
        self.engine = QSpinBox(maximum=engine, value=engine, suffix=f" of {engine}")
        self.span, self.drive = Span(), QCheckBox("Restore the T-Drive")
        self.drive.setChecked(True)
        fields: dict[str, QWidget] = {
            "Hull damage": self.hull,
            "Engine damage": self.engine,
            "Takes": self.span,
        }
        super().__init__(
            control, "Repair the ship", "Repair", fields | ({"": self.drive} if ship.drive_dead else {})
        )

    def write(self, logbook: Logbook) -> None:
        logbook.repair(self.hull.value(), self.engine.value(), self.span.hours, drive=self.drive.isChecked())


class HopDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        sides = int(house(control.session.shown.settings, "hop_die"))
        self.whither = QLineEdit(placeholderText="To the gas giant")
        self.hours = QSpinBox(maximum=sides)
        self.hours.setSpecialValueText(f"Roll a d{sides}")
        super().__init__(control, "In-system hop", "Hop", {"Where to": self.whither, "Hours": self.hours})

    def write(self, logbook: Logbook) -> None:
        logbook.hop(self.whither.text().strip(), Roller(typed=filter(None, [self.hours.value()])))


class EventDialog(_LogDialog):
    def __init__(self, control: VoyageControl) -> None:
        self.name, self.span = QLineEdit(placeholderText="Shore leave"), Span()
        super().__init__(control, "Log an event", "Log it", {"What": self.name, "Takes": self.span})

    def write(self, logbook: Logbook) -> None:
        logbook.note(self.name.text().strip() or "Time passes", self.span.hours)
