from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import msgspec

from starnav.formats.geojson.layout import KINDS, LISTS, VERSION
from starnav.formats.geojson.rulebook import without_lost_ways
from starnav.formats.source import GM_COPY
from starnav.model import Campaign, Hazard, Lane, Record, Region, Ship, Star, checked, hexes
from starnav.model.base import Value
from starnav.model.campaign import TABLES
from starnav.model.codec import decode_records, encode
from starnav.model.table import Table


def dumps(campaign: Campaign, *, gm: bool = False) -> bytes:
    """Sorted by kind and id, one record to a line, so that an edit makes a small diff."""
    naming_ways = [campaign.settings, *campaign.ships.values(), *campaign.hazards.values()]
    campaign = campaign.applied(
        campaign.edit("", [without_lost_ways(campaign.settings, r) for r in naming_ways])
    )
    settings = checked(campaign.settings)
    head = {"version": VERSION, "name": settings.name, "grid": settings.grid, "rules": settings.rules}
    head |= _members(settings)
    lists = [
        b',\n"%b":%b' % (name.encode(), _lines(_listed(r) for r in _in_order(table)))
        for name in LISTS
        if (table := getattr(campaign, name))
    ]
    features = (
        _feature(word, record, campaign.is_hex)
        for word, kind in KINDS.items()
        for record in _in_order(getattr(campaign, TABLES[kind]))
    )
    mark = b'"copy":%b,' % encode(GM_COPY) if gm else b""
    layout = b'{"type":"FeatureCollection",%b\n"starnav":%b%b},\n"features":%b}\n'
    return layout % (mark, encode(head)[:-1], b"".join(lists), _lines(features))


def _listed(record: Record) -> dict[str, Any]:
    members = {"id": record.id} | _members(record)
    if isinstance(record, Ship):
        members["crew"] = record.crew  # scripts should not need to know its default
    return members


def _lines(items: Iterable[object]) -> bytes:
    return b"[\n%b\n]" % b",\n".join(map(encode, items))


def _in_order(table: Table[Any]) -> Iterator[Record]:
    """Decoded afresh, so that a float field which holds 1 reads the same as one which holds 1.0."""
    keys = sorted(table)
    for start in range(0, len(keys), 1000):
        yield from decode_records(encode([table[key] for key in keys[start : start + 1000]]))


@cache
def _defaults(kind: type[Value]) -> list[Any]:
    return [field.default for field in msgspec.structs.fields(kind)]


def _members(value: Value) -> dict[str, Any]:
    """The fields that differ from their defaults. msgspec tells those by identity, which is not stable."""
    fields = zip(value.__struct_fields__, msgspec.structs.astuple(value), _defaults(type(value)), strict=True)
    return {name: _inner(item) for name, item, default in fields if item != default}


def _inner(item: Any) -> Any:
    if isinstance(item, Value):
        config = item.__struct_config__
        return ({config.tag_field: config.tag} if config.tag_field else {}) | _members(item)
    return (
        list(map(_inner, item)) if isinstance(item, tuple) and item and isinstance(item[0], Value) else item
    )


def _feature(word: str, record: Record, on_hexes: bool) -> dict[str, Any]:
    members = _members(record)
    properties: dict[str, Any] = {"kind": word}
    geometry = None
    if isinstance(record, Region):
        polygons = members.pop("polygons")
        several = len(polygons) > 1
        geometry = {
            "type": "MultiPolygon" if several else "Polygon",
            "coordinates": polygons if several else polygons[0],
        }
    elif isinstance(record, Lane):
        properties |= {"from": members.pop("a"), "to": members.pop("b")}
    elif "x" in members:
        geometry = {"type": "Point", "coordinates": [members.pop(v) + 0.0 for v in "xyz" if v in members]}
    if on_hexes and isinstance(record, Star):
        members["hex"] = hexes.hex_at(record.x, record.y)
    if isinstance(record, Hazard):
        members["penalty"] = record.penalty  # scripts should not need to know its default
    members.pop("id")
    return {"type": "Feature", "id": record.id, "geometry": geometry, "properties": properties | members}
