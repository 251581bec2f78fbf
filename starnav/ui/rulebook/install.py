"""The command that opens the rulebook's editor. Players never see it: comments can hold secrets."""

from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def install(window: MainWindow) -> None:
    def show() -> None:
        from starnav.ui.rulebook.dialog import RulebookDialog

        show_once(window, RulebookDialog, window)

    action = window.add_command(
        Command("house_rules", "House rules…", "Edit", show, "", "book-edit-outline", 90)
    )
    window.session.changed.connect(lambda: action.setEnabled(not window.session.as_players))
