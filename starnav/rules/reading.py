"""From a rulebook's TOML to its declarations, naming the place of whatever has the wrong shape."""

import tomllib
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import FieldInfo, replace

from starnav.model.settings import MAX_BOOK_LETTERS
from starnav.paths import RESOURCES
from starnav.rules.declared import Declared
from starnav.rules.faults import BookError, unknown
from starnav.rules.formula import Formula, Text
from starnav.rules.rulebook import NO_ROLL
from starnav.rules.steps import KINDS, Branch, DiceFormula, Roll, Span, Step, Table

FOLDER = RESOURCES / "rules"
MAX_ENTRIES, MAX_TEXT, MAX_NUMBER = 500, 2000, 1e15
_MAX_DOTS = 300  # on one line: tomllib's time grows with the square of a dotted key's length
_WANTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


@cache
def _fields(kind: type[Struct]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}


@cache
def common_parts() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "common" / "every-book.toml").read_text(encoding="utf-8"))


def _inside(place: str, key: str) -> str:
    return f"{place}.{key[:60]}" if place else key[:60]


def _plain(data: Any, kinds: tuple[type, ...], place: str) -> Any:
    if type(data) is int and int not in kinds and float in kinds and abs(data) <= MAX_NUMBER:
        return float(data)
    if type(data) in (int, float) and str not in kinds and not abs(data) <= MAX_NUMBER:
        raise BookError(place, f"a number must be within {MAX_NUMBER:,.0f} of zero")
    if type(data) not in kinds:
        raise BookError(place, f"it must be {' or '.join(_WANTED[kind] for kind in kinds)}")
    if isinstance(data, str) and len(data) > MAX_TEXT:
        raise BookError(place, f"a text may have {MAX_TEXT:,} letters at most")
    return data


def _collection(data: Any, kind: type, place: str) -> Any:
    if not isinstance(data, kind):
        raise BookError(place, "it must be a table of keys" if kind is dict else "it must be a list")
    if len(data) > MAX_ENTRIES:  # type: ignore[arg-type]
        raise BookError(place, f"it may have {MAX_ENTRIES} entries at most")
    return data


class _Reader:
    def __init__(self) -> None:
        self.figures: dict[str, Formula] = {}

    def read(self, data: Any, hint: Any, place: str) -> Any:
        origin, parts = get_origin(hint), get_args(hint)
        if hint in _WANTED:
            return _plain(data, (hint,), place)
        if hint is Formula:
            return Formula(self._formula_text(data, place), place, self.figures)
        if hint in (Text, DiceFormula):
            return hint(_plain(data, (str,), place), place, self.figures)
        if hint is Span:
            return Span.of(data, place)
        if hint == Step:
            return self._step(data, place)
        if origin is Annotated:
            return self.read(data, parts[0], place)
        if origin is Literal:
            if data not in parts:
                raise BookError(place, unknown(_plain(data, (str,), place), "allowed here", parts))
            return data
        if origin is UnionType:
            return self.read(data, parts[0], place) if NoneType in parts else _plain(data, parts, place)
        if origin is tuple:
            items = _collection([data] if isinstance(data, str) else data, list, place)
            return tuple(self.read(item, parts[0], f"{place}[{n}]") for n, item in enumerate(items, 1))
        if origin is dict:
            return self._table(data, parts[0], parts[1], place)
        return self._struct(data, hint, place)

    def _formula_text(self, data: Any, place: str) -> str:
        if isinstance(data, bool):
            return "yes" if data else "no"
        if isinstance(data, int | float):
            return format(Decimal(str(_plain(data, (int, float), place))), "f")
        if not isinstance(data, str):
            raise BookError(place, "it must be a number, or a formula in quotes")
        return data

    def _table(self, data: Any, key_hint: Any, hint: Any, place: str) -> dict[Any, Any]:
        table = {}
        for text, value in _collection(data, dict, place).items():
            inner = _inside(place, text)
            if (key := self.read(text, key_hint, inner)) in table:
                raise BookError(inner, f"two rows overlap at {key}")
            table[key] = self.read(value, hint, inner)
        return table

    def _step(self, data: Any, place: str) -> Step:
        rest = dict(_collection(data, dict, place))
        kind = _plain(rest.pop("kind", "result"), (str,), f"{place}.kind")
        if kind not in KINDS:
            raise BookError(f"{place}.kind", unknown(kind, "a kind of step", KINDS))
        return self._struct(rest, KINDS[kind], place)

    def _struct(self, data: Any, kind: type[Struct], place: str) -> Any:
        fields = _fields(kind)
        for key in _collection(data, dict, place):
            if key not in fields:
                raise BookError(_inside(place, key), unknown(key, "a key that belongs here", fields))
        for key, field in fields.items():
            if field.required and key not in data:
                raise BookError(place, f"“{key}” is missing")
        return kind(**{key: self.read(data[key], fields[key].type, _inside(place, key)) for key in data})


def toml_data(text: str) -> dict[str, Any]:
    if len(text) > MAX_BOOK_LETTERS:
        raise BookError("", f"it is too large: the limit is {MAX_BOOK_LETTERS:,} letters")
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MAX_DOTS:
            raise BookError(f"line {number}", f"a line may have {_MAX_DOTS} full stops at most")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise BookError("", f"it is not valid TOML: {error}") from None
    except RecursionError:
        raise BookError("", "its brackets are nested too deeply") from None


def _with_borrowed_rows(key: str, step: Step, steps: dict[str, Step]) -> Step:
    if not isinstance(step, Table) or not step.like:
        return step
    tables = {name: each for name, each in steps.items() if isinstance(each, Table) and not each.like}
    if step.like not in tables:
        raise BookError(f"steps.{key}.like", unknown(step.like, "a table with rows of its own", tables))
    return replace(step, rows=tables[step.like].rows | step.rows)


def _unless_turned_off(step: Step) -> Step:
    if isinstance(step, Roll) and step.always is not None:
        return Branch(when=Formula("no"), then=step.always or NO_ROLL, otherwise=step.always)
    return step


def declared(text: str) -> Declared:
    """With the stats and steps that every book has, where it gives none of its own."""
    data, reader = toml_data(text), _Reader()
    for key, formula in _collection(data.pop("figures", {}), dict, "figures").items():
        reader.figures[key] = reader.read(formula, Formula, _inside("figures", key))
    for section, entries in common_parts().items():
        own = _collection(data.get(section, {}), dict, section)
        data[section] = own | {key: entry for key, entry in entries.items() if key not in own}
    book: Declared = reader.read(data, Declared, "")
    steps = {key: _with_borrowed_rows(key, step, book.steps) for key, step in book.steps.items()}
    steps = {key: _unless_turned_off(step) for key, step in steps.items()}
    ways = {key: way if way.checks else replace(way, start=(NO_ROLL,)) for key, way in book.ways.items()}
    return replace(book, figures=reader.figures, steps=steps, ways=ways)
