"""What the canvas asks of a tool."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter


class Pointer(NamedTuple):
    x: float  # parsecs. In a turned view, of the spot on the plane
    y: float
    at: QPointF  # widget pixels
    down: bool  # the left button
    modifiers: Qt.KeyboardModifier

    @property
    def shift(self) -> bool:
        return bool(self.modifiers & Qt.KeyboardModifier.ShiftModifier)


class Tool:
    """A tool previews its gesture in `paint`, and submits one Change when the gesture ends."""

    key = ""
    name = ""
    icon = ""
    shortcut = ""
    hint = ""
    cursor = Qt.CursorShape.CrossCursor

    def activate(self) -> None:
        """It has become the current tool."""

    def deactivate(self) -> None:
        self.cancel()

    def press(self, pointer: Pointer) -> bool:
        """The left button went down. Return False to let a drag pan the map; a click still gets `release`."""
        return False

    def move(self, pointer: Pointer) -> None:
        """The pointer moved, with or without the button."""

    def release(self, pointer: Pointer) -> None:
        """The left button came up, and not at the end of a pan."""

    def double_click(self, pointer: Pointer) -> None:
        """It comes in place of the second press."""

    def leave(self) -> None:
        """The pointer left the map."""

    def key_press(self, event: QKeyEvent) -> bool:
        """Return True if the key was used."""
        return False

    def cancel(self) -> None:
        """Escape: drop the gesture under way."""

    def paint(self, painter: QPainter) -> None:
        """Draw the preview over the chart, in widget pixels."""
