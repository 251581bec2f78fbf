"""The players' file and the live link."""

import multiprocessing
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from starnav import Document
from starnav.export import write_map
from starnav.model import player_view
from starnav.ui.app import application, build_window
from starnav.ui.core import jobs
from starnav.ui.sharing.control import ShareControl
from tests.bench.harness import Row, sector, timed
from tests.web.browser import Visitor, chromium
from tests.web.players import Player, play_until

PLAYERS = 20


_WATCH = """new MutationObserver(([{ target }]) => {
    if (target.ariaBusy === "false") window.drawnAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["aria-busy"] })"""


def _time_to_draw(browser, device, path):
    visitor = Visitor(browser, device, path.as_uri(), prepare=lambda page: page.add_init_script(_WATCH))
    with closing(visitor.context):
        return visitor.page.evaluate("drawnAt")


def _file_rows(folder):
    for stars in (500, 5000, 70_000):
        path, campaign = folder / f"{stars}.html", sector(stars)
        ms = timed(lambda p=path, c=campaign: write_map(p, c, format="web"))
        yield Row(f"Web file, {path.stat().st_size / 1e6:.1f} MB", f"{stars:,} hex", ms)
    if chromium():
        from playwright.sync_api import sync_playwright

        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=chromium())
            for device in ("phone", "desktop"):
                ms = median(_time_to_draw(browser, device, folder / "500.html") for _ in range(3))
                yield Row(f"Web file open and drawn, at a {device}'s size", "500 hex", ms, 1000)


def _run_window(until):
    while not until():
        QApplication.processEvents()
        time.sleep(0.002)


def _edit(window, number):
    ship = window.session.campaign.ship
    window.session.edit("Rename", [replace(ship, name=f"Ship {number}")])
    QApplication.processEvents()


def _live_rows(stars):
    campaign, where = sector(stars), f"{stars:,} hex"
    place = campaign.ship.place
    near = sorted(
        player_view(campaign).stars.values(), key=lambda s: abs(s.x - place.x) + abs(s.y - place.y)
    )[:300]
    window = build_window(Document(campaign))
    window.show()

    def edits(after=lambda number: None):
        times = []
        for number in range(15):
            pause = time.monotonic() + 0.4
            _run_window(lambda until=pause: time.monotonic() > until)
            times.append(timed(lambda n=number: _edit(window, n)))
            after(number)
        return median(times)

    window.commands["share"].trigger()
    control = window.findChild(ShareControl)
    with ExitStack() as stack:
        stack.callback(control.stop)
        started = time.perf_counter()
        control.start()
        _run_window(lambda: control.sharing.url)
        watcher = stack.enter_context(closing(Player(control.sharing.url)))
        watcher.tile_at(place.x, place.y, -3)
        yield Row(
            "Start sharing, up to a player's first square", where, 1000 * (time.perf_counter() - started)
        )
        alone = edits()
        yield Row(
            "A player's tap on a star: its ways",
            where,
            timed(lambda: watcher.ask("ways", id=near.pop().id), 5),
        )

        # In another process, as they would be, so that they take nothing from the window's interpreter.
        context = multiprocessing.get_context("spawn")
        over = context.Event()
        crowd = context.Process(target=play_until, args=(over, control.sharing.url, PLAYERS - 1, near))
        crowd.start()
        stack.callback(crowd.join)
        stack.callback(over.set)
        _run_window(lambda: control.tally.players == PLAYERS)
        lags = []

        def follow(number):
            watcher.sees(lambda state: state["ship"].startswith(f"Ship {number} "))
            watcher.tile_at(place.x, place.y, -3)

        shared = edits(lambda number: lags.append(timed(lambda: follow(number))))
    yield Row(
        f"An edit in the window with {PLAYERS} busy players, against one", where, shared, baseline_ms=alone
    )
    yield Row(f"An edit and its square reach one of {PLAYERS} busy players", where, median(lags), 500)
    window.close()
    jobs.stop_all()


def rows():
    if not QApplication.instance():
        application()
    with tempfile.TemporaryDirectory() as name:
        yield from _file_rows(Path(name))
    for stars in (500, 70_000):
        yield from _live_rows(stars)
