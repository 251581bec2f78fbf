"""The list, its search, and editing everything at once, in the real window."""

import time
from functools import partial
from itertools import pairwise
from statistics import median

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from starnav.model import hexes
from starnav.model.finding.results import prepare
from starnav.render import ensure_gui
from starnav.ui.map.tool import Pointer
from tests.bench.bench_chart import settle, window_on
from tests.bench.harness import Row, sector, timed

WHERE = "100,000 hex"


def watched(name, work, done, where=WHERE):
    """A row for the whole of some work, and one for the longest that the window went unanswered."""
    beats, timer, loop = [time.perf_counter()], QTimer(interval=5), QEventLoop()
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    work()
    timer.timeout.connect(lambda: done() and loop.quit())
    loop.exec()
    timer.stop()
    yield Row(name, where, 1000 * (beats[-1] - beats[0]))
    yield Row(f"{name}: longest stall", where, 1000 * max(b - a for a, b in pairwise(beats)), 50)


def at(window, x, y):
    return Pointer(x, y, window.canvas.to_pixel(x, y), False, Qt.KeyboardModifier.NoModifier)


def rows():
    ensure_gui()
    with window_on(sector(100_000)) as window:
        session, canvas, commands = window.session, window.canvas, window.commands
        window.use_tool("select")
        select, form = canvas.tool, window.show_panel("inspector").form
        objects = window.panels["objects"]

        def listed():
            return not objects.content.busy

        def searched(type_):
            return next(watched("", type_, listed)).ms

        yield from watched("Open the list of everything", commands["find"].trigger, listed)
        panel, star = objects.content, next(iter(session.campaign.stars.values()))
        prepare(session.campaign)  # bench_finding times the first search, which waits for this
        keys = [searched(lambda key=key: QTest.keyClick(panel.search, key)) for key in star.name]
        yield Row("Search the list, slowest key", WHERE, max(keys), 100)
        yield Row("Search the list for a hex", WHERE, searched(lambda: panel.search.setText("0407")), 100)
        yield Row("Clear the search", WHERE, searched(panel.search.clear), 100)
        header = panel.table.horizontalHeader()
        yield from watched(
            "Sort the list", lambda: header.setSortIndicator(0, header.sortIndicatorOrder()), listed
        )

        canvas.fit((star.x - 10, star.y - 10, star.x + 10, star.y + 10))
        session.select([star.id])
        nudge = partial(QTest.keyClick, canvas, Qt.Key.Key_Up)
        yield Row(
            "Hover with the select tool", WHERE, timed(lambda: select.move(at(window, star.x, star.y)), 20), 5
        )
        settle(canvas)
        nudges, undos = zip(
            *(
                [timed(lambda step=step: (step(), settle(canvas))) for step in (nudge, session.undo)]
                for _ in range(9)
            ),
            strict=True,
        )
        yield Row("Nudge a star, with the list and the inspector open", WHERE, median(nudges), 30)
        yield Row("Undo that", WHERE, median(undos), 30)

        def place():
            window.tools["star"].place(at(window, *hexes.centre(-5, len(session.campaign.stars))))
            QApplication.processEvents()

        window.use_tool("star")
        yield Row("Place a star", WHERE, timed(place, 9), 30)
        yield from watched(
            "Select all", commands["select_all"].trigger, lambda: not form.inputs[1].widget.isHidden()
        )
        star = session.campaign.stars[star.id]
        start, end = at(window, star.x, star.y), at(window, star.x, star.y - 3)
        lift = timed(lambda: (select.press(start), select.move(end), canvas.repaint()))
        yield Row("Start to drag everything", WHERE, lift, 100)
        yield from watched("Move everything", lambda: select.release(end), listed)
        assert session.campaign.stars[star.id].y == end.y
        yield from watched("Undo that move", session.undo, listed)
