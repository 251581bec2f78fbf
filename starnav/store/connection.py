"""Reaching a campaign file through SQLite, and saying in plain words why that failed."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

import msgspec
from sqlite_utils import Database
from sqlite_utils.db import Table

from starnav.errors import StarnavError

_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY": "the file or its folder is read-only",
    "SQLITE_CANTOPEN": "its folder is missing or read-only",
    "SQLITE_BUSY": "another program has locked it",
    "SQLITE_IOERR": "the disk is full or cannot be reached",
    "SQLITE_CORRUPT": "it is damaged",
    "SQLITE_NOTADB": "it is damaged",
}


class StoreError(StarnavError):
    """The file could not be read or written."""


@contextmanager
def explained(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        cause = next((text for name, text in _CAUSES.items() if code.startswith(name)), None)
        raise StoreError(f"Cannot {verb} {path}: {cause or f'it is damaged ({error})'}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StoreError(f"Cannot {verb} {path}: it is damaged ({error}).") from error


def uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network share goes in the path: file:////host/share."""
    text = path.as_uri()
    return text if text.startswith("file:///") else text.replace("file://", "file:////", 1)


def connect(path: Path, wait: float) -> Database:
    """`wait` is how many seconds another program's lock is waited for."""
    # mode=rw never creates a file, and falls back to reading one that is write-protected.
    # The default rollback journal stays: unlike WAL it leaves a single file, and works on a network drive.
    address = f"{uri(path.resolve())}?mode=rw"
    connection = sqlite3.connect(address, uri=True, timeout=wait, check_same_thread=False)
    # Only some builds of SQLite wipe what is deleted by default.
    connection.execute("PRAGMA secure_delete = ON")
    return Database(connection, execute_plugins=False)


def table(db: Database, name: str) -> Table:
    """`db.table` lists the file's views at every call, which took a fifth of the time of an edit."""
    return Table(db, name)


def joined_records(db: Database) -> bytes:
    """The JSON of every record, with commas between."""
    return db.execute("SELECT CAST(group_concat(data) AS BLOB) FROM records").fetchone()[0] or b""
