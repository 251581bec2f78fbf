"""Copying features, within a campaign or from one to another."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import hexes, references
from starnav.model.arrays import star_arrays
from starnav.model.base import Record, new_id
from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import XY, Backdrop, Label, Region, Star
from starnav.model.editing import entries
from starnav.model.editing.features import keeps_to_hexes, movable, named, shifted
from starnav.model.folding import folded
from starnav.model.lookup import folded_names
from starnav.model.places import snapped
from starnav.model.references import PointsTo

_NEIGHBOURS = [hexes.centre(*cell) for cell in ((2, 1), (1, 2), (0, 1), (2, 0), (1, 0), (0, 0))]


def copied(campaign: Campaign, ids: Collection[str]) -> list[Any]:
    """What a copy holds: a lane brings its ends, and stars bring the lanes between them.

    So it is with any record that hangs on others, but an entry does not bring what it is under.
    """
    ids = [key for key in ids if key not in campaign.entries]
    features = movable(campaign, {record.id for record in with_ancestors(campaign, ids)})
    return features + references.carried(campaign.tables(), features)


def with_ancestors(campaign: Campaign, ids: Iterable[str]) -> list[Record]:
    """The records, and all that they hang on at any depth."""
    found: dict[str, Record] = {}
    while records := list(filter(None, map(campaign.get, ids))):
        found |= {record.id: record for record in records}
        hanging = (record for record in records if references.marks(type(record)))
        ids = {key for record in hanging for key in references.targets(record) if key not in found}
    return list(found.values())


def middle(features: Iterable[Any]) -> XY:
    """The centre of the box round features. Lanes add nothing to it."""
    points: list[XY] = []
    for each in features:
        if isinstance(each, Region):
            points += [xy for part in each.polygons for xy in part[0]]
        elif isinstance(each, Backdrop):
            points += [(each.x, each.y), (each.x + each.width, each.y - each.height)]
        elif isinstance(each, Star | Label):
            points.append((each.x, each.y))
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def _spots(xy: np.ndarray) -> np.ndarray:
    """One integer for each hex centre."""
    return np.rint(xy[:, 0] / hexes.COLUMN_STEP).astype(int) * 2**32 + np.rint(xy[:, 1] * 2).astype(int)


def crowded(stars: Sequence[Star], xy: np.ndarray) -> list[Star]:
    """Those of `stars` that share a hex, so that one hides another. `xy` has a row for each on the map."""
    everyone, ours = _spots(xy[~np.isnan(xy[:, 0])]), _spots(np.array([(s.x, s.y) for s in stars]))
    spots, counts = np.unique(everyone[np.isin(everyone, ours)], return_counts=True)
    return [stars[index] for index in np.flatnonzero(np.isin(ours, spots[counts > 1])).tolist()]


def _spread(campaign: Campaign, stars: Sequence[Star]) -> list[Star]:
    """Stars from a free map, each put in a hex to itself where one is next door."""
    taken, placed = {(star.x, star.y) for star in campaign.stars.values()}, []
    for star in stars:
        near = (snapped(campaign, star.x + dx, star.y + dy) for dx, dy in [(0, 0), *_NEIGHBOURS])
        x, y = next((spot for spot in near if spot not in taken), (star.x, star.y))
        taken.add((x, y))
        placed.append(replace(star, x=x, y=y, z=0.0))
    return placed


def _renamed(campaign: Campaign, stars: Sequence[Star]) -> list[Star]:
    """A name that the map already has gets a number, since routes are asked for by name."""
    on_map = set(folded_names(campaign.stars).values()) - {""}
    taken = on_map | {folded(star.name) for star in stars}

    def fresh(name: str) -> str:
        name = next(text for n in count(2) if folded(text := f"{name} {n}") not in taken)
        taken.add(folded(name))
        return name

    return [replace(s, name=fresh(s.name)) if folded(s.name) in on_map else s for s in stars]


def pasted(campaign: Campaign, records: Sequence[Record], at: XY, verb: str = "Paste") -> Change:
    """New copies of what `copied` gave, from a map of either kind, centred on a point."""
    features = [each for each in records if isinstance(each, Star | Region | Label | Backdrop)]
    if not features:
        raise StarnavError(f"There is nothing here to {verb.lower()}. Select stars, regions or labels.")
    x, y = middle(features)
    dx, dy = at[0] - x, at[1] - y
    off_grid = campaign.is_hex and any(
        isinstance(s, Star) and (s.z or (s.x, s.y) != snapped(campaign, s.x, s.y)) for s in features
    )
    if not off_grid and keeps_to_hexes(campaign, features):
        dx, dy = snapped(campaign, dx, dy)
    copies = [shifted(campaign, each, dx, dy) for each in features]
    stars = _renamed(campaign, [each for each in copies if isinstance(each, Star)])
    others = [each for each in copies if not isinstance(each, Star)]
    stars = _spread(campaign, stars) if off_grid else stars
    hanging = references.carried(campaign.of(records).tables(), features)
    fresh = _with_new_ids(campaign, [*stars, *others, *hanging])
    return campaign.edit(f"{verb} {named(campaign, features)}", fresh)


def _with_new_ids(campaign: Campaign, records: Sequence[Record]) -> Iterator[Record]:
    """Copies that refer to each other. One that points elsewhere still does, if its target is on this map."""
    ids = {record.id: new_id() for record in records}
    for record in records:
        if references.marks(type(record), PointsTo):
            outside = [key for key in references.targets(record, PointsTo) if key not in ids]
            record = references.unlinked(record, [key for key in outside if not campaign.get(key)])
        yield references.retargeted(replace(record, id=ids[record.id]), ids)


def duplicated(campaign: Campaign, ids: Collection[str]) -> Change:
    """Copies beside the originals: in the nearest place where no star lands on another, if one is near."""
    features = copied(campaign, ids)
    if not features and (chosen := entries.copied(campaign, ids)):
        return entries.pasted(campaign, chosen, None, "Duplicate")
    x, y = middle(features) if features else (0.0, 0.0)
    offsets = [(dx * reach, dy * reach) for reach in (1, 2, 3) for dx, dy in _NEIGHBOURS]
    ours = np.array([(each.x, each.y) for each in features if isinstance(each, Star)])
    dx, dy = offsets[0] if campaign.is_hex else (0.5, -0.5)
    if campaign.is_hex and len(ours):
        everyone = _spots(star_arrays(campaign.stars).xyz)
        dx, dy = next(
            (step for step in offsets if not np.isin(_spots(ours + step), everyone).any()), (dx, dy)
        )
    return pasted(campaign, features, (x + dx, y + dy), "Duplicate")
