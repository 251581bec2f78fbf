"""Loading qtawesome, with no more than the window needs of it."""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import PySide6
from PySide6 import QtCore, QtGui, QtWidgets

if TYPE_CHECKING:
    from qtawesome import IconicFont


def _import_on_pyside() -> None:
    """qtawesome reaches Qt through qtpy, which sets up every Qt class there is: a sixth of the launch.

    It uses only names that PySide6 has itself, so while it is imported PySide6 stands in for qtpy.
    """
    modules = {"QtCore": QtCore, "QtGui": QtGui, "QtWidgets": QtWidgets}
    qtpy = ModuleType("qtpy")
    vars(qtpy).update(modules, PYSIDE_VERSION=PySide6.__version__)
    stand_ins = {"qtpy": qtpy} | {f"qtpy.{name}": module for name, module in modules.items()}
    sys.modules.update(stand_ins)
    try:
        import_module("qtawesome")
    finally:
        for name in stand_ins:
            del sys.modules[name]


@cache
def icon_font() -> "IconicFont":
    if "qtpy" not in sys.modules:
        _import_on_pyside()
    import qtawesome

    # qtawesome.icon() loads seven fonts, and on Windows installs them for the user. This loads one.
    folder = Path(qtawesome.__file__).parent / "fonts"
    font, charmap = (next(folder.glob(f"materialdesignicons6-*.{suffix}")) for suffix in ("ttf", "json"))
    icons = qtawesome.IconicFont()
    icons.load_font("mdi6", font.name, charmap.name, str(folder))
    return icons
