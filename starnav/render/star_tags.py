"""The names of stars and the codes of worlds, and the spots where each could go."""

import math
from collections.abc import Container, Iterator
from functools import partial
from typing import Any

import numpy as np

from starnav.model import Place, Star
from starnav.model.places import title
from starnav.model.units import in_unit
from starnav.render import index, lines, stars, world_marks, worlds
from starnav.render.fame import HOME
from starnav.render.surface import FACTS_FROM, HEX_NUMBERS_FROM, NAMES_FROM, PROFILES_FROM, Zoom
from starnav.render.tags import (
    ABOVE,
    BELOW,
    LEFT,
    MAX_EMS,
    OFF_PAGE,
    RIGHT,
    SIDES,
    Choice,
    Tag,
    Wish,
    beside,
    centred,
    insisting,
)
from starnav.render.text import ems, shortened
from starnav.render.viewport import Bounds, common, padded

FEW_STARS = 60  # on a map this small, every star tries for a name
_CROWD = 9  # pixels. On a free map, one star in each square of this size tries


def _world_of(zoom: Zoom, star: Star) -> int:
    return world_marks.world_marks(star) if star.facts and zoom.scene.layers.worlds else 0


def _star_tag(zoom: Zoom, star: Star, *, bold: bool = False) -> Tag:
    campaign, style, world = zoom.scene.campaign, zoom.scene.style, _world_of(zoom, star)
    height = 0 if campaign.is_hex else round(in_unit(star.z, campaign.settings.unit), 1)
    note = f" {height:+.1f}".replace("-", "−") if height else ""
    as_star = zoom.room >= FACTS_FROM and not world
    below = shortened(dict(star.facts).get("UWP", ""), MAX_EMS) if as_star else ""
    name = title(campaign, star)
    name = shortened(name.upper() if world & world_marks.CROWDED else name, MAX_EMS, bold=bold)
    color = style.secret if star.secret else style.capital if world & world_marks.CAPITAL else style.text
    size = max(zoom.name_size, 11) if bold else zoom.name_size
    if world and zoom.radius >= worlds.MARKS_FROM:  # a little smaller, if that keeps it in its own hex
        size = max(min(size - 1, int(0.9 * zoom.room / max(ems(name, bold=bold), 1))), size - 3)
    return Tag(name, size, color, bold=bold, note=note, below=below)


def world_codes(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """The UWP has its place over the world, and the marks at its sides keep theirs clear."""
    scene, scale = zoom.scene, zoom.scale
    if zoom.radius < worlds.MARKS_FROM or not scene.has_worlds:
        return
    found = stars.spots(zoom, bounds)
    marks = scene.worlds_at(found.rows) * (found.x == scene.stars.data[0][found.rows])
    found, marks = found.only(np.flatnonzero(marks)), marks[marks > 0]
    size = zoom.code_size
    spots = zip(scene.stars_at(found.rows), marks.tolist(), found.x.tolist(), found.y.tolist(), strict=True)
    for star, world, across, up in spots:
        x, y = across * scale, -up * scale
        for left, top, right, bottom in worlds.side_boxes(zoom.radius, world):
            if (key := ("marks", star.id, left < 0)) not in done:
                yield Wish(key, x, y, [(None, (x + left, y + top, x + right, y + bottom))])
        if zoom.room >= PROFILES_FROM and (key := ("UWP", star.id, False)) not in done:
            tag = Tag(dict(star.facts)["UWP"], size, scene.style.text)
            yield Wish(key, x, y, [centred(tag, x, y - zoom.ring - size / 2 - 1.6)], insist=True)


def world_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """Among worlds a name belongs in its own hex, so other text gives way to it."""
    if zoom.radius >= worlds.MARKS_FROM and zoom.scene.has_worlds:
        yield from star_names(zoom, bounds, done)


def _holds(bounds: Bounds, at: Place) -> bool:
    return bounds[0] <= at.x <= bounds[2] and bounds[1] <= at.y <= bounds[3]


def _name_of_berth(zoom: Zoom, key: Any, tag: Tag, at: Place, gap: float, sides: Any) -> Wish:
    """Of a stop or of a ship's star. A world's name stays under it, pushed clear of any ship."""
    x, y = at.x * zoom.scale, -at.y * zoom.scale
    wish, star = insisting(key, tag, x, y, gap, sides), zoom.scene.campaign.stars.get(at.star or "")
    if star and _world_of(zoom, star):
        (wide, high), clear = tag.halves(), lines.ship_offset(zoom.halo, 0).x() - 1
        wish.choices[:0] = [centred(tag, x + aside, y + gap + high) for aside in (0, max(wide + clear, 0))]
    return wish


def ship_stars(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """A star that a ship is at has its name at any zoom."""
    scene = zoom.scene
    for _, at in scene.ships:
        star = scene.campaign.stars.get(at.star or "")
        if star and star.id not in done and star.id not in scene.stop_ids and _holds(bounds, at):
            sides = (RIGHT, (1, 1), ABOVE, (1, -1), BELOW, LEFT, (-1, -1))
            yield _name_of_berth(zoom, star.id, _star_tag(zoom, star), at, zoom.ring + 1, sides)


def landmark_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """The best known stars, even from afar and in a crowd."""
    scene, scale = zoom.scene, zoom.scale
    if not (scene.layers.names and len(scene.landmarks)):
        return
    rows = scene.landmarks[index.touching(tuple(scene.stars.data[:2, scene.landmarks]) * 2, bounds)]
    for star, row in zip(scene.stars_at(rows), rows.tolist(), strict=True):
        if star.id in done or star.id in scene.stop_ids:
            continue
        x, y, fame = scene.stars.data[[0, 1, index.FAME], row].tolist()
        gap, sides = zoom.ring + 1, (BELOW, RIGHT, LEFT) if scene.campaign.is_hex else (RIGHT, LEFT)
        if fame == HOME:
            wish = insisting(star.id, _star_tag(zoom, star, bold=True), x * scale, -y * scale, gap, sides)
            yield wish._replace(reluctance=100)
        else:
            choices = beside(_star_tag(zoom, star), x * scale, -y * scale, gap, sides)
            yield Wish(star.id, x * scale, -y * scale, choices, insist=True)


def _further_off(tag: Tag, x: float, y: float, gap: float, further: float) -> list[Choice]:
    return beside(tag, x, y, gap, SIDES[4:]) + beside(tag, x, y, gap + further, SIDES)


def star_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """Where there is not room for all, the best known come first, and those that most lanes meet at."""
    scene, scale = zoom.scene, zoom.scale
    if zoom.room < NAMES_FROM or not scene.layers.names:
        return
    further = 20 if zoom.room >= 60 else 0  # this close, every star should have its name
    slack = zoom.halo + stars.fan_reach(zoom) + 2 + further
    near = padded(bounds, ((MAX_EMS + 5) * zoom.name_size + slack) / scale, (slack + 45) / scale)
    if zoom.frame:
        near = common(near, padded(zoom.frame, (OFF_PAGE + stars.fan_reach(zoom) + _CROWD) / scale))
    found = stars.spots(zoom, near)
    rank = index.scatter(*scene.stars.data[:2, found.rows]) / (1 + scene.lanes.degree[found.rows]) ** 1.5
    rank *= (1 - scene.stars.data[index.FAME][found.rows]) ** 4
    picked = stars.uncrowded(zoom, found, 1 if scene.campaign.is_hex else _CROWD)
    picked = picked[rank[picked] < (zoom.room / 28) ** 4] if scene.star_count > FEW_STARS else picked
    picked = picked[np.argsort(rank[picked], kind="stable")]
    sides = (BELOW, ABOVE, RIGHT, LEFT) if scene.campaign.is_hex else (RIGHT, LEFT, BELOW, ABOVE)
    left, bottom, right, top = bounds
    rows, xs, ys = found.only(picked)
    offs = (
        np.maximum(left - xs, xs - right) * scale - slack,
        np.maximum(bottom - ys, ys - top) * scale - slack,
    )
    for star, x, y, across, up in zip(
        scene.stars_at(rows), *(v.tolist() for v in (xs, ys, *offs)), strict=True
    ):
        if star.id in done or star.id in scene.stop_ids or up > 2 * zoom.name_size + 2:
            continue
        # A nameless star goes by its address, which its hex may already show.
        if not star.name and (zoom.room >= HEX_NUMBERS_FROM or not scene.campaign.is_hex or zoom.room < 30):
            continue
        tag = _star_tag(zoom, star)
        if across < 2 * tag.halves()[0]:
            ringed = star.zone or star.secret or star.body == "black_hole" or _world_of(zoom, star)
            gap, x, y = zoom.ring + 1.5 if ringed else 1.3 * zoom.radius + 2, x * scale, -y * scale
            choices = beside(tag, x, y, gap, sides)
            more = partial(_further_off, tag, x, y, gap, further) if further else None
            if more and scene.legs:  # a spot further off is better than one that covers the route
                choices, more = choices + more(), None
            yield Wish(star.id, x, y, choices, leader=gap + 6, more=more)


def _clear_sides(stop: Place, neighbours: list[Place]) -> list[tuple[int, int]]:
    """Those that the route's own legs leave clear come first. A tag is wide, so above and below are broad."""
    ways = [math.atan2(stop.y - other.y, other.x - stop.x) for other in neighbours if other != stop]

    def crowding(side: tuple[int, int]) -> float:
        gaps = [abs(math.remainder(way - math.atan2(side[1], side[0]), math.tau)) for way in ways]
        return max((0.7 if side[0] else 1.3) + 0.2 * all(side) - min(gaps, default=9), 0)

    return sorted(SIDES, key=crowding)


def stop_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """The two ends first. The others are left out only where they are too close together to tell apart."""
    scene, scale = zoom.scene, zoom.scale
    if not scene.stops:
        return
    rows = index.touching(scene.leg_lines.boxes, bounds)
    ax, ay, bx, by = scene.leg_lines.ends[:, rows]
    apart = rows[np.hypot(bx - ax, by - ay) * scale > (12 if len(scene.legs) > 40 else -1)].tolist()
    last, seen = len(scene.stops) - 1, set()
    for at in [0, last, *apart, *(row + 1 for row in apart)]:
        stop = scene.stops[at]
        key = "stop", stop.star, stop.x, stop.y
        if key in done or key in seen or not _holds(bounds, stop):
            continue
        seen.add(key)
        star = scene.campaign.stars.get(stop.star or "")
        name = shortened(stop.name or "Deep space", MAX_EMS)
        tag = _star_tag(zoom, star, bold=True) if star else Tag(name, zoom.name_size, scene.style.text)
        sides = _clear_sides(stop, scene.stops[max(at - 1, 0) : at + 2])
        yield _name_of_berth(zoom, key, tag, stop, zoom.halo + (5 if at == last else 2), sides)
