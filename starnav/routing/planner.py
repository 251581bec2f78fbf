"""The planner's public face. It imports the search modules on first use: they load scipy and networkx."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, get_args

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Leg, Place, Plan, Route, Ship, Stop, Trip, checked, timeline
from starnav.model.chart import USUAL_SPACE, Space
from starnav.model.lookup import find_place
from starnav.model.places import current
from starnav.model.plan import Prefer
from starnav.progress import Progress, unwatched
from starnav.routing.legs import survey
from starnav.routing.legs.refuelling import fuelled
from starnav.routing.search.answers import ChokePoints, Reach
from starnav.routing.search.choice import pick
from starnav.routing.trip.limits import NoRoute, fuel_sources, limits_of
from starnav.rules import Rules

if TYPE_CHECKING:
    from starnav.routing.forecast import Forecast
    from starnav.routing.search.solver import Solver

AIMS: tuple[Prefer, ...] = get_args(Prefer)
PREFERENCES = AIMS[:3]  # the aims that weigh time against risk, whose routes are among a plan's options
_OTHER_AIMS = AIMS[3:]
_CAP_SLACK = 1e-12  # for rounding


def cards_of(plan: Plan) -> dict[Prefer, Route]:
    """The route for each of the five aims, from a plan that was made with `cards` or `options`."""
    return {
        aim: pick(plan.options if aim in PREFERENCES else plan.options + plan.others, aim) for aim in AIMS
    }


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Place | Stop) else list(given)


def _updated(old: Leg, surveyed: Leg) -> Leg:
    leg = replace(surveyed, layover_hours=old.layover_hours)
    if not old.rolled:
        return leg
    # Its fuel is burnt, and its toll paid.
    hours = old.planned_hours
    return replace(
        leg,
        rolled=True,
        distance=old.distance,
        planned_hours=hours,
        expected_hours=hours,
        mishap=0.0,
        fuel_burnt=0,
        toll=0.0,
    )


class Planner:
    """Plans on one campaign for one ship. It is cheap to make, and threads may share it.

    What is costly is cached on the campaign's tables and follows edits, so make a new one after each.
    """

    def __init__(self, campaign: Campaign, ship: Ship | None = None, departs: float | None = None) -> None:
        """It uses the map as of the calendar hour `departs`: by default, when the ship can next leave."""
        self.ship = checked(ship) if ship else campaign.ship
        self.departs = timeline.departure(campaign, self.ship)[1] if departs is None else departs
        self.campaign = timeline.as_of(campaign, self.departs)
        self.rules = Rules(self.campaign.settings, self.ship)

    def route(
        self,
        start: str | Place,
        end: str | Place,
        prefer: Prefer = "balanced",
        via: Iterable[str | Place | Stop] = (),
        avoid: Iterable[str] = (),
        **constraints: Any,
    ) -> Route:
        """Stars go by name, hex or id. `constraints` are a Trip's fields, such as `lanes_only=True`."""
        places = (
            find_place(self.campaign, at) if isinstance(at, str) else at for at in (start, *_listed(via), end)
        )
        stops = tuple(at if isinstance(at, Stop) else Stop(place=at) for at in places)
        return self.plan(Trip(stops=stops, avoid=tuple(_listed(avoid)), **constraints), prefer).route

    def _solver(self, trip: Trip, progress: Progress) -> "Solver":
        from starnav.routing.search.solver import Solver

        return Solver(self.campaign, self.rules, trip, progress)

    def plan(
        self,
        trip: Trip,
        prefer: Prefer = "balanced",
        *,
        options: bool = False,
        cards: bool = False,
        progress: Progress = unwatched,
    ) -> Plan:
        """With `cards`, the plan holds the route for every aim: see `cards_of`. With `options`, it holds
        every option too. With neither, it holds only the routes that it took to choose."""
        if prefer not in AIMS:
            raise StarnavError(f"Prefer {', '.join(AIMS)}, not “{prefer}”.")
        cap = trip.max_mishap
        if cap is not None and not 0 <= cap <= 1:
            raise StarnavError(f"A cap on the mishap chance runs from 0 to 1, not {cap}.")
        solver = self._solver(trip, progress)

        def capped(routes: list[Route]) -> list[Route]:
            return [route for route in routes if cap is None or route.mishap <= cap + _CAP_SLACK]

        complete = True
        paths = solver.enough_for("balanced" if options or cards else prefer)
        other_aims = {aim: solver.best(aim) for aim in _OTHER_AIMS if options or cards or aim == prefer}
        found = solver.routes([*paths, *other_aims.values()])[: len(paths)]
        if not capped(found):
            safest = solver.routes(solver.enough_for("safest"))
            if not capped(safest):
                raise NoRoute(
                    f"No route keeps the chance of a mishap to {100 * (cap or 0):.4g}%. The safest has"
                    f" {100 * safest[0].mishap:.4g}%: raise the cap to that, or find a better"
                    f" {self.rules.book.words.pilot}."
                )
        if options or capped(found) != found:
            paths, complete = solver.every_option()
            found = capped(solver.routes(paths))
        others: list[Route] = []
        for aim, path in other_aims.items():
            best = capped(solver.routes([path]))
            if not best:
                under = solver.best_under(aim, (cap or 0) + _CAP_SLACK, found)
                complete &= under is not None
                best = capped(solver.routes(under or []))
            others += [route for route in best if route not in found + others]
        return Plan(
            trip=trip,
            ship=self.ship,
            route=pick(found if prefer in PREFERENCES else found + others, prefer),
            options=tuple(found),
            others=tuple(others),
            complete=complete,
            departs=self.departs,
        )

    def cards(self, trip: Trip, progress: Progress = unwatched) -> dict[Prefer, Route]:
        """The route for each of the five aims. Several are often the same one."""
        return cards_of(self.plan(trip, cards=True, progress=progress))

    def choke_points(self, trip: Trip, progress: Progress = unwatched) -> ChokePoints:
        """The stars that every route must pass, and the fewest to blockade. With no route, it raises."""
        from starnav.routing.search.choke_points import choke_points

        return choke_points(self._solver(trip, progress))

    def best_order(self, trip: Trip, progress: Progress = unwatched) -> Trip:
        """The trip with its waypoints in the order that takes the least expected time."""
        from starnav.routing.search.order import best_order

        return best_order(self._solver(trip, progress))

    def reach(
        self, trip: Trip, by: Literal["time", "risk"] = "time", progress: Progress = unwatched
    ) -> Reach:
        """The fastest or the safest way from the trip's first stop to every star, under its constraints."""
        from starnav.routing.search.reach import reach

        if not trip.stops:
            raise StarnavError("Reach needs a place to start from.")
        origin = current(self.campaign, checked(trip.stops[0].place))
        return reach(self.campaign, self.rules, limits_of(self.campaign, trip), origin, by, progress)

    def leg(self, a: Place, b: Place, space: Space = USUAL_SPACE, *, gate: bool = False) -> Leg:
        """The straight leg between two places, whether or not the ship can fly it. It has no time in port
        and no refuelling. With `gate`, it goes through the gate from one to the other, if there is one."""
        return survey.survey(self.campaign, self.rules, [survey.Hop(a, b, space, gate)])[0]

    def _hops(self, route: Route, trip: Trip | None) -> tuple[list[survey.Hop], survey.Hop | None]:
        """With their fuel, and the first that there is no fuel for."""
        hops = [
            survey.Hop(
                current(self.campaign, leg.start),
                current(self.campaign, leg.end),
                leg.space,
                gate=leg.is_gate,
                after_stop=not leg.rolled and (number > 0 or leg.port_hours > 0),
            )
            for number, leg in enumerate(route.legs)
        ]
        allowed = fuel_sources(self.campaign, trip) if trip else None
        return fuelled(self.campaign, self.rules, hops, route.legs, allowed)

    def reassess(self, route: Route, trip: Trip | None = None) -> Route:
        """The same stops and spaces, with the figures of this map and ship.

        Its refuelling is kept if that still works, and otherwise planned afresh from the sources that
        `trip` allows.
        """
        hops, _ = self._hops(route, trip)
        fresh = zip(survey.survey(self.campaign, self.rules, hops), route.legs, strict=True)
        flown = tuple(_updated(old, leg) for leg, old in fresh)
        return Route(start=current(self.campaign, route.start), legs=flown)

    def obstacles(self, route: Route, trip: Trip | None = None) -> list[str]:
        """What bars the route on this map, for this ship, in sentences. Empty when it can be flown.

        Lack of fuel counts only if no refuelling at its stops, from the sources that `trip` allows, will do.
        """
        hops, dry = self._hops(route, trip)
        found = [text for hop in hops for text in survey.obstacles(self.campaign, self.rules, hop)]
        if dry:
            found.append(f"the ship has no fuel for {dry.start.name} to {dry.end.name}")
        return [f"{text[0].upper()}{text[1:]}." for text in dict.fromkeys(found)]

    def forecast(self, route: Route) -> "Forecast":
        from starnav.routing.forecast import Forecast

        return Forecast(self.campaign.settings, self.ship, route)
