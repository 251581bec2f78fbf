"""Importing a folder of Traveller sectors, and updating from it, by all three ways in."""

import tempfile
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from starnav.formats import Options, read_map, traveller
from starnav.model import Campaign
from starnav.render import ensure_gui
from starnav.ui.importing.dialog import ImportDialog
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.bench_finding import worlds
from tests.bench.bench_table import at_rest
from tests.bench.harness import Row, command_ms, stored, timed
from tests.conftest import SHARED

REAL = SHARED / "traveller" / "M990"


def written(campaign, folder):
    folder.mkdir()
    for path, data in traveller.files(folder / "made.tab", campaign).items():
        path.write_bytes(data)
    return folder


def revised(campaign):
    """One world in twenty has gained a tech level or lost one."""
    changed = [
        replace(star, facts=(("UWP", star.facts[0][1][:-1] + "4"), *star.facts[1:]))
        for star in list(campaign.stars.values())[::20]
    ]
    return campaign.applied(campaign.edit("", changed))


def in_the_window(window, name, folder, way, where):
    def offer():
        dialogs.append(ImportDialog(window, [folder]))
        getattr(dialogs[0], way).setChecked(True)
        dialogs[0].show()

    dialogs = []
    yield from watched(f"Preview {name}", offer, lambda: dialogs[0].report.toPlainText(), where)
    if dialogs[0].preview:
        yield from watched(f"Keep {name}", dialogs[0].import_button.click, at_rest, where)
    else:
        dialogs[0].close()


def measured(folder, newer, about):
    maps = []
    ms = timed(lambda: maps.append(read_map([folder]).campaign))
    (campaign,) = maps
    where = f"{about}, {len(campaign.stars):,} worlds"
    yield Row("Read a milieu", where, ms)
    yield Row(
        "Read its update", where, timed(partial(read_map, [newer], Options(update=True), into=campaign))
    )
    with stored(campaign) as path:
        yield Row("`starnav import`", where, command_ms("import", folder, "-o", path.with_stem("new")))
        ms = command_ms("import", path, newer, "--update", "-o", path.with_stem("updated"))
        yield Row("`starnav import --update`", where, ms)
    with window_on(Campaign()) as window:
        yield from in_the_window(window, "the import", folder, "as_new", where)
        yield from in_the_window(window, "the update", newer, "as_update", where)


def rows():
    ensure_gui()
    if REAL.exists():
        yield from measured(REAL, REAL, "M990")
    for count in (3000, 30_000):
        campaign = worlds(count)
        with tempfile.TemporaryDirectory() as name:
            folders = written(campaign, Path(name, "old")), written(revised(campaign), Path(name, "new"))
            yield from measured(*folders, "made up")
