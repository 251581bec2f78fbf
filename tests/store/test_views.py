import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from starnav import Document, load
from starnav.model import Campaign, Settings, Star
from starnav.model.campaign import TABLES
from starnav.store import migrations


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("format-1.starnav"), tmp_path))


def run(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


def test_a_view_has_the_defaults_and_follows_edits(tmp_path):
    stars = [Star(id="a", name="Aster", x=0, y=0), Star(id="b", x=1, y=0)]
    with closing(Document.create(tmp_path / "map.starnav", Campaign.of(stars))) as document:
        document.apply(document.campaign.edit("Edit", [Star(id="c", x=2, y=0, faction="O'Hare")], ["b"]))
        found = run(document.path, "SELECT name, faction, body, secret, tags FROM stars ORDER BY id")
    assert found == [("Aster", "", "G", 0, "[]"), ("", "O'Hare", "G", 0, "[]")]


def test_an_older_file_gains_every_field_of_every_kind_when_opened_for_writing(old):
    before, campaign = old.read_bytes(), load(old)
    assert old.read_bytes() == before
    Document.open(old).close()
    assert run(old, "PRAGMA user_version") == [(len(migrations.STEPS),)]
    for record in campaign.records():
        view = "settings" if isinstance(record, Settings) else TABLES[type(record)]
        (row,) = run(old, f"SELECT * FROM {view} WHERE id = '{record.id}'")
        values = json.loads(msgspec.json.encode(msgspec.structs.astuple(record)))
        for cell, value in zip(row, values, strict=True):
            found = json.loads(cell) if isinstance(value, list | dict) else cell
            assert found == (pytest.approx(value) if isinstance(value, float) else value)
    after = old.read_bytes()
    Document.open(old).close()
    assert old.read_bytes() == after


def test_stale_views_are_replaced_and_a_users_own_are_spared(old):
    run(old, "CREATE VIEW stars AS SELECT /* made by starnav */ id FROM records")
    run(old, "CREATE VIEW comets AS SELECT /* made by starnav */ id FROM records")
    run(old, "CREATE VIEW Ships AS SELECT 'mine'")
    Document.open(old).close()
    assert run(old, "SELECT faction FROM stars")
    assert run(old, "SELECT * FROM ships") == [("mine",)]
    assert not run(old, "SELECT * FROM sqlite_master WHERE name = 'comets'")


def test_an_older_file_that_another_program_is_writing_still_opens(old):
    with closing(sqlite3.connect(old)) as other:
        other.execute("BEGIN IMMEDIATE")
        with closing(Document.open(old)) as document:
            other.rollback()
            document.apply(document.campaign.edit("Add", [Star(id="new", x=0, y=0)]))
            assert document.trouble is None
