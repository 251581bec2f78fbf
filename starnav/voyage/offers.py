"""What a flown leg lets the GM add to the crew's chart."""

import dataclasses

from msgspec.structs import replace

from starnav.model import Campaign, Change, Hazard, Lane, Leg, Place, Route, Ship, Star, new_id
from starnav.model.table import Derived, Table
from starnav.model.voyage import LogEntry
from starnav.routing import Planner
from starnav.routing.legs.geometry import areas_of
from starnav.routing.legs.marks import lane_ends, positions
from starnav.rules import book_of
from starnav.rules.uses import uses_of

_secret_lanes: Derived[Lane, list[Lane]] = Derived(
    lambda lanes: sorted((lane for lane in lanes.values() if lane.secret), key=lambda lane: lane.id)
)


def prepare(campaign: Campaign) -> None:
    """Index the lanes for `charting`, which on a large map is best done in a job."""
    lane_ends(campaign.lanes)
    _secret_lanes(campaign.lanes)


def secret_lane(campaign: Campaign, a: Place, b: Place) -> Lane | None:
    return next(
        (lane for lane in _secret_lanes(campaign.lanes) if {lane.a, lane.b} == {a.star, b.star}), None
    )


def charting(campaign: Campaign, entry: LogEntry) -> Change | None:
    """The change that makes a finished leg a lane that the crew knows, where it is not one already."""
    book = book_of(campaign.settings)
    way = book.ways.get(entry.space)
    if not way or not way.lanes or entry.fate != "arrives" or not entry.start or not entry.goal:
        return None
    a, b = entry.start.star or "", entry.goal.star or ""
    if a == b or a not in campaign.stars or b not in campaign.stars:
        return None
    if lane_ends(campaign.lanes).isdisjoint([(a, b), (b, a)]):
        helps = entry.space in uses_of(book, [entry.space]).lanes
        return campaign.edit("Chart a lane", [Lane(id=new_id(), a=a, b=b)]) if helps else None
    secret = secret_lane(campaign, entry.start, entry.goal)
    return campaign.edit("Chart a lane", [replace(secret, secret=False)]) if secret else None


def secrets_met(campaign: Campaign, entry: LogEntry) -> list[Hazard | Star]:
    """The secret hazards on a leg, and the secret star that it came to."""
    met: list[Hazard | Star | None] = [campaign.hazards.get(key) for key in entry.hazards]
    met.append(campaign.stars.get(entry.end.star or "") if entry.end and entry.kind == "leg" else None)
    return [feature for feature in met if feature and feature.secret]


def secret_bars(campaign: Campaign, ship: Ship, leg: Leg) -> list[Hazard]:
    """The secret regions that bar a leg. Until the crew knows of them, it plans the same leg again."""

    def obstacles(*hazards: Hazard) -> list[str]:
        chart = dataclasses.replace(campaign, hazards=Table({hazard.id: hazard for hazard in hazards}))
        return Planner(chart, ship).obstacles(Route(start=leg.start, legs=(leg,)))

    areas, in_clear_space = areas_of(campaign.hazards), obstacles()
    _, crossed = areas.crossings(positions(campaign, [leg.start]), positions(campaign, [leg.end]))
    met = (areas.regions[number] for number in crossed.tolist())
    return [hazard for hazard in met if hazard.secret and obstacles(hazard) != in_clear_space]


def revealing(campaign: Campaign, feature: Hazard | Star) -> Change:
    return campaign.edit("Reveal", [replace(feature, secret=False)])
