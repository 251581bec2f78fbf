"""Saying that a trip may have failed only for what the crew has not surveyed."""

from starnav.model import Campaign, Star, Trip
from starnav.model.places import distance, title
from starnav.model.secrecy.unsurveyed import unsurveyed_ids


def unsurveyed_text(campaign: Campaign, trip: Trip, wanted: str = "fuel") -> str:
    """Empty if no such star could be a stop. Also on the true map, where their tags have been counted."""
    stars = [campaign.stars[key] for key in unsurveyed_ids(campaign.stars)]
    if any(star.tags or star.gm_tags for star in stars):
        return ""
    first, last = trip.stops[0].place, trip.stops[-1].place

    def out_of_the_way(star: Star) -> tuple[float, float, str]:
        there = distance(campaign, first, star)
        return round(there + distance(campaign, star, last), 6), there, star.id

    stops = [star for star in stars if star.id != last.star or trip.round_trip]
    if not stops:
        return ""
    name = title(campaign, min(stops, key=out_of_the_way))
    where = f"unsurveyed stars, such as {name}" if len(stops) > 1 else f"{name}, which is unsurveyed"
    return f"The crew plans on finding no {wanted} at {where}."
