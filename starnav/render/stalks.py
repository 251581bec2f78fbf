"""Height in a tilted view: a stalk joins a star to its foot on the plane."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPen

from starnav.render import index
from starnav.render.styles import Style, pen
from starnav.render.surface import Surface
from starnav.render.symbols import NO_BRUSH
from starnav.render.viewport import padded

BELOW_DASHES = (3.0, 3.0)
_FOOT = 3.5  # pixels
_STALKS_FROM = 14  # pixels to a star. From further off, only the landmarks have them
# In stars' spacings. Longer stalks would hide the map, so they are cut to stubs that point to the plane.
_LONGEST = 7


def shadow_pen(style: Style) -> QPen:
    return pen(style.muted, 2.2, 0.55)


def _paint(
    surface: Surface, tops: index.Floats, rises: index.Floats, alpha: float, *, feet: bool = True
) -> None:
    """`tops` has x and y on the sheet."""
    (x, y), style, painter = tops, surface.style, surface.painter
    rows = index.touching((x, np.minimum(y, y - rises), x, np.maximum(y, y - rises)), surface.near(8))
    rows = rows[np.lexsort((y[rows], x[rows]))]
    (xs, ys), lengths = surface.view.project(x[rows], y[rows]), rises[rows] * surface.scale
    squash = math.cos(math.radians(surface.scene.sight.tilt))
    for these, color, dashes in ((lengths > 2, style.above, ()), (lengths < -2, style.below, BELOW_DASHES)):
        ends = np.transpose([xs, ys + lengths, xs, ys])[these].tolist()
        surface.draw_lines(ends, pen(color, 1.0, alpha, dashes))
        painter.setPen(surface.fit(pen(color, 1.0, alpha)))
        painter.setBrush(NO_BRUSH)
        for across, down, *_ in ends if feet else ():
            painter.drawEllipse(QPointF(across, down), _FOOT, _FOOT * squash)


def _paint_stars(surface: Surface) -> None:
    scene, longest = surface.scene, _LONGEST * surface.scene.spacing
    rows = scene.landmarks
    if surface.room >= _STALKS_FROM:
        near = index.star_rows(scene.stars, padded(surface.near(40), 0, longest))
        rows = np.union1d(rows, near)
    data = scene.stars.data[:, rows]
    rises = scene.sight.rise(data[index.HEIGHT])
    whole = (abs(data[index.HEIGHT] - scene.sight.level) <= longest) | np.isin(rows, scene.landmarks)
    stub = (surface.radius + 9) / surface.scale
    _paint(surface, data[:2, whole], rises[whole], 0.6)
    _paint(surface, data[:2, ~whole], rises[~whole].clip(-stub, stub), 0.6, feet=False)


def paint_stalks(surface: Surface) -> None:
    scene = surface.scene
    if not scene.sight.tilt:
        return
    _paint_stars(surface)
    # The route's shadow shows which regions it crosses, since they reach through every height.
    feet = [surface.view.project(at.x, at.y - scene.sight.rise(at.z)) for at in scene.stops]
    surface.draw_lines([(*a, *b) for a, b in pairwise(feet)], shadow_pen(surface.style))
    marked = np.reshape([(at.x, at.y, at.z) for at in scene.marked_places], (-1, 3)).T
    _paint(surface, marked[:2], scene.sight.rise(marked[2]), 1.0)
