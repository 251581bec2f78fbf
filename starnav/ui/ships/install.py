"""The Ships panel, and putting the ship on the map."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from starnav.model import Campaign, Change, Place
from starnav.model.editing import features, ships
from starnav.ui.map.tool import Pointer
from starnav.ui.shell.window import RIGHT, MainWindow
from starnav.ui.widgets.basic import literal


def _panel(window: MainWindow) -> QWidget:
    from starnav.ui.ships.panel import ShipsPanel

    return ShipsPanel(window)


def _put_ship(window: MainWindow, place: Place) -> None:
    from starnav.voyage.discoveries import on_placing
    from starnav.voyage.logbook import true_ship

    shown = window.session.shown

    def edit(campaign: Campaign) -> Change:
        ship = ships.placed(campaign, true_ship(campaign, shown, shown.ship), place)
        return campaign.edit(
            f"Put {features.named(campaign, [ship])} at {place.name}", [ship, *on_placing(campaign, ship)]
        )

    window.session.submit(edit)


def _menu(window: MainWindow, menu: QMenu, pointer: Pointer) -> None:
    shown = window.session.shown
    name = features.named(shown, [shown.ship]) if shown.ship.name else "the ship"
    menu.addAction(literal(f"Put {name} here"), partial(_put_ship, window, window.canvas.place_at(pointer)))


def install(window: MainWindow) -> None:
    window.add_panel("ships", "Ships", "rocket-outline", partial(_panel, window), RIGHT, "Ctrl+4")
    window.context_menus.append(partial(_menu, window))
