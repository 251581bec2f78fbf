"""Pages that can be painted, and the devices that they go to: PDF, printer, PNG and SVG."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import shiboken6
from PySide6.QtCore import QBuffer, QHashSeed, QMarginsF, QRectF, QSize, Qt, QUuid
from PySide6.QtGui import (
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from starnav.errors import StarnavError
from starnav.export.handout import Handout
from starnav.export.request import MAX_PAGES, MAX_PIXELS, MAX_SIDE
from starnav.model.lines import one_line
from starnav.progress import Progress, paced, unwatched

DPI = 96  # drawings are measured in pixels of this size, as the screen's chart is
_PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
_QUICK_PNG = 50  # three quarters of the time of Qt's default, for 2% more bytes
_BAND = 256  # rows. To clear a large picture at once would hold up the window
_NOT_XML = bytes(set(range(32)) - set(b"\t\n\r"))

Paint = Callable[[QPainter], None]


class Drawing(NamedTuple):
    title: str
    width: float
    height: float
    pages: Sequence[Paint]
    paper: str = "a4"
    handout: Handout | None = None  # what was typeset


def paper_size(paper: str, *, landscape: bool = False) -> tuple[float, float]:
    size = QPageSize(_PAPERS[paper]).sizePoints()
    short, long = size.width() * DPI / 72, size.height() * DPI / 72
    return (long, short) if landscape else (short, long)


def check_pages(count: int, remedy: str) -> None:
    if count > MAX_PAGES:
        raise StarnavError(f"That would take too many pages: the limit is {MAX_PAGES:,}. {remedy}")


def check_pixels(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise StarnavError(
            f"That picture would be {width:,} × {height:,} pixels. The limit is {MAX_SIDE:,} a side and "
            f"{MAX_PIXELS // 10**6} million in all. Choose a smaller size or a smaller area."
        )


@contextmanager
def saved(painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        yield
    finally:
        painter.restore()


@contextmanager
def _painting(device: QPaintDevice) -> Iterator[QPainter]:
    painter = QPainter()
    if not painter.begin(device):
        raise StarnavError("Cannot start drawing: the printer is not ready, or memory is short.")
    try:
        hint = QPainter.RenderHint
        painter.setRenderHints(hint.Antialiasing | hint.TextAntialiasing | hint.SmoothPixmapTransform)
        yield painter
    finally:
        # Ending a PDF compresses it. Unlike end(), the destructor lets the window's thread run meanwhile.
        shiboken6.delete(painter)


def set_up_pages(device: QPagedPaintDevice, drawing: Drawing) -> None:
    device.setPageSize(QPageSize(_PAPERS[drawing.paper]))
    turn = QPageLayout.Orientation
    device.setPageOrientation(turn.Landscape if drawing.width > drawing.height else turn.Portrait)


def paint_pages(device: QPagedPaintDevice, drawing: Drawing, progress: Progress = unwatched) -> None:
    """Each page fitted to the device's own, which on a printer may be another size."""
    with _painting(device) as painter:
        zoom = min(device.width() / drawing.width, device.height() / drawing.height)
        for number, paint in enumerate(drawing.pages):
            progress(number / len(drawing.pages))
            if number and not device.newPage():
                raise StarnavError(f"The printer stopped at page {number + 1}.")
            with saved(painter):
                painter.scale(zoom, zoom)
                paint(painter)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def pdf(drawing: Drawing, progress: Progress = unwatched) -> bytes:
    buffer = _buffer()
    # The same handout should give the same file. Qt writes fonts in hash order, and makes up a random id.
    QHashSeed.setDeterministicGlobalSeed()
    writer = QPdfWriter(buffer)
    writer.setTitle(one_line(drawing.title))
    writer.setCreator("starnav")
    writer.setDocumentId(QUuid.createUuidV5(QUuid(), drawing.title.encode()))
    writer.setResolution(DPI)
    set_up_pages(writer, drawing)
    writer.setPageMargins(QMarginsF())
    paint_pages(writer, drawing, progress)
    return bytes(buffer.data().data())


def image(drawing: Drawing, zoom: float = 1, page: int = 0) -> QImage:
    width, height = max(1, round(drawing.width * zoom)), max(1, round(drawing.height * zoom))
    check_pixels(width, height)
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    with _painting(picture) as painter:
        for top in paced(range(0, height, _BAND), 1):
            painter.fillRect(0, top, width, _BAND, Qt.GlobalColor.white)
        painter.scale(width / drawing.width, height / drawing.height)
        drawing.pages[page](painter)
    return picture


def png(drawing: Drawing, zoom: float = 1) -> bytes:
    return as_png(image(drawing, zoom), _QUICK_PNG)


def as_png(picture: QImage, quality: int = -1) -> bytes:
    """A PNG loses nothing, so a higher `quality`, up to 100, is only quicker to make and larger."""
    buffer = _buffer()
    if not picture.save(buffer, "PNG", quality):  # type: ignore[call-overload]
        raise StarnavError("There is not enough memory for a picture of that size.")
    return bytes(buffer.data().data())


def svg(drawing: Drawing) -> bytes:
    buffer = _buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(DPI)
    generator.setSize(QSize(round(drawing.width), round(drawing.height)))
    generator.setViewBox(QRectF(0, 0, drawing.width, drawing.height))
    generator.setTitle(one_line(drawing.title))
    generator.setDescription("Made with starnav")
    with _painting(generator) as painter:
        drawing.pages[0](painter)
    # Not by a pattern, which would hold the interpreter for long on a large map.
    data = bytes(buffer.data().data()).translate(bytes.maketrans(_NOT_XML, b" " * len(_NOT_XML)))
    return data.replace("\ufffe".encode(), b" ").replace("\uffff".encode(), b" ")
