"""The handles on a selected region or picture: where they are, and what dragging one does."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from starnav.model import Backdrop, Region
from starnav.model.chart import XY
from starnav.model.editing.features import scaled
from starnav.model.editing.regions import Corner
from starnav.render.viewport import Projection

REACH = 8  # pixels
_MOST = 600  # handles in view; zooming in brings them back
_ROOM = 24  # pixels of edge that make room for a handle halfway along it


class Handle(NamedTuple):
    at: QPointF
    corner: Corner


def picture_corners(backdrop: Backdrop) -> list[XY]:
    left, top, right, bottom = (
        backdrop.x,
        backdrop.y,
        backdrop.x + backdrop.width,
        backdrop.y - backdrop.height,
    )
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def handles(feature: Region | Backdrop, projection: Projection) -> list[Handle]:
    if isinstance(feature, Backdrop):
        return [
            Handle(projection.to_pixel(*xy), Corner(0, 0, n)) for n, xy in enumerate(picture_corners(feature))
        ]
    found: list[Handle] = []
    view = projection.view
    for part, rings in enumerate(feature.polygons):
        for number, ring in enumerate(rings):
            points = np.column_stack(projection.project(*np.array(ring).T))
            if np.ptp(points, axis=0).max() < 4 * REACH:
                continue  # handles would leave nothing to drag it by
            roomy = np.hypot(*np.diff(points, axis=0).T) > _ROOM
            for spots, new in ((points[:-1], False), ((points[:-1] + points[1:]) / 2, True)):
                seen = ((spots > 0) & (spots < (view.width, view.height))).all(axis=1) & (roomy | (not new))
                if len(found) + seen.sum() > _MOST:
                    return []
                rows = np.flatnonzero(seen).tolist()
                found += [Handle(QPointF(*spots[row]), Corner(part, number, row, new)) for row in rows]
    return found


def nearest(found: list[Handle], at: QPointF) -> Handle | None:
    def gap(handle: Handle) -> float:
        return math.hypot(handle.at.x() - at.x(), handle.at.y() - at.y())

    return min((handle for handle in found if gap(handle) <= REACH), key=gap, default=None)


def stretched(backdrop: Backdrop, corner: Corner, to: XY) -> Backdrop:
    """The picture with one corner drawn towards a point, and the opposite one held."""
    corners = picture_corners(backdrop)
    fixed = corners[corner.vertex - 2]
    diagonal, wanted = np.subtract(corners[corner.vertex], fixed), np.subtract(to, fixed)
    return scaled(backdrop, fixed, max(float(wanted @ diagonal / (diagonal @ diagonal)), 0.02))
