"""Keeping from the crew each throw that could tell of a secret hazard, lane or tag, whatever the book says.

What is kept back follows from the book alone. Were it to follow from the leg, the gap would show the secret.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from starnav.model.chart import Space
from starnav.model.voyage import Resolution
from starnav.rules import Book
from starnav.rules.formula import Formula
from starnav.rules.rulebook import following
from starnav.rules.steps import Amount, Branch, Result, Roll, Step

_OF_THE_MAP = frozenset({"penalty", "in_region", "lane", "lane_modifier", "beacon"})


def _reads(formulas: Iterable[Formula], names: set[str]) -> bool:
    return any(not names.isdisjoint(formula.names) for formula in formulas)


def _up_to_a_throw(step: Step) -> list[str]:
    return following(step) if isinstance(step, Branch | Result) else []


def _past_branches(step: Step) -> list[str]:
    return following(step) if isinstance(step, Branch) else []


def _telling_throws(book: Book, way: Space, names: set[str]) -> dict[str, Roll | Amount]:
    """Those that read these names, that are thrown only because of them, or whose result they pick."""
    forks = {
        key for key, step in book.steps.items() if isinstance(step, Branch) and _reads([step.when], names)
    }
    called_for = set(book.reached(forks, _up_to_a_throw))
    return {
        key: step
        for key, step in book.steps.items()
        if isinstance(step, Roll | Amount)
        and (
            key in called_for
            or _reads(book.deciding(step, way), names)
            or not forks.isdisjoint(book.reached(following(step), _past_branches))
        )
    }


def _kept_back(book: Book, way: Space) -> tuple[set[str], set[str]]:
    """The names of those throws, and the keys of the results whose narration quotes a secret."""
    names = {*_OF_THE_MAP, *book.tag_names}  # a star can be unsurveyed, and a tag the GM's own
    if _reads([book.ways[way].hours], names):
        names.add("planned")
    while True:
        throws = _telling_throws(book, way, names).values()
        kept = {step.keep for step in throws if step.keep}
        if kept <= names:
            break
        names |= kept
    results = {
        key
        for key, step in book.steps.items()
        if isinstance(step, Result) and _reads(step.text.formulas, names)
    }
    return {step.name for step in throws}, results


def guarded(book: Book, space: Space, resolution: Resolution) -> Resolution:
    """With those throws and results marked as never known."""
    way = book.way_key(space)
    reasons, results = book.remembered(("kept back", way), lambda: _kept_back(book, way))
    return replace(
        resolution,
        throws=tuple(replace(t, known="never") if t.reason in reasons else t for t in resolution.throws),
        events=tuple(replace(e, known="never") if e.key in results else e for e in resolution.events),
    )
