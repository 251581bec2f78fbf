import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from starnav import worker
from starnav.ui.route import ROUTE_SEARCHES
from tests import windows

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"

if sys.platform == "win32":
    windows.allow_unix_imports()
    # Offscreen, Qt does not look for the system's fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", str(ROOT / "resources" / "fonts"))


def pytest_collection_modifyitems(items):
    if sys.platform == "win32":
        windows.mark_skips(items)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings, backups and new campaigns go to a scratch folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("STARNAV_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def interpreter():
    """A window takes over garbage collection, as it does for users. The next test may have no window."""
    interval = sys.getswitchinterval()
    yield
    sys.setswitchinterval(interval)
    gc.enable()


@pytest.fixture
def shared():
    """Third-party files, which are not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED


@pytest.fixture
def cli():
    """cli("info", path) runs the command, and gives click's result."""
    from click.testing import CliRunner

    from starnav.cli import main

    return lambda *args: CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)


@pytest.fixture
def submenus(monkeypatch):
    """In PySide6 6.8, QAction.menu() ties the menu's life to the action's wrapper. Only tests call it."""
    from PySide6 import __version_info__
    from PySide6.QtGui import QAction
    from PySide6.QtWidgets import QMenu

    def menu_of(action):
        parent = action.parent()
        return parent if isinstance(parent, QMenu) and parent.menuAction() is action else None

    if __version_info__ < (6, 9):
        monkeypatch.setattr(QAction, "menu", menu_of)


@pytest.fixture
def searching():
    """Routes are searched for in a worker process, as they are for users. All tests share one."""
    worker.start(ROUTE_SEARCHES)


@pytest.fixture
def open_window(qapp, qtbot, tmp_path, submenus, searching):
    """open_window(campaign or path) shows the real window at 1280x720, on a real file."""
    from starnav.document import Document
    from starnav.files import unused_path
    from starnav.ui.app import build_window
    from starnav.ui.core import jobs
    from starnav.ui.core.theme import apply_theme

    def open_(source, **options):
        apply_theme(qapp)
        if isinstance(source, Path):
            document = Document.open(source)
        else:
            document = Document.create(unused_path(tmp_path, "campaign", ".starnav"), source)
        window = build_window(document, **options)
        qtbot.addWidget(window, before_close_func=lambda window: window.close_checks.clear())
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield open_
    jobs.stop_all()


@pytest.fixture
def choose_files(monkeypatch):
    """choose_files(path, ...) answers the next file dialogs. With no path they are cancelled."""
    from starnav.ui.widgets import basic

    return lambda *paths: monkeypatch.setattr(basic, "_ask_files", lambda dialog: list(paths))
