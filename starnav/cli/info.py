from pathlib import Path

import click

from starnav.cli.common import echo_json, echo_table, json_option, map_argument


@click.command()
@map_argument
@json_option
def command(map_path: Path, as_json: bool) -> None:
    """Count what a map holds, and say where its ships are today. It includes the secrets.

    \b
    Example:
      starnav info maps/lantern-reach.geojson
    """
    from starnav.cli import calendar_report
    from starnav.document import load
    from starnav.model.calendar import moment_text
    from starnav.rules import book_of
    from starnav.voyage.status import whereabouts

    campaign = load(map_path)
    tables = ("stars", "lanes", "hazards")
    facts = {"name": campaign.settings.name, "grid": campaign.settings.grid}
    book = book_of(campaign.settings)
    counts = {table: len(getattr(campaign, table)) for table in tables}
    if as_json:
        echo_json(facts | {"rules": book.name} | counts | calendar_report.today(campaign))
    else:
        rows = [(key.title(), value) for key, value in (facts | {"rules": book.title} | counts).items()]
        rows.append(("Date", moment_text(campaign.settings, campaign.settings.now)))
        for ship in calendar_report.ships(campaign):
            rows.append(("Ship", f"{ship.name or 'Unnamed'}, {whereabouts(campaign, ship)}"))
        echo_table(rows)
