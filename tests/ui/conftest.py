import pytest

from tests.ui.editor.driver import Gm


@pytest.fixture
def editing(open_window, qtbot):
    """editing(records...) opens the editor on a small hex map, or with grid="free" on a free one."""
    return lambda *records, **settings: Gm(open_window, qtbot, records, settings)
