"""Small widgets that every panel uses. Users' text goes through these, so that it is never read as markup."""

import html
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from starnav.paths import user_folder
from starnav.ui.core.theme import BASE, icon

Part = QWidget | QLayout | None  # None is a stretch


class Dialog(QDialog):
    """A window of its own that blocks nothing, and is freed when closed."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.resize(width, height)


D = TypeVar("D", bound=Dialog)


def show_once(window: QWidget, kind: type[D], *arguments: Any) -> D:
    """Bring the window's dialog of this kind to the front. If none is open, make one from `arguments`."""
    showing = (dialog for dialog in window.findChildren(kind) if dialog.isVisible())
    dialog = next(showing, None) or kind(*arguments)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
    return dialog


def preferences() -> QSettings:
    """How this user likes the window. Nothing about a campaign goes here."""
    return QSettings(str(user_folder("settings") / "starnav.ini"), QSettings.Format.IniFormat)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Plain text. Roles: muted, heading, good, warning, danger, secret."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def tip(text: str) -> str:
    """Text for a tooltip, which Qt would otherwise read as HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """Text for a menu, button or tab, where "&" would mark a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def put_text(widget: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(
    text: str, run: Callable[[], object], icon_name: str = "", *, primary: bool = False
) -> QPushButton:
    widget = QPushButton(literal(text))
    widget.setProperty("primary", primary)
    if icon_name:
        widget.setIcon(icon(icon_name, BASE) if primary else icon(icon_name))
    widget.clicked.connect(lambda: run())
    return widget


def icon_button(icon_name: str, hint: str, run: Callable[[], object]) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(icon(icon_name))
    widget.setToolTip(tip(hint))
    widget.setAccessibleName(hint)
    widget.clicked.connect(lambda: run())
    return widget


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def set_row_count(widget: QListWidget, count: int) -> None:
    """Rows are reused, since a click on one may be what led to this."""
    while widget.count() > count:
        widget.takeItem(widget.count() - 1)
    widget.addItems([""] * (count - widget.count()))


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


def _ask_files(dialog: QFileDialog) -> list[Path]:
    dialog.setDirectory(str(preferences().value("folder", str(Path.home()))))
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue("folder", str(paths[0].parent))
    return paths


def ask_open(parent: QWidget, title: str, filters: str, *, many: bool = False) -> list[Path]:
    dialog = QFileDialog(parent, title, filter=filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    return _ask_files(dialog)


def ask_save(parent: QWidget, title: str, name: str) -> Path | None:
    """`name` is the suggested file name. Its suffix is added to a name typed without one."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, title, filter=f"{suffix[1:].upper()} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    return next(iter(_ask_files(dialog)), None)
