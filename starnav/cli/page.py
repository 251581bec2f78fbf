"""`starnav page`."""

from pathlib import Path

import click

from starnav.cli.common import echo_json, echoed, json_option, map_argument


@click.command("page")
@map_argument
@click.argument("name")
@click.option("--gm", is_flag=True, help="With the secrets and the GM's notes.")
@json_option
def command(map_path: Path, name: str, gm: bool, as_json: bool) -> None:
    """Print the page of a star, a region or an entry, as the players know it.

    NAME is a name, a hex or an id.

    \b
    Example:
      starnav page maps/lantern-reach.geojson Aster --gm
    """
    from starnav.document import load
    from starnav.model import player_view
    from starnav.pages.page import find_page
    from starnav.pages.plain import page_json, page_lines

    campaign = load(map_path) if gm else player_view(load(map_path))
    page = find_page(campaign, name)
    if as_json:
        echo_json(page_json(campaign, page, gm=gm))
    else:
        click.echo("\n".join(map(echoed, page_lines(campaign, page))))
