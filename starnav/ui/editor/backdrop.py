"""Bringing in a picture to trace over."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageReader

from starnav.errors import StarnavError
from starnav.model import Backdrop, new_id
from starnav.ui.core import jobs
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets import basic

MAX_FILE_MB, MAX_MEGAPIXELS = 50, 60
# What is stored. The picture is written again each time that it moves, so it is kept small.
MAX_SIDE, MAX_STORED = 4096, 2_000_000


def read_image(path: Path) -> QImage:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    size = reader.size()
    if reader.device().size() > MAX_FILE_MB * 1e6 or size.width() * size.height() > MAX_MEGAPIXELS * 1e6:
        raise StarnavError(
            f"{path.name} is too large for a background image. "
            f"The limits are {MAX_FILE_MB} MB and {MAX_MEGAPIXELS} megapixels."
        )
    if (image := reader.read()).isNull():
        raise StarnavError(f"Cannot read {path} as a picture: {reader.errorString().lower()}.")
    return image


def stored(image: QImage) -> tuple[bytes, int, int]:
    """PNG where that is small enough, else JPEG, else fewer pixels; with its width and height."""
    side = min(MAX_SIDE, max(image.width(), image.height()))
    while True:
        smaller = image.scaled(
            side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        for kind, quality in (("PNG", -1), ("JPEG", 85))[: 1 if image.hasAlphaChannel() else 2]:
            buffer = QBuffer()
            if not smaller.save(buffer, kind, quality):  # type: ignore[call-overload]
                raise StarnavError("That picture is empty, or cannot be stored.")
            if buffer.size() <= MAX_STORED:
                return bytes(buffer.data().data()), smaller.width(), smaller.height()
        side = side * 7 // 10


def add_image(window: MainWindow, name: str, read: Callable[[], QImage]) -> None:
    """It fills the view, and comes up selected so that it can be lined up."""
    data, across, down = jobs.wait(
        window, "Reading the picture…", lambda _: stored(read()), cancellable=False
    )
    view, session = window.canvas.view, window.session
    per_pixel = 0.8 * min(view.width / across, view.height / down) / view.scale
    width, height = across * per_pixel, down * per_pixel
    picture = Backdrop(
        id=new_id(),
        name=name,
        image=data,
        x=view.x - width / 2,
        y=view.y + height / 2,
        width=width,
        height=height,
    )
    if session.edit("Add background image", [picture]) and not session.as_players:
        session.select([picture.id])
        window.use_tool("select")
        session.notify("Drag the picture or its corners to line it up, then click to fix it. It is secret.")


def add_file(window: MainWindow, path: Path) -> None:
    with window.session.reporting():
        add_image(window, path.stem, lambda: read_image(path))


def ask(window: MainWindow) -> None:
    patterns = " ".join(f"*.{bytes(kind.data()).decode()}" for kind in QImageReader.supportedImageFormats())
    for path in basic.ask_open(window, "Background image", f"Pictures ({patterns})"):
        add_file(window, path)
