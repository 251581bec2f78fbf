"""Options and output that several commands share."""

import json
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.files import refuse_device
from starnav.model import Campaign, Ship, checked
from starnav.model.chart import Space
from starnav.model.direction import left_to_right
from starnav.model.folding import folded
from starnav.model.units import NAMES, Unit, in_unit, parted, read_distance

if TYPE_CHECKING:
    from starnav.document import Document

F = TypeVar("F", bound=Callable[..., Any])


class Number(click.FloatRange):
    """A finite number in a range. A plain FloatRange lets NaN through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value!r} is not a finite number.", param, ctx)
        return number


class Length(NamedTuple):
    """A distance as it was typed. What a bare number means is known only once the campaign is."""

    text: str
    limits: Number  # in parsecs
    option: click.Parameter | None

    def parsecs(self, usual: Unit) -> float:
        parsecs = read_distance(self.text, usual)
        try:
            return self.limits.convert(parsecs, self.option, None)
        except click.BadParameter as error:
            unit = parted(self.text, usual)[1]
            low, high = (in_unit(limit or 0, unit) for limit in (self.limits.min, self.limits.max))
            span = f"{'above' if self.limits.min_open else 'from'} {low:,.15g} up to {high:,.15g} {unit}"
            raise click.BadParameter(f"{self.text} is not in the range {span}.", param=self.option) from error


class Distance(click.ParamType):
    """Such as 4, 4pc or 12ly. It gives a Length."""

    name = "distance"

    def __init__(self, low: float, high: float, *, min_open: bool = False) -> None:
        self.limits = Number(low, high, min_open=min_open)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            read_distance(value, "pc")
        except StarnavError as error:
            self.fail(str(error), param, ctx)
        return Length(value, self.limits, param)


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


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
    click.option("--range", type=Distance(0, 1e12, min_open=True), help="The longest jump: 4, 4pc or 12ly."),
    click.option("--hull", type=click.IntRange(1, 1_000_000), help="Hull points."),
    click.option("--spaces", metavar="LIST", help="Its ways to travel, as the rulebook calls them."),
    click.option("--chart-age", type=Number(0, 1e9), metavar="DAYS", help="Age of Charged Space charts."),
    click.option(
        "--stat", multiple=True, metavar="NAME=VALUE", help="Any stat of the rulebook's. Repeatable."
    ),
)
rules_option = click.option(
    "--rules", metavar="NAME|FILE", help="The rulebook: one that `starnav rules` lists, or your own file."
)
distances_option = click.option(
    "--distances", type=click.Choice(list(NAMES)), default="pc", help="The unit to work in. Default: pc."
)
# The options that are Dark Stars' stats, each with the field of `Ship` that holds it.
_STAT_OPTIONS = {
    "drive": "drive",
    "save": "save",
    "pilot": "pilot",
    "extra": "extra",
    "hull": "hull",
    "chart_age": "charts_dated",
}


def chosen_rules(campaign: Campaign, options: dict[str, Any]) -> Campaign:
    """The campaign under the book that `rules_option` names, if any. Call it before `chosen_ship`."""
    if options["rules"] is None:
        return campaign
    from starnav.rules import open_book, with_book

    return campaign.applied(with_book(campaign, open_book(options["rules"]).text))


def loaded(path: Path, options: dict[str, Any]) -> Campaign:
    """The true map, under the book that `rules_option` names.

    Another program's map is read as `import --rules` would read it, so that it gets that book's ship and
    calendar and not those of its own game.
    """
    from starnav.document import load
    from starnav.store.header import is_store

    if options["rules"] is None or is_store(path):
        return chosen_rules(load(path), options)
    from starnav.formats import Options, read_map
    from starnav.rules import open_book

    imported = read_map([path], Options(rules=open_book(options["rules"]).text))
    for warning in imported.report.warnings:
        logging.getLogger("starnav").warning(warning)
    return imported.campaign


@contextmanager
def editing(path: Path, what: str, unsaved: str) -> Iterator["Document"]:
    """A stored campaign, for the command or the option `what` to change. `unsaved` is said if that fails."""
    from starnav.document import Document, load
    from starnav.store.header import is_store

    if not is_store(path):
        load(path)  # a missing or unreadable file has its own message
        raise StarnavError(f"{what} needs a .starnav campaign. Make one of {path} with `starnav import`.")
    with closing(Document.open(path)) as document:
        yield document
        if document.trouble:
            raise StarnavError(f"{document.trouble} {unsaved}")


def named_way(campaign: Campaign, name: str, flag: str) -> Space:
    """The key of one of the rulebook's ways to travel, as it was typed after `flag`."""
    from starnav.rules import BUILT_IN, book_of, built_in

    book, name = book_of(campaign.settings), name.strip()
    try:
        return click.Choice(list(book.ways), case_sensitive=False)(name)
    except click.BadParameter as error:
        owner = next((key for key in BUILT_IN if name.lower() in built_in(key).ways), None)
        hint = f" The rulebook here is {book.title}. For that way, add --rules {owner}." if owner else ""
        raise click.BadParameter(error.message + hint, param_hint=f"'{flag}'") from error


def chosen_ship(campaign: Campaign, options: dict[str, Any]) -> Ship:
    """The ship that `ship_options` describe, given a command's keyword arguments."""
    from starnav.rules import new_ship, with_stat

    settings, ship = campaign.settings, campaign.ship
    if (name := options["ship"]) is not None:
        named = [s for s in campaign.ships.values() if name == s.id or folded(name) == folded(s.name)]
        if len(named) != 1:
            known = ", ".join(f"{s.name} (id {s.id})" for s in named or campaign.ships.values()) or "none"
            problem = "Several ships are" if named else "No ship is"
            raise StarnavError(f"{problem} called “{name}”. Ships: {known}.")
        ship = named[0]
    if not campaign.ships:
        ship = replace(new_ship(settings), id=ship.id, name=ship.name)
    if options["spaces"] is not None:
        names = options["spaces"].split(",")
        ship = replace(ship, spaces=tuple(named_way(campaign, name, "--spaces") for name in names))
    for key, text in _given_stats(campaign, options):
        ship = with_stat(settings, ship, key, text)
    return checked(ship if campaign.ships else replace(ship, full_hull=ship.hull))


def _given_stats(campaign: Campaign, options: dict[str, Any]) -> list[tuple[str, str]]:
    """In the book's order, since a stat's limits can depend on those before it."""
    from starnav.rules import book_of

    book, given = book_of(campaign.settings), {}
    keys = {stat.field: key for key, stat in book.stats.items()}
    for option, field in _STAT_OPTIONS.items():
        if options[option] is None:
            continue
        if field not in keys:
            raise StarnavError(
                f"--{option.replace('_', '-')} is for Dark Stars, and the rulebook here is {book.title}. "
                f"Add --rules dark-stars, or give --stat NAME=VALUE with one of: {', '.join(book.stats)}."
            )
        given[keys[field]] = str(options[option])
    if options["range"] is not None:
        if not book.range:
            raise StarnavError(f"--range means nothing in {book.title}, which sets no longest leg.")
        options["range"].parsecs(campaign.settings.unit)  # for its refusal
        given[book.range] = options["range"].text
    for pair in options["stat"] or ():
        key, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE.", param_hint="'--stat'")
        given[key.strip().lower().replace("-", "_")] = text
    return [(key, given[key]) for key in dict.fromkeys([*book.stats, *given]) if key in given]


def check_output(path: Path, force: bool, *sources: Path) -> None:
    """Refuse before the work starts. Not even --force replaces a file that the command reads."""
    refuse_device(path)
    if any(path.resolve() == source.resolve() for source in sources):
        raise StarnavError(f"{path} is this command's input. Write to another file.")
    if path.exists() and not force:
        raise StarnavError(f"{path} exists. Give --force to replace it.")


def echo_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def printable(text: object) -> str:
    """Users' text for a terminal: on one line, with no control codes."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def echoed(text: object) -> str:
    """The same, where a right-to-left name must not turn round what stands beside it."""
    return left_to_right(printable(text))


def table_lines(rows: Sequence[Sequence[object]], align: str = "") -> list[str]:
    """Columns padded to fit. `align` has a "<" or ">" for each column; the rest go left."""
    from tabulate import tabulate  # type: ignore[import-untyped]

    cells = [[printable(cell) for cell in row] for row in rows]
    if not cells:
        return []
    sides = ["right" if side == ">" else "left" for side in align]
    table = tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True)
    return [left_to_right(line) for line in table.split("\n")]  # after padding, as the marks take no room


def echo_table(rows: Sequence[Sequence[object]], align: str = "") -> None:
    for line in table_lines(rows, align):
        click.echo(line)
