"""The odds, a voyage, and a log of 5,000 entries."""

import time

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from starnav.document import Document
from starnav.model import Campaign, Course, Settings, Ship, player_view
from starnav.rules import Rules
from starnav.ui.app import build_window
from starnav.voyage import log
from starnav.voyage.flight import Flight
from tests.bench.harness import SEED, Row, timed
from tests.voyage.maps import flown, legs_of, line_map

ENTRIES = 5000


def long_log():
    start = line_map(Ship(hull=10**6))
    some = [e for seed in range(25) for e in log.entries(flown(start, seed=SEED + seed).campaign)]
    entries = (replace(some[n % len(some)], id=f"e{n}", number=n + 1, reckoned=None) for n in range(ENTRIES))
    return Campaign.of([*start.records(), *entries])


def rows():
    courses = [Course(distance=1, penalty=-n, charted=lane) for n in range(11) for lane in (False, True)]
    rules = Rules(Settings(), Ship(save=29))
    yield Row(
        "Odds of 22 kinds of leg, for a new pilot", "none", timed(lambda: [*map(rules.odds, courses)]), 30
    )

    campaign, where = long_log(), f"{ENTRIES:,} log entries"
    yield Row("The crew's copy of the log", where, timed(lambda: player_view(campaign)), 100)
    app = QApplication.instance() or QApplication([])
    window = build_window(Document(campaign), features=("voyage",))
    window.show()

    def settled(work):
        work()
        app.processEvents()

    yield Row("Open the Log panel", where, timed(lambda: settled(lambda: window.show_panel("log"))), 100)
    panel, session = window.show_panel("log"), window.session
    session.apply(
        Flight.begin(campaign, campaign.ship, legs_of(campaign, "abcbabcba"), SEED).change("Set out")
    )
    settled(lambda: window.show_panel("voyage"))
    yield Row(
        "A throw, with both panels open",
        where,
        timed(lambda: settled(window.commands["roll_throw"].trigger), 9),
        100,
    )

    def search():
        panel.search.setText("setback")
        while " of " not in panel.count.text():
            app.processEvents()
            time.sleep(0.005)

    yield Row("First search of the log, in the background", where, timed(search))
    window.close()
