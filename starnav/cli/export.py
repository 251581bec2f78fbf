from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from starnav.cli.common import (
    FILE,
    Distance,
    Number,
    check_output,
    force_option,
    loaded,
    map_argument,
    printable,
    rules_option,
)
from starnav.cli.progress_bar import progress_bar
from starnav.errors import StarnavError
from starnav.export.request import (
    FORMATS,
    HEX_PIXELS,
    MAX_ACROSS,
    MAX_JUMP,
    MAX_SIDE,
    PAPERS,
    Request,
    Scope,
    Subject,
    format_for,
)
from starnav.model import Campaign, Plan
from starnav.model.base import MAX_COORDINATE
from starnav.model.sight import MAX_TILT

_KEYS = list(dict.fromkeys(key for formats in FORMATS.values() for key in formats))
_KEYS.append("gazetteer")  # its form comes from the suffix
_SCOPE_OPTIONS = ("around", "subsector", "radius", "jump")


def _scope(given: dict[str, Any]) -> Scope:
    for name in ("radius", "jump"):
        if name in given and "around" not in given:
            raise click.UsageError(f"--{name} needs --around.")
    for one, other in (("around", "subsector"), ("radius", "jump")):
        if one in given and other in given:
            raise click.UsageError(f"Give --{one} or --{other}, not both.")
    given.pop("radius", None)  # it waits for the campaign's unit
    return Scope(**given)


def _request(
    output: Path, format_: str | None, saved: str | None, log: bool, given: dict[str, Any]
) -> Request:
    """A saved route gives its itinerary, except in a format that only a map has."""
    subject: Subject = "log" if log else "map" if saved is None else "itinerary"
    if format_ == "gazetteer":
        if log:
            raise click.UsageError("Give --log or --format gazetteer, not both.")
        subject, format_ = "gazetteer", None
    elif subject == "itinerary" and (format_ or output.suffix.lower()[1:]) in {*FORMATS["map"]} - {
        *FORMATS[subject]
    }:
        subject = "map"
    try:
        format_ = format_ or format_for(subject, output)
    except StarnavError as error:
        hint = " For an itinerary give --route, and for the voyage log --log." if subject == "map" else ""
        raise StarnavError(f"{error}{hint}") from error
    scope = {name: given.pop(name) for name in _SCOPE_OPTIONS if name in given}
    if scope:
        given["scope"] = _scope(scope)
    if "heights" in given:
        given["heights"] = None  # until the campaign tells their unit
    if saved is not None and subject != "itinerary":
        given["route"] = True
    request = Request(subject, format_, **given)
    for field in sorted(given.keys() - {"gm", *request.kind.uses}):
        flag = next(iter(scope)) if field == "scope" else field.replace("_", "-")
        raise click.UsageError(f"--{flag} does not apply to {request.described} as {request.format}.")
    return request


def _saved_plan(campaign: Campaign, name: str, gm: bool) -> Plan:
    from starnav.routing.report.saved import find_saved, outdated, reopened, ship_of

    saved = find_saved(campaign, name)
    if saved.secret and not gm:
        raise StarnavError(f"The saved route “{saved.name}” is secret. Reveal it, or give --gm.")
    plan = reopened(campaign, saved, ship_of(campaign, saved))
    if change := outdated(campaign, saved):
        click.echo(printable(f"“{saved.name}” is outdated, so it gets today's figures. {change}"), err=True)
    return plan


@click.command()
@map_argument
@click.option("-o", "--output", required=True, type=FILE, metavar="FILE", help="Its suffix gives the format.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(_KEYS, case_sensitive=False),
    metavar="FORMAT",
    help=f"One of {', '.join(_KEYS)}.",
)
@click.option("--gm", is_flag=True, help="Write the GM's copy, with the secrets.")
@click.option("--route", "saved", metavar="NAME", help="A saved route: its itinerary, or drawn on a map.")
@rules_option
@click.option("--log", is_flag=True, help="The voyage log.")
@click.option("--around", metavar="STAR", help="Only the part of the map round this star.")
@click.option("--radius", type=Distance(0.1, 1e6), help="How far round it: 4, 4pc or 12ly. Default: 6pc.")
@click.option(
    "--jump", type=click.IntRange(1, MAX_JUMP), metavar="HEXES", help="A jump map: only the hexes in range."
)
@click.option("--subsector", metavar="NAME", help="Only this subsector, by its name or letter.")
@click.option("--table/--no-table", default=None, help="Whether the PDF of either lists its worlds.")
@click.option(
    "--tilt", type=Number(0, MAX_TILT), metavar="DEGREES", help="Of a map with heights: 0 is from above."
)
@click.option(
    "--turn", type=Number(-360, 360), metavar="DEGREES", help="Of a map with heights, anticlockwise."
)
@click.option(
    "--heights",
    type=Distance(-MAX_COORDINATE, MAX_COORDINATE),
    nargs=2,
    metavar="LOW HIGH",
    help="Only the stars between these heights.",
)
@click.option("--style", type=click.Choice(["dark", "print"]), help="Default: print for PDF, else dark.")
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), help="Default: a4.")
@click.option("--colour-by", metavar="WORDS", help='A fact, such as starport, or "naval base, scout base".')
@click.option("--title", help="Of a map. Default: the campaign's name.")
@click.option("--legend/--no-legend", default=None, help="Whether a map has a legend.")
@click.option("--scale/--no-scale", default=None, help="Whether a map has a scale bar.")
@click.option("--width", type=click.IntRange(16, MAX_SIDE), metavar="PIXELS", help="Of a PNG.")
@click.option("--height", type=click.IntRange(16, MAX_SIDE), metavar="PIXELS", help="Of a PNG.")
@click.option(
    "--across", type=click.IntRange(1, MAX_ACROSS), metavar="PAGES", help="Of a poster. Default: 2."
)
@click.option("--hex-pixels", type=click.IntRange(*HEX_PIXELS), help="For foundry and roll20. Default: 70.")
@click.option("--grid/--no-grid", default=None, help="For foundry and roll20: whether the grid is drawn.")
@click.option("--throws/--no-throws", default=None, help="Whether the log lists the dice.")
@force_option
def command(
    map_path: Path,
    output: Path,
    format_: str | None,
    saved: str | None,
    rules: str | None,
    log: bool,
    force: bool,
    **choices: Any,
) -> None:
    """Write a map, a gazetteer, a saved route's itinerary or the voyage log.

    It holds only what the crew knows, unless --gm is given.

    \b
    Examples:
      starnav export campaign.starnav -o map.png --around Aster --radius 5
      starnav export campaign.starnav -o regina.pdf --subsector Regina
      starnav export campaign.starnav -o atlas.pdf --format atlas
      starnav export campaign.starnav -o places.html --format gazetteer
      starnav export campaign.starnav -o log.html --log
      starnav export campaign.starnav -o backup.geojson --gm
    """
    from starnav.export.gate import admit
    from starnav.export.outputs import files, save

    request = _request(output, format_, saved, log, {k: v for k, v in choices.items() if v is not None})
    check_output(output, force, map_path)
    campaign = loaded(map_path, {"rules": rules})
    if radius := choices["radius"]:
        scope = replace(request.scope, radius=radius.parsecs(campaign.settings.unit))
        request = replace(request, scope=scope)
    if heights := choices["heights"]:
        low, high = sorted(height.parsecs(campaign.settings.unit) for height in heights)
        request = replace(request, heights=(low, high))
    plan = None if saved is None else _saved_plan(campaign, saved, request.gm)
    with progress_bar("Exporting") as progress:
        contents = files(admit(campaign, request, plan), output, progress)
    for path in contents:
        check_output(path, force, map_path)
    save(contents)
    click.echo(printable(f"Wrote {request.described} to {', '.join(map(str, contents))}."))
