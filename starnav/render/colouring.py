"""The map coloured by a fact: a dot for each star from afar, and from closer its hex or a disc round it."""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from starnav.model import hexes
from starnav.model.finding.groups import MAX_STEPS, Groups, are_grouped
from starnav.render import index
from starnav.render.scene import Scene
from starnav.render.styles import Style, pen, tint
from starnav.render.surface import Surface
from starnav.render.viewport import Bounds

PATCHES_FROM = 16  # pixels to a star
# For the dark chart, then for paper. Few groups take the first colours, which also differ in lightness.
_DISTINCT = {
    True: (
        "#3d9bff",
        "#ffb01f",
        "#2fd67b",
        "#ff5fc8",
        "#f5f5f5",
        "#ff4a3d",
        "#19e3e3",
        "#a07bff",
        "#d6f23c",
        "#b07a4a",
    ),
    False: (
        "#1565d8",
        "#f29900",
        "#0b9e4d",
        "#e03aa6",
        "#23272e",
        "#d81e12",
        "#00b5c2",
        "#7a45e0",
        "#a9bd00",
        "#85501f",
    ),
}
_SCALE = {
    True: ("#7a4de0", "#3d7bff", "#14bfe0", "#2fd67b", "#c4e82e", "#ffb01f", "#ff4a3d"),
    False: ("#5b2bb5", "#1f63e0", "#00aecb", "#17a84f", "#b5c400", "#f29000", "#d81e12"),
}
_OTHERS = {True: "#6b7488", False: "#a9afba"}
_FILL = 0.36  # opacity
_FEW = 300  # so few stars get dots that stand out at any zoom
_QUICKLY_INDEXED = 5000


def colours(style: Style, groups: Groups) -> list[str]:
    """One for each label."""
    count = len(groups.labels)
    zones = {f"{zone.title()} zone": color for zone, color in style.zones.items()}
    if zones.keys() >= set(groups.labels):
        return [zones[label] for label in groups.labels]
    if groups.is_scale:
        return [_SCALE[style.glow][round(n * (MAX_STEPS - 1) / max(count - 1, 1))] for n in range(count)]
    return [*_DISTINCT[style.glow][: count - groups.has_others], *[_OTHERS[style.glow]] * groups.has_others]


def _memberships(scene: Scene, rows: index.Rows) -> index.Rows:
    members = scene.groups.members
    return np.fromiter((members.get(key, 0) for key in scene.stars.ids[rows]), np.intp, len(rows))


def labels_in(scene: Scene, bounds: Bounds | None) -> list[tuple[str, str]]:
    """The groups that have a star within `bounds`, each with its colour."""
    groups = scene.groups
    found = list(zip(groups.labels, colours(scene.style, groups), strict=True))
    if not found or bounds is None:
        return found
    present = int(np.bitwise_or.reduce(_memberships(scene, index.star_rows(scene.stars, bounds)), initial=0))
    return [each for bit, each in enumerate(found) if present >> bit & 1]


@lru_cache(maxsize=64)
def _slices(count: int, radius: float, *, is_hex: bool) -> list[list[QPointF]]:
    """The outline of a hex or a disc about (0, 0), cut into equal runs, clockwise from the top."""
    corners = 6 if is_hex else 48
    points = radius * np.exp(2j * np.pi * np.arange(2 * corners) / corners)
    runs = []
    for number in range(count):
        first, last = (corners * (0.75 + share / count) for share in (number, number + 1))
        steps = [first, *range(math.floor(first) + 1, math.ceil(last)), last]
        runs.append([QPointF(at.real, at.imag) for at in np.interp(steps, range(len(points)), points)])
    return runs


def _draw_patch(surface: Surface, radius: float, colors: list[str]) -> None:
    """A star that is in several groups has a slice for each."""
    painter, rim = surface.painter, min(max(0.1 * radius, 1.5), 2.5)
    runs = _slices(len(colors), radius - rim, is_hex=surface.campaign.is_hex)
    for color, run in zip(colors, runs, strict=True):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(color, _FILL))
        painter.drawPolygon([QPointF(), *run] if len(colors) > 1 else run)
        painter.setPen(pen(color, rim))
        painter.drawPolyline(run)


def draw_sample(painter: QPainter, color: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(color))
    painter.drawRoundedRect(QRectF(-9, -5.5, 18, 11), 2, 2)


def is_slow(scene: Scene) -> bool:
    """Whether its groups need a pass over a large map first."""
    campaign = scene.campaign
    is_large = len(campaign.stars) + len(campaign.entries) > _QUICKLY_INDEXED
    return is_large and not are_grouped(campaign, scene.layers.colour_by)


def paint_patches(surface: Surface) -> None:
    scene = surface.scene
    if not scene.groups.labels or surface.room < PATCHES_FROM:
        return
    radius = hexes.RADIUS * surface.scale if surface.campaign.is_hex else surface.ring + 4
    rows = index.star_rows(scene.stars, surface.near(radius))
    spots: dict[tuple[float, float], int] = defaultdict(int)  # the stars of one hex share it
    for x, y, bits in zip(
        *scene.stars.data[:2, rows].tolist(), _memberships(scene, rows).tolist(), strict=True
    ):
        if bits:
            spots[x, y] |= bits
    palette = colours(surface.style, scene.groups)
    for spot, bits in sorted(spots.items()):
        surface.painter.save()
        surface.painter.translate(surface.view.to_pixel(*spot))
        _draw_patch(surface, radius, [color for bit, color in enumerate(palette) if bits >> bit & 1])
        surface.painter.restore()


def paint_dots(surface: Surface) -> None:
    """Over the stars, which are too small to see a patch round. The rarest group goes on top."""
    scene = surface.scene
    if not scene.groups.labels or surface.room >= PATCHES_FROM:
        return
    size = max(
        surface.room * (0.62 if surface.room > 4 else 1.0),
        6 if len(scene.groups.members) < _FEW else 2 * surface.hair,
    )
    rows = index.star_rows(scene.stars, surface.near(size))
    bits, palette = _memberships(scene, rows), colours(surface.style, scene.groups)
    for bit in scene.groups.commonest_first:
        x, y = scene.stars.data[:2, rows[bits >> bit & 1 > 0]]
        surface.draw_dots(x, y, pen(palette[bit], size))
