"""Strips of styled text whose links work in a PDF. They hold HTML, so any thread can paint them."""

import math
import threading
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF
from PySide6.QtGui import (
    QColor,
    QPainter,
    QTextBlock,
    QTextDocument,
    QTextLine,
    QTextListFormat,
    QTextOption,
)

from starnav.export.lettering import ACCENT, INK, MUTED, SECRET, Face, write
from starnav.export.typeset import Strip
from starnav.render.text import font

_SIZE = 10
_TALLEST = 120  # a longer text is cut between its lines, so that it can run over a column
_STYLES = f"""
p, ul, ol, pre, blockquote, table {{ margin-top: 0; margin-bottom: 3px; }}
pre {{ white-space: pre-wrap; }}
blockquote {{ margin-left: 10px; margin-right: 0; }}
h4, h5, h6 {{ margin-top: 3px; margin-bottom: 1px; font-size: 10px; }}
th, td {{ padding-right: 8px; }}
a {{ color: {ACCENT}; text-decoration: none; }}
.muted {{ color: {MUTED}; }}
.small {{ font-size: 9px; }}
.name {{ font-size: 11px; font-weight: bold; }}
.place {{ font-size: 16px; font-weight: bold; color: {ACCENT}; }}
.chapter {{ font-size: 22px; font-weight: bold; }}
.secret {{ color: {SECRET}; }}
.mark {{ color: {SECRET}; font-size: 8px; font-weight: bold; }}
"""


_kept = threading.local()  # a document belongs to the thread that made it


def _blank_document() -> QTextDocument:
    document, option = QTextDocument(), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    document.setUndoRedoEnabled(False)
    document.setDefaultTextOption(option)
    document.setDefaultFont(font(_SIZE))
    document.setDefaultStyleSheet(_STYLES)
    document.setDocumentMargin(0)
    document.setIndentWidth(14)
    return document


def _document(html: str, width: float) -> QTextDocument:
    """It holds this text until the next call. A new one for each text would take four times as long."""
    if not hasattr(_kept, "document"):
        _kept.document = _blank_document()
    document: QTextDocument = _kept.document
    if document.textWidth() != width:
        document.clear()  # or the last text would be laid out again
        document.setTextWidth(width)
    document.setHtml(html)
    return document


def _lines(document: QTextDocument) -> Iterator[tuple[QTextBlock, QPointF, QTextLine]]:
    """Each with its paragraph, and where that begins."""
    block = document.begin()
    while block.isValid():
        origin, layout = document.documentLayout().blockBoundingRect(block).topLeft(), block.layout()
        yield from ((block, origin, layout.lineAt(number)) for number in range(layout.lineCount()))
        block = block.next()


def _paint(html: str, width: float, left: float, top: float, bottom: float, painter: QPainter) -> None:
    """The lines that begin between two heights. Under a clip, Qt would still put the others in a PDF."""
    document = _document(html, width)
    painter.translate(left, -top)
    painter.setPen(ink := QColor(INK))
    for block, origin, line in _lines(document):
        if top <= (y := origin.y() + line.y()) < bottom:
            line.draw(painter, origin)
            if (items := block.textList()) and not line.lineNumber():
                is_numbered = items.format().style() == QTextListFormat.Style.ListDecimal
                mark = items.itemText(block) if is_numbered else "•"
                write(painter, origin.x() + line.x() - 3, y + line.ascent(), mark, Face(_SIZE), 1)
                painter.setPen(ink)


def paint_text(html: str, width: float, painter: QPainter) -> None:
    """At the painter's origin."""
    _paint(html, width, 0, 0, math.inf, painter)


def text_strips(html: str, width: float, left: float = 0, *, whole: bool = False) -> list[Strip]:
    document = _document(html, width - left)
    height, cuts = document.size().height(), [0.0]
    if height > _TALLEST and not whole:
        for top in sorted(origin.y() + line.y() for _, origin, line in _lines(document)):
            if top - cuts[-1] > _TALLEST / 2 and height - top > 25:
                cuts.append(top)
    return [
        Strip(bottom - top, partial(_paint, html, width - left, left, top, bottom))
        for top, bottom in pairwise([*cuts, height])
    ]
