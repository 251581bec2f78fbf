"""Flying a route. All that it needs is in the campaign's Voyage record, so it can stop at any throw."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Course, Leg, Place, Route, Ship, Stop, Trip, new_id, timeline
from starnav.model.chart import Space
from starnav.model.events import CalendarEvent, events_between
from starnav.model.places import current, distance, point
from starnav.model.secrecy.ships import future_entries
from starnav.model.tracks import log_of
from starnav.model.voyage import How, LogEntry, Resolution, Voyage
from starnav.progress import Progress, unwatched
from starnav.routing import Planner
from starnav.routing.trip.ship_trips import rest_of_voyage
from starnav.routing.trip.trip_edits import onward, way
from starnav.rules import Resolver, Rules
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask
from starnav.voyage.legs import HALFWAY, covering, hazard_names, leg_entry
from starnav.voyage.logbook import Logbook


class Barred(NamedTuple):
    """On the true map, the next leg cannot be flown as it was planned."""

    leg: Leg
    reasons: list[str]


class Halt(NamedTuple):
    """A leg was interrupted or diverted, and waits for the GM's word."""

    entry: LogEntry


class Clear(NamedTuple):
    """The next leg takes no dice."""

    leg: Leg


Question = Ask | Barred | Halt | Clear
Reach = Literal["throw", "leg", "end"]


class Flight(Logbook):
    """The dice roll on the campaign that it is given, which must be the true map."""

    @staticmethod
    def begin(campaign: Campaign, ship: Ship, legs: Iterable[Leg], seed: int | None = None) -> "Flight":
        flight = Flight(campaign, ship)
        flight.set_out(legs, seed)
        return flight

    def set_out(
        self,
        legs: Iterable[Leg],
        seed: int | None = None,
        trip: Trip | None = None,
        start: Place | None = None,
    ) -> None:
        """Put the ship at the first leg, or with none, at `start`. Any voyage that it was on stops."""
        legs = tuple(legs)
        if not (start := legs[0].start if legs else start):
            raise StarnavError("There is nothing to fly: the route ends where it starts.")
        if not self.ship.hull:
            raise StarnavError(f"{self.ship.name or 'The ship'} has no hull left. Repair it first.")
        hour = self.clock
        self.stop()
        ship, settings, last = self.ship, self.campaign.settings, self.voyage
        if ship.charts_dated is None and "charged" in settings.spaces:
            ship = replace(ship, charts_dated=hour)  # fresh until now, and ageing from here on
        voyage = Voyage(
            id=new_id(),
            ship=ship.id,
            trip=trip or Trip(stops=(Stop(place=start), *(Stop(place=leg.end) for leg in legs[-1:]))),
            legs=legs,
            over=not legs,
            began=hour,
            clock=hour,
            seed=Roller(seed).seed,
        )
        self.put(
            voyage, replace(ship, place=current(self.campaign, start)), delete=(last.id,) if last else ()
        )

    @property
    def flown(self) -> list[LogEntry]:
        """The entries of this voyage."""
        voyage = self.voyage
        log = log_of(self.campaign, self.ship.id)
        return [entry for entry in log if entry.voyage == voyage.id] if voyage else []

    @property
    def question(self) -> Question | None:
        """What the voyage waits for. None when it is over."""
        voyage = self.under_way
        if not voyage or voyage.at >= len(voyage.legs):
            return None
        if halted := self.campaign.log.get(voyage.halted or ""):
            return Halt(halted)
        leg, resolver, resolution = self._dice()
        if not voyage.resolution:
            if not self.ship.hull:
                return Barred(leg, ["The ship has no hull left."])
            if reasons := self._planner().obstacles(Route(start=leg.start, legs=(leg,))):
                return Barred(leg, reasons)
        return resolver.ask(resolution) or Clear(leg)

    @property
    def limp_hours(self) -> float | None:
        """How long the rest of this leg takes by foldspace, where the ship could limp on."""
        question, voyage = self.question, self._flying
        if self.ship.archaic or not self.ship.hull or voyage.legs[voyage.at].space == "fold":
            return None
        if isinstance(question, Halt) or (isinstance(question, Barred) and self.ship.drive_dead):
            rest = Course(distance=distance(self.campaign, *self._rest()), space="fold")
            return self._rules().planned_hours(rest) or None
        return None

    def is_flying(self, route: Route) -> bool:
        """Whether a route is just the rest of this voyage. To set out on it would throw away its dice."""
        rest = rest_of_voyage(self.campaign, self.ship) if self.under_way else None
        return bool(rest and rest.route and way(rest.route) == way(route))

    def onward(self) -> Trip:
        """What is left of the trip, from where the ship is now, for planning it again."""
        voyage, here = self.voyage, self.ship.place
        if not voyage or not here:
            raise StarnavError("There is no voyage to plan again.")
        return onward(voyage.trip, here, voyage.legs[: voyage.at])

    def answer(self, total: int, how: How = "typed") -> None:
        """Give the next throw its total, or make the next choice."""
        if not isinstance(ask := self.question, Ask):
            raise StarnavError("No throw is due.")
        leg, resolver, resolution = self._dice()
        resolution = resolver.answer(resolution, total, how)
        self._update(thrown=self._flying.thrown + bool(ask.dice))
        self._advance(leg, resolution)

    def roll(self, reach: Reach, typed: Roller | None = None, progress: Progress = unwatched) -> None:
        """Go on by the app's dice, after any that are `typed`, but never past a choice.

        Only "end" carries on through an interruption. The others do so if the ship is waiting at one.
        It stops after a leg on which an event falls due.
        """
        voyage = self._flying
        roller, first = Roller(voyage.seed, thrown=voyage.thrown), voyage.at
        roller.typed = typed.typed if typed else roller.typed
        today = self.campaign.settings.now
        while True:
            match self.question:
                case Ask(reason, _, dice) if dice:
                    self.answer(*roller.throw(dice, reason))
                case Clear():
                    self.depart()
                case Halt(entry) if entry.fate == "stopped" and (reach == "end" or self.voyage is voyage):
                    self.carry_on()
                case _:
                    return
            at = (self.voyage or voyage).at
            if reach == "throw" or (reach == "leg" and at != first) or self.due_since(today):
                return
            progress(at / len(voyage.legs))

    def due_since(self, hour: float) -> list[CalendarEvent]:
        """The events that the calendar has come to since it stood at that hour."""
        return events_between(self.campaign.events, hour, self.campaign.settings.now)

    def depart(self) -> None:
        """Start the next leg, whatever bars it."""
        leg, _, resolution = self._dice()
        self._advance(leg, resolution)

    def carry_on(self) -> None:
        """Finish the halted leg with no new check."""
        entry = self._halted
        fate = "arrives" if entry.fate == "stopped" else entry.fate
        self.rewrite(replace(covering(entry, 1.0), end=entry.goal, fate=fate))
        self._next()

    def move_spot(self, share: float) -> None:
        """Put the interruption that share of the way along its leg."""
        if not 0 < share <= 1:
            raise StarnavError(
                "An interruption happens after the start of its leg, and no later than its end."
            )
        self.rewrite(self._cut(self._halted, share))

    def come_out(self, place: Place, later: float = 0.0, *, lived: bool = False) -> None:
        """End a diversion at a place, `later` hours on: below zero for the past. `lived`: aboard too."""
        entry = self._halted
        aboard = entry.ship_hours + (max(later, 0.0) if lived else 0.0)
        self.rewrite(replace(entry, end=place, outside_hours=entry.outside_hours + later, ship_hours=aboard))
        self.stop()

    def limp_on(self) -> None:
        """Give up the T-Drive for dead, and finish this leg by foldspace."""
        if self.limp_hours is None:
            raise StarnavError("The ship cannot limp on from here.")
        self.put(replace(self.ship, drive_dead=True))
        leg = self._true_leg(*self._rest(), "fold")
        self._advance(leg, Resolver(self._rules(), leg).start())

    def stop(self) -> None:
        """End the voyage where the ship is. The log keeps what has been thrown."""
        if voyage := self.under_way:
            if voyage.resolution and voyage.resolution.throws:
                self.note("Jump called off", throws=voyage.resolution.throws, secret=True)
            self._update(over=True, leg=None, resolution=None, halted=None)

    def can_rewind(self, entry: LogEntry) -> bool:
        """Whether the voyage can go back to this interruption: only its own legs and layovers come after."""
        voyage, log = self.voyage, log_of(self.campaign, self.ship.id)
        if (
            not voyage
            or entry.voyage != voyage.id
            or not entry.spot
            or entry.id == voyage.halted
            or entry.fate not in ("arrives", "stopped")
        ):
            return False
        since = takewhile(lambda later: later.number >= entry.number, reversed(log))
        return all(e.voyage == voyage.id and (e.kind == "leg" or e.planned_hours) for e in since)

    def rewind(self, entry: LogEntry) -> None:
        """Go back to an interruption that the ship carried on from, and wait there."""
        if not self.can_rewind(entry):
            raise StarnavError("The log has gone on since that leg. Use Undo to go back to it.")
        self._update(over=False, at=entry.leg, leaves=None, leg=None, resolution=None, halted=entry.id)
        while (last := log_of(self.campaign, self.ship.id)[-1]).id != entry.id:
            self._take_back(last, left=entry.space)
        self.rewrite(self._cut(last, last.share if last.share < 1 else HALFWAY))

    def recall(self) -> None:
        """Take back all that was rolled for the ship and is not over by today. Its voyage ends there."""
        future = sorted(future_entries(self.campaign, self.ship), key=lambda entry: entry.number)
        if not future:
            raise StarnavError(f"{self.ship.name or 'The ship'} has not been rolled past today.")
        first, voyage = future[0], self.voyage
        for entry in reversed(future):
            self._take_back(entry, left=first.space)
        self.put(replace(self.ship, place=first.start or first.end or self.ship.place))
        if voyage:
            at = first.leg if first.voyage == voyage.id else 0
            self._update(over=True, at=at, leg=None, resolution=None, halted=None)
            self._update(clock=first.began, leaves=first.began)

    def _take_back(self, entry: LogEntry, left: Space) -> None:
        """`left` is the space that the ship was in, at the point that it goes back to."""
        self.erase(entry)
        if entry.kind == "leg" and entry.space == "fold" and left == "t-space":
            self.put(replace(self.ship, drive_dead=False))  # it had not yet been given up

    @property
    def _flying(self) -> Voyage:
        if not (voyage := self.under_way):
            raise StarnavError(f"{self.ship.name or 'The ship'} is not on a voyage.")
        return voyage

    @property
    def _halted(self) -> LogEntry:
        if not isinstance(question := self.question, Halt):
            raise StarnavError("No leg is interrupted.")
        return question.entry

    def _update(self, **fields: Any) -> None:
        if voyage := self.voyage:
            self.put(replace(voyage, **fields))

    def _rules(self) -> Rules:
        # Charts are as old as they were when the route began, which is what its odds assumed.
        return Rules(replace(self.campaign.settings, now=self._flying.began), self.ship)

    @property
    def chart(self) -> Campaign:
        """The true map on the date of the next leg."""
        return timeline.map_as_of(self.campaign, self.true_hour)

    def _planner(self) -> Planner:
        return Planner(self.campaign, self.ship, self.true_hour)

    def _true_leg(self, start: Place, end: Place, space: Space) -> Leg:
        return self._planner().leg(current(self.campaign, start), current(self.campaign, end), space)

    def _dice(self) -> tuple[Leg, Resolver, Resolution]:
        voyage = self._flying
        planned = voyage.legs[voyage.at]
        leg = voyage.leg or self._true_leg(planned.start, planned.end, planned.space)
        resolver = Resolver(self._rules(), leg, hazard_names(self.campaign, leg))
        return leg, resolver, voyage.resolution or resolver.start()

    def _rest(self) -> tuple[Place, Place]:
        voyage = self._flying
        leg, halted = voyage.legs[voyage.at], self.campaign.log.get(voyage.halted or "")
        return (halted and halted.end) or leg.start, leg.end

    def _cut(self, entry: LogEntry, share: float) -> LogEntry:
        a, b = entry.start or Place(), entry.goal or Place()
        along = (start + share * (end - start) for start, end in ((a.x, b.x), (a.y, b.y), (a.z, b.z)))
        spot = point(self.campaign, *along)
        fate = "stopped" if entry.fate == "arrives" else entry.fate
        return replace(covering(entry, share), spot=spot, end=spot, fate=fate)

    def _advance(self, leg: Leg, resolution: Resolution) -> None:
        if resolution.todo:
            self._update(leg=leg, resolution=resolution)
            return
        entry = replace(
            leg_entry(self._rules(), leg, resolution),
            start=leg.start,
            goal=leg.end,
            end=leg.end,
            hazards=leg.hazards,
            exposed=leg.exposed,
            seen_by=leg.seen_by,
        )
        entry = self.write(self._cut(entry, HALFWAY) if resolution.tally.interrupted else entry)
        self._update(leg=None, resolution=None, halted=entry.id)
        if entry.fate == "lost":
            self.stop()
        elif entry.fate == "arrives":
            self._next()

    def _next(self) -> None:
        voyage = self._flying
        if hours := voyage.legs[voyage.at].layover_hours:
            self.note("Layover", hours, planned_hours=hours)
        self._update(at=voyage.at + 1, halted=None, over=voyage.at + 1 == len(voyage.legs))
