"""Keeping Python itself from holding up the window."""

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

_SWITCH_SECONDS = 0.0002
_INTERVAL_MS = 500
_WORTH_A_PASS = 2000  # new objects
_LONG_PASS = 0.010  # seconds


def favour_window(owner: QObject) -> None:
    # A frame calls into Python hundreds of times, and each call waits this long for a busy background job.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Left alone, Python collects garbage in whichever thread is allocating, where freeing a widget
    # crashes Qt. It also scans every library and the whole map each time, which drops frames.
    gc.disable()
    gc.freeze()
    timer = QTimer(owner, interval=_INTERVAL_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    if gc.get_count()[0] > _WORTH_A_PASS:
        start = time.thread_time()
        gc.collect()
        if time.thread_time() - start > _LONG_PASS:
            gc.freeze()  # so much has survived that it must be a library or a map; counting still frees it
