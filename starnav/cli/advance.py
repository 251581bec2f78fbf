"""`starnav advance`."""

from pathlib import Path

import click

from starnav.cli.common import FILE, Number, echo_json, editing, json_option, printable


# Or a negative number of days would be taken for an option.
@click.command("advance", context_settings={"ignore_unknown_options": True})
@click.argument("path", metavar="CAMPAIGN", type=FILE)
@click.argument("days", type=Number(0, 1e9))
@json_option
def command(path: Path, days: float, as_json: bool) -> None:
    """Move the calendar on, and list what happens meanwhile.

    What it prints is for the GM: it can name secrets.

    \b
    Example:
      starnav advance reach.starnav 7
    """
    from starnav.cli import calendar_report
    from starnav.voyage.advance import advanced

    with editing(path, "advance", "The calendar was not moved.") as document:
        since = document.campaign.settings.now
        document.apply(advanced(document.campaign, 24 * days))
        campaign = document.campaign
    if as_json:
        echo_json(calendar_report.today(campaign) | calendar_report.passed(campaign, since))
    else:
        click.echo("\n".join(map(printable, calendar_report.lines(campaign, since))))
