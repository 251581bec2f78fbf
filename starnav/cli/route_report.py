"""What `starnav route` prints."""

from typing import Any

import click

from starnav import routing
from starnav.cli.common import chosen_ship, echo_json, echo_table, echoed, printable, table_lines
from starnav.cli.planning import asked_trip, visible
from starnav.errors import StarnavError
from starnav.model import Campaign, Leg, Plan, Route, player_view
from starnav.model.arrays import star_arrays
from starnav.model.places import address, title
from starnav.model.plan import Prefer
from starnav.model.words import average, chance, distance, duration
from starnav.routing.forecast import BAD, TYPICAL, Forecast
from starnav.routing.planner import PREFERENCES, cards_of
from starnav.routing.report import behind, compare, costs, outlook
from starnav.routing.report.chokes import choke_lines
from starnav.routing.report.deadlines import deadline_text
from starnav.routing.trip import ship_trips
from starnav.rules import Rules, Stats, book_of
from starnav.rules.traits import capital, jumps, traits


def _json(chart: Campaign, plan: Plan, route: Route, spread: bool) -> dict[str, Any]:
    document = compare.route_json(chart, plan.ship, route, plan.time_left)
    if spread:
        odds = Forecast(chart.settings, plan.ship, route)
        document |= {"typical_hours": odds.quantile(TYPICAL), "bad_case_hours": odds.quantile(BAD)}
    return document


def _rules_line(chart: Campaign, plan: Plan) -> str:
    rules = Rules(chart.settings, plan.ship)
    return printable(". ".join(filter(None, [f"Rules: {rules.book.title}", rules.description])))


def _legs(chart: Campaign, rules: Rules, route: Route) -> None:
    book, rows = rules.book, []
    for number, leg in enumerate(route.legs, 1):
        remarks = ", ".join(filter(None, [*compare.remarks(chart, leg), costs.tank_text(book, leg)]))
        rows.append([number, leg.start.name, leg.end.name, *compare.leg_figures(rules, leg), remarks])
    headings = compare.leg_headings(book)
    head, *lines = table_lines(
        [[capital(book.words.leg), "From", "To", *headings, ""], *rows], "><<" + ">" * len(headings)
    )
    click.echo(head)
    for leg, line in zip(route.legs, lines, strict=True):
        for text in costs.before_leg(book, leg):
            click.echo(f"     {echoed(text)}")
        click.echo(line)


def _route(chart: Campaign, plan: Plan, spread: bool) -> None:
    route, rules = plan.route, Rules(chart.settings, plan.ship)
    book, has = rules.book, traits(rules.book)
    basis = "the true map" if plan.true_map else "what the crew knows"
    size = f"{jumps(book, len(route.legs))}, {distance(route.distance, chart.settings)}"
    click.echo(echoed(f"{route.stops[0]} to {route.stops[-1]}: {size}, planned on {basis}"))
    click.echo(_rules_line(chart, plan) + "\n")
    if route.legs:
        _legs(chart, rules, route)
        click.echo()
    odds = Forecast(chart.settings, plan.ship, route)
    figures = [("Planned time" if has.dice else "Time", duration(route.planned_hours))]
    if has.dice:
        figures.append(("Expected time", duration(route.expected_hours)))
    if has.mishaps:
        figures.append((f"Expected {book.words.mishap}s", average(route.expected_mishaps)))
    if spread:
        figures += zip(compare.forecast_headings(book), compare.forecast_figures(odds, book), strict=True)
    if has.mishaps and not spread:
        figures.append((capital(book.words.mishap), chance(route.mishap)))
    if has.can_fail and not spread:
        figures.append(("Arrives", chance(odds.arrives)))
    if route.cost:
        figures.append(("Cost", costs.cost_text(book, route)))
    if (by := plan.trip.by) is not None:
        left = by - plan.departs
        when = f"within {duration(left)}, by" if left >= 0 else "by"
        in_time = compare.in_time_text(book, odds.deadline_chance(left))
        figures.append((f"Arrives {when} {deadline_text(chart.settings, by)}", in_time))
    echo_table(figures)


def _stops(route: Route) -> str:
    def stop(leg: Leg) -> str:
        return f"{leg.start.name} ({leg.refuel.name.lower()})" if leg.refuel else leg.start.name

    return " > ".join([*map(stop, route.legs), route.stops[-1]])


def _cards(chart: Campaign, plan: Plan) -> dict[Prefer, Route]:
    """Without those aims that make no difference."""
    every = cards_of(plan)
    usual = PREFERENCES if traits(book_of(chart.settings)).mishaps else PREFERENCES[:1]
    cards = {aim: every[aim] for aim in usual}
    others = {aim: route for aim, route in every.items() if aim not in PREFERENCES}
    return cards | {aim: route for aim, route in others.items() if route != cards["fastest"]}


def _options(chart: Campaign, plan: Plan) -> None:
    cards = _cards(chart, plan)
    options = [*plan.options, *(route for route in plan.others if route in cards.values())]
    headings, *totals = compare.totals(chart, [(plan.ship, r) for r in options], plan.time_left)
    rows = [
        [
            number,
            ", ".join(name for name, card in cards.items() if card == route),
            *figures,
            compare.why(chart, route, plan.options),
        ]
        for number, (route, figures) in enumerate(zip(options, totals, strict=True), 1)
    ]
    click.echo(_rules_line(chart, plan) + "\n")
    echo_table([["Option", "", *headings, "Why"], *rows], "><" + ">" * len(headings))
    click.echo()
    echo_table([[number, _stops(route)] for number, route in enumerate(options, 1)], ">")
    if any(leg.refuel for route in options for leg in route.legs):
        click.echo("\nIt refuels where a source is in brackets.")
    if not plan.complete:
        click.echo("\nThe map is large, so some options between these may be missing.")


def _drive_json(chart: Campaign, plan: Plan, choice: compare.DriveChoice) -> dict[str, Any]:
    from starnav.export.ships import stat_values

    stats = Stats(chart.settings, choice.ship)
    drive = {"drive": stat_values(stats)[stats.book.drive], "name": choice.name, "price": choice.price}
    if not choice.route:
        return drive | {"problem": choice.problem}
    return drive | compare.route_json(chart, choice.ship, choice.route, plan.time_left)


def _drives(chart: Campaign, plan: Plan, options: dict[str, Any], as_json: bool) -> None:
    book = book_of(chart.settings)
    if not book.drive:
        raise StarnavError(f"{book.title} has no drives to compare.")
    choices = compare.compare_drives(chart, plan.ship, plan.trip, options["prefer"])
    if as_json:
        echo_json({"rules": book.name, "drives": [_drive_json(chart, plan, choice) for choice in choices]})
        return
    click.echo(printable(f"Rules: {book.title}") + "\n")
    rows = compare.drive_table(chart, choices, plan.time_left)
    echo_table(rows, "<" + ">" * (len(rows[0]) - 2))


def answer(campaign: Campaign, plan: Plan, options: dict[str, Any], as_json: bool) -> None:
    chart = campaign if plan.true_map else player_view(campaign)
    spread = options["forecast"]
    if not as_json and (flown := ship_trips.flown(campaign, chart, plan.trip)):
        click.echo(echoed(behind.flown_text(chart, flown)) + "\n")
    if options["drives"]:
        _drives(chart, plan, options, as_json)
    elif as_json and options["options"]:
        listed = {"options": plan.options, "others": plan.others}
        routes = {key: [_json(chart, plan, route, spread) for route in each] for key, each in listed.items()}
        echo_json({"rules": book_of(chart.settings).name, **routes, "complete": plan.complete})
    elif as_json:
        echo_json(_json(chart, plan, plan.route, spread))
    elif options["options"]:
        _options(chart, plan)
        if spread:
            click.echo()
            _route(chart, plan, spread)
    else:
        _route(chart, plan, spread)
    if plan.true_map:
        for change in outlook.changes_ahead(campaign, plan):
            click.echo(printable(change), err=as_json)


def choke_points(campaign: Campaign, options: dict[str, Any], as_json: bool) -> None:
    chart = visible(campaign, options)
    found = routing.Planner(chart, chosen_ship(chart, options)).choke_points(asked_trip(chart, options))
    names = {key: [place.name for place in places] for key, places in found._asdict().items()}
    if as_json:
        echo_json({"rules": book_of(chart.settings).name, **names})
        return
    for line in choke_lines(found, deep_space=options["deep_space"]):
        click.echo(echoed(line))


def reach(campaign: Campaign, options: dict[str, Any], as_json: bool) -> None:
    chart, by = visible(campaign, options), options["reach"]
    found = routing.Planner(chart, chosen_ship(chart, options)).reach(asked_trip(chart, options), by)
    stars = sorted(
        (float(value), title(chart, chart.stars[key]), key)
        for key, value in zip(star_arrays(chart.stars).ids, found.values, strict=True)
        if value < float("inf")
    )
    book = book_of(chart.settings)
    key, heading, words = (
        ("expected_hours", "Expected", duration)
        if by == "time"
        else ("mishap", capital(book.words.mishap), chance)
    )
    if as_json:
        echo_json(
            {
                "rules": book.name,
                "stars": [{"name": name, "id": star, key: value} for value, name, star in stars],
                "exact": found.exact,
            }
        )
    else:
        rows = [[name, address(chart, chart.stars[star]), words(value)] for value, name, star in stars]
        echo_table([["Star", "At", heading], *rows], "<<>")
