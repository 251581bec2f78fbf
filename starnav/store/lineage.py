"""Telling a file that another program has edited from one that another file was copied over.

Each write leaves a random mark beside its revision. A file that lacks the last mark seen does not hold
what was written up to it, whatever its size, date or revision. Marks are no part of the format.
"""

import hashlib
import os
from typing import NamedTuple

from sqlite_utils import Database

from starnav.store.connection import joined_records, table

_TABLE = "starnav_marks"


class Mark(NamedTuple):
    revision: int
    token: str


def leave_mark(db: Database, revision: int, token: str = "") -> Mark:
    mark = Mark(revision, token or os.urandom(8).hex())
    db.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (revision INTEGER PRIMARY KEY, token TEXT)")
    db.execute(f"INSERT OR REPLACE INTO {_TABLE} VALUES (?, ?)", mark)
    return mark


def last_mark(db: Database) -> Mark | None:
    if not table(db, _TABLE).exists():
        return None
    row = db.execute(f"SELECT revision, token FROM {_TABLE} ORDER BY revision DESC LIMIT 1").fetchone()
    return Mark(*row) if row else None


def has_mark(db: Database, mark: Mark) -> bool:
    marks = table(db, _TABLE)
    return marks.exists() and marks.count_where("revision = ? AND token = ?", mark) > 0


def digest(db: Database) -> bytes:
    """Stands in for a mark in a file that has none and cannot be given one."""
    return hashlib.sha256(joined_records(db)).digest()


def bar_older_writers(db: Database) -> None:
    """A starnav that opened the file in format 1 never looks at the format again, and leaves no marks."""
    db.execute(
        "CREATE TRIGGER IF NOT EXISTS starnav_upgraded BEFORE INSERT ON records "
        f"WHEN NEW.revision > (SELECT max(revision) FROM {_TABLE}) BEGIN SELECT RAISE(ABORT, "
        "'or rather, a newer starnav has upgraded it: go on in that one'); END"
    )
