"""A territory that the crew knows gives its name to the stars inside it, as their faction.

The name is stored on each star, so that all that reads a faction needs to know nothing of territories.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import shapely
from msgspec.structs import replace

from starnav.model.arrays import star_arrays
from starnav.model.chart import Star, Territory
from starnav.model.folding import folded
from starnav.model.geometry import shape, shapes
from starnav.model.table import Table
from starnav.progress import paced


def _inside(area: shapely.Geometry, xy: np.ndarray) -> list[int]:
    left, bottom, right, top = area.bounds
    x, y = xy[:, 0], xy[:, 1]
    near = np.flatnonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))
    return near[shapely.intersects_xy(area, x[near], y[near])].tolist() if len(near) else []


def stars_within(stars: Table[Star], territory: Territory) -> list[str]:
    arrays = star_arrays(stars)
    return [arrays.ids[row] for row in _inside(shape(territory.polygons), arrays.xyz)]


def _holders(territories: Table[Territory], stars: Sequence[Star]) -> dict[str, Territory]:
    """By each star's id, the smallest territory round it that has a name and is no secret."""
    areas, xy = shapes(territories), np.array([(star.x, star.y) for star in paced(stars)]).reshape(-1, 2)
    keys = [key for key, each in territories.items() if each.name and not each.secret]
    if not (keys and stars):
        return {}
    keys.sort(key=lambda key: (round(areas[key].area, 6), key), reverse=True)
    near = shapely.STRtree([areas[key] for key in keys]).query(shapely.box(*xy.min(0), *xy.max(0)))
    found = (territories[keys[index]] for index in sorted(near))
    return {stars[row].id: each for each in paced(found) for row in _inside(areas[each.id], xy)}


def reassigned(
    before: tuple[Table[Star], Table[Territory]],
    after: tuple[Table[Star], Table[Territory]],
    moved: Sequence[str],
    redrawn: Sequence[str],
) -> Iterator[Star]:
    """The stars of `after` that change hands, given the ids of the stars and territories that differ."""
    (old_stars, old_territories), (stars, territories) = before, after
    keys = dict.fromkeys(moved)  # in an order that is the same each time, with no long sort
    withdrawn: dict[str, set[str]] = {}  # by star: the names of territories round it that have become secret
    for key in redrawn:
        old, new = old_territories.get(key), territories.get(key)
        inside = {star for each in (old, new) if each for star in stars_within(stars, each)}
        keys |= dict.fromkeys(sorted(inside))
        if old and new and new.secret and not old.secret:
            for star_id in inside:
                withdrawn.setdefault(star_id, set()).add(folded(old.name))
    chosen = [stars[key] for key in paced(keys)]
    held = _holders(old_territories, [old_stars[star.id] for star in paced(chosen) if star.id in old_stars])
    holds = _holders(territories, chosen)
    for star in paced(chosen):
        was, now = held.get(star.id), holds.get(star.id)
        if _is_open(star, was, now, new=star.id not in old_stars) or _tells(star, withdrawn, now):
            faction = now.name if now else ""
            if (star.faction, star.faction_given) != (faction, bool(now)):
                yield replace(star, faction=faction, faction_given=bool(now))


def _is_open(star: Star, was: Territory | None, now: Territory | None, *, new: bool) -> bool:
    """Whether its faction is for a territory to say."""
    if not star.faction:
        return bool(now and not (was and was.id == now.id))  # one that was left empty there stays so
    return star.faction_given and (new or bool(was and was.name == star.faction))


def _tells(star: Star, withdrawn: Mapping[str, set[str]], now: Territory | None) -> bool:
    """Whether its faction, wherever that came from, would outline a territory that has just been hidden."""
    name = folded(star.faction)
    return bool(name) and name in withdrawn.get(star.id, ()) and not (now and folded(now.name) == name)
