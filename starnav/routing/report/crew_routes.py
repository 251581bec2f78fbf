"""One route on two maps: the true one, and the one that the crew knows."""

from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Feature, Hazard, Lane, Leg, Plan, Route, Ship, Star, Trip, player_view
from starnav.model.places import current, title
from starnav.model.secrecy import known_ship
from starnav.progress import Progress, unwatched
from starnav.routing.planner import Planner
from starnav.routing.trip.trip_edits import way
from starnav.rules import Rules


def _named(campaign: Campaign, feature: Feature) -> str:
    name = title(campaign, feature)
    if isinstance(feature, Star) and not feature.secret and not feature.surveyed:
        return f"what is at {name}, which is not surveyed"
    if isinstance(feature, Star) and not feature.secret:
        return f"the GM’s tags or secret watch post at {name}"
    kind = "gate" if isinstance(feature, Lane) and feature.hours is not None else type(feature).__name__
    if isinstance(feature, Lane | Hazard) and not feature.secret:
        if _is_to_come(campaign, feature):
            return f"that the {kind.lower()} {name} will appear"
        if feature.ends is not None:
            return f"that the {kind.lower()} {name} will be gone"
    return f"the {kind.lower()} {name}"


def _is_to_come(campaign: Campaign, feature: Lane | Hazard) -> bool:
    return feature.begins is not None and feature.begins > campaign.settings.now


class SecretRoute(StarnavError):
    """A players' copy of this route would give `features` away. Its text is for the GM alone."""

    def __init__(self, campaign: Campaign, features: Sequence[Feature], verb: str = "uses") -> None:
        self.features = list(features)
        # A date, a GM's tag or a watch post is not revealed by clearing its feature's `secret`.
        self.revealable = [feature for feature in features if feature.secret]
        names = ", ".join(_named(campaign, feature) for feature in features)
        advice = "Plan on what the crew knows."
        if self.revealable:
            advice = f"Reveal {'them' if len(features) > 1 else 'it'}, or plan on what the crew knows."
        super().__init__(f"This route {verb} what the crew does not know: {names}. {advice}")


class SecretFuel(SecretRoute):
    """The route takes on fuel that only the GM knows of: by their own tags, or at unsurveyed stars."""

    def __init__(self, campaign: Campaign, stars: Sequence[Star]) -> None:
        super().__init__(campaign, stars)
        names = ", ".join(title(campaign, star) for star in stars)
        advice = "Move its tag from the GM's tags to the public ones"
        if not all(star.surveyed for star in stars):
            advice = "Reveal the survey"
        self.args = (
            f"This route takes on fuel that the crew does not know of, at {names}. "
            f"{advice}, or plan on what the crew knows.",
        )


def _carries(lane: Lane, leg: Leg) -> bool:
    """Whether a lane between the leg's two stars is of its kind, and leads its way."""
    return (lane.hours is not None) == leg.is_gate and (not lane.one_way or lane.a == leg.start.star)


def secrets_used(campaign: Campaign, route: Route) -> list[Feature]:
    """The secret stars that a route stops at, then the lanes and gates on it that the crew's map lacks."""
    stars = [star for place in route.places if (star := campaign.stars.get(place.star or ""))]
    used: dict[str, Feature] = {star.id: star for star in stars if star.secret}
    ends = {star.id for star in stars}
    lanes: dict[frozenset[str | None], list[Lane]] = {}
    for lane in campaign.lanes.values():
        is_gone = lane.ends is not None and lane.ends <= campaign.settings.now
        if lane.a in ends and lane.b in ends and not is_gone:
            lanes.setdefault(frozenset((lane.a, lane.b)), []).append(lane)
    hidden: dict[str, Lane] = {}
    for leg in route.legs:
        pair = frozenset((leg.start.star, leg.end.star))
        twins = [lane for lane in lanes.get(pair, ()) if (leg.charted or leg.is_gate) and _carries(lane, leg)]
        # Of two lanes between the same stars, a known one is enough.
        unknown = all(lane.secret or _is_to_come(campaign, lane) for lane in twins)
        if twins and (unknown or not pair.isdisjoint(used)):
            lane = min(twins, key=lambda lane: lane.id)
            hidden[lane.id] = lane
    return [*used.values(), *(hidden[key] for key in sorted(hidden))]


def secret_fuel(campaign: Campaign, ship: Ship, route: Route) -> list[Star]:
    """The stars at which a route refuels from a source that the crew does not know of."""
    if not (tank := Rules(campaign.settings, ship).tank):
        return []
    found: dict[str, Star] = {}
    for leg in route.legs:
        if (
            leg.refuel
            and (star := campaign.stars.get(leg.start.star or ""))
            and (star.gm_tags or not star.surveyed)
        ):
            known, true = (
                {source.key for source in tank.sources_at(tags)}
                for tags in (star.tags if star.surveyed else (), star.tags + star.gm_tags)
            )
            if leg.refuel.source in true - known:
                found[star.id] = star
    return list(found.values())


def bare(trip: Trip) -> Trip:
    """Without the limits that could tell the crew something."""
    return Trip(
        stops=trip.stops,
        round_trip=trip.round_trip,
        deep_space=trip.deep_space,
        fuel_sources=trip.fuel_sources,
    )


def crew_trip(view: Campaign, trip: Trip) -> Trip:
    """The same stops and deadline on the crew's map, with none of the GM's own limits or ways to travel."""
    stops = tuple(replace(stop, place=current(view, stop.place), space=None) for stop in trip.stops)
    return replace(bare(trip), stops=stops, by=trip.by)


def choices(route: Route) -> Hashable:
    """All that is chosen in a route: its stops, how each leg is flown, and its refuelling."""
    fuel = tuple(leg.refuel and (leg.refuel.source, leg.refuel.amount) for leg in route.legs)
    return way(route), fuel


def crew_plan(
    campaign: Campaign, plan: Plan, progress: Progress = unwatched, *, options: bool = True
) -> Plan:
    """The same route with the crew's figures. Of the trip, the GM's own limits are left out.

    Options that were found on the true map are replaced by those that the crew would find with no
    constraints: which routes were on offer, or what the GM ruled out, would tell them something.
    The copy's options take in the cheapest route and the one with the fewest jumps.
    """
    ship = campaign.ships.get(plan.ship.id, plan.ship)
    if used := secrets_used(campaign, plan.route) + ([ship] if ship.secret else []):
        raise SecretRoute(campaign, used)
    if stars := secret_fuel(campaign, plan.ship, plan.route):
        raise SecretFuel(campaign, stars)
    view = player_view(campaign)
    ship = known_ship(view, plan.ship)
    planner = Planner(view, ship)
    trip = crew_trip(view, plan.trip)
    route = planner.reassess(plan.route, trip)
    copy = Plan(trip=trip, ship=ship, route=route, options=(route,), complete=False, departs=plan.departs)

    def known(routes: Sequence[Route]) -> tuple[Route, ...]:
        """The GM may have hidden something since they were found."""
        kept = (
            r for r in routes if not secrets_used(campaign, r) and not secret_fuel(campaign, plan.ship, r)
        )
        return tuple(planner.reassess(each, trip) for each in kept)

    if options and plan.true_map and len(trip.stops) > 1:
        found = planner.plan(trip, options=True, progress=progress)
        return replace(copy, options=found.options + found.others, complete=found.complete)
    if options and not plan.true_map:
        return replace(copy, options=known(plan.options + plan.others), complete=plan.complete)
    return copy


def true_route(campaign: Campaign, plan: Plan) -> Route:
    """The plan's route with the odds that the dice will use."""
    return Planner(campaign, plan.ship, plan.departs).reassess(plan.route, plan.trip)


def secret_hazards(campaign: Campaign, route: Route) -> list[Hazard]:
    """Those that a route on the true map runs through, in the order in which it meets them."""
    met = dict.fromkeys(key for leg in route.legs for key in leg.hazards)
    return [hazard for key in met if (hazard := campaign.hazards.get(key)) and hazard.secret]
