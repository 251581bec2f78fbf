from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter

from starnav.ui.core import theme


def paint_card_frame(painter: QPainter, rect: QRect, *, chosen: bool, lit: bool = False) -> None:
    """The outline and ground of a route's card. It is `lit` under the mouse, or with the focus."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(theme.ACCENT if chosen else theme.MUTED if lit else theme.BORDER))
    painter.setBrush(QColor(theme.SELECTED).darker(135) if chosen else QColor(theme.RAISED).darker(115))
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
