"""Making stars unsurveyed, and the way back."""

from collections.abc import Collection

from msgspec.structs import replace

from starnav.model.campaign import Campaign
from starnav.model.change import Change
from starnav.model.chart import Star
from starnav.model.editing.features import picked, revised
from starnav.model.secrecy.unsurveyed import unsurveyed_ids
from starnav.model.timeline import carries_crew
from starnav.model.tracks import log_of
from starnav.progress import paced


def visited(campaign: Campaign) -> set[str]:
    """The ids of the stars where a crew's ship is, or has been by its log."""
    places = []
    for ship in filter(carries_crew, campaign.ships.values()):
        log, voyage = log_of(campaign, ship.id), campaign.voyage_of(ship)
        places += [entry.start for entry in log]
        places += [
            entry.end for entry in log if entry.fate != "lost" and not (voyage and voyage.halted == entry.id)
        ]
        if not (voyage and voyage.halted):  # or the GM has yet to say where it is
            places.append(ship.place)
    return {place.star for place in places if place and place.star}


def _is_fogged(campaign: Campaign) -> bool:
    """Whether the crew lacks the survey of most stars that it has not visited."""
    unsurveyed = unsurveyed_ids(campaign.stars)
    return bool(unsurveyed) and 2 * len(unsurveyed) > len(campaign.stars.keys() - visited(campaign))


def fogged(campaign: Campaign, ids: Collection[str] | None = None) -> Change:
    """Make these stars unsurveyed, or else every star that the crew has not visited."""
    if ids is not None:
        stars = [star for star in picked(campaign, ids, Star) if star.surveyed]
        return revised(campaign, "Fog {}", stars, lambda star: replace(star, surveyed=False))
    kept = visited(campaign)
    stars = [star for star in paced(campaign.stars.values()) if star.surveyed and star.id not in kept]
    return campaign.edit("Fog the map", [replace(star, surveyed=False) for star in paced(stars)])


def fog_over_new_stars(before: Campaign, after: Campaign) -> Change:
    """Where the crew is filling in its own chart, an import does not hand them what it adds."""
    new = after.stars.keys() - before.stars.keys() if _is_fogged(before) else ()
    return fogged(after, sorted(new))


def lifted(campaign: Campaign, ids: Collection[str] | None = None) -> Change:
    """The reverse of `fogged`. What waits in the GM's notes for a survey stays there."""
    unsurveyed = unsurveyed_ids(campaign.stars)
    keys = sorted(unsurveyed if ids is None else unsurveyed.intersection(ids))
    return campaign.edit("Lift the fog", [replace(campaign.stars[key], surveyed=True) for key in paced(keys)])
