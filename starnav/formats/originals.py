"""What an import gave, kept so that an update can tell the file's changes from the GM's.

A sector file's features are kept on their sector. A listed star keeps itself, its lanes and its entries.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from starnav.formats import limits
from starnav.formats.layout import shifted
from starnav.model import Entry, Lane, Record, Sector, Star
from starnav.model.codec import decode_records, encode
from starnav.model.entries import home_of

MOST_LISTED = 10_000  # stars; keeping a longer list would slow its import and swell the campaign


def packed(records: Iterable[Record]) -> bytes:
    return zlib.compress(encode(sorted(records, key=lambda record: record.id)), 1)


def original_of(holder: Sector | Star) -> dict[str, Record]:
    """By id. Empty where nothing was kept, or the holder is only a copy of what was imported."""
    if not holder.imported:
        return {}
    try:
        data = zlib.decompressobj().decompress(holder.imported, limits.FILE_BYTES)
        records = {record.id: record for record in decode_records(data)}
    except (zlib.error, msgspec.DecodeError):
        return {}  # an update then takes every difference for the GM's own
    then = records.get(holder.id)
    if isinstance(then, Sector) and isinstance(holder, Sector):
        across, down = holder.column - then.column, holder.row - then.row
        return {key: shifted(r, across, down) for key, r in records.items()} if across or down else records
    return records if type(then) is type(holder) else {}


def by_star(records: Iterable[Record]) -> dict[str, bytes]:
    """What each star of a list keeps."""
    kept: dict[str, list[Record]] = defaultdict(list)
    records = list(records)
    entries = {record.id: record for record in records if isinstance(record, Entry)}
    stars = {record.id for record in records if isinstance(record, Star)}
    for record in records:
        if isinstance(record, Entry) and (home := home_of(entries, record.id)) in stars:
            kept[home].append(record)
        elif isinstance(record, Star):
            kept[record.id].append(record)
        elif isinstance(record, Lane):
            kept[record.a].append(record)
    return {key: packed(own) for key, own in kept.items()} if len(kept) <= MOST_LISTED else {}


def holders(fresh: dict[str, Record], *, is_list: bool) -> list[Record]:
    """Those of a file's records that keep its original, now holding it."""
    sectors = [record for record in fresh.values() if isinstance(record, Sector)]
    if sectors and not is_list:
        return [replace(sectors[0], imported=packed(fresh.values()))]
    return [
        replace(fresh[key], imported=kept) for key, kept in by_star(fresh.values()).items() if key in fresh
    ]
