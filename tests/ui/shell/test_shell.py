"""The frame of the window: its layout, shortcuts, dialogs and faults."""

import sys
from collections import Counter

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QTabBar

from starnav import Document
from starnav.model import Star
from starnav.paths import DOCS
from starnav.ui.files import opening
from starnav.ui.shell import fault_log
from starnav.ui.shell.crashes import CrashReporter
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import Dialog
from tests.ui.small import LEFT, SMALL, rename


def test_the_layout_is_remembered(open_window):
    window = open_window(SMALL)
    assert window.panels["history"].isHidden()
    window.commands["panel_history"].trigger()
    window.close()
    assert open_window(SMALL).panels["history"].isVisible()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_shown_logged_and_survived(open_window, qtbot, home, monkeypatch):
    window = open_window(SMALL)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    reporter = CrashReporter(window)
    QTimer.singleShot(0, lambda: 1 / 0)
    qtbot.waitUntil(lambda: reporter.dialog is not None)
    qtbot.mouseClick(reporter.dialog.copy, LEFT)
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in (home / "logs" / "starnav.log").read_text(encoding="utf-8")
    rename(window, "Still working")


def test_no_two_commands_share_a_shortcut(open_window):
    keys = Counter(
        k.toString() for action in open_window(SMALL).commands.values() for k in action.shortcuts()
    )
    assert [key for key, count in keys.items() if count > 1] == []


@pytest.mark.parametrize("sample", opening.SAMPLES, ids=lambda sample: sample.file)
def test_every_panel_fits_720_pixels_and_reads_no_text_as_markup(open_window, qtbot, sample):
    window = open_window(sample.load())
    qtbot.waitUntil(lambda: window.session.plan is not None, timeout=30_000)
    for key in window.panels:
        window.show_panel(key)
    needed = window.minimumSizeHint()
    assert needed.width() <= 1280 and needed.height() <= 650
    # A label with a buddy is one of a form's fixed headings.
    guessing = [
        w.text()
        for w in window.findChildren(QLabel)
        if w.textFormat() == Qt.TextFormat.AutoText and not w.buddy()
    ]
    assert not any(guessing)


@pytest.mark.parametrize(
    "command",
    ["options", "export_map", "saved_routes", "compare_drives", "panel_battle", "manual", "rule_tables"],
)
def test_a_dialog_opens_once_and_again_after_it_is_closed(open_window, command):
    window = open_window(opening.SAMPLES[3].load())

    def opened():
        window.commands[command].trigger()
        return [dialog for dialog in window.findChildren(Dialog) if dialog.isVisible()]

    [first] = opened()
    assert opened() == [first]
    first.close()
    assert len(opened()) == 1


def test_the_fault_log_keeps_to_two_files(home, monkeypatch):
    monkeypatch.setattr(fault_log, "_MAX_BYTES", 1000)
    for number in range(50):
        assert "starnav.log" in fault_log.record(ValueError(f"fault %s {number}"))
    logs = sorted((home / "logs").iterdir())
    assert len(logs) == 2 and all(log.stat().st_size < 1100 for log in logs)
    assert "fault %s 49" in logs[0].read_text(encoding="utf-8")


def test_the_manuals_example_of_a_panel_works(qtbot):
    page = (DOCS / "architecture.md").read_text(encoding="utf-8")
    example = {}
    exec(page.split("## Adding a panel")[1].split("```")[1].removeprefix("python"), example)
    window = MainWindow(Document(SMALL), [example["install"]])
    qtbot.addWidget(window)
    panel = window.show_panel("census")
    window.session.edit("Add a star", [Star(id="b", x=1, y=1)])
    assert panel.text() == "2 stars"


def test_every_panels_tab_has_room_for_its_name(open_window, qtbot):
    window = open_window(opening.SAMPLES[0].load())
    for key in window.panels:
        window.show_panel(key)
    qtbot.wait(50)
    bars = [bar for bar in window.findChildren(QTabBar) if bar.parent() is window and bar.isVisible()]
    assert sum(bar.count() for bar in bars) == len(window.panels)
    for bar in bars:
        assert all(bar.tabRect(at).size() == bar.tabSizeHint(at) for at in range(bar.count()))
