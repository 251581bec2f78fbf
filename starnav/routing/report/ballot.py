"""The routes that a crew chooses between, lettered alike on the vote sheet, their screen and their phones.

The words for the ship, its hull and its fuel are in `voyage/captions.py`.
"""

from string import ascii_uppercase
from typing import NamedTuple

from msgspec.structs import replace

from starnav.model import Campaign, Plan, Route, Ship, Trip, player_view, timeline
from starnav.model.calendar import date_text
from starnav.model.secrecy import known_ship
from starnav.model.words import chance, duration
from starnav.progress import Progress, unwatched
from starnav.routing.forecast import Forecast
from starnav.routing.planner import PREFERENCES, Planner, cards_of
from starnav.routing.report import compare, costs
from starnav.routing.report.crew_routes import choices, crew_plan, crew_trip
from starnav.routing.report.deadlines import deadline_text
from starnav.routing.report.under_way import under_way
from starnav.routing.search.choice import pick
from starnav.routing.trip.trip_edits import starts_at
from starnav.rules import Book, book_of
from starnav.rules.traits import capital, jumps, money, traits

MOST_OPTIONS = 6  # more than this, and a crew cannot vote


class Option(NamedTuple):
    letter: str
    route: Route
    chosen: bool  # it is the plan's route
    name: str  # "Fastest", or empty
    way: str  # "Via Aster, Brume"
    why: str  # how it differs from the others
    caution: str
    fuel: str  # "4 stops for fuel; tank empty on arrival", or empty
    time: str  # the mean, with the delays that the dice may bring
    arrives: str  # the date after that time
    figures: tuple[str, ...]  # "5 jumps", "37% mishap", "106,000 cr", "62% in time"


class Ballot(NamedTuple):
    plan: Plan  # with the crew's figures
    options: tuple[Option, ...]
    due: str  # "Due at Brume by 30 Mar 3200", where the trip has a deadline

    @property
    def route(self) -> Route | None:
        """The one that is marked as the GM's choice, or else the only one."""
        return next((each.route for each in self.options if each.chosen or len(self.options) == 1), None)

    @property
    def letters(self) -> tuple[tuple[str, Route], ...]:
        """For the map, where a lone route needs none."""
        return (
            tuple((option.letter, option.route) for option in self.options) if len(self.options) > 1 else ()
        )


def _spread(plan: Plan) -> list[Route]:
    """The best for each aim, then others evenly, fastest first. It leaves room for one more."""
    routes = list({choices(route): route for route in plan.options + plan.others}.values())
    if len(routes) >= MOST_OPTIONS:
        even = (routes[step * (len(routes) - 1) // 4] for step in (2, 1, 3, 0, 4))
        ranked = {choices(route): route for route in (*cards_of(plan).values(), *even)}
        routes = list(ranked.values())[: MOST_OPTIONS - 1]
    return sorted(routes, key=lambda route: (route.expected_hours, route.mishap))


def lettered(plan: Plan) -> dict[str, Route]:
    """No letter moves when another route is chosen. A choice that is not among the usual ones comes last."""
    routes = {choices(route): route for route in (*_spread(plan), plan.route)}
    return dict(zip(ascii_uppercase, routes.values(), strict=False))


def _names(campaign: Campaign, plan: Plan) -> dict[object, str]:
    """What each route is best for, by its choices."""
    book, names = book_of(campaign.settings), dict[object, str]()
    cards = cards_of(plan) if plan.options else {}
    for aim in sorted(cards, key=lambda aim: (aim not in PREFERENCES, aim == "balanced")):
        names.setdefault(choices(cards[aim]), compare.aim_name(book, aim))
    return names


def timely_text(book: Book, share: float) -> str:
    if traits(book).dice:
        return f"{compare.rough(share)} in time"
    return "in time" if share > 0.5 else "late"


def _figures(campaign: Campaign, plan: Plan, route: Route) -> tuple[str, ...]:
    book = book_of(campaign.settings)
    figures = [jumps(book, len(route.legs))]
    if traits(book).mishaps:
        figures.append(f"{chance(route.mishap)} {book.words.mishap}")
    if route.cost:
        figures.append(money(book, route.cost))
    if plan.time_left is not None:
        odds = Forecast(campaign.settings, plan.ship, route)
        figures.append(timely_text(book, odds.deadline_chance(plan.time_left)))
    return tuple(figures)


def way_text(route: Route) -> str:
    return f"Via {', '.join(route.stops[1:-1])}" if len(route.legs) > 1 else "Direct"


def ballot_of(campaign: Campaign, plan: Plan) -> Ballot:
    """`campaign` is the map that the plan's figures are for: the players' view, with a `crew_plan`."""
    letters, names = lettered(plan), _names(campaign, plan)
    routes = list(letters.values())
    ends = [pick(routes, aim) for aim in ("fastest", "safest")]
    options = (
        Option(
            letter,
            route,
            chosen=route == plan.route,
            name=names.get(choices(route), "") if len(routes) > 1 else "",
            way=way_text(route),
            why=capital(compare.why(campaign, route, ends)) if len(routes) > 1 else "",
            caution=capital("; ".join(compare.cautions(campaign, route))),
            fuel=costs.fuel_text(book_of(campaign.settings), route),
            time=duration(route.expected_hours),
            arrives=date_text(campaign.settings, plan.departs + route.expected_hours),
            figures=_figures(campaign, plan, route),
        )
        for letter, route in letters.items()
    )
    by = plan.trip.by
    due = "" if by is None else f"Due at {plan.route.stops[-1]} by {deadline_text(campaign.settings, by)}"
    return Ballot(plan, tuple(options), due)


def own_ballot(
    campaign: Campaign, ship: Ship, trip: Trip, progress: Progress = unwatched, *, options: bool = True
) -> Ballot | None:
    """The ways that the crew would find by themselves, with none chosen. Give it the true campaign.

    None if they do not know of the ship, or of a stop other than where it lies. Without `options`, it has
    only the best for each aim, which is much quicker on a large map.
    """
    view, real = player_view(campaign), campaign.ships.get(ship.id, ship)
    ahead = trip.stops[1:] if starts_at(trip, real.place) else trip.stops
    unknown = any(stop.place.star and stop.place.star not in view.stars for stop in ahead)
    if unknown or real.secret or len(trip.stops) < 2:
        return None
    planner = Planner(view, known_ship(view, ship))
    plan = planner.plan(crew_trip(view, trip), "fastest", cards=True, options=options, progress=progress)
    plan = under_way(campaign, ship).applied(planner, plan)
    ballot = ballot_of(view, replace(plan, departs=timeline.departure(campaign, ship)[1]))
    return ballot._replace(options=tuple(option._replace(chosen=False) for option in ballot.options))


def table_ballot(campaign: Campaign, plan: Plan, progress: Progress = unwatched) -> Ballot | None:
    """For the players' screens, from the true campaign. It raises SecretRoute as `crew_plan` does.

    Of a plan on the true map it reads only the trip and the ship. Which route the GM has chosen there,
    and even whether it is one that the crew would find, can turn on a secret.
    """
    if plan.true_map:
        return own_ballot(campaign, plan.ship, plan.trip, progress)
    # Of hundreds of options, only those that get a letter need the crew's figures.
    plan = replace(plan, options=tuple(_spread(plan)), others=())
    return ballot_of(player_view(campaign), crew_plan(campaign, plan, progress=progress))
