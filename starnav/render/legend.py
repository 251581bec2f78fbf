"""The legend and the scale bar."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from starnav.model import Campaign, Hazard, Route
from starnav.model.chart import BODY_NAMES, HAZARD_NAMES
from starnav.model.table import Derived
from starnav.model.units import LY_PER_PARSEC, Unit, in_parsecs, in_unit
from starnav.render import colouring, index, lanes, lines, regions, seen, stalks, symbols, world_marks, worlds
from starnav.render.ground import round_step
from starnav.render.index import Look
from starnav.render.scene import EVERY_LAYER, Layers, Scene, Shading, Trail
from starnav.render.styles import DARK, RISK_STEPS, Style, pen, risk_band, tint
from starnav.render.surface import Surface
from starnav.render.tags import EFFECT_NAMES
from starnav.render.text import draw_centred, draw_text, ems, shortened
from starnav.render.viewport import EVERYWHERE, Bounds, Viewport
from starnav.render.ways import USUAL_LOOK, way_look

ROW, SAMPLE, SIZE = 17, 34, 10  # pixels: a row's height, its sample's width, and its text
_SWATCH = (((-6, -14), (20, -14), (20, 0), (-6, 0), (-6, -14)),)  # round one cell of a pattern
MAX_TERRITORIES = 8


class Key(NamedTuple):
    """One line of the legend."""

    text: str
    kind: str  # of sample
    detail: Any = None


_hazard_samples: Derived[Hazard, list[Hazard]] = Derived(
    lambda table: list(
        {(h.preset, h.effect, h.impassable, h.spaces, h.secret): h for h in table.values()}.values()
    )
)


def _world_keys(marks: index.Rows) -> list[Key]:
    held = int(np.bitwise_or.reduce(marks))
    keys = [Key(name, "world", mark) for mark, name in worlds.NAMES.items() if held & mark]
    if held >> world_marks.PORT_SHIFT:
        keys.insert(
            0, Key("Starport: A best, X none", "world", world_marks.DRY | 1 << world_marks.PORT_SHIFT)
        )
    return keys + [Key("A billion people or more", "capitals")] * bool(held & world_marks.CROWDED)


def _star_keys(scene: Scene, bounds: Bounds) -> tuple[list[Key], bool]:
    rows = slice(None) if bounds is EVERYWHERE else index.star_rows(scene.stars, bounds)
    codes, marks = scene.stars.data[index.LOOK, rows], scene.worlds_at(rows)

    def among(codes: index.Floats) -> list[Look]:
        counts = np.bincount(np.fmax(codes + 1, 0).astype(np.intp))[1:]  # the first counts the deleted
        return [scene.drawn(index.LOOKS[code]) for code in np.flatnonzero(counts)]

    looks = among(codes)
    as_stars = among(codes[marks == 0]) if marks.any() else looks
    bodies, zones = {look.body for look in as_stars}, {look.zone for look in looks}
    keys = _world_keys(marks)
    keys += [Key(name, "star", Look(body)) for body, name in BODY_NAMES.items() if body in bodies]
    keys += [
        Key(f"{zone.title()} zone", "star", Look(zone=zone)) for zone in ("amber", "red") if zone in zones
    ]
    keys += [Key("Not surveyed", "unsurveyed")] * any(not look.surveyed for look in looks)
    keys += [Key("Beacon", "star", Look("G", beacon=True))] * any(look.beacon for look in looks)
    keys += [Key("Watch post", "star", Look("G", watch=True))] * any(look.watch for look in looks)
    return keys, any(look.secret or look.watch_secret for look in looks)


def _region_keys(scene: Scene, bounds: Bounds) -> tuple[list[Key], bool]:
    keys, secret = set(), False
    hazards = _hazard_samples(scene.campaign.hazards) if bounds is EVERYWHERE else scene.hazards_in(bounds)
    for hazard in filter(scene.shows, hazards):
        kind, secret = regions.hazard_kind(hazard), secret or hazard.secret
        space = regions.own_way(scene.book, hazard)
        usual = EFFECT_NAMES.get(kind) or HAZARD_NAMES[hazard.preset]
        name = f"{scene.book.ways[space].name} hazard" if space else usual
        name = "Black hole's pull" if kind == "black_hole" else name
        preset = "other" if kind in EFFECT_NAMES else hazard.preset
        effect = "" if hazard.impassable else hazard.effect
        keys.add(
            Key(name, "hazard", (preset, effect, hazard.impassable, regions.hazard_color(scene, hazard)))
        )
    territories = scene.territories_in(bounds)
    named = {(t.name, regions.territory_color(scene, t)): 0 for t in territories if t.name.strip()}
    factions = [Key(shortened(name, 12), "territory", color) for name, color in list(named)[:MAX_TERRITORIES]]
    return sorted(keys) + sorted(factions), secret or any(territory.secret for territory in territories)


def _risk_text(mishap: str, band: int) -> str:
    low, high = (0, *RISK_STEPS)[band], RISK_STEPS[band]
    return f"{mishap} {low:.0%} or more" if high > 1 else f"{mishap} under {high:.0%}"


def _route_keys(scene: Scene) -> list[Key]:
    book = scene.book
    if any(leg.mishap for leg in scene.legs):
        bands = sorted({risk_band(leg.mishap) for leg in scene.legs})
        keys = [Key(_risk_text(book.words.mishap.capitalize(), band), "leg", band) for band in bands]
    else:
        keys = [Key("Route", "leg", 0)] if scene.legs else []
    for space in sorted({leg.space for leg in scene.legs} & book.ways.keys() - {book.main_way}):
        text = f"{book.words.leg.capitalize()} in {book.ways[space].name}"
        keys.append(Key(text, "way", way_look(scene.style, book, space)))
    marks = (
        (
            Key(f"{book.words.leg.capitalize()} through a gate", "gate leg"),
            any(leg.is_gate for leg in scene.legs),
        ),
        (Key("Refuelling stop", "drop"), any(leg.refuel for leg in scene.legs)),
        (Key("Stop in an empty hex", "empty hex"), scene.campaign.is_hex and None in scene.stop_ids),
    )
    return keys + [key for key, shown in marks if shown]


def _lane_keys(scene: Scene, bounds: Bounds) -> tuple[list[Key], bool]:
    if not scene.layers.lanes:
        return [], False
    rows, lane = index.touching(scene.lanes.boxes, bounds), scene.book.words.lane
    secret, kinds = scene.lanes.secret[rows], lanes.kinds_in(scene, rows)
    usual = ~secret & (scene.lanes.marks[rows] & index.GATE == 0)
    names = {
        index.ONE_WAY: "One way",
        index.TOLL: "Toll",
        index.HELPS: f"Easier {lane}",
        index.HINDERS: f"Harder {lane}",
        index.GATE: "Gate",
    }
    keys = [Key(f"Charted {lane}", "lane", 0)] if usual.any() else []
    return keys + [Key(name, "lane", mark) for mark, name in names.items() if kinds & mark], bool(
        secret.any()
    )


def colour_keys(scene: Scene, bounds: Bounds = EVERYWHERE) -> list[Key]:
    found = colouring.labels_in(scene, None if bounds is EVERYWHERE else bounds)
    return [Key(shortened(label, 22), "colour", color) for label, color in found]


def legend_keys(scene: Scene, bounds: Bounds | None = None) -> list[Key]:
    """Only what the scene holds, so the players' legend tells of nothing that their map lacks."""
    bounds = seen.cell_bounds(scene.cells) if scene.cells else bounds or EVERYWHERE
    (star_keys, secret_star), (region_keys, secret_region) = (
        _star_keys(scene, bounds),
        _region_keys(scene, bounds),
    )
    lane_keys, secret_lane = _lane_keys(scene, bounds)
    keys = colour_keys(scene, bounds) + star_keys + region_keys + lane_keys + _route_keys(scene)
    if scene.sight.tilt:
        keys += [Key("Above the grid", "above"), Key("Below the grid", "below")]
        keys += [Key("The route’s shadow", "shadow")] * bool(scene.legs)
    keys += [Key("Other routes", "other")] * bool(scene.other_lines.segments)
    keys += [Key("Voyage so far", "trail")] * bool(scene.trail_lines.segments)
    left, bottom, right, top = bounds
    keys += [Key("Ship", "ship")] * any(left <= p.x <= right and bottom <= p.y <= top for _, p in scene.ships)
    return keys + [Key("Secret", "secret")] * bool(secret_star or secret_region or secret_lane)


def _sample(painter: QPainter, style: Style, key: Key) -> None:
    line = QLineF(-11, 0, 11, 0)
    strokes = {
        "other": pen(style.text, 1.5, 0.5, lines.OTHER_DASHES),
        "above": pen(style.above, 1.2),
        "below": pen(style.below, 1.2, dashes=stalks.BELOW_DASHES),
        "shadow": stalks.shadow_pen(style),
        "trail": lines.trail_pen(style),
        "secret": pen(style.secret, 1.6, dashes=regions.SECRET_DASHES),
    }
    if key.kind in strokes:
        painter.setPen(strokes[key.kind])
        painter.drawLine(line)
    elif key.kind == "lane":
        lanes.draw_sample(painter, style, line, key.detail)
    elif key.kind == "gate leg":
        lines.draw_leg(painter, style, line, style.risks[0], USUAL_LOOK, 2.4, arrow=None, gate=True)
    elif key.kind == "colour":
        colouring.draw_sample(painter, key.detail)
    elif key.kind == "drop":
        symbols.draw_drop(painter, style, QPointF(), 4.6)
    elif key.kind == "empty hex":
        symbols.draw_empty_hex(painter, style, QPointF(), 5.5)
    elif key.kind == "star":
        symbols.draw_star(painter, style, key.detail, 3.6 if key.detail == Look(key.detail.body) else 2.4)
    elif key.kind == "unsurveyed":
        symbols.draw_star(painter, style, Look("G", surveyed=False), 3)
    elif key.kind == "world" and key.detail & worlds.SURFACES:
        worlds.draw_disc(painter, style, key.detail, 6.2)
    elif key.kind == "world":
        worlds.draw_mark(painter, style, key.detail, QPointF(), 4.6)
    elif key.kind == "capitals":
        draw_centred(painter, QPointF(), "NAME", 8, tint(style.text))
    elif key.kind == "ship":
        symbols.draw_ship(painter, style, style.ship, 6.5)
    elif key.kind == "leg":
        lines.draw_leg(painter, style, line, style.risks[key.detail], USUAL_LOOK, 3)
    elif key.kind == "way":
        lines.draw_leg(painter, style, line, style.text, key.detail, 3)
    elif key.kind == "hazard":
        preset, effect, impassable, color = key.detail
        hazard = Hazard(
            id="sample",
            polygons=(_SWATCH,),
            preset=preset,
            effect=effect,
            impassable=impassable,
        )
        painter.translate(-20, -20)
        regions.paint_hazard(
            Surface(painter, Scene(Campaign(), style), Viewport(7, -7, 1, 40, 40)), hazard, color
        )
    else:
        painter.setPen(pen(key.detail, 1.3))
        painter.setBrush(tint(key.detail, 0.15))
        painter.drawRoundedRect(QRectF(-12, -5.5, 24, 11), 3, 3)


def key_width(keys: Sequence[Key]) -> float:
    return SAMPLE + SIZE * max((ems(key.text) for key in keys), default=0) + 8


def _rows(keys: Sequence[Key], width: float) -> int:
    return math.ceil(len(keys) / max(int(width / key_width(keys) + 1e-6), 1))


def draw_keys(painter: QPainter, style: Style, keys: Sequence[Key], area: QRectF) -> QRectF:
    rows, pitch = _rows(keys, area.width()), key_width(keys)
    for at, key in enumerate(keys):
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(
            area.left() + pitch * (at // rows) + SAMPLE / 2 - 2, area.top() + ROW * (at % rows + 0.5)
        )
        draw_text(painter, SAMPLE / 2 + 2, 0, key.text, SIZE, tint(style.text))
        _sample(painter, style, key)
        painter.restore()
    return QRectF(area.left(), area.top(), pitch * math.ceil(len(keys) / max(rows, 1)), rows * ROW)


def paint_legend(
    painter: QPainter,
    campaign: Campaign,
    area: QRectF,
    style: Style = DARK,
    layers: Layers = EVERY_LAYER,
    route: Route | None = None,
    trail: Trail = (),
    bounds: Bounds | None = None,
) -> QRectF:
    """Draw from the top left of `area`, in as many columns as fit its width. Gives the part that it took."""
    return draw_keys(
        painter, style, legend_keys(Scene(campaign, style, layers, route, (), trail), bounds), area
    )


def legend_height(
    campaign: Campaign,
    width: float,
    style: Style = DARK,
    layers: Layers = EVERY_LAYER,
    route: Route | None = None,
    trail: Trail = (),
    bounds: Bounds | None = None,
) -> float:
    return ROW * _rows(legend_keys(Scene(campaign, style, layers, route, (), trail), bounds), width)


def paint_scale(painter: QPainter, viewport: Viewport, style: Style, unit: Unit = "pc") -> None:
    """A scale bar in the bottom left corner of the viewport."""
    figure = round_step(in_unit(48 / viewport.scale, unit))
    length, text = in_parsecs(figure, unit) * viewport.scale, f"{figure:,.10g} {unit}"
    light = f"  {float(f'{figure * LY_PER_PARSEC:.3g}'):,.10g} ly" if unit == "pc" else ""
    x, y = 14, viewport.height - 13
    painter.save()
    _plate(painter, style, QRectF(x - 7, y - 23, max(length, ems(text + light) * SIZE) + 14, 30))
    painter.setPen(pen(style.text, 1.2))
    painter.drawPolyline([QPointF(x + dx, y + dy) for dx, dy in ((0, -4), (0, 0), (length, 0), (length, -4))])
    draw_text(painter, x, y - 13, text, SIZE, tint(style.text))
    draw_text(painter, x + ems(text) * SIZE, y - 13, light, SIZE, tint(style.muted))
    painter.restore()


def sight_text(scene: Scene) -> str:
    """Empty for the whole map from above."""
    (turn, tilt, heights), unit = scene.sight, scene.campaign.settings.unit
    parts = [f"Tilted {tilt:.0f}°"] * bool(tilt) + [f"Turned {turn:.0f}°"] * bool(turn)
    if heights:
        low, high = (f"{round(in_unit(height, unit), 2) + 0:,.10g}" for height in heights)
        shown = f"{scene.star_count:,} of {len(scene.campaign.stars):,} stars"
        parts.append(f"Heights {low} to {high} {unit}: {shown}")
    return " · ".join(parts).replace("-", "−")


def paint_sight(painter: QPainter, viewport: Viewport, scene: Scene) -> None:
    """Over the scale bar, so that nobody takes a slice for the whole map."""
    if text := sight_text(scene):
        painter.save()
        top = viewport.height - (80 if scene.shading else 57)  # in a narrow window it reaches that key
        _plate(painter, scene.style, QRectF(7, top, ems(text) * SIZE + 14, 19))
        draw_text(painter, 14, top + 9.5, text, SIZE, tint(scene.style.text))
        painter.restore()


def paint_shades(painter: QPainter, viewport: Viewport, style: Style, shading: Shading) -> None:
    """The key to the shading, in the bottom right corner of the viewport."""
    caption, (least, most) = shortened(shading.caption, 30), shading.ends
    width = max(ems(caption) * SIZE, 170)
    x, y, step = viewport.width - width - 14, viewport.height - 48, width / len(style.shades)
    _plate(painter, style, QRectF(x - 7, y - 10, width + 14, 52))
    draw_text(painter, x, y, caption, SIZE, tint(style.text))
    for band, color in enumerate(style.shades):
        painter.fillRect(QRectF(x + band * step, y + 10, step - 1, 11), tint(color))
    draw_text(painter, x, y + 31, least, SIZE, tint(style.muted))
    draw_text(painter, x + width - ems(most) * SIZE, y + 31, most, SIZE, tint(style.muted))


def _plate(painter: QPainter, style: Style, box: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(symbols.NO_PEN)
    painter.setBrush(tint(style.background, 0.85))
    painter.drawRoundedRect(box, 4, 4)


@lru_cache(4)
def legend_card(style: Style, keys: tuple[Key, ...], most_rows: int, density: float) -> QImage:
    """The legend as a card to lay over the map."""
    columns = math.ceil(len(keys) / most_rows)
    area = QRectF(6, 6, columns * key_width(keys), math.ceil(len(keys) / columns) * ROW)
    card = QRectF(0, 0, area.width() + 12, area.height() + 12)
    image = QImage((card.size() * density).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    with QPainter(image) as painter:
        _plate(painter, style, card)
        painter.setPen(pen(style.border, 1, 0.3))
        painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        draw_keys(painter, style, keys, area)
    return image
