"""Switches for the layers of the map."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from starnav.ui.widgets.basic import boxed, column, label, scrolling


def _switch(action: QAction) -> QCheckBox:
    box = QCheckBox(action.text())

    def follow() -> None:
        box.setText(action.text())
        box.setChecked(action.isChecked())
        box.setHidden(not action.isVisible())

    box.clicked.connect(action.trigger)
    action.changed.connect(follow)
    box.setChecked(action.isChecked())
    if not action.isVisible():
        box.hide()
    return box


def layers_panel(groups: Mapping[str, list[QAction]], colour_box: QWidget) -> QWidget:
    """The same switches as the View menu has, under headings."""
    parts = [
        part
        for title, actions in groups.items()
        for part in (label(title, "heading"), *map(_switch, actions))
    ]
    return scrolling(boxed(column(label("Colour by", "heading"), colour_box, *parts, None, margin=10)))
