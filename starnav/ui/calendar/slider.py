"""Sliding along the calendar. It changes what the GM's map draws, and nothing else."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSlider, QWidget

from starnav.model import Campaign, Change, Plan
from starnav.model.calendar import date_text, from_today
from starnav.ui.calendar.preview import dates_covered, map_on
from starnav.ui.core import theme
from starnav.ui.map.banner import paint_banner
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import boxed, button, column, label, row

_MOST_STEPS = 1_000_000
_HINT = "Slide to see the map on another date."


class TimeSlider(QWidget):
    """The slider counts steps from today, so 0 is no preview."""

    def __init__(self, window: MainWindow, move_to: Callable[[float], None]) -> None:
        super().__init__()
        self._session = window.session
        self._canvas = window.canvas
        self._step_hours = 1
        self.hour: float | None = None  # the one on show
        self.bar = QSlider(Qt.Orientation.Horizontal)
        self.bar.setAccessibleName("Date to preview")
        self.bar.valueChanged.connect(self._slid)
        self.caption = label(_HINT, "muted", wrap=True)
        self.back = button("Back to today", self.back_to_today)
        self.keep = button("Make it today", lambda: None if self.hour is None else move_to(self.hour))
        self._buttons = boxed(row(self.back, self.keep))
        self.setLayout(column(self.bar, self.caption, self._buttons))
        self._canvas.overlays.append(self._paint_frame)
        self._session.changed.connect(self._changed)
        self._session.plan_changed.connect(self._fit)
        window.panels["calendar"].visibilityChanged.connect(self.back_to_today)
        self._today = self._session.shown.settings.now
        self._fit()
        self._look_at(None)

    def back_to_today(self) -> None:
        self.bar.setValue(0)

    @property
    def _plan(self) -> Plan | None:
        return None if self._session.as_players else self._canvas.steady.plan

    def _changed(self, change: Change | None) -> None:
        today = self._session.shown.settings.now
        if change is None or today != self._today:
            self._today = today
            self.back_to_today()
        self._fit()

    def _fit(self) -> None:
        first, last = dates_covered(self._session.shown, self._plan)
        if self.hour is not None:
            first, last = min(first, self.hour), max(last, self.hour)
        self._step_hours = math.ceil((last - first + 1) / _MOST_STEPS)
        with QSignalBlocker(self.bar):
            self.bar.setRange(math.floor(self._steps(first)), math.ceil(self._steps(last)))
            self.bar.setValue(0 if self.hour is None else round(self._steps(self.hour)) or 1)
        self.bar.setSingleStep(max(24 // self._step_hours, 1))
        self.bar.setPageStep(7 * self.bar.singleStep())

    def _steps(self, hour: float) -> float:
        return (hour - self._today) / self._step_hours

    def _slid(self, steps: int) -> None:
        self._look_at(self._today + steps * self._step_hours if steps else None)

    def _look_at(self, hour: float | None) -> None:
        self.hour = hour
        self._canvas.set_lens(None if hour is None else self._lens)
        self._buttons.setEnabled(hour is not None)
        self.caption.setText(_HINT if hour is None else self._date(hour))

    def _lens(self, shown: Campaign) -> Campaign:
        if self.hour is None or (self._session.as_players and self.hour > shown.settings.now):
            return shown  # players know nothing of the map's future
        return map_on(shown, self.hour, self._plan)

    def _date(self, hour: float) -> str:
        settings = self._session.shown.settings
        return f"{date_text(settings, hour, time=True)}, {from_today(settings, hour)}"

    def _paint_frame(self, painter: QPainter) -> None:
        if self.hour is not None:
            text, line = f"PREVIEW · {self._date(self.hour)}", int(self._session.as_players)
            paint_banner(painter, self._canvas.rect(), text, theme.WARNING, dashed=True, line=line)
