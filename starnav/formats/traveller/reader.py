"""Telling Traveller's files by their content, and pairing each sector with its metadata."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from starnav.errors import StarnavError
from starnav.formats import jsontext, limits
from starnav.formats.decoding import Decoder
from starnav.formats.numbers import hex_in
from starnav.formats.report import Report
from starnav.formats.source import Options, Part, Position, Source, plain, reading
from starnav.formats.spreadsheet import Spreadsheet, lines_of
from starnav.formats.traveller import dialects, worlds
from starnav.formats.traveller.metadata import Metadata, Node, OtherXml, xml_nodes
from starnav.formats.traveller.sector import sector_map
from starnav.progress import Progress


@dataclass
class SectorFile(Source):
    name: str
    title: str
    kind: str
    path: Path | None
    text: str = ""
    sheet: Spreadsheet | None = None
    metadata: list[Metadata] = field(default_factory=list)
    stranger: str = ""  # an XML file beside it that has its name, but describes no sector
    universe: str = ""
    game_book = "classic-jump"

    @property
    def sector_name(self) -> str:
        return next((meta.name for meta in self.metadata if meta.name), self.title)

    @property
    def position(self) -> Position | None:
        return next((meta.position for meta in self.metadata), None)

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        log = report.log(self.name)
        report.sources += [
            (meta.file, XML) for meta in self.metadata if (meta.file, XML) not in report.sources
        ]
        if self.stranger:
            report.log(self.stranger).left_out("it is not the metadata of one Traveller sector")
        read_text = worlds.column_worlds if self.kind == COLUMN else worlds.sec_worlds
        sectors: dict[str, list[worlds.World]] = defaultdict(list)
        for world in worlds.sheet_worlds(self.sheet, log) if self.sheet else read_text(self.text, log):
            if hex_in(world[1]["Hex"]):
                sectors[plain(world[1].get("Sector", ""))].append(world)
            else:
                log.left_out("its hex is missing or is not four digits", world[0])
        # Rows that leave the sector blank belong to the only one that is named.
        if len(sectors.keys() - {""}) <= 1:
            sectors = {"": sorted((world for rows in sectors.values() for world in rows), key=lambda w: w[0])}
        limits.check(len(sectors), limits.SECTORS, "sectors")
        if not any(sectors.values()):
            log.check("it lists no worlds")
        parts, comments = [], Metadata.of_comments(self.text) if len(sectors) == 1 else Metadata()
        for index, (key, rows) in enumerate(sectors.items()):
            progress(index / len(sectors))
            meta = next((m for m in self.metadata if len(sectors) == 1 or m.is_called(key)), comments)
            meta = meta.over(comments)
            name = meta.name or (rows[0][1]["Sector"] if key else self.title)
            parts.append(Part(self.name, sector_map(name, rows, meta, log, report), keeps_original=True))
        return parts

    def takes(self, meta: Metadata) -> bool:
        """Whether the rows, or the file's own name, say that this is the sector described."""
        column = worlds.headings(self.sheet.header) if self.sheet else []
        named = {self.title}
        if self.sheet and "Sector" in column:
            named |= {world["Sector"] for _, world in worlds.sheet_worlds(self.sheet, Report().log())}
        return any(map(meta.is_called, named))


@dataclass
class MetadataFile(Source):
    """It waits for `paired` to hand it to a sector."""

    name: str
    path: Path | None
    metadata: Metadata
    kind = "Traveller metadata"

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        raise StarnavError("it describes a sector but lists no worlds. Import it with the sector's data file")


@dataclass
class Index(Source):
    """A milieu's list of sectors. It waits for `opened` to put them in its place."""

    name: str
    path: Path | None
    entries: list[Metadata]
    kind = "Traveller index"

    def read(self, options: Options, report: Report, progress: Progress) -> list[Part]:
        raise StarnavError("it is an index of sectors, and lists no worlds of its own")


def _xml_source(name: str, text: str, path: Path | None) -> Source:
    nodes = xml_nodes(text)
    if nodes[0].tag != "sectors":
        return MetadataFile(name, path, Metadata.of_root(name, nodes))
    entries: list[list[Node]] = []
    for node in nodes[1:]:
        if (node.tag, node.parent) == ("sector", "sectors"):
            entries.append([])
        if entries:
            entries[-1].append(node)
    return Index(name, path, [Metadata.of_root(name, entry) for entry in entries])


TAB, COLUMN, SEC, XML = "Traveller T5 tab", "Traveller T5 column", "Traveller SEC", MetadataFile.kind


def traveller_source(name: str, title: str, text: str, path: Path | None) -> Source | None:
    # A table can open with a name such as <b>, but does not end that way too.
    head, tail = text[:2000].lstrip(), text[-2000:].rstrip()
    if re.match(r"(?i)<([?!]|sector)", head) or (head[:1], tail[-1:]) == ("<", ">"):
        return _xml_source(name, text, path)
    if worlds.ruler_line([line.expandtabs() for line in lines_of(text[:100_000])]) is not None:
        return SectorFile(name, title, COLUMN, path, text)
    sheet = Spreadsheet.find(text, worlds.is_header)
    legacy = worlds.is_sec(text[:1_000_000])
    # The legend of a SEC file can look like a header, but no rows of cells follow it.
    rows = sheet.preview(100) if sheet and legacy else []
    if sheet and sheet.separator != " " and (not legacy or 2 * sum(len(row) > 2 for row in rows) > len(rows)):
        if {"x", "y"} <= {plain(heading) for heading in sheet.header}:
            return None  # a star list that carries UWPs
        # T5 has no quoting, so a name may open with a quote.
        return SectorFile(name, title, TAB, path, text, replace(sheet, quoted=sheet.separator != "\t"))
    if legacy:
        return SectorFile(name, title, SEC, path, text)
    return MetadataFile(name, path, dialects.of_msec(name, text)) if dialects.is_msec(text) else None


def _beside(path: Path | None, *suffixes: str) -> Path | None:
    """The file of the same base name, in any letter case."""
    with suppress(OSError):
        if path:
            wanted = [f"{path.stem}{suffix}".casefold() for suffix in suffixes]
            found = [
                p for p in path.parent.iterdir() if p.name.casefold() in wanted and p != path and p.is_file()
            ]
            return min(
                found, key=lambda p: (wanted.index(p.name.casefold()), p.stem != path.stem, p), default=None
            )
    return None


def source_at(path: Path, decoder: Decoder) -> Source | None:
    with reading(path.name):
        return traveller_source(path.name, path.stem, decoder.read(path), path)


def metadata_at(path: Path, decoder: Decoder) -> Metadata:
    """XML, JSON or MSEC, whichever the file holds."""
    text = decoder.read(path)
    if text.lstrip().startswith("{"):
        members = jsontext.members(text)
        if not dialects.is_json_metadata(set(map(plain, members))):
            raise OtherXml("it is not the metadata of one Traveller sector")
        return dialects.of_json(path.name, members)
    if path.suffix.lower() == ".json":
        raise OtherXml("it is not the metadata of one Traveller sector")
    if path.suffix.lower() == ".msec" or dialects.is_msec(text):
        return dialects.of_msec(path.name, text)
    return Metadata.of_xml(path.name, text)


def paired(sources: list[Source], decoder: Decoder) -> list[Source]:
    """The same sources, with each metadata file inside the sector that it describes."""
    result = [replace(s, metadata=[*s.metadata]) if isinstance(s, SectorFile) else s for s in sources]
    sectors = [source for source in result if isinstance(source, SectorFile)]
    described = [source for source in result if isinstance(source, MetadataFile)]
    for xml in described:
        free = [s for s in sectors if not s.metadata]
        alike = [s for s in free if plain(s.title) == plain(Path(xml.name).stem)]
        alike.sort(key=lambda s: bool(s.path and xml.path and s.path.parent != xml.path.parent))
        with reading(xml.name):
            owners = alike or [s for s in free + sectors if s.takes(xml.metadata)]
        data = None if owners else _beside(xml.path, ".tab", ".sec", ".txt", ".tsv", ".csv")
        if data and isinstance(found := source_at(data, decoder), SectorFile):
            owners = [found]
            result.insert(result.index(xml), found)
        if owner := next(iter(owners or (free if len(sectors) == len(described) == 1 else [])), None):
            owner.metadata.append(xml.metadata)
            result.remove(xml)
    for sector in sectors:
        if not sector.metadata and (path := _beside(sector.path, ".xml", ".msec", ".json")):
            with reading(f"{path.name}, found beside {sector.name}"):
                try:
                    sector.metadata.append(metadata_at(path, decoder))
                except OtherXml:
                    sector.stranger = path.name
    return result
