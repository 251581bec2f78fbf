"""Records from the members of a JSON object, as starnav writes them or as a person types them."""

import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from starnav.errors import StarnavError
from starnav.formats import jsontext, secrets
from starnav.formats.report import Level
from starnav.formats.source import plain, shown
from starnav.model import Record, checked
from starnav.model.base import Value
from starnav.model.validity import fault

R = TypeVar("R", bound=Record)
Say = Callable[[Level, str], None]

_FLAGS = ("secret", "watch_secret")
_CLEAR = (secrets.Sense.HIDES, secrets.Sense.SHOWS)


@cache
def names_of(kind: type[Record]) -> frozenset[str]:
    return frozenset(kind.__struct_fields__)


@cache
def _types(kind: type[Record]) -> dict[str, inspect.Type]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return {field.name: field.type for field in info.fields}


@lru_cache(maxsize=1024)
def meant(word: str, choices: frozenset[str], *, misspelt: bool = False) -> str | None:
    """The choice that a word is, but for case and punctuation or, if asked, a slip of the finger."""
    by_plain, wanted = {plain(choice): choice for choice in sorted(choices)}, plain(word[:100])
    near = get_close_matches(wanted, by_plain, 1, 0.8) if misspelt else [wanted]
    return by_plain.get(near[0]) if near else None


def record_of(kind: type[R], members: dict[str, Any], say: Say) -> R:
    if members.keys() <= names_of(kind):
        try:
            return msgspec.convert(members, kind)
        except msgspec.ValidationError:
            pass
    jsontext.check_nesting(members)
    tidy = _tidied(kind, members, say)
    try:
        return checked(msgspec.convert(tidy, kind, strict=False))
    except msgspec.ValidationError as error:
        raise StarnavError(fault(tidy, kind, strict=False) or str(error)) from error


def _tidied(kind: type[Record], members: dict[str, Any], say: Say) -> dict[str, Any]:
    types, tidy, strays = _types(kind), dict[str, Any](), list[str]()
    names = {key: key if key in types else meant(key, names_of(kind)) for key in members}
    hiding = secrets.hidden_by({key: members[key] for key, name in names.items() if name in (None, "secret")})
    for key, value in members.items():
        name = names[key]
        hidden = value is not None and secrets.hides(value) if name in _FLAGS else key in hiding
        is_flag = name in _FLAGS or (not name and secrets.sense(key) in _CLEAR)
        flag = "watch_secret" if "watch" in key.lower() else "secret"
        if (is_flag or hidden) and flag in types:
            if value is not None:
                tidy[flag] = tidy.get(flag, False) or hidden
            if hidden and (key != flag or value is not True):
                say("check", f"{shown(key)}: {_text(value)[:40]} was read as “{flag}”: true")
            if secrets.flag(value) is None:
                strays.append(f"{key}: {_text(value)}")
        elif is_flag and hidden:
            raise StarnavError(f"{shown(key)} has no meaning here. Mark each secret feature “secret”: true")
        elif value is None or (name == "watch_ly" and value == 0):
            continue  # GIS tools give every feature every property
        elif plain(key) == "unsurveyed" and "surveyed" in types and secrets.flag(value) is not None:
            if secrets.flag(value):
                tidy["surveyed"] = False
        elif name == "facts" and (facts := _as_object(value)) is not None:
            private = [heading for heading in facts if _is_private(heading)]
            for heading in private:
                say(
                    "check",
                    f"the fact {shown(heading)} went into the GM's notes, since players see all facts",
                )
                strays.append(f"{heading}: {_fact_text(facts.pop(heading))}")
            tidy[name] = [(heading, _fact_text(text)) for heading, text in facts.items() if text is not None]
        elif name and (name == key or name not in members):
            if value != "" or isinstance(types[name], inspect.StrType):
                tidy[name] = _coerced(value, types[name], name)
        else:
            near = meant(key, names_of(kind), misspelt=True)
            hint = f" (is it “{near}”?)" if near else ""
            kept = "went into the GM's notes" if "gm_notes" in types else "was left out"
            say("check" if near else "note", f"the unknown property {shown(key)}{hint} {kept}")
            strays.append(f"{key}: {_text(value)}")
    if strays and "gm_notes" in types:
        tidy["gm_notes"] = "\n".join(filter(None, [_text(tidy.get("gm_notes", "")), *strays]))
    return tidy


def _text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _as_object(value: Any) -> dict[str, Any] | None:
    """A copy of an object, or of one that a GIS tool has saved as text."""
    with suppress(msgspec.DecodeError, RecursionError):
        value = msgspec.json.decode(value) if isinstance(value, str) else value
    return dict(value) if isinstance(value, dict) else None


def _is_private(heading: str) -> bool:
    return secrets.sense(heading) is secrets.Sense.HIDES or plain(heading) in ("gmnote", "gmnotes")


def _fact_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_fact_text, value)) if isinstance(value, list) else _text(value)


def _items(text: str) -> list[Any]:
    """A list that is typed with commas, or that a GIS tool has saved as text: ["a","b"] or ['a' 'b']."""
    text = text.strip()
    if not (text.startswith("[") and text.endswith("]")):
        return [item.strip() for item in text.split(",")]
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text, type=list[Any])
    quoted = re.findall(r"""'((?:[^'\\]|\\.)*)'|"([^"]*)\"""", text)
    return [single or double for single, double in quoted] or text[1:-1].replace(",", " ").split()


def _coerced(value: Any, kind: inspect.Type, name: str) -> Any:
    match kind:
        case inspect.StrType() if not isinstance(value, dict | list):
            return _text(value)
        case inspect.TupleType() if name == "facts" and isinstance(value, list):
            return ["" if item is None else _fact_text(item) for item in value]
        case inspect.BytesType() if isinstance(value, str):
            return "".join(re.sub(r"^data:[\w/+.-]*;base64,", "", value).split())
        case inspect.BoolType() if secrets.flag(value) is not None:
            return secrets.flag(value)
        case inspect.LiteralType() if isinstance(value, str) and isinstance(kind.values[0], str):
            word = "" if name == "zone" and plain(value) in ("green", "none") else value
            choice = meant(word, frozenset(kind.values))
            if choice is None:
                choices = ", ".join(filter(None, map(str, kind.values)))
                raise StarnavError(f"{name} is {shown(value)}, which is not one of {choices}")
            return choice
        case inspect.VarTupleType() if isinstance(value, str):
            return [_coerced(item, kind.item_type, name) for item in _items(value)]
        case inspect.UnionType(types=(inspect.TupleType(), _)) if isinstance(value, str):
            return _items(value)
        case inspect.VarTupleType() if isinstance(value, list):
            return [_coerced(item, kind.item_type, name) for item in value]
    if isinstance(value, str) and name in ("penalty", "modifier"):
        return value.strip().replace("−", "-").removeprefix("+")
    return value


def check_inner_keys(data: Any, value: Any) -> None:
    """Refuse an unknown key inside a record, which msgspec would pass over. It could be a misspelt secret."""
    if isinstance(value, Value) and isinstance(data, dict):
        for key, item in data.items():
            if key in value.__struct_fields__:
                check_inner_keys(item, getattr(value, key))
            elif key != value.__struct_config__.tag_field and not isinstance(value, Record):
                raise StarnavError(f"{shown(key)} is not a property that starnav knows")
    elif isinstance(value, tuple) and isinstance(data, list):
        for item, inner in zip(data, value, strict=False):
            check_inner_keys(item, inner)
