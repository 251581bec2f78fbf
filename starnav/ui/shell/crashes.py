"""Unexpected exceptions: logged, shown, and survived."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

from starnav.errors import Cancelled, StarnavError
from starnav.ui.shell import fault_log
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import button, column, label, row


class CrashDialog(QDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("Something went wrong")
        self.details = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.where = label(role="muted", wrap=True)
        self.copy = button(
            "Copy the details", lambda: QApplication.clipboard().setText(self.details.toPlainText())
        )
        intro = "starnav hit a fault of its own. Your finished edits are safe, and you can go on working."
        buttons = row(self.copy, None, button("Go on", self.accept, primary=True))
        self.setLayout(column(label(intro, wrap=True), self.details, self.where, buttons, margin=12))
        self.resize(640, 380)


class CrashReporter(QObject):
    """Takes over `sys.excepthook`, which PySide calls for an exception in any slot or event handler."""

    _caught = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        self.dialog: CrashDialog | None = None
        # Queued, since the fault may have struck in the middle of painting.
        self._caught.connect(self._report, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._hook

    def _hook(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            self._window.close()
        elif not isinstance(error, Cancelled):
            self._caught.emit(error)

    def _report(self, error: BaseException) -> None:
        if isinstance(error, StarnavError):
            self._window.session.notify(str(error), error=True)
            return
        trace = "".join(traceback.format_exception(error))
        if trace in self._seen:  # a fault in painting recurs with every frame
            self._window.statusBar().showMessage("The same fault happened again.", 3000)
            return
        self._seen.add(trace)
        self.dialog = self.dialog or CrashDialog(self._window)
        self.dialog.where.setText(fault_log.record(error))
        self.dialog.details.appendPlainText(fault_log.details(error))
        self.dialog.show()
