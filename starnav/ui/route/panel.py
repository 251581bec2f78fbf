"""The Route panel: where to, the cards, the legs, Roll and Export."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QItemSelectionModel, QPoint, Qt, QTimer
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QGridLayout,
    QMenu,
    QProgressBar,
    QTabWidget,
    QToolButton,
    QWidget,
)

from starnav.model import Place, Trip
from starnav.model.words import distance, duration
from starnav.routing.report import behind, compare, costs
from starnav.routing.trip import ship_trips, trip_edits
from starnav.rules import Rules
from starnav.rules.traits import capital, jumps, traits
from starnav.ui.core import jobs, theme
from starnav.ui.route import menus
from starnav.ui.route.cards import Cards
from starnav.ui.route.legs import LegTable
from starnav.ui.route.limits_tab import LimitsTab, limit_count
from starnav.ui.route.navigator import Problem
from starnav.ui.route.odds_tabs import ForecastTab, OptionsTab
from starnav.ui.route.search import SearchField
from starnav.ui.route.ship_row import BookName, DrivePicker, ShipPicker, ShipRow, WhatIf
from starnav.ui.route.state import RouteState
from starnav.ui.route.stops_tab import StopsTab
from starnav.ui.widgets.basic import boxed, button, column, icon_button, label, literal, row, scrolling, tip

_MANY_LEGS = 100  # a longer route is slow to list, so behind another tab that waits
_GRACE_MS = 200  # a replan that ends sooner does not make the panel blink
_TICK_MS = 100
_MOST_OFFERS = 4
_STYLE = f"""
Message {{ background: {theme.BASE}; border: 1px solid {theme.BORDER}; border-radius: 6px }}
QTabWidget::pane {{ border: 1px solid {theme.BORDER}; top: -1px }}
QTabBar::tab {{ color: {theme.MUTED}; padding: 4px 8px; border-bottom: 2px solid transparent }}
QTabBar::tab:hover, QTabBar::tab:selected {{ color: {theme.TEXT} }}
QTabBar::tab:selected {{ border-color: {theme.ACCENT} }}
QToolButton::menu-indicator {{ image: none }}
"""


class Message(QFrame):
    """What stands in place of the cards when there is no route."""

    def __init__(self, job: jobs.Latest) -> None:
        super().__init__()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedHeight(6)
        self._ticker = QTimer(self, interval=_TICK_MS)
        self._ticker.timeout.connect(lambda: self.bar.setValue(round(100 * job.share)))
        self.heading, self.text = label(role="heading"), label(wrap=True)
        self.offers = [button("", partial(self._take, number)) for number in range(_MOST_OFFERS)]
        self._runs: list[Callable[[], object]] = []
        lines = row(*self.offers[:2], None), row(*self.offers[2:], None)
        self.setLayout(column(None, self.heading, self.bar, self.text, *lines, None, margin=12))

    def _take(self, number: int) -> None:
        self._runs[number]()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._ticker.stop()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.bar.isVisibleTo(self):
            self._ticker.start()

    def say(self, problem: Problem, *, working: bool = False) -> None:
        self.heading.setText(problem.heading)
        self.bar.setVisible(working)
        self.bar.setValue(0)
        if working:
            self._ticker.start()
        else:
            self._ticker.stop()
        self.text.setText(problem.text)
        texts, self._runs = list(problem.offers), list(problem.offers.values())
        for number, offer in enumerate(self.offers):
            offer.setText(literal(texts[number]) if number < len(texts) else "")
            offer.setVisible(number < len(texts))


class RoutePanel(QWidget):
    def __init__(self, state: RouteState) -> None:
        super().__init__()
        self.state, self._session, self._navigator = state, state.session, state.navigator
        self.setStyleSheet(_STYLE)
        self.ship = ShipRow(state.session)
        self.drive, self.what_if = DrivePicker(state.navigator), WhatIf(state.navigator)
        self.cards = Cards(state.navigator, state.details)
        self.message = Message(state.navigator.job)
        self.message.setMinimumHeight(self.cards.sizeHint().height())
        self.warning, self.secrets = label(role="warning", wrap=True), label(role="secret", wrap=True)
        stats = row(self.drive, self.ship)
        stats.setStretch(1, 1)
        question = self._ends(), stats, self.what_if
        answer = self.cards, self.message, self._tabs(), self.warning, self.secrets
        layout = column(*question, *answer, self._buttons(), margin=8)
        layout.setStretchFactor(self.tabs, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.end)
        self.setTabOrder(self.start, self.end)
        self._dock = state.window.panels["route"]
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._show_no_plan)
        for signal in (
            state.navigator.changed,
            state.details.changed,
            state.chokes.changed,
            self.tabs.currentChanged,
            self._dock.visibilityChanged,
        ):
            signal.connect(self.refresh)
        state.legs_changed.connect(self._show_selection)
        # What was on show may be a secret now, or belong to another campaign, so there is no grace for it.
        self._session.changed.connect(
            lambda change: None if change or self._session.plan else self._show_no_plan()
        )
        self._show_no_plan()
        self.refresh()

    def _ends(self) -> QGridLayout:
        self.start = SearchField(self._session, "Click a star, or type a name")
        self.end = SearchField(self._session, "Click a star, or type a name")
        self.start.picked.connect(partial(self._pick, trip_edits.with_start))
        self.end.picked.connect(partial(self._pick, trip_edits.with_end))
        self.end.emptied.connect(self.state.clear)
        self.from_ship = icon_button("rocket-outline", "Start at the ship", self._start_at_ship)
        self.swap = icon_button("swap-vertical", "Reverse the trip", self.state.reverse)
        grid = QGridLayout()
        grid.setSpacing(4)
        self.ship_name = ShipPicker(self._session)
        grid.addWidget(label("Ship", "muted"), 0, 0)
        self.book_name = BookName(self._session)
        ship_line = row(self.ship_name, self.book_name)
        ship_line.setStretch(0, 1)
        grid.addLayout(ship_line, 0, 1, 1, 2)
        for line, (name, field, tool) in enumerate(
            (("From", self.start, self.from_ship), ("To", self.end, self.swap)), 1
        ):
            field.setAccessibleName(name)
            for place, widget in enumerate((label(name, "muted"), field, tool)):
                grid.addWidget(widget, line, place)
        return grid

    def _tabs(self) -> QTabWidget:
        self.legs, self.totals = LegTable(), label(role="muted")
        self.legs.itemSelectionChanged.connect(lambda: self.state.select_legs(self.legs.chosen))
        self.legs.customContextMenuRequested.connect(self._leg_menu)
        self.totals.setMinimumWidth(1)
        self.space = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.space.setText("Space ▾")
        self.space.setToolTip("Fix the space of the selected legs")
        self.space.setMenu(spaces := QMenu(self.space))
        spaces.aboutToShow.connect(lambda: menus.add_spaces(spaces, self.state, self.state.legs))
        self.chokes = QToolButton()
        self.chokes.setDefaultAction(self.state.window.commands["choke_points"])
        self.cost = label(role="muted", wrap=True)
        self.cost.setContentsMargins(8, 0, 4, 3)
        foot = row(self.totals, self.space, self.chokes)
        foot.setContentsMargins(8, 1, 2, 0)
        foot.setStretch(0, 1)
        self.flown = label(role="muted", wrap=True)
        self.flown.setContentsMargins(8, 3, 4, 3)
        page = column(self.flown, self.legs, foot, self.cost)
        page.setSpacing(0)
        page.setStretchFactor(self.legs, 1)
        self.options, self.forecast = OptionsTab(self.state), ForecastTab(self.state)
        self.stops, self.limits = StopsTab(self.state), LimitsTab(self.state)
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.setMinimumHeight(130)
        self._answers = [boxed(page), self.options, self.forecast]
        names = "Legs", "Options", "Forecast", "Stops", "Limits"
        for name, tab in zip(names, [*self._answers, self.stops, self.limits], strict=True):
            self.tabs.addTab(scrolling(tab), name)
        return self.tabs

    def _buttons(self) -> QBoxLayout:
        commands = self.state.window.commands
        self.roll = button("Roll", self.state.roll, "dice-d20", primary=True)
        self._roll_icons = {True: self.roll.icon(), False: QIcon()}  # by whether the book has dice
        self.export = button("Export", lambda: commands["export_itinerary"].trigger())
        self.true_map = QCheckBox("True map")
        self.true_map.setToolTip("Plan with the secrets. Off: on what the crew knows.")
        self.true_map.clicked.connect(self._navigator.use_true_map)
        self.saved = QToolButton()
        self.saved.setDefaultAction(commands["saved_routes"])
        self.tabs.setCornerWidget(self.saved)
        rolling: list[QWidget] = [self.roll]
        self.own_dice: QCheckBox | None = None
        if action := commands.get("throw_by_throw"):
            rolling.append(own_dice := QCheckBox("My dice"))
            self.own_dice = own_dice
            own_dice.setChecked(action.isChecked())
            own_dice.setToolTip("Roll stops at each throw, for you to type a real die or pick the result")
            own_dice.clicked.connect(action.trigger)
            action.toggled.connect(own_dice.setChecked)
        return row(*rolling, None, self.true_map, self.export)

    def _pick(self, put: Callable[[Trip, Place], Trip], place: Place) -> None:
        self._session.set_trip(put(self._session.trip, place))
        self.state.show_trip()
        if len(self._session.trip.stops) < 2:
            self.end.setFocus()

    def _start_at_ship(self) -> None:
        if place := self._navigator.ship.place:
            self._pick(trip_edits.with_start, place)

    def _leg_menu(self, at: QPoint) -> None:
        if self._session.plan and (index := self.legs.indexAt(at)).isValid():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menus.add_leg_entries(menu, self.state, index.row())
            menu.popup(self.legs.viewport().mapToGlobal(at))

    def _show_selection(self) -> None:
        legs = self.state.legs
        if legs != self.legs.chosen:
            self.legs.list_through(max(legs, default=0))
            flags = QItemSelectionModel.SelectionFlag
            index = self.legs.model().index(legs[0] if legs else -1, 0)
            self.legs.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        span = "–".join(str(leg + 1) for leg in sorted({*legs[:1], *legs[-1:]}))
        book = self._navigator.book
        verb, leg = menus.fly_word(book), book.words.leg
        self.roll.setText(literal(f"{verb} {leg} {span}" if len(legs) == 1 else f"{verb} {span}".strip()))
        self.roll.setIcon(self._roll_icons[traits(book).dice])
        every = f"{verb} every {leg}. Select some to {verb.lower()} only those."
        self.roll.setToolTip(tip(f"{verb} the selected {leg}s" if legs else every))
        self.space.setEnabled(bool(legs))

    def _show_plan(self, *, there: bool) -> None:
        # One goes before the other comes, or for a moment the window would need the height of both.
        (self.message if there else self.cards).hide()
        (self.cards if there else self.message).show()
        for widget in self._answers:
            widget.setVisible(there)
        for widget in (self.roll, self.export):
            widget.setEnabled(there)

    def _show_no_plan(self) -> None:
        self._grace.stop()
        count = len(self._session.trip.stops)
        if problem := self._navigator.problem:
            self.message.say(problem)
        elif count > 1:
            self.message.say(Problem("", {"Cancel": self._navigator.stop}, "Planning…"), working=True)
        else:
            which = "destination" if count else "start"
            text = f"Click the {which} on the map, or type its name or hex above."
            self.message.say(Problem(text, heading="Where to?" if count else "Where from?"))
        self._show_plan(there=False)
        self.warning.hide()
        self.secrets.hide()

    def _show_tabs(self) -> None:
        """With no mishaps there is nothing to weigh, and with no dice nothing to forecast."""
        book = self._navigator.book
        has = traits(book)
        self.tabs.setTabVisible(1, has.mishaps or bool(book.drive))
        self.tabs.setTabText(0, f"{capital(book.words.leg)}s")
        self.tabs.setTabText(2, "Forecast" if has.dice else "Arrival")
        if self.own_dice:
            self.own_dice.setVisible(has.dice)

    def _show_question(self) -> None:
        trip, names, private = self._session.trip, self._navigator.stop_names(), self._session.as_players
        self.start.settle(names[0] if names else "")
        self.end.settle(names[-1] if len(names) > 1 else "")
        self.from_ship.setEnabled(self._navigator.ship.place is not None)
        self.swap.setEnabled(len(names) > 1)
        self.true_map.setChecked(self._navigator.true_map)
        self.true_map.setVisible(not private)
        self.saved.setVisible(not private)
        self.chokes.setVisible(not private)
        self.drive.refresh()
        self._show_tabs()
        self.stops.refresh()
        self.limits.refresh()
        limits = limit_count(
            self._navigator.book, replace(trip, avoid=(), stop_tag="", stop_tags=()) if private else trip
        )
        for index, name, count in (
            (3, "Stops", max(len(names) - 2, 0) + trip.round_trip),
            (4, "Limits", limits),
        ):
            self.tabs.setTabText(index, f"{name} •" if count else name)

    def refresh(self) -> None:
        self._show_question()
        self._show_selection()
        plan = self._session.plan
        if not plan:
            if not (self._navigator.job.busy and self.cards.isVisibleTo(self)):
                self._show_no_plan()
            elif not self._grace.isActive():
                self._grace.start()
            return
        self._grace.stop()
        self._show_plan(there=True)
        self.roll.setEnabled(bool(plan.route.legs))
        if len(plan.route.legs) > _MANY_LEGS and not self._dock.in_view:
            return
        self.cards.refresh()
        chart, route = self._navigator.chart, plan.route
        self.legs.show_plan(chart, plan)
        flown = ship_trips.flown(self._session.campaign, self._session.shown, plan.trip)
        self.flown.setText(behind.flown_text(self._session.shown, flown))
        self.flown.setVisible(bool(flown))
        book = self._navigator.book
        size = f"{jumps(book, len(route.legs))} · {distance(route.distance, chart.settings)}"
        time = duration(route.planned_hours)
        self.totals.setText(f"{size} · {time} planned" if traits(book).dice else f"{size} · {time}")
        self.cost.setText(costs.cost_text(book, route))
        self.totals.setToolTip(tip(self.cost.text()))
        self.cost.setVisible(len(costs.cost_items(book, route)) > 1)  # the card has the sum
        self.space.setVisible(len(menus.usable_spaces(self.state)) > 1)
        self._show_selection()
        for tab in (self.options, self.forecast):
            if tab.isVisibleTo(self):
                tab.show_plan(plan)
        notes = self.state.details.notes
        limping = compare.limping(Rules(chart.settings, plan.ship), route)
        for widget, first in ((self.warning, limping), (self.secrets, self.state.chokes.text)):
            noted = (note.text for note in notes if note.role == widget.property("role"))
            texts = list(filter(None, [first, *noted]))
            widget.setText(" ".join(texts))
            widget.setVisible(bool(texts))
