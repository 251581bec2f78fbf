"""Fog, the crew's view of a fogged map, and flying through it with encounter tables."""

from msgspec.structs import replace

from starnav.model import EncounterTable, Entry, player_view
from starnav.model.editing import fog, surveys
from starnav.render import ensure_gui
from starnav.routing import Planner
from starnav.voyage.encounters.reading import read
from starnav.voyage.flight import Flight
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.bench_solver import SHIP, crossings
from tests.bench.bench_table import at_rest
from tests.bench.harness import Row, command_ms, sector, stored, timed

LINES = "2-4 Pirates\n5-9 Nothing\n10-12 A patrol"


def edited(campaign, records):
    return campaign.applied(campaign.edit("Edit", records))


def by_command_and_window(campaign, where):
    with stored(campaign) as path:
        yield Row("`starnav fog`", where, command_ms("fog", path))
    with window_on(campaign) as window:
        commands = window.commands
        yield from watched("Fog the map in the window", commands["fog_map"].trigger, at_rest, where)
        yield from watched("Then see it as players", commands["as_players"].trigger, at_rest, where)


def measured(stars):
    where, plain = f"{stars:,} hex", sector(stars)
    ship = replace(SHIP, hull=2000, full_hull=2000)
    plain = edited(plain, [ship, *(Entry(id=f"world of {key}", of=key) for key in plain.stars)])
    view = player_view(plain)
    legs = Planner(view, ship).route(*next(crossings(view))).legs[:20]
    maps = []
    yield Row("Fog the map", where, timed(lambda: maps.append(plain.applied(fog.fogged(plain)))))
    (foggy,) = maps
    yield Row("The crew's first view of it", where, timed(lambda: player_view(foggy)))
    for leg in legs[:2]:  # the first builds the indexes
        foggy = foggy.applied(surveys.revealed(foggy, [leg.end.star]))
        ms = timed(lambda foggy=foggy: player_view(foggy))
    yield Row("The crew's view after a survey", where, ms, 100)
    scopes = ({"scope": "everywhere"}, {"scope": "faction", "word": "x"}, {"scope": "tag", "word": "fuel"})
    tables = [EncounterTable(id=f"table {n}", lines=LINES, **scopes[n % 3]) for n in range(12)]

    def roll_ms(campaign):
        return timed(lambda: Flight.begin(campaign, ship, legs, seed=1).roll("end"), repeat=3)

    rolled = roll_ms(edited(foggy, tables))
    yield Row(
        "Roll 20 legs through fog with 12 tables, against neither", where, rolled, baseline_ms=roll_ms(plain)
    )
    yield from by_command_and_window(plain, where)


def rows():
    ensure_gui()
    for stars in (10_000, 100_000):
        yield from measured(stars)
    lines = "\n".join(f"{n} Result {n}" for n in range(1, 1001))
    yield Row("Read a table of 1,000 lines", "no map", timed(lambda: read(lines)), 50)
