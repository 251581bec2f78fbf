"""Asking which files to import."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from starnav.ui.widgets.basic import ask_open

_FILTERS = "Maps (*.tab *.sec *.txt *.xml *.json *.geojson *.csv *.tsv *.starnav);;All files (*)"


def ask_maps(parent: QWidget, title: str) -> list[Path]:
    return ask_open(parent, title, _FILTERS, many=True)
