"""Routes on the largest map that is allowed. It takes about 4 GB, so it is apart from `bench_solver`."""

import gc
from itertools import product

from msgspec.structs import replace

from starnav.model import Campaign
from starnav.routing import Planner
from tests.bench.bench_solver import SHIP, trip
from tests.bench.harness import Row, sector, timed

TILE = 62_500  # stars; the generator stops short of a million


def tiled(side):
    """Copies of one sector, side by side."""
    tile = sector(TILE, "free", "even")
    stars = tile.stars.values()
    width, height = (max(along) - min(along) for along in zip(*((s.x, s.y) for s in stars), strict=True))
    records = [tile.settings]
    for column, row in product(range(side), repeat=2):
        dx, dy, copy = column * width, row * height, f"-{column}{row}"
        records += [replace(star, id=star.id + copy, x=star.x + dx, y=star.y + dy) for star in stars]
        records += [replace(it, id=it.id + copy, a=it.a + copy, b=it.b + copy) for it in tile.lanes.values()]
        for hazard in tile.hazards.values():
            moved = tuple(
                tuple(tuple((x + dx, y + dy) for x, y in ring) for ring in part) for part in hazard.polygons
            )
            records.append(replace(hazard, id=hazard.id + copy, polygons=moved))
    return Campaign.of(records)


def measured(side):
    campaign = tiled(side)
    gc.collect()
    gc.freeze()  # as the window does with a map that it has opened
    on_lanes = {lane.a for lane in campaign.lanes.values()}
    ends = (
        pick(on_lanes, key=lambda key: campaign.stars[key].x + campaign.stars[key].y) for pick in (min, max)
    )
    journey, where = trip(campaign, *ends), f"{len(campaign.stars):,} free"
    planner = Planner(campaign, SHIP)
    ms = timed(lambda: planner.plan(journey))
    yield Row("The first cross-map `balanced` route", where, ms, 15_000 * (side / 4) ** 2)
    yield Row("Then its cards", where, timed(lambda: planner.cards(journey)))
    gc.unfreeze()


def rows():
    for side in (1, 2, 4):
        yield from measured(side)
