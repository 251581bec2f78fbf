"""From a copy to its pages, its text and its files."""

import json
import logging
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starnav.export.gate import Copy
from starnav.export.handout import Handout
from starnav.export.markup import chat_messages, markdown
from starnav.files import file_stem
from starnav.model import Campaign
from starnav.model.words import counted
from starnav.progress import Progress, part_of, unwatched

if TYPE_CHECKING:
    from starnav.export.drawing import Drawing
    from starnav.export.itinerary import Itinerary

Files = Mapping[Path, bytes | Campaign]  # the store writes a campaign itself

DATA = ("geojson", "starnav", "csv", "tab")  # the map formats that are not drawn
MESSAGE_BREAK = "\n\n— next message —\n\n"


def file_name(copy: Copy) -> str:
    request, stops = copy.request, copy.plan.route.stops if copy.plan else []
    name = f"{stops[0]} to {stops[-1]}" if request.subject == "itinerary" else copy.campaign.settings.name
    if request.scope.subsector or request.scope.jump:
        name = (request.title or name).replace(" · ", " ")
    what = (
        request.subject
        if request.subject in ("log", "gazetteer")
        else request.format * (request.format in ("poster", "atlas"))
    )
    return (
        " ".join(filter(None, [*file_stem(name).split(), what, "GM" if request.gm else ""]))
        + request.kind.suffix
    )


def _itinerary(copy: Copy) -> "Itinerary":
    from starnav.export.itinerary import Itinerary

    assert copy.plan, "the gate admits no itinerary without a plan"
    return Itinerary(copy, copy.plan)


def handout(copy: Copy) -> Handout:
    """Of an itinerary or a log."""
    if copy.request.subject == "itinerary":
        return _itinerary(copy).handout()
    from starnav.export.logbook import logbook

    return logbook(copy)


def drawing(copy: Copy, progress: Progress = unwatched) -> "Drawing":
    """The pages to preview, print or save."""
    from starnav.export import maps, typeset
    from starnav.render import ensure_gui

    ensure_gui()
    request = copy.request
    if request.subject == "gazetteer":
        from starnav.export.gazetteer import book, paper

        return paper.typeset(book.gazetteer(copy, part_of(progress, 0, 0.3)), part_of(progress, 0.3, 1))
    if request.subject != "map":
        return typeset.typeset(handout(copy), request.paper, progress)
    if request.format in ("foundry", "roll20"):
        from starnav.export.tabletop import board

        return board(copy)
    if request.format == "web":
        from starnav.export import web_map

        return web_map.drawn(copy)
    if request.format == "atlas":
        return maps.atlas(copy, progress)
    return {"png": maps.sized, "svg": maps.drawn, "poster": maps.poster}.get(request.format, maps.page)(copy)


def font_warning(copy: Copy, pages: "Drawing | None" = None) -> str:
    """Empty unless the export would draw some letters as boxes. A PDF's text is read from its `pages`."""
    from starnav.export.fonts import missing_letters

    if "style" not in copy.request.kind.uses:
        return ""
    return missing_letters(copy, pages.handout if pages else None)


def format_warning(copy: Copy) -> str:
    """Empty unless the format cannot hold something that is on the map."""
    campaign, request = copy.campaign, copy.request
    if request.format == "web":
        from starnav.export import web_map

        return web_map.part(copy).note.removesuffix(".")
    if request.subject != "map" or request.format not in ("tab", "csv"):
        return ""
    from starnav.formats import traveller

    lost = [counted(len(campaign.entries), "entry", "entries")] if campaign.entries else []
    if fogged := sum(not star.surveyed for star in campaign.stars.values()):
        lost.append(f"the mark on {counted(fogged, 'unsurveyed star')}")
    sentences = [
        traveller.lost_from_lanes(campaign.lanes.values()) if request.format == "tab" else "",
        f"This format has no place for {' or '.join(lost)}. GeoJSON keeps everything" if lost else "",
    ]
    return ". ".join(filter(None, sentences))


def _json(document: Any) -> bytes:
    return f"{json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)}\n".encode()


def _data_files(campaign: Campaign, format_: str, path: Path, progress: Progress, *, gm: bool) -> Files:
    from starnav.formats import geojson, starlist, traveller

    if format_ == "tab":
        return traveller.files(path, campaign, gm=gm)
    return {path: (geojson if format_ == "geojson" else starlist).dumps(campaign, gm=gm)}


def _foundry_files(copy: Copy, path: Path, picture: bytes, progress: Progress) -> Files:
    from starnav.export.tabletop import journal, scene

    as_scene = path.suffix.lower() == ".json"
    image = path.with_suffix(".png") if as_scene else path
    return {
        image: picture,
        path if as_scene else path.with_suffix(".scene.json"): _json(scene(copy, image)),
        path.with_suffix(".journal.json"): _json(journal(copy, progress)),
    }


def _gazetteer(copy: Copy, progress: Progress) -> bytes:
    from starnav.export.gazetteer import book, markdown, web

    write = web.webpage if copy.request.format == "html" else markdown.markdown
    return write(book.gazetteer(copy, part_of(progress, 0, 0.1)), part_of(progress, 0.1, 1)).encode()


def files(
    copy: Copy,
    path: Path,
    progress: Progress = unwatched,
    pages: "Drawing | None" = None,
    warn: Callable[[str], None] | None = None,
) -> Files:
    """Everything that an export to `path` writes, side files included. Nothing is written yet.

    `pages` is the copy's `drawing`, if that has been made, so that a PDF is not laid out twice.
    `warn` hears what only the writing could show, in place of the log.
    """
    format_ = copy.request.format
    if warning := format_warning(copy):
        logging.getLogger("starnav").warning("%s.", warning)
    if format_ == "starnav":
        return {path: copy.campaign}
    if copy.request.subject == "map" and format_ in DATA:
        from starnav.worker import remote  # sorting a large map's stars holds the interpreter

        return remote(partial(_data_files, copy.campaign, format_, path, gm=copy.request.gm))(progress)
    from starnav.export.drawing import pdf, png, svg
    from starnav.render import ensure_gui

    ensure_gui()
    if not pages and "paper" in copy.request.kind.uses:
        pages, progress = drawing(copy, part_of(progress, 0, 0.2)), part_of(progress, 0.2, 1)
    if warning := font_warning(copy, pages):
        logging.getLogger("starnav").warning("%s.", warning)
    match format_:
        case "html" | "md" if copy.request.subject == "gazetteer":
            data = _gazetteer(copy, progress)
        case "md":
            data = markdown(handout(copy)).encode()
        case "chat":
            data = f"{MESSAGE_BREAK.join(chat_messages(handout(copy)))}\n".encode()
        case "html":
            from starnav.export.webpage import webpage

            data = webpage(handout(copy)).encode()
        case "json":
            from starnav.export.records import document

            data = _json(document(_itinerary(copy)))
        case "csv":
            from starnav.export.records import rows
            from starnav.formats.spreadsheet import csv_bytes

            data = csv_bytes(rows(_itinerary(copy)))
        case "web":
            from starnav.export import web_map

            data = web_map.page(copy, progress, warn or logging.getLogger("starnav").warning)
        case "svg":
            data = svg(drawing(copy))
        case "png" | "roll20":
            data = png(drawing(copy))
        case "foundry":
            return _foundry_files(copy, path, png(drawing(copy)), progress)
        case _:
            assert pages, "every other format is on paper"
            data = pdf(pages, progress)
    return {path: data}


def save(contents: Files) -> None:
    """All of the files are replaced, or none. A campaign among them is backed up first."""
    from starnav.store.writing import write_files

    write_files(contents)
