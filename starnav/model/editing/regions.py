"""Drawing and reshaping hazards and territories."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import shapely
from msgspec.structs import replace
from shapely import Geometry
from shapely.affinity import translate

from starnav.errors import StarnavError
from starnav.model import hexes
from starnav.model.base import new_id
from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import XY, Feature, Hazard, Polygon, Region, Territory
from starnav.model.editing.features import DECIMALS, NOUNS, named, revised
from starnav.model.entries import entries_of
from starnav.model.geometry import hex_area, polygons_of, repaired, shape

# Overlays round to this, so that edges which should coincide leave no slivers after a move.
_GRID = 10.0**-DECIMALS
_HAIR = 20 * _GRID
_FRINGE = 10  # square parsecs


def outline(points: Sequence[XY], smoothing: float = 0.0) -> Geometry:
    """All that a closed line runs round, however often it crosses itself. It may be empty."""
    if len(points) < 3:
        return shapely.MultiPolygon()
    line = shapely.LineString([*points, points[0]]).simplify(smoothing)
    return repaired(shapely.union_all(shapely.get_parts(shapely.polygonize([shapely.node(line)]))))


def circle(centre: XY, radius: float) -> Geometry:
    return shapely.Point(centre).buffer(radius, quad_segs=8)


def ring_round(campaign: Campaign, centre: XY, radius: float) -> Geometry:
    """The space round a star: whole hexes on a hex map, else a circle."""
    if not campaign.is_hex:
        return circle(centre, radius)
    (column, row), reach = hexes.hex_at(*centre), round(radius)
    span = range(-reach, reach + 1)
    square = [(column + across, row + down) for across in span for down in span]
    (x, y), centres = hexes.centre(column, row), {cell: hexes.centre(*cell) for cell in square}
    return enclosed(cell for cell, at in centres.items() if hexes.steps(at[0] - x, at[1] - y) == reach)


def enclosed(rim: Iterable[hexes.Hex]) -> Geometry:
    """A closed chain of hexes and all inside it, for far less than the union of them all."""
    return shapely.Polygon(hex_area(rim).geoms[0].exterior)


def cells_along(points: Sequence[XY]) -> set[hexes.Hex]:
    """The hexes under a stroke, with none skipped where the pointer moved fast."""
    cells = {hexes.hex_at(*point) for point in points}
    for (x, y), (to_x, to_y) in pairwise(points):
        steps = math.ceil(math.hypot(to_x - x, to_y - y) * 4)
        cells |= {hexes.hex_at(x + (to_x - x) * i / steps, y + (to_y - y) * i / steps) for i in range(steps)}
    return cells


def stroke(points: Sequence[XY], radius: float) -> Geometry:
    """What a round brush covers."""
    line = shapely.LineString([*points, points[-1]]).simplify(radius / 8)
    return line.buffer(radius, quad_segs=4)


def _tidy(geometry: Geometry) -> tuple[Polygon, ...]:
    """Without the hairline parts and holes that an overlay can leave."""

    def solid(ring: Geometry) -> bool:
        return bool(shapely.Polygon(ring).area > _HAIR * ring.length)

    parts = [
        shapely.Polygon(part.exterior, list(filter(solid, part.interiors)))
        for part in repaired(geometry).geoms
        if part.area > _HAIR * part.length
    ]
    return polygons_of(shapely.MultiPolygon(parts))


def _union(areas: Sequence[Geometry]) -> tuple[Polygon, ...]:
    # Growing by a hair closes the seam between edges that were rounded differently.
    grown = shapely.union_all(shapely.buffer(areas, _HAIR, join_style="mitre"))
    whole = grown.buffer(-_HAIR, join_style="mitre").simplify(_HAIR)
    return _tidy(shapely.set_precision(repaired(whole), _GRID))


def drawn(campaign: Campaign, kind: type[Region], area: Geometry, fields: Mapping[str, Any]) -> Change:
    if not (polygons := _tidy(area)):
        raise StarnavError("That outline encloses nothing. Draw round an area.")
    return campaign.edit(f"Add {NOUNS[kind][0]}", [kind(id=new_id(), polygons=polygons, **fields)])


def touches(region: Region, area: Geometry) -> bool:
    return bool(shapely.dwithin(shape(region.polygons), area, _HAIR))


def extended(campaign: Campaign, region: Region, area: Geometry) -> Change:
    old = shape(region.polygons)
    if not _tidy(area.difference(old, grid_size=_GRID)):
        return Change("Extend", ())
    return _reshaped(campaign, "Extend", {region.id: _union([old, area])})


def erased(campaign: Campaign, regions: Sequence[Region], area: Geometry, verb: str = "Erase from") -> Change:
    """A region with nothing left is deleted."""
    # The hair takes with it the thread that would be left along an edge which both share.
    wider = area.buffer(_HAIR, join_style="mitre")
    outlines = {
        region.id: _tidy(old.difference(wider, grid_size=_GRID))
        for region in regions
        if _tidy((old := shape(region.polygons)).intersection(area, grid_size=_GRID))
    }
    return _reshaped(campaign, verb, outlines)


def part_moved(region: Region, area: Geometry, dx: float, dy: float) -> Region:
    """The region with what lies in `area` moved. A mere fringe on either side goes with the rest."""
    whole = shape(region.polygons)
    inside = whole.intersection(area, grid_size=_GRID)
    share = inside.area / whole.area if whole.area else 0.0
    if min(share, 1 - share) * whole.area < _FRINGE:
        pieces = [translate(whole, dx, dy)] if share > 0.5 else []
    else:
        pieces = [
            shape(_tidy(whole.difference(area, grid_size=_GRID))),
            translate(shape(_tidy(inside)), dx, dy),
        ]
    return replace(region, polygons=_union(pieces)) if pieces else region


def _reshaped(campaign: Campaign, verb: str, outlines: Mapping[str, tuple[Polygon, ...]]) -> Change:
    regions: list[Any] = [campaign.get(key) for key in outlines]
    return campaign.edit(
        f"{verb} {named(campaign, regions)}",
        [replace(region, polygons=outlines[region.id]) for region in regions if outlines[region.id]],
        [key for key, polygons in outlines.items() if not polygons],
    )


def _largest_first(regions: Sequence[Region]) -> list[Any]:
    return sorted(regions, key=lambda region: (-shape(region.polygons).area, region.id))


def merged(campaign: Campaign, regions: Sequence[Region]) -> Change:
    """One region in place of several. It keeps their notes and entries, the worst danger and any secrecy."""
    if len(regions) < 2 or len(set(map(type, regions))) > 1:
        raise StarnavError("Select two or more hazards, or two or more territories, to merge them.")
    ordered = _largest_first(regions)
    fields: dict[str, Any] = {
        name: "\n\n".join(dict.fromkeys(filter(None, (getattr(each, name) for each in ordered))))
        for name in ("notes", "gm_notes")
    }
    fields["name"] = next((each.name for each in ordered if each.name), "")
    fields["secret"] = any(each.secret for each in ordered)
    if isinstance(ordered[0], Hazard):
        fields["penalty"] = min(each.penalty for each in ordered)
        fields["impassable"] = any(each.impassable for each in ordered)
        fields["spaces"] = tuple(dict.fromkeys(space for each in ordered for space in each.spaces))
        fields["effect"] = next((each.effect for each in ordered if each.effect), "")
    whole = replace(ordered[0], polygons=_union([shape(each.polygons) for each in ordered]), **fields)
    absorbed = [each.id for each in ordered[1:]]
    entries = [replace(entry, of=whole.id) for key in absorbed for entry in entries_of(campaign.entries, key)]
    return campaign.edit(f"Merge {named(campaign, regions)}", [whole, *entries], absorbed)


def cut_out(campaign: Campaign, regions: Sequence[Region]) -> Change:
    """The largest region, less what the others cover. The others stay."""
    if len(regions) >= 2:
        largest, *others = _largest_first(regions)
        cutter = shapely.union_all([shape(each.polygons) for each in others])
        if (change := erased(campaign, [largest], cutter, "Cut from")).deltas:
            return change
    raise StarnavError("Select regions that overlap: the smaller ones are cut out of the largest.")


def split(campaign: Campaign, regions: Sequence[Region]) -> Change:
    """A region of its own for each separate piece. The largest keeps the entries."""
    pieces = [
        replace(region, id=new_id() if index else region.id, polygons=(polygon,))
        for region in regions
        for index, polygon in enumerate(sorted(region.polygons, key=lambda part: -shape([part]).area))
    ]
    if len(pieces) == len(regions):
        raise StarnavError("Select a region that is in several pieces. The eraser can cut one in two.")
    return campaign.edit(f"Split {named(campaign, regions)}", pieces)


def as_hazard(territory: Territory) -> Hazard:
    shared = {name: getattr(territory, name) for name in Feature.__struct_fields__}
    return Hazard(polygons=territory.polygons, **shared)


def as_hazards(campaign: Campaign, regions: Sequence[Region]) -> Change:
    if not (territories := [region for region in regions if isinstance(region, Territory)]):
        raise StarnavError("Select a territory to turn it into a hazard.")
    return revised(campaign, "Turn {} into a hazard", territories, as_hazard)


class Corner(NamedTuple):
    """A vertex of a region, or with `new` the one that would go halfway along the edge after it."""

    part: int
    ring: int
    vertex: int
    new: bool = False


def with_corner(region: Region, corner: Corner, to: XY | None) -> tuple[Polygon, ...]:
    """The outline, not yet repaired, with a corner moved or added, or removed if `to` is None."""
    parts = [list(part) for part in region.polygons]
    points = list(parts[corner.part][corner.ring][:-1])
    points[corner.vertex + corner.new : corner.vertex + 1] = [to] if to else []
    if len(points) >= 3:
        parts[corner.part][corner.ring] = (*points, points[0])
    elif corner.ring:
        del parts[corner.part][corner.ring]
    else:
        del parts[corner.part]
    return tuple(map(tuple, parts))


def corner_moved(campaign: Campaign, region: Region, corner: Corner, to: XY | None) -> Change:
    if not (polygons := _tidy(shape(with_corner(region, corner, to)))):
        raise StarnavError("A region needs three corners that are not in a line. Delete it instead.")
    return _reshaped(campaign, "Reshape", {region.id: polygons})
