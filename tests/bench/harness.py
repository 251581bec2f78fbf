"""What the benchmarks share. Each `bench_*.py` has a `rows()` that yields Rows."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

SEED = random.randrange(1_000_000)  # fresh for each run, so nothing can be tuned to one map


class Row(NamedTuple):
    work: str
    where: str  # the map
    ms: float
    limit_ms: float | None = None  # the absolute target
    baseline_ms: float | None = None  # measured in the same run
    ratio: float | None = None  # the target for baseline_ms / ms


def timed(work, repeat=1):
    """The median time in milliseconds."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def command_ms(*arguments, repeat=1):
    """The time of a whole `starnav` process."""
    command = [sys.executable, "-m", "starnav", *map(str, arguments)]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True), repeat)


@contextmanager
def stored(campaign):
    """The path of a campaign file, in a folder of its own."""
    from starnav.store.database import write_campaign

    with tempfile.TemporaryDirectory() as folder:
        write_campaign(path := Path(folder) / "bench.starnav", campaign)
        yield path


@cache
def filled(stars):
    """With worlds, a port and a hook at each star: about six entries."""
    from starnav.generate import Recipe, generate

    return generate(Recipe(stars=stars, seed=SEED, fill=True))


@cache
def sector(stars, grid="hex", shape="even"):
    """0.4 stars per square parsec, and a hazard per 100 stars."""
    from starnav.generate import Recipe, generate

    return generate(Recipe(stars=stars, grid=grid, shape=shape, seed=SEED, density=0.4, hazards_per_100=1))
