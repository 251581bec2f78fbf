"""The map on another date. It is only for looking at."""

import dataclasses
from collections.abc import Iterator

from msgspec.structs import replace

from starnav.model import Campaign, Place, Plan, Route, Ship, timeline
from starnav.model.places import current, partway
from starnav.model.tracks import span
from starnav.routing.trip.ship_trips import trip_of
from starnav.routing.trip.trip_edits import spot

_LEAST_AHEAD = 30 * 24


def _schedules(campaign: Campaign, plan: Plan | None) -> Iterator[tuple[Ship, float, Route]]:
    """Each ship that has legs still to roll, with the hour at which it starts them."""
    for ship in campaign.ships.values():
        start, hour = timeline.departure(campaign, ship)
        ahead = trip_of(campaign, ship)
        routes = (plan.route if plan and plan.ship.id == ship.id else None, ahead.route if ahead else None)
        for route in routes:
            if route and start and spot(route.start) == spot(start):
                yield ship, hour, route
                break


def _on_schedule(campaign: Campaign, route: Route, hours: float) -> Place:
    for leg in route.legs:
        a, b = current(campaign, leg.start), current(campaign, leg.end)
        if hours <= leg.waiting_hours:
            return a
        if hours < leg.expected_hours:
            share = (hours - leg.waiting_hours) / (leg.expected_hours - leg.waiting_hours)
            return partway(campaign, a, b, share)
        hours -= leg.expected_hours + leg.layover_hours
    return current(campaign, route.places[-1])


def map_on(campaign: Campaign, hour: float, plan: Plan | None = None) -> Campaign:
    """Past the end of its log, a ship keeps to its route's expected times."""
    then = timeline.as_of(campaign, hour)
    expected = {
        ship.id: replace(ship, place=_on_schedule(campaign, route, hour - departs))
        for ship, departs, route in _schedules(campaign, plan)
        if hour > departs
    }
    return dataclasses.replace(then, ships=then.ships.updated(expected))


def dates_covered(campaign: Campaign, plan: Plan | None) -> tuple[float, float]:
    """The first and last hours at which anything happens."""
    now = campaign.settings.now
    hours = [now, now + _LEAST_AHEAD]
    hours += [hour for entry in campaign.log.values() for hour in span(entry)]
    hours += [event.at for event in campaign.events.values()]
    for change in timeline.changes_between(campaign, float("-inf"), float("inf")):
        hours += [change.at - 24, change.at + 24]
    hours += [departs + route.expected_hours for _, departs, route in _schedules(campaign, plan)]
    return min(hours), max(hours)
