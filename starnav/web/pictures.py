"""What the chart's painter draws, as addresses that a page can hold."""

import gzip
import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import unescape
from itertools import accumulate

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter
from PySide6.QtSvg import QSvgGenerator

from starnav.model.lines import without_controls
from starnav.pages.pictures import data_address, media_type
from starnav.progress import Progress
from starnav.render import DARK
from starnav.render.text import FAMILY, ems

Paint = Callable[[QPainter], None]

_DENSITY = 2  # device pixels to one of the page's, as on a phone
_QUALITY = 65
PICTURE_SIDE = 640  # pixels, on a place's page
_LEAST_SIDE = 160
_BYTES_A_PIXEL_OF_SIDE = 64  # a picture that takes no more is left as it is
# Verdana is as wide as the chart's own font, which few phones have.
_ROOT = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
    f'font-family="{FAMILY},Verdana,sans-serif" text-anchor="middle">'
)
_TEXT = re.compile(r"<text ([^>]*)>([^<]*)</text>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
# Each of these starts with plain letters, which are many times quicker to search for.
_GROUP = re.compile(r'<g ([^>]*) transform="([^"]*)"(?:\s*font-[\w-]+="[^"]*")*\s*([^>]*)>\s*(</g>)?')
_LINE = r'<polyline fill="none" points="[^"]*" />\s*'
_LINES = re.compile(f"{_LINE}(?:{_LINE})*")
_SHAPE = re.compile(r'( (?:d|points|cx|cy)="[^"]*")')
_HUNDREDTHS = re.compile(r"(\.\d\d)\d+\b")


def packed(data: bytes) -> str:
    """Compressed, and in letters. The same data always gives the same letters."""
    return b64encode(gzip.compress(data, 6, mtime=0)).decode()


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _encoded(image: QImage, *, see_through: bool = False) -> bytes:
    buffer = _buffer()
    image.save(buffer, *(["PNG"] if see_through else ["JPEG", _QUALITY]))
    return bytes(buffer.data().data())


def raster(paint: Paint, width: int, height: int) -> str:
    image = QImage(width * _DENSITY, height * _DENSITY, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_DENSITY)
    with QPainter(image) as painter:
        paint(painter)
    return data_address(_encoded(image))


def _centred(text: re.Match[str]) -> str:
    """A narrower font then leaves the name under its star."""
    given = dict(_ATTRIBUTE.findall(text[1]))
    size, bold = float(given["font-size"]), int(given["font-weight"]) > 400
    middle = float(given["x"]) + ems(unescape(text[2]), bold=bold) * size / 2
    look = (
        f'fill="{given["fill"]}" fill-opacity="{given["fill-opacity"]}" font-weight="{given["font-weight"]}"'
    )
    where = f'x="{middle:.1f}" y="{float(given["y"]):.1f}" font-size="{size:g}"'
    return f'<text {look} stroke="none" xml:space="preserve" {where}>{without_controls(text[2])}</text>'


def _one_path(lines: re.Match[str]) -> str:
    points = re.findall(r'points="([^"]*)"', lines[0])
    return f'<path fill="none" d="{"".join("M" + each.strip() for each in points)}"/>'


def _group(group: re.Match[str]) -> str:
    look, transform, rest, is_empty = group.groups()
    if is_empty:
        return ""
    look = f"{look} {rest}".strip().replace(' fill-opacity="1"', "").replace(' stroke-opacity="1"', "")
    return f"<g {look}>" if transform == "matrix(1,0,0,1,0,0)" else f'<g {look} transform="{transform}">'


def _to_hundredths(svg: str) -> str:
    """Only in shapes, for a name may hold figures too. They are all shortened in one pass."""
    parts = _SHAPE.split(svg)
    if shapes := parts[1::2]:
        parts[1::2] = "".join(_HUNDREDTHS.split("\0".join(shapes))).split("\0")
    return "".join(parts)


def _compact(svg: str) -> str:
    """Qt writes an element for each line and each change of pen. A phone would be slow to read them all."""
    svg = svg[svg.index("<defs>") :].replace(' vector-effect="none"', "")
    svg = _LINES.sub(_one_path, _GROUP.sub(_group, svg))
    return _TEXT.sub(_centred, _to_hundredths(svg))


def vector(paint: Paint, width: int, height: int, *, without_ground: bool = False, about: str = "") -> str:
    """Compressed SVG. The ground is the first rectangle that is painted. `about` is for the page to read."""
    buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setViewBox(QRectF(0, 0, width, height))
    with QPainter(generator) as painter:
        paint(painter)
    svg = _compact(bytes(buffer.data().data()).decode())
    if without_ground:
        svg = re.sub(r"<rect [^>]*>", "", svg, count=1)
    svg = f"{_ROOT.format(width, height)}<desc>{about}</desc>{svg}"
    return f"data:application/gzip;base64,{packed(svg.encode())}"


def _decoded(picture: bytes, side: int) -> QImage:
    """Upright, as the window shows it."""
    buffer = QBuffer()
    buffer.setData(picture)
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    if max(reader.size().width(), reader.size().height()) > side:
        size = reader.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(size.expandedTo(QSize(1, 1)))
    return reader.read()


@lru_cache(64)
def smaller(picture: bytes, side: int) -> bytes:
    """A picture of the GM's, no larger than a page has room for. Empty if no browser could show it."""
    room = side * _BYTES_A_PIXEL_OF_SIDE
    if len(picture) <= room and media_type(picture):
        return picture
    image = _decoded(picture, side)
    if image.isNull():
        return b""
    if image.hasAlphaChannel() and len(clear := _encoded(image, see_through=True)) <= 2 * room:
        return clear
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(QColor(DARK.background))
    with QPainter(flat) as painter:
        painter.drawImage(flat.rect(), image)
    return _encoded(flat)


def address_of(picture: bytes) -> str:
    return data_address(picture) if picture else ""


def shrunk(picture: bytes, side: int) -> str:
    return address_of(smaller(picture, side))


def sharing_room(pictures: Iterable[bytes], side: int, room: float, progress: Progress) -> list[str]:
    """Their addresses, in so many letters. All shrink alike, and if that is not enough the last are empty."""
    first = []
    for picture in pictures:
        progress(0)
        first.append(smaller(picture, side))
    addresses = list(map(address_of, first))
    while sum(map(len, addresses)) > room and side > _LEAST_SIDE:
        progress(0)
        side = max(round(side * 0.7), _LEAST_SIDE)
        addresses = [shrunk(picture, side) for picture in first]
    totals = accumulate(map(len, addresses))
    return [address if total <= room else "" for address, total in zip(addresses, totals, strict=True)]
