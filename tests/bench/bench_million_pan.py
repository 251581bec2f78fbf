"""Panning the largest map that starnav takes."""

from msgspec.structs import replace
from PySide6.QtCore import QPointF

from starnav.model import Campaign, hexes
from starnav.render import ensure_gui
from tests.bench.bench_chart import frames, p95, settle, window_on
from tests.bench.harness import Row, sector


def shifted(campaign, mark, columns, rows):
    dx, dy = columns * hexes.COLUMN_STEP, -rows
    for star in campaign.stars.values():
        yield replace(star, id=star.id + mark, x=star.x + dx, y=star.y + dy)
    for lane in campaign.lanes.values():
        yield replace(lane, id=lane.id + mark, a=lane.a + mark, b=lane.b + mark)
    for region in (*campaign.hazards.values(), *campaign.territories.values()):
        polygons = [[tuple((x + dx, y + dy) for x, y in ring) for ring in rings] for rings in region.polygons]
        yield replace(region, id=region.id + mark, polygons=tuple(map(tuple, polygons)))
    for each in campaign.sectors.values():
        yield replace(each, id=each.id + mark, column=each.column + columns, row=each.row + rows)


def million():
    """Four copies of a generated map, side by side, since the generator stops short of so many."""
    part = sector(250_000)
    columns = max(each.column + each.columns - 1 for each in part.sectors.values())
    rows = max(each.row + each.rows - 1 for each in part.sectors.values())
    corners = [(across * (columns + columns % 2), down * rows) for across in (0, 1) for down in (0, 1)]
    copies = (record for n, corner in enumerate(corners) for record in shifted(part, str(n), *corner))
    return Campaign.of([replace(part.settings, active_ship=None), *copies])


def rows():
    ensure_gui()
    with window_on(million()) as window:
        canvas, where = window.canvas, "1,000,000 hex, even"
        whole = canvas.view
        for room in (whole.scale, 1.5, 3, 6, 9, 13, 20, 32, 50, 100, 300):
            canvas.centre_on(whole.x, whole.y, room)
            settle(canvas)
            times = frames(canvas, lambda: canvas.pan(QPointF(-14, 8)), 100)
            yield Row(f"Pan at {room:.3g} px a hex, 95th percentile frame", where, p95(times), 16)
