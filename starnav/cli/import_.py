import re
from pathlib import Path
from typing import Any

import click

from starnav.cli.common import (
    FILE,
    Distance,
    Number,
    check_output,
    echo_json,
    force_option,
    json_option,
    printable,
    rules_option,
)

_SUFFIXES = (".starnav", ".geojson")
_MOST_RUNS = 20  # of line numbers to a remark; --json has them all


def _pairs(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    pairs: dict[str, Any] = {}
    for text in given:
        key, _, value = text.rpartition("=")
        position = re.fullmatch(r"\s*([-+]?\d{1,9})\s*,\s*([-+]?\d{1,9})\s*", value)
        if not key or (param.name == "positions" and not position):
            raise click.BadParameter(f"{text!r} is not {param.metavar}.")
        is_position = position and param.name == "positions"
        pairs[key.strip()] = (
            tuple(map(int, position.groups())) if position and is_position else value.strip().lower()
        )
    return pairs


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=FILE)
@click.option(
    "-o", "--output", required=True, type=FILE, metavar="CAMPAIGN", help="A .starnav or .geojson file."
)
@click.option("--name", default="", help="The campaign's name. Default: the map's own.")
@click.option(
    "--position",
    "positions",
    multiple=True,
    callback=_pairs,
    metavar="SECTOR=X,Y",
    help="Where a sector goes, counted in sectors, with Y downward.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_pairs,
    metavar="HEADING=ROLE",
    help="What a column or GeoJSON property holds: name, x, y, z, hex, notes, secret, skip and so on.",
)
@click.option(
    "--units",
    type=click.Choice(["pc", "ly", "kpc", "au", "km", "m"], case_sensitive=False),
    help="Of a spreadsheet's positions.",
)
@click.option("--scale", type=Number(0, 1e30, min_open=True), metavar="N", help="1 in the file is N units.")
@click.option("--decimal", type=click.Choice([".", ","]), help="A spreadsheet's decimal mark.")
@click.option("--radius", type=Distance(0, 1e9), help="Take only a list's stars this near 0, 0: 4pc or 12ly.")
@click.option(
    "--distances",
    type=click.Choice(["pc", "ly", "source"]),
    help="The unit that the campaign works in; `source` is that of its files. Default: pc.",
)
@click.option("--update", is_flag=True, help="Let each later SOURCE update what it matches in the first.")
@click.option("--encoding", default="", metavar="NAME", help="Of files that are not Unicode, such as cp1251.")
@click.option(
    "--sector", "only", multiple=True, metavar="NAME", help="Take only these of an index or a folder."
)
@click.option(
    "--reveal-surveys", is_flag=True, help="Give the players the attributes from Sectors Without Number."
)
@rules_option
@force_option
@json_option
def command(
    sources: tuple[Path, ...], output: Path, force: bool, as_json: bool, reveal_surveys: bool, **options: Any
) -> None:
    """Make one campaign from other maps.

    A SOURCE is a Traveller sector or an index of them, a Sectors Without Number export, a spreadsheet or
    catalogue of stars, GeoJSON, a campaign or a folder. Its format is told from its content. The campaign
    takes the rulebook of the map's own game, unless --rules names another.

    \b
    Example:
      starnav import "Spinward Marches.tab" Deneb.tab -o frontier.starnav
    """
    from starnav.document import load
    from starnav.formats import Loaded, Options, geojson, read_map
    from starnav.model.editing import surveys
    from starnav.rules import open_book
    from starnav.store.header import is_store
    from starnav.store.writing import write_files

    if output.suffix.lower() not in _SUFFIXES:
        raise click.BadParameter(f"{output} must end in {' or '.join(_SUFFIXES)}.", param_hint="-o")
    check_output(output, force, *sources)
    options["rules"] = "" if options["rules"] is None else open_book(options["rules"]).text
    options["distances"] = options["distances"] or ""
    if options["radius"]:
        options["radius"] = options["radius"].parsecs("ly" if options["distances"] == "ly" else "pc")
    given = [
        Loaded(path.name, load(path)) if not path.is_dir() and is_store(path) else path for path in sources
    ]
    imported = read_map(given, Options(**options))
    if reveal_surveys and not surveys.untold(imported.campaign):
        imported.report.log().check("--reveal-surveys changed nothing: no star has a survey")
    elif reveal_surveys:
        imported = imported._replace(campaign=imported.campaign.applied(surveys.revealed(imported.campaign)))
        imported.report.log().check("the surveys have now been revealed, as you asked")
    as_text = output.suffix.lower() == ".geojson"
    write_files({output: geojson.dumps(imported.campaign) if as_text else imported.campaign})
    if as_json:
        settings = imported.campaign.settings
        about = {"output": str(output), "name": settings.name, "grid": settings.grid, "rules": settings.rules}
        if options["update"]:
            imported.report.count(imported.campaign)
        echo_json(about | imported.report.as_json())
    else:
        for line in [*imported.report.text(_MOST_RUNS), "", f"Wrote {output}"]:
            click.echo(printable(line))
