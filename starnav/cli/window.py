from pathlib import Path

import click

from starnav.errors import StarnavError


@click.command()
@click.argument("map_path", metavar="[MAP]", required=False, type=click.Path(path_type=Path))
def command(map_path: Path | None) -> None:
    """Open the window, on MAP or on the last campaign.

    \b
    Example:
      starnav campaign.starnav
    """
    from starnav.ui.core import system_libraries

    if map_path and not map_path.exists():
        raise StarnavError(f"Cannot read {map_path}: there is no such file.")
    system_libraries.check_for_window()

    from starnav.ui.app import run

    raise SystemExit(run(map_path))
