"""What the Route panel, the route tool and the menus share."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from starnav import routing
from starnav.model import Plan
from starnav.model.chart import Space
from starnav.model.places import current
from starnav.routing.trip import ship_trips, trip_edits
from starnav.ui.core import jobs
from starnav.ui.route import searches
from starnav.ui.route.choke_map import ChokeMap
from starnav.ui.route.details import PlanDetails
from starnav.ui.route.following import Follower
from starnav.ui.route.navigator import Navigator
from starnav.ui.route.reach import ReachMap
from starnav.worker import remote

if TYPE_CHECKING:
    from starnav.ui.shell.window import MainWindow


class RouteState(QObject):
    legs_changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.navigator = Navigator(self.session)
        self.details = PlanDetails(self.navigator)
        self.reach = ReachMap(self.navigator, window.canvas)
        self.chokes = ChokeMap(self.navigator, window.canvas)
        self.legs: list[int] = []  # those selected, of the chosen route
        self._way: object = None  # the route that they belong to
        self.session.plan_changed.connect(self._keep_legs)
        self.follower = Follower(self.navigator)

    def _keep_legs(self) -> None:
        if (plan := self.session.plan) and (way := trip_edits.way(plan.route)) != self._way:
            self._way = way
            self.select_legs([])

    @property
    def busy(self) -> bool:
        return self.details.busy or self.reach.busy or self.navigator.job.busy or self.chokes.job.busy

    def select_legs(self, legs: list[int]) -> None:
        if legs != self.legs:
            self.legs = legs
            self.legs_changed.emit()
            self.window.canvas.update()

    def change_trip(self, **changes: object) -> None:
        self.session.set_trip(replace(self.session.trip, **changes))

    def avoid(self, key: str, *, avoided: bool) -> None:
        self.session.set_trip(trip_edits.with_avoided(self.session.trip, key, avoided=avoided))

    def fix_space(self, legs: list[int], space: Space | None) -> None:
        if plan := self.session.plan:
            trip = plan.trip
            for leg in legs:
                trip = routing.fix_space(trip, plan.route, leg, space)
            self.change_trip(stops=trip.stops)

    def reverse(self) -> None:
        self.session.set_trip(trip_edits.with_stops(self.session.trip, self.session.trip.stops[::-1]))

    def best_order(self) -> None:
        question = self.navigator.question
        order = remote(partial(searches.best_order, question))
        with self.session.reporting():
            self.change_trip(stops=jobs.wait(self.window, "Finding the best order…", order).stops)
            if self.session.trip == question.trip:
                self.session.notify("The stops are in the best order already.")

    def clear(self) -> None:
        trip, plan = self.session.trip, self.session.plan
        self.navigator.clear()
        if len(trip.stops) > 1:
            back = partial(self.navigator.ask, trip, plan.route if plan else None, hold=False)
            self.session.notify("The route is cleared.", {"Bring it back": back})

    def roll(self, legs: list[int] | None = None) -> None:
        """By default the selected legs, and with none selected, all."""
        plan = self.session.plan
        if (drive := self.navigator.trial_drive) is not None:
            offers = {
                "Refit the ship": partial(self.navigator.refit, drive),
                "Keep its drive": partial(self.navigator.try_drive, None),
            }
            name = self.navigator.drive_name(drive)
            self.session.notify(f"{name} is only a what-if. The dice roll for the real ship.", offers)
        elif not (legs or self.legs) and self._is_being_flown(plan):
            by_throw = self.window.commands["throw_by_throw"].isChecked()
            if by_throw:
                self.window.show_panel("voyage").setFocus()
            else:
                self.window.commands["roll_end"].trigger()
        elif plan and plan.route.legs:
            self.session.fly_requested.emit(plan, legs or self.legs or None)
        else:
            self.session.notify("The route is still being planned." if self.busy else "Plan a route first.")

    def _is_being_flown(self, plan: Plan | None) -> bool:
        """Setting out on it again would throw away the dice of the leg in hand."""
        campaign = self.session.campaign
        voyage = plan and campaign.voyage_of(plan.ship)
        if not plan or not voyage or voyage.over or "roll_end" not in self.window.commands:
            return False
        rest = ship_trips.rest_of_voyage(campaign, plan.ship)
        if not rest or not rest.route or rest.trip.stops != self.session.trip.stops:
            return False
        return trip_edits.way(rest.route) == trip_edits.way(plan.route)

    def show_trip(self) -> None:
        """Bring the stops into view, if they are not."""
        canvas = self.window.canvas
        places = [current(self.session.shown, stop.place) for stop in self.session.trip.stops]
        if all(canvas.view.rect.contains(canvas.pixel_of(place)) for place in places):
            return
        xs, ys = [place.x for place in places], [place.y for place in places]
        margin = max(2.0, 0.15 * max(max(xs) - min(xs), max(ys) - min(ys)))
        if len(places) == 1:
            canvas.reveal(xs[0], ys[0], places[0].z)
        else:
            canvas.fit_round(places, margin)
