import math
import os
import resource
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from msgspec.structs import replace

from starnav import Document, StarnavError, load
from starnav.model import Campaign, Lane, Star
from starnav.store import backups, database, migrations

A, B = Star(id="a", name="Aster", x=0, y=0), Star(id="b", name="Brume", x=1, y=0)
START = Campaign.of([A, B])


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game").mkdir()
    database.write_campaign(tmp_path / "game" / "a #1%20.starnav", START)
    return tmp_path / "game" / "a #1%20.starnav"


@pytest.fixture
def one(path):
    with closing(Document.open(path)) as document:
        yield document


@pytest.fixture
def two(path):
    with closing(Document.open(path)) as document:
        yield document


def edit(document, key="a", merge=False, **fields):
    campaign = document.campaign
    document.apply(campaign.edit("Edit", [replace(campaign.get(key), **fields)]), merge=merge)


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_each_edit_and_undo_is_on_disk_at_once_in_one_file(one, path):
    one.apply(one.campaign.edit("Lane", [Lane(id="l", a="a", b="b")]))
    one.apply(one.campaign.edit("Delete", delete=["a"]))
    assert load(path) == Campaign.of([B])
    one.undo()
    assert "l" in load(path).lanes
    one.undo()
    assert load(path) == one.campaign == START
    one.redo()
    assert "l" in load(path).lanes
    assert list(path.parent.iterdir()) == [path]


def test_merged_edits_undo_as_one(one):
    for x in (1, 2, 3):
        edit(one, x=x, merge=True)
    one.undo()
    assert one.campaign == START


@pytest.mark.parametrize("fields", [{"x": math.nan}, {"y": 1e9}, {"zone": "blue"}, {"name": "\ud800"}])
def test_what_could_not_be_read_back_is_refused(one, path, fields):
    with pytest.raises(StarnavError, match="not valid"):
        edit(one, **fields)
    assert load(path) == one.campaign == START


def test_two_writers_both_keep_their_edits(one, two, path):
    edit(one, name="Renamed")
    edit(two, notes="Noted")
    one.sync()
    assert load(path) == one.campaign == two.campaign
    assert (one.campaign.stars["a"].name, one.campaign.stars["a"].notes) == ("Renamed", "Noted")
    one.undo()
    assert load(path).stars["a"] == replace(A, notes="Noted")


def test_an_edit_that_would_overwrite_another_is_refused(one, two, path):
    heard = []
    two.listeners.append(heard.append)
    edit(one, name="First")
    with pytest.raises(StarnavError, match="edited elsewhere"):
        edit(two, name="Second")
    assert (
        load(path).stars["a"].name == two.campaign.stars["a"].name == heard[0].deltas[0].after.name == "First"
    )


@pytest.mark.parametrize("order", [1, -1])
def test_two_writers_cannot_leave_a_lane_to_nowhere(one, two, path, order):
    first, second = [START.edit("Lane", [Lane(id="l", a="a", b="b")]), START.edit("Delete", delete=["b"])][
        ::order
    ]
    one.apply(first)
    with pytest.raises(StarnavError):
        two.apply(second)
    assert load(path) == START.applied(first)


def test_a_step_that_cannot_be_undone_does_not_bar_earlier_ones(one, two):
    edit(one, "b", name="Earlier")
    edit(one, name="Mine")
    two.sync()
    edit(two, name="Theirs")
    with pytest.raises(StarnavError, match="edited elsewhere"):
        one.undo()
    one.undo()
    assert [star.name for star in one.campaign.stars.values()] == ["Theirs", "Brume"]


@contextmanager
def no_room(size):
    """The kernel refuses to grow any file past `size`."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_keeps_the_work_and_stores_it_once_there_is_room(one, two, path):
    with no_room(path.stat().st_size):
        edit(one, notes="x" * 100_000)
        edit(one, "b", name="Later")
    assert "disk is full" in one.trouble
    assert load(path) == START
    edit(two, name="Meanwhile")
    one.sync()
    assert one.trouble is None
    assert load(path) == one.campaign
    assert [(s.name, len(s.notes)) for s in one.campaign.stars.values()] == [
        ("Meanwhile", 100_000),
        ("Later", 0),
    ]


def test_a_read_only_file_opens_and_keeps_edits_in_memory(tmp_path):
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "locked.starnav"
        database.write_campaign(path, START)
        path.chmod(0o444)
        path.parent.chmod(0o755)
        os.seteuid(user or 65534)  # root may write to anything
        try:
            document = Document.open(path)
            edit(document, name="Kept")
        finally:
            os.seteuid(user)
        with closing(document):
            assert "read-only" in document.trouble
            document.move_to(tmp_path / "copy.starnav")
            edit(document, notes="Goes on")
        assert load(path) == START
    assert load(tmp_path / "copy.starnav").stars["a"] == replace(A, name="Kept", notes="Goes on")


def test_a_vanished_folder_is_noticed_without_an_edit(one, path):
    shutil.rmtree(path.parent)
    one.sync()
    assert "moved, replaced or deleted" in one.trouble
    edit(one, name="Kept")
    path.parent.mkdir()
    one.move_to(path)
    assert (one.trouble, load(path).stars["a"].name) == (None, "Kept")


def test_a_locked_file_takes_the_edit_later(one, path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    one.sync()
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        edit(one, name="Waiting")
        assert "locked" in one.trouble
    one.sync()
    assert (one.trouble, load(path).stars["a"].name) == (None, "Waiting")


def test_a_copy_cannot_replace_the_open_campaign(one, path):
    with pytest.raises(StarnavError, match="is the open campaign"):
        one.save_copy(path)


DAMAGE = {
    "empty": (lambda p: p.write_bytes(b""), "damaged"),
    "text": (lambda p: p.write_text("Hex\tName\n" * 30), "damaged"),
    "cut short": (lambda p: p.write_bytes(p.read_bytes()[:5000]), "damaged"),
    "overwritten": (lambda p: p.write_bytes(p.read_bytes()[:4096] + b"\xff" * 12288), "damaged"),
    "bad record": (lambda p: sql(p, "UPDATE records SET data = '{\"type\": 1}'"), "damaged"),
    "foreign": (lambda p: sql(p, "PRAGMA application_id = 7"), "another program"),
    "newer": (lambda p: sql(p, "PRAGMA user_version = 99"), "newer starnav"),
}


@pytest.mark.parametrize("opener", [Document.open, load])
@pytest.mark.parametrize("kind", DAMAGE)
def test_a_file_that_cannot_be_opened_is_explained_and_left_untouched(path, kind, opener):
    damage, message = DAMAGE[kind]
    damage(path)
    before = path.read_bytes()
    with pytest.raises(StarnavError, match=message):
        opener(path)
    assert (path.read_bytes(), list(path.parent.iterdir()), backups.backups(path)) == (before, [path], [])


def test_backups_rotate_but_keep_the_first_of_the_day(path):
    for number in range(9):
        Document.open(path).close()  # an unchanged campaign takes no second backup
        with closing(Document.open(path)) as document:
            edit(document, name=str(number))
    assert [load(backup).stars["a"].name for backup in backups.backups(path)] == [*"87654", "Aster"]


def test_a_migration_runs_after_a_backup_and_reading_alone_changes_nothing(path, monkeypatch):
    def rename(db):
        db.execute("UPDATE records SET data = replace(data, 'Aster', 'Migrated')")

    current = len(migrations.STEPS)
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, rename])
    before = path.read_bytes()
    assert load(path).stars["a"].name == "Migrated"
    assert path.read_bytes() == before
    Document.open(path).close()
    assert sql(path, "PRAGMA user_version") == [(current + 1,)]
    assert sql(backups.backups(path)[-1], "PRAGMA user_version") == [(current,)]


def test_a_failed_migration_leaves_the_file_as_it_was(path, monkeypatch):
    def half(db):
        db.execute("DELETE FROM records")
        db.execute("not SQL")

    with monkeypatch.context() as patch:
        patch.setattr(migrations, "STEPS", [*migrations.STEPS, half])
        with pytest.raises(StarnavError):
            Document.open(path)
    assert load(path) == START
