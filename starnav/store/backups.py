"""Rotating copies of a campaign, kept in the user's data folder so that they outlive its own."""

import filecmp
import hashlib
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path

from starnav.errors import StarnavError
from starnav.files import name_part, replacing
from starnav.paths import user_folder
from starnav.store.connection import StoreError, connect
from starnav.store.header import SUFFIX, is_store

KEEP_LATEST = 5
KEEP_DAYS = 10  # besides those, the first backup of each of this many days of use
BEFORE_REPLACING = "before it was replaced"
UNSAVED = "with unsaved work"

_GEOJSON = ".geojson"
_DAMAGED = ".damaged"  # kept for whoever can mend it, but never offered


def _folder(campaign: Path) -> Path:
    digest = hashlib.sha256(bytes(campaign.resolve())).hexdigest()[:8]
    return user_folder(f"backups/{name_part(campaign.stem)} {digest}")


def _copies(campaign: Path) -> list[Path]:
    return sorted(_folder(campaign).glob("[0-9]*"), reverse=True)


def backups(campaign: Path) -> list[Path]:
    """Newest first."""
    return [path for path in _copies(campaign) if path.suffix in (SUFFIX, _GEOJSON)]


def made_at(backup: Path) -> datetime:
    return datetime.fromtimestamp(backup.stat().st_mtime)


def reason_for(backup: Path) -> str:
    """Empty for a routine backup."""
    return " ".join(backup.stem.split(" ")[2:])


def keep_copy(campaign: Path, write: Callable[[Path], object], reason: str, suffix: str = SUFFIX) -> None:
    """Keep what `write` makes, unless it is the same as the last. Each reason's copies rotate apart."""
    try:
        earlier = [path for path in _copies(campaign) if reason_for(path) == reason]
        name = f"{datetime.now():%Y-%m-%d %H.%M.%S.%f} {reason}".strip()
        target = _folder(campaign) / f"{name}{suffix}"
        with replacing(target) as scratch:
            write(scratch)
        if earlier and earlier[0] != target and filecmp.cmp(earlier[0], target, shallow=False):
            target.unlink()
        elif not reason.startswith("format"):
            _rotate([target, *earlier])
    except (OSError, sqlite3.Error, StarnavError) as error:
        raise StoreError(f"Cannot make a backup of {campaign}: {str(error).rstrip('.')}.") from error


def _rotate(copies: list[Path]) -> None:
    first_of_day = {path.name[:10]: path for path in copies}
    for stale in set(copies[KEEP_LATEST:]) - set(list(first_of_day.values())[:KEEP_DAYS]):
        stale.unlink(missing_ok=True)


def copy_database(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    def stop_if_locked(status: int, remaining: int, total: int) -> None:
        # Python would try again for ever.
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise StoreError("Another program has locked the campaign.")

    source.backup(target, progress=stop_if_locked)


def back_up(source: sqlite3.Connection, campaign: Path, reason: str = "") -> None:
    def write(scratch: Path) -> None:
        with closing(sqlite3.connect(scratch)) as copy:
            copy_database(source, copy)

    keep_copy(campaign, write, reason)


def back_up_before_replacing(path: Path) -> None:
    """Does nothing unless `path` holds a campaign. If this fails, the file must not be replaced."""
    if not path.is_file() or not path.stat().st_size:
        return
    copy_bytes = partial(shutil.copyfile, path)
    if is_store(path):
        try:
            with closing(connect(path, wait=2)) as db:
                sound = db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
                if sound:
                    back_up(db.conn, path, BEFORE_REPLACING)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StoreError(f"Cannot replace {path}: another program has locked it.") from error
            sound = False
        if not sound:
            keep_copy(path, copy_bytes, "damaged", _DAMAGED)
    elif path.suffix.lower() == _GEOJSON or _starts_as_geojson(path):
        keep_copy(path, copy_bytes, BEFORE_REPLACING, _GEOJSON)


def _starts_as_geojson(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"FeatureCollection"' in file.read(1000)


def keep_text(campaign: Path | None, what: str, text: str) -> Path:
    """Add typing that has no place in the campaign to a text file beside its backups."""
    try:
        path = (_folder(campaign) if campaign else user_folder("backups")) / "Typed text.txt"
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M}  {what}\n{text}\n\n")
    except OSError as error:
        raise StoreError(f"Cannot keep what you typed: {error.strerror}.") from error
    return path
