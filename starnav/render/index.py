"""A campaign's features as arrays, to find those in view without a loop over them all."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from starnav.model import Backdrop, Campaign, Label, Lane, Region, Sector, Star, hexes
from starnav.model.chart import BODY_NAMES, Zone
from starnav.model.table import Derived, Table
from starnav.progress import paced
from starnav.render.fame import fame
from starnav.render.text import ems
from starnav.render.viewport import Bounds, bounds_of
from starnav.render.world_marks import world_marks

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

_AT_ONCE = 2000  # records; a job pauses for the window only between these
LINE_HEIGHT = 1.25
ONE_WAY, TOLL, HELPS, HINDERS, GATE = 1, 2, 4, 8, 16  # a lane's marks, as bits


class Look(NamedTuple):
    """All that sets one star's symbol apart from another's."""

    body: str = ""
    zone: str = ""
    secret: bool = False
    beacon: bool = False
    watch: bool = False
    watch_secret: bool = False
    surveyed: bool = True


LOOKS = list(map(Look._make, product(BODY_NAMES, get_args(Zone), *[(False, True)] * 4, (True, False))))
_LOOK_CODES: dict[tuple[object, ...], int] = {look: code for code, look in enumerate(LOOKS)}
_SECRET = np.array([look.secret for look in LOOKS])
WATCHING = np.array([look.watch for look in LOOKS])


class Columns(NamedTuple):
    """A deleted record leaves a row of NaN, which is never in view, so the other rows stay put.

    Row order depends on the edits so far: sort before drawing.
    """

    keys: NDArray[np.int64]  # hash(id)
    ids: NDArray[Any]
    data: Floats  # data[column][row]

    def among(self, keys: NDArray[np.int64]) -> NDArray[np.bool_]:
        # Our own keys are unique, which is all that counts, and to have numpy check takes ten times as long.
        return np.isin(self.keys, keys, assume_unique=True, kind="sort")

    def rows_of(self, keys: NDArray[np.int64]) -> Rows:
        """The row of each key, or -1."""
        rows = np.flatnonzero(self.among(keys))
        if not len(rows):
            return np.full(len(keys), -1)
        rows = rows[np.argsort(self.keys[rows])]
        found = rows[np.searchsorted(self.keys[rows], keys).clip(max=len(rows) - 1)]
        return np.where(self.keys[found] == keys, found, -1)


def keys_of(ids: Any) -> NDArray[np.int64]:
    return np.fromiter(map(hash, paced(ids)), np.int64, len(ids))


def _columns(describe: Callable[[list[Any]], Any]) -> Derived[Any, Columns]:
    """`describe` gives a list of records as a list of columns."""

    def build(table: Mapping[str, Any]) -> Columns:
        records, parts = list(table.values()), []
        for start in range(0, len(records) or 1, _AT_ONCE):
            parts.append(np.array(describe(list(paced(records[start : start + _AT_ONCE]))), float, order="C"))
        return Columns(keys_of(table), np.fromiter(table, object, len(table)), np.concatenate(parts, axis=1))

    def patch(old: Columns, edits: Mapping[str, Any]) -> Columns:
        put = build({key: record for key, record in edits.items() if record})
        rows = old.rows_of(put.keys)
        new = rows < 0
        if new.any():
            table = Columns(*(np.concatenate([a, b[..., new]], -1) for a, b in zip(old, put, strict=True)))
        else:
            table = old._replace(data=old.data.copy())  # the same keys array says that the rows are the same
        gone = old.rows_of(keys_of([key for key, record in edits.items() if not record]))
        table.data[:, rows[~new]], table.data[:, gone[gone >= 0]] = put.data[:, ~new], np.nan
        return table

    return Derived(build, patch)


def _describe_stars(stars: list[Star]) -> list[Any]:
    return [
        [s.x for s in stars],
        [s.y for s in stars],
        [
            _LOOK_CODES[s.body, s.zone, s.secret, s.beacon, bool(s.watch_ly), s.watch_secret, s.surveyed]
            for s in stars
        ],
        [s.z for s in stars],
        [world_marks(s) if s.facts else 0 for s in stars],
        [fame(s) if s.facts or s.name == "Sol" else 0 for s in stars],
    ]


star_columns = _columns(_describe_stars)
LOOK, HEIGHT, WORLD, FAME = range(2, 6)  # the columns after x and y. The first is an index into LOOKS


def feature_bounds(feature: Region | Label | Backdrop | Sector) -> Bounds:
    if isinstance(feature, Region):
        return bounds_of(point for rings in feature.polygons for point in rings[0])
    if isinstance(feature, Backdrop):
        return feature.x, feature.y - feature.height, feature.x + feature.width, feature.y
    if isinstance(feature, Label):
        lines = feature.name.splitlines() or [""]
        across, up = feature.size * max(map(ems, lines)) / 2, feature.size * LINE_HEIGHT * len(lines) / 2
        return feature.x - across, feature.y - up, feature.x + across, feature.y + up
    left, top = (feature.column - 1) * hexes.COLUMN_STEP, 1.5 - feature.row
    right = left + (feature.columns - 1) * hexes.COLUMN_STEP
    return left - hexes.RADIUS, top - feature.rows - 0.5, right + hexes.RADIUS, top


# Of the hazards, territories, labels, backdrops or sectors: left, bottom, right, top.
box_columns = _columns(lambda features: np.reshape([feature_bounds(f) for f in features], (-1, 4)).T)


def touching(boxes: Sequence[Floats] | Floats, bounds: Bounds) -> Rows:
    left, bottom, right, top = bounds
    return ((boxes[0] <= right) & (boxes[2] >= left) & (boxes[1] <= top) & (boxes[3] >= bottom)).nonzero()[0]


def boxed_in(table: Any, bounds: Bounds, least: float = 0.0) -> list[Any]:
    """The records whose boxes touch `bounds` and are `least` across, in drawing order: the largest first."""
    return boxed_by(box_columns(table), table, bounds, least) if table else []


def boxed_by(columns: Columns, table: Any, bounds: Bounds, least: float) -> list[Any]:
    """As `boxed_in`, with boxes of the caller's own."""
    rows = touching(columns.data, bounds)
    if least and len(rows):
        rows = rows[(columns.data[2:, rows] - columns.data[:2, rows]).max(axis=0) >= least]
    found = zip(columns.ids[rows].tolist(), *columns.data[:, rows].tolist(), strict=True)
    ranked = sorted(
        ((left - right) * (top - bottom), table[key].name, key) for key, left, bottom, right, top in found
    )
    return [table[key] for *_, key in ranked]


def star_rows(stars: Columns, bounds: Bounds) -> Rows:
    left, bottom, right, top = bounds
    x, y = stars.data[:2]
    return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def _marks(lane: Lane) -> int:
    modifier = lane.modifier if lane.hours is None else 0  # a gate has no throw to modify
    has = {
        ONE_WAY: lane.one_way,
        TOLL: lane.toll > 0,
        HELPS: modifier > 0,
        HINDERS: modifier < 0,
        GATE: lane.hours is not None,
    }
    return sum(mark for mark, held in has.items() if held)


def _describe_lanes(lanes: list[Lane]) -> list[Any]:
    ends = [keys_of([lane.a for lane in lanes]), keys_of([lane.b for lane in lanes])]
    # Two columns remember the rows of its stars. They are only a guess, checked at each use.
    guesses = np.zeros((2, len(lanes)))
    marks = [
        _marks(lane) if lane.one_way or lane.toll or lane.modifier or lane.hours is not None else 0
        for lane in lanes
    ]
    return [*(end >> _KEY_SHIFT for end in ends), [lane.secret for lane in lanes], *guesses, marks]


_KEY_SHIFT = 11  # what is left of a key fits a float exactly
lane_columns = _columns(_describe_lanes)

# Far quicker than `lane_lines`, which a map that is too small for its lanes and has no gates never needs.
gate_count: Derived[Lane, int] = Derived(
    lambda lanes: sum([lane.hours is not None for lane in lanes.values()])
)


class Lanes(NamedTuple):
    ids: NDArray[Any]
    ends: Floats  # x and y of one end, then of the other
    boxes: Floats
    stars: Rows  # the rows of one end, then of the other
    secret: NDArray[np.bool_]  # in itself, or because an end is
    degree: Rows  # for each star, how many lanes meet there
    marks: NDArray[np.uint8]
    gates: Rows


def line_boxes(ends: Floats) -> Floats:
    return np.concatenate([np.minimum(ends[:2], ends[2:]), np.maximum(ends[:2], ends[2:])])


def _joined(table: Table[Lane], stars: Columns) -> Lanes:
    lanes = lane_columns(table)
    live = np.flatnonzero(~np.isnan(lanes.data[0]) & bool(len(stars.keys)))
    data, ids = lanes.data.take(live, axis=1), lanes.ids[live]
    rows = data[3:5].astype(np.intp).clip(0, len(stars.keys) - 1)
    for side, end in enumerate("ab"):
        wrong = np.flatnonzero(stars.keys[rows[side]] >> _KEY_SHIFT != data[side])
        if len(wrong):
            found = stars.rows_of(keys_of([getattr(table[key], end) for key in ids[wrong]]))
            rows[side, wrong] = lanes.data[3 + side, live[wrong]] = found.clip(0)
    (ends, hidden), degree = _at_stars(stars, rows), np.bincount(rows.ravel(), minlength=len(stars.keys))
    marks = data[5].astype(np.uint8)
    gates = np.flatnonzero(marks & GATE)
    return Lanes(ids, ends, line_boxes(ends), rows, hidden | (data[2] > 0), degree, marks, gates)


def _at_stars(stars: Columns, rows: Rows) -> tuple[Floats, Any]:
    ends = np.stack([stars.data[axis][side] for side in rows for axis in (0, 1)])
    return ends, _SECRET[looks(stars, rows)].any(axis=0)


def _followed(table: Table[Lane], lanes: Lanes, before: Columns, stars: Columns) -> Lanes:
    """The same lanes, after an edit to some of the stars."""
    these = np.flatnonzero((before.data != stars.data).any(axis=0)[lanes.stars].any(axis=0))
    ends, boxes, secret = lanes.ends.copy(), lanes.boxes.copy(), lanes.secret.copy()
    ends[:, these], secret[these] = _at_stars(stars, lanes.stars[:, these])
    boxes[:, these] = line_boxes(ends[:, these])
    secret[these] |= np.array([table[key].secret for key in lanes.ids[these]], bool)
    return lanes._replace(ends=ends, boxes=boxes, secret=secret)


# The last answer for each table of lanes, with the stars that it was worked out for.
_last_lanes: Derived[Lane, list[tuple[Columns, Lanes]]] = Derived(lambda lanes: [])


def lane_lines(campaign: Campaign) -> Lanes:
    stars, memo = star_columns(campaign.stars), _last_lanes(campaign.lanes)
    before, lanes = memo[0] if memo else (None, None)
    if not lanes or not before or before.keys is not stars.keys:
        lanes = _joined(campaign.lanes, stars)
    elif before is not stars:
        lanes = _followed(campaign.lanes, lanes, before, stars)
    memo[:] = [(stars, lanes)]
    return lanes


def looks(stars: Columns, rows: Rows | slice) -> Rows:
    """Indexes into LOOKS. A deleted star counts as the first, which has no marks."""
    return np.fmax(stars.data[LOOK][rows], 0).astype(np.intp)


def backlog(campaign: Campaign) -> int:
    """About how many stars' worth of work it would take to draw the campaign for the first time."""
    regions = (campaign.hazards, box_columns, 20), (campaign.territories, box_columns, 200)
    tables = (campaign.stars, star_columns, 1), (campaign.lanes, lane_columns, 2), *regions
    return sum(len(table) * weight for table, derived, weight in tables if derived not in table.memo)


def extent(campaign: Campaign) -> Bounds:
    """All that is on the map. An empty one has a subsector's worth of room."""
    berths = [(ship.place.x, ship.place.y) for ship in campaign.ships.values() if ship.place]
    tables = campaign.hazards, campaign.territories, campaign.labels, campaign.backdrops, campaign.sectors
    return extent_of([box_columns(table) for table in tables if table], star_columns(campaign.stars), berths)


def extent_of(boxed: Sequence[Columns], stars: Columns, others: Sequence[tuple[float, float]]) -> Bounds:
    """Round these boxes, stars and other spots."""
    boxes = [columns.data for columns in boxed]
    spots, (x, y) = list(others), stars.data[:2]
    if not np.isnan(x).all():
        spots += [(np.nanmin(x), np.nanmin(y)), (np.nanmax(x), np.nanmax(y))]
    if spots:
        boxes.append(np.reshape(bounds_of(spots, hexes.RADIUS), (4, 1)))
    if not boxes:
        return feature_bounds(Sector(id="empty", columns=8, rows=10))
    every = np.concatenate(boxes, axis=1)
    (left, bottom), (right, top) = np.nanmin(every[:2], axis=1), np.nanmax(every[2:], axis=1)
    return float(left), float(bottom), float(right), float(top)


def scatter(x: Floats, y: Floats) -> Floats:
    """A number from 0 to 1 for each position, which looks random and never changes."""
    mixed = x * 7919.317 + y * 329.0159 + x * y * 0.618
    return mixed - np.floor(mixed)


def spacing_of(x: Floats, y: Floats) -> float:
    if (count := np.count_nonzero(~np.isnan(x))) < 8:
        return 1.0
    # The middle half on each axis, so that one far star changes nothing.
    quartiles = [count // 4, 3 * count // 4]
    wide, high = (np.ptp(np.sort(values)[quartiles]) for values in (x, y))
    room = max(math.sqrt(4 * wide * high / count), 2 * max(wide, high) / count)
    # In steps, so that an edit seldom changes how the rest of the map is drawn.
    return 2 ** (round(2 * math.log2(0.6 * room)) / 2) if room > 1e-6 else 1.0


# Of the stars on a free map: the parsecs that a star has to itself, as it has a hex on a hex map.
spacing: Derived[Star, float] = Derived(lambda stars: spacing_of(*star_columns(stars).data[:2]))
