"""The ship's lines in the Route panel: which ship, its stats, and a drive to try."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from starnav.model import Ship
from starnav.model.words import duration
from starnav.rules import DRIVES
from starnav.ui.core.session import Session
from starnav.ui.route.navigator import Navigator
from starnav.ui.widgets.basic import button, icon_button, label, row, tip
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.ship_stats import STATS, ShipForm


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


class ShipRow(ShipForm):
    """Each change is an edit of the active ship."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, [STATS[name] for name in ("save", "pilot", "range")], one_row=True)


class DrivePicker(Picker):
    """It changes the plan, and leaves the ship as it is."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__(
            "T-Drive to plan with", {drive.type: f"Type {drive.type}" for drive in reversed(DRIVES)}
        )
        self._navigator = navigator
        self.activated.connect(lambda: navigator.try_drive(self.currentData()))
        navigator.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        drive = self._navigator.ship.drive
        self.choose(drive)
        speed = f"{duration(DRIVES[drive].hours)} a parsec"
        self.setToolTip(tip(f"{speed}. Pick another to try it: the ship keeps its own until you refit it."))


class WhatIf(QWidget):
    """On show while the plan supposes a drive that the ship does not have."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self._navigator = navigator
        self.text = label(role="warning", wrap=True)
        refit = button("Refit", lambda: navigator.refit(navigator.ship.drive))
        back = icon_button("close", "Back to the ship’s own drive", partial(navigator.try_drive, None))
        layout = row(self.text, refit, back)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        navigator.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        ship = self._navigator.session.shown.ship
        self.text.setText(f"A what-if: {_name(ship)} has Type {ship.drive}.")
        self.setVisible(self._navigator.trial_drive is not None)
