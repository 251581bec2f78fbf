"""The Help menu."""

from PySide6.QtCore import Qt

from starnav.ui.help.dialogs import Manual, Shortcuts, pages
from tests.ui.small import SMALL


def test_the_manual_and_the_shortcuts_open_from_help(open_window):
    window = open_window(SMALL)
    window.commands["manual"].trigger()
    manual = window.findChild(Manual)
    for line in range(len(pages())):
        manual.contents.setCurrentRow(line)
        assert len(manual.page.toPlainText()) > 500
    window.commands["shortcuts"].trigger()
    found = window.findChild(Shortcuts).tree.findItems("Ctrl+Z", Qt.MatchFlag.MatchRecursive, 1)
    assert [item.text(0) for item in found] == ["Undo"]
