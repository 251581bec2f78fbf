"""The map coloured by a fact: a coloured dot from afar, and a disc under each star once there is room."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from starnav.model.finding.groups import MAX_STEPS, Groups
from starnav.render import index
from starnav.render.scene import Scene
from starnav.render.styles import Style, pen, tint
from starnav.render.surface import Surface
from starnav.render.viewport import Bounds

DISCS_FROM = 16  # pixels to a star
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
_FILL, _RIM = 0.3, 0.07  # the disc's opacity, and its rim's share of its width
_TURN = 360 * 16  # in Qt's units of angle


def colours(style: Style, groups: Groups) -> list[str]:
    """One for each label."""
    count = len(groups.labels)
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


def draw_disc(painter: QPainter, box: QRectF, colors: list[str]) -> None:
    """A star that is in several groups has a slice for each."""
    rim = max(_RIM * box.width(), 1.5)
    box, share = box.adjusted(rim / 2, rim / 2, -rim / 2, -rim / 2), _TURN // len(colors)
    for number, color in enumerate(colors):
        painter.setBrush(tint(color, _FILL))
        if len(colors) == 1:
            painter.setPen(pen(color, rim))
            painter.drawEllipse(box)
            continue
        start = _TURN // 4 + number * share
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPie(box, start, share)
        painter.setPen(pen(color, rim, dashes=(1e6, 1)))  # for its flat ends
        painter.drawArc(box, start, share)


def paint_discs(surface: Surface) -> None:
    scene = surface.scene
    if not scene.groups.labels or surface.room < DISCS_FROM:
        return
    size = 0.86 * surface.room if surface.campaign.is_hex else 2 * surface.halo + 2
    rows = index.star_rows(scene.stars, surface.near(size))
    spots: dict[tuple[float, float], int] = defaultdict(int)  # the stars of one hex share a disc
    for x, y, bits in zip(
        *scene.stars.data[:2, rows].tolist(), _memberships(scene, rows).tolist(), strict=True
    ):
        if bits:
            spots[x, y] |= bits
    palette = colours(surface.style, scene.groups)
    for spot, bits in sorted(spots.items()):
        at = surface.view.to_pixel(*spot)
        box = QRectF(at.x() - size / 2, at.y() - size / 2, size, size)
        draw_disc(surface.painter, box, [color for bit, color in enumerate(palette) if bits >> bit & 1])


def paint_dots(surface: Surface) -> None:
    """Over the stars, which are too small to see a disc round. The rarest group goes on top."""
    scene = surface.scene
    if not scene.groups.labels or surface.room >= DISCS_FROM:
        return
    size = max(surface.room * (0.62 if surface.room > 4 else 1.0), 2 * surface.hair)
    rows = index.star_rows(scene.stars, surface.near(size))
    bits, palette = _memberships(scene, rows), colours(surface.style, scene.groups)
    for bit in scene.groups.commonest_first:
        x, y = scene.stars.data[:2, rows[bits >> bit & 1 > 0]]
        surface.draw_dots(x, y, pen(palette[bit], size))
