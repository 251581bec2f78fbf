"""A spreadsheet with a star on each row."""

import re
from collections import defaultdict
from dataclasses import dataclass
from math import dist, hypot
from typing import Any

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import columns, limits, links, positions, secrets
from starnav.formats.bodies import BODY_WORDS, body_of
from starnav.formats.numbers import hex_in, light_years_in
from starnav.formats.positions import XYZ
from starnav.formats.report import Log, Report
from starnav.formats.source import GM_COPY, PROGRESS_EVERY, Ids, Options, Part, Source, plain, shown
from starnav.formats.spreadsheet import Spreadsheet, csv_bytes, unguarded
from starnav.model import Campaign, Record, Sector, Settings, Star, hexes
from starnav.model.chart import BODY_NAMES
from starnav.model.places import hex_label, sector_at
from starnav.model.units import in_unit
from starnav.progress import Progress

Row = tuple[int, tuple[str, ...]]  # the garbage collector passes over tuples, and would pause for lists

_ZONES = {"amber": "amber", "a": "amber", "red": "red", "r": "red", "green": "", "g": "", "none": "", "": ""}
_PLACING = ("x", "y", "z", "point", "ra", "dec", "distance", "links", "hex", "column", "row", "name", "skip")
_WORDED = ("name", "kind", "zone", "faction", "tags", "notes", "gm_notes", "gm_fact")


def dumps(campaign: Campaign, *, gm: bool = False) -> bytes:
    """The stars as CSV, which reads back as the same stars. A column that would be empty is left out."""
    stars = sorted(campaign.stars.values(), key=lambda star: (not star.name, star.name.casefold(), star.id))
    rows = [_cells(campaign, star) for star in stars]
    used = dict.fromkeys(heading for row in rows for heading, cell in row.items() if cell not in ("", None))
    order = [*_cells(campaign, Star(id="blank", x=0, y=0)), *used]
    always = "Name", _axis("x", campaign), _axis("y", campaign)
    header = [heading for heading in dict.fromkeys(order) if heading in used or heading in always]
    if gm:
        header.append(GM_COPY)  # an empty column, since CSV has no comments
    return csv_bytes([header, *([row.get(heading, "") for heading in header] for row in rows)])


def _axis(axis: str, campaign: Campaign) -> str:
    return axis if campaign.settings.unit == "pc" else f"{axis} ({campaign.settings.unit})"


def _cells(campaign: Campaign, star: Star) -> dict[str, object]:
    cell = hexes.hex_at(star.x, star.y) if campaign.is_hex else None
    sector = sector_at(campaign, *cell) if cell and len(campaign.sectors) > 1 else None
    digits, unit = 4 if cell else 9, campaign.settings.unit
    return {
        "Name": star.name,
        "Sector": sector.name if sector else "",
        "Hex": hex_label(campaign, *cell) if cell else "",
        **{
            _axis(axis, campaign): round(in_unit(getattr(star, axis), unit), digits) + 0.0
            for axis in ("xy" if cell else "xyz")
        },
        "Kind": BODY_NAMES[star.body],
        "Zone": star.zone,
        "Faction": star.faction,
        "Tags": ", ".join(star.tags),
        "Players' notes": star.notes,
        "Beacon": "yes" if star.beacon else "",
        "Watch range (ly)": star.watch_ly and float(star.watch_ly),
        "Watch is secret": "yes" if star.watch_secret else "",
        "Secret": "yes" if star.secret else "",
        "GM's tags": ", ".join(star.gm_tags),
        "GM's notes": star.gm_notes,
    } | {columns.FACT_MARK + heading: text for heading, text in star.facts}


def check_position(line: int, x: float, y: float, z: float) -> None:
    limit = limits.COORDINATE
    if not (-limit <= x <= limit and -limit <= y <= limit and -limit <= z <= limit):
        if x != x or y != y or z != z:
            raise StarnavError(f"line {line}: NaN is not a position. Give a number, or leave the cell empty")
        raise StarnavError(
            f"line {line}: the star is not within {limit:,} parsecs, which is the limit. "
            "If the numbers are in another unit, say which (--units)"
        )


@dataclass
class StarList(Source):
    name: str
    title: str
    sheet: Spreadsheet
    roles: list[str]  # of its columns
    settled: frozenset[int] = frozenset()  # the columns whose roles the user has chosen
    kind = "spreadsheet"
    honours = frozenset({"columns", "units", "scale", "decimal", "radius"})

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        log, rows = report.log(self.name), list[Row]()
        roles = columns.chosen(self.sheet, self.roles, options.columns)
        total = self.sheet.text.count("\n") + 1
        for line, cells in self.sheet.rows(log):
            rows.append((line, tuple(cells)))
            if not len(rows) % PROGRESS_EVERY:
                progress(min(0.3, 0.3 * line / total))
        return _Reader(self, roles, options, log).parts(rows, progress)


def _ask(question: str) -> StarnavError:
    return StarnavError(
        f"{question}. Choose that column's role (--column): “secret” if it marks the hidden stars, "
        "“known” if it marks the others, or the role that it has if it hides none"
    )


class _Reader:
    def __init__(self, source: StarList, roles: list[str], options: Options, log: Log) -> None:
        self.source, self.roles, self.options, self.log = source, roles, options, log
        self.at = {role: index for index, role in enumerate(roles)}
        self.headings = [columns.heading_of(source.sheet, index) for index in range(len(roles))]
        self.on_hexes = "hex" in roles or {"column", "row"} <= set(roles)
        self.by_hex = self.on_hexes  # false where x and y place the stars, and the hexes are only labels
        self.from_zero = False
        settled = source.settled | {columns.index_of(source.sheet, key) for key in options.columns}
        if GM_COPY in self.headings:  # starnav wrote it, so its own columns mean what they say
            settled |= {index for index, role in enumerate(roles) if role != "gm_fact"}
        # The columns that may speak of secrets though their roles do not.
        self.unsettled = [
            index
            for index, role in enumerate(roles)
            if role in _WORDED and index not in settled and not columns.names_its_reader(self.headings[index])
        ]

    def parts(self, rows: list[Row], progress: Progress) -> list[Part]:
        for index in self.unsettled:
            if secrets.sense(self.headings[index]) is secrets.Sense.UNCLEAR:
                raise _ask(f"it is not clear whether the column {shown(self.headings[index])} hides stars")
        places = self._places(rows)
        split = self.at.get("sector") if self.by_hex else None
        details = [(i, role) for i, role in enumerate(self.roles) if role not in _PLACING and i != split]
        self._explain(rows)
        ids, groups = Ids(), defaultdict[str, list[Record]](list)
        linked = defaultdict[str, list[links.Linked]](list)
        keyed = [i for i, role in enumerate(self.roles) if role == "hex" or plain(self.headings[i]) == "id"]
        named, radius = self.at.get("name"), self.options.radius
        for count, ((line, cells), place) in enumerate(zip(rows, places, strict=True), 1):
            if not count % PROGRESS_EVERY:
                progress(0.4 + 0.6 * count / len(rows))
            name = unguarded(cells[named].strip()) if named is not None else ""
            if place is None:
                self.log.left_out(self._no_place, line)
                continue
            x, y, z = place
            check_position(line, x, y, z)
            if radius is not None and hypot(x, y, z) > radius:
                self.log.left_out(f"farther than {self.options.radius_text} from 0, 0", line)
                continue
            fields = self._details(line, cells, details) if details else {}
            if self.source.sheet.hides(line, self.log) or (
                not fields.get("secret") and self._marked(line, cells)
            ):
                fields["secret"] = True
            fields.setdefault("body", "unknown")
            sector = cells[split].strip() if split is not None else ""
            key = ids.make(f"{sector} {name} {x} {y} {z}", secret=fields.get("secret", False))
            star = Star(id=key, name=" ".join(name.split()), x=x, y=y, z=z, **fields)
            groups[sector].append(star)
            if "links" in self.at:
                linked[sector].append(
                    links.Linked(line, star, [cells[i] for i in keyed], cells[self.at["links"]])
                )
        for sector, own in linked.items():
            groups[sector] = links.with_lanes(own, self.headings[self.at["links"]], self.log)
        if not groups:
            reasons = [
                f"line {lines[0]}: {r.text}"
                for r, lines in self.log.remarks.items()
                if lines and r.level == "left_out"
            ]
            raise StarnavError(f"it holds no star that can be read{f' ({reasons[-1]})' if reasons else ''}")
        limits.check(len(groups), limits.SECTORS, "sectors")
        return [self._part(name, stars, len(groups) > 1) for name, stars in groups.items()]

    def _marked(self, line: int, cells: tuple[str, ...]) -> bool:
        """Whether a cell such as "Hidden" makes the row's star secret."""
        for index in self.unsettled:
            text = cells[index]
            if self.roles[index] == "name":
                text = text.partition("(")[2]  # "The Hidden" is only a name
            if secrets.marks(text):
                self.log.check(f"the column {shown(self.headings[index])} made it secret", line)
                return True
        if "secret" not in self.at and "known" not in self.at:
            for index in self.unsettled:
                if self.roles[index] not in ("name", "faction") and secrets.raises_doubt(cells[index]):
                    raise _ask(f"line {line}: {secrets.question(self.headings[index], cells[index])}")
        return False

    def _part(self, name: str, records: list[Record], several: bool) -> Part:
        own = self.by_hex and not self._sector(name) and (several or self.from_zero)
        name = name or self.source.title
        if own:
            # Its size is public, so secret stars do not stretch it.
            cells = [hexes.hex_at(s.x, s.y) for s in records if isinstance(s, Star) and not s.secret]
            across, down = map(max, zip((8, 10) if self.from_zero else (32, 40), (1, 1), *cells, strict=True))
            sector = Sector(id=Ids().make(f"sector {name}"), name=name, columns=across, rows=down)
            records = [*records, replace(sector, first_label=0 if self.from_zero else 1, secret=not cells)]
        settings = Settings(name=name, grid="hex" if self.on_hexes else "free")
        unit = positions.unit_of(self.at, self.headings, self.options)
        campaign = Campaign.of([settings, *records])
        return Part(self.source.name, campaign, keeps_original=True, is_list=True, unit=unit)

    def _sector(self, name: str) -> Sector | None:
        """The sector of the open map that rows with this sector name are numbered in."""
        known = self.options.sectors
        return next(
            (s for s in known if plain(s.name) == plain(name) or (not name and len(known) == 1)), None
        )

    @property
    def _no_place(self) -> str:
        if self.by_hex:
            return "its hex is missing or is not a hex"
        if "ra" in self.at:
            return "its right ascension, declination or distance is missing or cannot be read"
        return "its x, y or z is missing or is not a number"

    def _explain(self, rows: list[Row]) -> None:
        if not self.source.sheet.header_line:
            self.log.note(f"it has no header, so its columns were read as {', '.join(self.roles)}")
        for index, (heading, role) in enumerate(zip(self.headings, self.roles, strict=True)):
            if role in ("skip", "gm_fact", "gm_notes") and any(cells[index].strip() for _, cells in rows):
                if role == "skip":
                    self.log.note(f"the column {shown(heading)} was left out")
                elif not plain(heading).startswith("gm"):
                    self.log.note(f"the column {shown(heading)} went into the GM's notes")

    def _places(self, rows: list[Row]) -> list[XYZ | None]:
        points = positions.points(rows, self.at, self.headings, self.options, self.log)
        if not self.on_hexes:
            return points
        for (line, _), point in zip(rows, points, strict=False):
            check_position(line, *point or (0, 0, 0))
        centres = [point and hexes.centre(*hexes.hex_at(*point[:2])) for point in points]
        if points and all(p and c and dist(p[:2], c) < 0.001 for p, c in zip(points, centres, strict=True)):
            self.by_hex = False
            return [centre and (*centre, 0.0) for centre in centres]
        if points:
            self.log.note("it has both hexes and x and y; the hexes place the stars")
        return self._hex_centres(rows)

    def _hex_centres(self, rows: list[Row]) -> list[XYZ | None]:
        if "hex" in self.at:
            texts = (cells[self.at["hex"]].strip() for _, cells in rows)
        else:
            pairs = (f"{cells[self.at['column']]};{cells[self.at['row']]}" for _, cells in rows)
            texts = (re.sub(r"[.,]0+\b", "", pair) for pair in pairs)
        # A spreadsheet makes 0 and 5 of the hexes 0000 and 0005.
        found = [hex_in(text.zfill(4) if text.isdecimal() else text) for text in texts]
        names = [cells[self.at["sector"]].strip() if "sector" in self.at else "" for _, cells in rows]
        homes = {name: self._sector(name) for name in set(names)}
        if not any(homes.values()):
            self.from_zero = min((min(cell) for cell in found if cell), default=1) == 0
            if self.from_zero:
                self.log.check("its hexes count from 0000, so they lie as in Sectors Without Number")
            elif self.options.sectors and len(homes) == 1:
                self.log.check(
                    "no “Sector” column names one of the map's, so hexes count from the map's 0101"
                )
        shifts = {
            name: (s.column - s.first_label, s.row - s.first_label) if s else (self.from_zero,) * 2
            for name, s in homes.items()
        }
        return [
            cell and (*hexes.centre(cell[0] + shifts[name][0], cell[1] + shifts[name][1]), 0.0)
            for cell, name in zip(found, names, strict=True)
        ]

    def _details(self, line: int, cells: tuple[str, ...], details: list[tuple[int, str]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        asides: list[str] = []
        for index, role in details:
            text, heading = unguarded(cells[index].strip()).replace("\r\n", "\n"), self.headings[index]
            understood = True
            if role in ("secret", "known", "watch_secret"):
                field = "watch_secret" if role == "watch_secret" else "secret"
                hidden = secrets.hides(text, secrets.Sense.SHOWS if role == "known" else secrets.Sense.HIDES)
                fields[field] = fields.get(field, False) or hidden
                understood = not hidden or secrets.flag(text) is not None
                if hidden and not (
                    understood and plain(heading) in ("secret", "issecret", "watchissecret", "watchsecret")
                ):
                    self.log.check(f"the column {shown(heading)} made it secret", line)
            elif not text:
                continue
            elif role in ("notes", "gm_notes", "faction"):
                fields[role] = text
            elif role in ("tags", "gm_tags"):
                fields[role] = tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,;]", text)))))
            elif role == "kind" and (body := body_of(text)):
                fields["body"] = body
                if len(text) > 1 and any(map(str.isdigit, text)):
                    fields["facts"] = (*fields.get("facts", ()), ("Spectrum", text))
                else:
                    understood = plain(text) in BODY_WORDS  # "A mining colony" says more than "A"
            elif role == "fact":
                fields["facts"] = (*fields.get("facts", ()), (heading.removeprefix(columns.FACT_MARK), text))
            elif role == "zone" and plain(text) in _ZONES:
                fields["zone"] = _ZONES[plain(text)]
            elif role == "beacon" and secrets.flag(text) is not None:
                fields["beacon"] = secrets.flag(text)
            elif role == "watch_ly" and 0 < (reach := light_years_in(text, heading) or 0) <= 1e12:
                fields["watch_ly"] = reach
            else:
                understood = role == "sector" and "hex" in self.at
                if role not in ("gm_fact", "sector"):
                    self.log.check(
                        f"its {shown(heading)} was not understood, and went into the GM's notes", line
                    )
            if not understood:
                asides.append(f"{heading}: {text}")
        if asides:
            fields["gm_notes"] = "\n".join(filter(None, [fields.get("gm_notes"), *asides]))
        return fields
