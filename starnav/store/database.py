"""Reading and writing the records of one campaign file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from operator import itemgetter
from pathlib import Path

import msgspec
from sqlite_utils import Database

from starnav.errors import StarnavError
from starnav.files import replacing
from starnav.model import Campaign, Record
from starnav.model.codec import KINDS, decode_records, encode
from starnav.model.validity import fault
from starnav.store import migrations
from starnav.store.backups import back_up
from starnav.store.connection import StoreError, connect, explained
from starnav.store.header import check_header
from starnav.store.views import update_views

BUSY_SECONDS = 2.0
_MANY_ROWS = 1000

Row = tuple[str, bytes | None]


def _write(db: Database, rows: Sequence[Row], revision: int) -> None:
    values = ((key, revision, data and data.decode()) for key, data in rows)
    if len(rows) > _MANY_ROWS:
        # upsert_all takes three times as long: a second more for 250,000 records.
        db.conn.executemany(
            "INSERT INTO records (id, revision, data) VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, data = excluded.data",
            values,
        )
    elif rows:
        db.table("records").upsert_all([("id", "revision", "data"), *values], pk="id")


def write_campaign(path: Path, campaign: Campaign) -> None:
    """Make a new file at `path`, in place of any that is there."""
    rows = [(record.id, encode(record)) for record in campaign.records()]
    check_rows(rows)
    with replacing(path) as scratch, explained("write", path), closing(connect(scratch, 0)) as db:
        db.execute("PRAGMA journal_mode = OFF")  # nobody sees the scratch file until it is whole
        migrations.migrate(db)
        update_views(db)
        with db.atomic():
            _write(db, rows, 1)
        # A journal left by a crash belongs to the old file; SQLite would play it into the new one.
        Path(f"{path.resolve()}-journal").unlink(missing_ok=True)


def check_rows(rows: Iterable[Row]) -> None:
    """Refuse what could not be read back."""
    for record in filter(None, map(itemgetter(1), rows)):
        try:
            decode_records(b"[%b]" % record)
        except msgspec.DecodeError as error:
            fields = msgspec.json.decode(record)
            what = f"{fields.get('type')} “{fields.get('name') or fields.get('id', '')}”"
            reason = fault(fields, KINDS.get(fields.get("type"), Record)) or error
            raise StarnavError(f"The {what} is not valid: {reason}.") from error


class Store:
    """An open campaign file. With `keep=False` it is only read: no backup, and no migration on disk."""

    def __init__(self, path: Path, *, keep: bool = True) -> None:
        check_header(path)
        self.path = path.absolute()
        self.revision = 0
        self._identity = path.stat()
        with explained("open", path):
            self._db = connect(path, BUSY_SECONDS)
            try:
                self._prepare(keep=keep)
            except BaseException:
                self.close()
                raise

    def _prepare(self, *, keep: bool) -> None:
        found, known = migrations.version(self._db), len(migrations.STEPS)
        if found > known:
            raise StoreError(
                f"{self.path} is from a newer starnav (format {found}; this one reads up to {known}). "
                "Update starnav to open it. It was left untouched."
            )
        if keep and self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise StoreError(f"Cannot open {self.path}: it is damaged.")
        if found < known:
            if keep:
                back_up(self._db.conn, self.path, f"format {found}")
            else:
                on_disk, self._db = self._db, Database(memory=True, execute_plugins=False)
                with closing(on_disk):
                    on_disk.conn.backup(self._db.conn)
            migrations.migrate(self._db)

    def read(self) -> Campaign:
        # One value for msgspec to read. Row by row takes over three times as long.
        query = "SELECT CAST('[' || coalesce(group_concat(data), '') || ']' AS BLOB) FROM records"
        with explained("open", self.path), self._db.atomic():
            revision = self._latest()
            campaign = Campaign.of(decode_records(self._db.execute(query).fetchone()[0]))
        campaign.check_references()
        self.revision = revision
        return campaign

    def update_views(self) -> None:
        """A file that is read-only, locked or on a full disk opens all the same, and gets them next time."""
        with self.impatient(), suppress(sqlite3.OperationalError):
            update_views(self._db)

    def _latest(self) -> int:
        newest = self._db.table("records").rows_where(select="revision", order_by="revision DESC", limit=1)
        return max((row["revision"] for row in newest), default=0)

    def news(self) -> dict[str, Record | None]:
        """What others have written since this store last looked."""
        with explained("read", self.path):
            rows = list(self._db.table("records").rows_where("revision > ?", [self.revision]))
            records = decode_records(f"[{','.join(row['data'] for row in rows if row['data'])}]")
        self.revision = max((row["revision"] for row in rows), default=self.revision)
        return dict.fromkeys(row["id"] for row in rows) | {record.id: record for record in records}

    @contextmanager
    def transaction(self) -> Iterator[list[Row]]:
        """Lock out other writers, and store the rows added to the list, all or none. Call `news` first."""
        rows: list[Row] = []
        if not self.is_at(self.path):
            raise StoreError(f"Cannot save to {self.path}: the file has been moved, replaced or deleted.")
        with explained("save to", self.path):
            # Not atomic(): its deferred BEGIN would let another writer in between the read and the write.
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield rows
                _write(self._db, rows, self.revision + 1)
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise
        self.revision += bool(rows)

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Fail at once on a locked file, for work that will be tried again anyway."""
        self._db.execute("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")

    def is_at(self, path: Path) -> bool:
        """Whether `path` is the very file that was opened."""
        try:
            return os.path.samestat(path.stat(), self._identity)
        except OSError:
            return False

    def back_up(self) -> None:
        back_up(self._db.conn, self.path)

    def close(self) -> None:
        self._db.close()
