from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from starnav.cli.common import chosen_ship, echo_json, echoed, json_option, map_argument

if TYPE_CHECKING:
    from starnav.routing.report.races import Runner


def _runner(runner: "Runner") -> dict[str, Any]:
    return {"name": runner.ship.name, "basis": runner.basis, "arrives": runner.arrives, "hour": runner.hour}


@click.command()
@map_argument
@click.argument("ship_name", metavar="SHIP")
@click.argument("rival_name", metavar="RIVAL")
@click.argument("star")
@json_option
def command(map_path: Path, ship_name: str, rival_name: str, star: str, as_json: bool) -> None:
    """Give the chance that one ship reaches a star before another, secrets included.

    \b
    Example:
      starnav race game.starnav Kestrel Vulture Xanadu
    """
    from starnav.document import load
    from starnav.routing.report import races
    from starnav.rules import book_of

    campaign = load(map_path)
    ship, rival = (
        chosen_ship(campaign, defaultdict(lambda: None, ship=name)) for name in (ship_name, rival_name)
    )
    race = races.race(campaign, ship, rival, star)
    met = races.interception(campaign, ship, rival, race.goal)
    if as_json:
        chances = {key: getattr(race, key) for key in ("wins", "loses", "ties", "neither")}
        meeting = {"star": met.place.name, "hour": met.hour, "chance": met.chance} if met else None
        runners = {"ship": _runner(race.ship), "rival": _runner(race.rival)}
        rules = book_of(campaign.settings).name
        echo_json({"rules": rules, "star": race.goal.name, **chances, **runners, "interception": meeting})
        return
    last = met.text if met else races.no_interception(campaign, ship, rival)
    for line in (race.text, race.ship.text, race.rival.text, last):
        click.echo(echoed(line))
