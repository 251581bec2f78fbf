"""The place on the map where the dice leave a diverted ship."""

import math
import random

from starnav.model import Campaign, Place
from starnav.model.places import distance, place_of, point, snapped
from starnav.rules.resolver import Offer
from starnav.rules.travel import TOLERANCE


def offered_place(campaign: Campaign, start: Place, offer: Offer, seed: str) -> Place:
    """What the book leaves open, the direction or the star, is drawn from `seed`."""
    luck = random.Random(seed).random()
    if offer.at_star:
        return _star_within(campaign, start, offer.distance, luck)
    bearing = math.radians(360 * luck if offer.direction is None else offer.direction)
    across, up = math.sin(bearing), math.cos(bearing)
    # On a hex map a parsec is a step, which is shorter than a unit in most directions.
    reach = offer.distance / distance(campaign, Place(), Place(x=1e6 * across, y=1e6 * up)) * 1e6
    spot = point(campaign, *snapped(campaign, start.x + reach * across, start.y + reach * up), start.z)
    there = (star for star in campaign.stars.values() if distance(campaign, spot, star) <= TOLERANCE)
    star = min(there, key=lambda star: star.id, default=None)
    return place_of(campaign, star) if star else spot


def _star_within(campaign: Campaign, start: Place, reach: float, luck: float) -> Place:
    """Some other star that the crew knows of, or with none, the start."""
    near = sorted(
        star.id
        for star in campaign.stars.values()
        if not star.secret and TOLERANCE < distance(campaign, start, star) <= reach + TOLERANCE
    )
    return place_of(campaign, campaign.stars[near[int(luck * len(near))]]) if near else start
