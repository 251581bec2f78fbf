"""A picture that fits a virtual tabletop's grid, and Foundry VTT's documents for it."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PySide6.QtGui import QPainter

from starnav.export.drawing import Drawing, check_pixels, saved
from starnav.export.figure import HEX_PIXELS, Figure, scope_bounds
from starnav.export.gate import Copy
from starnav.export.handout import GM_MARK, joined, lines_of, one_line
from starnav.export.lettering import stamp_gm
from starnav.model import Plan, Star, hexes
from starnav.model.chart import BODY_NAMES
from starnav.model.lookup import folded
from starnav.model.places import address, title
from starnav.model.units import in_unit
from starnav.model.uwp import described
from starnav.pages.templates import template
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
    layers = replace(figure.layers, grid=copy.request.grid)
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
    style = Figure.of(copy, view.bounds).style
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


def _inert(text: str) -> str:
    """Foundry turns "@Kind[...]" into a link and "[[...]]" into a roll, even in escaped text."""
    return re.sub(r"@(?=\w+\[)|\[(?=\[)", "\\g<0>\u200b", text)


def _star_page(copy: Copy, star: Star, sort: int) -> dict[str, Any]:
    facts = [
        ("Position", address(copy.campaign, star)),
        ("Kind", BODY_NAMES[star.body]),
        ("Zone", star.zone),
        ("Faction", star.faction),
        ("Tags", ", ".join(star.tags)),
        *described(star),
        ("Secret", "the crew does not know this star" if star.secret else ""),
        ("GM’s tags", ", ".join(star.gm_tags)),
    ]
    content = template("journal.html").render(
        facts=[fact for fact in facts if fact[1]],
        notes=lines_of(star.notes),
        gm_notes=lines_of(star.gm_notes),
    )
    return _page(copy, one_line(title(copy.campaign, star)) or address(copy.campaign, star), content, sort)


def _itinerary_page(copy: Copy, plan: Plan) -> dict[str, Any]:
    from starnav.export.itinerary import Itinerary

    # Without the rule tables, which are no part of the trip.
    handout = Itinerary(copy._replace(request=replace(copy.request, options=False)), plan).handout()
    content = template("journal-itinerary.html").render(handout=handout, blocks=handout.sections[0])
    return _page(copy, one_line(f"Itinerary: {handout.title}"), content, 0)


def _page(copy: Copy, name: str, content: str, sort: int) -> dict[str, Any]:
    return {
        "name": name,
        "type": "text",
        "sort": sort,
        "text": {"content": _inert(content), "format": 1},
        # Import Data keeps the permissions of the entry that it replaces, but a page's own come first.
        "ownership": {"default": _NOBODY if copy.request.gm else _INHERITED},
        "_stats": _STATS,
    }


def journal(copy: Copy) -> dict[str, Any]:
    """The itinerary of the route, if one is drawn, and a page for each star in the picture."""
    left, bottom, right, top = lattice(copy).bounds
    stars = [s for s in copy.campaign.stars.values() if left <= s.x <= right and bottom <= s.y <= top]
    stars.sort(key=lambda star: (folded(title(copy.campaign, star)), star.id))
    pages = [_itinerary_page(copy, copy.plan)] if copy.plan else []
    pages += [_star_page(copy, star, 100 * number) for number, star in enumerate(stars, 1)]
    return {
        "name": _name(copy),
        "pages": pages,
        "ownership": {"default": _NOBODY if copy.request.gm else _OBSERVER},
        "_stats": _STATS,
    }
