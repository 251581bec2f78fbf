"""What lies under the pointer, or inside a box. Positions are on the sheet."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

from starnav.model import Feature, Region, Star
from starnav.render import Bounds, index, lanes, regions, stars
from starnav.render.scene import Scene
from starnav.render.surface import Zoom

STAR_REACH, LANE_REACH = 12, 5  # pixels


def _round(x: float, y: float, reach: float) -> Bounds:
    return x - reach, y - reach, x + reach, y + reach


def stars_at(scene: Scene, x: float, y: float, scale: float) -> list[Star]:
    """The nearest first."""
    reach = max(STAR_REACH / scale, min(0.3, 20 / scale) if scene.campaign.is_hex else 0)
    zoom = Zoom(scene, scale)
    found = stars.spots(zoom, _round(x, y, reach + stars.fan_reach(zoom) / scale))
    gaps = np.hypot(found.x - x, found.y - y)
    near = np.argsort(gaps, kind="stable")[:20]
    return scene.stars_at(found.rows[near[gaps[near] <= reach]])


def next_star(scene: Scene, x: float, y: float, way: tuple[int, int], least: float) -> Star | None:
    """The nearest that lies more than `least` off, in the direction `way` on the screen."""
    dx, dy = scene.stars.data[0] - x, y - scene.stars.data[1]
    along, aside = dx * way[0] + dy * way[1], np.abs(dx * way[1] + dy * way[0])
    rows = np.flatnonzero(along > least)
    return scene.stars_at(rows[[np.argmin(along[rows] + 2 * aside[rows])]])[0] if len(rows) else None


def _gaps(ends: index.Floats, x: float, y: float) -> index.Floats:
    """From a spot to each of some lines."""
    ax, ay, bx, by = ends
    dx, dy = bx - ax, by - ay
    along = (((x - ax) * dx + (y - ay) * dy) / np.maximum(dx * dx + dy * dy, 1e-18)).clip(0, 1)
    return np.hypot(ax + along * dx - x, ay + along * dy - y)


def _lanes_at(scene: Scene, x: float, y: float, scale: float) -> list[Feature]:
    zoom, reach = Zoom(scene, scale), LANE_REACH / scale
    if not scene.layers.lanes or not lanes.any_drawn(zoom):
        return []
    rows = lanes.drawn_rows(zoom, index.touching(scene.lanes.boxes, _round(x, y, reach)))
    found = zip(_gaps(scene.lanes.ends[:, rows], x, y), scene.lanes_at(rows), strict=True)
    return [lane for gap, lane in sorted(found, key=lambda hit: (hit[0], hit[1].id)) if gap <= reach]


def _boxed(scene: Scene, bounds: Bounds) -> tuple[list[Any], ...]:
    """The visible labels, hazards, territories and backdrops that touch `bounds`, each topmost first."""
    return (
        index.boxed_in(scene.layers.labels and scene.labels, bounds)[::-1],
        scene.hazards_in(bounds)[::-1],
        scene.territories_in(bounds)[::-1],
        index.boxed_in(scene.layers.backdrop and scene.backdrops, bounds)[::-1],
    )


def _regions_at(scene: Scene, x: float, y: float, scale: float) -> list[Region]:
    """An outline counts, and comes before another's inside. On a shared one, the side clicked wins."""
    reach, hits = LANE_REACH / scale, []
    _, hazards, territories, _ = _boxed(scene, _round(x, y, reach))
    for region in hazards + territories:
        shape = regions.outline(region, scene.sight)
        inside = shape.path.contains(QPointF(x, y))
        edges = (np.vstack([xy[:, :-1], xy[:, 1:]]) for xy, *_ in shape.edges)
        on_edge = any(_gaps(ends, x, y).min() <= reach for ends in edges)
        if inside or on_edge:
            hits.append((not on_edge, not inside, region))
    return [region for *_, region in sorted(hits, key=lambda hit: hit[:2])]


def features_at(scene: Scene, x: float, y: float, scale: float) -> list[Feature]:
    labels, *_, backdrops = _boxed(scene, _round(x, y, 0))
    labels = [scene.campaign.labels[label.id] for label in labels]  # the sheet's may lie elsewhere
    flat = [*labels, *_lanes_at(scene, x, y, scale), *_regions_at(scene, x, y, scale), *backdrops]
    return [*stars_at(scene, x, y, scale), *flat]


def features_in(scene: Scene, bounds: Bounds) -> list[str]:
    left, bottom, right, top = bounds

    def inside(box: Any) -> Any:
        return (box[0] >= left) & (box[1] >= bottom) & (box[2] <= right) & (box[3] <= top)

    found = scene.stars.ids[index.star_rows(scene.stars, bounds)].tolist()
    found += scene.lanes.ids[inside(scene.lanes.boxes)].tolist() if scene.layers.lanes else []
    labels, hazards, territories, backdrops = _boxed(scene, bounds)
    found += [each.id for each in labels + backdrops if inside(index.feature_bounds(each))]
    found += [each.id for each in hazards + territories if inside(regions.outline(each, scene.sight).bounds)]
    return sorted(found)
