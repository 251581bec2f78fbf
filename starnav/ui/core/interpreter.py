"""Keeping Python itself from holding up the window."""

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QCursor

from starnav.ui.core import jobs

_SWITCH_SECONDS = 0.0002
_TICK_MS = 500
_WORTH_A_PASS = 2000  # new objects
_LONG_WORK = 0.05  # seconds of other threads' time; what they build is as slow to look through
_QUIET_TICKS = 10  # before a full pass, which takes long enough to drop frames


def _age_everything() -> None:
    """Move all that is young to the oldest generation, without the cost of a pass."""
    gc.freeze()
    gc.unfreeze()


def _others_time() -> float:
    return time.process_time() - time.thread_time()


class Collector(QObject):
    """Collects garbage on the window's thread: the young often, and all of it when the GM is idle.

    Left alone, Python collects in whichever thread is allocating, where freeing a widget crashes Qt.
    """

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        gc.disable()
        _age_everything()
        self._quiet = 0  # ticks in a row with no work and no movement
        self._owes_full_pass = True
        self._pointer = QCursor.pos()
        self._others_time = _others_time()
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self.tick)
        self._timer.start()

    def tick(self) -> None:
        before, self._pointer = self._pointer, QCursor.pos()
        idle = before == self._pointer and not jobs.any_running()
        self._quiet = self._quiet + 1 if idle else 0
        spent, self._others_time = self._others_time, _others_time()
        if self._others_time - spent > _LONG_WORK:
            _age_everything()
            self._quiet, self._owes_full_pass = 0, True
        elif gc.get_count()[0] > _WORTH_A_PASS:
            gc.collect(1)
            self._quiet, self._owes_full_pass = 0, True
        elif self._owes_full_pass and self._quiet >= _QUIET_TICKS:
            gc.collect()
            self._owes_full_pass = False


def favour_window(owner: QObject) -> None:
    # A frame calls into Python hundreds of times, and each call waits this long for a busy background job.
    sys.setswitchinterval(_SWITCH_SECONDS)
    Collector(owner)
