"""JSON, with errors that a person can find in the file."""

import json
import re
from typing import Any

import msgspec

from starnav.errors import StarnavError
from starnav.formats import limits

Members = dict[str, msgspec.Raw]

_STRING = r'"(?:[^"\\\n]|\\.)*+'  # up to its closing quote
_NOT_A_NUMBER = re.compile(rf'(?:{_STRING}"|[^"NI]++)*+(?=NaN|Infinity)')
_LAST_COMMA = re.compile(r",\s*(?=[\]}])")


def members(text: str) -> Members:
    """The top-level members, checked for syntax but not yet decoded. A bare list is the member "items"."""
    data = text.encode(errors="replace")
    try:
        if text.lstrip().startswith("["):
            return {"items": msgspec.json.decode(data.strip(), type=msgspec.Raw)}
        return msgspec.json.decode(data, type=Members)
    except msgspec.ValidationError as error:
        raise StarnavError("it is JSON, but not GeoJSON or a Sectors Without Number export") from error
    except msgspec.DecodeError as error:
        raise StarnavError(_syntax_fault(text) or f"not valid JSON ({error})") from error
    except RecursionError as error:
        raise _too_deep() from error


def _syntax_fault(text: str) -> str | None:
    """msgspec gives the place only inside a sentence. The standard library gives it as a number."""
    try:
        json.loads(text, object_pairs_hook=len, parse_int=len, parse_float=len)  # it keeps no values
    except json.JSONDecodeError as error:
        at, cause = error.pos, error.msg
    except RecursionError:
        return str(_too_deep())
    else:
        at, cause = len(text), ""
    # The standard library lets these through, so one may come before the fault that it found.
    if before := _NOT_A_NUMBER.match(text, 0, at):
        at, reason = before.end(), "NaN and Infinity are not numbers that a map can use"
    elif not cause:
        return None
    elif _stops_short(text, at):
        return "its JSON stops short, so the file is truncated or lacks a closing bracket"
    elif text.startswith(("//", "/*", "```"), at):
        reason = "JSON allows no comments or code fences"
    else:
        if comma := _LAST_COMMA.match(text, at):  # Python's versions differ on where this fault lies
            at = comma.end()
        column = at - text.rfind("\n", 0, at)
        reason = f"not valid JSON ({cause}: column {column})"
    line = text.count("\n", 0, at) + 1
    return f"line {line}: {reason}"


def _stops_short(text: str, at: int) -> bool:
    """Whether all that follows a fault is an unfinished string, number or word."""
    rest = text[at:].rstrip()
    if not rest or re.fullmatch(rf"{_STRING}\\?", rest):
        return True
    return bool(re.fullmatch(r"[\w.+\\-]+", rest)) and not text[:at].rstrip().endswith(("}", "]"))


def items(raw: msgspec.Raw, name: str) -> list[msgspec.Raw]:
    """The items of a list, not yet decoded."""
    try:
        return msgspec.json.decode(raw, type=list[msgspec.Raw])
    except msgspec.ValidationError as error:
        raise StarnavError(f"“{name}” must be a list") from error


def decoded(raw: msgspec.Raw | bytes) -> Any:
    try:
        return msgspec.json.decode(raw)
    except msgspec.DecodeError as error:
        raise StarnavError(f"a value cannot be read ({error})") from error
    except RecursionError as error:
        raise _too_deep() from error


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        boxes = [
            box.values() if isinstance(box, dict) else box for box in level if isinstance(box, dict | list)
        ]
        if not boxes:
            return
        level = [item for box in boxes for item in box]
    raise _too_deep()


def _too_deep() -> StarnavError:
    return StarnavError(f"it is nested more than {limits.NESTING} levels deep, which is the limit")
