import numpy as np
from PySide6.QtWidgets import QApplication

from tests.render.charts import pixels


def picture(view):
    """What a map view shows, once it has drawn all of it."""
    while not view.settled:
        view.repaint()
        QApplication.processEvents()
    return view.grab().toImage()


def alike(a, b):
    """Qt shifts a letter by part of a pixel where a tile's edge cuts it, so compare blocks of 4x4 pixels."""
    gap = (pixels(a) - pixels(b))[: a.height() // 4 * 4, : a.width() // 4 * 4]
    return np.abs(gap.reshape(len(gap) // 4, 4, -1, 4, 3).sum(axis=(1, 3))).max() < 16 * 24
