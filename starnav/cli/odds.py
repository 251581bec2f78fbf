from typing import Any

import click

from starnav.cli.common import Number, chosen_ship, echo_json, echo_table, json_option, ship_options
from starnav.errors import StarnavError
from starnav.model import Campaign, Course, Settings
from starnav.model.chart import SPACE_NAMES
from starnav.model.words import parsecs

_JSON_KEYS = "planned_hours", "expected_hours", "mishap", "meltdown", "arrives", "diverted", "lost", "bands"


@click.command()
@click.option("--distance", type=Number(0, 1e9), required=True, metavar="PC", help="The length of the leg.")
@click.option("--penalty", type=click.IntRange(-100, 0), default=0, help="The hazards' penalty, such as -3.")
@click.option("--charted", is_flag=True, help="The leg follows a lane.")
@click.option("--beacon", is_flag=True, help="The leg ends at a beacon (Void Space).")
@ship_options
@json_option
def command(
    distance: float, penalty: int, charted: bool, beacon: bool, as_json: bool, **options: Any
) -> None:
    """The exact odds of one leg, with no map.

    The leg runs through the first of --spaces, which is T-Space unless you say otherwise.

    \b
    Example:
      starnav odds --distance 2 --penalty -3 --drive 3 --save 15
    """
    from starnav.rules import Rules
    from starnav.rules.printed import band_rows, odds_rows

    campaign = Campaign(Settings(spaces=tuple(SPACE_NAMES)))
    ship = chosen_ship(campaign, options)
    if ship.range and distance > ship.range:
        raise StarnavError(f"{parsecs(distance)} is beyond the ship's range of {parsecs(ship.range)}.")
    rules = Rules(campaign.settings, ship)
    course = Course(distance=distance, space=ship.spaces[0], penalty=penalty, charted=charted, beacon=beacon)
    if as_json:
        odds = rules.odds(course)
        echo_json({key: getattr(odds, key) for key in _JSON_KEYS})
        return
    leg = "Leg", f"{parsecs(distance)} in {SPACE_NAMES[course.space]}"
    echo_table([leg, *odds_rows(rules, course), ("", ""), *band_rows(rules, course)])
