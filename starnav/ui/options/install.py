"""The command that opens the campaign's options."""

from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def install(window: MainWindow) -> None:
    def show() -> None:
        from starnav.ui.options.dialog import OptionsDialog

        show_once(window, OptionsDialog, window)

    window.add_command(Command("options", "Campaign options…", "Edit", show, "Ctrl+,", "cog-outline", 90))
