"""Options and output that several commands share."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Ship, checked
from starnav.model.chart import SPACE_NAMES
from starnav.model.lookup import folded

F = TypeVar("F", bound=Callable[..., Any])


class Number(click.FloatRange):
    """A finite number in a range. A plain FloatRange lets NaN through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value!r} is not a finite number.", param, ctx)
        return number


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def space_list(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    choice = click.Choice(list(SPACE_NAMES), case_sensitive=False)
    return None if text is None else tuple(choice(name.strip(), param, ctx) for name in text.split(","))


FILE = click.Path(path_type=Path)
map_argument = click.argument("map_path", metavar="MAP", type=FILE)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
force_option = click.option("--force", is_flag=True, help="Replace the output file if it exists.")
ship_options = stacked(
    click.option("--ship", metavar="NAME", help="One of the campaign's ships. Default: the active one."),
    click.option("--drive", type=click.IntRange(0, 6), help="T-Drive type; 0 is the fastest."),
    click.option("--save", type=click.IntRange(1, 30), help="The pilot's target save."),
    click.option("--pilot/--no-pilot", default=None, help="Whether the pilot is trained."),
    click.option("--extra", type=click.IntRange(-30, 30), help="The GM's extra modifier on checks."),
    click.option("--range", type=Number(0, 1e12, min_open=True), metavar="PC", help="The longest jump."),
    click.option("--hull", type=click.IntRange(1, 1_000_000), help="Hull points."),
    click.option("--spaces", callback=space_list, metavar="LIST", help="Of t-space, void, charged, fold."),
    click.option("--chart-age", type=Number(0, 1e9), metavar="DAYS", help="Age of Charged Space charts."),
)


def chosen_ship(campaign: Campaign, options: dict[str, Any]) -> Ship:
    """The ship that `ship_options` describe, given a command's keyword arguments."""
    ship = campaign.ship
    if (name := options["ship"]) is not None:
        named = [s for s in campaign.ships.values() if name == s.id or folded(name) == folded(s.name)]
        if len(named) != 1:
            known = ", ".join(f"{s.name} (id {s.id})" for s in named or campaign.ships.values()) or "none"
            problem = "Several ships are" if named else "No ship is"
            raise StarnavError(f"{problem} called “{name}”. Ships: {known}.")
        ship = named[0]
    fields = ("drive", "save", "pilot", "extra", "range", "hull", "spaces")
    given = {field: options[field] for field in fields if options[field] is not None}
    if "hull" in given:
        given["full_hull"] = max(given["hull"], ship.full_hull if campaign.ships else 0)
    if options["chart_age"] is not None:
        given["charts_dated"] = campaign.settings.now - 24 * options["chart_age"]
    return checked(replace(ship, **given))


def check_output(path: Path, force: bool, *sources: Path) -> None:
    """Refuse before the work starts. Not even --force replaces a file that the command reads."""
    if any(path.resolve() == source.resolve() for source in sources):
        raise StarnavError(f"{path} is this command's input. Write to another file.")
    if path.exists() and not force:
        raise StarnavError(f"{path} exists. Give --force to replace it.")


def echo_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def printable(text: object) -> str:
    """Users' text for a terminal: on one line, with no control codes."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def echo_table(rows: Sequence[Sequence[object]], align: str = "") -> None:
    """Columns padded to fit. `align` has a "<" or ">" for each column; the rest go left."""
    from tabulate import tabulate  # type: ignore[import-untyped]

    cells = [[printable(cell) for cell in row] for row in rows]
    if cells:
        sides = ["right" if side == ">" else "left" for side in align]
        click.echo(tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True))
