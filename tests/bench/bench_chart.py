"""Frames of the real window, against a QGraphicsScene with an item for each star."""

import gc
import random
import statistics
import tempfile
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from starnav import worker
from starnav.document import Document
from starnav.model import Campaign, hexes
from starnav.render import ensure_gui
from starnav.ui.app import build_window
from starnav.ui.core import jobs
from starnav.ui.players.window import PlayerWindow
from starnav.ui.route import ROUTE_SEARCHES
from starnav.ui.widgets.basic import preferences
from tests.bench.harness import SEED, Row, sector, timed

SIZE = 1600, 1000


def settle(view):
    QApplication.processEvents()
    while not view.settled:
        QApplication.processEvents()


@contextmanager
def window_on(campaign):
    worker.start(ROUTE_SEARCHES)
    preferences().clear()
    with tempfile.TemporaryDirectory() as folder:
        window = build_window(Document.create(Path(folder) / "bench.starnav", campaign))
        window.canvas.setFixedSize(*SIZE)
        window.show()
        settle(window.canvas)
        yield window
        gc.enable()
        window.close()
        jobs.stop_all()
        window.deleteLater()


def frames(canvas, move, count):
    """The time of each frame while the map moves, and of those that then bring it into focus."""

    def frame(step):
        # As the event loop would. Jobs stop giving way to a window that never answers them.
        QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        step()
        canvas.repaint()

    times = [timed(lambda: frame(move)) for _ in range(count)]
    while not canvas.settled:
        times.append(timed(lambda: frame(lambda: None)))
    return times


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def scene_frame(campaign):
    scene, pen = QGraphicsScene(), QPen(QColor("white"), 0)
    for star in campaign.stars.values():
        scene.addEllipse(star.x - 0.1, -star.y - 0.1, 0.2, 0.2, pen, QColor("white"))
    view = QGraphicsView(scene)
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.resize(*SIZE)
    view.show()
    view.fitInView(scene.itemsBoundingRect())
    QApplication.processEvents()
    ms = timed(view.viewport().repaint, 3)
    view.close()
    return ms


def moving(canvas, where, baseline):
    def afresh():
        canvas.show_campaign(canvas.scene.campaign, None)
        while not canvas.settled:
            canvas.repaint()

    canvas.fit()
    whole = canvas.view
    yield Row("The whole map drawn with no tiles kept", where, timed(afresh, 3), baseline_ms=baseline)
    far = frames(canvas, lambda: canvas.pan(QPointF(-9, 4)), 40)
    yield Row("Pan zoomed out, 95th percentile frame", where, p95(far), 16, baseline, 8)
    worst, jumps = {}, []
    for room in (3, 6, 9, 13, 20, 32, 50, 100, 300):
        canvas.centre_on(whole.x, whole.y, room / canvas.scene.spacing)
        jumps += frames(canvas, lambda: None, 1)
        settle(canvas)
        worst[room] = p95(frames(canvas, lambda: canvas.pan(QPointF(-14, 8)), 60))
    room = max(worst, key=worst.get)
    yield Row(
        f"Pan at the worst of 9 zooms ({room} px a star), 95th percentile frame", where, worst[room], 16
    )
    yield Row("Jump to each of those zooms, the slowest frame", where, max(jumps), 16)
    canvas.fit()
    notches = [ms for _ in range(22) for ms in frames(canvas, lambda: canvas.zoom(1.25), 1)]
    yield Row("Zoom in by wheel, 95th percentile frame", where, p95(notches), 16)
    pinch = frames(canvas, lambda: canvas.zoom(0.96), 120)
    yield Row("Zoom out by pinch, 95th percentile frame", where, p95(pinch), 16)
    yield Row("Zoom, the slowest frame", where, max(notches + pinch), 100)


def edits(window, views):
    """Times to move a star that is in view, and to undo that, until every view has been drawn."""
    session, rng, times = window.session, random.Random(SEED), ([], [])

    def done(step):
        step()
        for view in views:
            view.repaint()
            while not view.settled:
                view.repaint()

    for star in rng.sample(list(session.campaign.stars.values()), 9):
        window.canvas.centre_on(star.x, star.y, 40 / window.canvas.scene.spacing)
        for view in views:
            settle(view)
        moved = replace(star, x=star.x + 2 * hexes.COLUMN_STEP)
        times[0].append(timed(lambda moved=moved: done(lambda: session.edit("Move", [moved]))))
        times[1].append(timed(lambda: done(session.undo)))
    return [statistics.median(each) for each in times]


def rows():
    ensure_gui()
    for stars, grid, shape in ((500, "hex", "even"), (100_000, "hex", "even"), (100_000, "free", "clusters")):
        campaign, where = sector(stars, grid, shape), f"{stars:,} {grid}, {shape}"
        baseline = scene_frame(campaign) if stars == 100_000 else None
        with window_on(campaign) as window:
            if baseline:
                yield from moving(window.canvas, where, baseline)
            edit, undo = edits(window, [window.canvas])
            yield Row("Move a star: stored and redrawn", where, edit, 30)
            yield Row("Undo it: stored and redrawn", where, undo, 30)
            opening = timed(window.commands["player_window"].trigger)
            players = next(
                w for w in QApplication.topLevelWidgets() if isinstance(w, PlayerWindow) and w.isVisible()
            )
            yield Row("Open the player window", where, opening + timed(lambda p=players: settle(p.map)))
            yield Row(
                "Move a star, with the player window open",
                where,
                edits(window, [window.canvas, players.map])[0],
            )
    large = sector(250_000)
    with window_on(Campaign()) as window:
        first = timed(lambda: (window.session.open(Document(large)), settle(window.canvas)))
        yield Row("First whole frame of a campaign just opened", "250,000 hex, even", first)
