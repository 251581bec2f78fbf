"""A second process for route searches, which would otherwise hold the window's interpreter.

Importing this loads none of the model, so that the process can be started before anything else.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from starnav.errors import StarnavError
from starnav.progress import Progress
from starnav.worker.client import Died, Workers

T = TypeVar("T")

_workers = Workers()
start, stop = _workers.start, _workers.stop


def remote(work: Callable[[Progress], T]) -> Callable[[Progress], T]:
    """The same work, done in the worker. Where none was started, or none can be, it is done in place.

    `work` and its answer must pickle. It may hold campaigns, and should come from a module without Qt.
    """
    return partial(_run, work)


def _run(work: Callable[[Progress], T], progress: Progress) -> T:
    for _ in range(2):
        if not (worker := _workers.living()):
            return work(progress)
        try:
            return worker.call(work, progress)
        except Died:
            continue
    if not _workers.living():
        return work(progress)
    # It is not tried in place, where it might take the window with it.
    raise StarnavError("The work stopped twice without an answer. Memory may have run out.")
