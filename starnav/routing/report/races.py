"""Which of two ships reaches a star first, and where one could first catch the other.

These are the GM's answers: they take the true campaign, and tell of secrets and of the future.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from starnav.errors import StarnavError
from starnav.model import Campaign, Place, Plan, Route, Ship, Trip, timeline
from starnav.model.calendar import date_text
from starnav.model.lookup import find_place
from starnav.model.places import current, title
from starnav.progress import Progress, unwatched
from starnav.routing.report.compare import rough
from starnav.routing.report.ways import NEVER, Arrival, Basis, Call, Way
from starnav.routing.trip.ship_trips import is_lost
from starnav.routing.trip.stored_trips import as_it_stands
from starnav.routing.trip.trip_edits import spot
from starnav.rules import book_of
from starnav.rules.traits import traits

LIKELY = 0.5  # an interception counts from this chance up
_DEAD_HEAT = 1 / 120  # hours; closer arrivals show the same minute


class Runner(NamedTuple):
    ship: Ship
    basis: Basis
    arrives: float  # the chance that it gets there at all
    hour: float | None  # its typical arrival; None if it never arrives, or was there before its log began
    text: str


class Race(NamedTuple):
    """The four chances add up to 1. A ship that arrives beats one that never does."""

    goal: Place
    ship: Runner
    rival: Runner
    wins: float
    loses: float
    ties: float
    neither: float
    text: str


class Interception(NamedTuple):
    place: Place
    hour: float  # typically, when both are there
    chance: float  # that the ship is there before the rival leaves
    route: Route  # the ship's way there
    text: str


def _share_before(ours: Arrival, theirs: Arrival, margin: float) -> float:
    """The chance that both arrive, with ours less than `margin` hours after theirs."""
    earlier = np.searchsorted(ours.hours, theirs.hours + margin, "right" if margin > 0 else "left")
    return ours.chance * theirs.chance * float(earlier.mean()) / len(ours.hours)


def _calls(way: Way, goal: Place | None, plans: Iterable[Plan]) -> list[Call]:
    """Its calls from today, or from when it set out. If none is at the goal, it heads there instead."""
    campaign, now = way.campaign, way.campaign.settings.now
    voyage = campaign.voyage_of(way.ship)
    since = voyage.began if voyage and timeline.under_way(campaign, way.ship) else now

    def along(route: Route | None, basis: Basis, trip: Trip | None = None) -> list[Call]:
        return [call for call in way.calls(route, basis, trip) if call.leaves >= now or call.departs > since]

    given = next((plan for plan in plans if plan.ship.id == way.ship.id and way.starts(plan.route)), None)
    route, trip = (given.route, as_it_stands(campaign, given.trip)) if given else way.own_route()
    calls = along(route, "planned", trip)
    if goal is None or any(spot(call.place) == spot(goal) for call in calls):
        return calls
    return along(way.fastest_route(goal), "supposed")


def _run(way: Way, goal: Place, plans: Iterable[Plan]) -> tuple[Runner, Arrival]:
    ship, settings = way.ship, way.campaign.settings
    name = title(way.campaign, ship)

    def out(reason: str) -> tuple[Runner, Arrival]:
        return Runner(ship, "supposed", 0.0, None, f"{name} cannot get there. {reason}"), NEVER

    try:
        calls = _calls(way, goal, plans)
    except StarnavError as error:
        return out(str(error))
    call = next((call for call in calls if spot(call.place) == spot(goal)), None)
    if not call:
        return out("It was lost." if is_lost(way.campaign, ship) else "It has no hull left.")
    arrival = way.arrival(call)
    if not arrival.chance:
        return out(" ".join(way.obstacles(call)))
    if math.isinf(arrival.typical):
        return Runner(ship, call.basis, 1.0, None, f"{name} is already there."), arrival
    when = date_text(settings, arrival.typical, time=True)
    typically = "typically " if traits(book_of(settings)).dice else ""
    text = {
        "rolled": f"{name} {'arrives' if arrival.typical > settings.now else 'arrived'} {when}, as rolled.",
        "planned": f"{name} {typically}arrives {when}, on its planned route.",
        "supposed": f"{name} is not bound there. By its fastest route it would {typically}arrive {when}.",
    }[call.basis]
    return Runner(ship, call.basis, arrival.chance, arrival.typical, text), arrival


def _goal(campaign: Campaign, star: str | Place) -> Place:
    return find_place(campaign, star) if isinstance(star, str) else current(campaign, star)


def _ways(campaign: Campaign, ship: Ship, rival: Ship, progress: Progress) -> tuple[Way, Way]:
    if ship.id == rival.id:
        raise StarnavError("A race takes two different ships.")
    return Way(campaign, ship, progress), Way(campaign, rival, progress)


def destination(
    campaign: Campaign, ship: Ship, *, plans: Iterable[Plan] = (), progress: Progress = unwatched
) -> Place | None:
    """The star at which a ship's way ends, if it has yet to get there."""
    for call in _calls(Way(campaign, ship, progress), None, plans)[-1:]:
        if call.place.star and (call.route.legs or call.departs > campaign.settings.now):
            return call.place
    return None


def race(
    campaign: Campaign,
    ship: Ship,
    rival: Ship,
    star: str | Place,
    *,
    plans: Iterable[Plan] = (),
    progress: Progress = unwatched,
) -> Race:
    """The chances are good to half a point. A plan among `plans` stands in for its ship's own trip."""
    goal, plans = _goal(campaign, star), tuple(plans)
    (us, ours), (them, theirs) = (_run(way, goal, plans) for way in _ways(campaign, ship, rival, progress))
    ahead = _share_before(ours, theirs, -_DEAD_HEAT)
    behind = _share_before(theirs, ours, -_DEAD_HEAT)
    wins = ahead + ours.chance * (1 - theirs.chance)
    loses = behind + theirs.chance * (1 - ours.chance)
    ties = max(ours.chance * theirs.chance - ahead - behind, 0.0)
    neither = (1 - ours.chance) * (1 - theirs.chance)
    text = (
        f"{rough(wins) if wins else '0%'} that {title(campaign, us.ship)} reaches {goal.name} "
        f"before {title(campaign, them.ship)}"
    )
    if ties >= 0.005:
        text += f", and {rough(ties)} for a dead heat"
    if not traits(book_of(campaign.settings)).dice and max(wins, loses, ties) > 0.5:
        first, second = (title(campaign, runner.ship) for runner in ((us, them) if wins else (them, us)))
        text = f"{first} reaches {goal.name} before {second}" if not ties else f"A dead heat at {goal.name}"
    return Race(goal, us, them, wins, loses, ties, neither, f"{text}.")


def interception(
    campaign: Campaign,
    ship: Ship,
    rival: Ship,
    bound_for: str | Place | None = None,
    *,
    plans: Iterable[Plan] = (),
    progress: Progress = unwatched,
) -> Interception | None:
    """The first star on the rival's way that the ship is likely to reach before the rival has left it.

    Failing that, it is the star with the best chance, and None if there is no chance at all. Ships meet only
    at stars, and a crew only at one that it knows. With `bound_for`, the rival goes there as in a race.
    """
    ours, theirs = _ways(campaign, ship, rival, progress)
    goal = None if bound_for is None else _goal(campaign, bound_for)
    try:
        calls = _calls(theirs, goal, plans)
        route_to = ours.planner.reach(ours.from_here, progress=progress).route_to
    except StarnavError:
        return None
    best: Interception | None = None
    for call in calls:
        route = route_to(call.place.star) if call.place.star else None
        # Where the flight takes several times as long as there is, the odds are not worth working out.
        if not route or route.planned_hours > 4 * (call.leaves - ours.departs):
            continue
        found = _meeting(ours, route, theirs, call)
        if found.chance >= LIKELY:
            return found
        if found.chance > (best.chance if best else 0):
            best = found
    return best


def _meeting(ours: Way, route: Route, theirs: Way, call: Call) -> Interception:
    campaign = ours.campaign
    we_arrive = ours.arrival(Call(route, ours.departs, math.inf, "supposed"))
    they_arrive = theirs.arrival(call)
    if call.route.legs and math.isfinite(call.leaves):
        leaving = they_arrive.hours + call.stay
    else:
        leaving = np.array([call.leaves])
    chance = _share_before(we_arrive, Arrival(they_arrive.chance, leaving), _DEAD_HEAT)
    hour = min(max(we_arrive.typical, they_arrive.typical), float(leaving[len(leaving) // 2]))
    place = current(campaign, call.place)
    name, rival = title(campaign, ours.ship), title(campaign, theirs.ship)
    if not chance:
        return Interception(place, hour, 0.0, route, "")
    where = f"{rival} at {place.name}, {date_text(campaign.settings, hour, time=True)}"
    where += f": {rough(chance)} by its fastest route"
    if chance >= LIKELY:
        return Interception(place, hour, chance, route, f"{name} could first intercept {where}.")
    return Interception(place, hour, chance, route, f"At best, {name} might intercept {where}.")


def no_interception(campaign: Campaign, ship: Ship, rival: Ship) -> str:
    return f"{title(campaign, ship)} cannot intercept {title(campaign, rival)} at any star on its way."
