"""What the session tells the window."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from tests.ui.small import SMALL, rename


def test_a_second_window_sees_the_edit(open_window, qtbot):
    one = open_window(SMALL)
    two = open_window(one.session.document.path)
    with qtbot.waitSignal(two.session.changed):
        rename(one, "Both")
    assert two.session.campaign.stars["a"].name == "Both"


def test_the_undo_on_a_notice_never_takes_back_a_later_edit(open_window, qtbot):
    window = open_window(SMALL)
    session, settings = window.session, window.session.campaign.settings
    for later in ([], [replace(settings, name="Second")]):
        session.edit("Rename", [replace(settings, name="First")])
        session.offer_undo("Renamed.")
        session.edit("Rename again", later)
        [offer] = filter(QPushButton.isVisible, window.toast.findChildren(QPushButton))
        qtbot.mouseClick(offer, Qt.MouseButton.LeftButton)
        assert session.campaign.settings == (later[0] if later else settings)
