"""The steps of a rulebook. A `Result` does something to the leg, a `Branch` picks the next step by a
formula, and any other step is a throw or a choice. docs/writing-a-rulebook.md explains each key.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct, field

from starnav.model.voyage import Fate, Known, Tally, Who
from starnav.model.words import HOURS_PER_YEAR
from starnav.rules.dice import Dice
from starnav.rules.faults import BookError, TooMany
from starnav.rules.formula import Formula, Text, Values

MAX_DICE, MAX_SIDES = 100, 1_000_000
MAX_TOTALS = 1000  # of a throw that is read total by total
_MOST_HOURS, _MOST_FACTOR, _MOST_DAMAGE = 1e12, 1e6, 1_000_000

Modifiers = dict[Text, Formula]  # each under the name of its source


class Data(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Part of a rule file."""


class DiceFormula:
    """Such as "3d6", "d20" or "{engines}d6"."""

    def __init__(self, text: str, place: str = "", figures: Mapping[str, Formula] | None = None) -> None:
        part = r"[0-9]{1,9}|\{[^{}]*\}"
        if not (match := re.fullmatch(rf"({part})?[dD]({part})", text.strip())):
            reason = f"“{text[:60]}” is not a throw such as 3d6, d20 or {{engines}}d6"
            raise BookError(place, f"{reason} (what is added to a throw goes in its modifiers)")
        self.text, self.place = text, place
        self.formulas = tuple(Formula(each.strip("{}"), place, figures) for each in match.groups("1"))
        self.names = self.formulas[0].names | self.formulas[1].names
        if not self.names:
            self({})

    def __call__(self, values: Values) -> Dice:
        number, sides = self.formulas
        dice = Dice(number.whole(values, 1, MAX_DICE), sides.whole(values, 1, MAX_SIDES))
        if dice.number > 1:
            self.totals(dice)
        return dice

    def totals(self, dice: Dice) -> range:
        if dice.high - dice.low >= MAX_TOTALS:
            raise TooMany(self.place, f"{dice} has too many outcomes to count: the limit is {MAX_TOTALS:,}")
        return range(dice.low, dice.high + 1)


class Span(NamedTuple):
    """The totals of a table's row. An open end is infinite."""

    low: float
    high: float

    @classmethod
    def of(cls, text: str, place: str) -> "Span":
        number = r"([-+]?[0-9]{1,9})"
        pattern = rf"{number}(?: ?(?:-|–|to) ?{number}| or (more|less))?"
        if not (match := re.fullmatch(pattern, text.strip().replace("−", "-"))):
            raise BookError(place, "a row is written as 3, 1-2, “-4 to -3”, “12 or less” or “16 or more”")
        low = -math.inf if match[3] == "less" else int(match[1])
        high = math.inf if match[3] == "more" else int(match[2] or match[1])
        if low > high:
            raise BookError(place, "a row goes from its lowest total to its highest")
        return cls(low, high)

    def __str__(self) -> str:
        if self.low == -math.inf:
            return f"{self.high} or less"
        if self.high == math.inf:
            return f"{self.low} or more"
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


class Effects(Data, frozen=True, kw_only=True):
    """What a result or an amount does to the leg. In an amount, the formulas can read `roll`."""

    factor: Formula | None = None  # on the planned time
    hours: Formula | None = None
    days: Formula | None = None
    slip: Formula | None = None  # a further factor and further years, which the crew does not live through
    slip_years: Formula | None = None
    hull: Formula | None = None
    hull_percent: Formula | None = None
    engine: Formula | None = None

    def tally(self, values: Values) -> Tally:
        def figure(formula: Formula | None, usual: float, most: float) -> float:
            return formula.within(values, 0, most) if formula else usual

        damage = int(figure(self.hull, 0, _MOST_DAMAGE)), int(figure(self.hull_percent, 0, 100))
        return Tally(
            factor=figure(self.factor, 1.0, _MOST_FACTOR),
            delay=figure(self.hours, 0.0, _MOST_HOURS) + 24 * figure(self.days, 0.0, _MOST_HOURS),
            slip=figure(self.slip, 1.0, _MOST_FACTOR),
            jump=figure(self.slip_years, 0.0, 1e9) * HOURS_PER_YEAR,
            hull=(damage,) if any(damage) else (),
            engine=int(figure(self.engine, 0, _MOST_DAMAGE)),
        )


class Offered(Data, frozen=True, kw_only=True):
    """Where a diversion leaves the ship. Its formulas are read once the leg's dice are done."""

    distance: Formula  # parsecs from the start of the leg
    direction: Formula | None = None  # degrees clockwise from the top of the map
    at_star: bool = False  # at some star within that distance


class Result(Effects, frozen=True, kw_only=True):
    name: str
    text: Text = Text("")  # the narration
    printed: str = ""  # its effect in the printed tables, where the usual wording will not do
    known: Known = "now"
    band: bool = False  # the first such result on a leg names how the leg went
    fate: Fate = "arrives"
    mishap: bool = False
    disaster: bool = False  # the worst kind of mishap, which forecasts count on its own
    interrupts: bool = False  # as does any fate but `arrives`, unless it takes the `full_time`
    full_time: bool = False
    halts: bool = False  # it ends the repeats of an amount's `each`, as does any fate but `arrives`
    place: Offered | None = None
    earlier: bool = False  # a diversion that comes out in the past
    then: tuple[str, ...] = ()

    @property
    def ends_repeats(self) -> bool:
        return self.halts or self.fate != "arrives"

    def runs(self) -> Iterable[tuple[str, ...]]:
        """Each list of steps that can follow it."""
        return [self.then]


class Branch(Data, frozen=True, kw_only=True):
    when: Formula
    then: str
    otherwise: str = ""

    def lead(self, values: Values) -> str:
        return self.then if self.when(values) else self.otherwise

    def runs(self) -> Iterable[tuple[str, ...]]:
        return [(self.then,), run_of(self.otherwise)]


class Choice(Data, frozen=True, kw_only=True):
    """Not a throw. The odds take the first option."""

    name: str
    who: Who = "crew"
    known: Known = "now"
    options: tuple[str, ...]

    def runs(self) -> Iterable[tuple[str, ...]]:
        return [(option,) for option in self.options]


class Amount(Effects, frozen=True, kw_only=True):
    """A throw whose total is a quantity."""

    name: str
    dice: DiceFormula
    who: Who = "gm"
    known: Known = "now"
    printed: str = ""
    modified: bool = False  # it takes the way's modifiers, before its own
    modifiers: Modifiers = field(default_factory=dict)
    keep: str = ""  # the name under which later steps read its total
    each: str = ""  # a step that is repeated once for each point
    then: tuple[str, ...] = ()

    def runs(self) -> Iterable[tuple[str, ...]]:
        return [(self.each, self.each, *self.then) if self.each else self.then]


class Roll(Data, frozen=True, kw_only=True):
    """A throw that picks the next step."""

    name: str
    dice: DiceFormula
    who: Who = "gm"
    known: Known = "now"
    printed: str = ""
    title: str = ""  # of its printed table
    modified: bool = False
    modifiers: Modifiers = field(default_factory=dict)
    keep: str = ""
    at_least: Formula | None = None  # the total that passes
    at_most: Formula | None = None
    naturals: dict[Span, str] = field(default_factory=dict)  # by the dice alone, whatever the total
    main: bool = False  # it is the throw that "To roll" speaks of
    always: str | None = None  # it is turned off, and this step follows with no throw

    def target(self, values: Values) -> int | None:
        formula = self.at_least or self.at_most
        return formula.whole(values) if formula else None

    def needed(self, values: Values, modifier: int) -> int | None:
        """What the dice themselves must show. Naturals at the two ends keep it off a certainty."""
        if (target := self.target(values)) is None:
            return None
        dice, needed = self.dice(values), target - modifier
        for span in self.naturals:
            if span.low <= dice.low and span.high < dice.high:
                needed = max(needed, int(span.high) + (1 if self.at_least else 0))
            elif span.high >= dice.high and span.low > dice.low:
                needed = min(needed, int(span.low) - (0 if self.at_least else 1))
        return needed

    def leads(self, values: Values) -> Iterator[tuple[Span, str]]:
        """The step for every total."""
        raise NotImplementedError

    def _either(self, values: Values, success: str, failure: str) -> Iterator[tuple[Span, str]]:
        target = self.target(values) or 0
        cut, below, above = (target, failure, success) if self.at_least else (target + 1, success, failure)
        yield Span(-math.inf, cut - 1), below
        yield Span(cut, math.inf), above

    def _runs(self, *keys: str) -> Iterable[tuple[str, ...]]:
        return [run_of(key) for key in (*keys, *self.naturals.values())]


class Table(Roll, frozen=True, kw_only=True):
    rows: dict[Span, str]
    by_margin: bool = False  # its rows are read by the total less the target
    like: str = ""  # the table that has the other rows

    def leads(self, values: Values) -> Iterator[tuple[Span, str]]:
        shift = (self.target(values) or 0) if self.by_margin else 0
        return ((Span(span.low + shift, span.high + shift), key) for span, key in self.rows.items())

    def runs(self) -> Iterable[tuple[str, ...]]:
        return self._runs(*self.rows.values())


class PassOrFail(Roll, frozen=True, kw_only=True):
    success: str = ""
    failure: str = ""

    def leads(self, values: Values) -> Iterator[tuple[Span, str]]:
        return self._either(values, self.success, self.failure)

    def runs(self) -> Iterable[tuple[str, ...]]:
        return self._runs(self.success, self.failure)


class Chance(Roll, frozen=True, kw_only=True):
    """Something that may happen. Nobody passes or fails it, so the log shows no target."""

    dice: DiceFormula = DiceFormula("d100")
    then: str

    def leads(self, values: Values) -> Iterator[tuple[Span, str]]:
        return self._either(values, self.then, "")

    def runs(self) -> Iterable[tuple[str, ...]]:
        return self._runs(self.then, "")


Step = Result | Branch | Choice | Amount | Table | PassOrFail | Chance
KINDS: dict[str, type[Step]] = {
    "result": Result,
    "branch": Branch,
    "choice": Choice,
    "amount": Amount,
    "table": Table,
    "check": PassOrFail,
    "chance": Chance,
}


def run_of(key: str) -> tuple[str, ...]:
    """An empty key leads nowhere."""
    return (key,) if key else ()


def formulas_in(part: object) -> Iterator[Formula]:
    """Those in any part of a book that decide something, which leaves out those in its texts."""
    if isinstance(part, Formula):
        yield part
    elif isinstance(part, DiceFormula):
        yield from part.formulas
    elif isinstance(part, Data):
        yield from formulas_in(tuple(getattr(part, name) for name in part.__struct_fields__))
    elif isinstance(part, dict | tuple):
        for each in part.values() if isinstance(part, dict) else part:
            yield from formulas_in(each)
