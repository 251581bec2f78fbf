"""Keeps the session's ballot and deadline fit for the players' screens, while any is watching."""

from functools import partial

from PySide6.QtCore import QObject

from starnav.model import Change, Plan, Route, timeline
from starnav.model.secrecy import screens
from starnav.render.signposts import Letters
from starnav.routing.report.ballot import Ballot, table_ballot
from starnav.routing.report.deadlines import Standing, standing
from starnav.ui.core import jobs
from starnav.ui.shell.window import MainWindow
from starnav.voyage.captions import crew_ship
from starnav.worker import remote


class Ballots(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._session, self._canvas = window.session, window.canvas
        self._routing, self._forecasting = jobs.Latest(self), jobs.Latest(self)
        self._letters: Letters = ()
        self._crews_plan: Plan | None = None
        self._made_for: object = None  # the crew's ship and the date, as they were for that plan
        self._session.opened.connect(self._forget)
        self._canvas.steady.changed.connect(self._ask_ballot)
        self._session.trip_changed.connect(self._trip_changed)

    def _forget(self) -> None:
        self._crews_plan = None

    def _trip_changed(self) -> None:
        if not self._canvas.steady.plan:  # or else that will change, and say so
            self._ask_ballot()

    @property
    def _is_with_rival(self) -> bool:
        plan = self._canvas.steady.plan
        ships = self._session.shown.ship, *([plan.ship] if plan else [])
        return not all(map(timeline.carries_crew, ships))

    def _unanswered(self) -> Plan | None:
        """Were the options to vanish when the true map has no route, that would tell of what bars it."""
        session, stops = self._session, self._session.trip.stops
        if not session.on_true_map or len(stops) < 2:
            return None
        return Plan(
            trip=session.trip, ship=session.shown.ship, route=Route(start=stops[0].place), true_map=True
        )

    def _plan_to_show(self) -> Plan | None:
        """The crew keeps its options while the GM sees to a rival, of whom they may not even know."""
        known = self._session.known
        today = crew_ship(known), known.settings.now
        if not self._is_with_rival:
            self._crews_plan, self._made_for = self._canvas.steady.plan or self._unanswered(), today
        return self._crews_plan if today == self._made_for else None

    def refresh(self, change: Change | None) -> None:
        session = self._session
        # Both go at once if something was just hidden, and come back only if they are still fit to show.
        if change is None or screens.hides_something(change):
            self._publish(None, None)
        self._ask_ballot()
        if session.audience:
            work = remote(partial(standing, session.campaign, crew_ship(session.known)))
            self._forecasting.start(work, self._take_standing, lambda error: self._take_standing(None))
        else:
            self._forecasting.cancel()
            self._take_standing(None)

    def _ask_ballot(self) -> None:
        session, plan = self._session, self._plan_to_show()
        if plan and session.audience and not screens.gives_ship_away(session.known, plan):
            # Why a route is refused is for the GM alone.
            work = remote(partial(table_ballot, session.campaign, plan))
            self._routing.start(work, self._take_ballot, lambda error: self._take_ballot(None))
        else:
            self._routing.cancel()
            self._take_ballot(None)

    def _take_ballot(self, ballot: Ballot | None) -> None:
        self._publish(ballot, self._session.standing)

    def _take_standing(self, found: Standing | None) -> None:
        self._publish(self._session.ballot, found)

    def _publish(self, ballot: Ballot | None, found: Standing | None) -> None:
        session = self._session
        # The GM hears "we take B", and must see which that is.
        letters = ballot.letters if ballot and not self._is_with_rival else ()
        if letters != self._letters:
            self._letters = letters
            self._canvas.change(letters=letters)
        if (ballot, found) != (session.ballot, session.standing):
            session.ballot, session.standing = ballot, found
            session.ballot_changed.emit()
