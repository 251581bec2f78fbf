"""The Route panel, the route tool and the Route menu."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from starnav.rules.traits import traits
from starnav.ui.route.menus import add_map_entries, fly_word
from starnav.ui.route.searches import Measure
from starnav.ui.route.state import RouteState
from starnav.ui.route.tool import RouteTool
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def install(window: MainWindow) -> None:
    state = RouteState(window)
    navigator = state.navigator

    def panel() -> QWidget:
        from starnav.ui.route.panel import RoutePanel

        return RoutePanel(state)

    def find_destination() -> None:
        window.show_panel("route").setFocus(Qt.FocusReason.ShortcutFocusReason)

    def compare_drives() -> None:
        from starnav.ui.route.drives_dialog import DrivesDialog

        show_once(window, DrivesDialog, state)

    def saved_routes() -> None:
        from starnav.ui.route.saved_dialog import SavedRoutesDialog

        show_once(window, SavedRoutesDialog, state)

    def shade(measure: Measure, on: bool) -> None:
        state.reach.shade(measure if on else None)

    for command in (
        Command("find_destination", "Go to…", "Route", find_destination, "Ctrl+G", "flag-checkered", 10),
        Command("reverse_trip", "Reverse the trip", "Route", state.reverse, "", "swap-vertical", 10),
        Command("clear_trip", "Clear the route", "Route", state.clear, "", "close", 10),
        Command("roll_route", "Roll", "Route", state.roll, "Ctrl+R", "dice-d20", 20),
        Command(
            "true_map",
            "Plan on the true map",
            "Route",
            navigator.use_true_map,
            "Ctrl+T",
            group=30,
            checkable=True,
        ),
        Command(
            "plan_on_known_map", "Replan without secrets", "Route", navigator.plan_on_known_map, group=30
        ),
        Command(
            "shade_time", "Shade by travel time", "Route", partial(shade, "time"), group=40, checkable=True
        ),
        Command("shade_risk", "Shade by risk", "Route", partial(shade, "risk"), group=40, checkable=True),
        Command(
            "choke_points",
            "Mark the choke points",
            "Route",
            state.chokes.mark,
            "",
            "skull-crossbones-outline",
            40,
            checkable=True,
        ),
        Command("compare_drives", "Which drive?", "Route", compare_drives, "", "engine-outline", 45),
        Command("saved_routes", "Saved routes…", "Route", saved_routes, "", "bookmark-outline", 45),
    ):
        window.add_command(command)

    def show_state() -> None:
        commands = window.commands
        commands["true_map"].setChecked(navigator.on_true_map)
        for measure in ("time", "risk"):
            commands[f"shade_{measure}"].setChecked(state.reach.shading == measure)
        commands["choke_points"].setChecked(state.chokes.wanted and not window.session.as_players)
        book = navigator.book
        commands["roll_route"].setText(fly_word(book))
        for key, wanted in (("compare_drives", bool(book.drive)), ("shade_risk", traits(book).mishaps)):
            commands[key].setVisible(wanted)
        for key in ("true_map", "saved_routes", "choke_points"):
            commands[key].setEnabled(not window.session.as_players)

    navigator.changed.connect(show_state)
    state.reach.changed.connect(show_state)
    state.chokes.changed.connect(show_state)
    window.add_tool(RouteTool(state))
    window.add_panel("route", "Route", "routes", panel, shortcut="Ctrl+1")
    window.context_menus.append(partial(add_map_entries, state))
    window.session.route_requested.connect(navigator.take)
    window.session.trip_requested.connect(navigator.take_trip)
    state.follower.begin()
    show_state()
