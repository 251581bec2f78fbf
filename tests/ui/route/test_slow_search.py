"""A search that takes a while shows its progress, and can be given up."""

import time

from PySide6.QtCore import Qt

from starnav.routing import Planner
from tests.routing.crossing import crossing
from tests.routing.worlds import trip_of
from tests.ui.route.driver import Planning


def test_it_shows_progress_and_can_be_cancelled_and_tried_again(open_window, qtbot, monkeypatch):
    def endless(*_, progress, **__):
        while True:
            progress(0.4)
            time.sleep(0.005)

    campaign = crossing(secrets=False)
    gm = Planning(open_window(campaign, features=["route"]), qtbot)
    message = gm.panel.message
    with monkeypatch.context() as patch:
        patch.setattr(Planner, "plan", endless)
        gm.session.set_trip(trip_of(campaign, "Aster", "Brume"))
        qtbot.waitUntil(lambda: message.bar.isVisible() and message.bar.value() == 40)
        assert message.offers[0].text() == "Cancel"
        qtbot.mouseClick(message.offers[0], Qt.MouseButton.LeftButton)
        assert "Cancelled" in gm.text
        assert not message.bar.isVisible()
    gm.press("Plan again")
    assert gm.stops[-1] == "Brume"
