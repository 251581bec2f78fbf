"""Every pair of stars within range, and the hazards between them. It is the same for every ship and trip."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from starnav.progress import Progress
from starnav.routing.legs.geometry import Areas, Flags, Floats, Ints

# Past either of these, legs are found as a search needs them.
MAX_PAIRS = 20_000_000
MAX_PAIRS_PER_STAR = 150  # on a map of up to _SMALL stars; on a larger one, finding them takes longer too
_SMALL = 3000
_WITH_WEAK_BOUNDS = 1_500_000  # where time is not linear in distance, this many are still quicker to list
MOST_LISTED = 20_000_000  # for the searches that cannot do without the list


class Network(NamedTuple):
    xyz: Floats
    areas: Areas
    u: Ints  # rows of xyz; each pair is listed once
    v: Ints
    leg: Ints  # pair leg[i] runs through region area[i]
    area: Ints


def pairs_within(xyz: Floats, radius: float) -> int:
    """Roughly, by a count of the stars in each grid cell."""
    if math.isinf(radius):
        return len(xyz) ** 2
    cells = np.einsum("ij,j", np.floor(xyz / max(radius, 1e-6)), [1.0, 65537 * math.e, 65537**2 * math.pi])
    counts = np.unique(cells, return_counts=True)[1]
    return 2 * int(counts @ (counts - 1))


def affordable(pairs: int, stars: int, *, is_linear: bool) -> bool:
    per_star = MAX_PAIRS_PER_STAR * math.sqrt(max(stars / _SMALL, 1))
    most = max(per_star * stars, 0 if is_linear else _WITH_WEAK_BOUNDS)
    return pairs <= min(MAX_PAIRS, most)


def _tree(xyz: Floats) -> cKDTree:
    return cKDTree(xyz, balanced_tree=False, compact_nodes=False)


def _pairs(xyz: Floats, moved: Flags, radius: float) -> tuple[Ints, Ints]:
    """The pairs that have a moved star at either end."""
    points = xyz if xyz[:, 2].any() else xyz[:, :2]
    rows = np.flatnonzero(moved).astype(np.int32)
    if moved.all():
        u, v = _tree(points).query_pairs(radius, output_type="ndarray").T.astype(np.int32, order="C")
        return u, v
    if not len(rows):
        return rows, rows
    found = _tree(points[rows]).sparse_distance_matrix(_tree(points), radius, output_type="ndarray")
    u, v = rows[found["i"]], found["j"].astype(np.int32)
    once = (u < v) | ~moved[v]
    return u[once], v[once]


def network(xyz: Floats, areas: Areas, radius: float, old: Network | None, progress: Progress) -> Network:
    """`old`, made for the same radius on any other map, lends whatever is the same on this one."""
    none = np.empty(0, np.int32)
    old = old or Network(xyz[:0], areas, none, none, none, none)
    if old.xyz is xyz and old.areas is areas:
        return old
    shared = min(len(xyz), len(old.xyz))
    moved = np.ones(max(len(xyz), len(old.xyz)), bool)
    moved[:shared] = (xyz[:shared] != old.xyz[:shared]).any(axis=1)
    kept = ~(moved[old.u] | moved[old.v])
    u, v = old.u[kept], old.v[kept]

    # An edited region is a new object, so its old crossings go, and it is tested afresh.
    rows = {id(area): i for i, area in enumerate(areas.areas)}
    area_now = np.array([rows.get(id(area), -1) for area in old.areas.areas], np.int32)
    valid = kept[old.leg] & (area_now[old.area] >= 0)
    legs, crossed = [(np.cumsum(kept, dtype=np.int32) - 1)[old.leg[valid]]], [area_now[old.area[valid]]]
    fresh = ~np.isin(np.arange(len(rows)), area_now)
    if fresh.any() and len(u):
        edited = areas.only(fresh)
        close = np.flatnonzero(edited.around(xyz, radius)[u]).astype(np.int32)
        leg, area = edited.crossings(xyz[u[close]], xyz[v[close]], progress)
        legs.append(close[leg])
        crossed.append(np.flatnonzero(fresh).astype(np.int32)[area])

    new_u, new_v = _pairs(xyz, moved[: len(xyz)], radius)
    leg, area = areas.crossings(xyz.take(new_u, axis=0), xyz.take(new_v, axis=0), progress)
    return Network(
        xyz,
        areas,
        np.concatenate([u, new_u]),
        np.concatenate([v, new_v]),
        np.concatenate([*legs, leg + len(u)]),
        np.concatenate([*crossed, area]),
    )
