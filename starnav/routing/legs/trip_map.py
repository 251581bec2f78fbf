"""The map as one trip finds it: which stars are open, and what kind of leg joins any two."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from starnav.model import Campaign, Hazard, Lane, Place, Star, hexes
from starnav.model.arrays import star_arrays
from starnav.model.chart import Space
from starnav.model.places import place_of
from starnav.model.table import Derived
from starnav.progress import Progress, unwatched
from starnav.routing.legs import marks
from starnav.routing.legs.geometry import TOLERANCE, Areas, Flags, Floats, Ints, areas_of, near
from starnav.routing.legs.graph import LegGraph, remembered
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.network import Network, affordable, network
from starnav.routing.legs.prices import BARRED, CLEAR, DEEPEST
from starnav.routing.legs.survey import CROSSOVERS

# The last network for each range. It outlives edits, so that the next one can borrow from it.
_networks: Derived[Star, dict[float, Network]] = Derived(lambda stars: {}, lambda old, edits: old.copy())
_trip_maps: Derived[Star, dict[tuple, "TripMap"]] = Derived(lambda stars: {})
_lane_rows: Derived[Lane, dict[int, tuple[object, Ints]]] = Derived(lambda lanes: {})


def _lanes(campaign: Campaign, row: dict[str, int]) -> Ints:
    """Two rows of nodes. A move leaves `row` the same object, so the answer outlasts it."""

    def look_up() -> tuple[object, Ints]:
        lanes = campaign.lanes.values()
        ends = [[row.get(lane.a, -1) for lane in lanes], [row.get(lane.b, -1) for lane in lanes]]
        a, b = found = np.array(ends, np.int32)
        return row, found[:, (a != b) & (a >= 0) & (b >= 0)]

    return remembered(_lane_rows(campaign.lanes), id(row), look_up, 2)[1]


def _state(hazard: Hazard, space: Space, avoided: frozenset[str]) -> int:
    if hazard.id in avoided:
        return BARRED
    if space not in hazard.spaces:
        return CLEAR
    return BARRED if hazard.impassable else 1 - hazard.penalty


def trip_map_of(
    campaign: Campaign,
    spaces: tuple[Space, ...],
    reach: float | None,
    limits: Limits,
    places: Sequence[Place],
) -> "TripMap":
    points = tuple(dict.fromkeys(place for place in places if not place.star))
    tables = campaign.hazards, campaign.lanes, campaign.territories
    key = *map(id, tables), campaign.is_hex, campaign.settings.stack_hazards, spaces, reach, limits, points
    return remembered(
        _trip_maps(campaign.stars), key, lambda: TripMap(campaign, spaces, reach, limits, points), 2
    )


class TripMap:
    """Nodes are the rows of the star arrays, and after them the trip's points in empty space."""

    def __init__(
        self,
        campaign: Campaign,
        spaces: tuple[Space, ...],
        reach: float | None,
        limits: Limits,
        points: Sequence[Place],
    ) -> None:
        # Held so that their ids, in the cache's key, stay theirs. To hold the stars would make a cycle.
        self._tables = campaign.hazards, campaign.lanes, campaign.territories
        self._networks = _networks(campaign.stars)
        self.stars = star_arrays(campaign.stars)
        self.points = points
        self.spaces = spaces
        self.is_hex = campaign.is_hex
        self._stack = campaign.settings.stack_hazards
        self.range = reach + TOLERANCE if reach else math.inf
        self._lanes_only = limits.lanes_only
        self.xyz = self.stars.xyz
        if points or (self.is_hex and self.xyz[:, 2].any()):
            self.xyz = np.concatenate([self.xyz * (1, 1, not self.is_hex), marks.positions(campaign, points)])
        self._axes = self.xyz
        if self.is_hex:
            # On these three axes, hex steps are the largest of the differences.
            column, y = self.xyz[:, 0] / hexes.COLUMN_STEP, self.xyz[:, 1]
            self._axes = np.column_stack([column, y + column / 2, y - column / 2]).round(9)

        self.areas = areas_of(campaign.hazards)
        avoided = frozenset().union(*(avoid.regions for avoid in limits.avoid))
        self._borders = Areas()
        if not avoided.isdisjoint(campaign.territories):
            territories = areas_of(campaign.territories)
            self._borders = territories.only([region.id in avoided for region in territories.regions])
        # For each space, the state of a leg that runs through each hazard and no other.
        states = [[_state(hazard, space, avoided) for hazard in self.areas.regions] for space in spaces]
        self.states = np.array(states, np.uint8)
        self._lane_rows = _lanes(campaign, self.stars.row)
        posts = marks.watch_posts(campaign) if limits.unseen and "charged" in spaces else None
        self._posts = posts if posts and posts.ids else None
        if self._posts:
            away, nearest = cKDTree(self._posts.xyz).query(self.xyz)
            self._watched = away <= self._posts.sight[nearest]
        self._beacon = self._among(marks.beacons(campaign.stars) if "void" in spaces else ())
        self._crosses_over = any(space in CROSSOVERS for space in spaces)
        if self._crosses_over:
            self._null = self._inside([h.effect == "null_field" for h in self.areas.regions])
            self._nebula = self._inside([h.effect == "nebula" for h in self.areas.regions])

        # A route may start or end at a closed node, but not pass through it.
        self.closed = self._among([key for avoid in limits.avoid for key in avoid.named | avoid.stars])
        if limits.stop_at is not None:
            self.closed |= ~self._among(limits.stop_at)
        self.closed[len(self.stars.ids) :] = True
        self._listed: LegGraph | None = None

    def _among(self, ids: Collection[str]) -> Flags:
        flags = np.zeros(len(self.xyz), bool)
        flags[np.fromiter(map(self.stars.row.__getitem__, ids), int, len(ids))] = True
        return flags

    def _inside(self, hazards: Sequence[bool] | Flags) -> Flags:
        rows = np.argsort(self.xyz[:, 0]) if any(hazards) else np.arange(0)
        flags = np.zeros(len(self.xyz), bool)
        flags[rows] = self.areas.only(hazards).crossed(self.xyz[rows], self.xyz[rows])
        return flags

    @cached_property
    def walled(self) -> Flags:
        """The nodes that no leg can reach or leave."""
        return self._inside((self.states == BARRED).all(axis=0)) | self._borders.crossed(self.xyz, self.xyz)

    def node(self, place: Place) -> int:
        return self.stars.row[place.star] if place.star else len(self.stars.ids) + self.points.index(place)

    def place(self, campaign: Campaign, node: int) -> Place:
        stars = self.stars.stars
        return place_of(campaign, stars[node]) if node < len(stars) else self.points[node - len(stars)]

    def position(self, node: int) -> tuple:
        """What settles the last of ties, so that the order of the rows never does."""
        x, y, z = self.xyz[node].tolist()
        if node >= len(self.stars.ids):
            return z, -y, x, "", ""
        star = self.stars.stars[node]
        return z, -y, x, star.name, star.id

    def order(self, nodes: Ints) -> Ints:
        """What sorts nodes by `position`."""
        order = np.lexsort((self.xyz[nodes] * (1, -1, 1)).T)
        xyz = self.xyz[nodes[order]]
        same = (xyz[1:] == xyz[:-1]).all(axis=1)
        if same.any():
            shared = np.r_[same, False] | np.r_[False, same]
            order[shared] = sorted(order[shared].tolist(), key=lambda i: self.position(nodes.item(i)))
        return order

    def in_order(self, nodes: Ints) -> Ints:
        """Each of the nodes once, sorted."""
        present = np.zeros(len(self.xyz), bool)
        present[nodes] = True
        nodes = np.flatnonzero(present)
        return nodes[self.order(nodes)]

    def by_bearing(self, centre: int, nodes: Ints) -> Ints:
        """Sorted so that their legs to the centre lie side by side, which makes them quicker to test."""
        offset = self.xyz[nodes] - self.xyz[centre]
        return nodes[np.argsort(np.arctan2(offset[:, 1], offset[:, 0]))]

    def distance(self, u: Ints, v: Ints) -> Floats:
        x, y, z = (np.abs(axis.take(u) - axis.take(v)) for axis in self._columns)
        return np.maximum(np.maximum(x, y), z) if self.is_hex else np.sqrt(x * x + y * y + z * z)

    @cached_property
    def _columns(self) -> Floats:
        return self._axes.T.copy()

    def distances(self, rows: Ints | Sequence[int], columns: Ints | slice = slice(None)) -> Floats:
        return cdist(self._axes[rows], self._axes[columns], "chebyshev" if self.is_hex else "euclidean")

    @cached_property
    def possible_kinds(self) -> tuple[tuple[int, ...], ...]:
        """For each space, every kind that a leg can have on this map."""
        found = []
        for space, states in zip(self.spaces, self.states, strict=True):
            states = states[(states != CLEAR) & (states != BARRED)].astype(int)
            possible = {CLEAR, *states.tolist()}
            if self._stack and len(states):
                possible.update(range(states.min(), min(1 + (states - 1).sum(), DEEPEST) + 1))
            helps = (0, 1) if space == "t-space" or (space == "void" and self._beacon.any()) else (0,)
            found.append(tuple(2 * state + helped for state in sorted(possible) for helped in helps))
        return tuple(found)

    @cached_property
    def _lane_matrix(self) -> csr_array:
        a, b = self._lane_rows
        ends = np.concatenate([a, b]), np.concatenate([b, a])
        return csr_array((np.ones(2 * len(a), bool), ends), shape=(len(self.xyz),) * 2)

    def _kinds(
        self, u: Ints, v: Ints, distance: Floats, crossings: tuple[Ints, Ints] | None, progress: Progress
    ) -> Ints:
        """A row for each space, as far as it does not depend on which way a leg is flown."""
        if crossings is None or self._borders.regions or self._posts:
            a, b = self.xyz.take(u, axis=0), self.xyz.take(v, axis=0)
        leg, area = crossings or self.areas.crossings(a, b, progress)
        charted = self._lane_matrix[u, v] if len(u) and self._lane_matrix.nnz else np.zeros(len(u), bool)
        barred = distance > self.range
        if self._lanes_only:
            barred |= ~charted
        if self._borders.regions:
            barred |= self._borders.crossed(a, b, progress)
        kinds = np.zeros((len(self.spaces), len(u)), np.uint8)
        for space, row, states in zip(self.spaces, kinds, self.states, strict=True):
            met = states[area]
            np.maximum.at(row, leg, met)
            if self._stack:
                total = 1 + np.bincount(leg, np.maximum(met, 1) - 1, len(u))
                np.copyto(row, np.minimum(total, DEEPEST), "unsafe", (row != CLEAR) & (row != BARRED))
            row[barred] = BARRED
            if space == "charged" and self._posts:
                # A long sight takes in most stars, and then few legs are left to measure.
                row[self._watched[u] | self._watched[v]] = BARRED
                rest = np.flatnonzero(row != BARRED)
                for seen in near(a[rest], b[rest], self._posts.xyz, self._posts.sight, progress):
                    row[rest[seen.leg]] = BARRED
            row *= 2
            if space == "t-space":
                row += charted
        return kinds

    def directed(self, kinds: Ints, tail: Ints, head: Ints) -> Ints:
        """With what a leg's two ends add: beacons, null fields and nebulae."""
        if not self._crosses_over:
            return kinds
        kinds, barred = kinds.copy(), self._null.take(tail) | self._nebula.take(head)
        for space, row in zip(self.spaces, kinds, strict=True):
            if space == "void":
                row += self._beacon.take(head)
            if space in CROSSOVERS:
                row[barred] = 2 * BARRED
        return kinds

    def legs(self, tail: Ints, head: Ints, progress: Progress = unwatched) -> tuple[Ints, Floats]:
        """The kinds and the lengths of any legs."""
        distance = self.distance(tail, head)
        return self.directed(self._kinds(tail, head, distance, None, progress), tail, head), distance

    def graph(
        self, u: Ints, v: Ints, progress: Progress = unwatched, crossings: tuple[Ints, Ints] | None = None
    ) -> LegGraph:
        distance = self.distance(u, v)
        kinds = self._kinds(u, v, distance, crossings, progress)
        flyable = np.flatnonzero((kinds < 2 * BARRED).any(axis=0))
        kinds = kinds.take(flyable, axis=1)
        return LegGraph(u[flyable], v[flyable], distance[flyable], kinds, self.closed, self.directed)

    @cached_property
    def lanes(self) -> LegGraph:
        a, b = self._lane_matrix.nonzero()
        a, b = a[a < b], b[a < b]
        order = np.argsort(self.xyz[a, 0])  # neighbours in the list are near on the map
        return self.graph(a[order], b[order])

    @cached_property
    def is_listed(self) -> bool:
        """Whether the legs are few enough to list them all."""
        return self._lanes_only or affordable(self.xyz, self.range)

    def listed(self, progress: Progress) -> LegGraph:
        if self._lanes_only:
            return self.lanes
        if not self._listed:
            pairs = network(self.xyz, self.areas, self.range, self._networks.get(self.range), progress)
            self._networks.pop(self.range, None)
            remembered(self._networks, self.range, lambda: pairs, 2)
            self._listed = self.graph(pairs.u, pairs.v, progress, (pairs.leg, pairs.area))
        return self._listed
