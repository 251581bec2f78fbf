"""The window's side: starting the worker, asking it, and noticing its death."""

import itertools
import multiprocessing
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import connection
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from propcache.api import cached_property

from starnav.errors import Cancelled
from starnav.progress import Progress
from starnav.worker.server import serve

if TYPE_CHECKING:
    from starnav.worker.replica import Sender

T = TypeVar("T")
Report = Callable[[Exception], object]

_LOOK_SECONDS = 0.005  # how soon a waiting job notices that it is cancelled


class Died(Exception):
    """The worker ended before it answered."""


@dataclass
class _Call:
    answer: futures.Future[bytes] = field(default_factory=futures.Future)
    share: float = 0.0


@contextmanager
def _spawning_cleanly() -> Iterator[None]:
    """A new process would run its parent's main script again, and import from the current folder."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    safe_path, os.environ["PYTHONSAFEPATH"] = os.environ.get("PYTHONSAFEPATH", ""), "1"
    try:
        yield
    finally:
        sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = main, safe_path


class Worker:
    """One process. Any number of threads may call it at once."""

    def __init__(self, modules: Sequence[str]) -> None:
        # Spawn on every system: a fork of a program with threads may hang.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end, modules), daemon=True)
        with far_end, _spawning_cleanly():
            self.process.start()
        self.has_started = False
        self.has_ended = False
        self._calls: dict[int, _Call] = {}
        self._numbers = itertools.count()
        self._sending = threading.RLock()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @cached_property
    def _sender(self) -> "Sender":
        from starnav.worker.replica import Sender

        return Sender(lambda parcel: self._send("receive", parcel))

    def _send(self, *message: Any) -> None:
        with self._sending:
            try:
                self._pipe.send(message)
            except OSError as error:
                self.stop()
                raise Died from error

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            # On Windows, the pipe stays open if the worker ends before it has taken over its own end.
            if self._pipe not in connection.wait([self._pipe, self.process.sentinel]):
                raise EOFError
            self._pipe.recv()
            self.has_started = True
            while True:
                number, news = self._pipe.recv()
                if isinstance(news, bytes):
                    self._calls.pop(number).answer.set_result(news)
                else:
                    self._calls[number].share = news
        self.has_ended = True
        for call in self._calls.copy().values():
            call.answer.set_exception(Died())

    def call(self, work: Callable[[Progress], T], progress: Progress) -> T:
        with self._sending:
            question = self._sender.pickled(work)
            number, call = next(self._numbers), _Call()
            self._calls[number] = call
            if self.has_ended:
                raise Died
            self._send("begin", number, question)
        try:
            while not futures.wait([call.answer], _LOOK_SECONDS).done:
                progress(call.share)
        except Cancelled:
            # The next search would otherwise run beside this one, and build the same graph again.
            with suppress(Died):
                self._send("cancel", number)
                call.answer.result()
            raise
        answer, error = pickle.loads(call.answer.result())
        if error:
            raise error
        return answer

    def stop(self) -> None:
        self.process.kill()
        self._listener.join()
        self.process.join()


class Workers:
    """Keeps one worker alive, from `start` until `stop`."""

    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._modules: Sequence[str] = ()
        self._report: Report = lambda error: None
        self._lock = threading.Lock()

    def start(self, modules: Sequence[str] = (), report: Report = lambda error: None) -> None:
        """The worker imports `modules` at once, so that its first answer does not wait for them.

        `report` is told if it cannot start.
        """
        with self._lock:
            self._modules, self._report = modules, report
            self._worker = self._worker or self._spawn()

    def _spawn(self) -> Worker | None:
        try:
            return Worker(self._modules)
        except OSError as error:
            self._report(error)
            return None

    def living(self) -> Worker | None:
        """One that has died is replaced. If it never even started, no other would."""
        with self._lock:
            if (worker := self._worker) and worker.has_ended:
                worker.stop()
                self._worker = self._spawn() if worker.has_started else None
                if not worker.has_started:
                    self._report(Died(f"The worker did not start (exit code {worker.process.exitcode})."))
            return self._worker

    def stop(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.stop()
            self._worker = None
