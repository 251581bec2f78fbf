"""The map editor: its tools, its two panels, and the Edit menu."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from starnav.model import Change, Entry, Region
from starnav.model.editing import copies, features, regions
from starnav.render.viewport import EVERYWHERE
from starnav.ui.editor import backdrop, clipboard, menus
from starnav.ui.editor.edits import flip_secrecy, on_selection, select_result, warn_of_crowding
from starnav.ui.editor.naming import rename
from starnav.ui.editor.tools.lane import LaneTool
from starnav.ui.editor.tools.region import HazardTool, TerritoryTool
from starnav.ui.editor.tools.ruler import RulerTool
from starnav.ui.editor.tools.select import SelectTool
from starnav.ui.editor.tools.star import LabelTool, StarTool
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import LEFT, RIGHT, MainWindow

_EDITING_TOOLS = (SelectTool, StarTool, LaneTool, HazardTool, TerritoryTool, LabelTool)


class _BackspaceGuard(QObject):
    """In a tool that draws point by point, Backspace means "take one back", and must not delete."""

    def eventFilter(self, canvas: Any, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() == Qt.Key.Key_Backspace
            and not event.modifiers()
            and isinstance(canvas.tool, LaneTool | HazardTool | TerritoryTool)
        ):
            event.accept()
            return True
        return False


def _inspector(window: MainWindow) -> QWidget:
    from starnav.ui.editor.inspector import Inspector

    return Inspector(window)


def _objects(window: MainWindow) -> QWidget:
    from starnav.ui.editor.objects import ObjectsPanel

    return ObjectsPanel(window)


def _find(window: MainWindow) -> None:
    panel: Any = window.show_panel("objects")
    panel.search.setFocus()
    panel.search.selectAll()


def _select_all(window: MainWindow) -> None:
    """In the list, all that the search found. On the map, all that is on show but the background."""
    panel: Any = window.panels["objects"].widget()
    if panel and panel.table.hasFocus():
        window.session.select(panel.listed())
    else:
        shown, scene = window.session.shown, window.canvas.scene
        layers = [
            getattr(shown, name) for name in ("lanes", "territories", "labels") if getattr(scene.layers, name)
        ]
        hazards = [key for key, hazard in shown.hazards.items() if scene.shows(hazard)]
        found = frozenset(chain(shown.stars, hazards, *layers))
        if scene.sight.heights:  # or Delete would take stars that are out of sight
            found = frozenset(window.canvas.features_in(EVERYWHERE)).difference(shown.backdrops)
        window.session.select(found)
    if not isinstance(window.canvas.tool, SelectTool):
        window.use_tool("select")


def _rename(window: MainWindow) -> None:
    for feature in features.picked(window.session.shown, window.session.selection):
        if isinstance(feature, Entry):  # it has no place on the map to be named in
            inspector: Any = window.show_panel("inspector")
            inspector.setFocus()
            inspector.form.widget("name").selectAll()
        else:
            rename(window, feature)


def _duplicate(window: MainWindow) -> None:
    select_result(window, on_selection(window, copies.duplicated))


def _delete(window: MainWindow) -> None:
    on_selection(window, features.deleted)


def _on_regions(window: MainWindow, edit: Callable[..., Change]) -> None:
    change = on_selection(
        window, lambda campaign, ids: edit(campaign, features.picked(campaign, ids, Region))
    )
    select_result(window, change)


def _commands(window: MainWindow) -> None:
    session, on_regions = window.session, partial(_on_regions, window)
    # Other lists have their own use for these keys, so they work on the map and in the list of objects.
    for key, text, run, shortcut, icon, group in (
        ("cut", "Cut", clipboard.cut, "Ctrl+X", "content-cut", 10),
        ("copy", "Copy", clipboard.copy, "Ctrl+C", "content-copy", 10),
        ("paste", "Paste", clipboard.paste, "Ctrl+V", "content-paste", 10),
        ("duplicate", "Duplicate", _duplicate, "Ctrl+D", "content-duplicate", 10),
        ("delete", "Delete", _delete, "Delete Backspace", "delete-outline", 10),
        ("select_all", "Select all", _select_all, "Ctrl+A", "select-all", 20),
        ("rename", "Rename", _rename, "F2", "rename-box", 30),
    ):
        action = window.add_command(Command(key, text, "Edit", partial(run, window), shortcut, icon, group))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        window.canvas.addAction(action)
    for key, text, run, shortcut, icon, group in (
        ("find", "Find…", _find, "Ctrl+F", "magnify", 20),
        ("secrecy", "Reveal or hide", flip_secrecy, "Shift+H", "eye-off-outline", 30),
        ("backdrop", "Add a background image…", backdrop.ask, "", "image-outline", 40),
    ):
        toolbar = key == "secrecy"
        window.add_command(
            Command(key, text, "Edit", partial(run, window), shortcut, icon, group, toolbar=toolbar)
        )
    for key, text, edit, icon in (
        ("merge", "Merge regions", regions.merged, "vector-union"),
        ("cut_out", "Cut the smaller out of the largest", regions.cut_out, "vector-difference"),
        ("split", "Split into its pieces", regions.split, "call-split"),
        ("to_hazard", "Turn territory into a hazard", regions.as_hazards, "alert-outline"),
    ):
        window.add_command(Command(key, text, "Edit/Regions", partial(on_regions, edit), "", icon, 30))

    def enable() -> None:
        count = len(session.selection)
        for key in ("cut", "copy", "duplicate", "delete", "secrecy", "split", "to_hazard"):
            window.commands[key].setEnabled(count > 0)
        window.commands["rename"].setEnabled(count == 1)
        for key in ("merge", "cut_out"):
            window.commands[key].setEnabled(count > 1)

    session.selection_changed.connect(enable)
    enable()


def install(window: MainWindow) -> None:
    for tool in (*_EDITING_TOOLS, RulerTool):
        window.add_tool(tool(window))
    inspector = window.add_panel(
        "inspector", "Inspector", "pencil-outline", partial(_inspector, window), RIGHT, "Ctrl+3"
    )
    window.add_panel("objects", "Everything", "format-list-bulleted", partial(_objects, window), LEFT)
    _commands(window)
    window.canvas.installEventFilter(_BackspaceGuard(window.canvas))
    window.session.submitted.connect(partial(warn_of_crowding, window))
    window.session.backdrop_requested.connect(partial(backdrop.add_file, window))
    window.context_menus.append(partial(menus.fill, window))

    def tool_changed(key: str) -> None:
        if isinstance(window.tools[key], _EDITING_TOOLS) and window.isVisible() and not inspector.isHidden():
            inspector.raise_()

    window.tool_changed.connect(tool_changed)
