from pathlib import Path

import click

from starnav.cli.common import echo_json, echo_table, echoed, json_option, map_argument


@click.command()
@map_argument
@click.argument("words", nargs=-1, required=True)
@click.option("--gm", is_flag=True, help="Search the true map, with the secrets.")
@click.option(
    "--limit", type=click.IntRange(0), default=50, help="The most stars to list; 0 for all. Default: 50."
)
@json_option
def command(map_path: Path, words: tuple[str, ...], gm: bool, limit: int, as_json: bool) -> None:
    """List the stars with a name, fact, trade code, tag or faction.

    It searches only what the crew knows, unless --gm is given. A star must fit all of the words.

    \b
    Examples:
      starnav find marches.starnav naval base
      starnav find marches.starnav "starport A, tech level 12+ in Regina"
    """
    from starnav.document import load
    from starnav.model import player_view
    from starnav.model.finding.results import find
    from starnav.model.places import address, hex_label, title
    from starnav.model.words import counted

    chart, text = load(map_path), " ".join(words)
    chart = chart if gm else player_view(chart)
    found = find(chart, text, limit or None)
    if as_json:
        stars = [
            {"id": s.id, "name": s.name, "where": address(chart, s), "position": [s.x, s.y, s.z], "why": why}
            for s, why in found.hits
        ]
        echo_json({"total": found.total, "stars": stars, "areas": [area._asdict() for area in found.areas]})
        return
    for area in found.areas:
        last = hex_label(chart, area.column + area.columns - 1, area.row + area.rows - 1)
        where = f"{area.sector} {hex_label(chart, area.column, area.row)} to {last}".strip()
        click.echo(echoed(f"{area.text}: {where}"))
    echo_table([(title(chart, star), address(chart, star), why) for star, why in found.hits])
    more = f", of which {len(found.hits):,} are listed" if len(found.hits) < found.total else ""
    click.echo(f"{counted(found.total, 'star')}{more}." if found.total else echoed(f"No star fits “{text}”."))
