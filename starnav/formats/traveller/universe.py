"""A milieu's index, which names and places many sectors."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from starnav.errors import StarnavError
from starnav.formats import limits
from starnav.formats.decoding import Decoder
from starnav.formats.report import Report
from starnav.formats.source import Source, reading
from starnav.formats.spreadsheet import Spreadsheet
from starnav.formats.traveller.metadata import Metadata
from starnav.formats.traveller.reader import Index, SectorFile, metadata_at, source_at
from starnav.model.words import counted
from starnav.progress import Progress

_ALLEGIANCES = Path("t5ss", "allegiance_codes.tab")  # where Traveller Map keeps them, above its sectors
_MOST_NAMED = 8


@dataclass
class Listed:
    sectors: list[Source]
    files: set[Path]  # every one that the index names


def some_of(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def listed(index: Index, decoder: Decoder, progress: Progress) -> Listed:
    """The index's sectors, each with its entry laid over its own metadata."""
    if index.path is None:
        raise StarnavError("An index of sectors is read as a file, from beside the files that it names.")
    # Only files beside it are read, whatever path it gives. Indexes often get their letter case wrong.
    beside = {path.name.casefold(): path for path in sorted(index.path.parent.iterdir()) if path.is_file()}
    log, result = decoder.report.log(index.name), Listed([], set())
    missing, empty = list[str](), list[str]()
    with reading(index.name):
        limits.check(len(index.entries), limits.SECTORS, "sectors")
    stock = _stock_allegiances(index.path, index.entries)
    for number, entry in enumerate(index.entries):
        progress(number / len(index.entries))
        data_name, meta_name = (_file_name(entry, tag) for tag in ("datafile", "metadatafile"))
        data, meta = beside.get(data_name.casefold()), beside.get(meta_name.casefold())
        result.files.update(filter(None, (data, meta)))
        if not data:
            (missing if data_name else empty).append(entry.name or data_name or "a nameless one")
            continue
        if meta_name and not meta:
            log.left_out(f"the routes and borders of {entry.name}: {meta_name} is not beside the index")
        try:
            sector = source_at(data, decoder)
            own = metadata_at(meta, decoder) if meta else Metadata(index.name)
        except StarnavError as error:
            log.left_out(f"{entry.name}. {error}")
            continue
        if isinstance(sector, SectorFile):
            metadata = replace(_over(entry, own), stock=stock)
            result.sectors.append(replace(sector, metadata=[metadata], universe=Path(index.name).stem))
        else:
            log.left_out(f"{entry.name}: {data.name} is not a Traveller sector")
    if missing:
        log.left_out(f"{counted(len(missing), 'sector')} with no file beside the index: {some_of(missing)}")
    if empty:
        log.note(f"it lists no worlds for {counted(len(empty), 'sector')}: {some_of(empty)}")
    if not result.sectors:
        raise StarnavError(
            f"Cannot import {index.name}: it is an index of many sectors, with none beside it."
        )
    return result


def _file_name(entry: Metadata, tag: str) -> str:
    given = next((node.text for node in entry.all(tag)), "")
    return given.replace("\\", "/").rpartition("/")[2]


def _over(entry: Metadata, own: Metadata) -> Metadata:
    # The report gives lines of the sector's own file, so those of the index are dropped.
    nodes = entry.nodes if own.file == entry.file else [replace(node, line=0) for node in entry.nodes]
    return replace(
        entry.over(own),
        file=own.file,
        abbreviation=entry.abbreviation or own.abbreviation,
        nodes=[*own.nodes, *nodes],
        styles=own.styles | entry.styles,
    )


def _stock_allegiances(index: Path, entries: list[Metadata]) -> dict[str, str]:
    """Codes of four letters mean the same in every sector. Those of two do not."""
    names = {code: name for entry in entries for code, name in entry.allegiances.items() if len(code) == 4}
    tables = (folder / _ALLEGIANCES for folder in index.resolve().parents[:3])
    with suppress(StarnavError, OSError):
        table = next((path for path in tables if path.is_file()), None)
        sheet = table and Spreadsheet.find(Decoder().read(table), {"Code", "Name"}.issubset)
        if sheet:
            code, name = sheet.header.index("Code"), sheet.header.index("Name")
            names |= {cells[code]: cells[name] for _, cells in sheet.rows(Report().log())}
    return names
