from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from starnav.cli.common import (
    FILE,
    Distance,
    Number,
    check_output,
    distances_option,
    force_option,
    named_way,
    printable,
    rules_option,
)
from starnav.errors import StarnavError
from starnav.generate import Recipe, contents, generate
from starnav.generate import recipe as limits
from starnav.model.units import Unit, in_parsecs, in_unit


def _density(figure: float, unit: Unit) -> float:
    """In stars per square parsec."""
    low, high = (in_unit(limit, unit, -2) for limit in (limits.MIN_DENSITY, limits.MAX_DENSITY))
    if not low <= figure <= high:
        raise click.BadParameter(
            f"{figure} is not in the range {low:.3g} to {high:.3g}.", param_hint="'--density'"
        )
    return min(max(in_parsecs(figure, unit, -2), limits.MIN_DENSITY), limits.MAX_DENSITY)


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
    type=float,
    help=f"Stars per square unit of --distances. Default: {Recipe().density} per square parsec.",
)
@click.option("--depth", type=Distance(0, limits.MAX_DEPTH), help="The thickness of a free map.")
@distances_option
@click.option(
    "--hazards",
    "hazards_per_100",
    type=Number(0, limits.MAX_HAZARDS_PER_100),
    help="Per 100 stars. Default: to suit the size.",
)
@click.option("--factions", type=click.IntRange(0, limits.MAX_FACTIONS), help="Default: to suit the size.")
@click.option("--lanes/--no-lanes", default=True, help="Chart a network of lanes. Default: yes.")
@click.option("--secrets", is_flag=True, help="Hide some stars, hazards and watch posts from the crew.")
@click.option(
    "--fill/--no-fill",
    default=None,
    help=f"Give every system worlds, a port and a hook. Default: yes, but past {limits.FILLED_WHOLE:,} stars "
    "only those near the ship.",
)
@rules_option
@click.option("--spaces", metavar="LIST", help="The rulebook's ways to travel. Default: its usual ones.")
@click.option("--name", help="The campaign's name. Default: a generated one.")
@click.option("-o", "--output", type=FILE, required=True, help="A .starnav or .geojson file.")
@force_option
def command(output: Path, force: bool, **options: Any) -> None:
    """Make a random sector, with hazards, lanes, factions, worlds and a ship.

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
    unit = given["unit"] = given.pop("distances")
    if "depth" in given:
        given["depth"] = given["depth"].parsecs(unit)
    if "density" in given:
        given["density"] = _density(given["density"], unit)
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
    if recipe.fill is None and recipe.stars > limits.FILLED_WHOLE:
        click.echo("Only the systems near the ship are filled in. `starnav fill` does others.", err=True)
