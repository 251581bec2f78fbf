"""What only Windows does to files, with nothing imitated."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from starnav import Document, StarnavError, load
from starnav.files import replacing_all, unused_path
from starnav.store.connection import uri
from tests.ui.small import SMALL

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="about Windows' own file system")


@pytest.mark.parametrize("held", range(3))
def test_a_file_that_is_held_open_leaves_every_file_as_it_was(tmp_path, held):
    targets = [tmp_path / f"{name}.png" for name in "abc"]
    for target in targets:
        target.write_bytes(b"old")
    with (
        targets[held].open("rb"),
        pytest.raises(StarnavError, match=targets[held].name),
        replacing_all(targets) as scratches,
    ):
        for scratch in scratches:
            scratch.write_bytes(b"new")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(targets, b"old")


@pytest.mark.parametrize("name", ["Con", "Aux", "nul", "COM1"])
def test_a_campaign_can_be_called_after_a_device(cli, tmp_path, name):
    path = unused_path(tmp_path, name, ".starnav")
    Document.create(path, SMALL).close()
    assert load(path) == SMALL
    refused = cli("export", path, "-o", tmp_path / f"{name}.geojson", "--force")
    assert (refused.exit_code, list(tmp_path.iterdir())) == (1, [path])
    assert "device" in refused.output


@pytest.mark.skipif("STARNAV_TEST_SHARE" not in os.environ, reason="STARNAV_TEST_SHARE names no share")
def test_a_campaign_opens_on_a_network_share():
    path = unused_path(Path(os.environ["STARNAV_TEST_SHARE"]), "game", ".starnav")
    Document.create(path, SMALL).close()
    assert load(path) == SMALL
    # Wine resolves a share to a drive letter, so SQLite is also given the path as it stands.
    with closing(sqlite3.connect(f"{uri(path)}?mode=rw", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM records").fetchone()[0] > 0
    path.unlink()
