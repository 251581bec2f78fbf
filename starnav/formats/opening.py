"""Telling each file's format from its content."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from starnav.errors import StarnavError
from starnav.formats import jsonlist, jsontext, limits, workbook
from starnav.formats.decoding import Decoder, bytes_of
from starnav.formats.report import Log, Report
from starnav.formats.source import Remarks, Source, plain, reading, shown
from starnav.model.words import counted
from starnav.progress import Progress, unwatched

Given = str | PathLike[str] | Source

# Comments and code fences count too, so that the JSON parser can say what is wrong with them.
_FOR_THE_GM = {"notes": "gm_notes", "tags": "gm_tags", "fact": "gm_fact", "faction": "gm_fact"}
_OPENS_AS_JSON = re.compile(r"""\s*(?:(?://|/\*|```).*\n\s*){0,20}(?:\{\s*(?:["'}/]|$)|\[\s*[\[{\]])""")


def opened(paths: Sequence[Given], progress: Progress = unwatched, encoding: str = "") -> list[Source]:
    """A source for each map in the files and folders. Each Traveller sector has its metadata."""
    if not paths:
        raise StarnavError("There is nothing to import.")
    decoder, sources = Decoder(encoding), list[Source]()
    for index, path in enumerate(paths):
        progress(index / len(paths))
        if isinstance(path, Source):
            sources.append(path)
        elif Path(path).is_dir():
            sources += _in_folder(Path(path), decoder, progress)
        else:
            sources += _in_file(Path(path), decoder)
    if any(source.kind.startswith("Traveller") for source in sources):
        from starnav.formats.traveller.reader import paired

        sources = paired(_with_indexes_read(sources, decoder, progress), decoder)
    return [*sources, Remarks(decoder.report)] if decoder.report.remarks else sources


def _in_file(path: Path, decoder: Decoder) -> list[Source]:
    with reading(path.name):
        data = bytes_of(path)
        if workbook.is_workbook(data):
            return _in_workbook(data, path, decoder.report.log(_names(path)[0]))
        text = decoder.text(data, path.name)
    return [source_of(text, path, decoder.report)]


def _is_map(source: Source) -> bool:
    """Not a table whose columns would have to be explained first."""
    from starnav.formats.columns import places_stars
    from starnav.formats.starlist import StarList

    return not isinstance(source, StarList) or places_stars(source.roles)


def _with_hidden(source: Source, cells: workbook.Sheet, log: Log) -> Source:
    """What the GM hid in the workbook is kept from the players."""
    from starnav.formats.columns import heading_of
    from starnav.formats.starlist import StarList

    if not (cells.hidden_lines or cells.hidden_columns):
        return source
    if not (sheet := getattr(source, "sheet", None)):
        raise StarnavError("it has hidden rows or columns, but is not a table. Show or delete them")
    vars(source)["sheet"] = replace(sheet, hidden_lines=cells.hidden_lines)
    for index in sorted(cells.hidden_columns & set(range(len(sheet.header)))):
        outcome = "was read like any other"
        if isinstance(source, StarList) and source.roles[index] in _FOR_THE_GM:
            source.roles[index], outcome = _FOR_THE_GM[source.roles[index]], "was kept for the GM alone"
        log.check(f"the hidden column {shown(heading_of(sheet, index))} {outcome}")
    return source


def _in_workbook(data: bytes, path: Path, log: Log) -> list[Source]:
    """Each sheet whose headings place stars. With none, the first table, for the user to explain."""
    from starnav.formats.starlist import StarList

    name, title = _names(path)
    sheets, tables = {each.name: each for each in workbook.sheets(data, log)}, dict[str, Source]()
    for sheet, cells in sheets.items():
        try:
            own = (f"{name} ({sheet})", sheet) if len(sheets) > 1 else (name, title)
            tables[sheet] = _with_hidden(_text_source(*own, cells.text, path), cells, log)
        except StarnavError as error:
            log.left_out(f"the sheet {shown(sheet)}: {error}")
    if not tables:
        raise StarnavError("none of its sheets is a table of stars")
    maps = list(filter(_is_map, tables.values())) or list(tables.values())[:1]
    for sheet, table in tables.items():
        if table not in maps:
            log.left_out(f"the sheet {shown(sheet)}: no columns were recognised as a position")
    if len(maps) == 1 and isinstance(maps[0], StarList):
        maps[0].title = title
    return maps


def _in_folder(folder: Path, decoder: Decoder, progress: Progress) -> list[Source]:
    """What its index lists, if it has one. Otherwise every map in it."""
    from starnav.formats.traveller.reader import Index, MetadataFile, SectorFile, paired
    from starnav.formats.traveller.universe import listed, some_of

    name = folder.resolve().name
    with reading(name):
        try:
            files = sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] != ".")
        except OSError as error:
            raise StarnavError(str(error.strerror)) from error
        limits.check(len(files), limits.FOLDER_FILES, "files")
    log, sources, refusals = decoder.report.log(name), list[Source](), list[str]()
    for number, path in enumerate(sorted(files, key=lambda path: path.suffix.lower() != ".xml")):
        progress(number / len(files))
        try:
            sources += _in_file(path, decoder)
        except StarnavError as error:
            refusals.append(str(error))
        if sources and isinstance(index := sources[-1], Index):
            found = listed(index, decoder, progress)
            if strays := [each.name for each in files if each not in found.files and each != path]:
                log.left_out(f"{counted(len(strays), 'file')} not in {index.name}: {some_of(strays)}")
            return found.sectors
    sources = paired(sources, decoder)
    refusals += [
        f"{s.name} describes a sector that has no worlds here" for s in sources if isinstance(s, MetadataFile)
    ]
    refusals += [f"{s.name} has no columns that place stars" for s in sources if not _is_map(s)]
    maps = [source for source in sources if _is_map(source) and not isinstance(source, MetadataFile)]
    if not maps:
        raise StarnavError(f"Cannot import {name}: the folder holds no map. {''.join(refusals[:1])}".strip())
    for refusal in refusals:
        log.left_out(refusal)
    # Of two files that claim one position, the one named after its sector is the likelier to be meant.
    return sorted(maps, key=lambda s: isinstance(s, SectorFile) and plain(s.title) != plain(s.sector_name))


def _with_indexes_read(sources: list[Source], decoder: Decoder, progress: Progress) -> list[Source]:
    """Each index gives way to its sectors. A file that it names is not read twice."""
    from starnav.formats.traveller.reader import Index
    from starnav.formats.traveller.universe import listed

    found = {at: listed(s, decoder, progress) for at, s in enumerate(sources) if isinstance(s, Index)}
    named = {path.resolve() for each in found.values() for path in each.files}
    result: list[Source] = []
    for at, source in enumerate(sources):
        if at in found:
            result += found[at].sectors
        elif not (named and (path := getattr(source, "path", None)) and path.resolve() in named):
            result.append(source)
    return result


def _names(path: Path | None) -> tuple[str, str]:
    """What to call a file, and the map in it. A file's name need not be valid Unicode, and these must."""
    if path is None:
        return "the pasted cells", "Pasted stars"
    name = path.name.encode(errors="replace").decode()
    return name, Path(name.removesuffix(".gz")).stem


def source_of(text: str, path: Path | None = None, report: Report | None = None) -> Source:
    """With no path, the text was pasted."""
    name, title = _names(path)
    with reading(name):
        if not text or text.isspace():
            raise StarnavError("it is empty")
        if _OPENS_AS_JSON.match(text):
            return _json_source(name, title, text, path, (report or Report()).log(name))
        return _text_source(name, title, text, path)


def _text_source(name: str, title: str, text: str, path: Path | None) -> Source:
    from starnav.formats import catalogue, columns
    from starnav.formats.spreadsheet import Spreadsheet
    from starnav.formats.starlist import StarList
    from starnav.formats.traveller.reader import traveller_source

    limits.check(max(map(text.count, "\r\n")), limits.LINES, "lines")
    text = unicodedata.normalize("NFC", text)
    if source := traveller_source(name, title, text, path):
        return source
    sheet = Spreadsheet.find(text, lambda cells: catalogue.is_header(cells) or columns.is_header(cells))
    if sheet and catalogue.is_header(sheet.header):
        return catalogue.Catalogue(name, title, sheet)
    if sheet := sheet or Spreadsheet.guess(text):
        return StarList(name, title, sheet, columns.guessed(sheet))
    raise StarnavError(
        "it is not a map that starnav reads: GeoJSON, a Traveller sector, a Sectors Without Number export, "
        "or a table with a name and x and y or a hex for each star"
    )


def _json_source(name: str, title: str, text: str, path: Path | None, log: Log) -> Source:
    members = jsontext.members(text)
    keys = set(map(plain, members))
    if "features" in keys:
        from starnav.formats.geojson import GeoJson

        return GeoJson(name, title, members)
    if "sector" in keys:
        from starnav.formats.swn import SwnExport

        return SwnExport(name, members)
    from starnav.formats.traveller import dialects
    from starnav.formats.traveller.reader import MetadataFile

    if dialects.is_json_metadata(keys):
        return MetadataFile(name, path, dialects.of_json(name, members))
    if key := jsonlist.list_key(members):
        return _text_source(name, title, jsonlist.table_text(members, key, log), path)
    raise StarnavError(
        "it is JSON, but not a GeoJSON FeatureCollection, a Sectors Without Number export or a list of stars"
    )
