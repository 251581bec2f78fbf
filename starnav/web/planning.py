"""Players' own trips, planned on what the crew knows."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Place, Plan, Route, Stop, Trip
from starnav.model.places import place_of
from starnav.pages.neighbours import neighbours
from starnav.progress import Progress
from starnav.routing.planner import Planner
from starnav.routing.report.ballot import ballot_of
from starnav.routing.search.choice import front, pick
from starnav.routing.trip.limits import can_avoid
from starnav.voyage.captions import crew_ship
from starnav.web import questions, reading, ways
from starnav.web.messages import Terms


class Planned(NamedTuple):
    trip: Trip
    route: Route
    card: ways.Card


def _place(view: Campaign, key: str | None) -> Place:
    if key is None:
        if not (place := reading.ship_place(view)):
            raise StarnavError(reading.no_start(view))
        return place
    if key not in view.stars:
        raise StarnavError("That star is not on the crew’s map.")
    return place_of(view, view.stars[key])


def _with_cards(view: Campaign, plan: Plan, terms: Terms) -> list[Planned]:
    deadline, plan = terms.deadline, terms.under_way.applied(Planner(view, plan.ship), plan)
    if deadline and plan.route.places[-1].star == deadline[0]:
        plan = replace(plan, trip=replace(plan.trip, by=deadline[1]))
    ballot = ballot_of(view, plan)
    pairs = zip(ballot.options, ways.best_cards(view, ballot), strict=True)
    return [Planned(plan.trip, option.route, card) for option, card in pairs if option.route.legs]


def planned(
    view: Campaign, terms: Terms, asked: questions.Ways | questions.Plan, progress: Progress
) -> list[Planned]:
    planner = Planner(view, crew_ship(view))
    if isinstance(asked, questions.Ways):
        trip = Trip(stops=tuple(Stop(place=_place(view, key)) for key in (None, asked.id)))
        plan = planner.plan(trip, progress=progress)
        ends = front(pick(plan.options, aim) for aim in ("fastest", "safest"))
        return _with_cards(view, replace(plan, route=ends[0], options=tuple(ends)), terms)
    trip = Trip(
        stops=tuple(Stop(place=_place(view, key)) for key in asked.stops),
        avoid=tuple(key for key in asked.avoid if can_avoid(view, key)),
        lanes_only=asked.lanes_only,
        round_trip=asked.round_trip,
        deep_space=asked.deep_space,
    )
    return _with_cards(view, planner.plan(trip, cards=True, progress=progress), terms)


def warm_up(view: Campaign, progress: Progress) -> None:
    """The first search of a large map lists its legs, which the first player should not have to wait for."""
    if (place := reading.ship_place(view)) and (star := view.stars.get(place.star or "")):
        for near in neighbours(view, star)[:1]:
            with suppress(StarnavError):
                planned(view, Terms(), questions.Ways(number=0, id=near.star.id), progress)


def as_it_is_now(view: Campaign, terms: Terms, old: Planned, progress: Progress) -> Planned | None:
    """With today's figures. None if the crew's map no longer has such a route."""
    if any(place.star and place.star not in view.stars for place in old.route.places):
        return None
    try:
        planner = Planner(view, crew_ship(view))
        trip = replace(old.trip, by=None, avoid=tuple(k for k in old.trip.avoid if can_avoid(view, k)))
        if planner.obstacles(old.route, trip):
            return None
        route = planner.reassess(old.route, trip)
        plan = Plan(trip=trip, ship=planner.ship, route=route, options=(route,), departs=planner.departs)
        [fresh] = _with_cards(view, plan, terms)
    except StarnavError:
        return None
    return fresh._replace(card=fresh.card | {"key": old.card["key"], "name": ""})
