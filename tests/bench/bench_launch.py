"""Whole processes: the window, and the commands."""

import compileall
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import starnav
from starnav.paths import MAPS
from starnav.store.database import write_campaign
from tests.bench.harness import Row, sector, timed
from tests.launching import launch


def _launch(*arguments):
    """Milliseconds and megabytes at each report, as medians of a few first runs."""
    runs = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as home:
            drawn, planned = launch(home, *arguments).values()
            runs.append((drawn.ms, drawn.megabytes, planned.ms))
    return map(statistics.median, zip(*runs, strict=True))


def _command(*arguments):
    command = [sys.executable, "-m", "starnav", *map(str, arguments)]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True), repeat=5)


def rows():
    compileall.compile_dir(Path(starnav.__file__).parent, quiet=1)  # as installing it does
    drawn, _, planned = _launch()
    yield Row("Launch to a usable window", "sample", drawn, 1000)
    yield Row("Launch until its routes are shown", "sample", planned, 700)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.starnav"
        write_campaign(path, sector(250_000))
        drawn, megabytes, _ = _launch(str(path))
        yield Row(f"Launch to a usable window ({megabytes:.0f} MB of 500)", "250,000 hex", drawn, 4000)
        yield Row("`starnav info`", "250,000 hex", _command("info", path))
    yield Row("`starnav --help`", "", _command("--help"), 300)
    yield Row("`starnav odds`", "", _command("odds", "--distance", 2), 300)
    yield Row(
        "`starnav route`", "sample", _command("route", MAPS / "lantern-reach.geojson", "Aster", "Brume")
    )
