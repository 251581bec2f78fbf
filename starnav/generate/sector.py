"""From a recipe to a campaign."""

import math
from collections.abc import Iterator
from itertools import product
from operator import attrgetter

import numpy as np
import shapely
from msgspec.structs import asdict, replace
from numpy.random import Generator

from starnav.generate.factions import faction_color, territories
from starnav.generate.hazards import place_hazards
from starnav.generate.lanes import chart_lanes
from starnav.generate.names import Names
from starnav.generate.outfit import deal_tags, outfit, supply_fuel
from starnav.generate.recipe import Recipe
from starnav.generate.sky import Array, Sky, scatter
from starnav.model import Campaign, Hazard, Lane, Record, Sector, Settings, Star, Territory
from starnav.model.chart import Body
from starnav.model.geometry import shape
from starnav.model.places import place_of
from starnav.model.units import LY_PER_PARSEC
from starnav.progress import Progress
from starnav.rules import Rules, using
from starnav.rules.uses import uses_of

# Brighter than the real sky, which is three quarters red dwarfs.
_BODIES: dict[Body, float] = {
    "O": 1,
    "B": 4,
    "A": 8,
    "F": 13,
    "G": 20,
    "K": 22,
    "M": 23,
    "white_dwarf": 3,
    "brown_dwarf": 2.5,
    "neutron_star": 1,
    "station": 2.5,
}
_STARS_PER_HUB = 8
_STARS_PER_POST = 45
_CHUNK = 4096


def _ids(rng: Generator) -> Iterator[str]:
    """Random, like `new_id`: a gap in a sequence would betray a secret."""
    seen: set[str] = set()
    while True:
        for key in rng.bytes(6 * 256).hex(" ", 6).split():
            if key not in seen:
                seen.add(key)
                yield key


def _sectors(sky: Sky, name: str, names: Names, ids: Iterator[str]) -> Iterator[Sector]:
    """One block of hexes, or on a large map the usual sectors of 32x40."""
    wide, high = (32, 40) if max(sky.columns, sky.rows) > 64 else (64, 64)
    for row, column in product(range(0, sky.rows, high), range(0, sky.columns, wide)):
        columns, rows = min(wide, sky.columns - column), min(high, sky.rows - row)
        blocks = math.ceil(columns / 8) * math.ceil(rows / 10)
        yield Sector(
            id=next(ids),
            name=name if wide == 64 else names.word(),
            column=column + 1,
            row=row + 1,
            columns=columns,
            rows=rows,
            subsectors=tuple(names.word() for _ in range(blocks) if blocks > 1),
        )


def _stars(rng: Generator, sky: Sky, names: Names, ids: Iterator[str], progress: Progress) -> list[Star]:
    count, odds = len(sky.xyz), np.array(list(_BODIES.values()))
    bodies = rng.choice(list(_BODIES), count, p=odds / odds.sum()).tolist()
    zones = rng.choice(["", "amber", "red"], count, p=(0.92, 0.06, 0.02)).tolist()
    stars = []
    for (x, y, z), body, zone, luck in zip(sky.xyz.tolist(), bodies, zones, rng.random(count), strict=True):
        style = "station" if body == "station" else "settled" if luck < 0.06 else ""
        name = names.styled(style) if style else names.word()
        tags = ("fuel",) if luck < 0.55 else ()
        stars.append(Star(id=next(ids), name=name, x=x, y=y, z=z, body=body, zone=zone, tags=tags))
        if len(stars) % _CHUNK == 0:
            progress(0.1 + 0.4 * len(stars) / count)
    return stars


def _post_lookouts(rng: Generator, recipe: Recipe, sky: Sky, stars: list[Star], hubs: Array) -> None:
    uses = uses_of(recipe.book, recipe.ways)
    if uses.beacons:
        lit = rng.random(len(stars)) < 0.55
        lit[hubs] = True
        for i in np.flatnonzero(lit).tolist():
            stars[i] = replace(stars[i], beacon=stars[i].body != "black_hole")
    if uses.watch_posts:
        # The rules' 1,000 light years would see the whole map, and leave nowhere to hide.
        for i in sky.spread(hubs, math.ceil(len(stars) / _STARS_PER_POST)).tolist():
            sight = float(round(rng.uniform(0.5, 0.9) * recipe.jump * LY_PER_PARSEC))
            stars[i] = replace(stars[i], watch_ly=sight, watch_secret=rng.random() < 0.25 and recipe.secrets)


def _factions(
    rng: Generator, sky: Sky, capitals: Array, stars: list[Star], names: Names, ids: Iterator[str]
) -> Iterator[Territory]:
    for number, polygons in enumerate(territories(rng, sky, capitals)):
        capital = capitals[number]
        name = names.styled("faction", stars[capital].name if stars[capital].name.isalpha() else "")
        if polygons:
            for i in np.flatnonzero(sky.inside(shape(polygons))).tolist():
                stars[i] = replace(stars[i], faction=name, faction_given=True)
            yield Territory(id=next(ids), name=name, polygons=polygons, color=faction_color(number))
        # A link stops naming the territory if the GM hides it.
        seat, note = stars[capital], f"Seat of [[{name}]]." if polygons else f"Seat of {name}."
        stars[capital] = replace(seat, faction=name, tags=(*seat.tags, "capital"), notes=note)


def _hide_some(rng: Generator, stars: list[Star], needed: set[int]) -> None:
    """Only stars that nothing on the crew's map points to, and that the ship can do without."""
    for i in np.flatnonzero(rng.random(len(stars)) < 0.08).tolist():
        if i not in needed and stars[i].body != "black_hole" and "starport" not in stars[i].tags:
            stars[i] = replace(stars[i], secret=True)


def build(recipe: Recipe, progress: Progress) -> Campaign:
    # Each stage has dice of its own, so that changing one option leaves the rest of the map alone.
    stages: tuple[str, ...] = (
        "ids",
        "sky",
        "stars",
        "hubs",
        "hazards",
        "lanes",
        "factions",
        "posts",
        "secrets",
    )
    stages += ("ship", "fuel", "tags")
    dice = dict(zip(stages, np.random.default_rng(recipe.seed).spawn(len(stages)), strict=True))
    names, ids = Names(recipe.seed), _ids(dice["ids"])
    name, ship_name = names.styled("sector"), names.styled("ship")
    name = recipe.name.strip() or name
    book = recipe.book
    settings = using(
        Settings(name=name, grid=recipe.grid, unit=recipe.unit, spaces=recipe.ways, **asdict(book.calendar)),
        book,
    )
    sky = scatter(dice["sky"], recipe)
    progress(0.1)
    stars = _stars(dice["stars"], sky, names, ids, progress)
    records: list[Record] = [*_sectors(sky, name, names, ids)]

    hazards: list[Hazard] = []
    barred = np.zeros(recipe.stars, bool)
    for hazard, i in place_hazards(dice["hazards"], recipe, settings, sky, names, ids):
        progress(0.55)
        hazards.append(hazard)
        if hazard.preset == "black_hole":
            barred[i] = True
            stars[i] = replace(stars[i], name=hazard.name.split()[0], body="black_hole", zone="red", tags=())
    # A secret hazard bends no lane: the bend would give it away.
    dangers = [shape(h.polygons) for h in hazards if book.main_way in h.spaces and not h.secret]

    order = dice["hubs"].permutation(recipe.stars)
    order = order[~barred[order]]
    hubs = sky.spread(order, max(recipe.faction_count, 3 + recipe.stars // _STARS_PER_HUB))
    for i in hubs.tolist():
        stars[i] = replace(stars[i], zone="", tags=("fuel", "starport"))
    progress(0.65)
    ship, reach, links = outfit(dice["ship"], recipe, settings, sky, barred)
    progress(0.7)
    if links:
        supply_fuel(dice["fuel"], Rules(settings, ship), stars, hubs, links)
    deal_tags(dice["tags"], book, stars)
    pairs = chart_lanes(dice["lanes"], sky, hubs, reach, dangers, barred) if recipe.lanes else []
    progress(0.8)
    capitals = sky.spread(sky.busiest(hubs, recipe.jump), recipe.faction_count)
    for territory in _factions(dice["factions"], sky, capitals, stars, names, ids):
        progress(0.85)
        records.append(territory)
    _post_lookouts(dice["posts"], recipe, sky, stars, hubs)
    if recipe.secrets:
        stepping_stones = np.flatnonzero(links.counts(len(stars)) > 1).tolist() if links else []
        _hide_some(dice["secrets"], stars, {*stepping_stones, *(end for pair in pairs for end in pair)})
    records += [*stars, *hazards, *(Lane(id=next(ids), a=stars[a].id, b=stars[b].id) for a, b in pairs)]

    # The ship starts at the hub nearest the middle that is in clear space, if any is.
    middle = shapely.get_coordinates(sky.frame.centroid)[0]
    near = hubs[np.argsort(np.linalg.norm(sky.xy[hubs] - middle, axis=1), kind="stable")[:30]]
    tree = shapely.STRtree([shape(hazard.polygons) for hazard in hazards])
    home = min(near, key=lambda i: len(tree.query(shapely.Point(sky.xy[i]), predicate="within")))
    ship = replace(ship, id=next(ids), name=ship_name, place=place_of(Campaign(), stars[home]))
    settings = replace(settings, active_ship=ship.id)
    progress(0.95)
    return Campaign.of(sorted([settings, ship, *records], key=attrgetter("id")))
