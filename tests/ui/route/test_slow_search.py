"""A search that takes a while shows its progress, and can be given up."""

import os
import signal

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt

from starnav.model import Campaign, Settings, Ship, Star
from starnav.progress import unwatched
from starnav.ui.route import searches
from starnav.worker import remote
from tests.routing.crossing import crossing
from tests.routing.worlds import trip_of
from tests.ui.route.driver import Planning
from tests.worker import errands


def test_it_shows_progress_and_can_be_cancelled_and_tried_again(open_window, qtbot, monkeypatch):
    campaign = crossing(secrets=False)
    gm = Planning(open_window(campaign, features=["route"]), qtbot)
    message = gm.panel.message
    with monkeypatch.context() as patch:
        patch.setattr(searches, "answer", errands.endless)
        gm.session.set_trip(trip_of(campaign, "Aster", "Brume"))
        qtbot.waitUntil(lambda: message.bar.isVisible() and message.bar.value() == 40, timeout=30_000)
        assert message.offers[0].text() == "Cancel"
        qtbot.mouseClick(message.offers[0], Qt.MouseButton.LeftButton)
        assert "Cancelled" in gm.text
        assert not message.bar.isVisible()
    gm.press("Plan again")
    assert gm.stops[-1] == "Brume"


def test_the_window_goes_on_planning_when_the_worker_is_killed(open_window, qtbot):
    campaign = crossing(secrets=False)
    gm = Planning(open_window(campaign, features=["route"]), qtbot)
    gm.session.set_trip(trip_of(campaign, "Aster", "Brume"))
    stops = gm.stops
    os.kill(remote(errands.pid)(unwatched), signal.SIGTERM)
    gm.state.reverse()
    assert gm.stops == stops[::-1]


def long_line():
    stars = (Star(id=f"s{n}", name=f"S{n}", x=n, y=0) for n in range(121))
    return Campaign.of([Settings(grid="free"), Ship(range=1, hull=5000, full_hull=5000), *stars])


def test_a_far_leg_of_a_long_route_can_be_chosen_at_once_and_stays_in_view_after_an_edit(open_window, qtbot):
    campaign = long_line()
    gm = Planning(open_window(campaign, features=["route"]), qtbot)
    legs = gm.panel.legs
    with qtbot.waitSignal(gm.session.plan_changed, timeout=30_000):
        gm.session.set_trip(trip_of(campaign, "S0", "S120"))
    gm.state.select_legs([110])
    assert legs.chosen == [110]
    gm.settle()
    top = legs.indexAt(QPoint(0, 0)).row()
    assert top > 50
    gm.session.edit("Move", [replace(campaign.stars["s120"], x=119.5)])
    gm.settle()
    assert (legs.chosen, legs.indexAt(QPoint(0, 0)).row()) == ([110], top)
    assert [legs.topLevelItem(n).text(0) for n in range(120)] == [f"{n}  S{n}" for n in range(1, 121)]


def test_a_long_route_found_behind_another_tab_is_listed_when_its_tab_is_raised(open_window, qtbot):
    campaign = long_line()
    gm = Planning(open_window(campaign, features=["route", "voyage"]), qtbot)
    gm.window.show_panel("voyage")
    gm.session.set_trip(trip_of(campaign, "S0", "S120"))
    assert len(gm.plan.route.legs) == 120
    gm.window.show_panel("route")
    assert gm.panel.legs.topLevelItemCount() >= 50
    qtbot.waitUntil(lambda: gm.panel.legs.topLevelItemCount() == 120)
