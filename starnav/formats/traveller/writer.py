"""A hex map as T5 tab files with their XML, one pair for each sector."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from starnav.errors import StarnavError
from starnav.files import file_stem
from starnav.formats.bodies import body_of
from starnav.formats.layout import COLUMNS, ROWS, first_sector, origin_of, position_of
from starnav.formats.source import GM_COPY, Position
from starnav.formats.traveller.codes import SOME_GAS_GIANT, t5_codes
from starnav.formats.traveller.metadata import SUBSECTORS, Metadata
from starnav.formats.traveller.sector import LABEL_SIZES, ZONES, inside, subsector_of
from starnav.formats.traveller.worlds import FACTS
from starnav.model import Campaign, Feature, Hazard, Label, Lane, Sector, Star, hexes
from starnav.model.places import title
from starnav.model.words import counted

F = TypeVar("F", bound=Feature)

_STELLAR = {"white_dwarf": "D", "brown_dwarf": "BD", "black_hole": "BH", "neutron_star": "NS"}
_LABEL_COLOR = "goldenrod"  # a label must have one, and starnav reads this one back as the style's own
_NON_ALIGNED = "NaXX"


def files(path: Path, campaign: Campaign, *, gm: bool = False) -> dict[Path, bytes]:
    """What to write for `path`. Where the map has several sectors, each file's name gains its sector's."""
    if not campaign.is_hex:
        raise StarnavError("Traveller's files hold only hex maps. Export a free map as GeoJSON or CSV.")
    writer, written = _Writer(campaign, gm=gm), dict[Path, bytes]()
    if warning := lost_from_lanes(campaign.lanes.values()):
        logging.getLogger("starnav").warning("%s.", warning)
    for at in writer.positions:
        name, stem = writer.name(at), path.stem
        if len(writer.positions) > 1:
            stem += f" {file_stem(name)}"
            if path.with_name(f"{stem}.xml") in written:
                stem += f" {at[0]} {at[1]}"
        written[path.with_name(stem + path.suffix)] = writer.tab(at)
        written[path.with_name(f"{stem}.xml")] = writer.xml(at)
    return written


def lost_from_lanes(lanes: Collection[Lane]) -> str:
    """A sentence with no full stop. It is empty if Traveller's routes hold all that these lanes do."""
    counts = {
        "one-way lane": sum(lane.one_way for lane in lanes),
        "gate": sum(lane.hours is not None for lane in lanes),
        "toll": sum(bool(lane.toll) for lane in lanes),
        "lane modifier": sum(bool(lane.modifier) for lane in lanes),
    }
    lost = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    return f"Traveller's files have only plain two-way routes, so these are lost: {lost}" if lost else ""


def _line(text: str) -> str:
    return " ".join(re.sub(r"[\0-\x1f\ufffe\uffff]", " ", text).split())


def _label(cell: hexes.Hex) -> str:
    return f"{cell[0]:02}{cell[1]:02}"


def _put(parent: Element, tag: str, text: str = "", of: Feature | None = None, **attributes: object) -> None:
    color = getattr(of, "color", "") or (_LABEL_COLOR if tag == "Label" else "")
    # The schema allows no attribute of our own, but it has one for a note.
    attributes |= {"Color": color, "Note": of and of.secret and "Secret"}
    child = SubElement(parent, tag, {name: _line(str(value)) for name, value in attributes.items() if value})
    child.text = _line(text)


class _Writer:
    def __init__(self, campaign: Campaign, *, gm: bool) -> None:
        self.campaign = campaign
        self.gm = gm
        first = first_sector(campaign) or Sector(id="none")
        self.origin = origin_of(first, first.position or (0, 0))
        self.sectors = {
            position_of((s.column, s.row), self.origin): s for s in _sorted(campaign.sectors.values())
        }
        self.stars: dict[Position, list[tuple[hexes.Hex, Star]]] = defaultdict(list)
        for star in _sorted(campaign.stars.values()):
            at, cell = self._locate(star)
            self.stars[at].append((cell, star))
        self.lanes = defaultdict(list)
        for lane in _sorted(campaign.lanes.values()):
            ends = [self._locate(campaign.stars[end]) for end in (lane.a, lane.b)]
            self.lanes[ends[0][0]].append((lane, ends))
        self.positions = sorted({*self.stars, *self.sectors}) or [(0, 0)]
        self.codes = _allegiance_codes(campaign)

    def _locate(self, feature: Star | Label) -> tuple[Position, hexes.Hex]:
        column, row = hexes.hex_at(feature.x, feature.y)
        cell = (column - self.origin[0]) % COLUMNS + 1, (row - self.origin[1]) % ROWS + 1
        return position_of((column, row), self.origin), cell

    def name(self, at: Position) -> str:
        if at in self.sectors and self.sectors[at].name:
            return self.sectors[at].name
        return self.campaign.settings.name if len(self.positions) == 1 else f"Sector {at[0]},{at[1]}"

    def _abbreviation(self, at: Position) -> str:
        return re.sub(r"\W", "", self.name(at))[:4]

    def _allegiance(self, star: Star) -> str:
        own, codes = dict(star.facts).get("Allegiance", ""), self.codes[star.faction]
        return own if own in codes else codes[0] if star.faction else _NON_ALIGNED

    def tab(self, at: Position) -> bytes:
        stars = sorted(self.stars[at], key=lambda placed: placed[0])
        hiding = any(star.secret for _, star in stars)
        rows = [["Sector", "SS", "Hex", "Name", *FACTS.values(), *["Secret"] * hiding]]
        for cell, star in stars:
            facts = dict(star.facts)
            if ZONES.get(facts.get("Zone code", ""), "") != star.zone:
                facts["Zone code"] = star.zone[:1].upper()
            # A released campaign has "G" for every world whose file named no star.
            unstated = "G" if star.body == "G" else "unknown"
            if (body_of(facts.get("Stars", "")) or unstated) != star.body or not star.facts:
                facts["Stars"] = f"{star.body}5 V" if len(star.body) == 1 else _STELLAR.get(star.body, "")
            if star.body in ("station", "point") and "{Anomaly}" not in facts.get("Remarks", ""):
                facts["Remarks"] = facts.get("Remarks", "") + " {Anomaly}"
            if "Gas giant" in facts:
                facts.setdefault("PBG", SOME_GAS_GIANT)
            facts |= t5_codes(facts)
            facts["Allegiance"] = self._allegiance(star)
            place = [self._abbreviation(at), subsector_of(cell), _label(cell), star.name]
            row = [*place, *(facts.get(fact, "") for fact in FACTS)]
            if hiding:
                row.append("yes" if star.secret else "")
            rows.append(row)
        if lost := lost_from_lanes([lane for lane, _ in self.lanes[at]]):
            rows.insert(0, [f"# {lost}."])
        if self.gm:
            rows.insert(0, [f"# {GM_COPY}"])
        return "".join("\t".join(map(_line, row)) + "\n" for row in rows).encode()

    def xml(self, at: Position) -> bytes:
        root = Element("Sector", Abbreviation=self._abbreviation(at))
        _put(root, "Name", self.name(at))
        _put(root, "X", str(at[0]))
        _put(root, "Y", str(at[1]))
        tags = ("Subsectors", "Allegiances", "Routes", "Borders", "Regions", "Labels")
        subsectors, allegiances, routes, borders, regions, labels = (SubElement(root, tag) for tag in tags)
        sector = self.sectors.get(at)
        across = -(-sector.columns // 8) if sector else 4
        for index, name in enumerate(sector.subsectors if sector else ()):
            if name and index % across < 4 and index // across < 4:
                _put(subsectors, "Subsector", name, Index=SUBSECTORS[index // across * 4 + index % across])
        for code, name in sorted({(self._allegiance(s), s.faction) for _, s in self.stars[at] if s.faction}):
            _put(allegiances, "Allegiance", name, Code=code)
        self._routes(routes, at)
        self._areas(borders, regions, at)
        for label in _sorted(self.campaign.labels.values()):
            where, cell = self._locate(label)
            if where == at:
                size = min(LABEL_SIZES, key=lambda size: abs(LABEL_SIZES[size] - label.size))
                _put(labels, "Label", label.name, label, Hex=_label(cell), Size=size)
        root[:] = [child for child in root if len(child) or child.tag not in tags]
        indent(root)
        mark = f"<!-- {GM_COPY} -->\n".encode() if self.gm else b""
        return b'<?xml version="1.0" encoding="utf-8"?>\n' + mark + tostring(root) + b"\n"

    def _routes(self, parent: Element, at: Position) -> None:
        loose = [
            (None, [self._locate(_at(sector, *cell)) for cell in (ends[:2], ends[2:])])
            for sector in filter(None, [self.sectors.get(at)])
            for ends in sector.loose_lanes
        ]
        for lane, ends in [*self.lanes[at], *loose]:
            attributes: dict[str, object] = {}
            for which, (where, cell) in zip(("Start", "End"), ends, strict=True):
                offsets = {f"{which}OffsetX": where[0] - at[0], f"{which}OffsetY": where[1] - at[1]}
                attributes |= {which: _label(cell), **offsets}
            kind = re.fullmatch("Type: (.+)", lane.notes) if lane else None
            _put(parent, "Route", "", lane, **attributes, Type=kind and kind[1])

    def _areas(self, borders: Element, regions: Element, at: Position) -> None:
        from shapely import affinity, box

        from starnav.formats.traveller.borders import covered, walks
        from starnav.model.geometry import shapes

        x, y = hexes.centre(self.origin[0] + COLUMNS * at[0], self.origin[1] + ROWS * at[1])
        frame = box(x - 1, y - ROWS, x + COLUMNS, y + 1)
        for table in (self.campaign.territories, self.campaign.hazards):
            areas = shapes(table)
            for key in sorted(key for key, area in areas.items() if frame.intersects(area)):
                region = table[key]
                for path in walks(covered(affinity.translate(areas[key], -x, -y), margin=1)):
                    if any(map(inside, path)):
                        hazard = isinstance(region, Hazard)
                        name = title(self.campaign, region) if hazard else region.name
                        code = self.codes[name][0] if name and not hazard and self.codes.get(name) else ""
                        middle = sorted(filter(inside, path))[sum(map(inside, path)) // 2]
                        parent, tag = (regions, "Region") if hazard else (borders, "Border")
                        walk = " ".join(map(_label, path))
                        _put(
                            parent,
                            tag,
                            walk,
                            region,
                            Allegiance=code or ("" if hazard else _NON_ALIGNED),
                            Label=name,
                            LabelPosition=_label(middle),
                        )


def _at(sector: Sector, column: int, row: int) -> Star:
    x, y = hexes.centre(sector.column + column - 1, sector.row + row - 1)
    return Star(id="end", x=x, y=y)


def _sorted(features: Iterable[F]) -> list[F]:
    return sorted(features, key=lambda feature: feature.id)


def _allegiance_codes(campaign: Campaign) -> dict[str, list[str]]:
    """Each faction's codes. An imported code stays with the faction that most of its stars still have."""
    uses = Counter((dict(star.facts).get("Allegiance", ""), star.faction) for star in campaign.stars.values())
    codes: dict[str, list[str]] = defaultdict(list)
    taken = {""}
    for code, faction in sorted(uses, key=lambda use: (-uses[use], use)):
        if code not in taken and bool(faction) == bool(Metadata().faction(code)):
            taken.add(code)
            codes[faction].append(code)
    for faction in sorted({faction for _, faction in uses if faction and not codes[faction]}):
        letters = re.sub("[^A-Za-z]", "", faction)[:4].ljust(4, "x").title()
        tries = (letters[: 4 - len(str(n or ""))] + str(n or "") for n in count())
        codes[faction].append(next(code for code in tries if code not in taken))
        taken.update(codes[faction])
    return codes
