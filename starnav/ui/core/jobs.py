"""Work off the window's thread."""

import threading
import time
import weakref
from collections.abc import Callable
from concurrent import futures
from functools import cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

import shiboken6
from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget

from starnav.errors import Cancelled, StarnavError
from starnav.progress import Progress, this_thread

T = TypeVar("T")

_LONGEST_PAUSE = 0.1  # seconds; by then the window may be waiting for the job itself
_GLANCE = 0.003  # seconds; the window and a job look this often at what the other is doing
_PATIENCE = 0.4  # seconds; work that ends sooner needs no progress dialog

_unfinished: dict[futures.Future[Any], "_Job[Any]"] = {}


class _Pulse(QObject):
    """Tells jobs when the window is busy, which is when it is slow to answer a call through its events.

    All threads share one interpreter, and the window must wait its turn for it at each call from Qt.
    Beside a job that does not pause, a frame takes several times as long.
    """

    _called = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._called_at = 0.0
        self._answered = threading.Event()
        self._answered.set()
        self._called.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    def _answer(self) -> None:
        self._answered.set()

    def give_way(self) -> None:
        waited = time.perf_counter() - self._called_at
        if waited < _GLANCE:
            return
        if self._answered.is_set():
            self._called_at = time.perf_counter()
            self._answered.clear()
            self._called.emit()
        else:
            self._answered.wait(_LONGEST_PAUSE - waited)


_pulse = cache(_Pulse)


class _Job(Generic[T]):
    """A future that reports its progress, and can be cancelled while it runs."""

    def __init__(self, executor: futures.Executor, work: Callable[[Progress], T]) -> None:
        self.share = 0.0
        self.cancelled = False
        self._give_way = _pulse().give_way
        self.future = executor.submit(self._run, work)
        _unfinished[self.future] = self
        self.future.add_done_callback(_unfinished.pop)

    def _run(self, work: Callable[[Progress], T]) -> T:
        this_thread.give_way = self._give_way
        self._progress(0.0)
        return work(self._progress)

    def _progress(self, share: float) -> None:
        self._give_way()
        if self.cancelled:
            raise Cancelled
        self.share = share

    def cancel(self) -> None:
        self.cancelled = True

    def ends_within(self, seconds: float) -> bool:
        return bool(futures.wait([self.future], seconds).done)


def any_running() -> bool:
    return bool(_unfinished)


def stop_all() -> None:
    """Cancel every job and wait for it, as the program ends."""
    running = _unfinished.copy()
    for job in running.values():
        job.cancel()
    futures.wait(running)


class _Courier(QObject):
    """Carries word of a finished job to the window's thread.

    It lives as long as the program. A job's owner may be deleted at any moment, so a worker that sent a
    signal of the owner's could crash.
    """

    finished = Signal(object, object)  # a weak reference to the owner, and the future

    def __init__(self) -> None:
        super().__init__()
        self.finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, owner: "weakref.ref[Latest]", future: futures.Future[Any]) -> None:
        if (latest := owner()) and shiboken6.isValid(latest):
            latest.deliver(future)


_courier = cache(_Courier)


class _Request(NamedTuple):
    job: _Job[Any]
    done: Callable[[Any], object]
    failed: Callable[[StarnavError], object] | None


class Latest(QObject):
    """Runs one job at a time in the background. A newer request cancels the last and drops its answer."""

    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = futures.ThreadPoolExecutor(max_workers=1)
        self._wanted: _Request | None = None

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    @property
    def share(self) -> float:
        return self._wanted.job.share if self._wanted else 1.0

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[StarnavError], object] | None = None,
    ) -> None:
        """`work` must not touch widgets. `done` and `failed` run on the window's thread."""
        self._drop()
        job = _Job(self._executor, work)
        self._wanted = _Request(job, done, failed)
        job.future.add_done_callback(partial(_courier().finished.emit, weakref.ref(self)))
        self.busy_changed.emit(self.busy)

    def cancel(self) -> None:
        self._drop()
        self.busy_changed.emit(self.busy)

    def _drop(self) -> None:
        if self._wanted:
            self._wanted.job.cancel()
        self._wanted = None

    def deliver(self, future: futures.Future[Any]) -> None:
        if not self._wanted or self._wanted.job.future is not future:
            return
        job, done, failed = self._wanted
        self._wanted = None
        error = future.exception()
        if isinstance(error, StarnavError) and failed:
            failed(error)
        elif not job.cancelled:
            done(future.result())
        self.busy_changed.emit(self.busy)


def wait(parent: QWidget | None, text: str, work: Callable[[Progress], T], *, cancellable: bool = True) -> T:
    """Run `work` behind a progress dialog while the window keeps painting. Raises what it raises."""
    with futures.ThreadPoolExecutor(max_workers=1) as executor:
        job = _Job(executor, work)
        # Until the dialog shows, input waits, so that nothing is edited under the work.
        until = time.monotonic() + _PATIENCE
        ended = job.ends_within(_GLANCE)
        while not ended and time.monotonic() < until:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            ended = job.ends_within(_GLANCE)
        if not ended:
            _show_progress(parent, text, job, cancellable=cancellable)
    return job.future.result()


def _show_progress(parent: QWidget | None, text: str, job: _Job[Any], *, cancellable: bool) -> None:
    """Returns when the job has ended."""
    dialog = QProgressDialog(parent)
    dialog.setWindowTitle("starnav")
    dialog.setLabel(QLabel(text, textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setAutoReset(False)
    if cancellable:
        dialog.canceled.connect(job.cancel)
    else:
        dialog.setCancelButton(None)
    loop, timer = QEventLoop(), QTimer(dialog)

    def tick() -> None:
        dialog.setMaximum(100 if job.share else 0)
        dialog.show()
        dialog.setValue(round(100 * job.share))
        if job.future.done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start(30)
    loop.exec()
    timer.stop()
    dialog.hide()
    dialog.deleteLater()
