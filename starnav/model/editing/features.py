"""Edits to features of any kind: moving, revising, hiding, joining and deleting."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from typing import Any

from msgspec.structs import replace

from starnav.model import hexes
from starnav.model.base import Record, new_id
from starnav.model.campaign import TABLES, Campaign
from starnav.model.change import Change
from starnav.model.chart import XY, Backdrop, Feature, Hazard, Label, Lane, Region, Sector, Star, Territory
from starnav.model.entries import Entry
from starnav.model.places import place_of, snapped, title
from starnav.model.words import counted
from starnav.progress import paced

NOUNS: dict[type[Feature], tuple[str, str]] = {
    Star: ("star", "stars"),
    Hazard: ("hazard", "hazards"),
    Territory: ("territory", "territories"),
    Label: ("label", "labels"),
    Sector: ("sector", "sectors"),
    Backdrop: ("background image", "background images"),
    Lane: ("lane", "lanes"),
    Entry: ("entry", "entries"),
}
DECIMALS = 8  # of a parsec: far below the rules' tolerance, and enough to drop the noise of float sums


def picked(campaign: Campaign, ids: Collection[str], *kinds: type[Feature]) -> list[Any]:
    """The map's features among `ids`, by kind and then id. With `kinds`, only those."""
    tables = [getattr(campaign, TABLES[kind]) for kind in NOUNS if issubclass(kind, kinds or Feature)]
    found = []
    for table in tables:
        fewer, more = (table, ids) if len(table) < len(ids) and isinstance(ids, Set) else (ids, table)
        found += [table[key] for key in paced(sorted(filter(more.__contains__, paced(fewer))))]
    return found


def named(campaign: Campaign, features: Sequence[Feature]) -> str:
    """For the history and for menus: "Aster", "3 stars" or "5 objects"."""
    if len(features) == 1:
        name = " ".join(title(campaign, features[0]).split())
        return name if len(name) <= 40 else f"{name[:39]}…"
    kinds = set(map(type, features))
    return counted(len(features), *(NOUNS[kinds.pop()] if len(kinds) == 1 else ("object", "objects")))


def putting(campaign: Campaign, label: str, records: Sequence[Record]) -> Change:
    """The change that stores `records`. Ships go where their stars go."""
    berths = {ship.place.star for ship in campaign.ships.values() if ship.place}
    ships = [
        replace(ship, place=place_of(campaign, star))
        for star in paced(records)
        if star.id in berths and isinstance(star, Star)
        for ship in campaign.ships.values()
        if ship.place and ship.place.star == star.id and _xyz(ship.place) != _xyz(star)
    ]
    return campaign.edit(label, [*records, *ships])


def _xyz(spot: Any) -> tuple[float, float, float]:
    return spot.x, spot.y, spot.z


def revised(campaign: Campaign, label: str, features: Sequence[Any], revise: Callable[[Any], Any]) -> Change:
    """`label` has {} where the features are named."""
    return putting(
        campaign, label.format(named(campaign, features)), [revise(each) for each in paced(features)]
    )


def anchor(feature: Any) -> XY:
    """One point of a feature that has a position of its own."""
    return feature.polygons[0][0][0] if isinstance(feature, Region) else (feature.x, feature.y)


def keeps_to_hexes(campaign: Campaign, features: Iterable[Feature]) -> bool:
    """Whether these move by whole hexes: stars do, and so do regions that were painted in hexes."""

    def on_corner(point: XY) -> bool:
        return any(math.dist(point, corner) < 1e-6 for corner in hexes.corners(*hexes.hex_at(*point)))

    return campaign.is_hex and any(
        isinstance(each, Star) or (isinstance(each, Region) and all(map(on_corner, each.polygons[0][0][:4])))
        for each in features
    )


def shifted(campaign: Campaign, feature: Any, dx: float, dy: float) -> Any:
    def at(x: float, y: float) -> XY:
        return round(x + dx, DECIMALS), round(y + dy, DECIMALS)

    if isinstance(feature, Region):
        polygons = tuple(tuple(tuple(at(*xy) for xy in ring) for ring in part) for part in feature.polygons)
        return replace(feature, polygons=polygons)
    x, y = at(feature.x, feature.y)
    if isinstance(feature, Star):
        x, y = snapped(campaign, x, y)
    return replace(feature, x=x, y=y)


def movable(campaign: Campaign, ids: Collection[str]) -> list[Any]:
    """Lanes follow their stars, and a sector has a move of its own."""
    return picked(campaign, ids, Star, Region, Label, Backdrop)


def moved(campaign: Campaign, ids: Collection[str], dx: float, dy: float, verb: str = "Move") -> Change:
    features = movable(campaign, ids)
    if keeps_to_hexes(campaign, features):
        dx, dy = snapped(campaign, dx, dy)  # the origin is a hex centre, so this is a whole number of hexes
    if not (dx or dy):
        return Change(verb, ())
    return revised(campaign, f"{verb} {{}}", features, lambda feature: shifted(campaign, feature, dx, dy))


def nudged(campaign: Campaign, ids: Collection[str], right: int, up: int, parsecs: float) -> Change:
    """One step: a hex for what keeps to hexes, else `parsecs`. Sideways, the first feature keeps its row."""
    features = movable(campaign, ids)
    dx, dy = right * parsecs, up * parsecs
    if keeps_to_hexes(campaign, features):
        # A little off the point itself, which for a painted region is shared by three hexes.
        x, y = anchor(features[0])
        column, row = hexes.hex_at(x + 0.01, y + 0.01)
        (x, y), (to_x, to_y) = hexes.centre(column, row), hexes.centre(column + right, row - up)
        dx, dy = to_x - x, to_y - y
    return moved(campaign, ids, dx, dy, "Nudge")


def deleted(campaign: Campaign, ids: Collection[str], verb: str = "Delete") -> Change:
    features = picked(campaign, ids)
    return campaign.edit(f"{verb} {named(campaign, features)}", delete=[each.id for each in features])


def secrecy_flipped(campaign: Campaign, ids: Collection[str]) -> Change:
    """Reveal features that are all secret. Otherwise hide them all, which is the safe way to be wrong."""
    features = picked(campaign, ids)
    hide = not all(feature.secret for feature in features)
    label = "Hide {}" if hide else "Reveal {}"
    return revised(campaign, label, features, lambda feature: replace(feature, secret=hide))


def lane_like(campaign: Campaign, new: Lane) -> Lane | None:
    """One that leaves no use for `new`. A gate and a lane can lie side by side, and so can two opposites."""

    def serves(lane: Lane) -> bool:
        opposite = lane.one_way and new.one_way and lane.a == new.b
        return not opposite and (lane.hours is None) == (new.hours is None)

    ends = {new.a, new.b}
    between = (lane for lane in campaign.lanes.values() if lane.a in ends and lane.b in ends)
    return next(filter(serves, between), None)


def joined(campaign: Campaign, a: str, b: str, **fields: Any) -> Change:
    lane = Lane(id=new_id(), a=a, b=b, **fields)
    noun = "lane" if lane.hours is None else "gate"
    return campaign.edit(f"Add {noun} {named(campaign, [lane])}", [lane] if a != b else [])


def scaled(backdrop: Backdrop, fixed: XY, factor: float) -> Backdrop:
    """The picture grown about a point, in proportion."""
    x, y = fixed
    return replace(
        backdrop,
        x=x + (backdrop.x - x) * factor,
        y=y + (backdrop.y - y) * factor,
        width=backdrop.width * factor,
        height=backdrop.height * factor,
    )
