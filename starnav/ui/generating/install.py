"""The New Sector command, and those that fill stars in."""

from starnav.ui.generating import filling
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def install(window: MainWindow) -> None:
    def open_dialog() -> None:
        from starnav.ui.generating.dialog import NewSector

        show_once(window, NewSector, window)

    window.add_command(
        Command("new_sector", "New random sector…", "File", open_dialog, "Ctrl+Shift+N", "creation", 10)
    )
    filling.install(window)
