"""The frame and tab which say that the map is not the GM's own map of today."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from starnav.render.styles import pen, tint
from starnav.render.text import draw_centred, ems
from starnav.ui.core import theme

_HEIGHT, _LETTERS = 24, 12


def paint_banner(
    painter: QPainter, area: QRect, text: str, color: str, *, dashed: bool = False, line: int = 0
) -> None:
    """`line` is the number of banners above this one."""
    width = ems(text, bold=True) * _LETTERS + 32
    tab = QRectF((area.width() - width) / 2, line * _HEIGHT, width, _HEIGHT)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(color, 6, 1, (3, 3) if dashed else ()))
    painter.drawRect(area)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(color))
    painter.drawRoundedRect(tab if line else tab.adjusted(0, -4, 0, 0), 4, 4)
    draw_centred(painter, QPointF(tab.center()), text, _LETTERS, tint(theme.BASE), bold=True)
