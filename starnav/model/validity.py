"""Saying which field breaks the limits that it declares.

msgspec gives its reason only as a sentence, so the field is found by trying each one on its own.
"""

import operator
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import Struct, inspect

_BOUNDS = {
    "ge": (">=", operator.ge),
    "gt": (">", operator.gt),
    "le": ("<=", operator.le),
    "lt": ("<", operator.lt),
}
_PLAIN = {
    inspect.BoolType: "true or false",
    inspect.BytesType: "base64 text",
    inspect.StrType: "text",
    inspect.StructType: "an object",
    inspect.VarTupleType: "a list",
}


def fault(data: Any, hint: Any, *, strict: bool = True, path: str = "") -> str | None:
    """Why plain JSON data is not of the type `hint`, as in "place.x must be a number". None if it is."""
    try:
        msgspec.convert(data, hint, strict=strict)
    except msgspec.ValidationError:
        pass
    else:
        return None
    inner = _bare(hint)
    for part, part_hint, part_path in _parts(data, inner, path):
        if part is msgspec.NODEFAULT:
            return f"{part_path} is missing"
        if reason := fault(part, part_hint, strict=strict, path=part_path):
            return reason
    info = inspect.type_info(hint)
    if data is None and isinstance(info, inspect.FloatType):  # JSON spells NaN and infinity as null
        return f"{path} holds no finite number"
    return f"{path or 'it'} must be {_wanted(info, data)}"


def _bare(hint: Any) -> Any:
    """Without its marks, and without the choice of None."""
    if get_origin(hint) in (Annotated, Union, UnionType):
        return _bare(next(part for part in get_args(hint) if part is not NoneType))
    return hint


def _parts(data: Any, hint: Any, path: str) -> Iterator[tuple[Any, Any, str]]:
    if isinstance(data, dict) and isinstance(hint, type) and issubclass(hint, Struct):
        for field in msgspec.structs.fields(hint):
            if field.required or field.name in data:
                yield data.get(field.name, msgspec.NODEFAULT), field.type, f"{path}.{field.name}".lstrip(".")
    elif isinstance(data, list | tuple) and get_origin(hint) is tuple:
        hints = get_args(hint)
        if hints[-1] is Ellipsis:
            hints = hints[:1] * len(data)
        for index, (item, item_hint) in enumerate(zip(data, hints, strict=False)):
            yield item, item_hint, f"{path}[{index}]"


def _wanted(info: inspect.Type, data: Any) -> str:
    match info:
        case inspect.UnionType():
            choices = [each for each in info.types if not isinstance(each, inspect.NoneType)]
            return " or ".join(_wanted(each, data) for each in choices)
        case inspect.IntType():
            return f"a whole number {_limits(info, data)}".strip()
        case inspect.FloatType():
            return f"a number {_limits(info, data)}".strip()
        case inspect.LiteralType():
            return "one of " + ", ".join(f"“{value}”" for value in info.values)
        case inspect.StrType(pattern=str(pattern)):
            return f"text that matches {pattern}"
        case inspect.StrType(min_length=1):
            return "text that is not empty"
        case inspect.VarTupleType(min_length=int(least)):
            return f"a list of at least {least}"
        case inspect.TupleType():
            return f"a list of {len(info.item_types)}"
    return _PLAIN.get(type(info), "of another type")


def _limits(info: inspect.Type, data: Any) -> str:
    """The bound that a number breaks. For anything else, all the bounds."""
    bounds = [(*_BOUNDS[name], bound) for name in _BOUNDS if (bound := getattr(info, name)) is not None]
    if isinstance(data, int | float):
        bounds = [(sign, holds, bound) for sign, holds, bound in bounds if not holds(data, bound)] or bounds
    return " and ".join(f"{sign} {bound:,.15g}" for sign, _, bound in bounds)
