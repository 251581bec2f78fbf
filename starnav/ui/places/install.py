"""The Page panel, and what opens it."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from starnav.model import Campaign, Change, Region, Star
from starnav.model.editing.features import named
from starnav.model.voyage import LogEntry, Voyage
from starnav.progress import Progress
from starnav.ui.core import jobs
from starnav.ui.map.tool import Pointer
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import LEFT, MainWindow
from starnav.ui.widgets.basic import literal

if TYPE_CHECKING:
    from starnav.ui.places.panel import PagePanel

_PAUSE_MS = 1000  # the route's own options and forecast come first
_STORY_MS = 80  # and so does the story of a long voyage
_LONG_VOYAGE = 20  # records


def _build(window: MainWindow) -> QWidget:
    from starnav.ui.places.panel import PagePanel

    return PagePanel(window)


def _read(window: MainWindow, key: str) -> None:
    cast("PagePanel", window.show_panel("page")).read(key)


def _offer_page(window: MainWindow, menu: QMenu, pointer: Pointer) -> None:
    places = [each for each in window.canvas.features_at(pointer) if isinstance(each, Star | Region)]
    for place in places[:1]:
        text = literal(f"Read about {named(window.session.shown, [place])}")
        menu.addAction(text, partial(_read, window, place.id))


def _follow(window: MainWindow, change: Change | None) -> None:
    if change and change.touches(Voyage) and change.touches(LogEntry):
        greet = partial(_greet, window, change)
        QTimer.singleShot(_STORY_MS, window, greet) if len(change.deltas) > _LONG_VOYAGE else greet()


def _greet(window: MainWindow, change: Change) -> None:
    """Open the page of the last star with anything to say that a change has brought the crew to.

    It takes neither the focus nor the selection, so the dice go on and the players' screens do not follow.
    """
    session = window.session
    if session.as_players or not window.commands["page_on_arrival"].isChecked():
        return
    from starnav.pages.arrivals import arrivals, arrives_at

    campaign = session.campaign
    new = {key for key, old, _ in change.deltas if not (isinstance(old, LogEntry) and arrives_at(old))}
    for _, _, voyage in change.deltas:
        if isinstance(voyage, Voyage) and (ship := campaign.ships.get(voyage.ship)) and ship.crew:
            news = [each for each in arrivals(campaign, ship.id, voyage.id) if each.has_news]
            if news and news[-1].entry.id in new:
                panel = window.panels["page"]
                cast("PagePanel", panel.content).arrive(voyage, news[-1].star.id)
                window.show_panel("page")


def _prepare(campaign: Campaign, progress: Progress) -> None:
    from starnav.pages.preparing import prepare

    prepare(campaign, progress)


def _expect_arrivals(window: MainWindow) -> None:
    """A route may soon be rolled, and the page at its end should not hold up the dice."""
    session, job = window.session, jobs.Latest(window)

    def get_ready() -> None:
        if session.plan and session.campaign.entries and window.commands["page_on_arrival"].isChecked():
            job.start(partial(_prepare, session.campaign), lambda _: None)

    pause = QTimer(window, singleShot=True, interval=_PAUSE_MS)
    pause.timeout.connect(get_ready)
    session.plan_changed.connect(pause.start)


def install(window: MainWindow) -> None:
    window.add_panel("page", "Page", "text-box-outline", partial(_build, window), LEFT, "Ctrl+6")
    switch = Command("page_on_arrival", "Show the page on arrival", "Voyage", lambda on: None, group=10)
    window.add_switch(switch, default=True)
    window.context_menus.append(partial(_offer_page, window))
    window.session.page_requested.connect(partial(_read, window))
    window.session.changed.connect(partial(_follow, window))
    _expect_arrivals(window)
