"""The box in which a real throw is typed."""

from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator

from starnav.ui.widgets.controls import TextLine


class Span(Protocol):
    """The totals that some dice can give."""

    @property
    def low(self) -> int: ...

    @property
    def high(self) -> int: ...


class DieBox(TextLine):
    def __init__(self, take: Callable[[int], bool], empty: Callable[[], object] = lambda: None) -> None:
        """Enter hands the total to `take`, which says whether it fits, or with none calls `empty`."""
        super().__init__()
        self._take, self._empty = take, empty
        self.setAccessibleName("The total that was thrown")
        self.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,7}"), self))
        self.returnPressed.connect(self._entered)

    def expect(self, dice: Span | None) -> None:
        self.setPlaceholderText(f"Type {dice.low} to {dice.high}, then Enter" if dice else "Type a total")

    def _entered(self) -> None:
        if not self.text():
            self._empty()
        elif self._take(int(self.text())):
            self.setText("")  # unlike clear(), it leaves the Undo key to the campaign
        else:
            self.selectAll()
