"""A book's formulas for many lengths of one kind of leg at once: on a free map, every leg has its own."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from itertools import product
from typing import Any

import numpy as np

from starnav.model import Course
from starnav.routing.legs.geometry import Flags, Floats, Ints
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


_Span = tuple[Any, Any]  # the least and the most that a value can be


def _by_corners(operation: Callable[..., Any], *spans: _Span) -> _Span:
    """For an operation that only rises, or only falls, with each argument."""
    corners = [np.asarray(operation(*corner), float) for corner in product(*spans)]
    return reduce(np.minimum, corners), reduce(np.maximum, corners)


def _truth(span: _Span) -> _Span:
    low, high = span
    return 1.0 * ((low > 0) | (high < 0)), 1.0 * ((low != 0) | (high != 0))


def _span(node: Node, spans: Mapping[str, _Span]) -> _Span:
    """Interval arithmetic."""
    if not isinstance(node, Call):
        return spans[node] if isinstance(node, str) else (node, node)
    function, each = node.function, [_span(argument, spans) for argument in node.arguments]
    operation = _OPERATIONS[function]
    if function in ("min", "max"):
        return reduce(partial(_by_corners, operation), each)
    if function == "if":
        rest = each[-1]
        for at in range(len(each) - 3, -1, -2):
            rest = _by_corners(np.where, _truth(each[at]), each[at + 1], rest)
        return rest
    if function in ("==", "!="):
        return _by_corners(operation, _truth(_by_corners(np.subtract, *each)), (0, 0))
    if function in ("not", "and", "or"):
        return _by_corners(operation, *map(_truth, each))
    low, high = _by_corners(operation, *each)
    is_never_zero = _truth(each[-1])[0]
    if function == "/":
        return np.where(is_never_zero, low, -np.inf), np.where(is_never_zero, high, np.inf)
    return np.where(is_never_zero, low, 0) if function == "abs" else low, high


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

    def around(self, distance: Floats, margin: float) -> tuple[Floats, Flags]:
        """For the legs that have the same steps as each distance, and are within a margin of it: the least
        planned hours, and whether they are sure to be in one group."""
        steps = np.maximum(np.ceil(distance - TOLERANCE), 1)
        spans = {"distance": (distance - margin, distance + margin), "steps": (steps, steps)}
        is_one_group = np.ones(len(distance), bool)
        with np.errstate(all="ignore"):
            spans["planned"] = _span(self._hours, spans)
            for part in self._parts:
                is_one_group &= np.equal(*_span(part, spans))
        return np.fmax(spans["planned"][0], np.zeros(len(distance))), is_one_group
