"""Pictures: reading a file, making one small enough to store, and showing one that is stored."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QWidget

from starnav.errors import StarnavError
from starnav.pages.pictures import media_type
from starnav.ui.widgets import basic

MAX_FILE_MB, MAX_MEGAPIXELS = 50, 60
_SHOWN_SIDE = 1600  # pixels


def ask_picture(parent: QWidget, title: str) -> list[Path]:
    patterns = " ".join(f"*.{bytes(kind.data()).decode()}" for kind in QImageReader.supportedImageFormats())
    return basic.ask_open(parent, title, f"Pictures ({patterns})")


def _too_many_pixels(size: QSize) -> bool:
    return size.width() * size.height() > MAX_MEGAPIXELS * 1e6


def read_image(path: Path) -> QImage:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    if _too_many_pixels(reader.size()) or reader.device().size() > MAX_FILE_MB * 1e6:
        raise StarnavError(
            f"{path.name} is too large for a picture. "
            f"The limits are {MAX_FILE_MB} MB and {MAX_MEGAPIXELS} megapixels."
        )
    if (image := reader.read()).isNull():
        raise StarnavError(f"Cannot read {path} as a picture: {reader.errorString().lower()}.")
    return image


def fitted(image: QImage, width: int, height: int) -> QImage:
    """The image within a box, in proportion. It never grows, and never shrinks to nothing."""
    size = image.size().scaled(width, height, Qt.AspectRatioMode.KeepAspectRatio)
    return image.scaled(
        size.boundedTo(image.size()).expandedTo(QSize(1, 1)),
        Qt.AspectRatioMode.IgnoreAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )


def _pixels_only(image: QImage) -> QImage:
    """Qt would write back the comments that it read, such as the prompt that a portrait was made from."""
    plain = image.convertToFormat(
        QImage.Format.Format_ARGB32 if image.hasAlphaChannel() else QImage.Format.Format_RGB32
    )
    return QImage(plain.constBits(), plain.width(), plain.height(), plain.format()).copy()


def stored(image: QImage, most_pixels_across: int, most_bytes: int) -> tuple[bytes, int, int]:
    """PNG where that is small enough, else JPEG, else fewer pixels; with its width and height."""
    if image.isNull():
        raise StarnavError("That picture is empty.")
    side = min(most_pixels_across, max(image.width(), image.height()))
    while True:
        smaller = _pixels_only(fitted(image, side, side))
        for kind, quality in (("PNG", -1), ("JPEG", 85))[: 1 if image.hasAlphaChannel() else 2]:
            buffer = QBuffer()
            if not smaller.save(buffer, kind, quality):  # type: ignore[call-overload]
                raise StarnavError("That picture cannot be stored.")
            if buffer.size() <= most_bytes:
                return bytes(buffer.data().data()), smaller.width(), smaller.height()
        side = side * 7 // 10


@lru_cache(maxsize=16)
def _decoded(picture: bytes) -> QImage:
    kind = media_type(picture)
    if not kind:
        return QImage()
    buffer = QBuffer()
    buffer.setData(picture)
    reader = QImageReader(buffer, QByteArray(kind.removeprefix("image/").encode()))
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)
    image = QImage() if _too_many_pixels(reader.size()) else reader.read()
    return image if image.isNull() else fitted(image, _SHOWN_SIDE, _SHOWN_SIDE)


@lru_cache(maxsize=64)
def shown_within(picture: bytes, width: int, height: int) -> QImage:
    """An entry's picture, to fit a box. One that is broken or huge gives a null image."""
    image = _decoded(picture)
    return image if image.isNull() else fitted(image, width, height)
