"""A network of lanes: trunk routes between neighbouring hubs, by short hops and round hazards."""

from collections.abc import Iterable

import numpy as np
import shapely
from numpy.random import Generator
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree
from scipy.spatial import Delaunay

from starnav.generate.sky import Array, Sky
from starnav.model import hexes

_LOOPS = 0.2  # the share of the spare links between hubs that are charted too
_DETOUR = 5  # how much more a hop through a hazard costs
_CHUNK = 5000  # making more points at once would hold the window's thread up


def neighbours(rng: Generator, xy: Array) -> tuple[Array, Array]:
    """Pairs of stars whose lanes would not cross."""
    if len(xy) < 4:
        a, b = np.triu_indices(len(xy), 1)
        return a, b
    # The nudge breaks the ties of a lattice, and of stars in one line.
    starts, b = Delaunay(xy + rng.uniform(-1e-3, 1e-3, xy.shape)).vertex_neighbor_vertices
    a = np.repeat(np.arange(len(xy)), np.diff(starts))
    return a[a < b], b[a < b]


def graph(size: int, a: Array, b: Array, weights: Array) -> csr_array:
    return csr_array((weights, (a.astype(np.int32), b.astype(np.int32))), shape=(size, size))


def hop_lengths(sky: Sky, a: Array, b: Array) -> Array:
    """As the rules measure them: in hexes, where the map has those."""
    offset = np.abs(sky.xyz[a] - sky.xyz[b])
    if not sky.columns:
        return np.linalg.norm(offset, axis=1)
    columns = offset[:, 0] / hexes.COLUMN_STEP
    return np.maximum(columns, offset[:, 1] + columns / 2).round()


def chart_lanes(
    rng: Generator, sky: Sky, hubs: Array, jump: float, dangers: Iterable[shapely.Geometry], barred: Array
) -> list[tuple[int, int]]:
    """Pairs of stars at most `jump` apart, none of them `barred`."""
    size = len(sky.xyz)
    a, b = neighbours(rng, sky.xy)
    length = np.linalg.norm(sky.xyz[a] - sky.xyz[b], axis=1)
    usable = (hop_lengths(sky, a, b) <= jump) & ~barred[a] & ~barred[b]
    a, b, cost = a[usable], b[usable], length[usable] ** 1.5
    if not len(a) or not len(hubs):
        return []
    tree, middles = shapely.STRtree(list(dangers)), (sky.xy[a] + sky.xy[b]) / 2
    for start in range(0, len(a), _CHUNK):
        points = shapely.points(middles[start : start + _CHUNK])
        cost[start + tree.query(points, predicate="within")[0]] *= _DETOUR

    # Each star belongs to its nearest hub. Two hubs are linked by the cheapest hop across their border.
    away, previous, home = dijkstra(
        graph(size, a, b, cost), directed=False, indices=hubs, return_predecessors=True, min_only=True
    )
    total = away[a] + cost + away[b]
    hops = np.flatnonzero(home[a] != home[b])
    hops = hops[np.argsort(total[hops], kind="stable")]
    pairs = np.sort(np.column_stack([home[a[hops]], home[b[hops]]]), axis=1).astype(np.int64)
    first = np.sort(np.unique(pairs[:, 0] * size + pairs[:, 1], return_index=True)[1])
    hops, pairs = hops[first], pairs[first]
    # Weighted by rank, the spanning tree's weights say which links it took.
    ranks = np.arange(1.0, len(hops) + 1)
    kept = rng.random(len(hops)) < 2 * _LOOPS * (1 - ranks / (len(hops) + 1)) + _LOOPS / 2
    kept[minimum_spanning_tree(graph(size, pairs[:, 0], pairs[:, 1], ranks)).data.astype(int) - 1] = True

    lanes = list(zip(a[hops[kept]].tolist(), b[hops[kept]].tolist(), strict=True))
    onward = previous.tolist()
    for star in [end for lane in lanes for end in lane]:
        while (step := onward[star]) >= 0:
            lanes.append((star, step))
            onward[star], star = -1, step
    return lanes
