"""A map with its title, legend and scale, painted by the chart's own painter."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from starnav.errors import StarnavError
from starnav.export.drawing import saved
from starnav.export.gate import Copy
from starnav.export.handout import Picture, rules_text
from starnav.export.lettering import RULE, Face, box, elided, stamp_gm, width_of, write
from starnav.model import (
    Backdrop,
    Label,
    Lane,
    Place,
    Region,
    Sector,
    Ship,
    Star,
    hexes,
    places,
)
from starnav.model.finding.groups import check_colouring
from starnav.model.lines import one_line
from starnav.model.lookup import find_star
from starnav.model.sight import FROM_ABOVE, Sight
from starnav.model.subsectors import find_subsector, subsector_title
from starnav.render import Bounds, Layers, Viewport, index, paint_scale, paint_scene, seen
from starnav.render.legend import ROW, Key, draw_keys, key_width, legend_keys, paint_sight
from starnav.render.scene import Scene
from starnav.render.styles import STYLES
from starnav.render.viewport import bounds_of, corners

HEX_PIXELS = 64  # at which the chart shows all its detail
MARGIN = 22
_TITLE = 44


def _points(scene: Scene, key: str) -> list[tuple[float, float]]:
    campaign, sight, feature = scene.campaign, scene.sight, scene.campaign.get(key)
    if isinstance(feature, Region | Label | Backdrop | Sector):
        return [sight.project(*corner) for corner in corners(index.feature_bounds(feature))]
    spots: list[Place | Star] = []
    if isinstance(feature, Lane):
        spots = [campaign.stars[feature.a], campaign.stars[feature.b]]
    elif isinstance(feature, Star):
        spots = [feature]
    elif isinstance(feature, Ship) and feature.place:
        spots = [feature.place]
    return [sight.project(at.x, at.y, at.z) for at in spots]


def _sight(copy: Copy) -> Sight:
    sight = copy.request.sight
    if sight != FROM_ABOVE and not seen.has_heights(copy.campaign):
        raise StarnavError("This copy of the map has no heights, so it cannot be turned, tilted or sliced.")
    return sight


def _layers(copy: Copy) -> Layers:
    layers, words = copy.request.layers or Layers(), copy.request.colour_by
    if not words:
        return layers
    check_colouring(copy.campaign, words)
    return replace(layers, colour_by=words)


def scope_cells(copy: Copy) -> frozenset[hexes.Hex] | None:
    """The hexes of a subsector or a jump map. Any other part of the map is a rectangle."""
    campaign, scope = copy.campaign, copy.request.scope
    if scope.around is None:
        return None if scope.subsector is None else frozenset(find_subsector(campaign, scope.subsector).cells)
    if scope.jump is None:
        return None
    if not campaign.is_hex:
        raise StarnavError("A jump map needs a hex map. Give a radius round the star instead.")
    star = find_star(campaign, scope.around)
    return frozenset(hexes.within(hexes.hex_at(star.x, star.y), scope.jump))


def _bare_scene(copy: Copy) -> Scene:
    return Scene(copy.campaign, sight=_sight(copy), cells=scope_cells(copy))


def scope_stars(copy: Copy) -> list[Star]:
    """The stars in the part of the map that was asked for."""
    scene = _bare_scene(copy)
    return scene.stars_at(index.star_rows(scene.stars, scope_bounds(copy)))


def scope_bounds(copy: Copy) -> Bounds:
    """Worked out from the copy, so that not even the edge of a players' map follows a secret."""
    campaign, scope, scene = copy.campaign, copy.request.scope, _bare_scene(copy)
    if scene.cells:
        return scene.extent
    if scope.around is not None:
        star = find_star(campaign, scope.around)
        return bounds_of(_points(scene, star.id), scope.radius + hexes.RADIUS * campaign.is_hex)
    if scope.selection is not None:
        points = [point for key in scope.selection for point in _points(scene, key)]
        if not points:
            raise StarnavError("Nothing that is selected is on this copy of the map.")
        return bounds_of(points, 1)
    whole = scene.extent
    if scope.view:
        # The GM's view is often fitted to the true map, so the empty space in it would say too much.
        left, bottom = map(max, whole[:2], scope.view[:2])
        right, top = map(min, whole[2:], scope.view[2:])
        if left >= right or bottom >= top:
            raise StarnavError("Nothing in view is on this copy of the map.")
        return left, bottom, right, top
    return whole


def scope_title(copy: Copy) -> str:
    campaign, scope = copy.campaign, copy.request.scope
    if scope.around is not None and scope.jump:
        return f"Jump-{scope.jump} from {places.title(campaign, find_star(campaign, scope.around))}"
    if scope.around is None and scope.subsector is not None:
        return subsector_title(campaign, find_subsector(campaign, scope.subsector))
    return campaign.settings.name


@dataclass(frozen=True)
class Figure:
    scene: Scene
    bounds: Bounds
    title: str = ""
    legend: bool = True
    scale: bool = True
    stamped: bool = False  # as the GM's copy

    @staticmethod
    def of(copy: Copy, bounds: Bounds) -> "Figure":
        request = copy.request
        style = STYLES[request.style or ("print" if "paper" in request.kind.uses else "dark")]
        title = scope_title(copy) if request.title is None else request.title
        route = copy.plan.route if copy.plan else None
        scene = Scene(copy.campaign, style, _layers(copy), route, sight=_sight(copy), cells=scope_cells(copy))
        return Figure(scene, bounds, one_line(title), request.legend, request.scale, stamped=request.gm)

    def showing(self, **parts: Any) -> "Figure":
        """With these parts of its scene changed."""
        return replace(self, scene=self.scene.but(**parts))

    @property
    def detail(self) -> float:
        """The pixels per parsec at which every name has room."""
        return HEX_PIXELS / self.scene.spacing

    @property
    def natural_size(self) -> tuple[float, float]:
        """Of the chart alone, in full detail."""
        left, bottom, right, top = self.bounds
        return (right - left) * self.detail + 2 * MARGIN, (top - bottom) * self.detail + 2 * MARGIN

    def height_for(self, width: float) -> float:
        """The height at which the map fills the width, unless it is a very thin one."""
        across, down = self.natural_size
        chart, zoom = width * min(max(down / across, 0.25), 3), _trim_zoom(width)
        keys = self._keys(self._view(width, chart))
        return chart + zoom * (self._title_height + _legend_size(keys, width / zoom, 0)[1])

    @property
    def _title_height(self) -> float:
        return _TITLE if self.title or self.stamped else 0

    def _view(self, width: float, height: float) -> Viewport:
        return Viewport.fitting(self.bounds, width, height, MARGIN)

    def _keys(self, view: Viewport) -> list[Key]:
        return list(legend_keys(self.scene, view.bounds)) if self.legend else []

    def arranged(self, width: float, height: float) -> tuple[Viewport, list[Key], QRectF]:
        """The chart's viewport, and the legend with its place: below or beside, as leaves the larger map."""
        zoom = _trim_zoom(width, height)
        across, down = width / zoom, height / zoom - self._title_height
        choices, keys_in = [], cache(self._keys)
        for beside in (False, True):
            view = self._view(width, zoom * down)
            for _ in range(2):  # the legend lists what is in view, and the view is what the legend leaves
                keys = keys_in(view)
                wide, high = _legend_size(keys, 0, down) if beside else _legend_size(keys, across, 0)
                room = (
                    (max(across - wide, across / 3), down) if beside else (across, max(down - high, down / 3))
                )
                view = self._view(zoom * room[0], zoom * room[1])
            corner = QPointF(room[0], 0) if beside else QPointF(0, room[1])
            choices.append((view, keys, QRectF(corner + QPointF(10, 6), QSizeF(wide - 12, high))))
        return max(choices, key=lambda choice: round(choice[0].scale / choices[0][0].scale, 1))

    def paint(self, painter: QPainter, width: float, height: float) -> None:
        view, keys, area = self.arranged(width, height)
        style, zoom = self.scene.style, _trim_zoom(width, height)
        box(painter, QRectF(0, 0, width, height), fill=style.background)
        with saved(painter):
            painter.translate(0, zoom * self._title_height)
            paint_scene(painter, self.scene, view)
            paint_sight(painter, view, self.scene)
            if self.scale:
                paint_scale(painter, view, style, self.scene.campaign.settings.unit)
            box(painter, view.rect.adjusted(0.4, 0.4, -0.4, -0.4), line=style.border if style.glow else RULE)
        with saved(painter):
            painter.scale(zoom, zoom)
            face, width = Face(21, style.text, bold=True), width / zoom
            room = width - (250 if self.stamped else 24)
            write(painter, 12, 30, elided(self.title, face, room), face)
            rules, small = rules_text(self.scene.campaign.settings), Face(11, style.muted)
            if self.title and width_of(self.title, face) + width_of(rules, small) + 24 < room:
                write(painter, 12 + room, 30, rules, small, 1)
            if self.stamped:
                stamp_gm(painter, width - 12, 13)
            draw_keys(painter, style, keys, area.translated(0, self._title_height))

    def paint_zoomed(self, painter: QPainter, width: float, height: float, zoom: float) -> None:
        """The same area, with symbols and text `zoom` times their usual size."""
        with saved(painter):
            painter.scale(zoom, zoom)
            self.paint(painter, width / zoom, height / zoom)

    def zoom_for(self, width: float, height: float, least: float = 0.6, most: float = 1.0) -> float:
        """Smaller symbols leave room for more names, but only so far as they can still be read."""
        across, down = self.natural_size
        return min(max(min(width / across, height / down), least), most)

    def picture(
        self, description: str, least: float = 280, most: float = 440, most_zoom: float = 0.9
    ) -> Picture:
        """For a handout, whose pages have their own title and GM's mark."""
        bare = replace(self, title="", stamped=False)
        return Picture(
            lambda painter, w, h: bare.paint_zoomed(painter, w, h, bare.zoom_for(w, h, 0.75, most_zoom)),
            description,
            least,
            most,
        )


def _legend_size(keys: list[Key], width: float, height: float) -> tuple[float, float]:
    """With its margins. Given one of the two sizes, it works out the other."""
    if not keys:
        return 0, 0
    if width:
        return width, 10 + ROW * math.ceil(len(keys) / max(1, (width - 12) // key_width(keys)))
    return 12 + key_width(keys) * math.ceil(len(keys) / max(1, (height - 10) // ROW)), height


def _trim_zoom(width: float, height: float = math.inf) -> float:
    """The title and legend grow with a large map."""
    return max(1, min(width / 1200, height / 300))
