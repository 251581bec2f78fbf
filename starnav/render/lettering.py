"""Finding room for text. A tag that has its place keeps it, so nothing flickers as the map pans."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from starnav.model import hexes
from starnav.render import index, star_tags, stars, symbols, tags
from starnav.render.styles import pen, tint
from starnav.render.surface import NAMES_FROM, Surface, Zoom
from starnav.render.tags import Tag, Wish
from starnav.render.text import draw_centred, draw_text, ems
from starnav.render.viewport import Bounds, overlap, padded, to_pixels

_CELL = 96
_HALF = 0.500001  # off any tie, which two tiles might round differently
_OVER_ROUTE = 0.95  # what it costs to cover a leg, in stars hidden
# In order of their claim on the room, each with the pixels that it looks beyond what is being painted.
_SOURCES = (
    (star_tags.world_codes, 90),
    (tags.reserved, 2 * tags.REACH),
    (tags.route_letters, tags.REACH),
    (star_tags.stop_names, tags.REACH),
    (star_tags.ship_stars, tags.REACH),
    (star_tags.world_names, 140),
    (tags.ship_names, tags.REACH),
    (star_tags.landmark_names, tags.REACH),
    (tags.hazard_names, 140),
    (tags.leg_risks, 90),
    (tags.sector_names, 40),
    (tags.territory_names, 100),
    (star_tags.star_names, 2),
)


class Placed(NamedTuple):
    x: float  # what it names, in map pixels
    y: float
    box: Bounds  # left, top, right, bottom
    tag: Tag | None
    leader: bool = False

    @property
    def cover(self) -> Bounds:
        """With its leader."""
        left, top, right, bottom = self.box
        x, y = (self.x, self.y) if self.leader else (left, top)
        return min(left, x) - 1, min(top, y) - 1, max(right, x) + 1, max(bottom, y) + 1


def _cells(box: Bounds) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = box
    columns = range(int(left // _CELL), int(right // _CELL) + 1)
    return product(columns, range(int(top // _CELL), int(bottom // _CELL) + 1))


class Lettering:
    """The tags of one scene at one zoom, placed as they are first needed."""

    def __init__(self, zoom: Zoom) -> None:
        self.zoom = zoom
        self._frame = zoom.frame and to_pixels(zoom.frame, zoom.scale)
        self.placed: dict[Any, Placed] = {}  # with an empty box where there was no room
        self._grid: dict[tuple[int, int], list[Placed]] = defaultdict(list)

    def taken(self, box: Bounds) -> bool:
        left, top, right, bottom = box
        for cell in _cells(box):
            for item in self._grid.get(cell, ()):
                other = item.box
                if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                    return True
        return False

    def placing(self, bounds: Bounds) -> Iterator[list[Placed]]:
        """Settles every tag that could touch `bounds`, in parsecs. Each step gives those that it placed."""
        for find, more in _SOURCES:
            wishes = list(find(self.zoom, padded(bounds, more / self.zoom.scale), self.placed))
            if not wishes:
                continue
            yield []
            if cells := self.zoom.scene.cells:
                scale = self.zoom.scale
                wishes = [wish for wish in wishes if hexes.hex_at(wish.x / scale, -wish.y / scale) in cells]
            if self._frame:  # text for what lies off the page would only be refused
                page = padded(self._frame, tags.OFF_PAGE)
                wishes = [
                    w for w in wishes if overlap(page, (w.x, w.y) * 2) or any(not tag for tag, _ in w.choices)
                ]
            self._grant_all(wishes)
            refused = [wish for wish in wishes if wish.more and not self.placed[wish.key].tag]
            for wish in refused:
                del self.placed[wish.key]
            self._grant_all([wish._replace(choices=wish.more()) for wish in refused if wish.more])
            yield [self.placed[wish.key] for wish in wishes]

    def _grant_all(self, wishes: list[Wish]) -> None:
        if not wishes:
            return
        if self._frame:
            wishes = [self._framed(wish, self._frame) for wish in wishes]
        boxes, start = np.reshape([box for wish in wishes for _, box in wish.choices], (-1, 4)), 0
        hidden = (
            (self._stars_under(boxes) + _OVER_ROUTE * self._over_route(boxes)).tolist() if len(boxes) else []
        )
        for wish in wishes:
            self._grant(wish, hidden[start : start + len(wish.choices)])
            start += len(wish.choices)

    @staticmethod
    def _framed(wish: Wish, frame: Bounds) -> Wish:
        left, top, right, bottom = frame
        kept = [
            (tag, box)
            for tag, box in wish.choices
            if not tag or (box[0] >= left and box[1] >= top and box[2] <= right and box[3] <= bottom)
        ]
        return wish if len(kept) == len(wish.choices) else wish._replace(choices=kept)

    def _stars_under(self, boxes: index.Floats) -> index.Rows:
        """How many stars each box would hide."""
        zoom = self.zoom
        if zoom.room < NAMES_FROM:
            return np.zeros(len(boxes), np.intp)
        left, top, right, bottom = (boxes + np.array([-1, -1, 1, 1]) * zoom.radius).T
        area = np.array([left.min(), -bottom.max(), right.max(), -top.min()]) / zoom.scale
        found = stars.spots(zoom, padded(tuple(area.tolist()), stars.fan_reach(zoom) / zoom.scale))
        found = stars.distinct(zoom, found)
        order = np.argsort(found.y)[::-1]
        x, y = found.x[order] * zoom.scale, -found.y[order] * zoom.scale
        first = np.searchsorted(y, top)
        counts = np.searchsorted(y, bottom) - first
        box = np.repeat(np.arange(len(boxes)), counts)
        level = x[np.arange(len(box)) + np.repeat(first - counts.cumsum() + counts, counts)]
        return np.bincount(box[(level > left[box]) & (level < right[box])], minlength=len(boxes))

    def _over_route(self, boxes: index.Floats) -> Any:
        """Whether a leg runs through each box."""
        lines, scale = self.zoom.scene.leg_lines, self.zoom.scale
        crossed = np.zeros(len(boxes), bool)
        if not lines.segments or self.zoom.room < NAMES_FROM:
            return crossed
        sides = np.array(to_pixels(boxes.T, 1 / scale))
        area = (*sides[:2].min(axis=1), *sides[2:].max(axis=1))
        for leg in index.touching(lines.boxes, area):
            ax, ay, bx, by = lines.ends[:, leg]
            near = index.touching(sides, tuple(lines.boxes[:, leg]))
            left, bottom, right, top = sides[:, near]
            off = (left + right - 2 * ax) * (by - ay) - (bottom + top - 2 * ay) * (bx - ax)
            crossed[near[abs(off) < (right - left) * abs(by - ay) + (top - bottom) * abs(bx - ax)]] = True
        return crossed

    def _grant(self, wish: Wish, hidden: list[float]) -> None:
        if wish.key in self.placed:
            return
        for at in sorted(range(len(hidden)), key=lambda at: hidden[at] + at * wish.reluctance):
            tag, box = wish.choices[at]
            if not tag or ((wish.insist or hidden[at] < 1 or tag.alpha < 1) and not self.taken(box)):
                near = not wish.leader or overlap(padded(box, wish.leader), (wish.x, wish.y) * 2)
                item = self.placed[wish.key] = Placed(wish.x, wish.y, box, tag, not near)
                for cell in _cells(item.cover):
                    self._grid[cell].append(item)
                return
        self.placed[wish.key] = Placed(wish.x, wish.y, (wish.x, wish.y) * 2, None)

    def forget(self, boxes: index.Floats) -> list[Placed]:
        """Take out the tags that touch any of these boxes or name something in one, to be placed again."""
        (left, top), (right, bottom) = boxes[:2].min(axis=1).tolist(), boxes[2:].max(axis=1).tolist()
        near = [
            key
            for key, (x, y, box, _, _) in self.placed.items()
            if (x > left or box[2] > left)
            and (x < right or box[0] < right)
            and (y > top or box[3] > top)
            and (y < bottom or box[1] < bottom)
        ]
        spans = np.reshape([self.placed[key]._replace(leader=True).cover for key in near], (-1, 4)).T
        hit = {row for box in boxes.T.tolist() for row in index.touching(spans, box).tolist()}
        return self._remove([near[row] for row in hit])

    def keep_only(self, box: Bounds) -> None:
        self._remove([key for key, item in self.placed.items() if not overlap(item.box, box)])

    def _remove(self, keys: list[Any]) -> list[Placed]:
        gone = [self.placed.pop(key) for key in keys]
        for item in gone:
            for cell in _cells(item.cover):
                if item in self._grid.get(cell, ()):
                    self._grid[cell].remove(item)
        return gone

    def within(self, bounds: Bounds) -> list[Placed]:
        area = to_pixels(bounds, self.zoom.scale)
        found = {item.box: item for cell in _cells(area) for item in self._grid.get(cell, ()) if item.tag}
        return [found[box] for box in sorted(found) if overlap(found[box].cover, area)]


def paint_tags(surface: Surface, items: list[Placed]) -> None:
    painter, style, (across, down) = surface.painter, surface.style, surface.view.project(0, 0)
    steps = surface.density if surface.raster else 2  # whole pixels make a sharp frame
    # Plates of one size are the same few bytes in a PDF, but only if they have a pen. This one is not seen.
    rim = symbols.NO_PEN if surface.raster or style.glow else pen(style.background, 0.1)
    place = painter.transform()
    for item in items:
        tag, (left, top, right, bottom) = item.tag, item.box
        assert tag
        edges = left + across, top + down, right + across, bottom + down
        x0, y0, x1, y1 = (math.floor(edge * steps + _HALF) / steps for edge in edges)
        if item.leader:
            near = QPointF(min(max(item.x, left), right), min(max(item.y, top), bottom))
            line = QLineF(near, QPointF(item.x, item.y)).translated(across, down)
            line.setLength(max(line.length() - surface.ring, 1))
            painter.setPen(pen(tag.color, 1))
            painter.drawLine(line)
        if tag.alpha == 1:
            # A plate keeps lines and patterns from running through the letters.
            painter.setPen(surface.fit(pen(tag.color, 1, 0.6)) if tag.chip else rim)
            painter.setBrush(tint(style.background, 0.85 if tag.chip or tag.bold or not style.glow else 0.68))
            painter.translate(x0, y0)
            painter.drawRoundedRect(QRectF(0.5, 0.5, x1 - x0 - 1, y1 - y0 - 1), 4, 4)
            painter.setTransform(place)
        x = (x0 + x1 - tag.line_width) / 2
        y = (y0 + y1) / 2 - ((tag.small + 1) / 2 if tag.below else 0)
        draw_text(painter, x, y, tag.text, tag.size, tint(tag.color, tag.alpha), bold=tag.bold)
        if tag.note:
            x += ems(tag.text, bold=tag.bold) * tag.size
            draw_text(painter, x, y + 1, tag.note, tag.small, tint(style.muted))
        if tag.below:
            centre = QPointF((x0 + x1) / 2, y1 - tag.small / 2 - 1)
            draw_centred(painter, centre, tag.below, tag.small, tint(style.muted))
