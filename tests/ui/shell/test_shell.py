"""The frame of the window: files, history, faults, help."""

import shutil
import sys
import time
from collections import Counter

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QMessageBox, QProgressDialog, QPushButton

from starnav import Document, load
from starnav.errors import Cancelled
from starnav.model import Campaign, Settings, Star
from starnav.store.database import write_campaign
from starnav.ui import app
from starnav.ui.core import jobs
from starnav.ui.files import opening
from starnav.ui.files.welcome import Welcome
from starnav.ui.help.dialogs import Manual, Shortcuts, pages
from starnav.ui.shell.crashes import CrashReporter

SMALL = Campaign.of([Settings(name="Small"), Star(id="a", name="Aster", x=0, y=0)])
LEFT = Qt.MouseButton.LeftButton


def rename(window, name):
    assert window.session.edit(f"Rename to {name}", [replace(window.session.campaign.stars["a"], name=name)])


def press(qtbot, holder, text):
    [button] = [b for b in holder.findChildren(QPushButton) if b.text().startswith(text) and b.isVisible()]
    qtbot.mouseClick(button, LEFT)


def entries(window, path):
    window.menus[path].aboutToShow.emit()
    return window.menus[path].actions()


@pytest.fixture
def launch(qapp, qtbot):
    def launch_(path=None):
        window = app.launch(path)
        qtbot.addWidget(window)
        return window

    yield launch_
    jobs.stop_all()


def test_a_first_run_opens_a_copy_of_a_sample_and_the_next_run_comes_back_to_it(launch, qtbot, home):
    window = launch()
    assert window.session.document.path == home / "campaigns" / "Lantern Reach.starnav"
    qtbot.waitUntil(window.findChild(Welcome).isVisible)
    press(qtbot, window.findChild(Welcome), "Veil Cluster")
    window.session.edit("Rename", [replace(window.session.campaign.settings, name="Mine")])
    window.close()
    again = launch()
    assert (again.session.campaign.settings.name, again.findChild(Welcome)) == ("Mine", None)


def test_a_damaged_campaign_is_left_alone_and_its_backup_is_offered(launch, qtbot, tmp_path):
    path = tmp_path / "game.starnav"
    write_campaign(path, SMALL)
    Document.open(path).close()
    path.write_bytes(b"ruined")
    window = launch(path)
    assert "damaged" in window.toast.text.text()
    press(qtbot, window.toast, "Open the backup")
    assert (window.session.campaign, path.read_bytes()) == (SMALL, b"ruined")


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


def test_a_backup_is_restored_from_the_menu_as_one_undoable_step(open_window, tmp_path):
    write_campaign(tmp_path / "game.starnav", SMALL)
    window = open_window(tmp_path / "game.starnav")
    rename(window, "Changed")
    entries(window, "File/Restore a backup")[0].trigger()
    assert load(tmp_path / "game.starnav") == SMALL
    window.commands["undo"].trigger()
    assert window.session.campaign.stars["a"].name == "Changed"


def test_new_drop_and_recent(open_window, tmp_path):
    window = open_window(SMALL)
    first = window.session.document.path
    window.commands["new_free"].trigger()
    assert load(window.session.document.path).settings.grid == "free"
    entries(window, "File/Open recent")[0].trigger()
    assert window.session.document.path == first
    write_campaign(tmp_path / "other.starnav", Campaign(Settings(name="Other")))
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(tmp_path / "other.starnav")])
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    assert window.windowTitle().startswith("Other")
    window.grab().save(str(tmp_path / "sketch.png"))
    opening.open_paths(window, [tmp_path / "sketch.png"])
    assert [picture.name for picture in window.session.campaign.backdrops.values()] == ["sketch"]


def test_when_the_folder_vanishes_the_gm_is_told_and_saves_a_copy(open_window, qtbot, tmp_path, choose_files):
    (tmp_path / "stick").mkdir()
    write_campaign(tmp_path / "stick" / "game.starnav", SMALL)
    window = open_window(tmp_path / "stick" / "game.starnav")
    shutil.rmtree(tmp_path / "stick")
    rename(window, "Kept")
    assert window.findChild(QLabel, "saved").text() == "NOT SAVED"
    QTimer.singleShot(0, lambda: window.findChild(QMessageBox).reject())
    assert not window.close()
    choose_files(tmp_path / "rescued.starnav")
    press(qtbot, window.toast, "Save a copy")
    assert load(tmp_path / "rescued.starnav").stars["a"].name == "Kept"
    assert window.findChild(QLabel, "saved").text() == "Saved"


def test_a_second_window_sees_the_edit(open_window, qtbot):
    one = open_window(SMALL)
    two = open_window(one.session.document.path)
    with qtbot.waitSignal(two.session.changed):
        rename(one, "Both")
    assert two.session.campaign.stars["a"].name == "Both"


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
    assert "ZeroDivisionError" in (home / "logs" / "starnav.log").read_text()
    rename(window, "Still working")


def until_cancelled(progress):
    while True:
        progress(0.5)
        time.sleep(0.005)


def test_a_newer_job_cancels_the_last(open_window, qtbot):
    answers = []
    latest = jobs.Latest(open_window(SMALL, features=()))
    latest.start(until_cancelled, answers.append)
    latest.start(lambda _: "stale", answers.append)
    latest.start(lambda _: "newest", answers.append)
    qtbot.waitUntil(lambda: not latest.busy)
    assert answers == ["newest"]


def test_long_work_shows_progress_and_can_be_cancelled(open_window):
    window = open_window(SMALL, features=())

    def cancel():
        if (dialog := window.findChild(QProgressDialog)) and dialog.value() == 50:
            dialog.findChild(QPushButton).click()

    watcher = QTimer(window, interval=20)
    watcher.timeout.connect(cancel)
    watcher.start()
    with pytest.raises(Cancelled):
        jobs.wait(window, "Working…", until_cancelled)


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


def test_a_job_waits_while_the_window_is_busy(qapp, qtbot, monkeypatch):
    monkeypatch.setattr(jobs, "_LONGEST_PAUSE", 60)
    order, latest = [], jobs.Latest(qapp)
    with jobs.foreground():
        latest.start(lambda _: order.append("job"), lambda _: None)
        assert jobs.wait(None, "", lambda _: "awaited work goes ahead")
        time.sleep(0.05)
        order.append("window")
    qtbot.waitUntil(lambda: not latest.busy)
    assert order == ["window", "job"]
