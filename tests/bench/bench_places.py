"""Pages, links and factions, in the real window, with an entry or more at every star."""

import time
from functools import partial

from msgspec.structs import replace
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from starnav.model import Campaign, Entry, Territory
from starnav.pages.neighbours import neighbours
from starnav.pages.page import page_of
from starnav.render import ensure_gui
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.bench_solver import trip, uncached
from tests.bench.bench_table import at_rest
from tests.bench.harness import Row, command_ms, sector, stored, timed


def written_up(campaign, each):
    """Each entry links to the star before its own."""
    stars = list(campaign.stars.values())
    entries = [
        Entry(id=f"e{row}-{n}", of=star.id, name=f"{star.name} {n}", notes=f"See [[{stars[row - 1].name}]].")
        for row, star in enumerate(stars)
        for n in range(each)
    ]
    return Campaign.of([*campaign.records(), *entries])


def drawn(work):
    return timed(lambda: (work(), QApplication.processEvents()))


def wait_for(done):
    while not done():
        QApplication.processEvents()
        time.sleep(0.02)


def arrival(count):
    """The page that opens when a route ends, after the GM has looked at the route for a moment."""
    campaign, where = written_up(sector(count), 1), f"{count:,} hex, {count:,} entries"
    start = campaign.stars[campaign.ship.place.star]
    end = neighbours(campaign, start)[0].star
    with window_on(uncached(campaign)) as window:
        window.session.set_trip(trip(campaign, start.id, end.id))
        wait_for(lambda: window.session.plan)
        until = time.monotonic() + 1.5
        wait_for(lambda: time.monotonic() > until and at_rest())
        yield Row(
            "Open a page on arrival", where, drawn(lambda: window.session.page_requested.emit(end.id)), 50
        )


def outside_the_window(campaign, where):
    for which, star in zip(("The first", "A later"), campaign.stars.values(), strict=False):
        yield Row(f"{which} page, by the API", where, timed(partial(page_of, campaign, star)))
    with stored(campaign) as path:
        yield Row("`starnav page --gm`", where, command_ms("page", path, star.id, "--gm"))


def rows_for(count, each):
    where = f"{count:,} hex, {count * each:,} entries"
    campaign = written_up(sector(count), each)
    yield from outside_the_window(uncached(campaign), where)
    with window_on(campaign) as window:
        session, stars = window.session, list(window.session.campaign.stars.values())
        box = window.show_panel("inspector").form.widget("notes")
        session.fill_caches()  # as the window does in its first idle moment
        wait_for(at_rest)
        yield Row("Select the first star", where, drawn(lambda: session.select([stars[0].id])))
        page = window.panels["page"]
        opening = partial(window.show_panel, "page")
        yield from watched("Open the first page", opening, lambda: page.content.page.feature_id, where)
        turns = [drawn(lambda star=star: session.select([star.id])) for star in stars[1:10]]
        yield Row("Select a star, with its page open", where, sorted(turns)[4], 50)
        box.setFocus()
        keys = [
            drawn(lambda key=key: QTest.keyClicks(QApplication.activePopupWidget() or box, key))
            for key in f"[[{stars[20].name}]]"
        ]
        yield Row("Complete a link, slowest key", where, max(keys), 100)
        yield Row("Store the notes", where, drawn(window.commit_typing), 100)
        rename = [replace(stars[20], name="Renamed")]
        yield Row("Rename a star that notes link to", where, drawn(lambda: session.edit("", rename)), 100)
        front = window.panels["page"].content.front
        yield from watched("List the broken links", front.click, at_rest, where)
        x, y = stars[0].x, stars[0].y
        outline = ((x - 9, y - 9), (x + 9, y - 9), (x + 9, y + 9), (x - 9, y + 9), (x - 9, y - 9))
        border = [Territory(id="border", name="League", polygons=((outline,),))]
        yield Row(
            "Give a territory's stars their faction",
            where,
            timed(lambda: session.campaign.edit("", border)),
            100,
        )


def rows():
    ensure_gui()
    yield from arrival(10_000)
    yield from rows_for(400, 6)
    yield from rows_for(4_000, 6)
    yield from rows_for(100_000, 1)
