"""The empty hexes that a trip through deep space may stop in."""

import numpy as np

from starnav.errors import StarnavError
from starnav.model import hexes
from starnav.routing.legs.geometry import Floats

MOST_HEXES = 500_000
_MARGIN = 2  # hexes past the outermost stars, to get round what lies between them


class TooWide(StarnavError):
    pass


def empty_hexes(taken: Floats) -> Floats:
    """The centres of the hexes round these points that have none of them at the centre."""
    columns = taken[:, 0] / hexes.COLUMN_STEP + 1
    column = np.rint(columns).astype(np.int64)
    rows = 1 - taken[:, 1] - np.where(column % 2, 0, 0.5)
    row = np.rint(rows).astype(np.int64)
    # A map that starts at hex 0101 has nothing before it.
    left, top = (max(low - _MARGIN, 1) if low >= 1 else low - _MARGIN for low in (column.min(), row.min()))
    width, height = int(column.max() + _MARGIN + 1 - left), int(row.max() + _MARGIN + 1 - top)
    if width * height > MOST_HEXES:
        raise TooWide(
            f"Stops in deep space can be planned on a map of up to {MOST_HEXES:,} hexes, and this one spans"
            f" {width * height:,}. Put a waypoint in empty space instead."
        )
    is_empty = np.ones((width, height), bool)
    centred = np.hypot(columns - column, rows - row) < 1e-6
    is_empty[column[centred] - left, row[centred] - top] = False
    column, row = np.nonzero(is_empty)
    column, row = column + left, row + top
    y = 1 - row - np.where(column % 2, 0, 0.5)
    return np.column_stack([(column - 1) * hexes.COLUMN_STEP, y, np.zeros(len(y))])
