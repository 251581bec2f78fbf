"""Work off the window's thread."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget

from starnav.errors import Cancelled, StarnavError
from starnav.progress import Progress

T = TypeVar("T")

_running: set["_Job"] = set()
_LONGEST_PAUSE = 0.5  # seconds; by then the window may be waiting in a dialog
_turns: list[tuple[threading.Event, float]] = []  # the window's: each with when jobs stop waiting for it


@contextmanager
def foreground() -> Iterator[None]:
    """Have background jobs pause when they next report progress: all threads share one interpreter."""
    _turns.append((over := threading.Event(), time.monotonic() + _LONGEST_PAUSE))
    try:
        yield
    finally:
        _turns.pop()
        over.set()


class _Job(threading.Thread):
    def __init__(self, work: Callable[[Progress], Any], finished: Callable[["_Job"], None] | None) -> None:
        """With no `finished`, the window itself is waiting for it."""
        super().__init__()
        self.work, self.finished = work, finished
        self.future: Future[Any] = Future()
        self.share = 0.0
        self.cancelled = False
        _running.add(self)

    def progress(self, done: float) -> None:
        for over, deadline in _turns[:1] if self.finished else ():
            over.wait(deadline - time.monotonic())
        if self.cancelled:
            raise Cancelled
        self.share = done

    def run(self) -> None:
        try:
            self.progress(0.0)
            self.future.set_result(self.work(self.progress))
        except BaseException as error:
            self.future.set_exception(error)
        with suppress(RuntimeError):  # whoever asked has been closed
            if self.finished:
                self.finished(self)
        _running.discard(self)


def stop_all() -> None:
    """Cancel every job and wait for it, as the program ends."""
    for job in list(_running):
        job.cancelled = True
        if job.is_alive():
            job.join()


class Latest(QObject):
    """Runs one job at a time in the background. A newer request cancels the last and drops its answer."""

    busy_changed = Signal(bool)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: _Job | None = None
        self._wanted: tuple[_Job, Callable[[Any], object], Callable[[StarnavError], object] | None] | None = (
            None
        )
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    @property
    def share(self) -> float:
        return self._wanted[0].share if self._wanted else 1.0

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[StarnavError], object] | None = None,
    ) -> None:
        """`work` must not touch widgets. `done` and `failed` run on the window's thread."""
        self._drop()
        self._wanted = _Job(work, self._finished.emit), done, failed
        if not self._job:
            self._launch()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        self._drop()
        self.busy_changed.emit(False)

    def _drop(self) -> None:
        if self._wanted:
            self._wanted[0].cancelled = True
            if self._wanted[0] is not self._job:
                _running.discard(self._wanted[0])
        self._wanted = None

    def _launch(self) -> None:
        self._job = self._wanted[0] if self._wanted else None
        if self._job:
            self._job.start()

    @foreground()
    def _deliver(self, job: _Job) -> None:
        if not self._wanted or self._wanted[0] is not job:
            self._launch()
            return
        _, done, failed = self._wanted
        self._job = self._wanted = None
        error = job.future.exception()
        if isinstance(error, StarnavError) and failed:
            failed(error)
        elif not job.cancelled:
            done(job.future.result())
        self.busy_changed.emit(self.busy)


def wait(parent: QWidget | None, text: str, work: Callable[[Progress], T], *, cancellable: bool = True) -> T:
    """Run `work` behind a progress dialog while the window keeps painting. Raises what it raises."""
    job = _Job(work, None)
    job.start()
    # Quick work ends before a dialog is worth showing. Until then input waits, so nothing is edited under it.
    patience = time.monotonic() + 0.4
    job.join(0.05)
    while job.is_alive() and time.monotonic() < patience:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        job.join(0.02)
    if job.is_alive():
        dialog = QProgressDialog(parent)
        dialog.setWindowTitle("starnav")
        dialog.setLabel(QLabel(text, textFormat=Qt.TextFormat.PlainText))
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setAutoReset(False)
        if cancellable:
            dialog.canceled.connect(lambda: setattr(job, "cancelled", True))
        else:
            dialog.setCancelButton(None)
        loop, timer = QEventLoop(), QTimer(dialog)

        def tick() -> None:
            dialog.setMaximum(100 if job.share else 0)
            dialog.show()
            dialog.setValue(round(100 * job.share))
            if not job.is_alive():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start(30)
        loop.exec()
        timer.stop()
        dialog.hide()
        dialog.deleteLater()
    return job.future.result()
