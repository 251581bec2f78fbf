"""Showing how far a long command has got."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from starnav.progress import Progress

PATIENCE = 1.0  # seconds; work that ends sooner needs no bar


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """On standard error, if that is a terminal."""
    bar, due = click.progressbar(length=100, label=label, file=sys.stderr), time.monotonic() + PATIENCE
    hidden, shown = not (sys.stderr and sys.stderr.isatty()), False

    def report(share: float) -> None:
        nonlocal shown
        if hidden or time.monotonic() < due:
            return
        if not shown:
            shown = bool(stack.enter_context(bar))
        bar.update(round(100 * share) - bar.pos)

    with ExitStack() as stack:
        yield report
        if shown:
            report(1)
