"""Menu commands, as data."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

MENUS = ("File", "Edit", "View", "Tools", "Route", "Voyage", "Help")


@dataclass(frozen=True)
class Command:
    key: str
    text: str
    menu: str  # one of MENUS, or "Menu/Submenu"
    run: Callable[..., object]  # a checkable command is given its new state
    shortcut: str = ""  # shell.keys replaces it on a system where it would not work
    icon: str = ""
    group: int = 50  # menus are sorted by group, with a line between groups
    _: KW_ONLY
    toolbar: bool = False
    checkable: bool = False
