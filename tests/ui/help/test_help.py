"""The Help menu."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl

from starnav.paths import DOCS
from starnav.ui.help.dialogs import Manual, Shortcuts, anchor_of, pages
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


@pytest.mark.parametrize(
    ("link", "heading"),
    [("rules.md#4-meltdown", "4. Meltdown"), ("#2-move-the-deadline", "2. Move the deadline")],
)
def test_a_link_to_a_heading_scrolls_to_it(open_window, link, heading):
    window = open_window(SMALL)
    window.commands["manual"].trigger()
    page = window.findChild(Manual).page
    page.anchorClicked.emit(QUrl(link))
    assert page.cursorForPosition(QPoint(30, 5)).block().text() == heading


def test_every_link_to_a_heading_finds_one():
    texts = {page.name: page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")}
    anchors = {name: set(map(anchor_of, re.findall(r"^#+ (.+)", text, re.M))) for name, text in texts.items()}
    assert [
        (name, target, anchor)
        for name, text in texts.items()
        for target, anchor in re.findall(r"]\(([\w.-]*)#([^)]+)\)", text)
        if anchor not in anchors[target or name]
    ] == []
