"""Asking which files to import, and how their text is encoded."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from starnav.ui.widgets.basic import ask_open

_SUFFIXES = "*.tab *.sec *.txt *.xml *.msec *.json *.geojson *.csv *.tsv *.xlsx *.ods *.gz *.starnav"
_FILTERS = f"Maps ({_SUFFIXES});;All files (*)"
ENCODINGS = {
    "": "Western, as a guess",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "koi8_r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (949)",
    "mac_roman": "Old Mac",
    "cp437": "DOS",
}


def ask_maps(parent: QWidget, title: str) -> list[Path]:
    return ask_open(parent, title, _FILTERS, many=True)


def ask_folder(parent: QWidget) -> list[Path]:
    chosen = QFileDialog.getExistingDirectory(parent, "Import a folder of maps")
    return [Path(chosen)] if chosen else []
