"""What the chart's painter draws, as addresses that a page can hold."""

import gzip
import re
from base64 import b64encode
from collections.abc import Callable
from functools import lru_cache
from html import unescape

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from starnav.model.lines import without_controls
from starnav.pages.pictures import data_address, media_type
from starnav.render.text import FAMILY, ems

Paint = Callable[[QPainter], None]

_DENSITY = 2  # device pixels to one of the page's, as on a phone
_QUALITY = 65
_SMALL_ENOUGH = 40_000  # bytes
# Verdana is as wide as the chart's own font, which few phones have.
_ROOT = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
    f'font-family="{FAMILY},Verdana,sans-serif" text-anchor="middle">'
)
_TEXT = re.compile(r"<text ([^>]*)>([^<]*)</text>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_GROUP = re.compile(r"<g ([^>]*)>\s*")
_EMPTY_GROUP = re.compile(r"<g[^>]*></g>")
_NEEDLESS = re.compile(r'font-[\w-]+="[^"]*"|\w+-opacity="1"|transform="matrix\(1,0,0,1,0,0\)"')
_LINES = re.compile(r'(?:<polyline fill="none" points="[^"]*" />\s*)+')
_SHAPE = re.compile(r'\b(?:d|points|cx|cy)="[^"]*"')
_PAST_HUNDREDTHS = re.compile(r"(?<=\.\d\d)\d+\b")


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


def _compact(svg: str) -> str:
    """Qt writes an element for each line and each change of pen. A phone would be slow to read them all."""
    svg = svg[svg.index("<defs>") :].replace(' vector-effect="none"', "")
    svg = _GROUP.sub(lambda group: f"<g {' '.join(_NEEDLESS.sub('', group[1]).split())}>", svg)
    svg = _LINES.sub(_one_path, _EMPTY_GROUP.sub("", svg))
    svg = _SHAPE.sub(lambda shape: _PAST_HUNDREDTHS.sub("", shape[0]), svg)
    return _TEXT.sub(_centred, svg)


def vector(paint: Paint, width: int, height: int, *, without_ground: bool = False) -> str:
    """Compressed SVG. The ground is the first rectangle that is painted."""
    buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setViewBox(QRectF(0, 0, width, height))
    with QPainter(generator) as painter:
        paint(painter)
    svg = _compact(bytes(buffer.data().data()).decode())
    if without_ground:
        svg = re.sub(r"<rect [^>]*>", "", svg, count=1)
    return f"data:application/gzip;base64,{packed((_ROOT.format(width, height) + svg).encode())}"


@lru_cache(64)
def shrunk(picture: bytes, side: int) -> str:
    """A picture of the GM's, no larger than a page has room for. Empty if no browser could show it."""
    if len(picture) <= _SMALL_ENOUGH and media_type(picture):
        return data_address(picture)
    image = QImage.fromData(picture)
    if image.isNull():
        return ""
    if max(image.width(), image.height()) > side:
        keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        image = image.scaled(side, side, keep, smooth)
    return data_address(_encoded(image, see_through=image.hasAlphaChannel()))
