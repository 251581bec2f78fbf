"""A leg, one throw at a time. All of its state is in a Resolution, so it can stop at any throw."""

from typing import NamedTuple, get_args

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Course
from starnav.model.voyage import Event, How, Known, Resolution, Throw, Who
from starnav.rules import book
from starnav.rules.book import REPEATED, STEPS, Amount, Case, Choice, Result, Test, added, cases
from starnav.rules.dice import Dice, Roller
from starnav.rules.travel import Rules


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


def case_name(step: book.AnyStep, case: Case) -> str:
    if isinstance(step, Amount):
        return ""
    return STEPS[case.then[0]].name if case.then else "Nothing happens"


class Resolver:
    def __init__(self, rules: Rules, course: Course, hazards: str = "") -> None:
        """`hazards` names what the course's penalty comes from."""
        self.rules, self.course = rules, course
        self._modifiers = rules.modifiers(course, hazards)
        self._terms = rules.terms(course)

    def start(self, *steps: str) -> Resolution:
        """Of the leg, or of the given steps."""
        return self._settled(Resolution(todo=steps or self.rules.opening(self.course)))

    def ask(self, resolution: Resolution) -> Ask | None:
        """None once the dice are done."""
        if not resolution.todo:
            return None
        key = resolution.todo[0]
        step = STEPS.get(key)
        if step is None or isinstance(step, Result):
            raise StarnavError(f"The voyage waits on “{key}”, which is no throw in these rules.")
        options = tuple(Option(c.low, c.high, case_name(step, c)) for c in cases(key, self._terms))
        if isinstance(step, Choice):
            return Ask(step.name, step.who, None, options)
        ask = Ask(step.name, step.who, step.thrown(self._terms), options)
        if isinstance(step, Test | book.Check):
            modifiers = self._modifiers if step.modified else ()
            needed = book.needed(self._terms, modified=step.modified)
            return ask._replace(modifiers=modifiers, target=self._terms.save, needed=needed)
        return ask

    def answer(self, resolution: Resolution, total: int, how: How) -> Resolution:
        ask = self.ask(resolution)
        if not ask:
            raise StarnavError("Nothing is left to throw on this leg.")
        (ask.dice or Dice(1, len(ask.options))).checked(total, ask.reason)
        key, *todo = resolution.todo
        step = STEPS[key]
        case = next(case for case in cases(key, self._terms) if case.low <= total <= case.high)
        # A throw names its result, so it stays hidden for as long as that does.
        named = [] if isinstance(step, Amount) else [STEPS[then].known for then in case.then]
        throw = Throw(
            reason=ask.reason,
            who=ask.who,
            dice=str(ask.dice or ""),
            value=total,
            result=case_name(step, case),
            modifiers=ask.modifiers,
            target=ask.target,
            how=how,
            known=max([step.known, *named], key=get_args(Known).index),
        )
        tally, throws = added(resolution.tally, case.tally), (*resolution.throws, throw)
        return self._settled(replace(resolution, todo=(*case.then, *todo), tally=tally, throws=throws))

    def finish(self, resolution: Resolution, roller: Roller) -> Resolution:
        """Throw all that is left. A choice takes its first option, as the odds assume."""
        while ask := self.ask(resolution):
            total, how = roller.throw(ask.dice, ask.reason) if ask.dice else (1, "picked")
            resolution = self.answer(resolution, total, how)
        return resolution

    def _settled(self, resolution: Resolution) -> Resolution:
        """With every result applied, up to the next throw."""
        todo, band, tally, events = resolution.todo, resolution.band, resolution.tally, resolution.events
        while todo and isinstance(step := STEPS[todo[0]], Result):
            key, todo = todo[0], todo[1:]
            if step.text:
                text = step.text.format(repeats_left=sum(later in REPEATED for later in todo))
                events += (Event(key=key, name=step.name, text=text, known=step.known),)
            if step.ends_repeats:
                todo = tuple(later for later in todo if later not in REPEATED)
            todo = (*step.then, *todo)
            band = key if step.band else band
            tally = added(tally, step.tally(self._terms))
        resolution = replace(resolution, todo=todo, band=band, tally=tally, events=events)
        wrecked = tally.hull and not book.hull_left(self.rules.ship.hull, tally.hull)
        if wrecked and tally.fate != "lost" and not todo:
            return self._settled(replace(resolution, todo=("hull_gone",)))
        return resolution


def resolve(rules: Rules, course: Course, roller: Roller) -> Resolution:
    resolver = Resolver(rules, course)
    return resolver.finish(resolver.start(), roller)
