"""Sectors and subsectors, by name."""

from typing import NamedTuple

from starnav.model import hexes
from starnav.model.campaign import Campaign
from starnav.model.chart import Sector
from starnav.model.finding.index import words_of
from starnav.model.subsectors import named_subsectors
from starnav.model.table import Derived, Table
from starnav.progress import paced


class Area(NamedTuple):
    name: str
    kind: str  # "sector" or "subsector"
    sector: str  # the name of the one that a subsector is in
    column: int  # of its top left hex
    row: int
    columns: int
    rows: int

    @property
    def text(self) -> str:
        return f"{self.name} {self.kind}"

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        left, top = hexes.centre(self.column, self.row)
        right, bottom = hexes.centre(self.column + self.columns - 1, self.row + self.rows - 1)
        return left - 1, bottom - 1, right + 1, top + 1


def _by_name(sectors: Table[Sector]) -> dict[str, list[Area]]:
    areas = [Area(s.name, "sector", "", s.column, s.row, s.columns, s.rows) for s in sectors.values()]
    for each in paced(named_subsectors(Campaign(sectors=sectors))):
        sector = sectors[each.sector]
        if (each.name, each.columns, each.rows) != (sector.name, sector.columns, sector.rows):
            areas.append(Area(each.name, "subsector", sector.name, *each[:4]))
    named: dict[str, list[Area]] = {}
    for area in paced(sorted(areas)):
        if name := " ".join(words_of(area.name)):
            named.setdefault(name, []).append(area)
    return named


_named: Derived[Sector, dict[str, list[Area]]] = Derived(_by_name)


def areas_named(campaign: Campaign, words: list[str], *, whole: bool = True) -> list[Area]:
    """By "Regina", "in Regina" or "Regina subsector". Unless `whole`, a word's first letters will do."""
    named = _named(campaign.sectors) if campaign.is_hex else {}
    if found := named.get(name := " ".join(words)):
        return found
    if len(words) > 1 and words[0] == "in":
        return areas_named(campaign, words[1:], whole=whole)
    if len(words) > 1 and words[-1] in ("sector", "subsector"):
        return [area for area in areas_named(campaign, words[:-1], whole=whole) if area.kind == words[-1]]
    if whole or len(name) < 3:
        return []
    return [area for key, areas in named.items() if f" {name}" in f" {key}" for area in areas]


def holds(area: Area, x: float, y: float) -> bool:
    column, row = hexes.hex_at(x, y)
    return 0 <= column - area.column < area.columns and 0 <= row - area.row < area.rows


def stars_in(campaign: Campaign, area: Area) -> set[str]:
    left, bottom, right, top = area.bounds
    near = [star for star in campaign.stars.values() if left < star.x < right and bottom < star.y < top]
    return {star.id for star in near if holds(area, star.x, star.y)}
