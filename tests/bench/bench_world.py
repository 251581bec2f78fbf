"""The generator."""

import tempfile
from functools import partial
from pathlib import Path

from click.testing import CliRunner

from starnav.cli import main
from starnav.document import load
from starnav.generate import Recipe, fill, generate, reroll
from starnav.generate.names import fresh_name
from starnav.paths import MAPS
from tests.bench.harness import SEED, Row, sector, timed

LIMIT_MS = 15_000


def command(stars, output):
    args = ["generate", "--stars", str(stars), "--seed", str(SEED), "-o", str(output)]
    result = CliRunner().invoke(main, args)
    assert result.exit_code == 0, result.output


def rows():
    generate(Recipe())  # loads scipy and shapely
    for stars, grid, shape in [
        (500, "hex", "even"),
        (10_000, "hex", "even"),
        (100_000, "hex", "clusters"),
        (100_000, "free", "spiral"),
        (250_000, "free", "even"),
    ]:
        ms = timed(partial(generate, Recipe(stars=stars, grid=grid, shape=shape, seed=SEED)))
        yield Row("Generate", f"{stars:,} {grid} {shape}", ms, LIMIT_MS if stars == 100_000 else None)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".starnav", ".geojson"):
            ms = timed(partial(command, 100_000, Path(folder, f"map{suffix}")))
            yield Row(f"`starnav generate` to {suffix}", "100,000 hex even", ms, LIMIT_MS)
    for stars in (400, 4000):
        bare = generate(Recipe(stars=stars, seed=SEED, fill=False))
        yield Row("Fill in every star", f"{stars:,} hex even", timed(partial(fill, bare, seed=SEED)))
    for sample in sorted(MAPS.glob("*.geojson")):
        yield Row("Read a sample", sample.stem, timed(partial(load, sample), 3), 100)
    for stars in (500, 100_000):
        campaign = sector(stars)
        ms = timed(partial(reroll, campaign, [campaign.ship.place.star]), 5)
        yield Row("Reroll one star", f"{stars:,} hex even", ms)
    yield Row("A name for a new star", "100,000 hex even", timed(partial(fresh_name, sector(100_000)), 5))
