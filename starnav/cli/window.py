import gc
import os
from importlib import import_module
from pathlib import Path

import click

from starnav.errors import StarnavError


def _log(error: Exception) -> None:
    from starnav.ui.shell import fault_log

    fault_log.record(error)


def prepare() -> None:
    """What must come before the window's code is loaded, for a short launch."""
    from starnav import worker
    from starnav.ui.route import ROUTE_SEARCHES

    # No matrix here is large, and OpenBLAS's idle threads would spin on the cores that start-up needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # start-up makes only long-lived objects
    worker.start(ROUTE_SEARCHES, _log)  # it loads scipy and networkx while the window is built
    import_module("starnav.document")  # before PySide6, which reads the source of each module that follows it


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
    prepare()

    from starnav.ui.app import run

    raise SystemExit(run(map_path))
