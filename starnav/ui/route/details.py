"""What is worked out once the plan is known: forecasts, true odds, and the state of its saved route."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from starnav.model import Route
from starnav.routing.forecast import Forecast
from starnav.routing.report import compare
from starnav.ui.core import jobs
from starnav.ui.route.gm_notes import Note, gm_notes
from starnav.ui.route.navigator import Navigator
from starnav.ui.route.searches import forecasts
from starnav.worker import remote


class PlanDetails(QObject):
    changed = Signal()

    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._navigator, self._session = navigator, navigator.session
        self.notes: list[Note] = []  # for the GM alone
        self.job, self._notes_job = jobs.Latest(self), jobs.Latest(self)
        self._forecasts: dict[Route, Forecast] = {}
        self._figures_key: tuple[Any, ...] = ()
        self._noted: tuple[Any, ...] = ()
        self._working_on: list[Route] = []
        navigator.changed.connect(self._refresh)

    @property
    def busy(self) -> bool:
        return self.job.busy or self._notes_job.busy

    @property
    def forecast(self) -> Forecast | None:
        return self._forecasts.get(self._session.plan.route) if self._session.plan else None

    def in_time(self, route: Route) -> float | None:
        """The chance of meeting the deadline. None with no deadline, or while it is being worked out."""
        plan = self._session.plan
        if not plan or plan.time_left is None or not (odds := self._forecasts.get(route)):
            return None
        return odds.deadline_chance(plan.time_left)

    @property
    def best(self) -> Route | None:
        """The option that is likeliest to meet the deadline, once all of them are known."""
        options = self._session.plan.options if self._session.plan else ()
        chances = [p for p in map(self.in_time, options) if p is not None]
        best = compare.best_chance(chances) if len(chances) == len(options) else None
        return None if best is None else options[best]

    def _refresh(self) -> None:
        plan, session, navigator = self._session.plan, self._session, self._navigator
        figures_key = navigator.figures_key, navigator.ship.hull, session.trip.stops
        if figures_key != self._figures_key:
            self._figures_key, self._forecasts, self._working_on = figures_key, {}, []
            self.job.cancel()
        self._forecast_more()
        record = session.campaign.routes.get(navigator.saved or "")
        noted = (
            plan and (plan.route, plan.departs),
            figures_key,
            navigator.editions[True],
            record,
            session.as_players,
        )
        if noted != self._noted:
            self._noted = noted
            if plan and not session.as_players:
                alone = replace(plan, options=(), others=())
                work = remote(partial(gm_notes, session.campaign, alone, record))
                self._notes_job.start(work, self._take_notes)
            else:
                self._notes_job.cancel()
                # They wait out a replan, so that the panel does not jump.
                self._take_notes(self.notes if navigator.job.busy and not session.as_players else [])

    def _take_notes(self, notes: list[Note]) -> None:
        if notes != self.notes:
            self.notes = notes
            self.changed.emit()

    def _forecast_more(self) -> None:
        """The chosen route first; then, for a deadline, the cards and the rest."""
        if not (plan := self._session.plan):
            return
        batches = [[plan.route]]
        if plan.trip.by is not None:
            batches += [list(self._navigator.cards.values()), list(plan.options)]
        owed = (
            [route for route in dict.fromkeys(batch) if route not in self._forecasts] for batch in batches
        )
        routes = next(filter(None, owed), [])
        if routes and routes != self._working_on:
            self._working_on = routes
            work = partial(forecasts, self._session.campaign.settings, plan.ship, routes)
            self.job.start(remote(work), self._take_forecasts)

    def _take_forecasts(self, made: dict[Route, Forecast]) -> None:
        self._forecasts |= made
        self._forecast_more()
        self.changed.emit()
