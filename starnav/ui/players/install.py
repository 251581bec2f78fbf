"""See as players, and the commands of the player window."""

from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QPainter, QScreen
from PySide6.QtWidgets import QMenu

from starnav.model import Change, player_view
from starnav.ui.core import jobs, theme
from starnav.ui.map.banner import paint_banner
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import literal

if TYPE_CHECKING:
    from starnav.ui.players.ballots import Ballots
    from starnav.ui.players.window import PlayerWindow


def _prepare_players_view(window: MainWindow) -> None:
    """The first one of a large map is slow. Later ones reuse its work."""
    campaign = window.session.campaign
    jobs.wait(window, "Working out what the crew knows…", lambda _: player_view(campaign), cancellable=False)


def _install_players_eyes(window: MainWindow) -> None:
    canvas, session = window.canvas, window.session

    def switch(on: bool) -> None:
        if on:
            _prepare_players_view(window)
        session.see_as_players(on)

    command = Command(
        "as_players",
        "See as players",
        "View",
        switch,
        "Ctrl+Shift+P",
        "account-eye-outline",
        30,
        toolbar=True,
    )
    # Remembered, because a window that was left on the big screen may well open there.
    action = window.add_switch(command, default=False)
    session.changed.connect(lambda: action.setChecked(session.as_players))

    def frame(painter: QPainter) -> None:
        if session.as_players:
            paint_banner(painter, canvas.rect(), "PLAYERS’ VIEW", theme.GOOD)

    canvas.overlays.append(frame)


class _PlayerScreen:
    """The player window's commands. The window itself is built when it is first wanted."""

    def __init__(self, window: MainWindow) -> None:
        self._main = window
        self.window: PlayerWindow | None = None
        self._follows = True
        self._action = window.add_command(
            Command(
                "player_window",
                "Player window",
                "View",
                self.show,
                "F12",
                "television",
                30,
                toolbar=True,
                checkable=True,
            )
        )
        follow = Command("player_follow", "Player window follows this map", "View", self._follow, group=30)
        self._follow_action = window.add_switch(follow, default=True)
        window.add_list_menu("View/Player window full screen", self._list_screens, 30)

    def show(self, on: bool) -> None:
        if on:
            _prepare_players_view(self._main)
        if on and not self.window:
            from starnav.ui.players.window import PlayerWindow

            self.window = PlayerWindow(self._main, self._follow_action, self._list_screens)
            self.window.follow(self._follows)
            self.window.closed.connect(lambda: self._action.setChecked(False))
        self._action.setChecked(on)
        if self.window:
            self.window.show() if on else self.window.close()

    def _follow(self, on: bool) -> None:
        self._follows = on
        if self.window:
            self.window.follow(on)

    def _fill(self, screen: QScreen | None) -> None:
        self.show(on=True)
        assert self.window
        self.window.fill(screen)

    def _list_screens(self, menu: QMenu) -> None:
        menu.clear()
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            text = f"On screen {number}: {screen.name()} ({screen.size().width()}×{screen.size().height()})"
            menu.addAction(literal(text), partial(self._fill, screen))
        menu.addAction("Back in a window", partial(self._fill, None))


def _install_ballots(window: MainWindow) -> None:
    session = window.session

    @cache
    def ballots() -> "Ballots":
        """Made for the first audience, since it loads the forecasts."""
        from starnav.ui.players.ballots import Ballots

        return Ballots(window)

    def refresh(change: Change | None) -> None:
        if session.audience or ballots.cache_info().currsize:
            ballots().refresh(change)

    # Connected before any screen is, so that none of them shows a ballot that an edit has made a secret.
    session.changed.connect(refresh)
    session.audience_changed.connect(lambda: refresh(Change("", ())))


def install(window: MainWindow) -> None:
    _install_ballots(window)
    _install_players_eyes(window)
    _PlayerScreen(window)
