"""Starting and ending the program."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from starnav.document import Document
from starnav.errors import StarnavError
from starnav.paths import RESOURCES
from starnav.store.header import is_store
from starnav.ui.core import jobs
from starnav.ui.core.interpreter import favour_window
from starnav.ui.core.theme import apply_theme
from starnav.ui.files import opening
from starnav.ui.files.ending import Ending
from starnav.ui.files.welcome import Welcome
from starnav.ui.shell.campaigns import new_document
from starnav.ui.shell.crashes import CrashReporter
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import preferences

# Folders of starnav.ui, in the order in which their panels and tools appear.
FEATURES = (
    "files",
    "history",
    "route",
    "voyage",
    "encounters",
    "exploration",
    "editor",
    "places",
    "ships",
    "calendar",
    "options",
    "rulebook",
    "view",
    "players",
    "importing",
    "exporting",
    "sharing",
    "generating",
    "battle",
    "help",
)


def build_window(document: Document, features: Iterable[str] = FEATURES) -> MainWindow:
    window = MainWindow(document, [import_module(f"starnav.ui.{name}.install").install for name in features])
    favour_window(window)
    return window


def launch(path: Path | None) -> MainWindow:
    """Show the given map; or else the last campaign; or else a copy of the first sample."""
    to_import = path if path and not is_store(path) else None
    last = opening.recent()[:1]
    document, failure = None, None
    for candidate in dict.fromkeys([path, *last] if path and not to_import else last):
        try:
            document = opening.open_document(None, candidate)
            break
        except StarnavError as error:
            failure = failure or (candidate, error)
    window = build_window(document or _sample_copy())
    if not preferences().contains("geometry"):
        # 1280x720 plus a frame overflows a small screen.
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    if failure:
        opening.report_unopened(window, *failure)
    elif not document and not to_import:
        Welcome(window)
    if to_import:
        opening.open_paths(window, [to_import])
    return window


def _sample_copy() -> Document:
    campaign = opening.SAMPLES[0].load()
    try:
        return new_document(None, campaign)
    except (StarnavError, OSError) as error:  # with no room on the disk the GM can still play
        document = Document(campaign)
        document.trouble = str(error)
        return document


class _FileOpener(QObject):
    """macOS sends a double-clicked file as an event, not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            opening.open_paths(self._window, [Path(event.file())])
        return False


def application() -> QApplication:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("starnav")
    app.setDesktopFileName("starnav")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "starnav.svg")))
    apply_theme(app)
    return app


def run(path: Path | None) -> int:
    app = application()
    window = launch(path)
    CrashReporter(window)
    Ending(window).watch(app)
    if sys.platform == "darwin":
        app.installEventFilter(_FileOpener(window))
    status = app.exec()
    jobs.stop_all()
    return status
