from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from starnav.cli.common import FILE, Number, check_output, force_option, named_way, printable, rules_option
from starnav.errors import StarnavError
from starnav.generate import Recipe, contents, generate
from starnav.generate import recipe as limits


@click.command()
@click.option("--stars", type=click.IntRange(1, limits.MAX_STARS), required=True, help="Exactly this many.")
@click.option("--grid", type=click.Choice(["hex", "free"]), help="Default: hex.")
@click.option("--shape", type=click.Choice(list(limits.SHAPE_NAMES)), help="Default: even.")
@click.option(
    "--seed",
    type=click.IntRange(0, limits.MAX_SEED),
    help="The same seed gives the same map. Default: a new one.",
)
@click.option(
    "--density",
    type=Number(limits.MIN_DENSITY, limits.MAX_DENSITY),
    help=f"Stars per square parsec. Default: {Recipe().density}.",
)
@click.option("--depth", type=Number(0, limits.MAX_DEPTH), metavar="PC", help="The thickness of a free map.")
@click.option(
    "--hazards",
    "hazards_per_100",
    type=Number(0, limits.MAX_HAZARDS_PER_100),
    help="Per 100 stars. Default: to suit the size.",
)
@click.option("--factions", type=click.IntRange(0, limits.MAX_FACTIONS), help="Default: to suit the size.")
@click.option("--lanes/--no-lanes", default=True, help="Chart a network of lanes. Default: yes.")
@click.option("--secrets", is_flag=True, help="Hide some stars, hazards and watch posts from the crew.")
@rules_option
@click.option("--spaces", metavar="LIST", help="The rulebook's ways to travel. Default: its usual ones.")
@click.option("--name", help="The campaign's name. Default: a generated one.")
@click.option("-o", "--output", type=FILE, required=True, help="A .starnav or .geojson file.")
@force_option
def command(output: Path, force: bool, **options: Any) -> None:
    """Make a random sector, with hazards, lanes, factions and a ship.

    \b
    Example:
      starnav generate --stars 440 --shape rift --seed 7 -o rift.starnav
    """
    from starnav.formats import geojson
    from starnav.model import Campaign, Settings
    from starnav.rules import open_book, using
    from starnav.store.writing import write_files

    as_text = output.suffix.lower() in (".geojson", ".json")
    if not as_text and output.suffix.lower() != ".starnav":
        raise StarnavError(f"Cannot tell the format of {output}. End its name in .starnav or .geojson.")
    check_output(output, force)
    given = {key: value for key, value in options.items() if value is not None}
    if "rules" in given:
        given["rules"] = open_book(given["rules"]).text
    spaces = given.pop("spaces", None)
    recipe = Recipe(**{"seed": limits.new_seed(), **given})
    if spaces is not None:
        empty = Campaign(using(Settings(), recipe.book))
        ways = tuple(named_way(empty, name, "--spaces") for name in spaces.split(","))
        recipe = replace(recipe, spaces=ways)
    campaign = generate(recipe)
    write_files({output: geojson.dumps(campaign) if as_text else campaign})
    counts = contents(campaign)
    wrote = f"Wrote {campaign.settings.name} to {output}: {counts}"
    click.echo(printable(f"{wrote}. The rulebook is {recipe.book.title}. Seed {recipe.seed}."))
