"""How the map is shown: zoom, style, layers, and where the pointer is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QWidget

from starnav.model import Backdrop, Label, Lane, Place, Region, Star
from starnav.model.entries import home_of
from starnav.model.places import address, current
from starnav.render import DARK, PRINT, index
from starnav.render.viewport import bounds_of, corners
from starnav.render.ways import layered_ways
from starnav.rules import book_of
from starnav.rules.checking import MAX_WAYS
from starnav.ui.core import memory
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import LEFT, MainWindow
from starnav.ui.view.heights import install_heights
from starnav.ui.view.layers import layers_panel
from starnav.ui.widgets.basic import label

LAYERS = {
    "Ground": {
        "grid": "Grid",
        "hex_numbers": "Hex numbers",
        "sectors": "Sectors and subsectors",
        "backdrop": "Background images",
    },
    "Regions": {"territories": "Territories", "hazards": "Hazards"},
    "Stars": {
        "names": "Star names",
        "worlds": "Worlds, ports and bases",
        "zones": "Zones",
        "lanes": "Lanes",
        "labels": "Labels",
    },
    "Travel": {"routes": "Routes", "ships": "Ships", "trail": "Voyage trail"},
}
# Menus are made once, so each place in a rulebook's list of ways has a switch, which takes that way's name.
_WAY_PLACES = range(1, MAX_WAYS)


def _install_zoom(window: MainWindow) -> None:
    canvas, session = window.canvas, window.session

    def to_selection() -> None:
        shown, sight, points = session.shown, canvas.sight, list[tuple[float, float]]()
        for record in (shown.get(home_of(shown.entries, key)) for key in session.selection):
            if isinstance(record, Star):
                points.append(sight.project(record.x, record.y, record.z))
            elif isinstance(record, Lane):
                points += [sight.project(end.x, end.y, end.z) for end in shown.parents(record)]
            elif isinstance(record, Region | Label | Backdrop):
                points += [sight.project(*corner) for corner in corners(index.feature_bounds(record))]
        if points:
            canvas.fit(bounds_of(points, canvas.scene.spacing))
        elif canvas.scene.route:
            canvas.fit_route()
        else:
            session.notify("Select something, or plan a route, to zoom to it.")

    def to_ship() -> None:
        if place := session.shown.ship.place:
            place = current(session.shown, place)
            canvas.centre_on(place.x, place.y, max(canvas.view.scale, 48 / canvas.scene.spacing), place.z)
        else:
            session.notify("The ship is not on the map yet.")

    for key, text, run, shortcut, icon in (
        ("zoom_in", "Zoom in", partial(canvas.zoom, 1.5), "Ctrl++ Ctrl+=", "magnify-plus-outline"),
        ("zoom_out", "Zoom out", partial(canvas.zoom, 1 / 1.5), "Ctrl+-", "magnify-minus-outline"),
        ("zoom_fit", "Show the whole map", canvas.fit, "Ctrl+0", "fit-to-screen-outline"),
        ("zoom_selection", "Zoom to the selection or route", to_selection, "Ctrl+9", ""),
        ("zoom_ship", "Go to the ship", to_ship, "Ctrl+Home", "crosshairs-gps"),
    ):
        window.add_command(
            Command(key, text, "View", run, shortcut, icon, 10, toolbar=key in ("zoom_fit", "zoom_ship"))
        )


def _install_layers(window: MainWindow) -> None:
    canvas, session = window.canvas, window.session

    def switch(name: str, on: bool) -> None:
        if getattr(canvas.layers, name) != on:
            change: dict[str, Any] = {name: on}
            canvas.layers = replace(canvas.layers, **change)

    def switch_way(place: int, on: bool) -> None:
        off = canvas.layers.ways_off
        if (place in off) == on:
            canvas.layers = replace(canvas.layers, ways_off=off ^ {place})

    def use_print(on: bool) -> None:
        canvas.chart_style = PRINT if on else DARK

    groups = {
        "Chart": [
            window.add_switch(
                Command("print_style", "Print style", "View", use_print, group=20), default=False
            ),
            window.add_switch(
                Command("legend", "Legend", "View", canvas.show_legend, "", "map-legend", 20, toolbar=True),
                default=False,
            ),
        ]
    }

    def layer(key: str, text: str, run: Callable[[bool], None]) -> QAction:
        return window.add_switch(Command(f"layer_{key}", text, "View/Show", run, group=20), default=True)

    for title, layers in LAYERS.items():
        groups[title] = [layer(name, text, partial(switch, name)) for name, text in layers.items()]
        if "hazards" in layers:
            groups[title] += [
                layer(f"way_{at}", "Way to travel", partial(switch_way, at)) for at in _WAY_PLACES
            ]

    def panel() -> QWidget:
        from starnav.ui.view.colouring import ColourBox

        return layers_panel(groups, ColourBox(window))

    def choose_colours() -> None:
        if box := window.show_panel("layers").findChild(QComboBox):
            box.setFocus()
            box.showPopup()

    def recall_colours() -> None:
        words = memory.recall(session.document.path, "colour_by", str) or ""
        if canvas.layers.colour_by != words:
            canvas.layers = replace(canvas.layers, colour_by=words)

    window.add_panel("layers", "Layers", "layers-outline", panel, LEFT, "Ctrl+Shift+L")
    window.add_command(Command("colour_by", "Colour by…", "View", choose_colours, group=20))
    session.opened.connect(recall_colours)
    recall_colours()

    def offer_those_in_use() -> None:
        for name in ("hex_numbers", "sectors"):
            window.commands[f"layer_{name}"].setVisible(session.campaign.is_hex)
        settings = session.campaign.settings
        names = {at: book_of(settings).ways[space].name for space, at in layered_ways(settings).items()}
        for place in _WAY_PLACES:
            action = window.commands[f"layer_way_{place}"]
            action.setVisible(place in names)
            if place in names:
                action.setText(names[place].replace("&", "&&"))

    def offer_worlds() -> None:
        window.commands["layer_worlds"].setVisible(canvas.scene.holds_worlds)

    session.changed.connect(offer_those_in_use)
    offer_those_in_use()
    window.commands["layer_worlds"].setVisible(False)
    canvas.when_ready(offer_worlds)


def _install_position(window: MainWindow) -> None:
    position = label()
    position.setObjectName("position")
    position.setContentsMargins(0, 0, 16, 0)
    window.statusBar().insertPermanentWidget(1, position)

    def show() -> None:
        shown, pointer = window.session.shown, window.canvas.pointer
        star = window.canvas.star_at(pointer) if window.canvas.sight.tilt else None
        where = address(shown, star or Place(x=pointer.x, y=pointer.y, z=window.canvas.sight.level))
        position.setText(f"Hex {where}" if shown.is_hex else f"{where} {shown.settings.unit}")

    window.canvas.pointer_moved.connect(show)
    window.session.changed.connect(lambda change: position.setText(position.text() if change else ""))


def install(window: MainWindow) -> None:
    _install_zoom(window)
    _install_layers(window)
    _install_position(window)
    install_heights(window)
