"""Planning, flying and handing out in the real window, on large maps."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from starnav.model import player_view
from starnav.render import ensure_gui
from starnav.ui.core import jobs
from starnav.ui.map.view import MapView
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.bench_solver import SHIP, crossings, trip, uncached
from tests.bench.harness import sector


def at_rest():
    def every(kind):
        tops = filter(QWidget.isVisible, QApplication.topLevelWidgets())
        return (child for top in tops for child in top.findChildren(kind))

    return (
        all(view.settled for view in every(MapView) if view.isVisible())
        and not any(job.busy for job in every(jobs.Latest))
        and not any(timer.isSingleShot() and 0 <= timer.remainingTime() < 500 for timer in every(QTimer))
    )


def measured(stars):
    campaign, watch = sector(stars), partial(watched, where=f"{stars:,} hex")
    ship = replace(SHIP, hull=2000, full_hull=2000)
    campaign = campaign.applied(campaign.edit("Ship", [ship], campaign.ships.keys() - {ship.id}))
    pair = next(crossings(player_view(campaign)))
    with window_on(uncached(campaign)) as window:
        session, commands, panel = window.session, window.commands, window.show_panel("route")

        def planned():
            return session.plan is not None

        name = campaign.stars[pair[1]].name
        yield from watch("Suggest a destination", lambda: QTest.keyClicks(panel.end, name[:3]), at_rest)
        QTest.keyClick(panel.end, Qt.Key.Key_Escape)
        yield from watch("First cross-map cards", lambda: session.set_trip(trip(campaign, *pair)), planned)
        yield from watch("Then the options and the forecast", lambda: None, at_rest)
        star = campaign.stars[session.plan.route.places[9].star]
        moved = replace(star, y=star.y + 1)
        yield from watch(
            "Cards after moving a star on the route", lambda: session.edit("Move", [moved]), planned
        )
        yield from watch("Shade by travel time", commands["shade_time"].trigger, at_rest)
        yield from watch("Open the player window", commands["player_window"].trigger, at_rest)
        yield from watch("Preview the itinerary", commands["export_itinerary"].trigger, at_rest)
        yield from watch("Roll the route", commands["roll_route"].trigger, at_rest)
        yield from watch("See as players", commands["as_players"].trigger, at_rest)
        yield from watch("Preview the whole map", commands["export_map"].trigger, at_rest)


def rows():
    ensure_gui()
    for stars in (10_000, 100_000):
        yield from measured(stars)
