"""The throw that a leg hangs on, as "To roll" words it."""

from typing import NamedTuple

from starnav.model.chart import Space
from starnav.model.words import signed
from starnav.rules.cases import cases, named_modifiers
from starnav.rules.dice import Dice
from starnav.rules.formula import Values
from starnav.rules.rulebook import Book
from starnav.rules.steps import PassOrFail, Step, Table


class Check(NamedTuple):
    modifiers: tuple[tuple[str, int], ...]  # (source, amount)
    target: int
    needed: int  # on the dice themselves
    name: str
    dice: Dice
    under: bool = False  # the dice must show `needed` or less
    later: tuple[str, ...] = ()  # sources that wait on an earlier throw, which `needed` counts as zero
    called: str = ""  # where it may be skipped, the book's words for when it is made

    @property
    def modifier(self) -> int:
        return sum(amount for _, amount in self.modifiers)

    @property
    def brief(self) -> str:
        """For a column: "13+", "≤11", and in brackets where it may be skipped."""
        text = f"≤{self.needed}" if self.under else f"{self.needed}+"
        return f"({text})" if self.called else text

    @property
    def text(self) -> str:
        """Such as "17 or more (d20 −5 against 12)"."""
        parts = [str(self.dice), *(f"+ {source}" for source in self.later)]
        if self.modifier:
            parts.append(signed(self.modifier))
        text = (
            f"{self.needed} or {'less' if self.under else 'more'} ({' '.join(parts)} against {self.target})"
        )
        return f"{text}, {self.called}" if self.called else text


def main_check(book: Book, way: Space, opening: tuple[str, ...], values: Values) -> Check | None:
    """The first throw that is marked `main`, or in a book with none, the first that has a target."""
    keys = {id(step): key for key, step in book.steps.items()}
    marked = any(getattr(step, "main", False) for step in book.steps.values())

    def after(step: Step) -> list[str]:
        return [key for case in cases(book, way, keys[id(step)], values) if case.chance for key in case.then]

    def is_main(step: Step) -> bool:
        if not isinstance(step, Table | PassOrFail):
            return False
        return step.main if marked else bool(step.at_least or step.at_most)

    def until_found(step: Step) -> list[str]:
        if is_main(step):
            return []
        # With no throw yet made, a step that reads one cannot be worked out.
        if book.kept.isdisjoint(book.reads((keys[id(step)],), way)):
            return after(step)
        return [key for run in step.runs() for key in run]

    for step in (book.steps[key] for key in book.reached(opening, until_found)):
        if isinstance(step, Table | PassOrFail) and is_main(step):
            modifiers = named_modifiers(book, way, step, values)
            sources = book.modifiers_of(step, way).items()
            return Check(
                modifiers=modifiers,
                target=step.target(values) or 0,
                needed=step.needed(values, sum(amount for _, amount in modifiers)) or 0,
                name=step.name,
                dice=step.dice(values),
                under=not step.at_least,
                later=tuple(name(values) for name, formula in sources if formula.names & book.kept),
            )
    return None
