"""`starnav fog`."""

from pathlib import Path

import click

from starnav.cli.common import FILE, echo_json, editing, json_option
from starnav.model import Star
from starnav.model.words import counted


@click.command("fog")
@click.argument("path", metavar="CAMPAIGN", type=FILE)
@click.argument("stars", nargs=-1)
@click.option("--lift", is_flag=True, help="Make the stars surveyed again.")
@json_option
def command(path: Path, stars: tuple[str, ...], lift: bool, as_json: bool) -> None:
    """Make stars unsurveyed until the crew arrives.

    With no STARS, that is every star that the crew has not visited.

    \b
    Examples:
      starnav fog reach.starnav
      starnav fog reach.starnav Brume --lift
    """
    from starnav.model.editing import fog
    from starnav.model.lookup import find_star
    from starnav.model.secrecy.unsurveyed import unsurveyed_ids

    with editing(path, "fog", "The map was not changed.") as document:
        campaign = document.campaign
        ids = {find_star(campaign, star).id for star in stars} if stars else None
        change = (fog.lifted if lift else fog.fogged)(campaign, ids)
        document.apply(change)
        after = document.campaign.stars
    changed = sum(
        isinstance(old, Star) and old.surveyed != after[key].surveyed for key, old, _ in change.deltas
    )
    unsurveyed = len(unsurveyed_ids(after))
    if as_json:
        echo_json({"changed": changed, "unsurveyed": unsurveyed, "stars": len(after)})
    else:
        done = f"{'Lifted the fog from' if lift else 'Fogged'} {counted(changed, 'star')}."
        click.echo(f"{done} Unsurveyed: {unsurveyed:,} of {len(after):,}.")
