"""Reading and writing the records of one campaign file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from starnav.model import Campaign, Record
from starnav.model.codec import decode_records
from starnav.store import lineage, migrations
from starnav.store.backups import back_up, copy_database
from starnav.store.connection import StoreError, connect, explained, joined_records, table
from starnav.store.header import check_header
from starnav.store.views import update_views
from starnav.store.writing import Row, write_files, write_rows

BUSY_SECONDS = 2.0

Stamp = tuple[int, ...]


class Replaced(StoreError):
    """What lies at the path is no longer the campaign that was opened."""


def write_campaign(path: Path, campaign: Campaign) -> None:
    """Make a new file at `path`, in place of any that is there."""
    write_files({path: campaign})


def _is_cut_short(db: Database, path: Path) -> bool:
    """SQLite reads the missing end of a last page as zeros."""
    pages, size = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size"))
    return bool(path.stat().st_size < pages * size)


def _stamp(path: Path) -> Stamp | None:
    """What the system says of a file without reading it."""
    try:
        file = path.stat()
    except OSError:
        return None
    return file.st_dev, file.st_ino, file.st_mode, file.st_size, file.st_mtime_ns, file.st_ctime_ns


def _latest(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(revision), 0) FROM records").fetchone()[0])


def _records(db: Database) -> list[Record]:
    # One value for msgspec to read. Row by row takes over three times as long.
    return decode_records(b"[%b]" % joined_records(db))


class Store:
    """An open campaign file. With `keep=False` it is only read: no backup, and no migration on disk."""

    def __init__(self, path: Path, *, keep: bool = True) -> None:
        check_header(path)
        self.path = path.absolute()
        self.revision = 0
        self._keep = keep
        self._identity = path.stat()
        self._mark: lineage.Mark | None = None
        self._digest = b""
        self._digested: Stamp | None = ()  # when the digest last matched
        self._left_as: Stamp | None = None  # after the last check or write, if that went well
        self._wait = BUSY_SECONDS
        self._closed = False
        with explained("open", path):
            self._db = connect(path, self._wait)
            try:
                self._check_format(self._db)
                self._check_sound()
                if keep:
                    # A file that is read-only, locked or on a full disk is upgraded at its first edit.
                    with suppress(StoreError, sqlite3.OperationalError):
                        self._upgrade_at_opening()
            except BaseException:
                self.close()
                raise

    def _check_format(self, db: Database) -> None:
        found, known = migrations.version(db), len(migrations.STEPS)
        if found > known:
            raise StoreError(
                f"{self.path} is from a newer starnav (format {found}; this one reads up to {known}). "
                "Update starnav to open it. It was left untouched."
            )

    def _check_sound(self) -> None:
        with self._db.atomic():
            sound = self._db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
            if not sound or _is_cut_short(self._db, self.path):
                raise StoreError(f"Cannot open {self.path}: it is damaged.")

    def _is_old(self) -> bool:
        return migrations.version(self._db) < len(migrations.STEPS)

    def _upgrade_at_opening(self) -> None:
        if self._is_old() or not lineage.last_mark(self._db):
            with self._locked():
                self._upgrade()

    def _upgrade(self) -> None:
        """Bring the locked file to today's format, with a mark."""
        # The mark comes first, so that a read-only file fails before it is backed up.
        if not lineage.last_mark(self._db):
            lineage.leave_mark(self._db, _latest(self._db))
        if self._is_old():
            # SQLite cannot copy through a connection that is writing.
            with closing(connect(self.path, self._wait)) as reader:
                back_up(reader.conn, self.path, f"format {migrations.version(reader)}")
            migrations.migrate(self._db)
            lineage.bar_older_writers(self._db)

    def read(self) -> Campaign:
        with explained("open", self.path), self._db.atomic():
            revision = _latest(self._db)
            self._mark = lineage.last_mark(self._db)
            if self._keep and not self._mark:
                self._digest = lineage.digest(self._db)
            if self._is_old():
                with closing(Database(memory=True, execute_plugins=False)) as copy:
                    copy_database(self._db.conn, copy.conn)
                    migrations.migrate(copy)
                    records = _records(copy)
            else:
                records = _records(self._db)
        campaign = Campaign.of(records)
        campaign.check_references()
        self.revision = revision
        return campaign

    def adopt(self) -> None:
        """Take the file as read, when it has just been written from memory."""
        with explained("open", self.path):
            self.revision = _latest(self._db)
            self._mark = lineage.last_mark(self._db)

    def update_views(self) -> None:
        """A file that is read-only, locked or on a full disk opens all the same, and gets them next time."""
        self._db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            update_views(self._db)

    def check(self) -> None:
        """Raise Replaced unless the file holds all that this store has read and written."""
        if self._closed:
            raise StoreError(f"Cannot save to {self.path}: it has been closed.")
        left_as, self._left_as = self._left_as, None
        if not (left_as and left_as == _stamp(self.path) and self._still_holds_all()):
            # A new connection, as SQLite trusts the pages it remembers if a copy has the same change counter.
            self._db.close()
            self._db = self._reconnect()
        self._left_as = _stamp(self.path)

    def _still_holds_all(self) -> bool:
        """A file's dates are coarse and prove nothing, so the mark is read afresh from the disk."""
        try:
            self._db.execute("PRAGMA shrink_memory")
            self._db.execute("PRAGMA busy_timeout = 0")  # a lock is waited for once, by the new connection
            with self._db.atomic():
                self._check_same(self._db)
            self._db.execute(f"PRAGMA busy_timeout = {1000 * self._wait:.0f}")
        except (StoreError, sqlite3.Error):
            return False
        return True

    def _reconnect(self) -> Database:
        if not self.is_at(self.path):
            raise self._replaced()
        with explained("save to", self.path):
            db = connect(self.path, self._wait)
            try:
                with db.atomic():
                    self._check_same(db)
            except BaseException:
                db.close()
                raise
        return db

    def _replaced(self) -> Replaced:
        return Replaced(f"Cannot save to {self.path}: the file has been moved, replaced or deleted.")

    def _check_same(self, db: Database) -> None:
        try:
            same = self._continues(db) and not _is_cut_short(db, self.path)
        except sqlite3.Error as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            same = False
        except OSError:
            same = False
        if not same:
            raise self._replaced()
        self._check_format(db)

    def _continues(self, db: Database) -> bool:
        if self._mark:
            return lineage.has_mark(db, self._mark) and _latest(db) >= self.revision
        if (stamp := _stamp(self.path)) != self._digested:
            if not db.table("records").exists() or lineage.digest(db) != self._digest:
                return False
            self._digested = stamp
        return True

    def news(self) -> dict[str, Record | None]:
        """What others have written since this store last looked. Call `check` or `transaction` first."""
        with explained("read", self.path), self._db.atomic():
            rows = list(table(self._db, "records").rows_where("revision > ?", [self.revision]))
            records = decode_records(f"[{','.join(row['data'] for row in rows if row['data'])}]")
            if rows:
                self._mark = lineage.last_mark(self._db)
        self.revision = max((row["revision"] for row in rows), default=self.revision)
        return dict.fromkeys(row["id"] for row in rows) | {record.id: record for record in records}

    @contextmanager
    def _locked(self) -> Iterator[None]:
        # Not atomic(): its deferred BEGIN would let another writer in between the read and the write.
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            raise

    @contextmanager
    def transaction(self) -> Iterator[list[Row]]:
        """Lock out other writers, and store the rows added to the list, all or none. Call `news` first."""
        rows: list[Row] = []
        self.check()
        self._left_as = None
        with explained("save to", self.path), self._locked():
            self._check_same(self._db)  # the wait for the lock may have been long
            yield rows
            if rows:
                self._upgrade()
                mark = lineage.leave_mark(self._db, self.revision + 1)
                write_rows(self._db, rows, mark.revision)
        if rows:
            self._mark = mark
            self.revision = mark.revision
        self._left_as = _stamp(self.path)

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Fail at once on a locked file, for work that will be tried again anyway."""
        self._wait = 0
        try:
            yield
        finally:
            self._wait = BUSY_SECONDS

    def is_at(self, path: Path) -> bool:
        """Whether `path` is the very file that was opened."""
        try:
            return os.path.samestat(path.stat(), self._identity)
        except OSError:
            return False

    def back_up(self) -> None:
        """It has a connection of its own, so another thread may call it."""
        with closing(self._reconnect()) as db:
            back_up(db.conn, self.path)

    def close(self) -> None:
        self._closed = True
        self._db.close()
