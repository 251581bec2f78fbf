"""Territories round capitals, with unclaimed space between them."""

import colorsys
import math
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.random import Generator

from starnav.generate.outlines import blob, tidy
from starnav.generate.sky import Array, Sky, hex_centres, waves
from starnav.model.chart import Polygon
from starnav.model.geometry import hex_area, polygons_of, repaired

_PALETTE = ("#3fa9f5", "#4fcf7a", "#c6e05a", "#d9b3a0", "#86e6ff", "#ee6cf5", "#7fa36a", "#ffd0ea")
_MAX_RADIUS = 30  # parsecs


def faction_color(number: int) -> str:
    if number < len(_PALETTE):
        return _PALETTE[number]
    # Steps of the golden ratio keep any number of hues apart.
    return (
        "#" + bytes(round(255 * part) for part in colorsys.hsv_to_rgb(number * 0.618 % 1, 0.55, 0.85)).hex()
    )


def _claims(rng: Generator, sky: Sky, capitals: Array) -> Iterator[shapely.Geometry]:
    seats = sky.xy[capitals]
    radius = min(_MAX_RADIUS, 0.42 * math.sqrt(sky.frame.area / len(seats)))
    east, north = waves(rng, 1.6 * radius), waves(rng, 1.6 * radius)

    def wander(xy: Array) -> Array:
        return xy + 0.1 * radius * np.column_stack([east(xy), north(xy)])

    cells = shapely.voronoi_polygons(
        shapely.multipoints(seats), extend_to=sky.frame.buffer(radius), ordered=True
    )
    for seat, cell in zip(seats, cells.geoms if len(seats) > 1 else [sky.frame], strict=True):
        claim = blob(rng, seat, radius * rng.uniform(0.8, 1.2), 0.8) & cell
        # Neighbours' borders wander alike, so they do not overlap.
        claim = repaired(shapely.transform(claim.segmentize(radius / 12), wander)) & sky.frame
        yield claim.buffer(-0.12 * radius, quad_segs=4).buffer(0.1 * radius, quad_segs=4)


def territories(rng: Generator, sky: Sky, capitals: Array) -> Iterator[tuple[Polygon, ...]]:
    """The area of each capital in turn. It is empty where a capital is hemmed in."""
    centres = hex_centres(sky.columns, sky.rows) if sky.columns else None
    for claim in _claims(rng, sky, capitals) if len(capitals) else ():
        if centres is None:
            yield tidy(claim.simplify(0.01))
            continue
        # Only the hexes along the border need joining; the rest is filled in whole.
        held = np.flatnonzero(shapely.contains_xy(claim, centres))
        rim = held[~shapely.contains_xy(claim.buffer(-1.3), centres[held])]
        border = hex_area((cell // sky.rows + 1, cell % sky.rows + 1) for cell in rim.tolist())
        yield polygons_of(border | claim.buffer(-0.65))
