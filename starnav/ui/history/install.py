"""Undo, redo, and the list of named steps."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from starnav.ui.core import theme
from starnav.ui.core.session import Session
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import LEFT, MainWindow
from starnav.ui.widgets.basic import literal, set_row_count, tip


def _step_names(session: Session) -> list[str]:
    # A step's name can hold a secret, such as "Move Pirate Den".
    history = session.document.history
    return [f"step {n + 1}" if session.as_players else step.label for n, step in enumerate(history)]


class HistoryPanel(QListWidget):
    """Row n is the campaign after n steps. Choosing a row goes there."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setUniformItemSizes(True)
        self.setAccessibleName("History")
        self.itemClicked.connect(self._go)
        self.itemActivated.connect(self._go)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        names, position = ["As opened", *_step_names(self._session)], self._session.document.position
        set_row_count(self, len(names))
        for line, name in enumerate(names):
            item = self.item(line)
            item.setText(name)
            item.setForeground(QColor(theme.TEXT if line <= position else theme.DISABLED))
        self.setCurrentRow(position)

    def _go(self, item: QListWidgetItem) -> None:
        session, wanted = self._session, self.row(item)
        while session.document.position > wanted and session.undo():
            pass
        while session.document.position < wanted and session.redo():
            pass


def install(window: MainWindow) -> None:
    session = window.session
    undo = window.add_command(
        Command("undo", "Undo", "Edit", session.undo, "Ctrl+Z", "undo", 1, toolbar=True)
    )
    redo = window.add_command(
        Command("redo", "Redo", "Edit", session.redo, "Ctrl+Shift+Z Ctrl+Y", "redo", 1, toolbar=True)
    )
    window.add_panel("history", "History", "history", lambda: HistoryPanel(session), LEFT, "Ctrl+H")

    def name_steps() -> None:
        names, position = _step_names(session), session.document.position
        for action, verb, step in ((undo, "Undo", position - 1), (redo, "Redo", position)):
            action.setEnabled(0 <= step < len(names))
            text = f"{verb}: {names[step]}" if action.isEnabled() else verb
            action.setText(literal(text))
            action.setToolTip(tip(f"{text} ({window.keys_for(verb.lower())})"))

    session.changed.connect(name_steps)
    name_steps()
