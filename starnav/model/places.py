"""Where things are, how far apart, and what they are called."""

import math

from starnav.model import hexes
from starnav.model.campaign import Campaign
from starnav.model.chart import HAZARD_NAMES, Feature, Hazard, Place, Sector, Star
from starnav.model.entries import Entry, category_text
from starnav.model.units import in_unit


def distance(campaign: Campaign, a: Place | Star, b: Place | Star) -> float:
    if campaign.is_hex:
        return hexes.steps(b.x - a.x, b.y - a.y)
    return math.dist((a.x, a.y, a.z), (b.x, b.y, b.z))


def snapped(campaign: Campaign, x: float, y: float) -> tuple[float, float]:
    """Where a star put at (x, y) goes."""
    return hexes.centre(*hexes.hex_at(x, y)) if campaign.is_hex else (x, y)


def sector_at(campaign: Campaign, column: int, row: int) -> Sector | None:
    for sector in campaign.sectors.values():
        if 0 <= column - sector.column < sector.columns and 0 <= row - sector.row < sector.rows:
            return sector
    return None


def hex_label(campaign: Campaign, column: int, row: int) -> str:
    """ "1910", counted within the hex's own sector."""
    if sector := sector_at(campaign, column, row):
        column += sector.first_label - sector.column
        row += sector.first_label - sector.row
    return hex_number(column, row)


def hex_number(column: int, row: int) -> str:
    return f"{column:02}{row:02}" if 0 <= column < 100 and 0 <= row < 100 else f"{column},{row}"


def address(campaign: Campaign, at: Place | Star) -> str:
    """A hex, with its sector where the map has several, or coordinates on a free map."""
    if not campaign.is_hex:
        axes = (at.x, at.y, at.z) if at.z else (at.x, at.y)
        return ", ".join(f"{round(in_unit(axis, campaign.settings.unit), 1) + 0:g}" for axis in axes)
    cell = hexes.hex_at(at.x, at.y)
    sector = sector_at(campaign, *cell) if len(campaign.sectors) > 1 else None
    return f"{sector.name if sector else ''} {hex_label(campaign, *cell)}".strip()


def title(campaign: Campaign, feature: Feature) -> str:
    """What to call a feature, even a nameless one. A lane is called after the stars that it hangs on."""
    if feature.name:
        return feature.name
    if isinstance(feature, Entry):
        return category_text(feature)
    if parents := campaign.parents(feature):
        # One step only, since records of one kind could hang on each other in a circle.
        return " – ".join([parent.name or _plain_title(campaign, parent) for parent in parents])
    return _plain_title(campaign, feature)


def _plain_title(campaign: Campaign, feature: Feature) -> str:
    if isinstance(feature, Star):
        return address(campaign, feature)
    return HAZARD_NAMES[feature.preset] if isinstance(feature, Hazard) else type(feature).__name__


def place_of(campaign: Campaign, star: Star) -> Place:
    return Place(star=star.id, name=title(campaign, star), x=star.x, y=star.y, z=star.z)


def point(campaign: Campaign, x: float, y: float, z: float = 0.0) -> Place:
    """A place in empty space."""
    return Place(name=f"Deep space ({address(campaign, Place(x=x, y=y, z=z))})", x=x, y=y, z=z)


def partway(campaign: Campaign, a: Place, b: Place, share: float) -> Place:
    """The point at that share of the straight line from `a` to `b`."""
    return point(campaign, a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z))


def current(campaign: Campaign, place: Place) -> Place:
    """The place on today's map: it follows its star, and is a point in space once the star has gone."""
    if star := campaign.stars.get(place.star or ""):
        return place_of(campaign, star)
    return point(campaign, place.x, place.y, place.z)
