"""A leg, one throw at a time. All of its state is in a Resolution, so it can stop at any throw."""

from itertools import groupby
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Course
from starnav.model.voyage import Event, How, Known, LogEntry, Resolution, Throw, Who
from starnav.rules.cases import Case, cases, left_after, named_modifiers
from starnav.rules.dice import Dice, Roller
from starnav.rules.rulebook import NO_ROLL
from starnav.rules.steps import Amount, Branch, Choice, PassOrFail, Result, Roll, Table
from starnav.rules.tally import added, hull_left
from starnav.rules.travel import Rules

MAX_THROWS = 2000  # on one leg
_MAX_RESULTS = 5000  # between two throws


class Option(NamedTuple):
    """A result that the GM can pick, and the totals that give it."""

    low: int
    high: int
    name: str

    @property
    def totals(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


class Ask(NamedTuple):
    """The next throw. With no dice it is a choice, answered by an option's `low`."""

    reason: str
    who: Who
    dice: Dice | None
    options: tuple[Option, ...]
    modifiers: tuple[tuple[str, int], ...] = ()
    target: int | None = None
    needed: int | None = None  # on the die itself
    under: bool = False  # the dice must show `needed` or less


class Offer(NamedTuple):
    """Where the book says that a diversion leaves the ship."""

    distance: float  # parsecs from the start of the leg
    direction: float | None  # degrees clockwise from the top of the map; None: the GM's choice
    at_star: bool  # at some star within that distance


class Resolver:
    def __init__(self, rules: Rules, course: Course, hazards: str = "") -> None:
        """`hazards` names what the course's penalty comes from."""
        self.rules, self.course = rules, course
        self._book, self._way = rules.book, rules.book.way_key(course.space)
        self._before = rules.values(course, hazards)
        throws = (step for step in rules.book.steps.values() if isinstance(step, Roll | Amount))
        self._keeps = {step.name: step.keep for step in throws if step.keep} if rules.book.kept else {}

    def start(self, *steps: str) -> Resolution:
        """Of the leg, or of the given steps."""
        if not steps and self.rules.odds(self.course).endless:
            raise StarnavError(f"This leg cannot be flown: {self.rules.leg_barred(self.course)}.")
        return self._settled(Resolution(todo=steps or self.rules.opening(self.course)))

    def ask(self, resolution: Resolution) -> Ask | None:
        """None once the dice are done."""
        if not resolution.todo:
            return None
        key, values = resolution.todo[0], self._values(resolution.throws)
        step = self._book.steps.get(key)
        missing = [later for later in resolution.todo if later not in self._book.steps]
        if missing or not isinstance(step, Roll | Amount | Choice):
            waiting = missing[0] if missing else key
            raise StarnavError(f"The voyage waits on “{waiting}”, which is no throw in these rules.")
        every = cases(self._book, self._way, key, values)
        if isinstance(step, Roll):
            runs = [list(run) for _, run in groupby(every, lambda case: case.then)]
            every = tuple(run[0]._replace(high=run[-1].high) for run in runs)
        options = tuple(Option(case.low, case.high, self._name(key, case)) for case in every)
        if isinstance(step, Choice):
            return Ask(step.name, step.who, None, options)
        modifiers = named_modifiers(self._book, self._way, step, values)
        ask = Ask(step.name, step.who, step.dice(values), options, modifiers)
        if isinstance(step, Table | PassOrFail):
            needed = step.needed(values, sum(amount for _, amount in modifiers))
            return ask._replace(target=step.target(values), needed=needed, under=bool(step.at_most))
        return ask

    def answer(self, resolution: Resolution, total: int, how: How) -> Resolution:
        ask = self.ask(resolution)
        if not ask:
            raise StarnavError("Nothing is left to throw on this leg.")
        if len(resolution.throws) >= MAX_THROWS:
            raise StarnavError(f"This leg has taken {MAX_THROWS:,} throws, and is no nearer its end.")
        (ask.dice or Dice(1, len(ask.options))).checked(total, ask.reason)
        key, rest = resolution.todo[0], resolution.todo[1:]
        every = cases(self._book, self._way, key, self._values(resolution.throws))
        case = next(case for case in every if case.low <= total <= case.high)
        # A throw names its result, so it stays hidden for as long as that does.
        steps: list[Any] = [self._book.steps[each] for each in (key, *self._named(key, case))]
        throw = Throw(
            reason=ask.reason,
            who=ask.who,
            dice=str(ask.dice or ""),
            value=total,
            result=self._name(key, case),
            modifiers=ask.modifiers,
            target=ask.target,
            how=how,
            known=max((step.known for step in steps), key=get_args(Known).index),
        )
        tally, throws = added(resolution.tally, case.tally), (*resolution.throws, throw)
        return self._settled(replace(resolution, todo=case.then + rest, tally=tally, throws=throws))

    def finish(self, resolution: Resolution, roller: Roller) -> Resolution:
        """Throw all that is left. A choice takes its first option, as the odds assume."""
        while ask := self.ask(resolution):
            total, how = roller.throw(ask.dice, ask.reason) if ask.dice else (1, "picked")
            resolution = self.answer(resolution, total, how)
        return resolution

    def offer(self, flown: Resolution | LogEntry) -> Offer | None:
        """The place that the book offers the GM after a diversion, if it gives one."""
        for event in reversed(flown.events):
            if isinstance(step := self._book.steps.get(event.key), Result) and (place := step.place):
                values = self._values(flown.throws)
                direction = place.direction(values) % 360 if place.direction else None
                return Offer(place.distance.within(values, 0, 1e6), direction, place.at_star)
        return None

    def _values(self, throws: tuple[Throw, ...]) -> dict[str, Any]:
        """A kept throw has a name that no other has, so its total can be read back from the record."""
        if not self._keeps:
            return self._before
        return self._before | {
            self._keeps[throw.reason]: float(throw.value + sum(amount for _, amount in throw.modifiers))
            for throw in throws
            if throw.reason in self._keeps
        }

    def _named(self, key: str, case: Case) -> tuple[str, ...]:
        return () if isinstance(self._book.steps[key], Amount) else case.then

    def _name(self, key: str, case: Case) -> str:
        if named := self._named(key, case):
            return getattr(self._book.steps[named[0]], "name", "")
        return "" if isinstance(self._book.steps[key], Amount) else "Nothing happens"

    def _settled(self, resolution: Resolution) -> Resolution:
        """With every result applied, up to the next throw."""
        book, values = self._book, self._values(resolution.throws)
        todo, band, tally, events = resolution.todo, resolution.band, resolution.tally, resolution.events
        for _ in range(_MAX_RESULTS):
            if not todo and tally.hull and tally.fate != "lost":
                todo = () if hull_left(self.rules.ship.hull, tally.hull) else ("hull_gone",)
            if not todo or not isinstance(step := book.steps.get(todo[0]), Result | Branch):
                return replace(resolution, todo=todo, band=band, tally=tally, events=events)
            key, rest = todo[0], todo[1:]
            (case,) = cases(book, self._way, key, values)
            if isinstance(step, Result):
                if step.text:
                    text = step.text(values | {"repeats_left": sum(later in book.repeated for later in rest)})
                    events += (Event(key=key, name=step.name, text=text, known=step.known),)
                band = key if step.band and band == NO_ROLL else band
            todo, tally = left_after(book, key, case, rest), added(tally, case.tally)
        raise StarnavError(f"This leg has had {_MAX_RESULTS:,} results with no throw, and is still not over.")


def resolve(rules: Rules, course: Course, roller: Roller) -> Resolution:
    resolver = Resolver(rules, course)
    return resolver.finish(resolver.start(), roller)
