"""`starnav encounters`."""

from pathlib import Path
from typing import Any, get_args

import click
from msgspec.structs import replace

from starnav.cli.common import (
    echo_json,
    echo_table,
    editing,
    json_option,
    map_argument,
    printable,
)
from starnav.errors import StarnavError
from starnav.model import Campaign, EncounterTable, Feature, checked, new_id
from starnav.model.encounters import MAX_TABLE_LETTERS, Scope
from starnav.model.folding import folded
from starnav.model.places import title
from starnav.model.voyage import LogEntry


def _matching(campaign: Campaign, name: str) -> EncounterTable | None:
    tables = campaign.encounters
    found = (
        [tables[name]] if name in tables else [t for t in tables.values() if folded(t.title) == folded(name)]
    )
    if len(found) > 1:
        ids = ", ".join(sorted(table.id for table in found))
        raise StarnavError(f"Several tables are called “{name}”. Give one of their ids: {ids}.")
    return found[0] if found else None


def _named(campaign: Campaign, name: str) -> EncounterTable:
    if table := _matching(campaign, name):
        return table
    known = ", ".join(sorted(table.title for table in campaign.encounters.values())) or "none"
    raise StarnavError(f"No table is called “{name}”. Tables: {known}.")


def _feature(campaign: Campaign, scope: Scope, text: str) -> Feature:
    """A lane with no name goes by its two stars, as in "Aster - Brume"."""
    from starnav.voyage.encounters.scopes import candidates

    def key(name: str) -> list[str]:
        return sorted(folded(name).replace(" – ", " - ").split(" - "))

    every = candidates(campaign, scope)
    found = [each for each in every if each.id == text or key(title(campaign, each)) == key(text)]
    if len(found) > 1:
        ids = ", ".join(sorted(each.id for each in found))
        raise StarnavError(f"Several {scope}s are called “{text}”. Give one of their ids: {ids}.")
    if not found:
        hint = " A lane with no name goes by its stars, as in “Aster - Brume”." if scope == "lane" else ""
        raise StarnavError(f"No {scope} is called “{text}”.{hint}")
    return found[0]


def _scoped(campaign: Campaign, table: EncounterTable, options: dict[str, Any]) -> EncounterTable:
    given = [scope for scope in get_args(Scope) if options[scope]]
    if len(given) > 1:
        raise click.UsageError(f"Give only one of --{' and --'.join(given)}.")
    for scope in given:
        of = _feature(campaign, scope, options[scope]).id if scope in ("region", "lane") else None
        word = options[scope].strip() if scope in ("faction", "tag") else ""
        table = replace(table, scope=scope, of=of, word=word)
    return replace(table, when=options["on"] or table.when)


def _text_of(source: str) -> str:
    from starnav.voyage.encounters.reading import fault_in

    name = "The input" if source == "-" else source
    with click.open_file(source, "rb") as file:
        data = file.read(4 * MAX_TABLE_LETTERS + 4)
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise StarnavError(f"{name} is not UTF-8 text. Save it as that, and try again.") from error
    if len(text) > MAX_TABLE_LETTERS:
        raise StarnavError(f"{name} has more than the {MAX_TABLE_LETTERS:,} letters that a table takes.")
    if fault := fault_in(text):
        raise StarnavError(f"{name}: {fault}")
    return text


def _summary(campaign: Campaign, table: EncounterTable) -> dict[str, Any]:
    from starnav.voyage.encounters import scopes
    from starnav.voyage.encounters.reading import fault_in, read

    fault = fault_in(table.lines)
    rows = () if fault else read(table.lines).rows
    return {
        "id": table.id,
        "name": table.title,
        "thrown": scopes.scope_text(campaign, table),
        "dice": None if fault else read(table.lines).dice_name,
        "results": [{"low": row.low, "high": row.high, "text": row.name} for row in rows],
        "fault": fault or None,
    }


@click.group("encounters")
def command() -> None:
    """List, write and throw your encounter tables.

    What it prints is for the GM.

    \b
    Examples:
      starnav encounters set reach.starnav Pirates pirates.txt --tag fuel --on arrival
      starnav encounters throw reach.starnav Pirates
    """


@command.command("list")
@map_argument
@json_option
def list_(map_path: Path, as_json: bool) -> None:
    """List the tables, and when each is thrown."""
    from starnav.document import load
    from starnav.voyage.encounters import scopes

    campaign = load(map_path)
    tables = [_summary(campaign, table) for table in scopes.in_order(campaign)]
    if as_json:
        echo_json({"tables": tables})
    elif tables:
        echo_table([(each["name"], each["thrown"], each["dice"] or each["fault"]) for each in tables])
    else:
        click.echo("There are no encounter tables.")


@command.command("set")
@map_argument
@click.argument("name")
@click.argument(
    "source", metavar="[FILE]", type=click.Path(exists=True, dir_okay=False, allow_dash=True), required=False
)
@click.option("--region", metavar="NAME", help="For a hazard or a territory.")
@click.option("--faction", metavar="NAME", help="For a faction’s stars and territory.")
@click.option("--lane", metavar="NAME", help="For a lane: its name, or “Aster - Brume”.")
@click.option("--tag", metavar="TAG", help="For the stars with a tag, or a GM’s tag.")
@click.option("--everywhere", is_flag=True, help="For every leg, or every arrival.")
@click.option("--nowhere", is_flag=True, help="To throw only by hand. A new table’s default.")
@click.option("--on", type=click.Choice(["leg", "arrival"]), help="When it is thrown. A new table’s is leg.")
def set_(map_path: Path, name: str, source: str | None, **options: Any) -> None:
    """Add a table, or change one. FILE has lines such as "2-4 Pirates"; "-" reads them from stdin."""
    lines = _text_of(source) if source else None
    with editing(map_path, "encounters set", "The table was not stored.") as document:
        campaign = document.campaign
        table = _matching(campaign, name)
        if not table and lines is None:
            raise StarnavError(f"No table is called “{name}”. Give a FILE of its lines to add it.")
        table = _scoped(campaign, table or EncounterTable(id=new_id(), name=name.strip()), options)
        table = checked(replace(table, lines=lines or table.lines))
        document.apply(campaign.edit("Set an encounter table", [table]))
    summary = _summary(campaign, table)
    click.echo(printable(f"{table.title} ({summary['dice'] or summary['fault']}). {summary['thrown']}."))


@command.command("delete")
@map_argument
@click.argument("name")
def delete(map_path: Path, name: str) -> None:
    """Delete a table. Its results stay in the log."""
    with editing(map_path, "encounters delete", "The table was not deleted.") as document:
        table = _named(document.campaign, name)
        document.apply(document.campaign.edit("Delete an encounter table", delete=[table.id]))
    click.echo(printable(f"Deleted {table.title}."))


@command.command("throw")
@map_argument
@click.argument("name")
@click.option("--dice", "total", type=int, metavar="TOTAL", help="What your own dice show.")
@click.option("--seed", type=int, help="The same seed gives the same throw.")
@click.option("--commit", is_flag=True, help="Put it in the log, hidden from the crew.")
@click.option("--tell", is_flag=True, help="Put it in the log, and let the crew read the result.")
@json_option
def throw(
    map_path: Path, name: str, total: int | None, seed: int | None, commit: bool, tell: bool, as_json: bool
) -> None:
    """Throw a table by hand."""
    from starnav.cli.encounter_report import encounter_json
    from starnav.document import load
    from starnav.pages.encounters import encounter_line
    from starnav.voyage.encounters.results import telling
    from starnav.voyage.findings import Findings

    def thrown(campaign: Campaign) -> tuple[Findings, LogEntry]:
        findings = Findings.of_crew(campaign)
        entry = findings.throw_by_hand(_named(campaign, name), total, seed)
        if tell:
            findings.put(*(after for _, _, after in telling(findings.campaign, entry.id, 0).deltas if after))
        return findings, entry

    if commit or tell:
        with editing(map_path, "--tell" if tell else "--commit", "The throw was not stored.") as document:
            findings, entry = thrown(document.campaign)
            document.apply(findings.change("Throw a table"))
    else:
        findings, entry = thrown(load(map_path))
    if as_json:
        echo_json(encounter_json(findings.campaign, entry.encounters[0]))
    else:
        click.echo(printable(encounter_line(findings.campaign, entry.encounters[0])))
