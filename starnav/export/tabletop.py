"""A picture that fits a virtual tabletop's grid, and Foundry VTT's documents for it."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PySide6.QtGui import QPainter

from starnav.export.drawing import Drawing, check_pixels, saved
from starnav.export.figure import HEX_PIXELS, Figure, scope_bounds
from starnav.export.gate import Copy
from starnav.export.gazetteer.book import book_within
from starnav.export.handout import GM_MARK, joined
from starnav.export.journal import inert, page_id, page_text
from starnav.export.lettering import stamp_gm
from starnav.model import Plan, hexes
from starnav.model.lines import one_line
from starnav.model.units import in_unit
from starnav.pages.templates import template
from starnav.progress import Progress, unwatched
from starnav.render import Viewport, paint_scene

# Without a version, Foundry takes a document for one from before version 10 and migrates it.
# It refuses one from a version later than its own, so this is the earliest with all the fields used here.
_STATS = {"coreVersion": "12.325"}
_GRIDLESS, _HEX_EVEN_COLUMNS = 0, 5
_INHERITED, _NOBODY, _OBSERVER = -1, 0, 2


def lattice(copy: Copy) -> Viewport:
    """A view whose top left hex is whole and lies in a high column, as both tabletops' grids begin."""
    size, (left, bottom, right, top) = copy.request.hex_pixels, scope_bounds(copy)
    slack = 1e-3  # outlines in a file may be rounded
    if copy.campaign.is_hex:
        pair = 2 * hexes.COLUMN_STEP
        left = math.floor((left + hexes.RADIUS) / pair + slack) * pair - hexes.RADIUS
        top = math.ceil(top - 0.5 - slack) + 0.5
        columns = math.ceil((right - left - hexes.RADIUS / 2) / hexes.COLUMN_STEP - slack)
        across, down = (
            columns * hexes.COLUMN_STEP + hexes.RADIUS / 2,
            math.ceil(2 * (top - bottom) - slack) / 2,
        )
    else:
        left, top = math.floor(left), math.ceil(top)
        across, down = math.ceil(right - left), math.ceil(top - bottom)
    width, height = math.ceil(across * size - slack), math.ceil(down * size - slack)
    check_pixels(width, height)
    return Viewport(left + width / size / 2, top - height / size / 2, size, width, height)


def board(copy: Copy) -> Drawing:
    view = lattice(copy)
    figure = Figure.of(copy, view.bounds)
    layers = replace(figure.scene.layers, grid=copy.request.grid)
    zoom = max(1, view.scale / HEX_PIXELS)
    inner = Viewport(view.x, view.y, view.scale / zoom, view.width / zoom, view.height / zoom)

    def paint(painter: QPainter) -> None:
        with saved(painter):
            painter.scale(zoom, zoom)
            paint_scene(painter, figure.scene.but(layers=layers), inner)
            if figure.stamped:
                stamp_gm(painter, inner.width - 4, 4)

    return Drawing(figure.title, view.width, view.height, [paint])


def _name(copy: Copy) -> str:
    return joined(one_line(copy.campaign.settings.name) or "Star map", GM_MARK if copy.request.gm else "")


def scene(copy: Copy, image: Path) -> dict[str, Any]:
    view = lattice(copy)
    style = Figure.of(copy, view.bounds).scene.style
    return {
        "name": _name(copy),
        "width": view.width,
        "height": view.height,
        "padding": 0,
        "background": {"src": quote(image.name)},
        "backgroundColor": style.background,
        # Import Data keeps a scene shared, or active. With token vision, players see only what a token sees.
        "tokenVision": copy.request.gm,
        "navigation": not copy.request.gm,
        "fog": {"exploration": False},
        "grid": {
            "type": _HEX_EVEN_COLUMNS if copy.campaign.is_hex else _GRIDLESS,
            "size": view.scale,
            "distance": in_unit(1, copy.campaign.settings.unit),
            "units": copy.campaign.settings.unit,
            "color": style.grid,
            "alpha": 0 if copy.request.grid else 0.4,  # one grid is enough
        },
        "ownership": {"default": _NOBODY},
        "_stats": _STATS,
    }


def _itinerary_page(copy: Copy, plan: Plan) -> dict[str, Any]:
    from starnav.export.itinerary import Itinerary

    # Without the rule tables, which are no part of the trip.
    handout = Itinerary(copy._replace(request=replace(copy.request, options=False)), plan).handout()
    content = template("journal-itinerary.html").render(handout=handout, blocks=handout.sections[0])
    return _page(copy, one_line(f"Itinerary: {handout.title}"), inert(content), 0)


def _page(copy: Copy, name: str, content: str, sort: int) -> dict[str, Any]:
    return {
        "name": name,
        "type": "text",
        "sort": sort,
        "text": {"content": content, "format": 1},
        # Import Data keeps the permissions of the entry that it replaces, but a page's own come first.
        "ownership": {"default": _NOBODY if copy.request.gm else _INHERITED},
        "_stats": _STATS,
    }


def journal(copy: Copy, progress: Progress = unwatched) -> dict[str, Any]:
    """The itinerary of the route, if one is drawn, and a page for each star and region in the picture."""
    bounds = left, bottom, right, top = lattice(copy).bounds
    stars = [s for s in copy.campaign.stars.values() if left <= s.x <= right and bottom <= s.y <= top]
    book = book_within(copy, bounds, stars, lambda done: progress(done / 2))
    pages, places = [_itinerary_page(copy, copy.plan)] if copy.plan else [], book.systems + book.regions
    for number, place in enumerate(places, 1):
        progress(0.5 + number / len(places) / 2)
        page = _page(
            copy, one_line(place.body.title) or place.body.kind, page_text(book, place), 100 * number
        )
        # Its text has the title, with the kind beside it.
        pages.append(page | {"_id": page_id(place.body.feature.id), "title": {"show": False, "level": 1}})
    return {
        "name": _name(copy),
        "pages": pages,
        "ownership": {"default": _NOBODY if copy.request.gm else _OBSERVER},
        "_stats": _STATS,
    }
