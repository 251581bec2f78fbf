"""The one command that opens the encounter tables."""

from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def install(window: MainWindow) -> None:
    def open_tables() -> None:
        from starnav.ui.encounters.dialog import TablesDialog

        show_once(window, TablesDialog, window)

    command = window.add_command(
        Command("encounters", "Encounter tables…", "Voyage", open_tables, icon="table-edit", group=40)
    )
    window.session.changed.connect(lambda: command.setEnabled(not window.session.as_players))
