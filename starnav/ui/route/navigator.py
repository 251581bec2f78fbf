"""Keeps `session.plan` the answer to `session.trip` on today's map, or None while there is none."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Route, SavedRoute, Ship, Star, Trip, timeline
from starnav.model.places import current, title
from starnav.model.plan import Prefer
from starnav.model.secrecy import screens
from starnav.routing.report.costs import fuelling
from starnav.routing.trip import ship_trips, trip_edits
from starnav.routing.trip.dependencies import moves_avoided, moves_routes, ship_terms
from starnav.rules import Book, BookError, Stats, book_of
from starnav.rules.declared import StatValue
from starnav.ui.core import jobs
from starnav.ui.route import searches
from starnav.ui.route.offers import remedies
from starnav.ui.route.question import Question
from starnav.ui.route.searches import Answer
from starnav.worker import remote

if TYPE_CHECKING:
    from starnav.ui.core.session import Session


Offers = Mapping[str, Callable[[], object]]


class Problem(NamedTuple):
    text: str
    offers: Offers = MappingProxyType({})
    heading: str = "Cannot get there"


class Trial(NamedTuple):
    """A drive that the plan supposes, for as long as the book, the ship and its own drive stay the same."""

    drive: StatValue
    fitted: tuple[Book, str, StatValue]


class Navigator(QObject):
    changed = Signal()  # the plan, the problem or the choice
    chosen = Signal()  # the GM has picked a card, a route or the map to plan on
    asked = Signal()  # the question has changed, even if it has no destination yet

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.session = session
        self.true_map = False  # the GM's switch
        self.prefer: Prefer = "balanced"
        self._trial: Trial | None = None
        self.problem: Problem | None = None
        self.saved: str | None = None  # the id of the saved route whose trip this is
        self.editions = {False: 0, True: 0}  # for the crew's map and the true one: edits that move routes
        self.job = jobs.Latest(self)
        self._picked: Route | None = None  # in place of a card, for as long as it is among the options
        self._held = False  # the pick stays even when it is not
        self._answer: Answer | None = None
        self._basis: tuple[Any, ...] = ()
        session.changed.connect(self._edited)
        session.trip_changed.connect(self.refresh)

    @property
    def on_true_map(self) -> bool:
        return self.true_map and not self.session.as_players

    @property
    def chart(self) -> Campaign:
        """The map that is planned on."""
        return self.session.campaign if self.on_true_map else self.session.known

    @property
    def book(self) -> Book:
        return book_of(self.session.shown.settings)

    @property
    def own_drive(self) -> StatValue:
        """None in a book with no drive."""
        shown, book = self.session.shown, self.book
        with suppress(BookError):  # the search reports it
            return Stats(shown.settings, shown.ship)[book.drive] if book.drive else None
        return None

    @property
    def _fitted(self) -> tuple[Book, str, StatValue]:
        return self.book, self.session.shown.ship.id, self.own_drive

    @property
    def trial_drive(self) -> StatValue:
        """What the plan supposes in place of the ship's own, if anything."""
        return self._trial.drive if self._trial and self._trial.fitted == self._fitted else None

    def drive_name(self, drive: StatValue) -> str:
        stat = self.book.stats[self.book.drive]
        return stat.options[str(drive)].name if stat.options else f"{stat.label} {drive}"

    @property
    def ship(self) -> Ship:
        shown = self.session.shown
        if (drive := self.trial_drive) is None:
            return shown.ship
        return Stats(shown.settings, shown.ship).with_value(self.book.drive, drive)

    @property
    def departs(self) -> float:
        return timeline.departure(self.session.shown, self.ship)[1]

    @property
    def choice(self) -> ship_trips.ShipTrip:
        """The trip on screen, and what the GM has chosen for it."""
        return ship_trips.ShipTrip(self.session.trip, self._picked, self.prefer, self.true_map)

    @property
    def question(self) -> Question:
        return Question(self.session.campaign, self.ship, self.session.trip, self.on_true_map, self.departs)

    @property
    def figures_key(self) -> tuple[Any, ...]:
        """It changes when any leg's figures may have."""
        settings = self.session.campaign.settings
        # Hazards and lanes come and go with the date, though nobody has edited them.
        campaign, hours = self.session.campaign, (settings.now, self.departs)
        era = [len(timeline.changes_between(campaign, float("-inf"), hour)) for hour in hours]
        return self.on_true_map, self.editions[self.on_true_map], ship_terms(settings, self.ship), *era

    @property
    def cards(self) -> dict[Prefer, Route]:
        """Among the routes of the plan on screen, which count any days that are due in port."""
        answer, plan = self._answer, self.session.plan
        if not answer or not plan:
            return {}
        found = map(id, answer.plan.options + answer.plan.others)
        shown = dict(zip(found, plan.options + plan.others, strict=False))
        return {aim: shown.get(id(route), route) for aim, route in answer.cards.items()}

    def forget(self) -> None:
        """Another campaign has been opened."""
        self.true_map = False
        self.prefer = "balanced"
        self.saved = self._trial = self._picked = None
        self._basis = ()
        self.editions = {key: count + 1 for key, count in self.editions.items()}

    def resume(self, own: ship_trips.ShipTrip) -> None:
        self.prefer, self.true_map = own.prefer, own.true_map
        self.ask(own.trip, own.route)

    def clear(self) -> None:
        place = self.ship.place
        self.ask(trip_edits.with_start(Trip(), place) if place else Trip())

    def open_saved(self, record: SavedRoute, *, hold: bool = True) -> None:
        self.true_map = record.true_map
        self.ask(record.trip, record.route, hold=hold)
        self.saved = record.id
        self.changed.emit()
        self.chosen.emit()

    def ask(self, trip: Trip, route: Route | None = None, *, hold: bool = True) -> None:
        """Plan a trip. With `hold`, keep to `route` for as long as it can be flown."""
        self.session.set_trip(trip)
        self._picked, self._held, self._basis = route, hold, ()
        self.refresh()

    def use_true_map(self, on: bool) -> None:
        self.true_map, self._held = on, False
        self.refresh()
        self.chosen.emit()

    def plan_on_known_map(self) -> None:
        trip, secret = self.session.trip, {star.id for star in self._secret_stops()}
        self.true_map = False
        self.ask(trip_edits.with_stops(trip, [stop for stop in trip.stops if stop.place.star not in secret]))
        self.chosen.emit()

    def choose(self, choice: Prefer | Route) -> None:
        if isinstance(choice, str):
            self.prefer = choice
        self._picked, self._held = None if isinstance(choice, str) else choice, False
        self._publish()
        self.asked.emit()
        self.chosen.emit()

    def take(self, route: Route) -> None:
        """The crew's choice. On the true map it may be no option, and is then held to."""
        plan = self.session.plan
        if plan and trip_edits.way(route) in map(trip_edits.way, plan.options + plan.others):
            self.choose(route)
        else:
            self.take_trip(self.session.trip, route)

    def take_trip(self, trip: Trip, route: Route) -> None:
        self.ask(trip, route)
        self.chosen.emit()

    def set_stat(self, label: str, key: str, value: StatValue) -> None:
        campaign = self.session.campaign
        ship = campaign.ships.get(self.ship.id, self.session.shown.ship)
        with self.session.reporting():
            self.session.edit(label, [Stats(campaign.settings, ship).with_value(key, value)], merge=True)

    def try_drive(self, drive: StatValue) -> None:
        """Plan as if the ship had this drive. None goes back to its own."""
        self._trial = None if drive in (None, self.own_drive) else Trial(drive, self._fitted)
        self.refresh()

    def refit(self, drive: StatValue) -> None:
        """A drive with a price is paid for from the ship's purse."""
        from starnav.voyage.refit import refit  # the first screen does without the voyage code

        ship, name = self.session.shown.ship, self.drive_name(drive)
        self.session.submit(lambda campaign: refit(campaign, campaign.ships.get(ship.id, ship), name))
        self.try_drive(None)

    def _edited(self, change: Change | None) -> None:
        if self.trial_drive is None:
            self._trial = None
        for true_map in self.editions:
            tests = (moves_routes, moves_avoided) if self.session.trip.avoid else (moves_routes,)
            self.editions[true_map] += bool(change and any(test(change, true_map=true_map) for test in tests))
        self.refresh()

    def _secret_stops(self) -> list[Star]:
        return screens.secret_stops(self.session.campaign, self.session.trip)

    def _unseen_stops(self) -> list[bool]:
        """For each stop, whether the screen must leave it out."""
        if self.session.as_players:
            return screens.telling_stops(self.session.campaign, self.session.trip)
        return [False] * len(self.session.trip.stops)

    def _refusal(self) -> Problem | None:
        if any(self._unseen_stops()):
            return Problem("Pick a start and a destination.", heading="Where from?")
        if self.on_true_map or not (stars := self._secret_stops()):
            return None
        names = ", ".join(title(self.session.campaign, star) for star in stars)
        reveal = partial(self.session.edit, f"Reveal {names}", [replace(s, secret=False) for s in stars])
        offers: Offers = {"Plan on the true map": partial(self.use_true_map, on=True), "Reveal": reveal}
        return Problem(f"The crew does not know of {names}.", offers)

    def refresh(self) -> None:
        trip, refusal = self.session.trip, self._refusal()
        basis = (
            replace(trip, by=None),
            self.figures_key,
            refusal and refusal.text,
            self.session.as_players,
        )
        self.problem = refusal or self.problem  # its offers are built on the stars as they are now
        if basis != self._basis:
            if self._basis and basis[0] != self._basis[0]:
                self._picked = self.saved = None
            self._basis, self._answer, self.problem = basis, None, refusal
            if len(trip.stops) > 1 and not refusal:
                # The cards come first, since the routes between them can take much longer.
                self._start(whole=self._picked is not None and not self._held)
            else:
                self.job.cancel()
            self.asked.emit()
        self._publish()

    def _start(self, whole: bool) -> None:
        # A route that was chosen with the secrets in view is not shown to the players.
        held = self._picked if self._held and self.on_true_map == self.true_map else None
        work = remote(partial(searches.answer, self.question, held, whole))
        self.session.fill_caches()
        self.job.start(work, partial(self._answered, whole), self._failed)

    def stop(self) -> None:
        """Give up a search that has no answer yet."""
        if not self._answer:
            self.job.cancel()
            advice = "A shorter range, or keeping to lanes, makes a long search quicker."
            self.problem = Problem(advice, {"Plan again": self._try_again}, "Cancelled")
            self._publish()

    def _try_again(self) -> None:
        self._basis = ()
        self.refresh()

    def _answered(self, whole: bool, answer: Answer) -> None:
        self._answer = answer
        if not whole:
            self._start(whole=True)
        self._publish()

    def _failed(self, error: StarnavError) -> None:
        trip = self.session.trip
        offers = {
            caption: partial(self.ask, remedy)
            if isinstance(remedy, Trip)
            else partial(self.set_stat, *remedy)
            for caption, remedy in remedies(self.session.shown.settings, self.ship, trip, error).items()
        }
        private = self.session.as_players and (trip.avoid or trip.tags_to_stop_at)
        self._answer, self.problem = None, Problem("There is no route." if private else str(error), offers)
        self._publish()

    def _chosen(self, answer: Answer) -> Route:
        if picked := self._picked:
            kept = [answer.kept] if answer.kept and self._held else []
            routes = (*kept, *answer.plan.options, *answer.plan.others)
            way, as_long = trip_edits.way(picked), (r for r in routes if len(r.legs) == len(picked.legs))
            if same := [route for route in as_long if trip_edits.way(route) == way]:
                alike = (route for route in same if route in kept or fuelling(route) == fuelling(picked))
                return next(alike, same[0])
        return answer.cards[self.prefer]

    def _publish(self) -> None:
        plan = None
        if self._answer:
            # Neither the deadline nor the state of the hull changes the search, so they are filled in here.
            found = self._answer.plan
            trip = replace(found.trip, by=self.session.trip.by)
            route = self._chosen(self._answer)
            plan = replace(found, trip=trip, ship=self.ship, route=route, true_map=self.on_true_map)
            plan = replace(ship_trips.situated(self.session.campaign, plan), departs=self.departs)
        self.session.on_true_map = self.on_true_map
        if plan != self.session.plan:
            self.session.set_plan(plan)
        self.changed.emit()

    def stop_names(self) -> list[str]:
        """As the screen may show them."""
        stops = zip(self.session.trip.stops, self._unseen_stops(), strict=True)
        return ["" if unseen else current(self.session.shown, stop.place).name for stop, unseen in stops]
