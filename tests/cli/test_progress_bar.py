import io
import sys

import pytest

from starnav.cli import progress_bar


@pytest.mark.parametrize(
    ("terminal", "patience", "shown"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_only_long_work_on_a_terminal_has_a_bar(monkeypatch, terminal, patience, shown):
    class Stream(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr(sys, "stderr", stream := Stream())
    monkeypatch.setattr(progress_bar, "PATIENCE", patience)
    with progress_bar.progress_bar("Exporting") as progress:
        progress(0.5)
    if shown:
        assert all(words in stream.getvalue() for words in ("Exporting", "50%", "100%"))
    else:
        assert not stream.getvalue()
