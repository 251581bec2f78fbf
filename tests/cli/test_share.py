"""`starnav share`, as a program of its own."""

import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from starnav import Document, StarnavError
from starnav.export import write_map
from starnav.following import FollowedFile
from tests.export.charts import chain, changing
from tests.web.players import PATIENCE, Player, at, fetched, until

ROOT = Path(__file__).parents[2]


@pytest.fixture
def path(tmp_path):
    Document.create(tmp_path / "game.starnav", at(chain(), "s0")).close()
    return tmp_path / "game.starnav"


def sharing(path):
    command = [sys.executable, "-m", "starnav", "share", str(path)]
    return subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    )


def is_gone(url):
    try:
        fetched(url)
    except ConnectionError:
        return True
    return False


def test_it_prints_the_link_follows_the_file_and_its_server_dies_with_it(cli, path):
    with sharing(path) as program:
        try:
            url = program.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with closing(Player(url)) as ann:
                assert ann.sees()["date"] == "1 Jan 3200 00:00"
                assert cli("advance", path, 3).exit_code == 0
                ann.sees(lambda state: state["date"] == "4 Jan 3200 00:00")
                stored = path.read_bytes()
                ann.act("ping", x=1.7, y=-1)
                assert program.stdout.readline() == "Ann pinged 0302.\n"
                ann.act("propose", key=ann.ask("ways", id="s1")[0]["key"])
                assert "Ann’s route: 1 vote (Ann). Port00 → Port01" in program.stdout.readline()
        finally:
            program.kill()
    until(lambda: is_gone(url))
    assert path.read_bytes() == stored


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one program Ctrl+C")
def test_ctrl_c_ends_it_quietly(path):
    with sharing(path) as program:
        url = program.stdout.readline().strip()
        program.send_signal(signal.SIGINT)
        assert program.wait(PATIENCE) == 0
        assert "Traceback" not in program.stderr.read()
    assert is_gone(url)


def test_what_it_cannot_do_is_an_error(cli, path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("share", path, "--port", taken.getsockname()[1])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Cannot listen on 127.0.0.1" in result.stderr
    assert "missing.starnav" in cli("share", path.with_name("missing.starnav")).stderr


def test_a_followed_campaign_may_be_replaced_by_another(path, tmp_path):
    Document.create(tmp_path / "other.starnav", chain(5)).close()
    with closing(FollowedFile(path)) as file:
        assert not file.look()
        shutil.copyfile(tmp_path / "other.starnav", path)
        assert file.look()
        assert (len(file.campaign.stars), file.look()) == (6, False)


def test_a_followed_map_that_is_half_written_keeps_its_last_state(tmp_path):
    path = tmp_path / "map.geojson"
    write_map(path, chain(), gm=True)
    file = FollowedFile(path)
    path.write_text('{"type": "Feat')
    with pytest.raises(StarnavError):
        file.look()
    assert (file.look(), file.campaign.stars["s0"].name) == (False, "Port00")
    write_map(path, changing(chain(), "s0", name="Renamed"), gm=True)
    assert (file.look(), file.campaign.stars["s0"].name) == (True, "Renamed")
