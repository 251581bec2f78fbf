"""Passing messages, laid over the foot of the map."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from starnav.model import Change
from starnav.ui.core import theme
from starnav.ui.core.session import Notice, Session
from starnav.ui.widgets.basic import button, icon_button, label, row


class Toast(QFrame):
    def __init__(self, session: Session, over: QWidget) -> None:
        super().__init__(over)
        self._session, self._over = session, over
        self.text = label(wrap=True)
        self._offers = row()
        layout = row(self.text, self._offers, icon_button("close", "Dismiss", self.hide), margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()
        over.installEventFilter(self)
        session.noticed.connect(self._show)
        session.opened.connect(self.hide)
        session.changed.connect(self._changed)

    def _changed(self, change: Change | None) -> None:
        if change is None and self._session.as_players:
            self.hide()  # it may name a secret

    def _show(self, notice: Notice) -> None:
        self.text.setText(notice.text)
        while item := self._offers.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for text, run in notice.offers.items():
            offer = button(text, partial(self._take, run))
            self._offers.addWidget(offer)
            offer.show()
        edge = theme.DANGER if notice.error else theme.ACCENT
        self.setStyleSheet(
            f"Toast {{ background: {theme.RAISED}; border: 1px solid {edge}; border-radius: 6px }}"
        )
        self._place()
        self.show()
        self.raise_()
        self._timer.start(20_000 if notice.error or notice.offers else 5_000)

    def _take(self, run: Callable[[], object]) -> None:
        self.hide()
        with self._session.reporting():
            run()

    def _place(self) -> None:
        wanted = self.fontMetrics().horizontalAdvance(self.text.text()) + self._offers.sizeHint().width() + 70
        width = min(wanted, 720, self._over.width() - 24)
        height = self.heightForWidth(width)
        self.setGeometry((self._over.width() - width) // 2, self._over.height() - height - 48, width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
