"""The switch between the Route and Voyage panels."""

from PySide6.QtWidgets import QCheckBox

from starnav.ui.files import opening
from tests.ui.small import LEFT, SMALL


def test_my_dice_makes_roll_wait_for_each_throw_and_is_remembered(open_window, qtbot):
    def my_dice(window):
        return next(box for box in window.findChildren(QCheckBox) if box.text() == "My dice")

    window = open_window(opening.SAMPLES[0].load())
    qtbot.waitUntil(lambda: window.session.plan is not None, timeout=30_000)
    qtbot.mouseClick(my_dice(window), LEFT)
    qtbot.mouseClick(window.show_panel("route").roll, LEFT)
    campaign = window.session.campaign
    assert not campaign.log and not campaign.voyage_of(campaign.ship).over
    assert my_dice(open_window(SMALL)).isChecked()
