"""A ship that can cross the map under its rulebook, and the tags that the book reads."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree

from starnav.generate.lanes import graph, hop_lengths, neighbours
from starnav.generate.recipe import Recipe
from starnav.generate.sky import Array, Sky
from starnav.model import Course, Settings, Ship, Star
from starnav.rules import Book, Rules, Stats, new_ship
from starnav.rules.fuel import Source, Tank

_NEAREST = 6  # on a deep map, stars that are neighbours from above can be far apart
_FREE_FUEL = 0.5  # the share of stars that have each free source
_PORT_FUEL = "fuel"  # the tag that the stars with a port start with


class Links(NamedTuple):
    """The shortest hops that join all the stars."""

    a: Array
    b: Array
    length: Array

    def counts(self, stars: int) -> Array:
        """How many hops each star has. With more than one, others are reached through it."""
        return np.bincount(np.concatenate([self.a, self.b]), minlength=stars)


class Outfit(NamedTuple):
    ship: Ship
    reach: float  # the longest lane to chart
    links: Links | None  # those that the ship depends on; None if its range leaves it a wide choice


def _links(rng: Generator, sky: Sky, barred: Array) -> Links:
    stars = np.flatnonzero(~barred)
    a, b = neighbours(rng, sky.xy[stars])
    if sky.xyz[:, 2].any() and len(stars) > _NEAREST:
        near = KDTree(sky.xyz[stars]).query(sky.xyz[stars], range(2, _NEAREST + 1))[1]
        pairs = [np.column_stack([a, b]), np.column_stack([np.indices(near.shape)[0].ravel(), near.ravel()])]
        a, b = np.unique(np.concatenate(pairs), axis=0).T
    a, b = stars[a], stars[b]
    tree = minimum_spanning_tree(graph(len(barred), a, b, hop_lengths(sky, a, b))).tocoo()
    return Links(tree.row, tree.col, tree.data)


def outfit(rng: Generator, recipe: Recipe, settings: Settings, sky: Sky, barred: Array) -> Outfit:
    """The book's usual ship, with as much more range and tank as this map calls for."""
    book, ship = recipe.book, new_ship(settings)
    if not set(recipe.ways) <= set(book.ship_ways(ship)):
        ship = replace(ship, spaces=tuple(dict.fromkeys([*book.ship_ways(ship), *recipe.ways])))
    usual = Rules(settings, ship).range
    links = _links(rng, sky, barred) if usual is not None or book.fuel else None
    needed = math.ceil(links.length.max(initial=1)) if links else 1
    reach: float = max(recipe.jump, needed) if usual is None else max(usual, needed)
    if book.range:
        ship = _with_at_most(Stats(settings, ship), book.range, reach)
        reach = Stats(settings, ship)[book.range]
    rules = Rules(settings, ship)
    if book.fuel and rules.tank:
        burn = rules.burn(Course(distance=reach, space=recipe.ways[0]))
        if burn > rules.tank.size:
            rules = Rules(settings, _with_at_most(rules.stats, book.fuel.tank, burn))
        ship = rules.ship
        if rules.tank and rules.tank.aboard < rules.tank.size:
            ship = _with_at_most(rules.stats, book.fuel.aboard, rules.tank.size)
    return Outfit(ship, reach, links)


def _with_at_most(stats: Stats, key: str, wanted: float) -> Ship:
    low, high = stats.limits(key)
    return stats.with_value(key, min(max(wanted, low), high))


def _tagged(star: Star, tags: list[str]) -> Star:
    return replace(star, tags=tuple(dict.fromkeys([*star.tags, *tags]))) if tags else star


def _tag_for(book: Book, source: Source) -> str:
    assert book.fuel
    return _PORT_FUEL if _PORT_FUEL in source.tags else book.fuel.sources[source.key].tags[0]


def _may_be_dry(rules: Rules, tank: Tank, links: Links, stars: int) -> Array:
    """The dead ends from which the ship can come back on the fuel that it brought."""
    way = rules.book.campaign_ways(rules.settings)[0]
    burn = cache(lambda length: rules.burn(Course(distance=length, space=way)))
    far = np.array([2 * burn(math.ceil(length)) > tank.size for length in links.length.tolist()], bool)
    dry = links.counts(stars) <= 1
    dry[links.a[far]] = False
    dry[links.b[far]] = False
    return dry


def supply_fuel(rng: Generator, rules: Rules, stars: list[Star], hubs: Array, links: Links) -> None:
    """Hubs sell every fuel, and lesser ports the cheapest. Any star that the ship depends on has some."""
    tank = rules.tank
    if not tank:
        return
    by_price = sorted((source for source in tank.sources if source.tags), key=lambda source: source.price)
    # A source that yields to other tags is only a stand-in for them.
    sources = [source for source in by_price if not source.unless] or by_price
    sold = [_tag_for(rules.book, source) for source in sources if source.price]
    free = [_tag_for(rules.book, source) for source in sources if not source.price]
    has_fuel = cache(lambda tags: bool(tank.sources_at(tags)))
    dry, is_hub = _may_be_dry(rules, tank, links, len(stars)), np.isin(np.arange(len(stars)), hubs)
    luck = (rng.random((len(stars), len(free))) < _FREE_FUEL).tolist()
    for i, star in enumerate(stars):
        if star.body == "black_hole":
            continue
        tags = [tag for tag, found in zip(free, luck[i], strict=True) if found]
        if _PORT_FUEL in star.tags:
            tags = (sold if is_hub[i] else sold[:1]) + tags
        if not dry[i] and not has_fuel((*star.tags, *tags)):
            tags += (free + sold)[:1]
        stars[i] = _tagged(star, tags)


def deal_tags(rng: Generator, book: Book, stars: list[Star]) -> None:
    """Each star gets one of the tags that the book's legs depend on, or none. None of them bars a leg."""
    bars = [*book.barred, *(bar for way in book.ways.values() for bar in way.barred)]
    barring = {name.partition(":")[2] for bar in bars for name in bar.when.names}
    if tags := sorted({name.partition(":")[2] for name in book.tag_names} - barring):
        for i, pick in enumerate(rng.integers(len(tags) + 1, size=len(stars)).tolist()):
            stars[i] = _tagged(stars[i], tags[pick : pick + 1])
