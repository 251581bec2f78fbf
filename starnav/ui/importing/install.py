"""The ways into the import dialog."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from starnav.errors import StarnavError
from starnav.ui.importing.choosing import ask_folder, ask_maps
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow


def _offer(window: MainWindow, given: Sequence[Path | str]) -> None:
    from starnav.ui.importing.dialog import ImportDialog

    window.commit_typing()
    ImportDialog(window, given).show()


def _choose(window: MainWindow) -> None:
    if paths := ask_maps(window, "Import maps"):
        _offer(window, paths)


def _choose_folder(window: MainWindow) -> None:
    if paths := ask_folder(window):
        _offer(window, paths)


def _paste(window: MainWindow) -> None:
    if not (text := QApplication.clipboard().text()).strip():
        raise StarnavError("Copy some cells first: a name with x and y, or with a hex, for each star.")
    _offer(window, [text])


def install(window: MainWindow) -> None:
    window.session.import_requested.connect(partial(_offer, window))
    choose, paste = partial(_choose, window), partial(_paste, window)
    window.add_command(Command("import", "Import…", "File", choose, "Ctrl+I", "file-import-outline", 35))
    folder = partial(_choose_folder, window)
    window.add_command(Command("import_folder", "Import a folder…", "File", folder, group=35))
    window.add_command(Command("import_cells", "Import copied cells…", "File", paste, group=35))
