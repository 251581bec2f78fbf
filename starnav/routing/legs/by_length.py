"""A book's formulas for many lengths of one kind of leg at once: on a free map, every leg has its own."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np

from starnav.model import Course
from starnav.routing.legs.geometry import Floats, Ints
from starnav.rules import Rules
from starnav.rules.formula import Call, Node, names_in, simplified
from starnav.rules.inputs import deciding
from starnav.rules.travel import TOLERANCE

_OF_LENGTH = frozenset({"distance", "steps", "planned"})
_MOST_HOURS = 1e30  # as `Rules` limits them

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "not": np.logical_not,
    "and": np.logical_and,
    "or": np.logical_or,
    "min": lambda *each: reduce(np.minimum, each),
    "max": lambda *each: reduce(np.maximum, each),
    "abs": np.abs,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": lambda numbers: np.floor(numbers + 0.5),
    "if": lambda *each: reduce(
        lambda rest, at: np.where(each[at], each[at + 1], rest), range(len(each) - 3, -1, -2), each[-1]
    ),
}


def _values(node: Node, arrays: Mapping[str, Floats]) -> Any:
    if isinstance(node, Call):
        return np.asarray(_OPERATIONS[node.function](*(_values(a, arrays) for a in node.arguments)), float)
    return arrays[node] if isinstance(node, str) else node


def _parts_of_length(node: Node) -> Iterator[Node]:
    """The largest parts that read the length and nothing else. A throw settles the other parts."""
    names = set(names_in(node))
    if names and names <= _OF_LENGTH:
        yield node
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from _parts_of_length(argument)


class ByLength:
    """For one kind of leg. It raises FloatingPointError where only the book can say what is wrong."""

    def __init__(self, rules: Rules, course: Course) -> None:
        book = rules.book
        key = book.way_key(course.space)
        varying = _OF_LENGTH.union(book.kept)
        known = {name: value for name, value in rules.values(course).items() if name not in varying}
        self._hours = simplified(book.ways[key].hours.node, known)
        formulas = (simplified(formula.node, known) for formula in deciding(book, key, known))
        self._parts = list(dict.fromkeys(part for node in formulas for part in _parts_of_length(node)))

    def grouped(self, distance: Floats) -> tuple[Floats, Ints, Ints]:
        """The planned hours of each leg. Then one leg of each group that has the same throws, bars and fuel,
        and each leg's group."""
        arrays = {"distance": distance, "steps": np.maximum(np.ceil(distance - TOLERANCE), 1)}
        examples, group = np.zeros(1, np.intp), np.zeros(len(distance), np.intp)
        with np.errstate(all="raise", under="ignore"):
            planned = arrays["planned"] = np.broadcast_to(_values(self._hours, arrays), distance.shape)
            if not 0 <= planned.min() <= planned.max() <= _MOST_HOURS:
                raise FloatingPointError
            for part in self._parts:
                _, value = np.unique(_values(part, arrays), return_inverse=True)
                both = group * len(distance) + value
                _, examples, group = np.unique(both, return_index=True, return_inverse=True)
        return planned, examples, group
