"""The window's own colours. They match the dark chart, whatever the desktop's theme."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from starnav.paths import RESOURCES

WINDOW = "#151a26"
BASE = "#0d111a"
RAISED = "#222a3b"
BORDER = "#333e56"
TEXT = "#dfe6f3"
MUTED = "#94a1ba"
DISABLED = "#5b667d"
ACCENT = "#56c2f0"
SELECTED = "#24506e"
GOOD = "#63d69b"
WARNING = "#f2c14e"
DANGER = "#ff7b72"
SECRET = "#c99bff"

_TICK = (RESOURCES / "icons" / "tick.svg").as_posix()
_ICON_SIZE = 64
_STYLE = f"""
QToolBar {{ border: none; background: {WINDOW}; spacing: 2px; padding: 2px; }}
QToolBar::separator {{ background: {BORDER}; width: 1px; height: 1px; margin: 5px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px; }}
QToolButton:hover, QToolButton:focus {{ background: {RAISED}; border-color: {BORDER}; }}
QToolButton:checked {{ background: {SELECTED}; border-color: {ACCENT}; }}
QPushButton[primary="true"] {{ background: {ACCENT}; color: {BASE}; font-weight: bold;
    border: 1px solid {ACCENT}; border-radius: 4px; padding: 4px 12px; }}
QPushButton[primary="true"]:hover, QPushButton[primary="true"]:focus {{ border-color: white; }}
QPushButton[primary="true"]:disabled {{ background: {RAISED}; color: {DISABLED}; border-color: {BORDER}; }}
QLabel[role="muted"] {{ color: {MUTED}; }}
QLabel[role="heading"] {{ color: {ACCENT}; font-weight: bold; }}
QLabel[role="good"] {{ color: {GOOD}; }}
QLabel[role="warning"] {{ color: {WARNING}; }}
QLabel[role="danger"] {{ color: {DANGER}; }}
QLabel[role="secret"] {{ color: {SECRET}; }}
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {{ border: 1px solid {MUTED};
    border-radius: 2px; background: {BASE}; width: 12px; height: 12px; }}
QCheckBox::indicator:checked {{ border: 1px solid {ACCENT}; border-radius: 2px; background: {ACCENT};
    width: 12px; height: 12px; image: url("{_TICK}"); }}
QCheckBox::indicator:checked:disabled {{ background: {DISABLED}; border-color: {DISABLED}; }}
QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
QRadioButton::indicator:checked {{ border: 4px solid {ACCENT}; border-radius: 7px; background: {BASE};
    width: 6px; height: 6px; }}
QToolTip {{ color: {TEXT}; background: {RAISED}; border: 1px solid {BORDER}; padding: 3px; }}
QStatusBar {{ color: {MUTED}; }}
QStatusBar::item {{ border: none; }}
"""


def apply_theme(app: QApplication) -> None:
    if app.styleSheet() == _STYLE:
        return
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    role = QPalette.ColorRole
    palette = QPalette(QColor(RAISED), QColor(WINDOW))
    for color, roles in {
        BASE: [role.Base],
        WINDOW: [role.AlternateBase],
        TEXT: [role.WindowText, role.Text, role.ButtonText, role.HighlightedText],
        MUTED: [role.PlaceholderText],
        SELECTED: [role.Highlight],
        ACCENT: [role.Link, role.LinkVisited, role.Accent],
    }.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    app.setPalette(palette)
    palette.setColor(role.Base, QColor(RAISED))  # or a menu would melt into the map
    app.setPalette(palette, "QMenu")  # type: ignore[arg-type]
    app.setStyleSheet(_STYLE)


def icon_font_files() -> tuple[Path, Path]:
    """The font and its character map. Importing qtawesome itself would cost a third of the launch."""
    spec = find_spec("qtawesome")
    assert spec and spec.submodule_search_locations
    fonts = Path(next(iter(spec.submodule_search_locations))) / "fonts"
    return next(fonts.glob("materialdesignicons6-*.ttf")), next(fonts.glob("materialdesignicons6-*.json"))


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    font, codes = icon_font_files()
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return families[0], json.loads(codes.read_bytes())


@cache
def icon(name: str, color: str = TEXT) -> QIcon:
    """A Material Design icon, by its name in qtawesome's "mdi6" set."""
    family, codes = _icon_font()
    font = QFont(family)
    font.setPixelSize(_ICON_SIZE)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    result = QIcon()
    for mode, ink in ((QIcon.Mode.Normal, color), (QIcon.Mode.Disabled, DISABLED)):
        pixmap = QPixmap(_ICON_SIZE, _ICON_SIZE)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            painter.setPen(QColor(ink))
            painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        result.addPixmap(pixmap, mode)
    return result
