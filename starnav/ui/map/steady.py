from PySide6.QtCore import QObject, QTimer, Signal

from starnav.model import Change, Plan
from starnav.ui.core.session import Session


class SteadyPlan(QObject):
    """The session's plan, but for the moment after each edit when it has none. The route would blink."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.plan: Plan | None = session.plan
        self._patience = QTimer(self, singleShot=True, interval=250)
        self._patience.timeout.connect(self._take)
        session.plan_changed.connect(self._heard)
        session.changed.connect(self._edited)

    def _heard(self) -> None:
        if self._session.plan or len(self._session.trip.stops) < 2:
            self._take()
        elif not self._patience.isActive():
            self._patience.start()

    def _edited(self, change: Change | None) -> None:
        if change is None:
            self.plan = self._session.plan

    def _take(self) -> None:
        self._patience.stop()
        self.plan = self._session.plan
        self.changed.emit()
