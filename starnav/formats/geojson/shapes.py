"""GeoJSON geometry as the records hold it."""

from contextlib import suppress
from typing import Any

import msgspec

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.numbers import hex_in
from starnav.formats.source import shown
from starnav.model import hexes


def _coordinates(geometry: Any, *types: str) -> tuple[str, Any]:
    members = {key.lower(): value for key, value in geometry.items()} if isinstance(geometry, dict) else {}
    given = str(members.get("type")).lower()
    if given not in map(str.lower, types) or "coordinates" not in members:
        raise StarnavError(f"its geometry must be a {' or '.join(types)} with coordinates")
    return given, members["coordinates"]


def _point(value: Any) -> list[float]:
    try:
        point = msgspec.convert(value, list[float], strict=False)
    except msgspec.ValidationError:
        point = []
    if not 2 <= len(point) <= 3:
        raise StarnavError(f"{shown(value)} is not a position: two or three numbers")
    if not all(abs(number) <= limits.COORDINATE for number in point):  # NaN fails it too
        raise StarnavError(f"{shown(value)} is not within {limits.COORDINATE:,} parsecs, which is the limit")
    return point


def position(geometry: Any, cell: Any = None) -> tuple[float, float, float]:
    """A point's x, y and z. A hex, where there is one, gives x and y whatever the geometry is."""
    if cell is None:
        x, y, z, *_ = *_point(_coordinates(geometry, "Point")[1]), 0.0
        return x, y, z
    z = 0.0
    with suppress(StarnavError):
        z = position(geometry)[2]
    try:
        pair = hex_in(str(cell).strip("[]")) if isinstance(cell, str | int) else cell
        column, row = msgspec.convert(pair, tuple[int, int], strict=False)
    except msgspec.ValidationError as error:
        raise StarnavError(f"“hex” is {shown(cell)}, but must be [column, row]") from error
    if max(abs(column), abs(row)) > 2 * limits.COORDINATE:
        raise StarnavError(f"its hex is not within {limits.COORDINATE:,} parsecs, which is the limit")
    return *hexes.centre(column, row), z


def is_line(geometry: Any) -> bool:
    return isinstance(geometry, dict) and str(geometry.get("type")).lower().endswith("linestring")


def lines(geometry: Any) -> list[list[list[float]]]:
    given, coordinates = _coordinates(geometry, "LineString", "MultiLineString")
    try:
        paths = msgspec.convert([coordinates] if given == "linestring" else coordinates, list[list[Any]])
    except msgspec.ValidationError as error:
        raise StarnavError("a line's coordinates must be [[x, y], [x, y], …]") from error
    limits.check(sum(map(len, paths)), limits.VERTICES, "vertices")
    return [[_point(point) for point in path] for path in paths]


def rings(geometry: Any) -> list[list[list[list[float]]]]:
    """A region's polygons, with each ring closed and without heights."""
    given, coordinates = _coordinates(geometry, "Polygon", "MultiPolygon")
    try:
        polygons = msgspec.convert(
            [coordinates] if given == "polygon" else coordinates, list[list[list[list[Any]]]]
        )
    except msgspec.ValidationError as error:
        raise StarnavError("a polygon's coordinates must be [[[x, y], [x, y], …]]") from error
    limits.check(sum(len(ring) for polygon in polygons for ring in polygon), limits.VERTICES, "vertices")
    if not polygons or not all(polygons):
        raise StarnavError("its polygon is empty")
    return [[_ring(ring) for ring in polygon] for polygon in polygons]


def _ring(points: list[list[Any]]) -> list[list[float]]:
    ring = [_point(point)[:2] for point in points]
    x, y = ring[0] if ring else (0, 0)
    dx, dy = next(((px - x, py - y) for px, py in ring if [px, py] != ring[0]), (0, 0))
    if not any(dx * (py - y) != dy * (px - x) for px, py in ring):
        raise StarnavError("its polygon encloses nothing: it needs three corners that are not in a line")
    return ring if ring[0] == ring[-1] else [*ring, ring[0]]
