"""Type and rules for the printed page. Measuring gives plain data, so any thread can paint it."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from starnav.export.handout import GM_MARK, Tone
from starnav.model.direction import left_to_right
from starnav.model.lines import lines_of, one_line
from starnav.render.text import elided_text, font, text_width, wrapped_text

INK, MUTED, ACCENT, RULE, TINT = "#16202f", "#566174", "#17507f", "#b9c2cf", "#eef2f7"
WARNING, SECRET = "#a33c0c", "#7526a8"


class Face(NamedTuple):
    size: int  # pixels
    color: str = INK
    bold: bool = False


TONES: dict[Tone, Face] = {
    "plain": Face(11),
    "strong": Face(11, bold=True),
    "muted": Face(10, MUTED),
    "warning": Face(10, WARNING),
    "secret": Face(10, SECRET),
}
CAPTION = Face(9, MUTED, bold=True)
LINE = 14  # from one line of any of those to the next


def width_of(text: str, face: Face) -> float:
    return text_width(text, face.size, bold=face.bold)


def elided(text: str, face: Face, width: float) -> str:
    return elided_text(one_line(text), face.size, width, bold=face.bold)


def wrapped(text: str, face: Face, width: float) -> list[str]:
    return [line for part in lines_of(text) for line in wrapped_text(part, face.size, width, bold=face.bold)]


def write(painter: QPainter, x: float, y: float, text: str, face: Face, align: float = 0) -> None:
    """One line with its baseline at y. `align` is 0 to start at x, 0.5 to centre on it, 1 to end at it."""
    painter.setFont(font(face.size, bold=face.bold))
    painter.setPen(QColor(face.color))
    painter.drawText(QPointF(x - (align and align * width_of(text, face)), y), left_to_right(text))


def rule(painter: QPainter, x: float, y: float, width: float, color: str = RULE, weight: float = 0.6) -> None:
    painter.setPen(QPen(QColor(color), weight, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QLineF(x, y, x + width, y))


def box(painter: QPainter, rect: QRectF, *, fill: str = "", line: str = "") -> None:
    painter.setPen(QPen(QColor(line), 0.7) if line else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRect(rect)


def stamp_gm(painter: QPainter, right: float, top: float) -> None:
    """The mark of the GM's copy."""
    face = Face(10, "#ffffff", bold=True)
    width = width_of(GM_MARK, face) + 16
    box(painter, QRectF(right - width, top, width, 18), fill=SECRET)
    write(painter, right - 8, top + 13, GM_MARK, face, 1)
