"""The page as one file, with every answer worked out beforehand."""

import heapq
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from starnav.errors import StarnavError
from starnav.model import Campaign, Feature, Plan, Region, Star, Stop, Trip
from starnav.model.entries import ids_under
from starnav.model.words import counted
from starnav.progress import Progress, part_of, unwatched
from starnav.render import Bounds, ensure_gui, index
from starnav.render.viewport import bounds_of, padded
from starnav.routing.planner import Planner
from starnav.routing.report.ballot import Ballot, ballot_of
from starnav.routing.search.choice import front
from starnav.voyage.captions import crew_ship
from starnav.web import reading, shell, ways
from starnav.web.chart import TILE, Cell, Chart
from starnav.web.finding import search_words
from starnav.web.pictures import packed

MOST_STARS = 1200
_MOST_TILES = 200  # at one zoom
_CHART_BYTES = 1_900_000  # for each 500 stars


class Part(NamedTuple):
    """What the file holds of the map."""

    stars: list[Star]  # nearest the middle first
    bounds: Bounds | None  # None: all of it
    note: str  # for the GM and the players, where that is less than they might expect


def part_shown(view: Campaign, bounds: Bounds | None = None) -> Part:
    """All that is in `bounds`, or else on the map. Where that is too much, a square round the ship."""
    left, bottom, right, top = bounds or (-math.inf, -math.inf, math.inf, math.inf)

    def within(x: float, y: float) -> bool:
        return left <= x <= right and bottom <= y <= top

    stars = [star for star in view.stars.values() if within(star.x, star.y)]
    ship = reading.ship_place(view)
    if ship and within(ship.x, ship.y):
        x, y, middle = ship.x, ship.y, "the ship"
    else:
        x, y = (sorted(getattr(s, axis) for s in stars)[len(stars) // 2] if stars else 0 for axis in "xy")
        middle = "its middle"

    def away(star: Star) -> float:
        return max(abs(star.x - x), abs(star.y - y))

    nearest = heapq.nsmallest(MOST_STARS, stars, key=lambda star: (away(star), star.id))
    if len(nearest) == len(view.stars):
        return Part(nearest, bounds, "")
    share = f"{len(nearest):,} of the {counted(len(view.stars), 'star')} on the map"
    if len(nearest) == len(stars):
        return Part(nearest, bounds, f"This file holds {share}.")
    bounds = bounds_of([(x, y), *((star.x, star.y) for star in nearest)])
    return Part(
        nearest, bounds, f"The map is too large for one file. This is the part round {middle}: {share}."
    )


def _cells(chart: Chart, level: int, stars: Sequence[Star]) -> list[Cell]:
    """Those with the first stars come first. On a wide and empty map, those with none are left out."""
    columns, rows = chart.spans(level)
    reach = TILE / 8 / chart.scales[level]
    cells = [cell for star in stars for cell in chart.cells(level, padded((star.x, star.y) * 2, reach))]
    if len(columns) * len(rows) <= _MOST_TILES:
        cells += chart.cells(level)
    return [cell for cell in dict.fromkeys(cells) if cell[0] in columns and cell[1] in rows][:_MOST_TILES]


def _tiles(chart: Chart, stars: Sequence[Star], progress: Progress) -> dict[str, str]:
    """Where there is no room for a square of the closest zooms, the page enlarges one from further off."""
    wanted = [(level, *cell) for level in range(len(chart.scales)) for cell in _cells(chart, level, stars)]
    tiles, room = {}, _CHART_BYTES * max(len(stars) / 500, 1)
    for done, (level, column, row) in enumerate(wanted):
        progress(done / len(wanted))
        tiles[f"tile {level} {column} {row}"] = tile = chart.tile(level, column, row)
        if (room := room - len(tile)) < 0:
            break
    return tiles


def _ways(view: Campaign, stars: Sequence[Star], progress: Progress) -> dict[str, Any]:
    """From the ship to each star. Routes share most of their legs, so a card has its legs' numbers."""
    found: dict[str, Any] = {"legs": [], "cards": {}, "trouble": "The crew knows of no way there."}
    if not (start := reading.ship_place(view)):
        return found | {"trouble": reading.NO_SHIP}
    planner, trip = Planner(view, crew_ship(view)), Trip(stops=(Stop(place=start),))
    try:
        trees = [planner.reach(trip, by, lambda _: progress(0)) for by in ("time", "risk")]
    except StarnavError as error:
        return found | {"trouble": str(error)}
    numbers: dict[bytes, int] = {}
    for done, star in enumerate(stars):
        progress(done / len(stars))
        routes = front(route for tree in trees if (route := tree.route_to(star.id)) and route.legs)
        if routes:
            plan = Plan(ship=planner.ship, route=routes[0], options=tuple(routes), departs=planner.departs)
            found["cards"][star.id] = cards = ways.best_cards(view, ballot_of(view, plan))
            for card in cards:
                del card["key"]  # nobody votes in a file
                legs = map(msgspec.json.encode, card["legs"])
                card["legs"] = [numbers.setdefault(leg, len(numbers)) for leg in legs]
    return found | {"legs": list(map(msgspec.Raw, numbers))}


def _places(view: Campaign, part: Part, bounds: Bounds) -> tuple[list[Feature], list[Feature]]:
    """Those that have a page, and the entries on those pages."""
    regions: list[Region] = [*index.boxed_in(view.territories, bounds), *index.boxed_in(view.hazards, bounds)]
    homes: list[Feature] = [*part.stars, *regions]
    return homes, [view.entries[key] for home in homes for key in sorted(ids_under(view.entries, home.id))]


def web_file(
    view: Campaign,
    ballot: Ballot | None = None,
    bounds: Bounds | None = None,
    *,
    warning: str = "",
    progress: Progress = unwatched,
) -> bytes:
    """It shows all of the campaign that it is given. `warning` stays on the screen."""
    ensure_gui()
    part = part_shown(view, bounds)
    chart = Chart(view, part.bounds)
    homes, entries = _places(view, part, chart.bounds)
    held = {feature.id for feature in homes + entries}

    def link(feature: Feature) -> str | None:
        return reading.link_to(feature) if feature.id in held else None

    state = reading.today(view) | {"chart": chart.outline(), "note": part.note, "warning": warning}
    if ballot:
        state |= {"options": ways.lettered_cards(view, ballot), "due": ballot.due}
    pages = {}
    for done, home in enumerate(homes):
        progress(0.15 * done / len(homes))
        pages[home.id] = reading.place_page(view, home.id, link)["html"]
    answers = {
        "state": state,
        "places": [reading.listed(view, f) | {"words": search_words(view, f)} for f in homes + entries],
        "pages": pages,
        "ways": _ways(view, part.stars, part_of(progress, 0.15, 0.45)),
        "log": reading.log_lines(view, count=None),
        "calendar": reading.calendar_lines(view),
        "legend": chart.legend(),
        "backdrops": chart.backdrops(),
    }
    parts = {name: packed(msgspec.json.encode(answer)) for name, answer in answers.items()}
    return shell.page(view.settings.name, parts | _tiles(chart, part.stars, part_of(progress, 0.45, 1)))
