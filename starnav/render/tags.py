"""The text that the chart would like to show, and the spots where each piece could go.

Positions here are map pixels: parsecs times the scale, with y down. They do not change in a pan.
"""

import math
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF

from starnav.model import Hazard
from starnav.model.chart import HAZARD_NAMES
from starnav.model.words import chance, signed
from starnav.render import ground, index, lines, regions
from starnav.render.styles import risk_band
from starnav.render.surface import NAMES_FROM, Zoom
from starnav.render.text import ems, shortened
from starnav.render.viewport import Bounds, bounds_of, overlap, padded
from starnav.render.ways import is_idle
from starnav.rules import Book

MAX_EMS = 13  # of a name
REACH = 330  # no tag lies further than this from what it names
OFF_PAGE = 12  # what lies further outside a frame has no tag
EFFECT_NAMES = {"nebula": "Nebula", "null_field": "Null field", "impassable": "Impassable"}


class Tag(NamedTuple):
    text: str
    size: int
    color: str
    bold: bool = False
    note: str = ""  # smaller, after the text
    below: str = ""  # smaller, under it
    chip: bool = False  # framed
    alpha: float = 1.0  # under 1, it is part of the ground, and stars may lie over it

    @property
    def small(self) -> int:
        return max(self.size - 3, 8)

    @property
    def line_width(self) -> float:
        return ems(self.text, bold=self.bold) * self.size + (ems(self.note) * self.small if self.note else 0)

    def halves(self) -> tuple[float, float]:
        width, height = self.line_width, self.size + 2.0
        if self.below:
            width, height = max(width, ems(self.below) * self.small), height + self.small + 1
        return (width / 2 + 5, height / 2 + 2) if self.chip else (width / 2 + 2, height / 2)


Choice = tuple[Tag | None, Bounds]


class Wish(NamedTuple):
    key: Any
    x: float  # what it names
    y: float
    choices: list[Choice]  # the best first; a choice with no tag just keeps its box clear
    insist: bool = False  # it may hide a star rather than go unshown
    leader: float = 0.0  # a tag further off than this gets a line to what it names
    reluctance: float = 0.02  # what each step down the choices costs, in stars hidden
    more: Callable[[], list[Choice]] | None = None  # worked out only if none of the first has room


BELOW, ABOVE, RIGHT, LEFT = (0, 1), (0, -1), (1, 0), (-1, 0)
SIDES = BELOW, RIGHT, ABOVE, LEFT, (1, 1), (1, -1), (-1, -1), (-1, 1)


def beside(tag: Tag, x: float, y: float, gap: float, sides: Any) -> list[Choice]:
    wide, high = tag.halves()
    choices: list[Choice] = []
    for dx, dy in sides:
        cx, cy = x + dx * (gap * (0.85 if dy else 1) + wide), y + dy * (gap * (0.85 if dx else 1) + high)
        choices.append((tag, (cx - wide, cy - high, cx + wide, cy + high)))
    return choices


def centred(tag: Tag, x: float, y: float) -> Choice:
    return tag, padded((x, y, x, y), *tag.halves())


def centred_at(tag: Tag, spots: Iterable[tuple[float, float]]) -> list[Choice]:
    wide, high = tag.halves()
    return [(tag, (x - wide, y - high, x + wide, y + high)) for x, y in spots]


def insisting(key: Any, tag: Tag, x: float, y: float, gap: float, sides: Any) -> Wish:
    choices = [choice for more in (0, 15, 32, 52) for choice in beside(tag, x, y, gap + more, sides)]
    return Wish(key, x, y, choices, insist=True, leader=gap + 6, reluctance=2.5 / len(sides))


def leg_risks(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    scene = zoom.scene
    for row in index.touching(scene.leg_lines.boxes, bounds).tolist() if scene.legs else ():
        leg, (ax, ay, bx, by) = scene.legs[row], scene.leg_lines.ends[:, row] * zoom.scale
        length, key = math.hypot(bx - ax, by - ay), ("leg", ax, ay, bx, by)
        if key not in done and length > 2 * zoom.halo + 50 and leg.mishap >= 1e-6:
            tag = Tag(
                chance(leg.mishap), 9 + (zoom.room >= 64), scene.style.risks[risk_band(leg.mishap)], bold=True
            )
            (wide, high), x, y = tag.halves(), (ax + bx) / 2, -(ay + by) / 2
            dx, dy = (by - ay) / length, (bx - ax) / length
            off = lines.leg_width(zoom.room) + 4 + abs(dx) * wide + abs(dy) * high
            yield Wish(
                key, x, y, [centred(tag, x + side * dx * off, y + side * dy * off) for side in (-1, 1)]
            )


def route_letters(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """Each sits on its leg, as a road's number does."""
    for post in zoom.scene.signposts:
        ax, ay, bx, by = (end * zoom.scale for end in post.ends)
        length, (x, y) = math.hypot(bx - ax, by - ay), ((ax + bx) / 2, -(ay + by) / 2)
        if (
            post in done
            or not (post.needed or length > 60)
            or not overlap(bounds, bounds_of([post.ends[:2], post.ends[2:]]))
        ):
            continue
        tag = Tag(
            " ".join(post.letters), 14 if post.needed else 11, zoom.scene.style.text, bold=True, chip=True
        )
        # Not so far along a long leg that it strays out of reach of what it names.
        shifts = [share * min(1, 200 / max(length, 1)) for share in (0, -0.14, 0.14, -0.28, 0.28)]
        choices = [centred(tag, x + shift * (bx - ax), y - shift * (by - ay)) for shift in shifts]
        if post.needed:
            choices += insisting(post, tag, x, y, 12, SIDES).choices
        yield Wish(post, x, y, choices, insist=post.needed, leader=0 if length > 60 else 10, reluctance=1)


def reserved(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """The room taken by ships, stops and the GM's labels, which stay where they are."""
    scene, scale, size = zoom.scene, zoom.scale, lines.ship_size(zoom.radius)
    for label in index.boxed_in(scene.layers.labels and scene.labels, bounds):
        if label.id not in done and ground.LABELS_FROM <= label.size * scale <= 90:
            left, bottom, right, top = (edge * scale for edge in index.feature_bounds(label))
            yield Wish(label.id, label.x * scale, -label.y * scale, [(None, (left, -top, right, -bottom))])
    ringed = lines.ringed_stops(zoom, bounds)
    for stop in (scene.stops[at] for at in ringed):
        x, y = stop.x * scale, -stop.y * scale
        if ("ring", x, y) not in done:
            yield Wish(("ring", x, y), x, y, [(None, padded((x, y, x, y), 0.84 * zoom.halo))])
    for number in ringed:
        if number < len(scene.legs) and scene.legs[number].refuel:
            at = QPointF(scene.stops[number].x, -scene.stops[number].y) * scale + lines.drop_offset(zoom)
            if (key := ("drop", at.x(), at.y())) not in done:
                box = padded((at.x(), at.y()) * 2, lines.drop_size(zoom.radius))
                yield Wish(key, at.x(), at.y(), [(None, box)])
    for ship, place in scene.ships:
        if ship.id not in done:
            at = QPointF(place.x, -place.y) * scale + lines.ship_offset(zoom.halo, size)
            yield Wish(ship.id, at.x(), at.y(), [(None, padded((at.x(), at.y()) * 2, size - 2))])


def ship_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    style, size = zoom.scene.style, lines.ship_size(zoom.radius)
    for ship, place in zoom.scene.ships:
        if ship.name and ("name", ship.id) not in done:
            at = QPointF(place.x, -place.y) * zoom.scale + lines.ship_offset(zoom.halo, size)
            tag = Tag(
                shortened(ship.name, MAX_EMS), 10, style.secret if ship.secret else style.ship, chip=True
            )
            yield insisting(
                ("name", ship.id), tag, at.x(), at.y(), size + 1, (LEFT, (-1, 1), BELOW, (-1, -1), (1, 1))
            )


def hazard_effect(book: Book, hazard: Hazard) -> str:
    """What it does to a ship, in a word or two."""
    effect = "Impassable" if hazard.impassable else signed(hazard.penalty) if hazard.penalty else ""
    spaces = book.hazard_ways(hazard)
    if not effect or is_idle(book, hazard):
        return ""
    if spaces in ((), (book.main_way,)):
        return effect
    return f"{effect} {'/'.join(book.ways[space].name.removesuffix(' Space') for space in spaces)}"


def hazard_name(hazard: Hazard) -> str:
    return hazard.name or EFFECT_NAMES.get(hazard.effect) or HAZARD_NAMES[hazard.preset]


_ROUND = [(0.0, 0.0)] + [
    (r * math.sin(i * math.tau / 8), -r * math.cos(i * math.tau / 8)) for r in (0.5, 0.9) for i in range(8)
]


def hazard_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """The penalty comes with the name where both fit, and alone where they do not."""
    scene, scale = zoom.scene, zoom.scale
    for hazard in scene.hazards_in(bounds, least=(28 if zoom.room >= NAMES_FROM else 46) / scale):
        if hazard.id in done:
            continue
        shape, effect = regions.outline(hazard, scene.sight), hazard_effect(scene.book, hazard)
        if why := scene.dormant.get(hazard.id):
            effect = f"({why})"
        color = scene.style.secret if hazard.secret else regions.hazard_color(scene, hazard)
        name = "" if hazard.impassable and not hazard.name else shortened(hazard_name(hazard), MAX_EMS + 3)
        texts = [f"{name}  {effect}".strip(), effect]
        tags = [Tag(text, max(zoom.name_size - 1, 10), color, chip=True) for text in texts if text]
        fitting = [tag for tag in tags if tag.halves()[0] < shape.width * scale * 0.9]
        x, y, radius = (value * scale for value in shape.heart)
        radius = min(max(radius, 26), 110)
        spots = [(x + dx * radius, -y + dy * radius) for dx, dy in _ROUND]
        choices = [choice for tag in fitting for choice in centred_at(tag, spots)]
        yield Wish(hazard.id, x, -y, choices, insist=True, reluctance=0.07)


@lru_cache(4096)
def _spaced(name: str) -> str:
    return (
        "\u2009".join(shortened(name, 2 * MAX_EMS).upper())
        if name.isascii()
        else shortened(name, 2 * MAX_EMS)
    )


def territory_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    scene, scale = zoom.scene, zoom.scale
    # On a cut map it would hide hex numbers.
    for territory in () if scene.cells else scene.territories_in(bounds, 60 / scale):
        if territory.id in done or not territory.name.strip():
            continue
        shape, text = regions.outline(territory, scene.sight), _spaced(territory.name)
        x, y, radius = (value * scale for value in shape.heart)
        size = min(int(min(0.9 * shape.width * scale, 3.4 * radius, 340) / max(ems(text, bold=True), 1)), 17)
        if size >= 8:
            color = scene.style.secret if territory.secret else regions.territory_color(scene, territory)
            tag, radius = Tag(text, size, color, bold=True, alpha=0.7), min(radius, 150)
            spots = [(x + dx * radius / 2, -y + dy * radius) for dx, dy in _ROUND]
            yield Wish(territory.id, x, -y, centred_at(tag, spots))


def sector_names(zoom: Zoom, bounds: Bounds, done: Container[Any]) -> Iterator[Wish]:
    """From afar a sector's name lies across it. Closer, each subsector's stands in its corner."""
    scene, scale, far = zoom.scene, zoom.scale, zoom.room < NAMES_FROM
    shown = scene.layers.sectors and not scene.cells
    for sector in index.boxed_in(shown and scene.sectors, bounds, 100 / scale):
        # A lone sector's name would only repeat the map's.
        whole = [(sector.name, ground.sector_block(sector))] if len(scene.campaign.sectors) > 1 else []
        for name, box in whole if far or not sector.subsectors else ground.subsectors(sector, bounds):
            if (sector.id, box) in done or not name.strip():
                continue
            (left, bottom, right, top), text = (edge * scale for edge in box), _spaced(name)
            size = int(min(0.86 * (right - left), 400) / max(ems(text), 1))
            if far:
                tag = Tag(text, min(size, int(6 + 1.6 * zoom.room)), scene.style.text, alpha=0.75)
                x, y = (left + right) / 2, -(top + bottom) / 2
                choices = [centred(tag, x, y + down * tag.size) for down in (0, -1.8, 1.8)]
            else:
                size, alpha = min(size, zoom.name_size - 1 - (zoom.room < 22)), min(0.4 + zoom.room / 50, 0.9)
                tag, x, y = Tag(text, size, scene.style.border, alpha=alpha), left, -top
                shifts = (0, 45, 90) if scene.has_worlds else (0,)  # their text leaves few gaps
                x_first = x + tag.halves()[0] + 4
                choices = [
                    centred(tag, x_first + shift, y + down) for shift in shifts for down in (10, 22, 34)
                ]
            if tag.size >= 7:
                yield Wish((sector.id, box), x, y, choices, reluctance=0.7)
