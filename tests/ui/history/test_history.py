"""Undo, redo and the list of steps."""

from PySide6.QtCore import Qt

from starnav import load
from tests.ui.small import LEFT, SMALL, rename


def test_undo_is_named_and_the_history_goes_to_any_step(open_window, qtbot):
    window = open_window(SMALL)
    for name in ("One", "Two & Co", "Three"):
        rename(window, name)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert window.commands["undo"].text() == "Undo: Rename to Two && Co"
    history = window.show_panel("history")
    for line, name in ((0, "Aster"), (3, "Three")):
        qtbot.mouseClick(history.viewport(), LEFT, pos=history.visualItemRect(history.item(line)).center())
        assert load(window.session.document.path).stars["a"].name == name
    window.session.see_as_players(True)
    assert "Three" not in history.item(3).text() + window.commands["undo"].toolTip()
