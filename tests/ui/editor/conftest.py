import pytest


@pytest.fixture(autouse=True)
def empty_clipboard(qapp):
    """Offscreen, Qt frees what is left there after Python has gone, and crashes."""
    yield
    qapp.clipboard().clear()
