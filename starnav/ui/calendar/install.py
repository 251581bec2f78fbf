"""The Calendar panel, and adding an event from the map."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QMenu, QWidget

from starnav.model import Place
from starnav.ui.map.tool import Pointer
from starnav.ui.shell.window import LEFT, MainWindow

if TYPE_CHECKING:
    from starnav.ui.calendar.panel import CalendarPanel


def _panel(window: MainWindow) -> QWidget:
    from starnav.ui.calendar.panel import CalendarPanel

    return CalendarPanel(window)


def _add_event(window: MainWindow, place: Place) -> None:
    cast("CalendarPanel", window.show_panel("calendar")).add_event(place)


def _menu(window: MainWindow, menu: QMenu, pointer: Pointer) -> None:
    if not window.session.as_players:  # a new event is secret, so it would not show
        menu.addAction("Add an event here…", partial(_add_event, window, window.canvas.place_at(pointer)))


def install(window: MainWindow) -> None:
    window.add_panel(
        "calendar", "Calendar", "calendar-month-outline", partial(_panel, window), LEFT, "Ctrl+5"
    )
    window.context_menus.append(partial(_menu, window))
