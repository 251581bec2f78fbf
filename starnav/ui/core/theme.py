"""The window's own colours. They match the dark chart, whatever the desktop's theme."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from starnav.paths import RESOURCES
from starnav.ui.core.icon_font import icon_font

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


@cache
def icon(name: str, color: str = TEXT) -> QIcon:
    """A Material Design icon, by its name in qtawesome's "mdi6" set."""
    return icon_font().icon(f"mdi6.{name}", color=color, color_disabled=DISABLED)
