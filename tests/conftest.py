import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
def open_window(qapp, qtbot, tmp_path):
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
