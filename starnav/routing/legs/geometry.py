"""Which legs run through which regions, for many legs at once."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from starnav.model.chart import Region
from starnav.model.geometry import shapes_of
from starnav.model.table import Derived
from starnav.progress import Progress, unwatched

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

TOLERANCE = 1e-6  # parsecs

CHUNK = 4096  # legs: the arrays for so few stay in the processor's cache
_BEARINGS = 128
_COMPASS = np.stack([turn(np.arange(_BEARINGS) * 2 * np.pi / _BEARINGS) for turn in (np.cos, np.sin)])
_COARSENESS = np.pi / _BEARINGS  # the most that an extent is out by, as a share of the outer radius
_SECTORS, _MOST_RAYS = 64, 2048  # round an origin
# GEOS indexes a prepared geometry on first use, with the GIL released and no lock of its own.
_GEOS = threading.Lock()


def runs(starts: Ints, counts: Ints) -> Ints:
    """Each start, and the integers after it, to its count."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def _wedge(bearing: Floats, wedges: int) -> Ints:
    """Their number is a power of two."""
    return np.floor(bearing * (wedges / 2 / np.pi)).astype(int) & (wedges - 1)


class Area(NamedTuple):
    region: Any
    core: shapely.Geometry  # shrunk by the tolerance, so that to touch it is to be well inside the region
    extents: Floats  # how far it reaches from (x, y) on each bearing
    x: float
    y: float
    inner: float  # radii about (x, y): of a circle inside the core, or -1, and of one around it
    outer: float
    parts: int


def _measured(regions: Sequence[Region]) -> list[Area]:
    outlines = np.array(shapes_of([region.polygons for region in regions]), dtype=object)
    cores = shapely.buffer(outlines, -TOLERANCE, quad_segs=1)
    solid = np.flatnonzero(~shapely.is_empty(cores))
    cores = cores[solid]
    shapely.prepare(cores)
    boxes = shapely.bounds(cores)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    to_edge = shapely.distance(shapely.points(centres), shapely.boundary(cores))
    inner = np.where(shapely.contains_xy(cores, centres), to_edge, -1)
    hulls, parts = shapely.convex_hull(cores), shapely.get_num_geometries(cores)
    areas = []
    for i, centre in enumerate(centres):
        corners = shapely.get_coordinates(hulls[i]) - centre
        extents, outer = (corners @ _COMPASS).max(axis=0), np.hypot(*corners.T).max() + TOLERANCE
        areas.append(
            Area(regions[solid[i]], cores[i], extents, centre[0], centre[1], inner[i], outer, parts[i])
        )
    return areas


class Areas:
    """Regions ready for `crossings`, in order of id. One that is thinner than the tolerance is left out."""

    def __init__(self, areas: Sequence[Area] = ()) -> None:
        self.areas = sorted(areas, key=lambda area: area.region.id)
        self.regions = [area.region for area in self.areas]
        self._cores = np.array([area.core for area in self.areas], dtype=object)
        self._extents = np.array([area.extents for area in self.areas]).ravel()
        figures = np.array([area[3:] for area in self.areas]).reshape(-1, 5).T.copy()
        self._centres, (self._inner, self._outer, self._parts) = figures[:2].T, figures[2:]

    def edited(self, edits: Mapping[str, Region | None]) -> "Areas":
        kept = [area for area in self.areas if area.region.id not in edits]
        return Areas(kept + _measured([region for region in edits.values() if region]))

    def only(self, wanted: Sequence[bool] | Flags) -> "Areas":
        return Areas([area for area, keep in zip(self.areas, wanted, strict=True) if keep])

    def around(self, xyz: Floats, margin: float) -> Flags:
        """The points in a box that takes in every region, with a margin to spare."""
        reach = self._outer[:, None] + margin
        low, high = (self._centres - reach).min(axis=0), (self._centres + reach).max(axis=0)
        return ((xyz[:, :2] >= low) & (xyz[:, :2] <= high)).all(axis=1)

    def _extent(self, area: Ints, bearing: Floats) -> Floats:
        point = np.rint(bearing * (_BEARINGS / 2 / np.pi)).astype(int) & (_BEARINGS - 1)
        return self._extents[area * _BEARINGS + point]

    def blockers(self, origins: Floats, origin: Ints, ends: Floats, end: Ints, among: Flags) -> Ints:
        """For each leg from origins[origin[i]] to ends[end[i]]: one of some regions that it surely crosses,
        or -1.

        It goes by the shadows that regions cast from each origin. That misses some crossings, but for many
        long legs from few origins it is far quicker than `crossings`.
        """
        dx, dy = (ends[:, axis].take(end) - origins[:, axis].take(origin) for axis in (0, 1))
        square = dx * dx + dy * dy
        # Enough that a wedge is a parsec or two wide at the far end of the longest leg.
        rays = int(np.clip(2 ** np.ceil(np.log2(4 * np.sqrt(square.max(initial=1)))), _SECTORS, _MOST_RAYS))
        wedge = origin * rays + _wedge(np.arctan2(dy, dx), rays)
        longest = np.zeros(len(origins) * _SECTORS)
        np.maximum.at(longest, wedge // (rays // _SECTORS), square)
        casting = np.flatnonzero(among & (self._parts == 1))
        source, area, towards, away = self._in_the_way(origins, casting, longest)
        outer = self._outer[area]
        beyond = away + outer
        # From close by, only the inner circle is sure to cast a shadow.
        by_circle = np.arcsin(np.maximum((self._inner[area] - TOLERANCE) / away, -1))
        right, left = (
            np.maximum(
                by_circle, np.where(away > outer, np.arctan((extent - outer * _COARSENESS) / beyond), -1)
            )
            for extent in (self._extent(area, towards + turn) for turn in (-np.pi / 2, np.pi / 2))
        )
        per_radian = rays / 2 / np.pi
        first = np.ceil((towards - right) * per_radian).astype(int)
        widths = np.maximum(np.floor((towards + left) * per_radian).astype(int) - first, 0)
        widths[(right < 0) | (left < 0)] = 0
        # For each thin wedge from each origin, the nearest region that spans it.
        nearest = np.full(len(origins) * rays, len(area), np.int32)
        spanned = (runs(first, widths) & (rays - 1)) + (source * rays).repeat(widths)
        np.minimum.at(nearest, spanned, np.arange(len(area), dtype=np.int32).repeat(widths))
        found = nearest.take(wedge).astype(np.intp)
        found[square <= np.append(beyond**2, np.inf).take(found)] = len(area)
        return np.append(area, -1).take(found)

    def _in_the_way(self, origins: Floats, areas: Ints, longest: Floats) -> tuple[Ints, Ints, Floats, Floats]:
        """The pairs of an origin and a region whose shadow may fall on a leg, nearest first. With each are
        the region's bearing, and how far off its centre is.

        `longest` is the square of the longest leg in each sector round each origin.
        """
        dx, dy = (self._centres[areas, axis] - origins[:, axis, None] for axis in (0, 1))
        away, outer = np.sqrt(dx * dx + dy * dy), self._outer[areas]
        towards, beyond = np.arctan2(dy, dx), away + outer
        sector = np.arange(len(origins))[:, None] * _SECTORS + _wedge(towards, _SECTORS)
        # One that is close by covers more than its own sector.
        matters = (beyond**2 < longest.take(sector)) | (away < 8 * outer)
        source, area = np.nonzero(matters & (away > np.abs(self._inner[areas])))
        order = np.argsort(beyond[source, area])
        source, area = source[order], area[order]
        return source, areas[area], towards[source, area], away[source, area]

    def crossings(self, a: Floats, b: Floats, progress: Progress = unwatched) -> tuple[Ints, Ints]:
        """(leg, region) index pairs, for legs from a[i] to b[i] seen from above. A leg may be a point."""
        sure, unsure = [np.empty((2, 0), np.int32)], [np.empty((2, 0), np.int32)]
        for batch in near(a[:, :2], b[:, :2], self._centres, self._outer, progress):
            leg, area, gap, aside, bearing, passes = batch
            outer = self._outer[area]
            # How far the region's hull reaches past the leg's line on its lesser side, give or take `error`.
            past = np.minimum(
                self._extent(area, bearing) + aside, self._extent(area, bearing + np.pi) - aside
            )
            error = outer * _COARSENESS
            # A line with some of a region on either side, and which runs past it at both ends, cuts it.
            cuts = (past > error) & (passes > outer) & (self._parts[area] == 1)
            hit = cuts | (gap < self._inner[area])
            pairs = np.array([leg, area], np.int32)
            sure.append(pairs[:, hit])
            unsure.append(pairs[:, ~hit & (past >= -error)])
        doubts = np.concatenate(unsure, axis=1)
        for first in range(0, doubts.shape[1], CHUNK):
            progress(1)
            leg, area = pairs = doubts[:, first : first + CHUNK]
            sure.append(pairs[:, _meet(self._cores[area], a[leg, :2], b[leg, :2])])
        legs, areas = np.concatenate(sure, axis=1)
        return legs, areas

    def crossed(self, a: Floats, b: Floats, progress: Progress = unwatched) -> Flags:
        """Whether each leg runs through any of the regions."""
        flags = np.zeros(len(a), bool)
        flags[self.crossings(a, b, progress)[0]] = True
        return flags


# Of campaign.hazards or campaign.territories.
areas_of: Derived[Any, Areas] = Derived(lambda regions: Areas().edited(regions), Areas.edited)


def _meet(cores: NDArray[np.object_], a: Floats, b: Floats) -> Flags:
    with _GEOS:
        # An end inside settles it without the cost of making a line.
        hit = shapely.intersects_xy(cores, a) | shapely.intersects_xy(cores, b)
        rest = np.flatnonzero(~hit & (a != b).any(axis=1))
        hit[rest] = shapely.intersects(cores[rest], shapely.linestrings(np.stack([a[rest], b[rest]], axis=1)))
    return hit


class Near(NamedTuple):
    """Legs that come within circles, or spheres: an entry for each such pair."""

    leg: Ints
    circle: Ints
    gap: Floats  # from the centre to the leg
    aside: Floats  # from the leg's line to the centre, seen from above, along the bearing
    bearing: Floats  # at right angles to the leg
    passes: Floats  # how far the leg runs on past the centre, at its nearer end


def near(
    a: Floats, b: Floats, centres: Floats, radii: Floats, progress: Progress = unwatched
) -> Iterator[Near]:
    """In batches. It is quickest when legs that are close in the list are close on the map."""
    if not len(centres):
        return
    across, up = centres[:, 0], centres[:, 1]
    left, right, bottom, top = across - radii, across + radii, up - radii, up + radii
    circles = np.array([across, up, np.ones(len(up))]).T
    for first in range(0, len(a), CHUNK):
        progress(first / len(a))
        p, q = a[first : first + CHUNK].T.copy(), b[first : first + CHUNK].T.copy()
        low, high = np.minimum(p, q).min(axis=1), np.maximum(p, q).max(axis=1)
        local = np.flatnonzero((right >= low[0]) & (left <= high[0]) & (top >= low[1]) & (bottom <= high[1]))
        step = q - p
        length, flat = np.sqrt((step * step).sum(axis=0)), np.sqrt(step[0] ** 2 + step[1] ** 2)
        heading = step / np.maximum(length, 1e-300)
        # Each leg's line as (nx, ny, -offset), so that one product gives its distance from every centre.
        nx, ny = np.array([(flat == 0) - step[1], step[0]]) / (flat + (flat == 0))
        lines, bearing = np.array([nx, ny, -nx * p[0] - ny * p[1]]), np.arctan2(ny, nx)
        width = 16 * CHUNK // len(length)  # any more, and BLAS starts threads that cost more than they save
        for some in (local[i : i + width] for i in range(0, len(local), width)):
            aside = circles[some] @ lines
            close = np.flatnonzero(np.abs(aside) <= radii[some, None])
            circle, leg = np.divmod(close, len(length))
            circle = some[circle]
            offset = centres.T.take(circle, axis=1) - p.take(leg, axis=1)
            along = (offset * heading.take(leg, axis=1)).sum(axis=0)
            offset -= heading.take(leg, axis=1) * np.minimum(np.maximum(along, 0), length[leg])
            gap = np.sqrt((offset * offset).sum(axis=0))
            if len(keep := np.flatnonzero(gap <= radii[circle])):
                leg, along = leg[keep], along[keep]
                passes = np.minimum(along, length[leg] - along)
                yield Near(
                    leg + first, circle[keep], gap[keep], aside.take(close[keep]), bearing[leg], passes
                )
