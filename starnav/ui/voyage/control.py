"""What the GM can do to a voyage. Each action is one undoable step."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Hazard, Plan, Ship
from starnav.progress import Progress
from starnav.ui.core import jobs
from starnav.ui.shell.window import MainWindow
from starnav.voyage import offers
from starnav.voyage.flight import Flight, Reach
from starnav.voyage.logbook import true_ship

_LABELS: dict[Reach, str] = {"throw": "Roll a throw", "leg": "Roll a leg", "end": "Roll the voyage"}


class VoyageControl:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.session = window, window.session

    def flight(self, ship: Ship | None = None) -> Flight:
        """Of the active ship unless one is given, and always on the true map."""
        campaign, shown = self.session.campaign, self.session.shown
        flight = Flight(campaign, true_ship(campaign, shown, ship or shown.ship))
        # The stops can stay the same while the GM chooses other fuel for them, or adds a layover.
        plan = self.session.plan
        if plan and not self.session.as_players and plan.ship == flight.ship:
            flight.take_up(plan.route, plan.trip)
        return flight

    def act(self, label: str, action: Callable[[Flight], object], *, merge: bool = False) -> bool:
        with self.session.reporting():
            flight = self.flight()
            if self.session.as_players:
                flight.roll_tables()  # the players cannot see that one waits, so their die is not for it
            action(flight)
            return self.session.apply(flight.change(label), merge=merge)
        return False

    def fly(self, plan: Plan | None, indexes: Iterable[int] | None = None, *, at_once: bool) -> None:
        with self.session.reporting():
            if not plan:
                raise StarnavError("There is no route to fly. Pick a start and a destination first.")
            legs = plan.route.legs if indexes is None else [plan.route.legs[i] for i in sorted(indexes)]
            flight = self.flight(plan.ship)
            if indexes is not None or not flight.is_flying(plan.route):
                flight.set_out(legs, trip=plan.trip)
            if flight.campaign.ship.id != flight.ship.id:
                flight.put(replace(flight.campaign.settings, active_ship=flight.ship.id))
            if at_once:
                self.window.show_panel("voyage")  # built now, it adds nothing to the wait after the dice
                self._roll(flight, "end")
            self.session.apply(flight.change(_LABELS["end"] if at_once else "Set out"))
            self.window.show_panel("voyage").setFocus()

    def roll(self, reach: Reach) -> None:
        self.act(_LABELS[reach], lambda flight: self._roll(flight, reach))
        self.window.show_panel("voyage")

    def stop(self) -> None:
        self.act("Stop the voyage", Flight.stop)

    def replan(self, *reveal: Hazard) -> None:
        def stop(flight: Flight) -> None:
            flight.put(*(replace(hazard, secret=False) for hazard in reveal))
            flight.stop()

        if self.act("Reveal, and stop the voyage" if reveal else "Stop the voyage", stop):
            self.session.set_trip(self.flight().onward())
            if "route" in self.window.panels:
                self.window.show_panel("route")

    def _roll(self, flight: Flight, reach: Reach) -> None:
        def work(progress: Progress) -> None:
            flight.roll(reach, progress=progress)
            offers.prepare(flight.campaign)

        jobs.wait(self.window, "Rolling…", work)
