"""Controls that forms and the tools' options share."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSizePolicy

from starnav.model.words import signed

MIXED: Any = object()  # in place of a value, where the records on show have several
SEVERAL = "(several)"
PENALTIES = {penalty: signed(penalty) for penalty in range(0, -11, -1)}


class Picker(QComboBox):
    """A choice among values, each with its text."""

    def __init__(self, name: str, choices: Mapping[Any, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self._fill(choices)

    def _fill(self, choices: Mapping[Any, str]) -> None:
        for value, text in choices.items():
            self.addItem(text, value)

    def offer(self, choices: Mapping[Any, str], chosen: object) -> None:
        """Replace the choices. These may be users' names, so the box does not grow to fit them."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.clear()
        self._fill(choices)
        self.choose(chosen)

    def choose(self, value: object) -> None:
        """A value that is not on offer leaves nothing chosen."""
        matches = (index for index in range(self.count()) if self.itemData(index) == value)
        self.setCurrentIndex(next(matches, -1))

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
    _MOST_LINES = 16  # that it grows to before it scrolls

    def set_lines(self, lines: int, *, grows: bool) -> None:
        self._least = lines
        if grows:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self.document().documentLayout().documentSizeChanged.connect(self._grow)
            self._grow()
        else:
            self.setFixedHeight(self._height_of(lines))

    def _height_of(self, lines: int) -> int:
        return lines * self.fontMetrics().lineSpacing() + 12

    def _grow(self) -> None:
        lines = round(self.document().size().height())  # this layout counts in lines
        self.setMinimumHeight(self._height_of(max(self._least, min(lines + 1, self._MOST_LINES))))

    def sizeHint(self) -> QSize:
        usual = super().sizeHint()
        return QSize(usual.width(), self.minimumHeight() or usual.height())

    def event(self, event: QEvent) -> bool:
        return (not _claims_undo(event) or self.document().isUndoAvailable()) and super().event(event)


def select_on_click(box: QLineEdit | QAbstractSpinBox, event: QFocusEvent) -> bool:
    """If a click gave it the focus, select all of its text, so that typing replaces that."""
    clicked = event.reason() == Qt.FocusReason.MouseFocusReason
    if clicked:
        QTimer.singleShot(0, box, box.selectAll)  # after the click has placed the cursor
    return clicked
