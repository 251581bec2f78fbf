"""The map as one trip finds it: which stars are open, and what kind of leg joins any two."""

import math
from collections.abc import Collection, Hashable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from propcache.api import cached_property
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from starnav.errors import StarnavError
from starnav.model import Campaign, Hazard, Place, Star, hexes
from starnav.model.arrays import star_arrays
from starnav.model.chart import Space
from starnav.model.places import place_of, point
from starnav.model.table import Derived
from starnav.progress import Progress, unwatched
from starnav.routing.legs import marks
from starnav.routing.legs.empty_hexes import empty_hexes
from starnav.routing.legs.geometry import CHUNK, TOLERANCE, Areas, Flags, Floats, Ints, areas_of, near
from starnav.routing.legs.graph import LegGraph, remembered
from starnav.routing.legs.kinds import BARRED, CLEAR, DEEPEST, STATES, End, Kinds, Row
from starnav.routing.legs.lanes import LaneIndex
from starnav.routing.legs.limits import Limits
from starnav.routing.legs.network import MOST_LISTED, Network, affordable, network, pairs_within
from starnav.rules import Book

# The last network for each range. It outlives edits, so that the next one can borrow from it.
_networks: Derived[Star, dict[tuple, Network]] = Derived(lambda stars: {}, lambda old, edits: old.copy())
_trip_maps: Derived[Star, dict[tuple, "TripMap"]] = Derived(lambda stars: {})


class TooManyLegs(StarnavError):
    pass


class Travel(NamedTuple):
    """All that a trip map knows of the ship and its rules."""

    book: Book
    spaces: tuple[Space, ...]
    range: float | None
    heeds_beacons: bool
    is_linear: bool  # time is, in every space


def _state(book: Book, hazard: Hazard, space: Space, avoided: frozenset[str]) -> int:
    if hazard.id in avoided:
        return BARRED
    if space not in book.hazard_ways(hazard):
        return CLEAR
    return BARRED if hazard.impassable else 1 - hazard.penalty


def trip_map_of(campaign: Campaign, travel: Travel, limits: Limits, places: Sequence[Place]) -> "TripMap":
    points = tuple(dict.fromkeys(place for place in places if not place.star))
    tables = campaign.hazards, campaign.lanes, campaign.territories
    limits = limits._replace(fuel_sources=None)
    key = *map(id, tables), campaign.is_hex, campaign.settings.stack_hazards, travel, limits, points
    return remembered(_trip_maps(campaign.stars), key, lambda: TripMap(campaign, travel, limits, points), 2)


class TripMap:
    """Nodes are the rows of the star arrays, then the trip's points in empty space, then any empty hexes."""

    def __init__(self, campaign: Campaign, travel: Travel, limits: Limits, points: Sequence[Place]) -> None:
        book, spaces, reach, _, self._is_linear = travel
        # Held so that their ids, in the cache's key, stay theirs. To hold the stars would make a cycle.
        self._tables = campaign.hazards, campaign.lanes, campaign.territories
        self._networks = _networks(campaign.stars)
        self.stars = star_arrays(campaign.stars)
        self.points = points
        self._ways = [book.ways[space] for space in spaces]
        self.is_hex = campaign.is_hex
        self._stack = campaign.settings.stack_hazards
        self.range = (reach or math.inf) + TOLERANCE
        self._lanes_only = limits.lanes_only
        self.xyz = self.stars.xyz
        if points or (self.is_hex and self.xyz[:, 2].any()):
            self.xyz = np.concatenate([self.xyz * (1, 1, not self.is_hex), marks.positions(campaign, points)])
        self.deep_space = limits.deep_space and self.is_hex and not limits.lanes_only
        if self.deep_space:
            self.xyz = np.concatenate([self.xyz, empty_hexes(self.xyz)])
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
        self._avoided = avoided
        self._lanes = LaneIndex(campaign, self.stars.row, len(self.xyz), self._is_shunned)
        # For each row, the state of a leg that runs through each hazard and no other.
        states = [[_state(book, hazard, space, avoided) for hazard in self.areas.regions] for space in spaces]
        if self._lanes.has_gates:
            states.append([CLEAR] * len(self.areas.regions))
        self.states = np.array(states, np.uint8)
        watched = limits.unseen and any(way.exposed == "watched" for way in self._ways)
        posts = marks.watch_posts(campaign) if watched else None
        self._posts = posts if posts and posts.ids else None
        if self._posts:
            away, nearest = cKDTree(self._posts.xyz).query(self.xyz)
            self._watched = away <= self._posts.sight[nearest]
        starts, self._start = self._ends(campaign, marks.tags_asked(book, "from_tag"), starting=True)
        beacons = marks.beacons(campaign.stars) if travel.heeds_beacons else ()
        ends, self._end = self._ends(campaign, marks.tags_asked(book, "to_tag"), beacons, starting=False)
        self.kinds = Kinds(self._rows(spaces), self._lanes.terms, starts, ends, self._most_steps())
        self._crosses_over = any(way.crossing for way in self._ways)
        if self._crosses_over:
            self._null = self._inside([h.effect == "null_field" for h in self.areas.regions])
            self._nebula = self._inside([h.effect == "nebula" for h in self.areas.regions])

        # A route may start or end at a closed node, but not pass through it.
        self.closed = self.among([key for avoid in limits.avoid for key in avoid.named | avoid.stars])
        if limits.stop_at is not None:
            self.closed |= ~self.among(limits.stop_at)
        self.closed[len(self.stars.ids) :] = not self.deep_space
        self._listed: LegGraph | None = None
        self.surveyed: dict[Hashable, Any] = {}  # `search.solver` keeps the legs of recent routes here

    def _is_shunned(self, nodes: Ints) -> Flags:
        xyz = self.xyz[nodes]
        avoided = self.areas.only([region.id in self._avoided for region in self.areas.regions])
        return avoided.crossed(xyz, xyz) | self._borders.crossed(xyz, xyz)

    def _ends(
        self, campaign: Campaign, tags: Sequence[str], beacons: Collection[str] = (), *, starting: bool
    ) -> tuple[tuple[End, ...], Ints]:
        """The different ends that the rules can tell apart, and which of them each node is."""
        count = len(self.xyz)
        stars = len(self.stars.ids) if starting else count
        if not tags and not beacons and stars == count:
            return (End(),), np.zeros(count, np.int32)
        marked = [self.among(marks.tagged(tag)(campaign.stars)) for tag in tags]
        flags = np.array([self.among(beacons), np.arange(count) < stars, *marked])
        number: Ints = np.zeros(count, np.int32)
        for flag in flags:
            _, examples, number = np.unique(2 * number + flag, return_index=True, return_inverse=True)
        ends = (
            End(tuple(compress(tags, has)), beacon, is_star)
            for beacon, is_star, *has in flags[:, examples].T.tolist()
        )
        return tuple(ends), number.astype(np.int32)

    def _rows(self, spaces: Sequence[Space]) -> tuple[Row, ...]:
        rows = []
        for space, way, states in zip(spaces, self._ways, self.states, strict=False):
            states = states[(states != CLEAR) & (states != BARRED)].astype(int)
            possible = {CLEAR, *states.tolist()}
            if self._stack and len(states):
                possible.update(range(states.min(), min(1 + (states - 1).sum(), DEEPEST) + 1))
            rows.append(
                Row(space, tuple(sorted(possible)), self._lanes.numbers(gates=False) if way.lanes else (0,))
            )
        if self._lanes.has_gates:
            # A gate is in no space, so its leg takes the name of the ship's usual one.
            rows.append(Row(spaces[0], (CLEAR,), self._lanes.numbers(gates=True), is_gate=True))
        return tuple(rows)

    def _most_steps(self) -> int:
        if self.range < math.inf:
            return math.ceil(self.range)
        across = np.linalg.norm(np.ptp(self._columns, axis=1)) if len(self.xyz) else 0
        return 2 ** math.ceil(math.log2(across + 1))  # rounded, so that an edit seldom changes it

    def among(self, ids: Collection[str]) -> Flags:
        flags = np.zeros(len(self.xyz), bool)
        flags[np.fromiter(map(self.stars.row.__getitem__, ids), int, len(ids))] = True
        return flags

    def _inside(self, hazards: Sequence[bool] | Flags) -> Flags:
        rows = np.argsort(self.xyz[:, 0]) if any(hazards) else np.arange(0)
        flags = np.zeros(len(self.xyz), bool)
        flags[rows] = self.areas.only(hazards).crossed(self.xyz[rows], self.xyz[rows])
        return flags

    @cached_property
    def states_at(self) -> Ints:
        """For each row and node: the least state of a leg that starts or ends there."""
        rows = np.argsort(self.xyz[:, 0])
        point, area = self.areas.crossings(self.xyz[rows], self.xyz[rows])
        found = np.full((len(self.states), len(rows)), CLEAR, np.uint8)
        for row, states in zip(found, self.states, strict=True):
            np.maximum.at(row, rows[point], states[area])
        return found

    @cached_property
    def walled(self) -> Flags:
        """The nodes that no leg can reach or leave."""
        barring = (self.states[: len(self._ways)] == BARRED).all(axis=0)
        walled = self._inside(barring) | self._borders.crossed(self.xyz, self.xyz)
        walled[self._lanes.gates.tail] = walled[self._lanes.gates.head] = False
        return walled

    def node(self, place: Place) -> int:
        return self.stars.row[place.star] if place.star else len(self.stars.ids) + self.points.index(place)

    def place(self, campaign: Campaign, node: int) -> Place:
        stars = self.stars.stars
        if node < len(stars):
            return place_of(campaign, stars[node])
        if node < len(stars) + len(self.points):
            return self.points[node - len(stars)]
        return point(campaign, *self.xyz[node].tolist())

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
        """What sorts nodes so that their legs to the centre lie side by side, and are quicker to test."""
        offset = self.xyz[nodes] - self.xyz[centre]
        return np.argsort(np.arctan2(offset[:, 1], offset[:, 0]))

    def distance(self, u: Ints, v: Ints) -> Floats:
        found = np.empty(len(u))
        for first in range(0, len(u), CHUNK):
            some = slice(first, first + CHUNK)
            x, y, z = np.abs(self._columns.take(u[some], axis=1) - self._columns.take(v[some], axis=1))
            found[some] = np.maximum(np.maximum(x, y), z) if self.is_hex else np.sqrt(x * x + y * y + z * z)
        return found

    @cached_property
    def _columns(self) -> Floats:
        return self._axes.T.copy()

    def distances(self, rows: Ints | Sequence[int], columns: Ints | slice = slice(None)) -> Floats:
        others = self._axes[columns] if isinstance(columns, slice) else self._axes.take(columns, axis=0)
        return cdist(self._axes[rows], others, "chebyshev" if self.is_hex else "euclidean")

    def span(self, start: int, end: int) -> float:
        offsets = list(map(abs, (self._axes[start] - self._axes[end]).tolist()))
        return max(offsets) if self.is_hex else math.hypot(*offsets)

    def _kinds(
        self, u: Ints, v: Ints, distance: Floats, crossings: tuple[Ints, Ints] | None, progress: Progress
    ) -> Ints:
        """As far as they do not depend on which way a leg is flown."""
        if crossings is None or self._borders.regions or self._posts:
            a, b = self.xyz.take(u, axis=0), self.xyz.take(v, axis=0)
        leg, area = crossings or self.areas.crossings(a, b, progress)
        barred = distance > self.range
        if self._borders.regions:
            barred |= self._borders.crossed(a, b, progress)
        kinds = np.zeros((len(self.states), len(u)), np.min_scalar_type(self.kinds.size))
        for way, row, states in zip(self._ways, kinds, self.states, strict=False):
            met = states[area]
            np.maximum.at(row, leg, met)
            if self._stack:
                total = 1 + np.bincount(leg, np.maximum(met, 1) - 1, len(u))
                np.copyto(row, np.minimum(total, DEEPEST), "unsafe", (row != CLEAR) & (row != BARRED))
            row[barred] = BARRED
            if way.exposed == "watched" and self._posts:
                # A long sight takes in most stars, and then few legs are left to measure.
                row[self._watched[u] | self._watched[v]] = BARRED
                rest = np.flatnonzero(row != BARRED)
                for seen in near(a[rest], b[rest], self._posts.xyz, self._posts.sight, progress):
                    row[rest[seen.leg]] = BARRED
        if self._lanes.has_gates:
            kinds[-1, self._lanes.gate(u, v) + self._lanes.gate(v, u) == 0] = BARRED
        if self._lanes.all_plain:
            self._add_lanes(kinds, u, v)
        return kinds

    def _add_lanes(self, kinds: Ints, tail: Ints, head: Ints) -> None:
        if self._lanes.is_empty and not self._lanes_only:
            return
        lane = (STATES * self._lanes.lane(tail, head)).astype(kinds.dtype)
        for way, row in zip(self._ways, kinds, strict=False):
            if way.lanes:
                row += lane
            if self._lanes_only:
                row[row < STATES] = BARRED
        if self._lanes.has_gates:
            gate = self._lanes.gate(tail, head)
            kinds[-1] = np.where(gate, STATES * gate, BARRED)

    def directed(self, kinds: Ints, tail: Ints, head: Ints) -> Ints:
        """With what depends on the direction: lanes with terms, tags, beacons, null fields and nebulae."""
        ends_differ = len(self.kinds.starts) > 1 or len(self.kinds.ends) > 1
        if self._lanes.all_plain and not self._crosses_over and not ends_differ:
            return kinds
        kinds = kinds.copy()
        if not self._lanes.all_plain:
            self._add_lanes(kinds, tail, head)
        if ends_differ:
            ends = self._start.take(tail) * self.kinds.per_start + self._end.take(head) * self.kinds.per_end
            kinds += ends.astype(kinds.dtype)
        if self._crosses_over:
            barred = self._null.take(tail) | self._nebula.take(head)
            for way, row in zip(self._ways, kinds, strict=False):
                if way.crossing:
                    row[barred] = BARRED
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
        flyable = np.flatnonzero((kinds % STATES != BARRED).any(axis=0))
        if len(flyable) < len(u):
            u, v, distance, kinds = u[flyable], v[flyable], distance[flyable], kinds.take(flyable, axis=1)
        return LegGraph(u, v, distance, kinds, self.closed, self.directed)

    @cached_property
    def lanes(self) -> LegGraph:
        a, b = self._lanes.pairs()
        order = np.argsort(self.xyz[a, 0])  # neighbours in the list are near on the map
        return self.graph(a[order], b[order])

    @property
    def has_gates(self) -> bool:
        return self._lanes.has_gates

    @cached_property
    def _pairs(self) -> int:
        return 0 if self._lanes_only else pairs_within(self.xyz, self.range)

    @property
    def is_listed(self) -> bool:
        """Whether the legs are few enough to be worth listing."""
        return self._lanes_only or affordable(self._pairs, len(self.xyz), is_linear=self._is_linear)

    def listed(self, progress: Progress) -> LegGraph:
        if self._lanes_only:
            return self.lanes
        if not self._listed:
            if self._pairs > MOST_LISTED:
                raise TooManyLegs(
                    f"This needs a list of every leg, and there are about {self._pairs:,}, past the limit of"
                    f" {MOST_LISTED:,}. Give the ship a shorter range, or keep to lanes."
                )
            key = self.range, self.deep_space
            pairs = network(self.xyz, self.areas, self.range, self._networks.get(key), progress)
            self._networks.pop(key, None)
            remembered(self._networks, key, lambda: pairs, 2)
            self._listed = self.graph(*self._with_gates(pairs.u, pairs.v), progress, (pairs.leg, pairs.area))
        return self._listed

    def _with_gates(self, u: Ints, v: Ints) -> tuple[Ints, Ints]:
        """The pairs within range, and after them those that only a gate joins."""
        if not self._lanes.has_gates:
            return u, v
        count = len(self.xyz)
        listed, gates = (
            np.minimum(a, b).astype(np.int64) * count + np.maximum(a, b)
            for a, b in ((u, v), self._lanes.gates[:2])
        )
        a, b = np.divmod(np.setdiff1d(gates, listed[np.isin(listed, gates)]), count)
        return np.append(u, a), np.append(v, b)
