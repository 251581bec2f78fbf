"""A handout on paper: blocks become strips, and strips fill pages."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from starnav.export.drawing import Drawing, Paint, paper_size, saved
from starnav.export.handout import (
    Block,
    Cell,
    Facts,
    Grid,
    Handout,
    Heading,
    Index,
    Note,
    Picture,
    Signatures,
    Text,
    joined,
)
from starnav.export.lettering import (
    ACCENT,
    CAPTION,
    INK,
    LINE,
    MUTED,
    RULE,
    TINT,
    TONES,
    Face,
    box,
    elided,
    rule,
    stamp_gm,
    width_of,
    wrapped,
    write,
)
from starnav.progress import Progress, unwatched

MARGIN, TOP, BOTTOM = 44, 58, 52
PAD = 5
INDEX_ROWS, INDEX_COLUMNS = 62, 3  # to a page
_STRIP_LINES = 20  # longer text is cut into several strips, so that it can run over a page
# Tried in turn, to get a section on to one page: a zoom, and the share of its height that a picture gives up.
_FITS = ((0.93, 0), (0.86, 0), (0.8, 0.2), (0.75, 0.3))

Line = tuple[str, Face]


class Strip(NamedTuple):
    """A full-width slice that is never split."""

    height: float
    paint: Paint
    keep: bool = False  # on the same page as the next
    header: "Strip | None" = None  # repeated above it at the top of a page


def _lines(texts: Cell, width: float) -> list[Line]:
    return [(line, TONES[tone]) for text, tone in texts for line in wrapped(text, TONES[tone], width)]


def emblem(painter: QPainter, x: float, y: float) -> None:
    """A compass rose."""
    painter.setPen(QPen(QColor(ACCENT), 0.8))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for radius in (16, 13.5):
        painter.drawEllipse(QPointF(x, y), radius, radius)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(ACCENT))
    reaches = enumerate((22, 4, 11, 4) * 4)
    painter.drawPolygon(
        [QPointF(x + r * math.cos(i * math.pi / 8), y + r * math.sin(i * math.pi / 8)) for i, r in reaches]
    )


def _title(handout: Handout, width: float) -> Strip:
    face, left = Face(23, bold=True), 56
    if width_of(handout.title, face) > width - left:
        face = Face(16, bold=True)
    title = elided(handout.title, face, width - left)
    below = _lines([Text(handout.subtitle)], width - left)[:3]
    height = 42 + LINE * max(1, len(below))

    def paint(painter: QPainter) -> None:
        emblem(painter, 22, 25)
        write(painter, left, 24, title, face)
        for number, line in enumerate(below):
            write(painter, left, 43 + LINE * number, *line)

    return Strip(height, paint, keep=True)


def _heading(text: str, width: float) -> Strip:
    face = Face(12, ACCENT, bold=True)
    text = elided(text, face, width)
    return Strip(28, lambda painter: write(painter, 0, 22, text, face), keep=True)


def _facts(block: Facts, width: float) -> Iterator[Strip]:
    across = math.ceil(len(block.facts) / math.ceil(len(block.facts) / 5))  # in even rows
    step, value_face = width / across, Face(13, bold=True)
    for first in range(0, len(block.facts), across):
        tiles = [
            [
                (elided(fact.label.upper(), CAPTION, step - 14), CAPTION),
                *((line, value_face) for line in wrapped(fact.value, value_face, step - 14)[:3]),
                *_lines([Text(fact.detail, "muted")], step - 14)[:3],
            ]
            for fact in block.facts[first : first + across]
        ]
        height = 7 + 14.5 * max(map(len, tiles))

        def paint(painter: QPainter, tiles: list[list[Line]] = tiles, height: float = height) -> None:
            for place, lines in enumerate(tiles):
                box(painter, QRectF(place * step, 3, step - 3 * (place < across - 1), height), fill=TINT)
                for number, line in enumerate(lines):
                    write(painter, place * step + 7, 17 + 14.5 * number, *line)

        yield Strip(height + 3, paint)


class _Slot(NamedTuple):
    left: float
    width: float
    centred: bool = False
    blank: bool = False


def _paint_row(
    slots: Sequence[_Slot], cells: Sequence[Sequence[Line]], pad: float, ruled: float, painter: QPainter
) -> None:
    for slot, lines in zip(slots, cells, strict=True):
        if slot.blank and ruled:
            box(painter, QRectF(slot.left + PAD, 4, slot.width - PAD, ruled - 8), line=MUTED)
        x = slot.left + (slot.width / 2 if slot.centred else PAD)
        for number, line in enumerate(lines):
            write(painter, x, pad + 11 + LINE * number, *line, slot.centred / 2)
    if ruled:
        rule(painter, 0, ruled, slots[-1].left + slots[-1].width)


def _row(slots: Sequence[_Slot], cells: Sequence[Cell], header: Strip | None = None) -> Iterator[Strip]:
    """A row of a table, given its header. Without one, a row that has no rule."""
    lines = [
        _lines(texts, slot.width - (0 if slot.centred else 2 * PAD))
        for slot, texts in zip(slots, cells, strict=True)
    ]
    count, pad = max(map(len, lines)), 3 if header else 1.5
    for first in range(0, count, _STRIP_LINES):
        last = first + _STRIP_LINES >= count
        top = 0 if first else pad
        height = top + LINE * min(_STRIP_LINES, count - first) + pad * last
        part = [each[first : first + _STRIP_LINES] for each in lines]
        yield Strip(
            height, partial(_paint_row, slots, part, top, height if header and last else 0), header=header
        )


def _grid(grid: Grid, width: float) -> Iterator[Strip]:
    unit = width / sum(column.weight for column in grid.columns)
    lefts = accumulate((column.weight * unit for column in grid.columns), initial=0.0)
    slots = [_Slot(x, c.weight * unit, c.centred, c.blank) for x, c in zip(lefts, grid.columns, strict=False)]
    headings = [
        [(line, CAPTION) for line in wrapped(column.heading.upper(), CAPTION, slot.width - PAD)]
        for slot, column in zip(slots, grid.columns, strict=True)
    ]
    height = 6 + LINE * max(map(len, headings))

    def paint(painter: QPainter) -> None:
        _paint_row(slots, headings, 4, 0, painter)
        rule(painter, 0, height, width, INK, 1)

    header = Strip(height, paint, keep=True)
    yield header
    for cells in grid.rows:
        yield from _row(slots, cells, header)


def _index(block: Index, width: float) -> Iterator[Strip]:
    step = (width + 20) / INDEX_COLUMNS

    def paint(lines: Sequence[tuple[str, str]], rows: int, painter: QPainter) -> None:
        for number, (name, reference) in enumerate(lines):
            x, y = number // rows * step, 13 + LINE * (number % rows)
            reference = elided(reference, TONES["muted"], 0.6 * step)
            room = step - 26 - width_of(reference, TONES["muted"])
            write(painter, x, y, elided(name, TONES["plain"], room), TONES["plain"])
            write(painter, x + step - 20, y, reference, TONES["muted"], 1)

    for first in range(0, len(block.lines), INDEX_ROWS * INDEX_COLUMNS):
        lines = block.lines[first : first + INDEX_ROWS * INDEX_COLUMNS]
        rows = math.ceil(len(lines) / INDEX_COLUMNS)
        yield Strip(LINE * INDEX_ROWS, partial(paint, lines, rows))


def _signatures(block: Signatures, width: float, painter: QPainter) -> None:
    step = (width + 24) / len(block.roles)
    for place, role in enumerate(block.roles):
        write(painter, place * step, 30, role.upper(), CAPTION)
        start = width_of(role.upper(), CAPTION) + 6
        rule(painter, place * step + start, 31, step - 24 - start, MUTED)


def _picture(block: Picture, width: float, height: float) -> Strip:
    def paint(painter: QPainter) -> None:
        painter.translate(0, 6)
        with saved(painter):
            block.paint(painter, width, height - 8)

    return Strip(height, paint)


def _strips(block: Block, width: float) -> Iterator[Strip]:
    match block:
        case Heading(text):
            yield _heading(text, width)
        case Facts():
            yield from _facts(block, width)
        case Grid():
            yield from _grid(block, width)
        case Note("", texts):
            yield from _row([_Slot(-PAD, width + 2 * PAD)], [texts])
        case Note(label, texts):
            yield from _row([_Slot(-PAD, 140), _Slot(135, width - 130)], [[Text(label, "strong")], texts])
        case Index():
            yield from _index(block, width)
        case Picture():
            yield _picture(block, width, block.least)
        case Signatures():
            yield Strip(34, partial(_signatures, block, width))


def paginated(strips: Sequence[Strip], height: float) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    used, group = 0.0, []
    for number, strip in enumerate(strips, 1):
        group.append(strip)
        if strip.keep and number < len(strips):
            continue
        if pages[-1] and used + sum(each.height for each in group) > height + 0.01:
            group = [group[0].header, *group] if group[0].header else group
            pages.append([])
            used = 0
        pages[-1] += group
        used += sum(each.height for each in group)
        group = []
    return pages


def _section(
    handout: Handout | None, blocks: Sequence[Block], width: float, height: float, progress: Progress
) -> tuple[float, list[list[Strip]]]:
    """A zoom, and the pages set at it. The section that is given the handout opens with its title."""

    def set_at(zoom: float, squeeze: float) -> tuple[list[Strip], float]:
        strips = [_title(handout, width / zoom)] if handout else []
        pictures = {}
        for block in blocks:
            if isinstance(block, Picture):
                pictures[len(strips)] = block
            for strip in _strips(block, width / zoom):
                progress(0)
                strips.append(strip)
        spare = height / zoom - sum(strip.height for strip in strips)
        give = squeeze * sum(picture.least for picture in pictures.values())
        for place, picture in pictures.items():
            tall = min(picture.most, picture.least + spare / len(pictures))
            strips[place] = _picture(picture, width / zoom, tall if spare + give >= 0 else picture.least)
        return strips, spare + give

    largest = min((block.zoom for block in blocks if isinstance(block, Grid)), default=1)
    full, spare = set_at(largest, 0)
    prose = any(isinstance(block, Grid) and block.prose for block in blocks)  # it may run on, as a book does
    if -0.6 * height < spare < 0 and not prose:
        for zoom, squeeze in (fit for fit in _FITS if fit[0] <= largest):
            strips, spare = set_at(zoom, squeeze)
            if spare >= 0:
                return zoom, [strips]
    return largest, paginated(full, height / largest)


def paint_frame(painter: QPainter, handout: Handout, paper: str, number: int, count: int) -> None:
    """A page's head and foot."""
    width, height = paper_size(paper)
    inner, face, small = width - 2 * MARGIN, Face(10, ACCENT, bold=True), Face(9, MUTED)
    write(painter, MARGIN, 44, elided(handout.kind.upper(), face, inner / 2 - 10), face)
    if handout.gm:
        stamp_gm(painter, width - MARGIN, 29)
    else:
        write(painter, width - MARGIN, 44, elided(handout.campaign, face, inner / 2), face, 1)
    rule(painter, MARGIN, 50, inner, ACCENT, 1.6)
    rule(painter, MARGIN, height - 44, inner, RULE)
    footer = joined(*dict.fromkeys([handout.title, handout.campaign]))
    write(painter, MARGIN, height - 32, elided(footer, small, inner - 120), small)
    write(painter, width - MARGIN, height - 32, f"Page {number} of {count}", small, 1)


def typeset(handout: Handout, paper: str, progress: Progress = unwatched) -> Drawing:
    width, height = paper_size(paper)
    inner = width - 2 * MARGIN
    pages: list[tuple[float, list[Strip]]] = []
    for blocks in handout.sections:
        zoom, filled = _section(None if pages else handout, blocks, inner, height - TOP - BOTTOM, progress)
        pages += [(zoom, strips) for strips in filled]

    def paint(number: int, painter: QPainter) -> None:
        paint_frame(painter, handout, paper, number + 1, len(pages))
        zoom, strips = pages[number]
        painter.translate(MARGIN, TOP)
        painter.scale(zoom, zoom)
        for strip in strips:
            with saved(painter):
                strip.paint(painter)
            painter.translate(0, strip.height)

    painted = [partial(paint, number) for number in range(len(pages))]
    return Drawing(f"{handout.kind}: {handout.title}", width, height, painted, paper, handout)
