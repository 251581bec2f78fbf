"""Sets of stars and lanes that routing looks up, kept on the tables and patched after edits."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from starnav.model import Campaign, Lane, Place, Star
from starnav.model.lookup import folded
from starnav.model.table import Derived
from starnav.model.words import LY_PER_PARSEC
from starnav.routing.legs.geometry import TOLERANCE, Floats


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
