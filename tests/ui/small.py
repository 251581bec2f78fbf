"""A one-star campaign, and ways to poke the window that it is in."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from starnav.model import Campaign, Settings, Star

SMALL = Campaign.of([Settings(name="Small"), Star(id="a", name="Aster", x=0, y=0)])
LEFT = Qt.MouseButton.LeftButton


def rename(window, name):
    assert window.session.edit(f"Rename to {name}", [replace(window.session.campaign.stars["a"], name=name)])


def press(qtbot, holder, text):
    [button] = [b for b in holder.findChildren(QPushButton) if b.text().startswith(text) and b.isVisible()]
    qtbot.mouseClick(button, LEFT)


def entries(window, path):
    window.menus[path].aboutToShow.emit()
    return window.menus[path].actions()
