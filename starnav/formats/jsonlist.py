"""A JSON list of stars, as the text of a table with a column for each key."""

from collections.abc import Iterator
from typing import Any

import msgspec

from starnav.errors import StarnavError
from starnav.formats import jsontext, limits, secrets
from starnav.formats.report import Log
from starnav.formats.source import plain, shown
from starnav.formats.spreadsheet import csv_text

_LISTS = ("stars", "systems", "starsystems", "solarsystems", "worlds", "planets", "nodes", "data", "items")


def list_key(members: jsontext.Members) -> str | None:
    """The member that holds the stars."""
    lists = {plain(key): key for key, raw in members.items() if memoryview(raw)[:1] == b"["}
    return next((lists[word] for word in _LISTS if word in lists), None)


def table_text(members: jsontext.Members, key: str, log: Log) -> str:
    for other in sorted(members.keys() - {key}):
        value = jsontext.decoded(members[other])
        jsontext.check_nesting(value)
        if secrets.hidden_by({other: value}):
            raise StarnavError(f"{shown(other)} has no meaning here. Mark each secret star “secret”: true")
        log.left_out(f"the member {shown(other)}: only {shown(key)} is read")
    items = jsontext.decoded(members[key])
    limits.check(len(items), limits.LINES, "items")
    jsontext.check_nesting(items)
    if items and all(isinstance(item, list) for item in items):
        return csv_text([_text(cell) for cell in item] for item in items)
    if not items or not all(isinstance(item, dict) for item in items):
        raise StarnavError("it is JSON, but not GeoJSON or a list with an object for each star")
    rows = [_row(item) for item in items]
    header = list(dict.fromkeys(heading for row in rows for heading in row))
    limits.check(len(header), limits.COLUMNS, "columns")
    limits.check(len(header) * len(rows), limits.CELLS, "cells")
    return csv_text([header, *([row.get(heading, "") for heading in header] for row in rows)])


def _row(item: dict[str, Any]) -> dict[str, str]:
    """An inner position or secret gets a column of its own, under its whole path if its key is taken."""
    row: dict[str, str] = {}
    for path, value in sorted(_leaves(item, ()), key=lambda leaf: len(leaf[0])):
        row[" ".join(path) if path[-1] in row else path[-1]] = _text(value)
    return row


def _leaves(item: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in item.items():
        # Only a position is opened. Any other object may be the GM's, whatever its keys are called.
        if isinstance(value, dict) and value and set(map(plain, value)) <= {"x", "y", "z"}:
            yield from _leaves(value, (*path, key))
        elif isinstance(value, dict):
            yield (*path, key), value
            yield from (
                ((*path, key, k), v) for k, v in value.items() if secrets.sense(k) is not secrets.Sense.NONE
            )
        else:
            yield (*path, key), value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if value is None or isinstance(value, str):
        return value or ""
    return msgspec.json.encode(value).decode()
