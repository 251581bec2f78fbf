"""The Help menu."""

from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def install(window: MainWindow) -> None:
    def show(kind: str) -> None:
        from starnav.ui.help import dialogs

        show_once(window, getattr(dialogs, kind), window)

    window.add_command(
        Command("manual", "Manual", "Help", lambda: show("Manual"), "F1", "help-circle-outline", 10)
    )
    window.add_command(
        Command("shortcuts", "Keyboard shortcuts", "Help", lambda: show("Shortcuts"), "Ctrl+/", group=10)
    )
    window.add_command(Command("about", "About starnav", "Help", lambda: show("About"), group=90))
