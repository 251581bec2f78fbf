from typing import Any

import click

from starnav.cli.common import (
    Distance,
    chosen_rules,
    chosen_ship,
    distances_option,
    echo_json,
    echo_table,
    json_option,
    rules_option,
    ship_options,
)
from starnav.errors import StarnavError
from starnav.model import Campaign, Course, Settings, words

_JSON_KEYS = "planned_hours", "expected_hours", "mishap", "meltdown", "arrives", "diverted", "lost", "bands"


@click.command()
@click.option("--distance", type=Distance(0, 1e9), required=True, help="The leg's length: 4, 4pc or 12ly.")
@distances_option
@click.option("--penalty", type=click.IntRange(-100, 0), default=0, help="The hazards' penalty, such as -3.")
@click.option("--charted", is_flag=True, help="The leg follows a lane.")
@click.option("--beacon", is_flag=True, help="The leg ends at a beacon (for a way that reads one).")
@click.option(
    "--from-tag", multiple=True, metavar="TAG", help="A tag of its start, for a book that reads it."
)
@click.option("--to-tag", multiple=True, metavar="TAG", help="A tag of its end, for a book that reads it.")
@rules_option
@ship_options
@json_option
def command(penalty: int, charted: bool, beacon: bool, as_json: bool, **options: Any) -> None:
    """The exact odds of one leg, with no map.

    The rulebook is Dark Stars unless you say otherwise. The leg runs through the first of --spaces, or else
    the book's first way to travel.

    \b
    Examples:
      starnav odds --distance 2 --penalty -3 --drive 3 --save 15
      starnav odds --distance 2 --rules cepheus --stat engineer=2 --stat unrefined=yes
    """
    from starnav.rules import Rules
    from starnav.rules.printed import band_rows, odds_rows

    campaign = chosen_rules(Campaign(Settings(unit=options["distances"])), options)
    distance = options["distance"].parsecs(campaign.settings.unit)
    rules = Rules(campaign.settings, chosen_ship(campaign, options))
    book = rules.book
    course = Course(
        distance=distance,
        space=rules.ship.spaces[0] if options["spaces"] else book.main_way,
        penalty=penalty,
        in_region=penalty < 0,
        charted=charted,
        beacon=beacon,
        start_tags=options["from_tag"],
        end_tags=options["to_tag"],
    )
    if not rules.in_range(course):
        length, reach = (words.distance(each, rules.settings) for each in (distance, rules.range or 0))
        raise StarnavError(f"{length} is beyond the ship's range of {reach}.")
    if reason := rules.leg_barred(course):
        raise StarnavError(f"That leg is barred: {reason}.")
    if as_json:
        odds = rules.odds(course)
        echo_json({key: getattr(odds, key) for key in _JSON_KEYS} | {"rules": book.name})
        return
    heading = [
        ("Rules", book.title),
        ("Ship", rules.description),
        ("Leg", f"{words.distance(distance, rules.settings)} in {book.way(course.space).name}"),
    ]
    bands = band_rows(rules, course)
    echo_table([*heading, *odds_rows(rules, course), ("", ""), *bands])
