"""A subsector or a jump map on paper, with the table of its worlds."""

import math
from collections.abc import Callable

from starnav.export.figure import Figure, scope_stars
from starnav.export.gate import Copy
from starnav.export.handout import Block, Cell, Column, Grid, Handout, Note, Text, cell, joined, rules_text
from starnav.model import Campaign, Star, hexes
from starnav.model.chart import BODY_NAMES
from starnav.model.lookup import find_star
from starnav.model.places import distance, hex_label, sector_at, title
from starnav.model.subsectors import Subsector, find_subsector, subsector_at
from starnav.model.words import counted

_ONE_PAGE = 14  # worlds. So few go under the map, and more get a page of their own

Reading = Callable[[Star], str]


def _fact(heading: str) -> Reading:
    return lambda star: dict(star.facts).get(heading, "")


def _hex(campaign: Campaign, star: Star) -> str:
    return hex_label(campaign, *hexes.hex_at(star.x, star.y))


def _sector(campaign: Campaign, star: Star) -> str:
    sector = sector_at(campaign, *hexes.hex_at(star.x, star.y))
    return sector.name if sector else ""


def _remarks(star: Star) -> str:
    """A Traveller world's tags only repeat its codes."""
    facts = dict(star.facts)
    said = facts.get("Remarks", "") if "UWP" in facts else ", ".join(star.tags)
    return joined(said, "" if star.surveyed else "not surveyed", "secret" if star.secret else "")


def _readings(copy: Copy, stars: list[Star], home: Star | None) -> list[tuple[Column, Reading]]:
    """Only the columns that some star fills."""
    campaign = copy.campaign
    several = len({_sector(campaign, star) for star in stars}) > 1
    every: list[tuple[Column, Reading]] = [
        (Column("Hex", 42), lambda star: _hex(campaign, star)),
        (Column("Name", 108), lambda star: title(campaign, star)),
        (Column("Sector", 110), lambda star: _sector(campaign, star) if several else ""),
        (
            Column("Jump", 40, centred=True),
            lambda star: f"{distance(campaign, home, star):g}" if home else "",
        ),
        (Column("UWP", 84), _fact("UWP")),
        (Column("Bases", 44), _fact("Bases")),
        (Column("Remarks", 200), _remarks),
        (Column("Zone", 48), lambda star: star.zone.title()),
        (Column("PBG", 36), _fact("PBG")),
        (Column("Allegiance", 74), _fact("Allegiance")),
        (Column("Faction", 120), lambda star: "" if _fact("Allegiance")(star) else star.faction),
        (Column("Stars", 108), lambda star: _fact("Stars")(star) or _body(star)),
    ]
    return [(column, read) for column, read in every if any(map(read, stars))]


def _body(star: Star) -> str:
    return "" if star.body == "unknown" else BODY_NAMES[star.body]


def _row(star: Star, readings: list[tuple[Column, Reading]]) -> list[Cell]:
    def toned(heading: str, text: str) -> Text:
        if heading == "Name":
            return Text(text, "secret" if star.secret else "strong")
        return Text(text, "warning" if heading == "Zone" else "plain")

    return [cell(toned(column.heading, read(star))) for column, read in readings]


def _allegiances(stars: list[Star]) -> str:
    named = {(code, star.faction) for star in stars if (code := _fact("Allegiance")(star)) and star.faction}
    return "; ".join(f"{code}: {name}" for code, name in sorted(named) if code != name)


def _neighbours(campaign: Campaign, own: Subsector) -> str:
    """Where the lanes that leave the page lead."""
    sides = {"←": (-1, 0), "↑": (0, -1), "→": (own.columns, 0), "↓": (0, own.rows)}
    names = {
        way: subsector_at(campaign, own.column + dx, own.row + dy).name for way, (dx, dy) in sides.items()
    }
    return joined(*(f"{way} {name}" for way, name in names.items() if name))


def world_sheet(copy: Copy, figure: Figure) -> Handout:
    campaign, scope = copy.campaign, copy.request.scope
    home = None if scope.around is None else find_star(campaign, scope.around)
    stars = scope_stars(copy)
    stars.sort(
        key=lambda s: (distance(campaign, home, s) if home else 0, hexes.hex_at(s.x, s.y), s.name, s.id)
    )
    readings = _readings(copy, stars, home)
    columns = [column for column, _ in readings]
    zoom = min(706 / max(sum(column.weight for column in columns), 1), 1)
    table: list[Block] = (
        [Grid(columns, [_row(star, readings) for star in stars], 2, zoom=zoom)] if stars else []
    )
    if allegiances := _allegiances(stars):
        table.append(Note("", [Text(allegiances, "muted")]))
    chart: list[Block] = [figure.picture(figure.title, 420, math.inf, most_zoom=1.1)]
    sections = [chart + table] if len(stars) <= _ONE_PAGE else [chart, table]
    about = joined(counted(len(stars), "system"), rules_text(campaign.settings))
    if not home and scope.subsector is not None:
        about += f"\n{_neighbours(campaign, find_subsector(campaign, scope.subsector))}"
    kind = "Jump map" if home else "Subsector chart"
    return Handout(kind, figure.title, about, campaign.settings.name, copy.request.gm, sections)
