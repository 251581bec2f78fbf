"""`starnav share`."""

import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from starnav.cli.common import echoed, map_argument
from starnav.errors import StarnavError

if TYPE_CHECKING:
    from starnav.following import FollowedFile
    from starnav.sharing import Sharing

_LOOK_SECONDS = 0.1


def _be_the_server(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    """This is how the server's process is started, since a bundled program has no other way in."""
    if wanted:
        from starnav.web.process import main

        main()


def _introduce(sharing: "Sharing") -> None:
    assert sharing.on
    click.echo(sharing.url)
    if sys.stdout.isatty() and (sharing.on.address or sharing.on.host):
        import segno

        segno.make_qr(sharing.url).terminal(compact=True)
    where = "your local network" if sharing.on.address else "this computer only (--lan lets phones in)"
    click.echo(f"Sharing the players’ view on {where}. Ctrl+C stops it.", err=True)


def _follow(file: "FollowedFile", sharing: "Sharing") -> None:
    from starnav.model import Place
    from starnav.model.places import address
    from starnav.web import messages

    said = ""
    while True:
        for report in sharing.news(_LOOK_SECONDS):
            if isinstance(report, messages.Ended):
                raise StarnavError(report.reason)
            if isinstance(report, messages.Pinged):
                spot = Place(x=report.x, y=report.y)
                click.echo(echoed(f"{report.name} pinged {address(file.campaign, spot)}."))
            elif isinstance(report, messages.Tally):
                text = "; ".join(choice.text for choice in report.choices if choice.voters or choice.by)
                if text and text != said:
                    click.echo(echoed(f"Votes. {text}"))
                said = text
        try:
            if file.look():
                sharing.show(file.campaign)
        except StarnavError as error:
            click.echo(echoed(f"{error} Players keep the map as it was."), err=True)


@click.command("share")
@map_argument
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one.")
@click.option("--lan", is_flag=True, help="Let in the local network, and not only this computer.")
@click.option("--address", metavar="IP", help="As --lan, on this one of the computer's addresses.")
@click.option("--tunnel", default="", metavar="URL", help="The public address of your own tunnel to it.")
@click.option(
    "--as-server", is_flag=True, hidden=True, is_eager=True, expose_value=False, callback=_be_the_server
)
def command(map_path: Path, port: int, lan: bool, address: str | None, tunnel: str) -> None:
    """Serve the players' live link, until stopped.

    The first line printed is the link. The page holds only what the crew knows, and follows the file as
    other programs change it. Players' pings, proposals and votes are printed as they come.

    \b
    Example:
      starnav share reach.starnav --lan
    """
    from starnav.following import FollowedFile
    from starnav.sharing import share

    with (
        suppress(KeyboardInterrupt),
        closing(FollowedFile(map_path)) as file,
        share(file.campaign, port=port, lan=address or lan, tunnel=tunnel) as sharing,
    ):
        _introduce(sharing)
        _follow(file, sharing)
