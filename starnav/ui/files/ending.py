"""Losing nothing when the system ends the program: a signal, or the user logging out."""

import signal
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPlainTextEdit, QWidget

from starnav.errors import StarnavError
from starnav.files import unused_path
from starnav.paths import user_folder
from starnav.store.backups import keep_text
from starnav.store.header import SUFFIX
from starnav.ui.core import jobs
from starnav.ui.shell.window import MainWindow

_SIGNALS = ("SIGTERM", "SIGHUP", "SIGINT", "SIGBREAK")
_RETRY_MS = 50


def _typed_in(dialog: QWidget) -> list[str]:
    lines = [line.text() for line in dialog.findChildren(QLineEdit) if line.isModified()]
    boxes = [box for box in dialog.findChildren(QPlainTextEdit) if box.document().isUndoAvailable()]
    return list(filter(None, lines + [box.toPlainText() for box in boxes]))


class Ending(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def watch(self, app: QApplication) -> None:
        # Python hears a signal only when it next runs, which the session's timer sees to.
        for name in _SIGNALS:
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda number, _: self._end_soon(number))
        app.commitDataRequest.connect(self.keep_everything, Qt.ConnectionType.DirectConnection)

    def keep_everything(self) -> None:
        """Asks nothing, and leaves the window usable: a logout may be called off."""
        document = self._window.session.document
        self._window.commit_typing()
        self._window.session.sync()
        document.back_up()
        with suppress(StarnavError, OSError):  # nobody is left to tell
            if not document.path:
                name = document.campaign.settings.name
                document.save_copy(unused_path(user_folder("campaigns"), name, SUFFIX))
            for dialog in QApplication.topLevelWidgets():
                # What waits for a dialog's OK is not an edit yet.
                if isinstance(dialog, QDialog) and dialog.isVisible() and (typed := _typed_in(dialog)):
                    keep_text(document.path, dialog.windowTitle(), "\n".join(typed))

    def _end_soon(self, number: int) -> None:
        """A handler runs between any two lines of Python, so the work waits for the event loop."""
        QTimer.singleShot(_RETRY_MS, self, partial(self._end, number))

    def _end(self, number: int) -> None:
        if self._window.session.writing:
            self._end_soon(number)
            return
        try:
            self.keep_everything()
            jobs.stop_all()
            self._window.session.close()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
