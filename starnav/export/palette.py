"""A chart's picture in few colours, at a quarter of the size. Qt's own palette turns pale blue into cyan."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage, qRgb

_CODES = 1 << 15  # five bits each of red, green and blue
_LEVELS = np.rint((np.arange(_CODES)[:, np.newaxis] >> np.array([10, 5, 0]) & 31) * 255 / 31)


def _chosen(
    colours: NDArray[np.float64], counts: NDArray[np.intp], most: int
) -> tuple[list[int], NDArray[np.intp]]:
    """Rows of `colours`, and which of those is nearest to each. The next is always the one most missed."""
    rows, nearest = [int(counts.argmax())], np.zeros(len(colours), np.intp)
    lengths, errors = np.einsum("ij,ij->i", colours, colours), np.full(len(colours), np.inf)
    weights = counts**0.5  # so that a small star counts for something beside a wide wash
    while True:
        squares = lengths - colours @ (2 * colours[rows[-1]]) + lengths[rows[-1]]
        nearest[squares < errors] = len(rows) - 1
        errors = np.minimum(errors, squares)
        missed = int((errors * weights).argmax())
        if len(rows) == most or not errors[missed]:
            return rows, nearest
        rows.append(missed)


def with_palette(picture: QImage, most: int) -> QImage:
    """In at most so many colours of its own, up to 256."""
    coarse = picture.convertToFormat(QImage.Format.Format_RGB555)
    width, height = coarse.width(), coarse.height()
    codes = np.frombuffer(coarse.constBits(), np.uint16).reshape(height, -1)[:, :width].astype(np.intp) & (
        _CODES - 1
    )
    counts = np.bincount(codes.ravel())
    used = np.flatnonzero(counts > 0)
    rows, nearest = _chosen(_LEVELS[used], counts[used], most)
    places = np.zeros(len(counts), np.uint8)
    places[used] = nearest
    pixels = places.take(codes)
    result = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8).copy()
    result.setColorTable([qRgb(*colour) for colour in _LEVELS[used[rows]].astype(int).tolist()])
    return result
