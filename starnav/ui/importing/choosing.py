"""Asking which files to import."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from starnav.ui.widgets.basic import ask_open

_FILTERS = "Maps (*.tab *.sec *.txt *.xml *.msec *.json *.geojson *.csv *.tsv *.gz *.starnav);;All files (*)"


def ask_maps(parent: QWidget, title: str) -> list[Path]:
    return ask_open(parent, title, _FILTERS, many=True)


def ask_folder(parent: QWidget) -> list[Path]:
    chosen = QFileDialog.getExistingDirectory(parent, "Import a folder of maps")
    return [Path(chosen)] if chosen else []
