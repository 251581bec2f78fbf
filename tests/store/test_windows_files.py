"""What Windows asks of paths and of files that are open."""

import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from starnav import StarnavError
from starnav.export.outputs import save
from starnav.files import file_stem, unused_path
from starnav.store.connection import uri


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"\\nas\games\a #1.starnav", "file:////nas/games/a%20%231.starnav"),
        (r"C:\games\a.starnav", "file:///C:/games/a.starnav"),
    ],
)
def test_sqlite_is_given_no_host(path, expected):
    assert uri(PureWindowsPath(path)) == expected
    with closing(sqlite3.connect(f"{expected}?mode=memory", uri=True)) as db:
        assert db.execute("SELECT 1").fetchone() == (1,)


@pytest.mark.parametrize("name", ["Con", "aux", "NUL", "Prn.", " com1 ", "LPT9", "Com²", "Con?"])
def test_a_device_is_never_a_file_name(name, tmp_path):
    assert unused_path(tmp_path, name, ".starnav").name == f"{name.strip(' .?')}_.starnav"


@pytest.mark.parametrize("name", ["Conway", "Aux 2", "Com10"])
def test_a_name_that_only_starts_like_a_device_is_kept(name):
    assert file_stem(name) == name


@pytest.mark.parametrize("held", ["a", "c", "d"])
def test_an_export_replaces_all_of_its_files_or_none(tmp_path, monkeypatch, held):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def refusing(source, target, move=Path.replace):
        if held in (source.name, target.name):
            raise PermissionError(13, "It is in use")
        return move(source, target)

    save({tmp_path / name: b"old" for name in "acd"})
    new = {tmp_path / name: b"new" for name in "abcd"}
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refusing)
        with pytest.raises(StarnavError, match=f"{held}: It is in use"):
            save(new)
    assert contents() == dict.fromkeys("acd", b"old")
    save(new)
    assert contents() == dict.fromkeys("abcd", b"new")
