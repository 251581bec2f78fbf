"""The Share command. All else is built when it is first used."""

from functools import cache
from typing import TYPE_CHECKING

from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once

if TYPE_CHECKING:
    from starnav.ui.sharing.control import ShareControl


def install(window: MainWindow) -> None:
    @cache
    def control() -> "ShareControl":
        from starnav.ui.sharing.bar import ShareBar
        from starnav.ui.sharing.control import ShareControl
        from starnav.ui.sharing.pings import Pings

        made = ShareControl(window)
        ShareBar(made, Pings(made))
        return made

    def show() -> None:
        from starnav.ui.sharing.dialog import ShareDialog

        show_once(window, ShareDialog, control())

    window.add_command(Command("share", "Share with players…", "File", show, "", "qrcode", 40, toolbar=True))
