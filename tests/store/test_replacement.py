"""A campaign's file is replaced, cut short or upgraded, and nothing is lost."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from starnav import Document, StarnavError, load
from starnav.model import Campaign, Settings, Star
from starnav.store import backups, database, migrations
from starnav.store.database import write_campaign
from tests.store.test_document import START, edit, sql

HERE = Path(__file__).parent


@pytest.fixture
def path(tmp_path):
    write_campaign(tmp_path / "game.starnav", START)
    return tmp_path / "game.starnav"


def in_place(source, path):
    dates = path.stat()
    shutil.copyfile(source, path)
    os.utime(path, ns=(dates.st_atime_ns, dates.st_mtime_ns))


def edited(path, times, **fields):
    with closing(Document.open(path)) as document:
        for number in range(times):
            edit(document, notes=str(number), **fields)


OTHERS = {
    "older": lambda copy: None,
    "as many edits": lambda copy: edited(copy, 1, name="Other"),
    "newer": lambda copy: edited(copy, 3, name="Other"),
    "larger": lambda copy: edited(copy, 3, gm_notes="x" * 50_000),
    "another campaign": lambda copy: write_campaign(copy, Campaign(Settings(name="Other"))),
    "format 1": lambda copy: shutil.copyfile(HERE / "format-1.starnav", copy),
    "empty": lambda copy: copy.write_bytes(b""),
    "half": lambda copy: copy.write_bytes(copy.read_bytes()[:9000]),
    "text": lambda copy: copy.write_text("text" * 100),
}


@pytest.mark.parametrize("idle", [True, False])
@pytest.mark.parametrize(("put", "dated"), [(in_place, True), (in_place, False), (os.replace, True)])
@pytest.mark.parametrize("other", OTHERS)
def test_a_replaced_file_is_noticed_before_any_write(path, other, put, dated, idle, monkeypatch):
    if not dated:  # as when both writes fall within one tick of the file system's clock
        monkeypatch.setattr(database, "_stamp", lambda path: (1,))
    copy = Path(shutil.copy(path, path.with_name("copy.starnav")))
    OTHERS[other](copy)
    theirs = copy.read_bytes()
    with closing(Document.open(path)) as document:
        edit(document, name="Mine")
        put(copy, path)
        if idle:
            document.sync()
            assert document.replaced
        edit(document, "b", name="Later")
        assert "replaced" in document.trouble
        assert path.read_bytes() == theirs
        assert load(backups.backups(path)[0]).stars["a"].name == "Mine"
        document.move_to(path)
        edit(document, notes="Goes on")
        assert document.trouble is None
    assert [star.name for star in load(path).stars.values()] == ["Mine", "Later"]


def test_a_later_copy_that_holds_every_edit_is_taken_in(path):
    with closing(Document.open(path)) as document:
        edit(document, name="Mine")
        copy = Path(shutil.copy(path, path.with_name("copy.starnav")))
        edited(copy, 2)
        in_place(copy, path)
        document.sync()
        assert (document.trouble, document.campaign) == (None, load(copy))


@pytest.mark.parametrize("opener", [Document.open, load])
@pytest.mark.parametrize("missing", [1, 100, 4095, 4096])
def test_every_reader_refuses_a_file_that_is_cut_short(path, opener, missing):
    path.write_bytes(path.read_bytes()[:-missing])
    with pytest.raises(StarnavError, match="damaged"):
        opener(path)


def test_a_command_refuses_an_older_file_that_is_cut_short(cli):
    result = cli("info", HERE / "cut-short.starnav")
    assert result.exit_code
    assert "damaged" in result.output


def test_closing_backs_up_the_last_edit(path):
    edited(path, 1, name="Last")
    assert load(backups.backups(path)[0]) == load(path)


@pytest.mark.parametrize("suffix", [".starnav", ".geojson"])
@pytest.mark.parametrize("command", ["generate", "import", "export"])
def test_force_backs_up_the_campaign_that_it_replaces(cli, path, command, suffix):
    target = path.with_name(f"target{suffix}")
    cli("generate", "--stars", 9, "-o", target)
    before = load(target)
    arguments = ["--stars", 3] if command == "generate" else [path]
    assert cli(command, *arguments, "-o", target, "--force").exit_code == 0
    assert load(target) != before
    assert [load(backup) for backup in backups.backups(target)] == [before]


def test_a_campaign_that_cannot_be_backed_up_is_not_replaced(path, home):
    (home / "backups").write_text("in the way")
    with pytest.raises(StarnavError, match="Cannot make a backup"):
        Document(Campaign(Settings())).save_copy(path)
    assert load(path) == START


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copyfile(HERE / "format-1.starnav", tmp_path / "old.starnav"))


def add_star(document):
    document.apply(document.campaign.edit("Add", [Star(id="new", x=0, y=0)]))


def test_a_write_protected_older_file_opens_whole():
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(HERE / "format-1.starnav", folder))
        expected = load(path)
        path.chmod(0o444)
        path.parent.chmod(0o755)
        os.seteuid(user or 65534)  # root may write to anything
        try:
            with closing(Document.open(path)) as document:
                assert document.campaign == expected
                add_star(document)
                assert "read-only" in document.trouble
        finally:
            os.seteuid(user)
        assert load(path) == expected


def test_a_locked_older_file_is_upgraded_at_its_first_edit(old, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    with closing(sqlite3.connect(old)) as other:
        other.execute("BEGIN IMMEDIATE")
        document = Document.open(old)
    with closing(document):
        add_star(document)
        assert load(old) == document.campaign
    assert sql(old, "PRAGMA user_version") == [(len(migrations.STEPS),)]
    assert [backups.reason_for(backup) for backup in backups.backups(old)].count("format 1") == 1


def test_an_older_starnav_cannot_write_to_a_file_that_was_upgraded_under_it(old):
    Document.open(old).close()
    with pytest.raises(sqlite3.IntegrityError, match="newer starnav"):
        sql(old, "INSERT INTO records SELECT 'late', max(revision) + 1, NULL FROM records")
