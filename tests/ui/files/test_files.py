"""Opening, copying and restoring campaigns."""

import shutil

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel, QMessageBox

from starnav import Document, load
from starnav.model import Campaign, Settings
from starnav.store.database import write_campaign
from starnav.ui import app
from starnav.ui.core import jobs
from starnav.ui.files import opening
from starnav.ui.files.welcome import Welcome
from tests.ui.small import LEFT, SMALL, entries, press, rename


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
    window.showNormal()
    window.resize(1280, 720)
    qtbot.waitUntil(lambda: window.findChild(Welcome).width() > 800)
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
