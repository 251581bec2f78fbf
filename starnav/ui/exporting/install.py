"""The commands that open the export dialog."""

from functools import partial

from starnav.export.request import Subject
from starnav.ui.shell.commands import Command
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import show_once


def _open(window: MainWindow, subject: Subject | None) -> None:
    """With no subject, it opens for printing: on the route if there is one, or else on the map."""
    from starnav.ui.exporting.dialog import ExportDialog

    window.commit_typing()
    dialog = show_once(window, ExportDialog, window)
    dialog.form.choose(subject or ("itinerary" if window.session.plan else "map"), "" if subject else "pdf")
    (dialog.save_button if subject else dialog.print_button).setDefault(True)


def install(window: MainWindow) -> None:
    commands: list[tuple[str, str, Subject | None, str, str]] = [
        ("export_itinerary", "Export the itinerary…", "itinerary", "Ctrl+E", "file-export-outline"),
        ("export_map", "Export the map…", "map", "Ctrl+Shift+E", "image-outline"),
        ("export_log", "Export the voyage log…", "log", "", "notebook-outline"),
        ("export_gazetteer", "Export the gazetteer…", "gazetteer", "", "book-open-page-variant-outline"),
        ("print", "Print…", None, "Ctrl+P", "printer-outline"),
    ]
    for key, text, subject, shortcut, icon in commands:
        run = partial(_open, window, subject)
        window.add_command(
            Command(key, text, "File", run, shortcut, icon, 40, toolbar=key == "export_itinerary")
        )
