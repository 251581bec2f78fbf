"""Controls that forms and the tools' options share."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit

from starnav.model.words import signed

PENALTIES = {penalty: signed(penalty) for penalty in range(0, -11, -1)}


class Picker(QComboBox):
    """A choice among values, each with its text."""

    def __init__(self, name: str, choices: Mapping[Any, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        for value, text in choices.items():
            self.addItem(text, value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not edit the map


def _claims_undo(event: QEvent) -> bool:
    """Qt's text boxes keep the Undo key even with no typing to undo, when it is meant for the map."""
    overriding = event.type() == QEvent.Type.ShortcutOverride
    return overriding and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)


class TextLine(QLineEdit):
    def event(self, event: QEvent) -> bool:
        return (not _claims_undo(event) or self.isUndoAvailable()) and super().event(event)


class TextBox(QPlainTextEdit):
    def event(self, event: QEvent) -> bool:
        return (not _claims_undo(event) or self.document().isUndoAvailable()) and super().event(event)
