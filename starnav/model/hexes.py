"""Flat-topped hexes one parsec apart, even columns lower, with hex (1, 1) at the origin."""

import math
from itertools import product

COLUMN_STEP = math.sqrt(3) / 2
RADIUS = 1 / math.sqrt(3)  # centre to corner

Hex = tuple[int, int]


def centre(column: int, row: int) -> tuple[float, float]:
    return (column - 1) * COLUMN_STEP, 1 - row - (0.0 if column % 2 else 0.5)


def hex_at(x: float, y: float) -> Hex:
    left = math.floor(x / COLUMN_STEP) + 1
    west = left, round(1 - y - (0 if left % 2 else 0.5))
    east = left + 1, round(1 - y - (0.5 if left % 2 else 0))
    return east if math.dist(centre(*east), (x, y)) < math.dist(centre(*west), (x, y)) else west


def corners(column: int, row: int) -> list[tuple[float, float]]:
    """Anticlockwise from the right. Neighbours get bit-identical corners, so their union has no slivers."""
    across, up = 3 * (column - 1), 2 * (1 - row) - (0 if column % 2 else 1)
    steps = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
    return [((across + dx) * RADIUS / 2, (up + dy) / 2) for dx, dy in steps]


def steps(dx: float, dy: float) -> float:
    """Hex steps along an offset. It is a norm, so it also serves a ship that stands between centres."""
    columns = abs(dx) / COLUMN_STEP
    # Rounding makes centre-to-centre distances whole numbers.
    return round(max(columns, abs(dy) + columns / 2), 6)


def within(cell: Hex, reach: int) -> list[Hex]:
    """The hexes at most so many steps from this one."""
    (column, row), (x, y) = cell, centre(*cell)
    near = product(range(column - reach, column + reach + 1), range(row - reach, row + reach + 1))
    return [other for other in near if steps(centre(*other)[0] - x, centre(*other)[1] - y) <= reach]
