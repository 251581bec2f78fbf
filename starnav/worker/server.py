"""The worker's side: each call runs on a thread of its own, as it would in the window."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from starnav.errors import Cancelled

_REPORT_SECONDS = 0.05
_SWITCH_SECONDS = 0.001  # so that a hover's preview is not kept waiting by a long search


class _Server:
    def __init__(self, pipe: Any) -> None:
        from starnav.worker.replica import Replica

        self._pipe = pipe
        self._sending = threading.Lock()
        self._replica = Replica()
        self._wanted: set[int] = set()
        self.receive, self.cancel = self._replica.receive, self._wanted.discard

    def begin(self, number: int, question: bytes) -> None:
        self._wanted.add(number)
        threading.Thread(target=self._answer, args=(number, question), daemon=True).start()

    def _tell(self, number: int, news: float | bytes) -> None:
        with self._sending, suppress(OSError):  # the window has gone, and `serve` is about to notice
            self._pipe.send((number, news))

    def _answer(self, number: int, question: bytes) -> None:
        reported = time.monotonic()

        def progress(share: float) -> None:
            nonlocal reported
            if number not in self._wanted:
                raise Cancelled
            if time.monotonic() > reported + _REPORT_SECONDS:
                reported = time.monotonic()
                self._tell(number, share)

        try:
            answer = pickle.dumps((self._replica.unpickled(question)(progress), None))
        except Exception as error:
            answer = _pickled_failure(error)
        self._wanted.discard(number)
        self._tell(number, answer)


def _pickled_failure(error: Exception) -> bytes:
    """A traceback does not pickle, so it goes as a note, for the log of faults."""
    trace = "In the worker process:\n" + "".join(traceback.format_exception(error))
    error.add_note(trace)
    try:
        return pickle.dumps((None, error))
    except Exception:
        return pickle.dumps((None, RuntimeError(trace)))


def serve(pipe: Any, modules: Sequence[str]) -> None:
    """Runs until the window's end of the pipe closes, which it does however the window ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the window
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()  # imports make only long-lived objects
    server = _Server(pipe)
    for name in modules:
        import_module(name)
    gc.freeze()
    gc.enable()
    with suppress(EOFError, OSError):
        pipe.send("ready")
        while True:
            order, *arguments = pipe.recv()
            getattr(server, order)(*arguments)
    os._exit(0)  # without freeing a large map record by record
