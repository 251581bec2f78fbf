"""The base of every feature's tools."""

from starnav.ui.map.tool import Tool
from starnav.ui.shell.window import MainWindow


class WindowTool(Tool):
    """The canvas knows only `Tool`, so that it need not know the window."""

    def __init__(self, window: MainWindow) -> None:
        self.window, self.session, self.canvas = window, window.session, window.canvas
