"""A real process is told to end while something is being typed."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from starnav import load
from starnav.store.backups import backups
from starnav.store.database import write_campaign
from tests.ui.small import SMALL


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
@pytest.mark.parametrize(
    ("name", "where"), [("SIGTERM", "map"), ("SIGHUP", "notes"), ("SIGINT", "faction"), ("SIGTERM", "dialog")]
)
def test_typing_is_stored(tmp_path, home, name, where):
    path = tmp_path / "game.starnav"
    write_campaign(path, SMALL)
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-m", "tests.faults.typist", path, where],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # the tests may run under nohup
    ) as process:
        try:
            assert process.stdout.readline() == b"typed\n"
            process.send_signal(number)
            assert process.wait(30) == -number
        finally:
            process.kill()
    if where == "dialog":
        assert "Half a thou" in next(home.rglob("Typed text.txt")).read_text(encoding="utf-8")
    else:
        assert getattr(load(path).stars["a"], "name" if where == "map" else where) == "Half a thou"
    assert load(backups(path)[0]) == load(path)
