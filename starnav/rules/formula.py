"""A rulebook's formulas: arithmetic on named numbers, with yes as 1 and no as 0.

There are no loops and a formula's size is limited, so its cost is too.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from starnav.rules.faults import BookError, DivisionByZero, unknown

Values = Mapping[str, Any]  # numbers by name, and the few words that only a Text can show

MAX_LETTERS, MAX_PARTS, MAX_DEPTH = 1000, 400, 40
_LARGEST = 1e100
TAG_FUNCTIONS = ("from_tag", "to_tag")  # to_tag('x') reads the value called "to_tag:x"


class Call(NamedTuple):
    function: str
    arguments: tuple["Node", ...]
    size: int
    depth: int


Node = float | str | Call  # a number, a name, or an operation

_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "not": operator.not_,
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + 0.5),
}
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(_COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}
_NOT, _SIGN = 3, 7
_FUNCTIONS = ("if", "min", "max", "abs", "floor", "ceil", "round", *TAG_FUNCTIONS)
_CONSTANTS = {"yes": 1.0, "no": 0.0}
RESERVED = frozenset({*_FUNCTIONS, *_CONSTANTS, "and", "or", "not"})
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z0-9_]+)?")
_TOKEN = re.compile(rf"""{_NUMBER.pattern}|{_NAME.pattern}|'[^']*'|"[^"]*"|[<>=!]=|\S""")


def _call(function: str, *arguments: Node) -> Call:
    calls = [each for each in arguments if isinstance(each, Call)]
    size = 1 + len(arguments) + sum(call.size for call in calls)
    return Call(function, arguments, size, 1 + max((call.depth for call in calls), default=0))


class _Parser:
    def __init__(self, text: str, place: str, figures: Mapping[str, "Formula"]) -> None:
        self._text, self._place, self._figures = text, place, figures
        if len(text) > MAX_LETTERS:
            raise BookError(place, f"a formula may have {MAX_LETTERS:,} letters at most")
        self._tokens = _TOKEN.findall(text.replace("−", "-").replace("×", "*"))[::-1]

    def whole(self) -> Node:
        if re.search(r"(?<![\w'\"])[0-9]+d[0-9]", self._text):
            raise self._fault("dice do not go in a formula: throw them in a step, and use its “roll”")
        node = self._expression(0, 0)
        if self._tokens:
            raise self._fault(f"“{self._next}” is out of place")
        return node

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _fault(self, reason: str) -> BookError:
        return BookError(self._place, f"in the formula “{self._text[:80]}”, {reason}")

    def _take(self, wanted: str = "") -> str:
        if wanted and self._next != wanted:
            raise self._fault(f"“{wanted}” is missing" + (f" before “{self._next}”" if self._next else ""))
        if not self._tokens:
            raise self._fault("a number or a name is missing at the end")
        return self._tokens.pop()

    def _expression(self, binding: int, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._fault("too much is nested")
        node, compared = self._operand(depth + 1), False
        while _BINDING.get(self._next, 0) > binding:
            sign = self._take()
            if compared and sign in _COMPARISONS:
                raise self._fault("two comparisons need an “and” between them")
            compared = sign in _COMPARISONS
            node = _call(sign, node, self._expression(_BINDING[sign], depth + 1))
        if isinstance(node, Call) and (node.size > MAX_PARTS or node.depth > MAX_DEPTH):
            raise self._fault("there are too many parts, counting those of the figures that it uses")
        return node

    def _operand(self, depth: int) -> Node:
        token = self._take()
        if token == "(":
            node = self._expression(0, depth)
            self._take(")")
            return node
        if token in ("-", "+"):
            return _call(token, 0.0, self._expression(_SIGN, depth))
        if token == "not":
            return _call(token, self._expression(_NOT, depth))
        if _NUMBER.fullmatch(token):
            if float(token) > _LARGEST:
                raise self._fault("a number is too large")
            return float(token)
        if not _NAME.fullmatch(token) or token in _BINDING:
            raise self._fault(f"“{token}” is out of place")
        if self._next == "(" or token in _FUNCTIONS:
            return self._function(token, depth)
        return self._figures[token].node if token in self._figures else _CONSTANTS.get(token, token)

    def _function(self, name: str, depth: int) -> Node:
        if name not in _FUNCTIONS:
            raise self._fault(unknown(name, "a function", _FUNCTIONS))
        self._take("(")
        if name in TAG_FUNCTIONS:
            tag = self._take()
            if len(tag) < 3 or tag[0] not in "'\"":
                raise self._fault(f"{name} takes a tag in quotes, as in {name}('frontier')")
            self._take(")")
            return f"{name}:{tag_key(tag[1:-1])}"
        arguments = [self._expression(0, depth)]
        while self._next == ",":
            self._take()
            arguments.append(self._expression(0, depth))
        self._take(")")
        count = len(arguments)
        if name == "if" and (count < 3 or count % 2 == 0):
            raise self._fault("if takes pairs of a condition and a value, and then a value for the rest")
        if name in ("min", "max") and count < 2:
            raise self._fault(f"{name} takes two values or more")
        if name not in ("if", "min", "max") and count != 1:
            raise self._fault(f"{name} takes one value")
        return _call(name, *arguments)


def tag_key(tag: str) -> str:
    """Tags match whatever their case."""
    return tag.strip().casefold()


def _value(node: Node, values: Values) -> float:
    if isinstance(node, float):
        return node
    if isinstance(node, str):
        return values[node]
    function, arguments = node.function, node.arguments
    if function == "if":
        for condition, value in zip(arguments[::2], arguments[1::2], strict=False):
            if _value(condition, values):
                return _value(value, values)
        return _value(arguments[-1], values)
    if function in ("and", "or"):
        combined = all if function == "and" else any
        return float(combined(_value(each, values) for each in arguments))
    result = float(_OPERATIONS[function](*[_value(each, values) for each in arguments]))
    if not abs(result) <= _LARGEST:
        raise OverflowError
    return result


def names_in(node: Node) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from names_in(argument)


def simplified(node: Node, known: Values) -> Node:
    """With the known values put in, and without the parts that then cannot matter."""
    if not isinstance(node, Call):
        return float(known[node]) if isinstance(node, str) and node in known else node
    arguments = [simplified(each, known) for each in node.arguments]
    numbers = [each for each in arguments if isinstance(each, float)]
    if node.function == "if":
        while len(arguments) > 1 and isinstance(arguments[0], float):
            arguments = arguments[1:2] if arguments[0] else arguments[2:]
        return arguments[0] if len(arguments) == 1 else _call("if", *arguments)
    if node.function in ("*", "and") and 0 in numbers:
        return 0.0
    if node.function == "or" and any(numbers):
        return 1.0
    call = _call(node.function, *arguments)
    try:
        return _value(call, {}) if len(numbers) == len(arguments) else call
    except ArithmeticError:
        return call  # it is reported if a leg ever gets there


def is_linear(node: Node, name: str) -> bool:
    """Whether it is a + b × that name, with a and b free of it."""
    if not isinstance(node, Call) or name not in names_in(node):
        return True
    uses = [name in names_in(each) for each in node.arguments]
    allowed = {
        "+": True,
        "-": True,
        "*": not all(uses),
        "/": not uses[-1],
        "if": not any(uses[:-1:2]),
    }
    return allowed.get(node.function, False) and all(is_linear(each, name) for each in node.arguments)


class Formula:
    """Call it with the values of its `names`. The book's `figures` are written into it."""

    def __init__(self, text: str, place: str = "", figures: Mapping[str, "Formula"] | None = None) -> None:
        self.text, self.place = text, place
        self.node = _Parser(text, place, figures or {}).whole()
        self.names = frozenset(names_in(self.node))

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def __call__(self, values: Values) -> float:
        try:
            return _value(self.node, values)
        except ZeroDivisionError:
            given = ", ".join(f"{name} is {values[name]:g}" for name in sorted(self.names))
            when = f" when {given}" if given else ""
            raise DivisionByZero(self.place, f"“{self.text}” divides by zero{when}") from None
        except OverflowError:
            raise BookError(self.place, f"“{self.text}” gives a number that is too large") from None

    def within(self, values: Values, low: float, high: float) -> float:
        value = self(values)
        if not low <= value <= high:
            reason = f"“{self.text}” gives {value:,.10g}, and must give {low:,.15g} to {high:,.15g}"
            raise BookError(self.place, reason)
        return value

    def whole(self, values: Values, low: int = -1_000_000, high: int = 1_000_000) -> int:
        """Rounded down."""
        return math.floor(self.within(values, low, high) + 1e-9)


class Text:
    """Words, with a formula's value in place of each {formula}."""

    def __init__(self, text: str, place: str = "", figures: Mapping[str, Formula] | None = None) -> None:
        self.text = text
        pieces = re.split(r"\{([^{}]*)\}", text)
        self._words = pieces[::2]
        self.formulas = tuple(Formula(piece, place, figures) for piece in pieces[1::2])

    def __bool__(self) -> bool:
        return bool(self.text)

    def __call__(self, values: Values) -> str:
        """A formula that reads a name with no value is shown as it is written."""
        shown = [shown_value(formula, values) for formula in self.formulas]
        return "".join(words + value for words, value in zip(self._words, [*shown, ""], strict=True))


def shown_value(formula: Formula, values: Values) -> str:
    if not all(name in values for name in formula.names):
        return formula.text
    value = formula(values)
    return value if isinstance(value, str) else f"{value:,.10g}"
