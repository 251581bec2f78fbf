"""The ship's lines in the Route panel: which ship, its stats, and a drive to try."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from starnav.model import Ship
from starnav.model.units import Unit
from starnav.rules import Book, book_of
from starnav.ui.core.session import Session
from starnav.ui.route.navigator import Navigator
from starnav.ui.widgets.basic import button, icon_button, label, row, tip
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.fields import Field
from starnav.ui.widgets.ship_stats import ShipForm, option_speed, stat_field

_WIDEST_NAME = 130  # pixels, for a book's or a drive's


def _name(ship: Ship) -> str:
    return " ".join(ship.name.splitlines()) or "The ship"


class ShipPicker(Picker):
    """It names the ship that is planned for. Picking another makes that one the active ship."""

    def __init__(self, session: Session) -> None:
        super().__init__("Ship", {})
        self._session = session
        self._names: dict[str, str] = {}
        self.activated.connect(self._switch)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        shown = self._session.shown
        ships = sorted(shown.ships.values() or [shown.ship], key=lambda ship: (ship.name, ship.id))
        names = {ship.id: _name(ship) for ship in ships}
        if names != self._names:
            self._names = names
            self.offer(names, shown.ship.id)
        self.choose(shown.ship.id)

    def _switch(self) -> None:
        campaign = self._session.campaign
        if (ship := campaign.ships.get(self.currentData())) and ship.id != campaign.ship.id:
            self._session.edit(f"Switch to {_name(ship)}", [replace(campaign.settings, active_ship=ship.id)])


def _is_tried(book: Book, key: str) -> bool:
    """A drive with named types is tried before it is fitted. One that is a number is just a stat."""
    return bool(key) and key == book.drive and book.stats[key].kind == "choice"


def _row_fields(book: Book, unit: Unit) -> list[Field]:
    keys = [key for key, stat in book.stats.items() if stat.route_row and not _is_tried(book, key)]
    keys.sort(key=lambda key: key == book.range != book.drive)  # a range of its own comes last
    return [stat_field(book, key, unit)._replace(section="") for key in keys]


class ShipRow(ShipForm):
    """Each change is an edit of the active ship."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, _row_fields, one_row=True)


class DrivePicker(Picker):
    """It changes the plan, and leaves the ship as it is."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__("", {})
        self._navigator = navigator
        self._book: Book | None = None
        self.setMaximumWidth(_WIDEST_NAME)
        self.activated.connect(lambda: navigator.try_drive(self.currentData()))

    def refresh(self) -> None:
        navigator, book = self._navigator, self._navigator.book
        drive = navigator.trial_drive or navigator.own_drive
        if drive is None or not _is_tried(book, book.drive):
            self.hide()
            return
        stat = book.stats[book.drive]
        if book is not self._book:
            self._book = book
            self.offer({key: option.name for key, option in stat.options.items()}, drive)
            self.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
            self.setAccessibleName(f"{stat.label} to plan with")
        self.choose(drive)
        speed = (
            option_speed(stat, stat.options[str(drive)], navigator.session.shown.settings.unit) or stat.label
        )
        self.setToolTip(tip(f"{speed}. Pick another to try it: the ship keeps its own until you refit it."))
        self.setVisible(book.in_use(navigator.session.shown.settings, stat.ways))


class BookName(QLabel):
    """The rulebook that the plan follows."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "muted")
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        title = " ".join(book_of(self._session.shown.settings).title.splitlines())
        self.setText(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, _WIDEST_NAME))
        self.setToolTip(tip(f"Planned by the rulebook “{title}”"))


class WhatIf(QWidget):
    """On show while the plan supposes a drive that the ship does not have."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self._navigator = navigator
        self.text = label(role="warning", wrap=True)
        refit = button("Refit", lambda: navigator.refit(navigator.trial_drive))
        back = icon_button("close", "Back to the ship’s own drive", partial(navigator.try_drive, None))
        layout = row(self.text, refit, back)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        navigator.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        navigator = self._navigator
        if trying := navigator.trial_drive is not None:
            own = navigator.drive_name(navigator.own_drive)
            self.text.setText(f"A what-if: {_name(navigator.session.shown.ship)} has {own}.")
        self.setVisible(trying)
