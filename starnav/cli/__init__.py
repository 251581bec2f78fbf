"""The `starnav` command. Each command imports its heavy libraries as it runs, so `--help` is quick."""

import gc
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from starnav import __version__
from starnav.cli import streams
from starnav.errors import StarnavError

# New objects. At Python's usual 700, a large map's records are searched for cycles again and again.
_BETWEEN_COLLECTIONS = 100_000
_RENAMED = {"window": "open", "import_": "import"}
# A module here gives a command by defining `command`. Reports load heavy libraries, so they are not asked.
_MODULES = {
    _RENAMED.get(module.name, module.name): module.name
    for module in pkgutil.iter_modules(__path__)
    if not module.name.endswith("_report")
}


def _command(name: str) -> click.Command | None:
    if name not in _MODULES:
        return None
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), "command", None)


def command_names() -> list[str]:
    return sorted(filter(_command, _MODULES))


def _report_lost_output(reason: str) -> None:
    if "--commit" not in sys.argv:
        sys.exit(f"Error: Cannot write the output: {reason}.")
    # A script that saw a failure would try again, and store it twice.
    click.echo(f"The campaign is stored, but the output could not be written: {reason}.", err=True)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return command_names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A bare word that is no file is more likely a mistyped command than a map.
        names_a_map = args and not _command(args[0]) and (Path(args[0]).suffix or Path(args[0]).is_file())
        return super().parse_args(ctx, ["open", *args] if not args or names_a_map else args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StarnavError as error:
            raise click.ClickException(str(error)) from error

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """As a program, it ends in a message and never in a traceback."""
        streams.guard()
        gc.set_threshold(_BETWEEN_COLLECTIONS)
        try:
            return super().__call__(*args, **kwargs)
        except SystemExit as ending:
            if not ending.code and (reason := streams.lost_output()):
                _report_lost_output(reason)
            raise
        except Exception as error:
            from starnav.ui.core import system_libraries
            from starnav.ui.shell import fault_log

            if isinstance(error, ImportError) and (absent := system_libraries.missing(x11=False)):
                sys.exit(f"Error: {system_libraries.advice(absent)}")
            sys.exit(f"Error: starnav hit a fault of its own: {error!r}. {fault_log.record(error)}")


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="starnav")
def main() -> None:
    """Star maps, routes with true odds, and navigation rolls.

    With no command, or with only a map, starnav opens its window.
    """
