"""Which parts of the map look different from one scene to the next."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from starnav.model import Backdrop, Label, Lane, Region, Star
from starnav.model.sight import FROM_ABOVE
from starnav.render import index
from starnav.render.factions import color_places
from starnav.render.scene import Scene
from starnav.render.segments import segment
from starnav.render.star_tags import FEW_STARS
from starnav.render.stars import MAX_WATCH_RINGS
from starnav.render.viewport import Bounds, bounds_of

_MANY = 200  # past this, it is quicker to draw everything again
_ALL = (-1e9, -1e9, 1e9, 1e9)


class Damage(NamedTuple):
    changed: list[Bounds]  # where text must find its place again
    marked: list[Bounds]  # where the picture differs, but the text can stay


def _everywhere(scene: Scene) -> tuple[Any, ...]:
    """What bears on the whole picture."""
    campaign, posts = (
        scene.campaign,
        scene.stars_at(scene.watch_posts) if len(scene.watch_posts) <= MAX_WATCH_RINGS else [],
    )
    return (
        scene.style,
        scene.layers,
        scene.groups,
        scene.spacing,
        campaign.sectors,
        campaign.settings.grid,
        campaign.settings.spaces,
        scene.book,
        bool(scene.letters),
        scene.sight,
        scene.spared,
        scene.stars.ids[scene.landmarks].tolist(),
        campaign.settings.unit,
        scene.star_count > FEW_STARS,
        {(star.x, star.y, star.z, star.watch_ly, star.secret, star.watch_secret) for star in posts},
    )


def _boxes(scene: Scene, ids: Iterable[str]) -> Iterator[Bounds]:
    for record in map(scene.campaign.get, ids):
        if isinstance(record, Star):
            yield record.x, record.y, record.x, record.y
        elif isinstance(record, Lane):
            yield bounds_of(
                (star.x, star.y) for star in map(scene.campaign.stars.__getitem__, (record.a, record.b))
            )
        elif isinstance(record, Region | Label | Backdrop):
            yield index.feature_bounds(record)


def _lanes_of(scene: Scene, ids: Collection[str]) -> list[Bounds]:
    ends = np.zeros(len(scene.stars.keys), bool)
    ends[scene.stars.rows_of(index.keys_of([key for key in ids if key in scene.campaign.stars]))] = True
    return list(map(tuple, scene.lanes.boxes[:, ends[scene.lanes.stars].any(axis=0)].T.tolist()))


def _travels(scene: Scene) -> set[tuple[Any, ...]]:
    """Each starts with the two ends of its line."""
    legs = {
        (*segment(leg), leg.mishap, leg.space, leg.start, leg.end, leg.is_gate, bool(leg.refuel))
        for leg in scene.legs
    }
    ends = {(*(stop.x, stop.y) * 2, at, stop) for at, stop in enumerate(scene.stops[:1] + scene.stops[-1:])}
    ships = {
        (*(at.x, at.y) * 2, n, ship.name, ship.secret, at.star) for n, (ship, at) in enumerate(scene.ships)
    }
    return legs | ends | ships | {(*post.ends, post) for post in scene.signposts}


def damage(old: Scene, new: Scene, ids: Collection[str] | None) -> Damage | None:
    """`ids` are the records that may differ. None, going in or coming out, means that anything may."""
    if ids is None or len(ids) > _MANY or _everywhere(old) != _everywhere(new):
        return None
    # An edit to what only the GM sees must not so much as shuffle a label on the players' screen.
    ids = [key for key in ids if old.campaign.get(key) != new.campaign.get(key)]
    ids += _changed_by_date(old, new) | _recolored(old, new)
    if new.sight != FROM_ABOVE:  # records do not lie where the sheet shows them
        return None if ids or _travels(old) != _travels(new) else _repainted(old, new)
    if len(ids) > _MANY:
        return None
    changed = {box for scene in (old, new) for box in _boxes(scene, ids)}
    if moved := [key for key in ids if _standing(old, key) != _standing(new, key)]:
        changed.update(_lanes_of(old, moved), _lanes_of(new, moved))
    changed.update(bounds_of((line[:2], line[2:4])) for line in _travels(old) ^ _travels(new))
    faint = set()
    for before, after in ((old.other_lines, new.other_lines), (old.trail_lines, new.trail_lines)):
        if before is not after:
            faint |= {bounds_of((line[:2], line[2:])) for line in set(before.segments) ^ set(after.segments)}
    reselected = old.selection is not new.selection and old.selection != new.selection
    few = len(faint) + max(len(old.selection), len(new.selection)) * reselected < _MANY
    marked = old.selection ^ new.selection if reselected and few else ()
    repaint = [*faint, *_boxes(new, marked)] if few and old.shading is new.shading else [_ALL]
    return Damage(list(changed), repaint) if len(changed) <= 2 * _MANY else None


def _repainted(old: Scene, new: Scene) -> Damage:
    """All of the picture but its text, or none of it."""
    before, after = ((s.selection, s.other_lines.segments, s.trail_lines.segments) for s in (old, new))
    return Damage([], [] if before == after and old.shading is new.shading else [_ALL])


def _recolored(old: Scene, new: Scene) -> set[str]:
    """An automatic colour can give way to a new territory's."""
    if old.campaign.territories is new.campaign.territories:
        return set()
    before, after = color_places(old.campaign.territories), color_places(new.campaign.territories)
    return {key for key, place in after.items() if before.get(key, place) != place}


def _changed_by_date(old: Scene, new: Scene) -> set[str]:
    """Hazards and lanes come and go with the calendar, and no edit names them."""
    before, after = old.campaign, new.campaign
    if before.settings.now == after.settings.now:
        return set()
    ids = {key for key, _ in old.dormant.items() ^ new.dormant.items()}
    for ours, theirs in ((before.hazards, after.hazards), (before.lanes, after.lanes)):
        if ours is not theirs:  # the players' view leaves out what is not in force
            ids |= ours.keys() ^ theirs.keys()
    return ids


def _standing(scene: Scene, key: str) -> object:
    """What a star's lanes take from it."""
    star = scene.campaign.stars.get(key)
    return star and (star.x, star.y, star.secret)
