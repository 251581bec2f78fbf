"""Format versions. Version n is what the first n steps make; a released step never changes."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

import msgspec
from sqlite_utils import Database

from starnav.model import upgrades
from starnav.model.upgrades.fuel import Facts, Tags
from starnav.store.header import APPLICATION_ID


class _World(msgspec.Struct):
    facts: Facts = ()
    tags: Tags = ()


def _create_records(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    # A deleted record keeps its row, with no data, so that another window learns of the deletion.
    db.create_table("records", {"id": str, "revision": int, "data": str}, pk="id", not_null={"revision"})
    db.table("records").create_index(["revision"])


def _upgrade_to_format_2(db: Database) -> None:
    records = db.table("records")
    kinds = ["settings", *upgrades.KINDS]
    found: dict[str, dict[str, upgrades.Json]] = {kind: {} for kind in kinds}
    revisions = {}
    for row in records.rows_where(f"json_extract(data, '$.type') IN ({', '.join('?' * len(kinds))})", kinds):
        record = json.loads(row["data"])
        found[record["type"]][row["id"]] = record
        revisions[row["id"]] = row["revision"]
    settings = next(iter(found["settings"].values()), {})
    upgrades.to_format_2(
        settings, {table: list(found[kind].values()) for kind, table in upgrades.KINDS.items()}
    )
    rows = [
        {"id": key, "revision": revisions[key], "data": json.dumps(record, ensure_ascii=False)}
        for of_one_kind in found.values()
        for key, record in of_one_kind.items()
    ]
    records.insert_all(rows, replace=True)
    _tag_fuel(db)


def _tag_fuel(db: Database) -> None:
    def worlds() -> Iterator[tuple[str, Facts, Tags]]:
        query = (
            "SELECT id, data FROM records WHERE json_extract(data, '$.type') = 'star' AND instr(data, 'UWP')"
        )
        decoder = msgspec.json.Decoder(_World)
        for key, data in db.execute(query):
            with suppress(msgspec.DecodeError):  # reading the campaign says what is wrong, and where
                world = decoder.decode(data)
                yield key, world.facts, world.tags

    as_json = cache(json.dumps)
    db.conn.executemany(
        "UPDATE records SET data = json_set(data, '$.tags', json(?)) WHERE id = ?",
        ((as_json(tags), key) for key, tags in upgrades.with_fuel_tags(worlds()).items()),
    )


STEPS: list[Callable[[Database], None]] = [_create_records, _upgrade_to_format_2]


def version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Database) -> None:
    with db.atomic():
        for step in STEPS[version(db) :]:
            step(db)
        db.execute(f"PRAGMA user_version = {len(STEPS)}")
