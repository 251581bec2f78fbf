"""What will change on a route while it is flown. It tells of the future, so it is for the GM alone."""

from starnav.model import Campaign, Lane, Plan, timeline
from starnav.model.calendar import moment_text
from starnav.model.places import title
from starnav.routing.forecast import BAD, Forecast
from starnav.routing.legs.survey import Hop, survey
from starnav.rules import Rules, book_of


def _on_the_way(campaign: Campaign, plan: Plan) -> dict[str, int]:
    """For each hazard and lane that the route meets at any date, the number of its first leg there."""
    hops = [Hop(leg.start, leg.end, leg.space) for leg in plan.route.legs]
    met: dict[str, int] = {}
    pairs: dict[frozenset[str | None], int] = {}
    for number, leg in enumerate(survey(campaign, Rules(campaign.settings, plan.ship), hops), 1):
        pairs.setdefault(frozenset((leg.start.star, leg.end.star)), number)
        for key in leg.hazards:
            met.setdefault(key, number)
    for lane in campaign.lanes.values():
        if (pair := frozenset((lane.a, lane.b))) in pairs:
            met[lane.id] = pairs[pair]
    return met


def changes_ahead(campaign: Campaign, plan: Plan) -> list[str]:
    """In sentences, by date, up to the time that only 1 arrival in 10 goes over. Give it the true map."""
    coming = timeline.changes_between(campaign, plan.departs, float("inf"))
    if not coming:
        return []
    bad_case = Forecast(campaign.settings, plan.ship, plan.route).quantile(BAD)
    until = plan.departs + max(bad_case, plan.route.planned_hours)
    legs = _on_the_way(campaign, plan)
    return [
        _told(campaign, change, legs[change.feature.id])
        for change in coming
        if change.at <= until and change.feature.id in legs
    ]


def _told(campaign: Campaign, change: timeline.MapChange, leg: int) -> str:
    name, where = title(campaign, change.feature), f"on {book_of(campaign.settings).words.leg} {leg}"
    if isinstance(change.feature, Lane):
        what = f"The lane {name}, {where}, {'opens' if change.begins else 'closes'}"
    else:
        what = f"{name}, {where}, {'appears' if change.begins else 'clears'}"
    return f"{what} on {moment_text(campaign.settings, change.at)}."
