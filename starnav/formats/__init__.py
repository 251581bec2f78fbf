"""Reading other people's maps, and a campaign's text forms. Each reader loads when it is first needed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.formats import books, jsontext, limits
from starnav.formats.joining import joined
from starnav.formats.layout import Placement, has_play
from starnav.formats.report import Report
from starnav.formats.source import Loaded, Options, Part, Source, plain, reading, text_of
from starnav.model import Campaign, Change
from starnav.progress import Progress, unwatched

__all__ = ["Imported", "Loaded", "Options", "Report", "Source", "opened", "read_map", "source_of"]

Given = str | PathLike[str] | Source

# Comments and code fences count too, so that the JSON parser can say what is wrong with them.
_OPENS_AS_JSON = re.compile(r"""\s*(?:(?://|/\*|```).*\n\s*){0,20}(?:\{\s*(?:["'}/]|$)|\[\s*[\[{\]])""")


class Imported(NamedTuple):
    campaign: Campaign
    report: Report
    placements: list[Placement]  # where each sector went
    change: Change | None  # from the campaign that was added to, if there was one


def read_map(
    paths: Sequence[Given],
    options: Options = Options(),  # noqa: B008
    progress: Progress = unwatched,
    into: Campaign | None = None,
) -> Imported:
    """One map from any files that starnav reads: a new campaign, or `into` with the files added to it."""
    sources, report, parts = opened(paths), Report(), list[Part]()
    read = list[tuple[Source, Campaign]]()
    for index, source in enumerate(sources):

        def share(done: float, index: int = index) -> None:
            progress(0.9 * (index + done) / len(sources))

        share(0)
        home = into or (parts[0].campaign if parts and has_play(parts[0].campaign) else None)
        options = replace(options, sectors=tuple(home.sectors.values()) if home and home.is_hex else ())
        report.sources.append((source.name, source.kind))
        with reading(source.name):
            parts += source.read(options, report, share)
            limits.check(sum(len(part.campaign.stars) for part in parts), limits.STARS, "stars")
        read += [(source, part.campaign) for part in parts[len(read) :]]
    campaign, placements, change = joined(parts, into, options, report)
    if into is None:
        campaign = books.with_its_book(campaign, read, options.rules, report)
    if into is not None or not options.rules:
        books.note_other_books(campaign, read, report)
    progress(1)
    return Imported(campaign, report, placements, change)


def opened(paths: Sequence[Given], progress: Progress = unwatched) -> list[Source]:
    """Tell each file's format from its content, and give each Traveller sector its metadata."""
    if not paths:
        raise StarnavError("There is nothing to import.")
    sources = []
    for index, path in enumerate(paths):
        progress(index / len(paths))
        if isinstance(path, Source):
            sources.append(path)
        else:
            with reading(Path(path).name):
                text = text_of(Path(path))
            sources.append(source_of(text, Path(path)))
    if any(source.kind.startswith("Traveller") for source in sources):
        from starnav.formats.traveller.reader import paired

        return paired(sources)
    return sources


def source_of(text: str, path: Path | None = None) -> Source:
    """With no path, the text was pasted."""
    name, title = (path.name, path.stem) if path else ("the pasted cells", "Pasted stars")
    # A file's name need not be valid Unicode, and a campaign's must.
    name, title = (part.encode(errors="replace").decode() for part in (name, title))
    with reading(name):
        if not text or text.isspace():
            raise StarnavError("it is empty")
        if _OPENS_AS_JSON.match(text):
            return _json_source(name, title, text)
        limits.check(max(map(text.count, "\r\n")), limits.LINES, "lines")
        return _text_source(name, title, unicodedata.normalize("NFC", text), path)


def _text_source(name: str, title: str, text: str, path: Path | None) -> Source:
    from starnav.formats import catalogue, columns
    from starnav.formats.spreadsheet import Spreadsheet
    from starnav.formats.starlist import StarList
    from starnav.formats.traveller.reader import traveller_source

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


def _json_source(name: str, title: str, text: str) -> Source:
    members = jsontext.members(text)
    keys = set(map(plain, members))
    if "features" in keys:
        from starnav.formats.geojson import GeoJson

        return GeoJson(name, title, members)
    if "sector" in keys:
        from starnav.formats.swn import SwnExport

        return SwnExport(name, members)
    raise StarnavError("it is JSON, but not a GeoJSON FeatureCollection or a Sectors Without Number export")
