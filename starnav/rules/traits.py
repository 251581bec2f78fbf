"""What a rulebook gives plans and logs to speak of. A figure that it cannot move gets no column."""

from typing import NamedTuple

from starnav.model.words import counted
from starnav.rules.declared import Words
from starnav.rules.rulebook import Book
from starnav.rules.steps import Amount, Effects, PassOrFail, Result, Roll, Table, formulas_in


class Traits(NamedTuple):
    dice: bool  # a leg, or a refuelling, can take a time that is not known beforehand
    checks: bool  # there is a number to roll
    penalties: bool  # hazards change something
    mishaps: bool
    disasters: bool
    damage: bool
    diverts: bool
    loses: bool

    @property
    def can_fail(self) -> bool:
        """Whether a ship may never arrive."""
        return self.diverts or self.loses


def traits(book: Book) -> Traits:
    return book.remembered("traits", lambda: _traits(book))


def _traits(book: Book) -> Traits:
    steps = [book.steps[key] for key in book.reached(key for way in book.ways.values() for key in way.start)]
    results = [step for step in steps if isinstance(step, Result)]
    fuel_dice = bool(book.fuel and any(source.dice for source in book.fuel.sources.values()))
    damage = book.has_hull and any(isinstance(s, Effects) and (s.hull or s.hull_percent) for s in steps)
    return Traits(
        dice=fuel_dice or any(isinstance(step, Roll | Amount) for step in steps),
        checks=any(isinstance(s, Table | PassOrFail) and (s.at_least or s.at_most) for s in steps),
        penalties=any(
            "penalty" in each.names for part in (book.ways, book.steps) for each in formulas_in(part)
        ),
        mishaps=any(result.mishap for result in results),
        disasters=any(result.disaster for result in results),
        damage=damage,
        diverts=any(result.fate == "diverted" for result in results),
        loses=damage or any(result.fate == "lost" for result in results),
    )


def has_tables(book: Book) -> bool:
    rolls = any(isinstance(step, Roll) for step in book.steps.values())
    return rolls or any(stat.columns for stat in book.stats.values())


def has_engine_damage(book: Book) -> bool:
    return any(getattr(step, "engine", None) for step in book.steps.values())


def has_repairs(book: Book) -> bool:
    return book.has_hull or has_engine_damage(book) or bool(book.fallback_way)


def drive_name(book: Book) -> str:
    return book.stats[book.drive].label if book.drive else "drive"


def limp_stat(book: Book) -> str | None:
    """The yes-or-no stat that says that a ship has given up its drive."""
    return next((way.fallback.stat for way in book.ways.values() if way.fallback), None)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def jumps(book: Book, count: int) -> str:
    """Such as "12 legs", "3 jumps" or "1 drill"."""
    return counted(count, book.words.leg)


def fuel_amount(book: Book, amount: int) -> str:
    """Such as "2 parsecs". A log may tell of fuel under a book that has none."""
    return counted(amount, book.fuel.unit if book.fuel else "unit")


def money(book: Book, amount: float) -> str:
    """Such as "20,000 cr". Only a small sum shows its fraction."""
    unit = "cr" if book.words.money == Words().money else book.words.money
    figure = f"{abs(amount):,.0f}" if abs(amount) >= 100 else f"{round(abs(amount), 2):g}"
    return f"{'−' if amount < 0 and figure != '0' else ''}{figure} {unit}"
