"""Routes that the GM has named. An edit can outdate one, but never changes it."""

import math

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Leg, Plan, SavedRoute, Ship, new_id, player_view
from starnav.model.chart import USUAL_SPACE
from starnav.model.folding import folded
from starnav.routing.planner import Planner
from starnav.routing.report.compare import summary
from starnav.routing.trip.trip_edits import unrolled
from starnav.rules import book_of, naming


def named(campaign: Campaign, name: str) -> list[SavedRoute]:
    return [r for r in in_order(campaign) if name == r.id or folded(name) == folded(r.name)]


def in_order(campaign: Campaign) -> list[SavedRoute]:
    routes = (saved for saved in campaign.routes.values() if saved.follows is None)
    return sorted(routes, key=lambda saved: (folded(saved.name), saved.id))


def find_saved(campaign: Campaign, name: str) -> SavedRoute:
    if len(found := named(campaign, name)) == 1:
        return found[0]
    known = ", ".join(f"{r.name} (id {r.id})" for r in found or in_order(campaign)) or "none"
    problem = "Several saved routes are" if found else "No saved route is"
    raise StarnavError(f"{problem} called “{name}”. Saved routes: {known}.")


def saving(campaign: Campaign, plan: Plan, name: str) -> SavedRoute:
    """The record for a plan. It takes the place, and keeps the notes, of a route with that name."""
    if not name.strip():
        raise StarnavError("A saved route needs a name.")
    old = next(iter(named(campaign, name)), SavedRoute(id=new_id()))
    return SavedRoute(
        id=old.id,
        name=name.strip(),
        notes=old.notes,
        gm_notes=old.gm_notes,
        secret=old.secret,
        trip=replace(plan.trip, earlier=()),
        route=replace(plan.route, legs=unrolled(plan.route.legs)),
        ship=plan.ship.id,
        true_map=plan.true_map,
    )


def ship_of(campaign: Campaign, saved: SavedRoute) -> Ship:
    return campaign.ships.get(saved.ship or "", campaign.ship)


def _planner(campaign: Campaign, saved: SavedRoute, ship: Ship) -> Planner:
    return Planner(campaign if saved.true_map else player_view(campaign), ship)


def _same_figures(old: Leg, new: Leg) -> bool:
    figures = ("distance", "expected_hours", "mishap", "exposed", "cost")
    return all(math.isclose(getattr(old, name), getattr(new, name), abs_tol=1e-6) for name in figures)


def outdated(campaign: Campaign, saved: SavedRoute) -> str:
    """What has changed since the route was saved, on the map that it was planned on. Empty if nothing."""
    if not (old := saved.route):
        return ""
    planner = _planner(campaign, saved, ship_of(campaign, saved))
    book = book_of(campaign.settings)
    if foreign := [leg.space for leg in old.legs if leg.space not in (*book.ways, USUAL_SPACE)]:
        return f"{book.title} has no {naming.way_name(campaign.settings, foreign[0])}."
    try:
        new = planner.reassess(old, saved.trip)
        obstacles = planner.obstacles(old, saved.trip)
    except StarnavError as error:  # a formula fails, or the book has lost one of its sources of fuel
        return str(error)
    for before, after in zip(old.places, new.places, strict=True):
        if before.star != after.star:
            return f"{before.name} is no longer on the {'map' if saved.true_map else 'crew’s map'}."
    if obstacles:
        return obstacles[0]
    if all(map(_same_figures, old.legs, new.legs)):
        return ""
    then, now = (summary(book, route).replace(", ", " with ", 1) for route in (old, new))
    return f"It was {then}, and is now {now}." if then != now else "Its legs have changed."


def reopened(campaign: Campaign, saved: SavedRoute, ship: Ship) -> Plan:
    """The saved stops with today's figures, for flying or printing. Refuses a route that is now barred."""
    planner = _planner(campaign, saved, ship)
    if not saved.route:
        route = planner.plan(saved.trip).route
    elif obstacles := planner.obstacles(saved.route, saved.trip):
        raise StarnavError(f"“{saved.name}” cannot be flown any more. {' '.join(obstacles)}")
    else:
        route = planner.reassess(saved.route, saved.trip)
    return Plan(
        trip=saved.trip,
        ship=ship,
        route=route,
        options=(route,),
        complete=False,
        true_map=saved.true_map,
        departs=planner.departs,
    )
