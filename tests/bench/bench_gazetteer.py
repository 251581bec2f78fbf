"""The gazetteer of a sector that is filled in, by the API, the command line and the window."""

from functools import partial
from unittest.mock import patch

from starnav.export import write_gazetteer
from starnav.render import ensure_gui
from starnav.ui.exporting.dialog import ExportDialog
from tests.bench.bench_chart import window_on
from tests.bench.bench_editor import watched
from tests.bench.harness import Row, command_ms, filled, stored, timed


def measured(stars):
    ensure_gui()
    campaign, where = filled(stars), f"{stars:,} hex, filled in"
    with stored(campaign) as path:
        for name, suffix in (("PDF", ".pdf"), ("web page", ".html"), ("Markdown", ".md")):
            ms = timed(partial(write_gazetteer, book := path.with_suffix(suffix), campaign))
            yield Row(f"Gazetteer, {name} ({book.stat().st_size / 1e6:.1f} MB)", where, ms)
        book = path.with_name("other.pdf")
        ms = command_ms("export", path, "--format", "gazetteer", "-o", book)
        yield Row("`starnav export` of the gazetteer, PDF", where, ms)
        with window_on(campaign) as window, patch("starnav.ui.exporting.dialog.ask_save", return_value=book):
            dialog = partial(window.findChild, ExportDialog)
            preview = window.commands["export_gazetteer"].trigger
            yield from watched("Preview the gazetteer", preview, lambda: dialog().proof, where)
            yield from watched("Save it as a PDF", dialog().save_button.click, lambda: True, where)


def rows():
    yield from measured(400)
