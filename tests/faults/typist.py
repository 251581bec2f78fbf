"""The real program, with someone typing in it. It says "typed", and then waits to be ended."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit

from starnav.ui import app
from starnav.ui.editor.inspector import Inspector
from starnav.ui.editor.naming import NameBox, rename
from starnav.ui.widgets import record_form


def type_in(window, where):
    dialog = QDialog(window)
    if where == "map":
        rename(window, window.session.campaign.stars["a"])
        widget = window.findChild(NameBox)
    elif where == "dialog":
        widget = QLineEdit(dialog)
    else:
        window.session.select(["a"])
        window.show_panel("inspector")
        form = window.findChild(Inspector).form
        while form.ids != {"a"}:
            QTest.qWait(10)
        widget = form.widget(where)
    QTest.keyClicks(widget, "Half a thou")
    QTimer.singleShot(0, lambda: print("typed", flush=True))
    if where == "dialog":
        dialog.exec()


def main(path, where):
    def launch(path, launch=app.launch):
        window = launch(path)
        QTimer.singleShot(200, lambda: type_in(window, where))
        return window

    record_form.TYPING_PAUSE_MS = 10**8
    app.launch = launch
    app.run(Path(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
