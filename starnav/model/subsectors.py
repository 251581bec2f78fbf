"""The 8 × 10 blocks of hexes that a sector is cut into."""

import difflib
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import hexes
from starnav.model.base import new_id
from starnav.model.campaign import Campaign
from starnav.model.chart import Sector
from starnav.model.folding import folded
from starnav.model.places import hex_label, sector_at
from starnav.model.table import Derived, Table
from starnav.progress import paced

COLUMNS, ROWS = 8, 10
_LISTED = 16  # of the names in a message


def new_frame() -> Sector:
    """What a new hex map starts with, so that its hexes have their usual numbers."""
    return Sector(id=new_id(), columns=COLUMNS, rows=ROWS)


def is_blank(campaign: Campaign) -> bool:
    """Whether nothing is drawn on a map but, at most, the frame that it started with."""
    drawn = any(sector != replace(new_frame(), id=sector.id) for sector in campaign.sectors.values())
    return not (drawn or campaign.stars or campaign.hazards or campaign.territories)


class Subsector(NamedTuple):
    column: int  # of its top left hex
    row: int
    columns: int = COLUMNS
    rows: int = ROWS
    name: str = ""
    letter: str = ""  # A to P, in a sector of the usual size
    sector: str = ""  # its id

    @property
    def cells(self) -> list[hexes.Hex]:
        return list(
            product(range(self.column, self.column + self.columns), range(self.row, self.row + self.rows))
        )


def _across(sector: Sector) -> int:
    return -(-sector.columns // COLUMNS)


def _numbered(sector: Sector, number: int) -> Subsector:
    down, across = divmod(number, _across(sector))
    columns, rows = min(COLUMNS, sector.columns - COLUMNS * across), min(ROWS, sector.rows - ROWS * down)
    name = "".join(sector.subsectors[number : number + 1]).strip()
    if (columns, rows) == (sector.columns, sector.rows):  # the sector is just one subsector
        name = name or sector.name
    letter = chr(ord("A") + number) if (sector.columns, sector.rows) == (32, 40) else ""
    corner = sector.column + COLUMNS * across, sector.row + ROWS * down
    return Subsector(*corner, columns, rows, name, letter, sector.id)


def subsector_at(campaign: Campaign, column: int, row: int) -> Subsector:
    """The block that holds a hex. Outside any sector, blocks are counted from hex (1, 1)."""
    if sector := sector_at(campaign, column, row):
        across, down = (column - sector.column) // COLUMNS, (row - sector.row) // ROWS
        return _numbered(sector, down * _across(sector) + across)
    return Subsector(column - (column - 1) % COLUMNS, row - (row - 1) % ROWS)


def named_subsectors(campaign: Campaign) -> Iterator[Subsector]:
    """Those with a name or a letter, sector by sector."""
    sectors = campaign.sectors.values() if campaign.is_hex else ()
    for sector in sorted(sectors, key=lambda sector: (folded(sector.name), sector.id)):
        count = _across(sector) * -(-sector.rows // ROWS)
        for number in range(min(count, max(len(sector.subsectors), 16))):
            if (found := _numbered(sector, number)).name or found.letter:
                yield found


def subsector_title(campaign: Campaign, subsector: Subsector) -> str:
    """Such as "Regina · Subsector C · Spinward Marches". A map of one sector leaves that out."""
    column, row, columns, rows, name, letter, key = subsector
    last = hex_label(campaign, column + columns - 1, row + rows - 1)
    place = f"Subsector {letter}" if letter else f"Hexes {hex_label(campaign, column, row)} to {last}"
    sector = campaign.sectors[key].name if key and len(campaign.sectors) > 1 else ""
    return " · ".join(dict.fromkeys(filter(None, (name, place, sector))))


def _spellings(campaign: Campaign, subsector: Subsector) -> list[str]:
    """The shortest first. The last, by its first hex, is no other's."""
    sector, own = campaign.sectors[subsector.sector].name, [subsector.name, subsector.letter]
    full = [f"{sector}/{each}" for each in own if each and sector]
    return [*filter(None, own), *full, f"@{subsector.column},{subsector.row}"]


def subsector_keys(campaign: Campaign) -> Mapping[str, Subsector]:
    """Each named subsector, under the shortest text that finds it and no other."""
    return _keys(campaign.sectors) if campaign.is_hex else {}


@Derived
def _keys(sectors: Table[Sector]) -> dict[str, Subsector]:
    campaign = Campaign(sectors=sectors)
    every = {each: _spellings(campaign, each) for each in paced(named_subsectors(campaign))}
    owners: dict[str, set[Subsector]] = {}
    for each, texts in paced(every.items()):
        for text in texts:
            owners.setdefault(folded(text), set()).add(each)
    return {
        next((text for text in texts if len(owners[folded(text)]) == 1), texts[-1]): each
        for each, texts in every.items()
    }


def find_subsector(campaign: Campaign, text: str) -> Subsector:
    """By its name or letter, after its sector where that is needed: "Regina", "C", "Spinward Marches/C"."""
    wanted = folded(text)
    found = [s for s in named_subsectors(campaign) if wanted in map(folded, _spellings(campaign, s))]
    if len(found) == 1 or (found and wanted.startswith("@")):
        return found[0]
    keys = subsector_keys(campaign)
    if not keys:
        raise StarnavError(f"No subsector is called “{text}”: this map has no named subsectors.")
    if found:
        choices = [key for key, each in keys.items() if each in found]
        raise StarnavError(f"The subsector “{text}” could be {_listed(choices)}. Give one of those.")
    alike = {folded(key): key for key in keys}
    if near := [alike[name] for name in difflib.get_close_matches(wanted, alike, 3)]:
        raise StarnavError(f"No subsector is called “{text}”. Did you mean {', '.join(near)}?")
    raise StarnavError(f"No subsector is called “{text}”. The map has {_listed(list(keys))}.")


def _listed(names: list[str]) -> str:
    more = f", and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more
