"""Sets of stars and lanes that routing looks up, kept on the tables and patched after edits."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from starnav.model import Campaign, Lane, Place, Star
from starnav.model.folding import folded
from starnav.model.table import Derived
from starnav.model.units import LY_PER_PARSEC
from starnav.routing.legs.geometry import TOLERANCE, Floats
from starnav.routing.legs.kinds import LaneTerms
from starnav.rules import Book
from starnav.rules.formula import tag_key


def _stars_where(test: Callable[[Star], object]) -> Derived[Star, frozenset[str]]:
    def patch(ids: frozenset[str], edits: Mapping[str, Star | None]) -> frozenset[str]:
        return ids.difference(edits).union(key for key, star in edits.items() if star and test(star))

    return Derived(lambda stars: patch(frozenset(), stars), patch)


beacons = _stars_where(lambda star: star.beacon)
_watchers = _stars_where(lambda star: star.watch_ly)
_folded = lru_cache(maxsize=4096)(folded)


def tags_of(star: Star) -> tuple[str, ...]:
    return star.tags + star.gm_tags


def groups_of(star: Star) -> tuple[str, ...]:
    """The words, other than its name, by which a star can be avoided."""
    return star.zone, star.faction, *tags_of(star)


@lru_cache(maxsize=64)
def stars_with(words: Callable[[Star], Iterable[str]], wanted: str) -> Derived[Star, frozenset[str]]:
    """The stars that have the folded text `wanted` among their `words`."""
    return _stars_where(lambda star: wanted in map(_folded, words(star)))


@lru_cache(maxsize=64)
def tagged(key: str) -> Derived[Star, frozenset[str]]:
    """The stars that have a tag, as a rulebook matches it."""
    return _stars_where(lambda star: key in map(tag_key, tags_of(star)))


@lru_cache(maxsize=16)
def tags_asked(book: Book, function: str) -> tuple[str, ...]:
    """The tags that a book's formulas ask about with "from_tag" or "to_tag"."""
    asked = (name.partition(":") for name in book.tag_names)
    return tuple(sorted(tag for name, _, tag in asked if name == function))


def tags_read(campaign: Campaign, book: Book, place: Place, function: str) -> tuple[str, ...]:
    return tuple(tag for tag in tags_asked(book, function) if place.star in tagged(tag)(campaign.stars))


PLAIN = LaneTerms()
Ends = tuple[Any, Any]  # ids of stars; a place in empty space has None


class Lanes(NamedTuple):
    """Of several lanes that lead the same way, the most helpful counts, and of gates the quickest."""

    plain: dict[Ends, None]  # two-way with no terms, and listed one way round
    special: dict[Ends, LaneTerms]
    gates: dict[Ends, LaneTerms]

    def between(self, a: str | None, b: str | None) -> LaneTerms | None:
        return self.special.get((a, b)) or (PLAIN if (a, b) in self.plain or (b, a) in self.plain else None)


def _merit(terms: LaneTerms) -> tuple[float, ...]:
    return terms.hours or 0.0, -terms.modifier, terms.toll


def _sorted_lanes(lanes: Mapping[str, Lane]) -> Lanes:
    found, others = Lanes({}, {}, {}), []
    for lane in lanes.values():
        if lane.one_way or lane.toll or lane.modifier or lane.hours is not None:
            others.append(lane)
        else:
            found.plain[lane.a, lane.b] = None
    for lane in others:
        is_gate = lane.hours is not None
        terms = LaneTerms(0 if is_gate else lane.modifier, lane.toll, lane.hours)
        for ends in [(lane.a, lane.b)] if lane.one_way else [(lane.a, lane.b), (lane.b, lane.a)]:
            rival = found.gates.get(ends) if is_gate else found.between(*ends)
            if lane.a != lane.b and (rival is None or _merit(terms) < _merit(rival)):
                (found.gates if is_gate else found.special)[ends] = terms
    return found


lanes_of: Derived[Lane, Lanes] = Derived(_sorted_lanes)

# Each lane's ends, one way round.
lane_ends: Derived[Lane, frozenset[tuple[str, str]]] = Derived(
    lambda lanes: frozenset([(lane.a, lane.b) for lane in lanes.values()])
)


def positions(campaign: Campaign, places: Iterable[Place | Star]) -> Floats:
    flat = campaign.is_hex
    return np.array([(place.x, place.y, 0.0 if flat else place.z) for place in places]).reshape(-1, 3)


class Posts(NamedTuple):
    ids: list[str]
    xyz: Floats
    sight: Floats  # parsecs


def watch_posts(campaign: Campaign) -> Posts:
    ids = sorted(_watchers(campaign.stars))
    stars = [campaign.stars[key] for key in ids]
    sight = np.array([star.watch_ly for star in stars], float) / LY_PER_PARSEC + TOLERANCE
    return Posts(ids, positions(campaign, stars), sight)
