"""The options that describe a trip, shared by `route` and `fly`."""

from typing import TYPE_CHECKING, Any, get_args

import click
from msgspec.structs import replace

from starnav.cli.common import Number, chosen_ship, named_way, printable, rules_option, ship_options, stacked
from starnav.errors import StarnavError
from starnav.model import Campaign, Plan, Stop, Trip, player_view
from starnav.model.calendar import parse_date
from starnav.model.folding import folded
from starnav.model.lookup import find_place
from starnav.model.plan import Prefer

if TYPE_CHECKING:
    from starnav.routing import Planner

DAYS = Number(0, 1e9)

trip_options = stacked(
    click.argument("start", metavar="FROM", required=False),
    click.argument("end", metavar="TO", required=False),
    rules_option,
    ship_options,
    click.option("--via", multiple=True, metavar="STAR", help="A waypoint: a star, or a point as @x,y."),
    click.option(
        "--layover", multiple=True, type=(str, DAYS), metavar="STAR DAYS", help="Wait at a waypoint."
    ),
    click.option("--best-order", is_flag=True, help="Visit the waypoints in the best order."),
    click.option("--round-trip", is_flag=True, help="Come back to FROM."),
    click.option("--avoid", multiple=True, metavar="NAME", help="A star, region, faction, tag or fact."),
    click.option(
        "--stop-tag", multiple=True, metavar="TAG", help="Stop only at stars with any of these tags."
    ),
    click.option("--deep-space", is_flag=True, help="Let it stop in empty hexes, fuel allowing."),
    click.option(
        "--fuel-from",
        multiple=True,
        metavar="SOURCE",
        help="Refuel only from these of the rulebook's sources, or none.",
    ),
    click.option("--lanes-only", is_flag=True, help="Keep to charted lanes."),
    click.option("--unseen", is_flag=True, help="Take no leg on which the ship can be seen."),
    click.option(
        "--leg-space",
        multiple=True,
        metavar="LEG SPACE",
        help="Fly this leg, by its number, by this one of the rulebook's ways to travel.",
        type=(click.IntRange(1), str),
    ),
    click.option(
        "--prefer",
        type=click.Choice(get_args(Prefer), case_sensitive=False),
        default="balanced",
        show_default=True,
        help="Which of the options to take.",
    ),
    click.option("--max-mishap", type=Number(0, 1), metavar="CHANCE", help="The most risk to take, 0 to 1."),
    click.option("--by", metavar="DATE", help="Add the chance of arriving by then. A day means its end."),
    click.option("--deadline", type=DAYS, metavar="DAYS", help="The same, so many days after departure."),
    click.option("--gm", is_flag=True, help="Plan on the true map, not on what the crew knows."),
    click.option("--saved", metavar="NAME", help="A saved route, in place of FROM and TO. Needs --gm."),
)

# What a saved route has settled already.
_QUESTION = (
    "start",
    "via",
    "layover",
    "best_order",
    "round_trip",
    "avoid",
    "stop_tag",
    "deep_space",
    "fuel_from",
    "lanes_only",
    "unseen",
    "leg_space",
)


def visible(campaign: Campaign, options: dict[str, Any]) -> Campaign:
    """All that planning may see, so that not even an error message can name a secret."""
    return campaign if options["gm"] else player_view(campaign)


def _dated(campaign: Campaign, plan: Plan, options: dict[str, Any]) -> Plan:
    """With the deadline that was given, else its own, else that of the ship's trip to the same place."""
    from starnav.routing.trip import ship_trips, trip_edits

    plan = ship_trips.situated(campaign, plan)
    by, own = plan.trip.by, ship_trips.trip_of(campaign, plan.ship)
    if options["by"] is not None:
        by = parse_date(campaign.settings, options["by"], end_of_day=True)
    elif options["deadline"] is not None:
        by = plan.departs + 24 * options["deadline"]
    elif by is None and own and trip_edits.same_goal(own.trip, plan.trip):
        by = own.trip.by if options["gm"] or plan.ship.crew else None
    return replace(plan, trip=replace(plan.trip, by=by))


def _fuel_sources(chart: Campaign, given: tuple[str, ...]) -> tuple[str, ...] | None:
    from starnav.rules import book_of

    if not given:
        return None
    if not (book := book_of(chart.settings)).fuel:
        raise StarnavError(f"--fuel-from means nothing in {book.title}, which has no fuel.")
    return tuple(name for name in given if folded(name) != "none")


def asked_trip(chart: Campaign, options: dict[str, Any]) -> Trip:
    """The trip as it was typed, on the map that `visible` gave."""
    from starnav.routing.trip.limits import no_wait_at_start

    names = [name for name in (options["start"], *options["via"], options["end"]) if name is not None]
    ship = chosen_ship(chart, options)
    places = [find_place(chart, name, ship) for name in names]
    waits = dict.fromkeys(places[1:] if options["round_trip"] else places[1:-1], 0.0)
    for name, days in options["layover"]:
        place = find_place(chart, name, ship)
        if place == places[0] and place not in waits:
            raise StarnavError(no_wait_at_start(place))
        if place not in waits:
            raise StarnavError(f"A layover needs a waypoint. Add --via for {place.name}.")
        waits[place] += 24 * days
    return Trip(
        stops=(Stop(place=places[0]), *(Stop(place=p, layover_hours=waits.get(p, 0.0)) for p in places[1:])),
        stop_tags=options["stop_tag"],
        fuel_sources=_fuel_sources(chart, options["fuel_from"]),
        **{
            key: options[key]
            for key in ("round_trip", "avoid", "deep_space", "lanes_only", "max_mishap", "unseen")
        },
    )


def _reopened(campaign: Campaign, options: dict[str, Any]) -> Plan:
    from starnav.routing.report import saved

    if not options["gm"]:
        raise click.UsageError("Saved routes are the GM's. Give --gm with --saved.")
    if options["max_mishap"] is not None or any(options[key] for key in _QUESTION):
        raise click.UsageError(
            "A saved route has its own stops and constraints. Give no others with --saved."
        )
    record = saved.find_saved(campaign, options["saved"])
    own = record.ship if record.ship in campaign.ships else None
    plan = saved.reopened(campaign, record, chosen_ship(campaign, options | {"ship": options["ship"] or own}))
    if change := saved.outdated(campaign, record):
        click.echo(printable(f"“{record.name}” is outdated. {change} These are today's figures."), err=True)
    return _dated(campaign, plan, options)


def _carrying_on(campaign: Campaign, planner: "Planner", trip: Trip) -> Plan | None:
    """The rest of the voyage, if the trip asks only for that from an interruption. It takes no new check."""
    from starnav.routing.trip import ship_trips, trip_edits

    rest = ship_trips.rest_of_voyage(campaign, planner.ship)
    if not (rest and rest.route and rest.route.legs[0].rolled and trip_edits.same_goal(rest.trip, trip)):
        return None
    if not trip_edits.starts_at(trip, rest.route.start) or planner.obstacles(rest.route, trip):
        return None
    if any(place.star and place.star not in planner.campaign.stars for place in rest.route.places):
        return None
    route = planner.reassess(rest.route, trip)
    return Plan(
        trip=trip, ship=planner.ship, route=route, options=(route,), complete=False, departs=planner.departs
    )


def planned(campaign: Campaign, options: dict[str, Any], *, all_options: bool = False) -> Plan:
    """The plan that `trip_options` describe, given a command's keyword arguments.

    `campaign` is the true one, as `chosen_rules` gave it.
    """
    if options["by"] is not None and options["deadline"] is not None:
        raise click.UsageError("Give one of --by and --deadline, not both.")
    if options["saved"] is not None:
        return _reopened(campaign, options)
    if options["end"] is None:
        raise click.UsageError("Give FROM and TO.")
    chart = visible(campaign, options)
    trip, ship = asked_trip(chart, options), chosen_ship(chart, options)

    from starnav.routing import Planner, fix_space

    planner = Planner(chart, ship)
    if options["best_order"]:
        trip = planner.best_order(trip)
    if options["leg_space"]:
        fixed = [(number, named_way(chart, name, "--leg-space")) for number, name in options["leg_space"]]
        route = planner.plan(trip, options["prefer"]).route
        for number, space in fixed:
            if number > len(route.legs):
                raise StarnavError(f"There is no leg {number}: the route has {len(route.legs)}.")
            trip = fix_space(trip, route, number - 1, space)
    is_bare = not any(options[key] for key in _QUESTION if key != "start") and options["max_mishap"] is None
    from_ship = folded(options["start"]) == "@ship" and (ship.crew or options["gm"])
    goes_on = from_ship and is_bare and options["prefer"] == "balanced" and not all_options
    plan = _carrying_on(campaign, planner, trip) if goes_on else None
    plan = plan or planner.plan(trip, options["prefer"], options=all_options)
    return _dated(campaign, replace(plan, true_map=options["gm"]), options)
