"""`starnav fly`."""

from contextlib import closing
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from starnav.cli.common import (
    FILE,
    check_output,
    chosen_rules,
    chosen_ship,
    echo_json,
    force_option,
    json_option,
    loaded,
    map_argument,
    printable,
)
from starnav.cli.planning import planned, trip_options, visible
from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Plan, Settings, Ship, timeline
from starnav.model.folding import folded
from starnav.model.ship import overwritten, restored

if TYPE_CHECKING:
    from starnav.voyage.flight import Flight


def _totals(ctx: click.Context, param: click.Parameter, text: str) -> list[int]:
    from starnav.rules.dice import totals

    try:
        return totals(text)
    except StarnavError as error:
        raise click.BadParameter(str(error)) from error


def _departure(campaign: Campaign, options: dict[str, Any]) -> Change:
    from starnav.model.calendar import parse_date
    from starnav.voyage.advance import leaving
    from starnav.voyage.logbook import true_ship

    if options["leaves"] is None:
        return Change("", ())
    chart = visible(campaign, options)
    ship = true_ship(campaign, chart, chosen_ship(chart, options))
    return leaving(campaign, ship, parse_date(campaign.settings, options["leaves"]))


def _start(campaign: Campaign, options: dict[str, Any]) -> str | None:
    """ "@ship" is where the ship's log truly leaves it, or to set out from there would move it."""
    if folded(options["start"] or "") != "@ship":
        return options["start"]
    chart = visible(campaign, options)
    place, _ = timeline.departure(campaign, chosen_ship(chart, options))
    if not place:
        return options["start"]
    return place.star if place.star in chart.stars else f"@{place.x:.12f},{place.y:.12f},{place.z:.12f}pc"


def _stats(campaign: Campaign, options: dict[str, Any]) -> tuple[str, ...]:
    """A ship that is rolled ahead sets out with the fuel at the end of its log, which the crew cannot see."""
    from starnav.model.secrecy.ships import future_entries
    from starnav.rules import Stats

    ship = campaign.ships.get(chosen_ship(visible(campaign, options), options).id)
    if not ship or (ship.secret and not options["gm"]) or not future_entries(campaign, ship):
        return options["stat"]
    stats = Stats(campaign.settings, ship)
    keys = (fuel.aboard, fuel.unrefined) if (fuel := stats.book.fuel) else ()
    return (*(f"{key}={stats.text(key)}" for key in keys if key), *options["stat"])


def _as_it_was(campaign: Campaign, own: Ship, fitted: Ship, flown: Ship) -> Ship:
    """The ship's options hold for one voyage. Its hull and its fuel stay as that voyage leaves them."""
    from starnav.rules import book_of

    fuel = book_of(campaign.settings).fuel
    states = {".hull", ".full_hull", *((fuel.aboard, fuel.unrefined) if fuel else ())}
    given = tuple((key, value) for key, value in overwritten(own, fitted) if key not in states)
    return replace(restored(flown, given), spaces=own.spaces)


def _to_store(campaign: Campaign, flight: "Flight") -> Change:
    """The book of --rules holds for one voyage too, so a voyage by it cannot be left waiting."""
    from starnav.rules import book_of

    if book_of(campaign.settings) is flight.book:
        return flight.change("Roll the voyage")
    ended = copy(flight)
    ended.stop()
    deltas = ended.change("").deltas
    records = [after for _, _, after in deltas if after and not isinstance(after, Settings)]
    records.append(replace(campaign.settings, now=ended.campaign.settings.now))
    return campaign.edit("Roll the voyage", records, [key for key, _, after in deltas if not after])


def _fly(campaign: Campaign, options: dict[str, Any]) -> tuple[Plan, "Flight"]:
    from starnav.rules.dice import Roller
    from starnav.rules.resolver import Ask
    from starnav.voyage.flight import Flight
    from starnav.voyage.logbook import true_ship

    departure = _departure(campaign, options)
    before, campaign = campaign, campaign.applied(departure)
    asked = options | {"start": _start(campaign, options), "stat": _stats(campaign, options)}
    plan = planned(campaign, asked, all_options=options["options"])
    own: Ship = true_ship(campaign, visible(campaign, options), plan.ship)
    fitted = chosen_ship(campaign, options | {"ship": own.id}) if own.id in campaign.ships else own
    flight, dice = Flight(before, own), Roller(typed=options["dice"])
    table_dice = Roller(typed=options["table_dice"])
    flight.put(*(after for _, _, after in departure.deltas if after), fitted)
    flight.set_out(plan.route.legs, options["seed"], plan.trip, plan.route.start)
    while flight.question:
        flight.roll("end", dice, typed_for_tables=table_dice)
        if flight.due_since(campaign.settings.now) or not isinstance(choice := flight.question, Ask):
            break
        flight.answer(choice.options[-1 if options["fight"] else 0].low, "picked")
    flight.put(_as_it_was(campaign, own, fitted, flight.ship))
    for kind, left in (("dice", dice.typed), ("table dice", table_dice.typed)):
        if left:
            click.echo(f"These {kind} were not needed: {', '.join(map(str, left))}.", err=True)
    if output := options["output"]:
        from starnav.export import write_itinerary

        write_itinerary(output, campaign, plan, gm=options["gm"], options=options["options"])
        whose = "GM’s" if options["gm"] else "players’"
        click.echo(printable(f"Wrote the {whose} copy to {output}."), err=True)
    return plan, flight


@click.command("fly")
@map_argument
@trip_options
@click.option("--seed", type=int, help="The same seed gives the same throws.")
@click.option("--dice", default="", callback=_totals, metavar="1,7", help="Totals to throw first, in order.")
@click.option(
    "--table-dice", default="", callback=_totals, metavar="7,4", help="The same, for your encounter tables."
)
@click.option(
    "--fight", is_flag=True, help="At a choice, take the last option, where the odds take the first."
)
@click.option("--leaves", metavar="DATE", help="When a ship without the crew sets out. Default: today.")
@click.option("--commit", is_flag=True, help="Put the ship at FROM, and store the voyage in the campaign.")
@click.option("--options", is_flag=True, help="First list the routes that it chose among.")
@click.option("-o", "--output", type=FILE, help="Write the itinerary, as `route` does.")
@force_option
@json_option
def command(map_path: Path, commit: bool, force: bool, as_json: bool, **options: Any) -> None:
    """Plan a trip as `route` does, and roll it on the true map.

    What it prints is for the GM: it can name secrets. The file changes only with --commit.

    \b
    Example:
      starnav fly maps/lantern-reach.geojson Aster Brume --dice 1,7 --seed 4
    """
    from starnav.cli import fly_report, route_report
    from starnav.document import Document
    from starnav.store.header import is_store

    if options["output"]:
        check_output(options["output"], force, map_path)
    if commit and is_store(map_path):
        with closing(Document.open(map_path)) as document:
            campaign = chosen_rules(document.campaign, options)
            plan, flight = _fly(campaign, options)
            document.apply(_to_store(document.campaign, flight))
            if document.trouble:
                raise StarnavError(f"{document.trouble} The voyage was not stored.")
    else:
        campaign = loaded(map_path, options)
        if commit:
            raise StarnavError(
                f"--commit needs a .starnav campaign. Make one of {map_path} with `starnav import`."
            )
        plan, flight = _fly(campaign, options)
    if as_json:
        echo_json(fly_report.as_json(flight) | fly_report.details(visible(campaign, options), plan, options))
        return
    if options["options"] or options["deadline"] is not None or options["by"] is not None:
        route_report.answer(campaign, plan, options | {"forecast": False, "drives": False}, as_json=False)
        click.echo()
    click.echo("\n".join(map(printable, fly_report.lines(flight))))
