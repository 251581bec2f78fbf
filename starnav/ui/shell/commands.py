"""Menu commands, as data."""

from collections.abc import Callable
from typing import NamedTuple

MENUS = ("File", "Edit", "View", "Tools", "Route", "Voyage", "Help")


class Command(NamedTuple):
    key: str
    text: str
    menu: str  # one of MENUS, or "Menu/Submenu"
    run: Callable[..., object]  # a checkable command is given its new state
    shortcut: str = ""
    icon: str = ""
    group: int = 50  # menus are sorted by group, with a line between groups
    toolbar: bool = False
    checkable: bool = False
