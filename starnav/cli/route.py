"""`starnav route`."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from starnav.cli.common import (
    FILE,
    check_output,
    force_option,
    json_option,
    loaded,
    map_argument,
    printable,
)
from starnav.cli.planning import planned, trip_options
from starnav.errors import StarnavError
from starnav.model import Plan


def _store(path: Path, plan: Plan, name: str, force: bool) -> None:
    from starnav.document import Document
    from starnav.routing.report import saved

    with closing(Document.open(path)) as document:
        campaign = document.campaign
        if saved.named(campaign, name) and not force:
            raise StarnavError(f"A route called “{name}” is saved already. Give --force to replace it.")
        record = saved.saving(campaign, plan, name)
        if saved.outdated(campaign, record):
            raise StarnavError(
                "A saved route goes by its ship as the campaign has it. Leave out the ship's figures."
            )
        document.apply(campaign.edit(f"Save the route {record.name}", [record]))
        if document.trouble:
            raise StarnavError(document.trouble)
    click.echo(printable(f"Saved “{record.name}” in {path}."), err=True)


def _check_usage(options: dict[str, Any], writes: bool) -> None:
    questions = [
        f"--{key.replace('_', '-')}" for key in ("options", "drives", "reach", "choke_points") if options[key]
    ]
    if len(questions) > 1:
        raise click.UsageError(f"Give one of {' and '.join(questions)}, not both.")
    if questions and options["saved"] is not None:
        raise click.UsageError(f"{questions[0]} plans afresh, so it does not go with --saved.")
    if options["choke_points"] and (writes or options["end"] is None):
        raise click.UsageError("--choke-points takes FROM and TO, and gives no route to save or write.")
    if options["reach"] and (writes or options["via"] or options["end"] or options["start"] is None):
        raise click.UsageError("--reach takes FROM alone, and gives no route to save or write.")


@click.command("route")
@map_argument
@trip_options
@click.option("--options", is_flag=True, help="List every route that no other beats on both time and risk.")
@click.option("--forecast", is_flag=True, help="Add the arrival spread and the chance of each fate.")
@click.option("--drives", is_flag=True, help="Plan the trip for each of the rulebook's drives.")
@click.option(
    "--reach", type=click.Choice(["time", "risk"]), help="List the stars in reach of FROM, best first."
)
@click.option(
    "--choke-points",
    is_flag=True,
    help="List the stars that every route must pass, and the fewest to blockade.",
)
@click.option("--save-as", metavar="NAME", help="Save the route in the campaign.")
@click.option("-o", "--output", type=FILE, help="Write the itinerary: .pdf .html .md .csv .json or .txt.")
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The page size of a PDF.",
)
@force_option
@json_option
def command(
    map_path: Path,
    output: Path | None,
    save_as: str | None,
    paper: Any,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Plan a trip between two stars.

    It uses only what the crew knows, unless --gm is given. A star is given by name, hex or id.

    \b
    Examples:
      starnav route maps/lantern-reach.geojson Aster Brume --options --by "30 Jan"
      starnav route maps/lantern-reach.geojson Aster Brume --prefer safest -o trip.pdf
    """
    from starnav.cli import route_report as report
    from starnav.document import load
    from starnav.store.header import is_store

    _check_usage(options, writes=output is not None or save_as is not None)
    if output:
        from starnav import export

        export.itinerary_format(output)
        check_output(output, force, map_path)
    campaign = loaded(map_path, options)
    if save_as is not None and not is_store(map_path):
        raise StarnavError(
            f"Routes are saved in a .starnav campaign. Make one from {map_path} with `starnav import`."
        )
    if save_as is not None and options["rules"] and campaign.settings != load(map_path).settings:
        raise StarnavError("A saved route goes by the campaign's own rulebook. Leave out --rules.")
    if options["reach"]:
        report.reach(campaign, options, as_json)
        return
    if options["choke_points"]:
        report.choke_points(campaign, options, as_json)
        return
    plan = planned(campaign, options, all_options=options["options"])
    if save_as is not None:
        _store(map_path, plan, save_as, force)
    if output:
        export.write_itinerary(
            output, campaign, plan, gm=options["gm"], paper=paper, options=options["options"]
        )
        click.echo(
            printable(f"Wrote the {'GM’s' if options['gm'] else 'players’'} copy to {output}."), err=True
        )
    report.answer(campaign, plan, options, as_json)
