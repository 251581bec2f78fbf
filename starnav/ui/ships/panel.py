"""The campaign's ships and their pilots."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from starnav.model import Campaign, Change, Ship
from starnav.model.editing import ships
from starnav.model.places import title
from starnav.model.secrecy.ships import ship_today
from starnav.rules import new_ship
from starnav.ui.shell.window import MainWindow
from starnav.ui.ships.fields import ship_fields
from starnav.ui.ships.prices import PriceList
from starnav.ui.widgets.basic import boxed, column, icon_button, row, scrolling
from starnav.ui.widgets.controls import Picker
from starnav.ui.widgets.ship_stats import ShipForm


class ShipsPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self.form = ShipForm(window.session, ship_fields)
        self.prices = PriceList(window.session)
        self.active = Picker("Active ship", {})
        self.add = icon_button("plus", "Add a ship", partial(self._do, self._new))
        self.duplicate = icon_button(
            "content-duplicate", "Duplicate this ship", partial(self._do, self._copy)
        )
        self.delete = icon_button("delete-outline", "Delete this ship", partial(self._do, ships.removed))
        top = row(self.active, self.add, self.duplicate, self.delete, margin=8)
        top.setStretch(0, 1)
        self.setLayout(column(top, scrolling(boxed(column(self.form, self.prices, None, margin=8)))))
        self.setFocusProxy(self.active)
        self.active.activated.connect(self._choose)
        self._session.changed.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        key = self.active.currentData()
        self._do(lambda campaign, ship: ships.chosen(campaign, key))

    def _new(self, campaign: Campaign, beside: Ship) -> Change:
        # Beside a secret ship it is secret too, so as not to give the place away.
        place = ship_today(campaign, beside).place
        return ships.added(
            campaign, replace(new_ship(campaign.settings), place=place, secret=beside.secret), "Add ship"
        )

    def _copy(self, campaign: Campaign, ship: Ship) -> Change:
        return ships.added(campaign, ship_today(campaign, ship), "Duplicate ship")

    def _do(self, edit: Callable[[Campaign, Ship], Change]) -> None:
        self.form.finish()
        ship = self._session.shown.ship
        self._session.submit(
            lambda campaign: edit(campaign, campaign.ships[ship.id] if self._stored else ship)
        )

    @property
    def _stored(self) -> bool:
        return bool(self._session.shown.ships)

    def _refresh(self) -> None:
        shown = self._session.shown
        listed = sorted(shown.ships.values(), key=lambda ship: (ship.name, ship.id)) or [shown.ship]
        self.active.offer({ship.id: title(shown, ship) for ship in listed}, shown.ship.id)
        for control in (self.active, self.duplicate, self.delete):
            control.setEnabled(self._stored)
