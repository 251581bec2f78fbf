"""Writing records, and whole new files in place of old ones."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from operator import itemgetter
from pathlib import Path

import msgspec
from sqlite_utils import Database

from starnav.errors import StarnavError
from starnav.files import replacing_all, writing
from starnav.model import Campaign, Record
from starnav.model.codec import KINDS, decode_records, encode
from starnav.model.validity import fault
from starnav.store import migrations
from starnav.store.backups import back_up_before_replacing
from starnav.store.connection import connect, explained, table
from starnav.store.lineage import digest, leave_mark
from starnav.store.views import update_views

_MANY_ROWS = 1000

Row = tuple[str, bytes | None]


def write_rows(db: Database, rows: Sequence[Row], revision: int) -> None:
    values = ((key, revision, data and data.decode()) for key, data in rows)
    if len(rows) > _MANY_ROWS:
        # upsert_all takes three times as long: a second more for 250,000 records.
        db.conn.executemany(
            "INSERT INTO records (id, revision, data) VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, data = excluded.data",
            values,
        )
    elif rows:
        table(db, "records").upsert_all([("id", "revision", "data"), *values], pk="id")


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


def fill(scratch: Path, campaign: Campaign) -> None:
    """Make a campaign of an empty file that nobody sees until it is whole."""
    rows = [(record.id, encode(record)) for record in campaign.records()]
    check_rows(rows)
    with closing(connect(scratch, 0)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        migrations.migrate(db)
        update_views(db)
        with db.atomic():
            write_rows(db, rows, 1)
            leave_mark(db, 1, digest(db).hex())  # not random: the same campaign gives the same file


def write_files(contents: Mapping[Path, bytes | Campaign]) -> None:
    """Replace all of the files or none. A campaign among those replaced is backed up first."""
    with replacing_all(list(contents)) as scratches:
        for (path, data), scratch in zip(contents.items(), scratches, strict=True):
            with writing(path), explained("write", path):
                if isinstance(data, Campaign):
                    fill(scratch, data)
                else:
                    scratch.write_bytes(data)
                back_up_before_replacing(path)
                if isinstance(data, Campaign):
                    # A journal left by a crash belongs to the old file; SQLite would play it into the new.
                    Path(f"{path.resolve()}-journal").unlink(missing_ok=True)
