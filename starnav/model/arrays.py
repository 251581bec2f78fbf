"""Star positions as numpy arrays, for the solver."""

from collections.abc import Mapping
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from starnav.model.chart import Star
from starnav.model.table import Derived, Table
from starnav.progress import paced


class StarArrays(NamedTuple):
    """Row i is one star. Row order depends on the edits so far, so nothing shown may depend on it."""

    ids: list[str]
    row: dict[str, int]
    stars: list[Star]
    xyz: NDArray[np.float64]


def _build(table: Table[Star]) -> StarArrays:
    ids, stars = list(table), list(table.values())
    # One pass, since the time goes on fetching each star from memory.
    xyz = np.fromiter(chain.from_iterable(map(attrgetter("x", "y", "z"), paced(stars))), float).reshape(-1, 3)
    return StarArrays(ids, dict(zip(paced(ids), range(len(ids)), strict=True)), stars, xyz)


def _patch(old: StarArrays, edits: Mapping[str, Star | None]) -> StarArrays:
    ids, row, stars = old.ids, old.row, old.stars.copy()
    if any((key in row) != (star is not None) for key, star in edits.items()):
        ids, row = ids.copy(), row.copy()
    xyz = np.concatenate([old.xyz, np.empty((len(edits), 3))])
    for key, star in edits.items():
        if star:
            if key not in row:
                row[key] = len(ids)
                ids.append(key)
                stars.append(star)
            stars[row[key]], xyz[row[key]] = star, (star.x, star.y, star.z)
        elif key in row:
            # The last star fills the gap, so no other row moves.
            gap, last = row.pop(key), len(ids) - 1
            if gap != last:
                ids[gap], stars[gap], xyz[gap], row[ids[last]] = ids[last], stars[last], xyz[last], gap
            del ids[last], stars[last]
    return StarArrays(ids, row, stars, xyz[: len(ids)])


star_arrays = Derived(_build, _patch)
