"""The real program, with its output piped as Windows pipes it."""

import os
import subprocess
import sys

import pytest

from starnav import load
from starnav.cli import command_names
from starnav.paths import MAPS

NAME = "Звезда→星"


@pytest.fixture
def game(cli, tmp_path):
    source = tmp_path / "map.geojson"
    text = (MAPS / "lantern-reach.geojson").read_text(encoding="utf-8")
    source.write_text(text.replace("Brume", NAME), encoding="utf-8")
    assert cli("import", source, "-o", tmp_path / "game.starnav").exit_code == 0
    return tmp_path / "game.starnav"


def run(*args, stdout=subprocess.PIPE, stderr=subprocess.PIPE):
    command = [sys.executable, "-m", "starnav", *map(str, args)]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(
        command, stdout=stdout, stderr=stderr, env=environment, cwd=MAPS.parent, encoding="utf-8"
    )


def commit(game, **streams):
    before = load(game)
    result = run("fly", game, "Aster", NAME, "--seed", 1, "--commit", **streams)
    assert load(game) != before
    return result


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_piped_output_and_errors_are_utf8(game):
    assert NAME in run("route", game, "Aster", NAME).stdout
    assert "Ωμέγα" in run("route", game, "Aster", "Ωμέγα").stderr
    flown = commit(game)
    assert flown.returncode == 0
    assert NAME in flown.stdout


@pytest.mark.parametrize("name", command_names())
def test_a_closed_pipe_is_no_failure(name, closed_pipe):
    result = run(name, "--help", stdout=closed_pipe)
    assert (result.returncode, result.stderr) == (0, "")


def test_closed_pipes_leave_the_exit_status_true(game, closed_pipe):
    assert commit(game, stdout=closed_pipe, stderr=closed_pipe).returncode == 0
    assert run("rout", stdout=closed_pipe, stderr=closed_pipe).returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
def test_output_to_a_full_disk_fails_unless_the_voyage_is_stored(game):
    with open("/dev/full", "wb") as full:
        shown = run("info", game, stdout=full)
        flown = commit(game, stdout=full)
    assert shown.returncode == 1
    assert shown.stderr.startswith("Error: Cannot write the output: No space")
    assert flown.returncode == 0
    assert "is stored" in flown.stderr
