"""The bundled font, and measuring, fitting and drawing text in it, for the chart and the page alike."""

import sys
import threading
from collections.abc import Iterable
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QTextLayout,
    QTextOption,
)

from starnav.model.direction import left_to_right
from starnav.paths import RESOURCES

FAMILY = "DejaVu Sans"
_MEASURED_AT = 64


def ensure_gui() -> None:
    """Make Qt ready to paint: an offscreen application where there is none, and the bundled font."""
    if not QGuiApplication.instance():
        from PySide6.QtWidgets import QApplication

        QApplication([sys.argv[0], "-platform", "offscreen"])
    _load_fonts()


@cache
def _load_fonts() -> None:
    for path in sorted((RESOURCES / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))


class _Fonts(threading.local):
    """Qt's font engines belong to the thread that made them."""

    def __init__(self) -> None:
        self.made: dict[tuple[int, bool], tuple[QFont, QFontMetricsF]] = {}

    def __call__(self, size: int, *, bold: bool) -> tuple[QFont, QFontMetricsF]:
        if (size, bold) not in self.made:
            ensure_gui()
            made = QFont(FAMILY)
            made.setPixelSize(size)
            made.setBold(bold)
            made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            made.setFeature(QFont.Tag("liga"), 0)  # so that a PDF can be searched for "fi"
            self.made[size, bold] = made, QFontMetricsF(made)
        return self.made[size, bold]


_fonts = _Fonts()


def font(size: int, *, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that text takes the same room on every device."""
    return _fonts(size, bold=bold)[0]


def text_width(text: str, size: int, *, bold: bool = False) -> float:
    return _fonts(size, bold=bold)[1].horizontalAdvance(text)


@cache
def has_glyph(letter: str) -> bool:
    """In the bundled font, or in any that Qt falls back on."""
    layout = QTextLayout(letter, font(_MEASURED_AT))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


def elided_text(line: str, size: int, width: float, *, bold: bool = False) -> str:
    return _fonts(size, bold=bold)[1].elidedText(line, Qt.TextElideMode.ElideRight, width)


def wrapped_text(paragraph: str, size: int, width: float, *, bold: bool = False) -> list[str]:
    if text_width(paragraph, size, bold=bold) <= width:
        return [paragraph]
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(paragraph, font(size, bold=bold))
    layout.setTextOption(option)
    units = paragraph.encode("utf-16-le")  # Qt counts in these
    lines = []
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start = 2 * line.textStart()
        lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").strip())
    layout.endLayout()
    return lines


@lru_cache(20_000)
def ems(text: str, *, bold: bool = False) -> float:
    """The width of text at size 1."""
    return text_width(text, _MEASURED_AT, bold=bold) / _MEASURED_AT


def draw_text(
    painter: QPainter, x: float, y: float, text: str, size: float, color: QColor, *, bold: bool = False
) -> None:
    """One line, from x, with the middle of its small letters' line at y."""
    painter.setPen(color)
    if size == int(size) and size <= _MEASURED_AT:
        painter.setFont(font(int(size), bold=bold))
        painter.drawText(QPointF(x, y + 0.35 * size), left_to_right(text))
        return
    painter.save()  # a font's size in pixels is a whole number
    painter.translate(x, y)
    painter.scale(size / _MEASURED_AT, size / _MEASURED_AT)
    draw_text(painter, 0, 0, text, _MEASURED_AT, color, bold=bold)
    painter.restore()


def draw_figures(
    painter: QPainter, items: Iterable[tuple[float, float, str]], size: int, color: QColor
) -> None:
    """Many at once, each placed as by `draw_text`."""
    painter.setPen(color)
    painter.setFont(font(size))
    for x, y, text in items:
        painter.drawText(QPointF(x, y + 0.35 * size), text)


def draw_centred(
    painter: QPainter, at: QPointF, text: str, size: float, color: QColor, *, bold: bool = False
) -> None:
    draw_text(painter, at.x() - ems(text, bold=bold) * size / 2, at.y(), text, size, color, bold=bold)


def shortened(text: str, most: float, *, bold: bool = False) -> str:
    """On one line, and at most `most` ems wide."""
    text = " ".join(text[:200].split())
    if ems(text, bold=bold) <= most:
        return text
    return elided_text(text, _MEASURED_AT, most * _MEASURED_AT, bold=bold)
