"""Where each total of a throw leads. It is all that the resolver and the exact odds know of a step."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from starnav.model.chart import Space
from starnav.model.voyage import Tally
from starnav.rules.faults import TooMany
from starnav.rules.formula import Values
from starnav.rules.rulebook import Book
from starnav.rules.steps import Amount, Branch, Choice, Result, Roll, run_of
from starnav.rules.tally import NOTHING

MAX_REPEATS = 50  # of an amount's `each`


class Case(NamedTuple):
    """The totals of the dice that all come to the same thing."""

    low: int
    high: int
    chance: float
    then: tuple[str, ...] = ()
    tally: Tally = NOTHING
    kept: tuple[tuple[str, float], ...] = ()


def modifier(book: Book, way: Space, step: Roll | Amount, values: Values) -> int:
    return sum(formula.whole(values) for formula in book.modifiers_of(step, way).values())


def named_modifiers(
    book: Book, way: Space, step: Roll | Amount, values: Values
) -> tuple[tuple[str, int], ...]:
    """As (source, amount), without those that are zero."""
    amounts = ((name, formula.whole(values)) for name, formula in book.modifiers_of(step, way).items())
    return tuple((name(values), amount) for name, amount in amounts if amount)


def past_branches(book: Book, key: str, values: Values) -> tuple[str, ...]:
    """So that a throw can name what it leads to."""
    while isinstance(step := book.steps.get(key), Branch):
        key = step.lead(values)
    return run_of(key)


def _kept(step: Roll | Amount, total: int) -> tuple[tuple[str, float], ...]:
    return ((step.keep, float(total)),) if step.keep else ()


def _roll_cases(book: Book, way: Space, step: Roll, values: Values) -> Iterator[Case]:
    dice, bonus = step.dice(values), modifier(book, way, step, values)
    leads = [(span.low, span.high, key) for span, key in step.naturals.items()]
    leads += [(span.low - bonus, span.high - bonus, key) for span, key in step.leads(values)]
    edges = {int(edge) for low, high, _ in leads for edge in (low, high + 1) if dice.low < edge <= dice.high}
    starts: list[Case] = []
    for face in step.dice.totals(dice) if step.keep else sorted({dice.low, *edges}):
        key = next(key for low, high, key in leads if low <= face <= high)
        kept = _kept(step, face + bonus)
        then = past_branches(book, key, {**values, **dict(kept)} if kept else values)
        if kept or not starts or starts[-1].then != then:
            starts.append(Case(face, face, 0.0, then, kept=kept))
    for case, after in pairwise([*starts, Case(dice.high + 1, 0, 0.0)]):
        yield case._replace(high=after.low - 1, chance=dice.chance(case.low, after.low - 1))


def _amount_cases(book: Book, way: Space, step: Amount, values: Values) -> Iterator[Case]:
    dice, bonus = step.dice(values), modifier(book, way, step, values)
    faces = step.dice.totals(dice)
    if step.each and dice.high + bonus > MAX_REPEATS:
        raise TooMany(step.dice.place, f"“each” can repeat a step {MAX_REPEATS} times at most")
    for face, chance in zip(faces, dice.chances().values(), strict=True):
        total = face + bonus
        tally = step.tally({**values, "roll": float(total)})
        yield Case(face, face, chance, run_of(step.each) * total + step.then, tally, _kept(step, total))


def _cases(book: Book, way: Space, key: str, values: Values) -> Iterator[Case]:
    match step := book.steps[key]:
        case Result():
            tally = replace(
                step.tally(values),
                fate=step.fate,
                mishap=step.mishap or step.disaster,
                meltdown=step.disaster,
                interrupted=step.interrupts or (step.fate != "arrives" and not step.full_time),
            )
            yield Case(0, 0, 1.0, step.then, tally)
        case Branch():
            yield Case(0, 0, 1.0, past_branches(book, key, values))
        case Choice():
            for number, option in enumerate(step.options, 1):
                yield Case(number, number, float(number == 1), past_branches(book, option, values))
        case Amount():
            yield from _amount_cases(book, way, step, values)
        case _:
            yield from _roll_cases(book, way, step, values)


def cases(book: Book, way: Space, key: str, values: Values) -> tuple[Case, ...]:
    read = tuple([values.get(name) for name in book.reads((key,), way)])
    return book.remembered(("cases", way, key, read), lambda: tuple(_cases(book, way, key, values)))


def left_after(book: Book, key: str, case: Case, rest: tuple[str, ...]) -> tuple[str, ...]:
    """The steps still to come once `key` has gone that way."""
    step = book.steps[key]
    if isinstance(step, Result) and step.ends_repeats:
        rest = tuple(later for later in rest if later not in book.repeated)
    return case.then + rest
