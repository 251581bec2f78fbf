"""A progress bar for a background job."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from starnav.ui.core import jobs

_TICK_MS = 100


class JobBar(QProgressBar):
    """It shows from its first tick until the job ends, so quick work does not make it flash."""

    def __init__(self, job: jobs.Latest) -> None:
        super().__init__(textVisible=False)
        self._job, self._ticker = job, QTimer(self, interval=_TICK_MS)
        self.setFixedWidth(160)
        self.hide()
        self._ticker.timeout.connect(self._tick)
        job.busy_changed.connect(self._follow)

    def _tick(self) -> None:
        self.setValue(round(100 * self._job.share))
        self.show()

    def _follow(self, busy: bool) -> None:
        if busy:
            self._ticker.start()
        else:
            self._ticker.stop()
            self.hide()
