"""Flying a route. All that it needs is in the campaign's Voyage record, so it can stop at any throw."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Course, Leg, Place, Route, Settings, Ship, Stop, Trip, new_id
from starnav.model.chart import Space
from starnav.model.events import CalendarEvent, events_between
from starnav.model.places import current, distance
from starnav.model.secrecy.ships import future_entries
from starnav.model.tracks import log_of, log_of_voyage
from starnav.model.voyage import How, LogEntry, Voyage
from starnav.model.words import counted, duration
from starnav.progress import Progress, unwatched
from starnav.routing import Planner
from starnav.routing.report.costs import fuelling
from starnav.routing.trip.ship_trips import rest_of_voyage
from starnav.routing.trip.trip_edits import onward, way
from starnav.rules import Resolver, Stats
from starnav.rules.dice import Roller
from starnav.rules.resolver import Ask, Offer, Option
from starnav.voyage import discoveries, fuel, limping
from starnav.voyage.encounters.results import TableThrow, is_by_hand
from starnav.voyage.legs import HALFWAY, covering
from starnav.voyage.logbook import REFUELLING
from starnav.voyage.passage import Passage


class Barred(NamedTuple):
    """On the true map, the next leg cannot be flown as it was planned."""

    leg: Leg
    reasons: list[str]
    flyable: bool = True  # the GM can have it flown all the same
    fuel_short: int = 0  # how much more fuel would lift the bar


class Halt(NamedTuple):
    """A leg was interrupted or diverted, and waits for the GM's word."""

    entry: LogEntry


class Clear(NamedTuple):
    """The next leg takes no dice."""

    leg: Leg


class Stay(NamedTuple):
    """Events fall due before the ship leaves port, so its time there is a step of its own."""

    events: list[CalendarEvent]


Question = Ask | Barred | Halt | Clear | Stay | TableThrow
Reach = Literal["throw", "leg", "end"]


def _ageing(settings: Settings, ship: Ship) -> Ship:
    """A stat that grows with the calendar is fresh until the ship first sets out, and ages from then."""
    stats = Stats(settings, ship)
    for key in stats.shown():
        stat = stats.declared(key)
        dated = getattr(ship, stat.field) if stat.field else dict(ship.stats).get(key)
        if stat.kind == "age" and dated is None:
            ship = Stats(settings, ship).with_value(key, stats[key])
    return ship


def _calls(route: Route) -> tuple[object, ...]:
    """What the ship does at its stops."""
    return fuelling(route), [(leg.port_hours, leg.layover_hours) for leg in route.legs]


class Flight(Passage):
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
        legs = tuple(replace(leg, space=self.book.way_key(leg.space)) for leg in legs)
        if not (start := legs[0].start if legs else start):
            raise StarnavError("There is nothing to fly: the route ends where it starts.")
        if self._wrecked:
            raise StarnavError(f"{self.ship.name or 'The ship'} has no hull left. Repair it first.")
        hour = self.clock
        self.stop()
        self.roll_tables()  # while the voyage that called for them still has its seed
        ship, last = _ageing(replace(self.campaign.settings, now=hour), self.ship), self.voyage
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
        self.put(*discoveries.on_placing(self.campaign, self.ship))

    @property
    def flown(self) -> list[LogEntry]:
        """The entries of this voyage."""
        return log_of_voyage(self.campaign, self.voyage) if self.voyage else []

    @property
    def question(self) -> Question | None:
        """What the voyage waits for. None when it is over, and its tables are thrown."""
        return self.table_due or self.leg_question

    @property
    def leg_question(self) -> Question | None:
        """The same, as it would be in a campaign with no encounter tables."""
        voyage = self.under_way
        if not voyage or voyage.at >= len(voyage.legs):
            return None
        if halted := self.campaign.log.get(voyage.halted or ""):
            return Halt(halted)
        try:
            return self._next_question(voyage)
        except StarnavError as error:  # the book has been edited, or one of its formulas fails on this leg
            return Barred(voyage.legs[voyage.at], [str(error)], flyable=False)

    def _next_question(self, voyage: Voyage) -> Question:
        if call := self.call_due:
            return self._question_past(call)
        if not voyage.resolution and (barred := self._barred(voyage.legs[voyage.at])):
            return barred
        leg, resolver, resolution = self._dice()
        return resolver.ask(resolution) or Clear(leg)

    def _question_past(self, call: fuel.Call) -> Question:
        """Nothing is spent in port until the leg's first die, or on a leg that turns out to be barred."""
        dice, tank = call.source and call.source.dice, self.tank
        ahead = Flight(self.campaign, self.ship)
        ahead._make_call((dice.low, "picked") if dice else None)
        question = ahead._next_question(ahead._flying)
        if isinstance(question, Barred) and question.fuel_short:
            return question._replace(fuel_short=question.fuel_short + call.amount)
        if isinstance(question, Barred):
            return question
        if not (dice and tank and call.source):
            due = ahead.due_since(self.campaign.settings.now)
            return Stay(due) if due else question
        hours = {n: tank.hours(call.source.key, call.amount, n) for n in range(dice.low, dice.high + 1)}
        options = tuple(Option(total, total, f"takes {duration(time)}") for total, time in hours.items())
        return Ask(REFUELLING, "pilot", dice, options)

    def _barred(self, planned: Leg) -> Barred | None:
        leg, rules = self._leg(), self._rules()
        if self._wrecked:
            return Barred(leg, ["The ship has no hull left."])
        tank, burn = rules.tank, rules.burn(leg)
        # With a full tank, what the planner finds is all that refuelling cannot mend.
        fuelled = tank.holding(tank.size, unrefined=tank.unrefined) if tank else self.ship
        route = Route(start=leg.start, legs=(replace(leg, gate_hours=planned.gate_hours),))
        if reasons := Planner(self.campaign, fuelled, self.true_hour).obstacles(route):
            return Barred(leg, reasons, flyable=not rules.odds(leg).endless)
        if tank and burn > tank.aboard:
            needs = f"The {self.book.words.leg} takes {counted(burn, tank.unit)} of fuel"
            if burn > tank.size:
                return Barred(leg, [f"{needs}, and the tank holds {tank.size:,}."])
            reason = f"{needs}, and the ship has {f'{tank.aboard:,}' if tank.aboard else 'none'}."
            return Barred(leg, [reason], fuel_short=burn - tank.aboard)
        return None

    @property
    def offer(self) -> Offer | None:
        """Where the book says that the diversion at which the ship waits has left it."""
        entry = self._halted
        with suppress(StarnavError):  # the book may have changed since
            return self._dice()[1].offer(entry)
        return None

    @property
    def limp_hours(self) -> float | None:
        """How long the rest of this leg takes by the book's way of last resort, if the ship can limp on."""
        question, voyage, way = self.leg_question, self._flying, self.book.fallback_way
        settings = self.campaign.settings
        if not way or self._wrecked or voyage.legs[voyage.at].space == way:
            return None
        if limping.last_resort_barred(settings, self.ship, way):
            return None
        dead = isinstance(question, Barred) and limping.is_limping(settings, self.ship)
        if isinstance(question, Halt) or dead:
            rest = Course(distance=distance(self.campaign, *self._rest()), space=way)
            return self._rules().planned_hours(rest) or None
        return None

    def is_flying(self, route: Route) -> bool:
        """Whether a route is just the rest of this voyage. To set out on it would throw away its dice."""
        rest = rest_of_voyage(self.campaign, self.ship) if self.under_way else None
        return bool(rest and rest.route and way(rest.route) == way(route))

    def take_up(self, route: Route, trip: Trip) -> None:
        """If it `is_flying` that route, go on by its refuelling and layovers. Dice that are thrown stand.

        A leg that is barred waits for the GM's word all the same.
        """
        rest = rest_of_voyage(self.campaign, self.ship)
        if not (rest and rest.route and self.is_flying(route)) or _calls(rest.route) == _calls(route):
            return
        if isinstance(self.leg_question, Barred):
            return
        voyage, (first, *later) = self._flying, route.legs
        if voyage.called and first.port_hours:
            return  # the route was planned before the ship spent them
        called = voyage.called and not first.refuel
        if voyage.resolution or voyage.halted:
            first = replace(voyage.legs[voyage.at], layover_hours=first.layover_hours)
            called = voyage.called
        self._update(
            legs=(*voyage.legs[: voyage.at], first, *later),
            called=called,
            trip=replace(voyage.trip, fuel_sources=trip.fuel_sources),
        )

    def onward(self) -> Trip:
        """What is left of the trip, from where the ship is now, for planning it again."""
        voyage, here = self.voyage, self.ship.place
        if not voyage or not here:
            raise StarnavError("There is no voyage to plan again.")
        return onward(voyage.trip, here, voyage.legs[: voyage.at])

    def answer(self, total: int, how: How = "typed") -> None:
        """Give the next throw its total, or make the next choice."""
        if self.table_due:
            self.answer_table(total, how)
        else:
            self._answer_leg(total, how)

    def _answer_leg(self, total: int, how: How) -> None:
        if not isinstance(ask := self.leg_question, Ask):
            raise StarnavError("No throw is due.")
        if (call := self.call_due) and call.source and (dice := call.source.dice):
            self._make_call((dice.checked(total, ask.reason), how))
            return
        self._make_call()
        leg, resolver, resolution = self._dice()
        resolution = resolver.answer(resolution, total, how)
        self._update(thrown=self._flying.thrown + bool(ask.dice))
        self._advance(leg, resolution)

    def roll(
        self,
        reach: Reach,
        typed: Roller | None = None,
        progress: Progress = unwatched,
        typed_for_tables: Roller | None = None,
    ) -> None:
        """Go on by the app's dice, after any that are `typed`, but never past a choice.

        Only "end" carries on through an interruption. The others do so if the ship is waiting at one.
        It stops where an event falls due: before leaving port, or else at the end of that leg.
        A leg's tables are the last of its throws, and never take a total that was typed for its own dice.
        """
        only_tables = self.table_due and (reach != "end" or not self.under_way)
        if only_tables and reach == "throw":
            self.roll_table(typed_for_tables)
        elif not only_tables:
            self._roll_legs(reach, typed, progress)
        if reach != "throw":
            self.roll_tables(typed_for_tables)

    def _roll_legs(self, reach: Reach, typed: Roller | None, progress: Progress) -> None:
        voyage = self._flying
        roller, first = Roller(voyage.seed, thrown=voyage.thrown), voyage.at
        roller.typed = typed.typed if typed else roller.typed
        today = self.campaign.settings.now
        while True:
            match self.leg_question:
                case Stay():
                    self._make_call()
                case Ask(reason, _, dice) if dice:
                    self._answer_leg(*roller.throw(dice, reason))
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
        self._make_call()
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
        self._wait_at(self._halted, share)

    def _wait_at(self, entry: LogEntry, share: float) -> None:
        self.rewrite(self._cut(entry, share))
        self._look_round(entry.id, settled=False)

    def come_out(self, place: Place, later: float = 0.0, *, lived: bool = False) -> None:
        """End a diversion at a place, `later` hours on: below zero for the past. `lived`: aboard too."""
        entry = self._halted
        aboard = entry.ship_hours + (max(later, 0.0) if lived else 0.0)
        self.rewrite(replace(entry, end=place, outside_hours=entry.outside_hours + later, ship_hours=aboard))
        self.stop()

    def limp_on(self) -> None:
        """Give up the drive for dead, and finish this leg by the book's way of last resort."""
        if self.limp_hours is None or not (way := self.book.fallback_way):
            raise StarnavError("The ship cannot limp on from here.")
        self.put(limping.with_limp(self.campaign.settings, self.ship, limping=True))
        self._look_round(self._flying.halted, settled=True)
        leg = self._true_leg(*self._rest(), way)
        self._advance(leg, Resolver(self._rules(), leg).start())

    def can_rewind(self, entry: LogEntry) -> bool:
        """Whether the voyage can go back to this interruption: only its own legs and stops come after."""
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
        return all(
            e.voyage == voyage.id and (e.kind == "leg" or e.planned_hours or e.refuel or is_by_hand(e))
            for e in since
        )

    def rewind(self, entry: LogEntry) -> None:
        """Go back to an interruption that the ship carried on from, and wait there."""
        if not self.can_rewind(entry):
            raise StarnavError("The log has gone on since that leg. Use Undo to go back to it.")
        self._update(over=False, at=entry.leg, leaves=None, leg=None, resolution=None, halted=entry.id)
        while (last := log_of(self.campaign, self.ship.id)[-1]).id != entry.id:
            self._take_back(last, left=entry.space)
        self._wait_at(last, last.share if last.share < 1 else HALFWAY)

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
            self._update(over=True, at=at, called=False, leg=None, resolution=None, halted=None)
            self._update(clock=first.began, leaves=first.began)

    def _take_back(self, entry: LogEntry, left: Space) -> None:
        """`left` is the space that the ship was in, at the point that it goes back to."""
        self.erase(entry)
        book = self.book
        if entry.kind == "leg" and entry.space == book.fallback_way and left == book.main_way:
            # The drive had not yet been given up. A log from an older file does not record that.
            self.put(limping.with_limp(self.campaign.settings, self.ship, limping=False))

    @property
    def _halted(self) -> LogEntry:
        if not isinstance(question := self.leg_question, Halt):
            raise StarnavError("No leg is interrupted.")
        return question.entry
