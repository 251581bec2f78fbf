"""The command that opens the battle window. The rulebook says which campaigns have it."""

from PySide6.QtWidgets import QWidget

from starnav.battle.current import has_battles
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def open_battle(window: MainWindow) -> QWidget:
    from starnav.ui.battle.window import BattleWindow

    return show_once(window, BattleWindow, window)


def install(window: MainWindow) -> None:
    action = window.add_command(
        Command("panel_battle", "Battle…", "Voyage", lambda: open_battle(window), "Ctrl+B", "sword-cross", 90)
    )

    def follow() -> None:
        action.setVisible(has_battles(window.session.campaign.settings))

    window.session.changed.connect(follow)
    follow()
