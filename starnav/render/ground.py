"""What lies under everything else: backdrops, the grid, sectors, and the GM's own labels."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from starnav.model import Sector, hexes
from starnav.model.places import hex_number
from starnav.model.subsectors import COLUMNS, ROWS
from starnav.model.units import in_parsecs, in_unit
from starnav.render import index, symbols
from starnav.render.styles import pen, tint
from starnav.render.surface import GRID_FROM, HEX_NUMBERS_FROM, Surface
from starnav.render.text import draw_centred, draw_figures, ems
from starnav.render.viewport import Bounds, common, overlap, to_pixels


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20... (or of 0.1, 0.2...) that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


@lru_cache(12)
def picture(data: bytes, halvings: int) -> QImage:
    """Qt samples only four pixels as it draws, so a picture seen from afar is halved first."""
    if not halvings:
        return QImage.fromData(data)
    larger = picture(data, halvings - 1)
    return larger.scaledToWidth(max(larger.width() // 2, 1), Qt.TransformationMode.SmoothTransformation)


def paint_backdrops(surface: Surface) -> None:
    turned, near = surface.scene.sight.turned, surface.projection.on_plane(surface.near(6))
    for backdrop in index.boxed_in(surface.campaign.backdrops, near):
        image, box = picture(backdrop.image, 0), surface.view.to_rect(index.feature_bounds(backdrop))
        if surface.raster and (excess := image.width() / (box.width() * surface.density)) >= 2:
            image = picture(backdrop.image, min(int(math.log2(excess)), 8))
        surface.painter.save()
        surface.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if turned:
            turn = surface.view.transform.inverted()[0] * surface.projection.transform
            surface.painter.setTransform(turn, combine=True)
        opacity = surface.painter.opacity()
        surface.painter.setOpacity(backdrop.opacity * opacity)
        surface.painter.drawImage(box, image)
        surface.painter.setOpacity(opacity)
        if backdrop.id in surface.scene.selection:
            symbols.draw_brackets(surface.painter, box, surface.style.selection)
        surface.painter.restore()


def _cells(bounds: Bounds) -> tuple[range, range]:
    """The columns and rows of the hexes that may touch `bounds`."""
    left, bottom, right, top = bounds
    columns = range(math.floor(left / hexes.COLUMN_STEP) + 1, math.ceil(right / hexes.COLUMN_STEP) + 2)
    return columns, range(math.floor(-top), math.ceil(-bottom) + 2)


@lru_cache(64)
def _column_path(scale: float, rows: int) -> QPainterPath:
    """As `_column`, in a third fewer points. For a PDF, which is mostly grid."""
    sides, flats = _column(scale, rows)
    path = QPainterPath()
    path.addPolygon([sides[0].p2(), *(end for side in sides[1::2] for end in (side.p1(), side.p2()))])
    for flat in flats:
        path.addPolygon([flat.p1(), flat.p2()])
    return path


@lru_cache(64)
def _column(scale: float, rows: int) -> tuple[list[QLineF], list[QLineF]]:
    """The left sides and the flat edges of a column of hexes, from the centre of the first."""
    half, wide = scale / 2, scale * hexes.RADIUS
    sides = [QLineF(-wide, r * scale, -wide / 2, r * scale + d) for r in range(rows) for d in (-half, half)]
    return sides, [QLineF(-wide / 2, r * scale - half, wide / 2, r * scale - half) for r in range(rows + 1)]


def _hexes(surface: Surface, columns: range, rows: range, alpha: float) -> None:
    if not columns or not rows:
        return
    painter, (sides, flats) = surface.painter, _column(surface.scale, len(rows))
    painter.setPen(surface.hairline(surface.style.grid, alpha))
    for column in columns:
        painter.save()
        painter.translate(surface.view.to_pixel(*hexes.centre(column, rows[0])))
        if surface.raster:
            painter.drawLines(sides + flats)
        else:
            painter.strokePath(_column_path(surface.scale, len(rows)), painter.pen())
        # The next column draws this one's right sides, but for the end at which it is shorter.
        painter.scale(-1, 1)
        painter.drawLines(sides if column == columns[-1] else sides[:1] if column % 2 else sides[-1:])
        painter.restore()


def paint_grid(surface: Surface) -> None:
    if not surface.campaign.is_hex:
        _squares(surface)
    elif surface.room >= GRID_FROM:
        columns, rows = _cells(surface.near(surface.scale / 2))
        alpha = min(0.08 + (surface.room - GRID_FROM) / 110, 0.3) * (1 if surface.style.glow else 1.25)
        blocks = [(across, down) for _, across, down in _sector_cells(surface, columns, rows)]
        covered = sum(len(a) * len(d) for a, d in blocks) == len(columns) * len(rows)
        if covered or surface.scene.cells or not surface.campaign.sectors:
            blocks = [(columns, rows)]
        elif surface.style.glow:  # fainter beyond the sectors, where paper stays blank
            _hexes(surface, columns, rows, alpha * 0.36)
            alpha *= 0.64 / (1 - alpha * 0.36)  # the two coats make one of the full strength
        for across, down in blocks:
            _hexes(surface, across, down, alpha)


def _sector_cells(surface: Surface, columns: range, rows: range) -> Iterator[tuple[Sector, range, range]]:
    for s in index.boxed_in(surface.campaign.sectors, surface.near(3 * surface.scale)):
        across = range(max(columns.start, s.column), min(columns.stop, s.column + s.columns))
        yield s, across, range(max(rows.start, s.row), min(rows.stop, s.row + s.rows))


def _squares(surface: Surface) -> None:
    unit = surface.campaign.settings.unit
    step = in_parsecs(round_step(in_unit(60 / surface.scale, unit)), unit)
    left, bottom, right, top = surface.projection.on_plane(surface.near(2))
    for low, high, upright in ((left, right, True), (bottom, top, False)):
        for count in range(math.ceil(low / step), math.floor(high / step) + 1):
            at = count * step
            ends = ((at, bottom), (at, top)) if upright else ((left, at), (right, at))
            surface.painter.setPen(surface.hairline(surface.style.grid, 0.15 if count % 5 else 0.32))
            surface.painter.drawLine(*(surface.projection.to_pixel(*end) for end in ends))


def block(column: int, row: int, columns: int, rows: int) -> Bounds:
    """The straight lines round a block of hexes, which run through the middle of its jagged edge."""
    left, top = (column - 1.5) * hexes.COLUMN_STEP, 1.25 - row
    return left, top - rows, left + columns * hexes.COLUMN_STEP, top


def sector_block(sector: Sector) -> Bounds:
    return block(sector.column, sector.row, sector.columns, sector.rows)


def subsectors(sector: Sector, bounds: Bounds) -> Iterator[tuple[str, Bounds]]:
    """The name and the block of each that touches `bounds`."""
    columns, rows = _cells(bounds)
    wide, high = -(-sector.columns // COLUMNS), -(-sector.rows // ROWS)

    def span(cells: range, first: int, size: int, count: int) -> range:
        return range(max((cells.start - first) // size, 0), min((cells.stop - first) // size + 1, count))

    for down in span(rows, sector.row, ROWS, high):
        for across in span(columns, sector.column, COLUMNS, wide):
            at = down * wide + across
            corner = sector.column + across * COLUMNS, sector.row + down * ROWS
            box = common(block(*corner, COLUMNS, ROWS), sector_block(sector))
            yield sector.subsectors[at] if at < len(sector.subsectors) else "", box


def paint_sectors(surface: Surface) -> None:
    for sector in index.boxed_in(surface.scene.sectors, surface.near(3)):
        whole, inner = sector_block(sector), []
        divided = sector.subsectors or (sector.columns >= 2 * COLUMNS and sector.rows >= ROWS)
        for _, bounds in subsectors(sector, surface.near(2)) if divided and surface.room >= 3.5 else ():
            box = surface.view.to_rect(bounds)
            if bounds[0] > whole[0] + 0.1:
                inner.append(QLineF(box.topLeft(), box.bottomLeft()))
            if bounds[3] < whole[3] - 0.1:
                inner.append(QLineF(box.topLeft(), box.topRight()))
        surface.painter.setPen(surface.hairline(surface.style.border, min(0.15 + surface.room / 60, 0.45)))
        surface.painter.drawLines(inner)
        # A lone subsector's jagged edge shows its limits better than a line through it would.
        lone = len(surface.campaign.sectors) == 1 and surface.layers.grid and surface.room >= 2 * GRID_FROM
        if not lone:
            surface.painter.setPen(surface.hairline(surface.style.border, min(0.25 + surface.room / 25, 0.8)))
            surface.painter.setBrush(symbols.NO_BRUSH)
            surface.painter.drawRect(surface.view.to_rect(whole))


def _hexes_of_worlds(surface: Surface) -> set[hexes.Hex]:
    scene = surface.scene
    if not scene.has_worlds:
        return set()
    rows = index.star_rows(scene.stars, surface.near(surface.scale))
    return {hexes.hex_at(x, y) for x, y in scene.stars.data[:2, rows[scene.worlds_at(rows) > 0]].T.tolist()}


def _numbered_hexes(surface: Surface) -> Iterator[tuple[hexes.Hex, str]]:
    (columns, rows), cut = _cells(surface.part), surface.scene.cells
    blocks = [
        (s.first_label - s.column, s.first_label - s.row, across, down)
        for s, across, down in _sector_cells(surface, columns, rows)
    ]
    for dx, dy, across, down in blocks if surface.campaign.sectors else [(0, 0, columns, rows)]:
        for cell in product(across, down):
            if not cut or cell in cut:
                yield cell, hex_number(cell[0] + dx, cell[1] + dy)


def paint_hex_numbers(surface: Surface, taken: Callable[[Bounds], bool]) -> None:
    """A number gives way to any other text. `taken` is given a box in map pixels."""
    if not surface.campaign.is_hex or surface.room < HEX_NUMBERS_FROM:
        return
    painter, style, scale = surface.painter, surface.style, surface.scale
    size, of_worlds = min(round(5.2 + surface.room / 24), 13), _hexes_of_worlds(surface)
    lift, high = scale / 2 - 0.62 * size - scale / 40, 0.4 * size
    page, (across, down) = to_pixels(surface.near(2), scale), surface.view.project(0, 0)
    numbers = []
    for cell, text in _numbered_hexes(surface):
        (x, y), half = hexes.centre(*cell), ems(text) * size / 2
        x, y = x * scale, -y * scale - lift
        if overlap(box := (x - half, y - high, x + half, y + high), page) and not taken(box):
            numbers.append((x - half + across, y + down, text))
            if cell in of_worlds:  # a lane must not strike out a number that is looked up
                plate = QRectF(box[0] + across, box[1] + down, 2 * half, 2 * high)
                painter.fillRect(plate, tint(style.background, 0.85))
    alpha = (0.62 if style.glow else 0.8) + 0.2 * surface.scene.has_worlds
    draw_figures(painter, numbers, size, tint(style.muted, alpha))


LABELS_FROM = 4  # pixels high


def paint_labels(surface: Surface) -> None:
    style = surface.style
    for label in index.boxed_in(surface.scene.labels, surface.near(8)):
        size, box = label.size * surface.scale, surface.view.to_rect(index.feature_bounds(label))
        if size >= LABELS_FROM:
            color = style.secret if label.secret else style.legible(label.color or style.muted)
            for at, line in enumerate(label.name.splitlines()):
                centre = QPointF(box.center().x(), box.top() + (at + 0.5) * size * index.LINE_HEIGHT)
                draw_centred(surface.painter, centre, line, size, tint(color, 0.9))
            if label.secret:
                surface.painter.setPen(pen(style.secret, 1, dashes=(4, 3)))
                surface.painter.drawLine(box.bottomLeft(), box.bottomRight())
        if label.id in surface.scene.selection:
            symbols.draw_brackets(surface.painter, box.adjusted(-3, -3, 3, 3), style.selection)
