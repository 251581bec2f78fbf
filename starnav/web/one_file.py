"""The page as one file, with every answer worked out beforehand."""

import heapq
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from starnav.errors import StarnavError
from starnav.model import Campaign, Entry, Feature, Plan, Region, Star, Stop, Trip
from starnav.model.entries import ids_under
from starnav.model.words import counted
from starnav.pages.pictures import media_type
from starnav.progress import Progress, part_of, unwatched
from starnav.render import Bounds, ensure_gui, index
from starnav.render.viewport import bounds_of, padded
from starnav.routing.planner import Planner
from starnav.routing.report.ballot import Ballot, ballot_of
from starnav.routing.report.under_way import UnderWay
from starnav.routing.search.choice import front
from starnav.voyage.captions import crew_ship
from starnav.web import reading, shell, ways
from starnav.web.chart import TILE, Cell, Chart
from starnav.web.finding import search_words
from starnav.web.pictures import PICTURE_SIDE, packed, sharing_room

MOST_STARS = 1200
_MOST_TILES = 200  # at one zoom
_BYTES = 3_000_000  # of a file, for each 500 stars
_SPARE_BYTES = 20_000  # for the tags round the parts
_PICTURES_SHARE, _BACKDROPS_SHARE = 0.35, 0.2  # the most of a file that they take
_LEAST_CHART_SHARE = 0.2  # it has this much, however long the notes are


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


class Written(NamedTuple):
    data: bytes
    shortfall: str  # for the GM: what did not fit, or that the file is larger than promised


def _cells(chart: Chart, level: int, stars: Sequence[Star]) -> list[Cell]:
    """Those with the first stars come first. On a wide and empty map, those with none are left out."""
    columns, rows = chart.spans(level)
    reach = TILE / 8 / chart.scales[level]
    cells = [cell for star in stars for cell in chart.cells(level, padded((star.x, star.y) * 2, reach))]
    if len(columns) * len(rows) <= _MOST_TILES:
        cells += chart.cells(level)
    return [cell for cell in dict.fromkeys(cells) if cell[0] in columns and cell[1] in rows][:_MOST_TILES]


def _tiles(chart: Chart, stars: Sequence[Star], room: float, progress: Progress) -> dict[str, str]:
    """Where there is no room for a square of the closest zooms, the page enlarges one from further off."""
    wanted = [(level, *cell) for level in range(len(chart.scales)) for cell in _cells(chart, level, stars)]
    tiles: dict[str, str] = {}
    for done, (level, column, row) in enumerate(wanted):
        progress(done / len(wanted))
        tile = chart.tile(level, column, row)
        if (room := room - len(tile)) < 0 and level:
            break
        tiles[f"tile {level} {column} {row}"] = tile
    return tiles


def _ways(view: Campaign, stars: Sequence[Star], under_way: UnderWay, progress: Progress) -> dict[str, Any]:
    """From the ship to each star. Routes share most of their legs, so a card has its legs' numbers."""
    found: dict[str, Any] = {"legs": [], "cards": {}, "trouble": "The crew knows of no way there."}
    if not (start := reading.ship_place(view)):
        return found | {"trouble": reading.no_start(view)}
    planner, trip = Planner(view, crew_ship(view)), Trip(stops=(Stop(place=start),))
    try:
        trees = [planner.reach(trip, by, lambda _: progress(0)) for by in ("time", "risk")]
    except StarnavError as error:
        return found | {"trouble": str(error)}
    numbers: dict[bytes, int] = {}
    rows: ways.Rows = {}
    for done, star in enumerate(stars):
        progress(done / len(stars))
        best = front(route for tree in trees if (route := tree.route_to(star.id)) and route.legs)
        routes = front(under_way.flown(planner, route) for route in best)
        if routes:
            plan = Plan(ship=planner.ship, route=routes[0], options=tuple(routes), departs=planner.departs)
            found["cards"][star.id] = cards = ways.best_cards(view, ballot_of(view, plan), rows)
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


def _pictures(entries: Sequence[Feature], room: float, progress: Progress) -> dict[str, str]:
    """The address of each entry's. It is empty where there was no room."""
    pictured = [entry for entry in entries if isinstance(entry, Entry) and media_type(entry.picture)]
    addresses = sharing_room((entry.picture for entry in pictured), PICTURE_SIDE, room, progress)
    return {entry.id: address for entry, address in zip(pictured, addresses, strict=True)}


def web_file(
    view: Campaign,
    ballot: Ballot | None = None,
    bounds: Bounds | None = None,
    *,
    warning: str = "",
    under_way: UnderWay | None = None,
    progress: Progress = unwatched,
) -> Written:
    """It shows all of the campaign that it is given. `warning` stays on the screen."""
    ensure_gui()
    part = part_shown(view, bounds)
    chart, size = Chart(view, part.bounds), _BYTES * max(len(part.stars) / 500, 1)
    homes, entries = _places(view, part, chart.bounds)
    held = {feature.id for feature in homes + entries}
    pictures = _pictures(entries, _PICTURES_SHARE * size, part_of(progress, 0, 0))
    lost = sum(not address for address in pictures.values())
    left_out = f"The file leaves out {counted(lost, 'picture')} of {len(pictures):,}." if lost else ""

    def link(feature: Feature) -> str | None:
        return reading.link_to(feature) if feature.id in held else None

    def image(entry: Entry) -> dict[str, str]:
        return reading.image_at(pictures.get(entry.id, ""))

    note = f"{part.note} {left_out}".strip()
    state = reading.today(view) | {"chart": chart.outline(), "note": note, "warning": warning}
    if ballot:
        state |= {"options": ways.lettered_cards(view, ballot), "due": ballot.due}
    pages = {}
    for done, home in enumerate(homes):
        progress(0.15 * done / len(homes))
        pages[home.id] = reading.place_page(view, home.id, link, image)["html"]
    answers = {
        "state": state,
        "places": [reading.listed(view, f) | {"words": search_words(view, f)} for f in homes + entries],
        "pages": pages,
        "ways": _ways(view, part.stars, under_way or UnderWay(), part_of(progress, 0.15, 0.45)),
        "log": reading.log_lines(view, count=None),
        "calendar": reading.calendar_lines(view),
        "legend": chart.legend(),
        "backdrops": chart.backdrops(_BACKDROPS_SHARE * size),
    }
    parts = {name: packed(msgspec.json.encode(answer)) for name, answer in answers.items()}
    room = max(size - _SPARE_BYTES - len(shell.page(view.settings.name, parts)), _LEAST_CHART_SHARE * size)
    data = shell.page(view.settings.name, parts | _tiles(chart, part.stars, room, part_of(progress, 0.45, 1)))
    too_large = f"Its notes and its log make the file {len(data) / 1e6:.1f} MB." if len(data) > size else ""
    return Written(data, f"{left_out} {too_large}".strip())
