"""Edits to a rulebook's text that leave the GM's comments and layout as they are."""

import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import count, pairwise
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from starnav.errors import StarnavError
from starnav.rules.dice import parse
from starnav.rules.faults import BookError
from starnav.rules.steps import Span

Keys = tuple[str, ...]  # the path to a value
Data = dict[str, Any]  # a book as tomllib reads it, which may have any shape
Edit = Callable[[Any], None]  # of a tomlkit document


def value_at(data: Any, keys: Keys) -> Any:
    """None where there is none."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table_at(data: Data, keys: Keys) -> Data:
    table = value_at(data, keys)
    return table if isinstance(table, dict) else {}


def tables_in(data: Data, keys: Keys) -> dict[str, Data]:
    return {key: each for key, each in table_at(data, keys).items() if isinstance(each, dict)}


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table


def _put(keys: Keys, value: Any, table: Any) -> None:
    key, inner = keys[0], table.get(keys[0])
    if len(keys) == 1 and value is None:
        table.pop(key, None)
    elif len(keys) == 1:
        table[key] = _inline(value)
    elif isinstance(inner, InlineTable) or not isinstance(inner, dict):
        # An inline table is written afresh: it holds no comments, and tomlkit can misplace its commas.
        plain = inner.unwrap() if isinstance(inner, InlineTable) else {}
        _put(keys[1:], value, plain)
        if plain or inner is not None:
            table[key] = _inline(plain)
    else:
        _put(keys[1:], value, inner)


def put(keys: Keys, value: Any) -> Edit:
    """None takes the key out."""
    return partial(_put, keys, value)


def rename(keys: Keys, new: str) -> Edit:
    def edit(document: Any) -> None:
        value = value_at(document, keys)
        _put(keys, None, document)
        _put((*keys[:-1], new), value, document)

    return edit


def add_section(keys: Keys, values: Data) -> Edit:
    """A [table] of its own."""

    def edit(document: Any) -> None:
        parent = value_at(document, keys[:-1])
        if parent is None or isinstance(parent, InlineTable):
            _put(keys, values, document)
        else:
            parent[keys[-1]] = values

    return edit


def rewritten(text: str, edits: Iterable[Edit]) -> str:
    if not (edits := list(edits)):
        return text
    try:
        document = tomlkit.parse(text)
        for edit in edits:
            edit(document)
        return document.as_string()
    except TOMLKitError as error:
        raise BookError("", f"that change must be made in the full text ({error})") from error


def unused_key(stem: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(key for number in count(1) if (key := f"{stem}{number}") not in taken)


def new_option(data: Data, stat: str) -> list[Edit]:
    """It starts with the figures of the first."""
    keys = "stats", stat, "options"
    options = tables_in(data, keys)
    figures = table_at(next(iter(options.values()), {}), ("figures",))
    key = unused_key("new", table_at(data, keys))
    return [put((*keys, key), {"name": f"New {key.removeprefix('new')}", "figures": figures})]


def span_of(key: str) -> Span | None:
    with suppress(BookError):
        return Span.of(key, "")
    return None


def _first_gap(spans: list[Span], dice: str) -> Span | None:
    """Such as a larger die or a removed row leaves."""
    with suppress(StarnavError):
        thrown = parse(dice)
        spans = [Span(-math.inf, thrown.low - 1), *spans, Span(thrown.high + 1, math.inf)]
    return next((Span(a.high + 1, b.low - 1) for a, b in pairwise(spans) if a.high + 1 < b.low), None)


def _room_for_a_row(data: Data, step: str) -> tuple[str, list[Edit]]:
    """A new row's totals, and the edits that free them: a gap, part of the widest row, or a larger die."""
    keys = "steps", step, "rows"
    like = str(value_at(data, ("steps", step, "like")))
    borrowed = [span for key in table_at(data, ("steps", like, "rows")) if (span := span_of(key))]
    spans = {span: key for key in table_at(data, keys) if (span := span_of(key))}
    if free := [span for span in borrowed if span not in spans]:
        return str(free[0]), []  # it takes the place of a row of the other table
    if not spans:
        return "1", []
    dice_keys = "steps", step, "dice"
    if gap := _first_gap(sorted(spans), str(value_at(data, dice_keys))):
        return str(gap), []
    widest = max(spans, key=lambda span: (span.high - span.low, span.low))
    if widest.high == math.inf:
        return str(widest.low), [rename((*keys, spans[widest]), str(Span(widest.low + 1, math.inf)))]
    if widest.high > widest.low:
        return str(widest.high), [rename((*keys, spans[widest]), str(Span(widest.low, widest.high - 1)))]
    total = max(spans).high + 1
    if re.fullmatch(rf"1?d{total - 1}", str(value_at(data, dice_keys))):
        return str(total), [put(dice_keys, f"d{total}")]
    return str(total), []


def new_row(data: Data, step: str) -> list[Edit]:
    """With a result of its own, which names how the leg went if the other rows' do."""
    total, edits = _room_for_a_row(data, step)
    key = unused_key("new_result_", table_at(data, ("steps",)))
    result: Data = {"name": f"New result {key.rpartition('_')[2]}"}
    others = table_at(data, ("steps", step, "rows")).values()
    if any(value_at(data, ("steps", str(other), "band")) for other in others):
        result["band"] = True
    return [*edits, put(("steps", step, "rows", total), key), add_section(("steps", key), result)]


def new_fuel() -> list[Edit]:
    """A tank of four loads, one burnt on each leg, and sold at every star."""
    stat = {"kind": "whole", "unit": "loads", "group": "Fuel"}
    return [
        add_section(("stats", "tank"), {"label": "Tank", **stat, "default": 4, "min": 1, "max": 100}),
        add_section(("stats", "fuel"), {"label": "Fuel aboard", **stat, "default": "tank", "max": "tank"}),
        add_section(("fuel",), {"unit": "load", "tank": "tank", "aboard": "fuel", "burn": 1}),
        put(("fuel", "sources", "port"), {"name": "Port", "price": 100}),
    ]
