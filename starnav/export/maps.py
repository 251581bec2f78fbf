"""Maps as pictures, pages, posters and atlases."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from starnav.export.drawing import Drawing, check_pages, check_pixels, paper_size, saved
from starnav.export.figure import Figure, scope_bounds, scope_stars
from starnav.export.gate import Copy
from starnav.export.handout import Block, Handout, Heading, Index, Picture, joined, rules_text
from starnav.export.lettering import ACCENT, MUTED, Face, box, elided, stamp_gm, width_of, write
from starnav.export.typeset import INDEX_COLUMNS, INDEX_ROWS, typeset
from starnav.export.world_table import world_sheet
from starnav.model import Campaign, Sector, Star, hexes
from starnav.model.folding import folded
from starnav.model.places import address, hex_label
from starnav.model.subsectors import COLUMNS, ROWS, Subsector, subsector_at, subsector_title
from starnav.model.units import in_unit
from starnav.model.words import counted
from starnav.progress import Progress
from starnav.render import Bounds, index

_NARROWEST, _WIDEST = 700, 4000  # of a picture, in the chart's own pixels
_USUAL_SIDE = 4096
_EDGE, _OVERLAP = 40, 20  # of a sheet of paper
_SMALLER = "Choose a smaller area."


def _natural_width(figure: Figure) -> float:
    across, down = figure.natural_size
    return max(across * min(1, _WIDEST / max(across, down)), _NARROWEST)


def drawn(copy: Copy) -> Drawing:
    """At its natural size, for SVG."""
    figure = Figure.of(copy, scope_bounds(copy))
    width = round(_natural_width(figure))
    height = round(figure.height_for(width))
    return Drawing(figure.title, width, height, [lambda painter: figure.paint(painter, width, height)])


def sized(copy: Copy) -> Drawing:
    """At the size in pixels that was asked for."""
    figure = Figure.of(copy, scope_bounds(copy))
    width, height = copy.request.width, copy.request.height
    natural = _natural_width(figure)
    shape = figure.height_for(natural) / natural
    width = width or max(
        1, round(height / shape if height else min(2 * natural, _USUAL_SIDE / max(1, shape)))
    )
    check_pixels(width, height or round(width * shape))
    fitted = min(width, height / shape) if height else width
    zoom = min(max(fitted / natural, 0.9), width / _NARROWEST, (height or math.inf) / (_NARROWEST / 2))
    height = height or max(1, round(zoom * figure.height_for(width / zoom)))
    check_pixels(width, height)
    return Drawing(figure.title, width, height, [lambda p: figure.paint_zoomed(p, width, height, zoom)])


def page(copy: Copy) -> Drawing:
    """A subsector or a jump map is followed by the table of its worlds."""
    figure = Figure.of(copy, scope_bounds(copy))
    if figure.scene.cells and copy.request.table:
        return typeset(world_sheet(copy, figure), copy.request.paper)
    across, down = figure.natural_size
    width, height = paper_size(copy.request.paper, landscape=across > down)
    inner = width - 2 * _EDGE, height - 2 * _EDGE

    def paint(painter: QPainter) -> None:
        painter.translate(_EDGE, _EDGE)
        figure.paint_zoomed(painter, *inner, figure.zoom_for(*inner))

    return Drawing(figure.title, width, height, [paint], copy.request.paper)


def poster(copy: Copy) -> Drawing:
    """Sheets that overlap a little, to be cut along the frame and glued."""
    figure, across = Figure.of(copy, scope_bounds(copy)), copy.request.across
    width, height = paper_size(copy.request.paper)
    frame = QRectF(_EDGE, _EDGE + 10, width - 2 * _EDGE, height - 2 * _EDGE - 20)
    step_x, step_y = frame.width() - _OVERLAP, frame.height() - _OVERLAP
    wide = across * step_x + _OVERLAP
    zoom = figure.zoom_for(wide, math.inf, 0.7, wide / _NARROWEST)
    tall = zoom * figure.height_for(wide / zoom)
    down = max(1, math.ceil((tall - _OVERLAP) / step_y - 0.35))  # a strip is not worth a row of sheets
    tall = min(tall, down * step_y + _OVERLAP)
    check_pages(across * down, "Make the poster fewer pages across.")

    def paint(row: int, column: int, painter: QPainter) -> None:
        with saved(painter):
            painter.setClipRect(frame, Qt.ClipOperation.IntersectClip)
            painter.translate(frame.left() - column * step_x, frame.top() - row * step_y)
            figure.paint_zoomed(painter, wide, tall, zoom)
        box(painter, frame, line=MUTED)
        face = Face(9, MUTED)
        where = f"Row {row + 1} of {down}, column {column + 1} of {across}"
        write(painter, frame.left(), frame.top() - 8, joined(where, elided(figure.title, face, 260)), face)
        if across * down > 1:
            how = "Cut along the left and top of the frame, and glue. Neighbouring sheets overlap by 5 mm."
            write(painter, frame.left(), frame.bottom() + 14, how, face)
        if figure.stamped:
            stamp_gm(painter, frame.right(), frame.top() - 22)

    pages = [partial(paint, row, column) for row in range(down) for column in range(across)]
    return Drawing(figure.title, width, height, pages, copy.request.paper)


def _plate(campaign: Campaign, subsector: Subsector) -> tuple[str, Bounds]:
    column, row, columns, rows, *_ = subsector
    block = Sector(id="block", column=column, row=row, columns=columns, rows=rows)
    return subsector_title(campaign, subsector), index.feature_bounds(block)


def _plates(figure: Figure, stars: list[Star], progress: Progress) -> list[tuple[str, Bounds, list[Star]]]:
    """The blocks that hold stars, in reading order. A free map is cut into blocks of about a subsector."""
    campaign, (left, bottom, right, top) = figure.scene.campaign, figure.bounds
    room = figure.scene.spacing
    wide, high = (
        (span + 1e-9) / max(1, round(span / (size * room)))
        for span, size in ((right - left, COLUMNS), (top - bottom, ROWS))
    )
    plates: dict[tuple[str, Bounds], list[Star]] = defaultdict(list)
    plate_of = cache(partial(_plate, campaign))
    for star in stars:
        progress(0)
        check_pages(len(plates), _SMALLER)
        if campaign.is_hex:
            plates[plate_of(subsector_at(campaign, *hexes.hex_at(star.x, star.y)))].append(star)
        else:
            x, y = left + (star.x - left) // wide * wide, top - (top - star.y) // high * high
            unit = campaign.settings.unit
            x0, x1, y0, y1 = (f"{in_unit(edge, unit):,.1f}" for edge in (x, x + wide, y - high, y))
            name = f"x {x0} to {x1}, y {y0} to {y1} {unit}".replace("-", "−")
            plates[name, (x, y - high, x + wide, y)].append(star)
    return sorted(((*key, stars) for key, stars in plates.items()), key=lambda p: (-p[1][3], p[1][0], p[0]))


def _overview(figure: Figure, plates: list[Bounds]) -> Picture:
    """The whole map, with each plate's page number on it."""
    bare = replace(figure, title="", stamped=False)

    def paint(painter: QPainter, width: float, height: float) -> None:
        zoom = bare.zoom_for(width, height)
        bare.paint_zoomed(painter, width, height, zoom)
        view, *_ = bare.arranged(width / zoom, height / zoom)
        painter.scale(zoom, zoom)
        painter.setClipRect(view.rect, Qt.ClipOperation.IntersectClip)
        for number, bounds in enumerate(plates, 2):
            rect = view.to_rect(bounds).intersected(view.rect)
            face = Face(round(min(max(rect.width() / 4, 8), 18)), "#ffffff", bold=True)
            if not figure.scene.campaign.is_hex:
                box(painter, rect, line=figure.scene.style.border)
            tag = QRectF(rect.left() + 3, rect.top() + 3, width_of(str(number), face) + 8, 1.3 * face.size)
            box(painter, tag, fill=ACCENT)
            write(painter, tag.left() + 4, tag.top() + face.size, str(number), face)

    return Picture(paint, "Overview", 400, math.inf)


def atlas(copy: Copy, progress: Progress) -> Drawing:
    figure, campaign = Figure.of(copy, scope_bounds(copy)), copy.campaign
    plates = _plates(figure, scope_stars(copy), progress)
    count = sum(len(stars) for *_, stars in plates)
    check_pages(1 + len(plates) + math.ceil(count / (INDEX_ROWS * INDEX_COLUMNS)), _SMALLER)
    sections: list[list[Block]] = [[_overview(figure, [bounds for _, bounds, _ in plates])]]
    lines, uncut = [], figure.showing(cells=None)
    for number, (name, bounds, stars) in enumerate(plates, 2):
        sections.append([Heading(name), replace(uncut, bounds=bounds).picture(name, 400, math.inf)])
        lines += [(star.name, f"{_place(campaign, star)}  p. {number}") for star in stars if star.name]
    if lines:
        lines.sort(key=lambda line: (folded(line[0]), line))
        sections.append([Heading("Index"), Index(lines)])
    about = f"{counted(count, 'star')} on {counted(len(plates), 'chart')}. The numbers below are pages."
    about = joined(rules_text(campaign.settings), about)
    handout = Handout("Star atlas", figure.title, about, campaign.settings.name, copy.request.gm, sections)
    return typeset(handout, copy.request.paper, progress)


def _place(campaign: Campaign, star: Star) -> str:
    """Without the sector, which the page tells."""
    return hex_label(campaign, *hexes.hex_at(star.x, star.y)) if campaign.is_hex else address(campaign, star)
