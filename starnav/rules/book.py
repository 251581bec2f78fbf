"""The rule tables, read from resources/rules/.

A rule set is a graph of steps. A `Result` does something to the leg, and any other step is a throw or
a choice. `cases` says where each face of a throw leads, and it is all that the resolver, the exact odds
and the printed tables know of the rules.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeVar

from starnav.model.voyage import Damage, Fate, Known, Tally, Who
from starnav.model.words import HOURS_PER_YEAR
from starnav.rules.dice import Dice, parse
from starnav.rules.figures import FOLDER, HOUSE, Data, Overrides, house_number, read

H = TypeVar("H")

FATES: tuple[Fate, ...] = ("arrives", "diverted", "lost")  # each outranks those before it
NOTHING = Tally()


class Terms(NamedTuple):
    """All that the tables can depend on."""

    save: int
    modifier: int = 0
    hard_gm: bool = False
    house: Overrides = ()

    def figure(self, figure: float | str) -> float:
        """A figure in the tables is a number, or the key of a House number."""
        return house_number(self.house, figure) if isinstance(figure, str) else figure


class Case(NamedTuple):
    """The totals of a throw that all come to the same thing."""

    low: int
    high: int
    chance: float
    then: tuple[str, ...] = ()
    tally: Tally = NOTHING


class Step(Data, frozen=True, kw_only=True, tag_field="kind", tag=str.lower):
    name: str
    known: Known = "now"

    @property
    def leads_to(self) -> tuple[str, ...]:
        raise NotImplementedError


class Result(Step, frozen=True, kw_only=True):
    text: str = ""  # the narration; with none, it only joins other results
    band: bool = False  # its key is the leg's band
    fate: Fate = "arrives"
    mishap: bool = False
    meltdown: bool = False
    factor: float | str = 1.0
    slip: float = 1.0
    jump_years: float = 0.0
    hull_percent: int = 0
    interrupts: bool = False  # as does any fate but `arrives`, unless the ship `reaches` its goal
    reaches: bool = False
    halts: bool = False  # it ends the repeats of an Amount's `each`, as does any fate but `arrives`
    hard_gm: str = ""  # the result that takes its place under that option
    then: tuple[str, ...] = ()

    @property
    def leads_to(self) -> tuple[str, ...]:
        return self.then

    @property
    def ends_repeats(self) -> bool:
        return self.halts or self.fate != "arrives"

    def tally(self, terms: Terms) -> Tally:
        return Tally(
            fate=self.fate,
            mishap=self.mishap,
            meltdown=self.meltdown,
            factor=terms.figure(self.factor),
            slip=self.slip,
            jump=self.jump_years * HOURS_PER_YEAR,
            hull=((0, self.hull_percent),) if self.hull_percent else (),
            interrupted=self.interrupts or (self.fate != "arrives" and not self.reaches),
        )


class Roll(Step, frozen=True, kw_only=True):
    who: Who = "gm"
    dice: str = "d20"

    def thrown(self, terms: Terms) -> Dice:
        return parse(self.dice.format_map({key: terms.figure(key) for key in HOUSE if key in self.dice}))

    def cases(self, terms: Terms) -> Iterator[Case]:
        """Neighbouring faces that lead to the same step are one case."""
        chances = self.thrown(terms).chances()
        for key, run in groupby(sorted(chances), lambda face: self.lead(face, terms)):
            faces = list(run)
            yield Case(faces[0], faces[-1], sum(chances[face] for face in faces), (key,))

    def lead(self, face: int, terms: Terms) -> str:
        raise NotImplementedError


class DiceTable(Roll, frozen=True, kw_only=True, tag="table"):
    rows: dict[str, str]  # "3" or "1-2", and the step that it leads to
    like: str = ""  # the table that has the other rows

    @property
    def all_rows(self) -> dict[str, str]:
        base = STEPS.get(self.like)
        return (base.rows if isinstance(base, DiceTable) else {}) | self.rows

    @property
    def leads_to(self) -> tuple[str, ...]:
        return tuple(self.all_rows.values())

    def lead(self, face: int, terms: Terms) -> str:
        key = next(key for faces, key in self.all_rows.items() if face <= int(faces.split("-")[-1]))
        return (terms.hard_gm and getattr(STEPS[key], "hard_gm", "")) or key


class Chance(Roll, frozen=True, kw_only=True):
    """One die, at or under a figure."""

    dice: str = "d100"
    at_most: int | str
    then: str

    @property
    def leads_to(self) -> tuple[str, ...]:
        return (self.then,)

    def cases(self, terms: Terms) -> Iterator[Case]:
        sides, hits = self.thrown(terms).sides, int(terms.figure(self.at_most))
        if hits:
            yield Case(1, hits, hits / sides, (self.then,))
        if hits < sides:
            yield Case(hits + 1, sides, 1 - hits / sides)


class Amount(Roll, frozen=True, kw_only=True):
    """A throw whose total is a quantity. Its fields say what each point of it does."""

    delay: float = 0.0
    jump_years: float = 0.0
    factor_over: int = 0  # the time factor is the total over this
    hull: bool = False
    engine: bool = False
    each: str = ""  # a step that is repeated once for each point

    @property
    def leads_to(self) -> tuple[str, ...]:
        return (self.each,) if self.each else ()

    def cases(self, terms: Terms) -> Iterator[Case]:
        for total, chance in sorted(self.thrown(terms).chances().items()):
            tally = Tally(
                factor=total / self.factor_over if self.factor_over else 1.0,
                delay=total * self.delay,
                jump=total * self.jump_years * HOURS_PER_YEAR,
                hull=((total, 0),) if self.hull else (),
                engine=total * self.engine,
            )
            yield Case(total, total, chance, self.leads_to * total, tally)


class Test(Roll, frozen=True, kw_only=True):
    """Pass or fail against the pilot's save. If `modified`, a natural 1 fails and a natural 20 passes."""

    success: str
    failure: str
    modified: bool = False

    @property
    def leads_to(self) -> tuple[str, ...]:
        return self.success, self.failure

    def lead(self, face: int, terms: Terms) -> str:
        return self.success if face >= needed(terms, modified=self.modified) else self.failure


class Band(Data, frozen=True):
    result: str
    up_to: float = float("inf")


class Check(Roll, frozen=True, kw_only=True):
    """A modified throw against the pilot's save, read by its margin."""

    natural_1: str
    natural_20: str
    bands: tuple[Band, ...]
    modified: bool = True

    @property
    def leads_to(self) -> tuple[str, ...]:
        return self.natural_1, *(band.result for band in self.bands), self.natural_20

    def lead(self, face: int, terms: Terms) -> str:
        margin = face + terms.modifier - terms.save
        by_margin = next(band.result for band in self.bands if margin <= band.up_to)
        return {1: self.natural_1, 20: self.natural_20}.get(face, by_margin)


class Choice(Step, frozen=True, kw_only=True):
    """Not a throw. The odds take the first option."""

    who: Who
    options: tuple[str, ...]

    @property
    def leads_to(self) -> tuple[str, ...]:
        return self.options

    def cases(self, terms: Terms) -> Iterator[Case]:
        return (Case(i, i, float(i == 1), (key,)) for i, key in enumerate(self.options, 1))


AnyStep = Result | DiceTable | Chance | Amount | Test | Check | Choice


class _File(Data, frozen=True):
    steps: dict[str, AnyStep]


STEPS: dict[str, AnyStep] = {
    key: step
    for path in sorted(FOLDER.glob("*.toml"))
    if path.name != "figures.toml"
    for key, step in read(path.name, _File).steps.items()
}
BANDS = tuple(key for key, step in STEPS.items() if isinstance(step, Result) and step.band)
REPEATED = frozenset(step.each for step in STEPS.values() if isinstance(step, Amount) and step.each)


@lru_cache(maxsize=4096)
def cases(key: str, terms: Terms) -> tuple[Case, ...]:
    step = STEPS[key]
    if isinstance(step, Result):
        return (Case(0, 0, 1.0, step.then, step.tally(terms)),)
    return tuple(step.cases(terms))


def needed(terms: Terms, *, modified: bool = True) -> int:
    """The lowest face of the d20 that passes."""
    return min(max(terms.save - terms.modifier, 2), 20) if modified else terms.save


def added(a: Tally, b: Tally) -> Tally:
    return Tally(
        fate=max(a.fate, b.fate, key=FATES.index),
        mishap=a.mishap or b.mishap,
        meltdown=a.meltdown or b.meltdown,
        factor=a.factor * b.factor,
        delay=a.delay + b.delay,
        slip=a.slip * b.slip,
        jump=a.jump + b.jump,
        hull=a.hull + b.hull,
        engine=a.engine + b.engine,
        interrupted=a.interrupted or b.interrupted,
    )


def hull_left(hull: H, damage: tuple[Damage, ...]) -> H:
    """What remains of a hull, never below 0. It takes an int or a numpy array of them."""
    left: int = hull  # type: ignore[assignment]
    for points, percent in damage:
        left = left - points - left * percent // 100
        left = left * (left > 0)
    return left  # type: ignore[return-value]
