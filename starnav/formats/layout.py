"""Where each sector of a joined map goes, so that no two land on each other."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.report import Log, Report
from starnav.formats.source import Options, Part, Position, plain
from starnav.model import Campaign, Region, Sector, Ship, Star, checked, hexes

COLUMNS, ROWS = 32, 40  # one step on the grid of sectors
_MOST_LISTED = 8  # more positions than this would bury the rest of a report
_HOME = Sector(id="home")


class Placement(NamedTuple):
    name: str
    position: Position
    by: Literal["user", "file", "guess", "map"]  # "map": it was there already


def has_play(campaign: Campaign) -> bool:
    """Whether it is more than a map."""
    return any((campaign.ships, campaign.routes, campaign.voyages, campaign.log, campaign.battles))


def first_sector(campaign: Campaign) -> Sector | None:
    """The one that places the whole map."""
    return min(campaign.sectors.values(), key=lambda s: (not s.position, s.row, s.column, s.id), default=None)


class Layout:
    """Gives each part that has sectors a position, and moves it there."""

    def __init__(self, base: Campaign, parts: list[Part], options: Options, report: Report) -> None:
        self.placements: list[Placement] = []
        self._taken: dict[Position, str] = {}
        self._moves: dict[int, tuple[Sector, Placement]] = {}
        self._origin: hexes.Hex | None = None  # the top left hex of position (0, 0)
        firsts = {
            i: first for i, p in enumerate(parts) if base.is_hex and (first := first_sector(p.campaign))
        }
        names = dict(
            zip(firsts, _distinct([s.name or parts[i].source for i, s in firsts.items()]), strict=True)
        )
        files = [parts[index].source for index in names]
        chosen = _chosen(options, list(names.values()), files) if base.is_hex else {}
        if not firsts:
            return
        self._reserve(base, parts[0].campaign)
        alone = len(firsts) == 1 and not self._taken
        self._lists_positions = not alone and len(firsts) <= _MOST_LISTED
        # The user's word comes first, then the files', and guesses take what is left.
        for index in sorted(
            firsts, key=lambda index: (names[index] not in chosen, not firsts[index].position)
        ):
            part, name, first = parts[index], names[index], firsts[index]
            placement = self._place(name, part.campaign, first, chosen.get(name), report.log(part.source))
            self._moves[index] = first, placement
        placed = [self._moves[index][1] for index in firsts]
        self.placements += placed
        if self._origin:
            return
        if alone or (0 in firsts and has_play(parts[0].campaign)):  # its log and routes hold positions
            self._origin = origin_of(next(iter(firsts.values())), placed[0].position)
        else:
            corner = min(p.position[0] for p in placed), min(p.position[1] for p in placed)
            self._origin = origin_of(_HOME, corner)

    def _reserve(self, base: Campaign, first: Campaign) -> None:
        """What stays where it is: the campaign that is added to, with any stars outside its sectors."""
        if anchor := first_sector(base):
            self._origin = origin_of(anchor, anchor.position or (0, 0))
            for sector in sorted(base.sectors.values(), key=lambda sector: sector.id):
                cells = list(_covered(sector, self._origin))
                self._taken |= dict.fromkeys(cells, sector.name)
                self.placements.append(Placement(sector.name, cells[0], "map"))
        fixed = [base, first] if has_play(first) and not first.sectors else [base]
        for cell in {hexes.hex_at(star.x, star.y) for campaign in fixed for star in campaign.stars.values()}:
            self._origin = self._origin or origin_of(_HOME, (0, 0))
            self._taken.setdefault(position_of(cell, self._origin), "other stars")

    def _place(
        self, name: str, campaign: Campaign, first: Sector, chosen: Position | None, log: Log
    ) -> Placement:
        def cells(position: Position) -> list[Position]:
            origin = origin_of(first, position)
            return [cell for sector in campaign.sectors.values() for cell in _covered(sector, origin)]

        wanted = chosen or first.position
        clash = next((self._taken[c] for c in cells(wanted) if c in self._taken), None) if wanted else None
        if wanted and clash is None:
            placement = Placement(name, wanted, "user" if chosen else "file")
            if self._lists_positions:
                log.note(f"{name} is at sector position {wanted[0]},{wanted[1]}")
        elif chosen:
            raise StarnavError(f"{name} cannot go at {chosen[0]},{chosen[1]}: it would land on {clash}.")
        else:
            # A gap keeps its border lanes from joining a sector that is not its real neighbour.
            right, top = max(self._taken, key=lambda cell: (cell[0], -cell[1]), default=(-2, 0))
            placement = Placement(name, (right + 2 - min(x for x, _ in cells((0, 0))), top), "guess")
            if self._taken:
                why = f"would land on {clash} at {wanted[0]},{wanted[1]}" if wanted else "has no position"
                log.check(f"{name} {why}, so it was set apart at {placement.position[0]},{top}")
        self._taken |= dict.fromkeys(cells(placement.position), name)
        return placement

    def moved(self, index: int, campaign: Campaign) -> Campaign:
        if index not in self._moves or not self._origin:
            return campaign
        first, (name, position, by) = self._moves[index]
        if first.name and name != first.name:  # two of one name could not be told apart in an address
            campaign = campaign.applied(campaign.edit("", [replace(first, name=name)]))
        own = origin_of(first, position)
        across, down = self._origin[0] - own[0], self._origin[1] - own[1]
        if by == "user" or (by == "guess" and first.position):
            sectors = [
                replace(s, position=position_of((s.column, s.row), own) if by == "user" else None)
                for s in campaign.sectors.values()
            ]
            campaign = campaign.applied(campaign.edit("", sectors))
        if not across and not down:
            return campaign
        return Campaign.of(checked(shifted(record, across, down)) for record in campaign.records())


def origin_of(sector: Sector, position: Position) -> hexes.Hex:
    # Always an odd column, so that a move never turns high columns into low ones.
    return sector.column - (sector.column + 1) % 2 - COLUMNS * position[0], sector.row - ROWS * position[1]


def position_of(cell: hexes.Hex, origin: hexes.Hex) -> Position:
    return (cell[0] - origin[0]) // COLUMNS, (cell[1] - origin[1]) // ROWS


def _covered(sector: Sector, origin: hexes.Hex) -> Iterator[Position]:
    left, top = position_of((sector.column, sector.row), origin)
    right, bottom = position_of((sector.column + sector.columns - 1, sector.row + sector.rows - 1), origin)
    if (right - left + 1) * (bottom - top + 1) > 100 * limits.SECTORS:
        raise StarnavError(f"The sector {sector.name} is too large to join to another.")
    return ((x, y) for x in range(left, right + 1) for y in range(top, bottom + 1))


def _distinct(names: list[str]) -> list[str]:
    return [f"{name} {seen + 1}" if (seen := names[:i].count(name)) else name for i, name in enumerate(names)]


def _chosen(options: Options, names: list[str], files: list[str]) -> dict[str, Position]:
    known = {
        plain(key): name
        for name, file in zip(names, files, strict=True)
        for key in (file, file.rpartition(".")[0])
    }
    known |= {plain(name): name for name in names}
    for key, position in options.positions.items():
        if plain(key) not in known:
            raise StarnavError(f"No sector is called “{key}”. Sectors: {', '.join(names) or 'none'}.")
        if max(map(abs, position)) > limits.SECTOR_POSITION:
            raise StarnavError(f"A sector's position must be within {limits.SECTOR_POSITION:,} of 0,0.")
    return {key if key in names else known[plain(key)]: at for key, at in options.positions.items()}


def shifted(record: Any, across: int, down: int) -> Any:
    def moved_x(x: float) -> float:
        # Hex corners stay bit-identical to their neighbours', as `hexes.corners` makes them.
        thirds = x / (hexes.RADIUS / 2)
        exact = abs(thirds - round(thirds)) < 1e-9
        return (round(thirds) + 3 * across) * hexes.RADIUS / 2 if exact else x + across * hexes.COLUMN_STEP

    if isinstance(record, Sector):
        return replace(record, column=record.column + across, row=record.row + down)
    if isinstance(record, Region):
        rings = (
            [tuple((moved_x(x), y - down) for x, y in ring) for ring in rings] for rings in record.polygons
        )
        return replace(record, polygons=tuple(map(tuple, rings)))
    if isinstance(record, Ship) and record.place:
        return replace(record, place=shifted(record.place, across, down))
    if isinstance(record, Star):
        column, row = hexes.hex_at(record.x, record.y)
        x, y = hexes.centre(column + across, row + down)
        return replace(record, x=x, y=y)
    return replace(record, x=moved_x(record.x), y=record.y - down) if hasattr(record, "x") else record
