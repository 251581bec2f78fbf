"""A second window, for a TV or a screen share. All that it shows comes from `session.known`."""

import textwrap
from collections.abc import Callable
from itertools import chain
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QContextMenuEvent,
    QKeyEvent,
    QResizeEvent,
    QScreen,
    QShowEvent,
)
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy, QWidget

from starnav.model import Campaign, Change, Route
from starnav.model.calendar import date_text
from starnav.model.entries import home_of
from starnav.model.secrecy import screens
from starnav.pages.encounters import latest_text
from starnav.render.text import font
from starnav.routing.report.ballot import Option
from starnav.ui.map.picking import stars_at
from starnav.ui.players.map import PlayersMap
from starnav.ui.players.side import Side
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import column, label, preferences, put_text, row
from starnav.voyage import captions

_GEOMETRY = "view/player_geometry"
_SIDE = 330  # pixels wide, before magnifying


def _outlook(option: Option) -> str:
    """The line above it has the number of legs."""
    return "  ·  ".join(filter(None, [f"Arrives {option.arrives}", *option.figures[1:], option.fuel]))


class PlayerWindow(QWidget):
    closed = Signal()

    def __init__(self, main: MainWindow, follow: QAction, list_screens: Callable[[QMenu], None]) -> None:
        # No parent, or the desktop would keep it over the GM's window and minimise it along with that.
        super().__init__()
        self._main, self._session = main, main.session
        self._follow_action, self._list_screens, self._follows = follow, list_screens, False
        self.map = PlayersMap()
        self.battle: Any = None  # built for the first battle
        self.title, self.date = label(role="heading"), label()
        self.ship, self.route, self.event_line = label(), label(), label(role="muted", wrap=True)
        self.deadline, self.coming = label(role="heading", wrap=True), label(wrap=True)
        self.deadline.hide()
        self.condition = label(wrap=True)
        # In place of a lone card, which would take a whole column from the map.
        self.outlook, self.caution = label(wrap=True), label(role="warning", wrap=True)
        for text in (self.title, self.ship, self.route, self.event_line, self.deadline, self.coming):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for text in (self.route, self.outlook, self.caution):
            text.setAlignment(Qt.AlignmentFlag.AlignRight)
        top, journey = row(self.title, self.date), row(self.ship, self.route)
        state = row(self.condition, self.outlook)
        for line, stretches in ((top, (1, 0)), (journey, (2, 3)), (state, (1, 3))):
            for at, stretch in enumerate(stretches):
                line.setStretch(at, stretch)
        foot = column(journey, state, self.caution, self.deadline, self.event_line, self.coming)
        for bar in (top, foot):
            bar.setContentsMargins(18, 8, 18, 8)
        self.side = Side()
        self.side.options.chosen.connect(self._take)
        self.side.turned.connect(self._show_side)
        self.map.picked.connect(self.side.read)
        self.side.hide()
        self._middle = row(self.map, self.side)
        self._middle.setSpacing(0)
        self._layout = column(top, self._middle, foot)
        self._layout.setSpacing(0)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self.setWindowTitle("Players – starnav")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, on=False)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.resize(960, 600)
        if preferences().contains(_GEOMETRY):
            self.restoreGeometry(preferences().value(_GEOMETRY))
        self._session.opened.connect(self._opened)
        self._session.changed.connect(self._changed)
        self._session.ballot_changed.connect(self._show_ballot)
        main.canvas.view_changed.connect(self._frame)
        main.canvas.look_changed.connect(self._frame)
        main.installEventFilter(self)
        main.destroyed.connect(self.deleteLater)

    def follow(self, on: bool) -> None:
        self._follows = on
        self._frame()

    def fill(self, screen: QScreen | None) -> None:
        """Take up the whole of a screen, or with None go back to being a window."""
        self.showNormal()
        if screen:
            self.setScreen(screen)
            self.move(screen.geometry().topLeft())
            self.showFullScreen()

    def _take(self, route: Route) -> None:
        self._session.turn_to(captions.crew_ship(self._session.known))
        self._session.route_requested.emit(route)

    def _opened(self) -> None:
        self.map.fitted = True
        self.side.read("")

    def _changed(self, change: Change | None) -> None:
        if not self.isVisible():
            return
        known = self._session.known
        self.map.show_campaign(known, change)
        self.side.show_campaign(known)
        self.title.setText(known.settings.name)
        self.date.setText(date_text(known.settings, known.settings.now, time=True))
        self.ship.setText(captions.ship_text(known))
        self.route.setText(captions.route_text(known, self.map.scene.route))
        put_text(self.condition, captions.condition_text(known))
        put_text(self.event_line, textwrap.shorten(latest_text(known), 300, placeholder="…"))
        put_text(self.coming, captions.events_text(known))
        if self.map.fitted:
            self.map.fit()
        self._show_battle(known)

    def _show_battle(self, known: Campaign) -> None:
        """While a battle is on, its table takes the map's place."""
        if known.battles and not self.battle:
            from starnav.ui.map.battle_picture import PlayersBattle

            self.battle = PlayersBattle(self)
            self._middle.insertWidget(0, self.battle, 1)
        if self.battle:
            on = self.battle.show_battle(known)
            self.battle.setVisible(on)
            self.map.setVisible(not on)
        self._show_side()

    def _show_ballot(self) -> None:
        ballot, standing = self._session.ballot, self._session.standing
        route = ballot.route if ballot else None
        self.map.change(route=route, letters=ballot.letters if ballot else ())
        self.route.setText(captions.route_text(self._session.known, route))
        put_text(self.deadline, standing.text if standing else ballot.due if ballot else "")
        lone = ballot.options[0] if ballot and not ballot.letters and route and route.legs else None
        put_text(self.outlook, _outlook(lone) if lone else "")
        put_text(self.caution, lone.caution if lone else "")
        self.side.show_ballot(ballot)
        self._show_side()

    def _show_side(self) -> None:
        self.side.setVisible(not self.side.is_empty and not self.map.isHidden())
        read = frozenset({home_of(self._session.known.entries, self.side.page_id)} - {""})
        if read != self.map.scene.selection:
            self.map.change(selection=read)

    def _frame(self) -> None:
        canvas, own = self._main.canvas, self.map
        if not self.isVisible():
            return
        if (own.chart_style, own.layers) != (canvas.chart_style, canvas.layers):
            own.change(style=canvas.chart_style, layers=canvas.layers)
        if not self._follows:
            return
        own.sight = canvas.sight
        if canvas.fitted:
            # The GM's frame was worked out from the true map, and its margins would point to the secrets.
            own.fit()
        elif not (canvas.jumped and self._may_point_to_secret()):
            grow = min(own.width() / canvas.width(), own.height() / canvas.height())
            own.set_view(canvas.view._replace(scale=canvas.view.scale * grow))

    def _may_point_to_secret(self) -> bool:
        session, canvas = self._session, self._main.canvas
        middle = stars_at(canvas.scene, canvas.view.x, canvas.view.y, canvas.view.scale)
        targets = chain(session.selection, (star.id for star in middle))
        # A lone route on their map need not be the GM's.
        shown = bool(session.ballot and any(option.chosen for option in session.ballot.options))
        return screens.jump_may_point_to_secret(
            session.campaign, session.known, targets, session.plan, route_shown=shown
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._session.set_watching(self, on=True)
        self._changed(None)
        self._show_ballot()
        self._frame()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Text grows with the window, since a large one is read from across the room.
        self.map.magnify = min(max(round(4 * self.height() / 720) / 4, 1), 3)
        self.side.setFixedWidth(min(round(_SIDE * self.map.magnify), self.width() // 2))
        self.side.magnify(self.map.magnify)
        for text in self.findChildren(QLabel, options=Qt.FindChildOption.FindDirectChildrenOnly):
            text.setFont(font(round((18 if text in (self.title, self.date) else 14) * self.map.magnify)))
        self._frame()

    def _toggle_full_screen(self) -> None:
        self.fill(None if self.isFullScreen() else self.screen())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        toggles = event.key() in (Qt.Key.Key_F11, Qt.Key.Key_F)  # macOS keeps F11 for itself
        if event.key() == Qt.Key.Key_Escape and self.side.page_id:
            self.side.read("")
        elif toggles or (event.key() == Qt.Key.Key_Escape and self.isFullScreen()):
            self._toggle_full_screen()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._list_screens(menu)
        menu.addSeparator()
        menu.addAction(self._follow_action)
        menu.addAction("Show the whole map", lambda: self.map.fit())
        menu.popup(event.globalPos())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # closed, rather than minimised
            self.close()
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            preferences().setValue(_GEOMETRY, self.saveGeometry())
        self._session.set_watching(self, on=False)
        self.closed.emit()
