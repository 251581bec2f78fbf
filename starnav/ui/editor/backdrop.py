"""Bringing in a picture to trace over."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage

from starnav.model import Backdrop, new_id
from starnav.ui.core import jobs
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.pictures import ask_picture, read_image, stored

# What is stored. The picture is written again each time that it moves, so it is kept small.
MAX_SIDE, MAX_STORED = 4096, 2_000_000


def add_image(window: MainWindow, name: str, read: Callable[[], QImage]) -> None:
    """It fills the view, and comes up selected so that it can be lined up."""
    data, across, down = jobs.wait(
        window, "Reading the picture…", lambda _: stored(read(), MAX_SIDE, MAX_STORED), cancellable=False
    )
    view, session = window.canvas.view, window.session
    per_pixel = 0.8 * min(view.width / across, view.height / down) / view.scale
    width, height = across * per_pixel, down * per_pixel
    x, y = window.canvas.to_map(view.rect.center())
    picture = Backdrop(
        id=new_id(),
        name=name,
        image=data,
        x=x - width / 2,
        y=y + height / 2,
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
    for path in ask_picture(window, "Background image"):
        add_file(window, path)
