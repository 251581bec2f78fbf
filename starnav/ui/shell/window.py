"""The main window: a frame round the map, which features fill with commands, tools and panels."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget, QToolBar, QWidget

from starnav.document import Document
from starnav.ui.core.session import Session
from starnav.ui.core.theme import icon
from starnav.ui.map.canvas import Canvas
from starnav.ui.map.tool import Pointer, Tool
from starnav.ui.shell import keys
from starnav.ui.shell.commands import MENUS, Command
from starnav.ui.shell.dock import Panel
from starnav.ui.shell.notices import Toast
from starnav.ui.widgets.basic import boxed, column, label, preferences, tip

LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
PANEL_WIDTH = {LEFT: 280, RIGHT: 370}  # more with a large font or screen


class MainWindow(QMainWindow):
    files_dropped = Signal(list)  # of Paths
    tool_changed = Signal(str)

    def __init__(self, document: Document, features: Iterable[Callable[["MainWindow"], None]]) -> None:
        """Each of `features` is called once, to add its commands, tools and panels."""
        super().__init__()
        self.session = Session(document, self)
        self.canvas = Canvas(self.session)
        self.above_map = column()
        layout = column(self.above_map, self.canvas)
        layout.setSpacing(0)
        layout.setStretch(1, 1)
        self.setCentralWidget(boxed(layout))
        self.toast = Toast(self.session, self.canvas)
        self.commands: dict[str, QAction] = {}
        self.panels: dict[str, Panel] = {}
        self.tools: dict[str, Tool] = {}
        self.menus: dict[str, QMenu] = {name: self.menuBar().addMenu(f"&{name}") for name in MENUS}
        self.menus["Voyage"].setTitle("V&oyage")
        # Each adds its own entries to the map's context menu.
        self.context_menus: list[Callable[[QMenu, Pointer], None]] = []
        # Each may return False to keep the window open.
        self.close_checks: list[Callable[[], bool]] = []
        self._with_panels = QByteArray()  # the layout from before they were hidden
        self._declared: list[Command] = []
        self._toolbar = self._bar("Main toolbar", Qt.ToolBarArea.TopToolBarArea)
        self._toolbox = self._bar("Tools", Qt.ToolBarArea.LeftToolBarArea)
        self._tool_group = QActionGroup(self)
        self.hint = label()
        self.hint.setMinimumWidth(1)
        self.statusBar().addWidget(self.hint, 1)
        self.setAcceptDrops(True)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setTabPosition(LEFT, QTabWidget.TabPosition.West)  # there are too many to name in a row
        self.canvas.context_requested.connect(self._context_menu)
        for install in features:
            install(self)
        self._fill_menus()
        self.resize(1280, 720)
        self._restore_layout()
        if self.tools:
            self.use_tool(next(iter(self.tools)))
        self.canvas.setFocus()

    def _bar(self, name: str, area: Qt.ToolBarArea) -> QToolBar:
        bar = QToolBar(name, self)
        bar.setObjectName(name)
        bar.setMovable(False)
        bar.setIconSize(QSize(22, 22))
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(area, bar)
        return bar

    def add_command(self, command: Command) -> QAction:
        action = QAction(command.text, self)
        action.setCheckable(command.checkable)
        action.setShortcuts([QKeySequence(each) for each in keys.for_command(command.key, command.shortcut)])
        if command.icon:
            action.setIcon(icon(command.icon))
        self.commands[command.key] = action
        shortcut = self.keys_for(command.key)
        action.setToolTip(tip(action.iconText() + (f" ({shortcut})" if shortcut else "")))

        def run() -> None:
            with self.session.reporting():
                command.run(*([action.isChecked()] if command.checkable else []))

        action.triggered.connect(run)
        self._declared.append(command)
        return action

    def keys_for(self, key: str) -> str:
        """A command's shortcut as this system writes it, for hints. Empty if it has none."""
        return self.commands[key].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def add_switch(self, command: Command, *, default: bool) -> QAction:
        """A checkable command that starts as it was last left."""
        key = f"view/{command.key}"

        def switch(on: bool) -> None:
            preferences().setValue(key, on)
            command.run(on)

        action = self.add_command(replace(command, run=switch, checkable=True))
        action.setChecked(bool(preferences().value(key, default, bool)))
        if action.isChecked() or default:
            command.run(action.isChecked())
        return action

    def submenu(self, path: str) -> QMenu:
        if path not in self.menus:
            self.menus[path] = QMenu(path.partition("/")[2], self)
        return self.menus[path]

    def add_list_menu(self, path: str, fill: Callable[[QMenu], None], group: int = 50) -> None:
        """A submenu that `fill` makes afresh each time it opens."""
        self.add_command(Command(path, "", path, lambda: None, group=group))
        menu = self.submenu(path)
        menu.aboutToShow.connect(lambda: fill(menu))

    def _fill_menus(self) -> None:
        self.add_command(Command("reset_layout", "Reset the layout", "View", self.reset_layout, group=99))
        self.add_command(
            Command("map_only", "Hide or show the panels", "View", self._toggle_panels, "F10", group=99)
        )
        last_group: dict[QWidget, object] = {}

        def put(holder: QMenu | QToolBar, action: QAction, group: object) -> None:
            if last_group.setdefault(holder, group) != group:
                holder.addSeparator()
            last_group[holder] = group
            if action not in holder.actions():
                holder.addAction(action)

        for command in sorted(self._declared, key=lambda c: (MENUS.index(c.menu.split("/")[0]), c.group)):
            action, menu, top = (
                self.commands[command.key],
                self.submenu(command.menu),
                command.menu.split("/")[0],
            )
            put(menu, action, command.group)
            if top != command.menu:
                put(self.menus[top], menu.menuAction(), command.group)
            if command.toolbar:
                put(self._toolbar, action, top)

    def add_tool(self, tool: Tool) -> None:
        """The first tool added is the one that the window opens with."""
        self.tools[tool.key] = tool
        use = partial(self.use_tool, tool.key)
        action = self.add_command(
            Command(f"tool_{tool.key}", tool.name, "Tools", use, tool.shortcut, tool.icon, 10)
        )
        action.setCheckable(True)
        self._tool_group.addAction(action)
        self._toolbox.addAction(action)

    def use_tool(self, key: str) -> None:
        self.commands[f"tool_{key}"].setChecked(True)
        self.hint.setText(keys.in_local_words(self.tools[key].hint))
        self.canvas.set_tool(self.tools[key])
        self.canvas.setFocus()
        self.tool_changed.emit(key)

    def add_panel(
        self,
        key: str,
        title: str,
        icon_name: str,
        build: Callable[[], QWidget],
        side: Qt.DockWidgetArea = RIGHT,
        shortcut: str = "",
    ) -> Panel:
        """Panels on the right start as tabs. Those on the left start hidden, to leave the map room."""
        panel = self.panels[key] = Panel(key, title, build, self)
        panel.setProperty("side", side)
        if side == RIGHT:  # its tab names it already, and at 720 pixels every row counts
            panel.setTitleBarWidget(QWidget())
        toggle = partial(self._toggle_panel, key)
        self.add_command(
            Command(f"panel_{key}", title, "View", toggle, shortcut, icon_name, 80, toolbar=side == LEFT)
        )
        return panel

    def show_panel(self, key: str) -> QWidget:
        panel = self.panels[key]
        content = panel.content
        if all(each.isHidden() for each in self.panels.values()):
            self._toggle_panels()
        if panel.isHidden():
            panel.show()
            self._widen(panel)
        panel.raise_()
        return content

    def _widen(self, panel: Panel) -> None:
        scale = max(1, self.fontInfo().pixelSize() / 12, min(self.screen().size().width() / 1600, 1.2))
        width = round(PANEL_WIDTH.get(self.dockWidgetArea(panel), 300) * scale)
        self.resizeDocks([panel], [width], Qt.Orientation.Horizontal)

    def _toggle_panel(self, key: str) -> None:
        if self.panels[key].in_view and self.dockWidgetArea(self.panels[key]) == LEFT:
            self.panels[key].hide()
        else:
            self.show_panel(key).setFocus()

    def _toggle_panels(self) -> None:
        if shown := [panel for panel in self.panels.values() if not panel.isHidden()]:
            self._with_panels = self.saveState()
            for panel in shown:
                panel.hide()
        elif not self.restoreState(self._with_panels):
            self.reset_layout()

    def reset_layout(self) -> None:
        first: dict[Qt.DockWidgetArea, Panel] = {}
        for panel in self.panels.values():
            panel.hide()  # or for a moment they would stand one above another, and stretch the window
        for panel in self.panels.values():
            side = panel.property("side")
            panel.setFloating(False)
            self.addDockWidget(side, panel)
            if first.setdefault(side, panel) is not panel:
                self.tabifyDockWidget(first[side], panel)
        for panel in self.panels.values():
            panel.setVisible(panel.property("side") == RIGHT)
        for panel in first.values():
            panel.raise_()
            self._widen(panel)

    def _restore_layout(self) -> None:
        self.reset_layout()
        saved = preferences()
        if saved.contains("layout"):
            self.restoreGeometry(saved.value("geometry"))
            self.restoreState(saved.value("layout"))

    def _context_menu(self, pointer: Pointer, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for add_entries in self.context_menus:
            add_entries(menu, pointer)
            menu.addSeparator()
        menu.popup(at)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def commit_typing(self) -> None:
        """Store whatever is being typed, in this window or in one of its dialogs."""
        self.canvas.setFocus()
        self.session.typing_ended.emit()

    def may_leave(self) -> bool:
        """Whether the open campaign can be closed without losing anything."""
        self.commit_typing()
        return all(check() for check in self.close_checks)

    def dropEvent(self, event: QDropEvent) -> None:
        self.files_dropped.emit([Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_leave():
            event.ignore()
            return
        saved = preferences()
        saved.setValue("geometry", self.saveGeometry())
        saved.setValue("layout", self.saveState())
        self.session.close()
