"""The chart, layer upon layer."""

from collections.abc import Iterator, Sequence
from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath

from starnav.model import Campaign, Route
from starnav.progress import paced
from starnav.render import colouring, ground, lanes, lines, regions, stalks, stars
from starnav.render.lettering import Lettering, paint_tags
from starnav.render.scene import EVERY_LAYER, Layers, Scene, Trail
from starnav.render.signposts import Letters
from starnav.render.styles import DARK, Style, pen, tint
from starnav.render.surface import Surface
from starnav.render.viewport import Viewport


def paint_chart(
    painter: QPainter,
    campaign: Campaign,
    viewport: Viewport,
    style: Style = DARK,
    layers: Layers = EVERY_LAYER,
    route: Route | None = None,
    others: Sequence[Route] = (),
    trail: Trail = (),
    *,
    letters: Letters = (),
) -> None:
    paint_scene(painter, Scene(campaign, style, layers, route, others, trail, letters=letters), viewport)


def paint_scene(painter: QPainter, scene: Scene, viewport: Viewport) -> None:
    """Fill `viewport.rect` with the map, under the painter's transform and clip.

    Text and symbols are sized in the viewport's pixels. They go in the same places whatever the clip,
    so the pages of a poster match.
    """
    part = viewport.rect & painter.clipBoundingRect() if painter.hasClipping() else viewport.rect
    if part.isEmpty():
        return
    painter.save()
    painter.setClipRect(viewport.rect, Qt.ClipOperation.IntersectClip)
    bounds = *viewport.to_map(part.bottomLeft()), *viewport.to_map(part.topRight())
    surface = Surface(painter, scene, viewport, bounds)
    lettering = Lettering(surface)
    for _ in paced(chain(lettering.placing(viewport.bounds), painting(surface, lettering)), 1):
        pass
    painter.restore()


def _outline(surface: Surface) -> QPainterPath:
    from starnav.model.geometry import hex_area, polygons_of

    return surface.view.transform.map(regions.region_path(polygons_of(hex_area(surface.scene.cells or ()))))


def _cut_down(surface: Surface) -> None:
    surface.clip(_outline(surface))


def _paint_edge(surface: Surface) -> None:
    """It ends the cut, so that a long name can hang over."""
    surface.unclip()
    surface.painter.strokePath(_outline(surface), pen(surface.style.border, 1.6))


def painting(surface: Surface, lettering: Lettering) -> Iterator[None]:
    """Paints a layer, or part of one, at each step, so that the screen can spread the work over frames."""
    layers = surface.layers
    surface.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    surface.painter.fillRect(surface.view.rect, tint(surface.style.background))
    tags, cells = lettering.within(surface.part), bool(surface.scene.cells)

    for on, paint in (
        (cells, _cut_down),
        (layers.backdrop, ground.paint_backdrops),
        (True, stars.paint_shading),
        (layers.grid, ground.paint_grid),
        (layers.sectors and not cells, ground.paint_sectors),
        (layers.territories, regions.paint_territories),
        (True, regions.paint_hazards),
        (True, stars.paint_watch_ranges),
        (layers.colour_by, colouring.paint_patches),
        (layers.lanes, lanes.paint_lanes),
        (layers.hex_numbers, lambda surface: ground.paint_hex_numbers(surface, lettering.taken)),
        (layers.labels, ground.paint_labels),
        (True, stalks.paint_stalks),
        (True, lines.paint_trail),
        (True, lines.paint_routes),
        (True, stars.paint_stars),
        (layers.colour_by, colouring.paint_dots),
        (True, lines.paint_stops),
        (cells, _paint_edge),
        (True, lambda surface: paint_tags(surface, tags)),
        (True, lines.paint_ships),
    ):
        if on:
            yield from paint(surface) or ()
            yield None
