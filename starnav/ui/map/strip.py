from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from starnav.ui.core import theme
from starnav.ui.widgets.basic import row


class Strip(QFrame):
    """Controls that lie over the map. A tool's options start in its top left corner."""

    def __init__(self, canvas: QWidget, parts: Sequence[QWidget]) -> None:
        super().__init__(canvas)
        self.setStyleSheet(
            f"Strip {{ background: {theme.WINDOW}; border: 1px solid {theme.BORDER}; border-radius: 6px }}"
        )
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        layout = row(*parts, margin=4)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.move(8, 8)
