"""Today's date and moving it on, above the slider, the events and races."""

import math
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from starnav.model import Change, Place
from starnav.model.calendar import date_text
from starnav.model.events import events_between
from starnav.model.places import title
from starnav.model.timeline import changes_between
from starnav.ui.calendar.events import EventsPage
from starnav.ui.calendar.race import RacePage
from starnav.ui.calendar.slider import TimeSlider
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import boxed, button, column, label, row, scrolling, tip
from starnav.ui.widgets.dates import DATE_TIP, Dated, DateInput
from starnav.voyage.advance import advanced

_MOST_NEWS = 5


def _hours_until(now: float, hour: float) -> float:
    """Never a rounding error short, or an event at that hour would not fall due."""
    hours = hour - now
    return hours if now + hours >= hour else math.nextafter(hours, math.inf)


class CalendarPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._session = session = window.session
        self.today = label(role="heading", wrap=True)
        self.target = DateInput("Move to a date, or +3 d")
        self.target.widget.setAccessibleName("Move the calendar to")
        self.target.widget.setToolTip(tip(f"{DATE_TIP} Enter moves the calendar."))
        self.target.line.returnPressed.connect(self._move_as_typed)
        self.day = button("+1 day", partial(self._move_by, 24))
        self.week = button("+1 week", partial(self._move_by, 7 * 24))
        self.to_event = button("Next event", self._move_to_event)
        self.slider = TimeSlider(window, self._move_to)
        self.events = EventsPage(window)
        self.race = RacePage(session)
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        self.tabs.addTab(scrolling(self.events), "Events")
        self.tabs.addTab(scrolling(self.race), "Race")
        steps = boxed(row(self.day, self.week, self.to_event))
        layout = column(self.today, steps, self.target.widget, self.slider, self.tabs, margin=8)
        layout.setStretchFactor(self.tabs, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.target.line)
        session.changed.connect(self._refresh)
        self._refresh(None)

    def add_event(self, place: Place) -> None:
        self.tabs.setCurrentIndex(0)
        self.events.add(place)

    def _refresh(self, change: Change | None) -> None:
        session = self._session
        settings = session.shown.settings
        self.today.setText(f"Today is {date_text(settings, settings.now, time=True)}")
        if change is None or settings.id in change.ids:
            self.target.show(Dated(settings, None))
        self.to_event.setEnabled(self._next_event() is not None)
        self.tabs.setTabVisible(1, len(session.shown.ships) > 1 and not session.as_players)

    def _next_event(self) -> float | None:
        shown = self._session.shown
        return min(
            (event.at for event in shown.events.values() if event.at > shown.settings.now), default=None
        )

    def _move_to_event(self) -> None:
        if (hour := self._next_event()) is not None:
            self._move_to(hour)

    def _move_as_typed(self) -> None:
        with self._session.reporting():
            if (hour := self.target.value()) is not None:
                self._move_to(hour)

    def _move_by(self, hours: float) -> None:
        self._move_to(self._session.campaign.settings.now + hours)

    def _move_to(self, hour: float) -> None:
        session = self._session
        before = session.campaign.settings.now
        if not session.submit(lambda campaign: advanced(campaign, _hours_until(before, hour))).deltas:
            return
        self.slider.back_to_today()
        shown = session.shown
        news = [event.name or "An event" for event in events_between(shown.events, before, hour)]
        news += [
            f"{title(shown, change.feature)} {'begins' if change.begins else 'ends'}"
            for change in changes_between(shown, before, hour)
        ]
        if len(news) > _MOST_NEWS:
            news[_MOST_NEWS:] = [f"and {len(news) - _MOST_NEWS:,} more"]
        text = f"It is now {date_text(shown.settings, hour, time=True)}."
        session.offer_undo(f"{text} Fell due: {'; '.join(news)}." if news else text)
