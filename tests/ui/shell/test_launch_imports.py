"""What the window loads before its first routes are shown. Each library costs every launch its time."""

import sys

from tests.launching import launch

# Import anything else inside the function that needs it.
ALLOWED = {
    *("PySide6", "shiboken6", "shibokensupport", "signature_bootstrap", "qtawesome"),
    *("click", "msgspec", "numpy", "platformdirs", "propcache", "shapely", "starnav", "typing_extensions"),
    *("sqlite_utils", "sqlite_fts4", "dateutil", "six", "pluggy", "colorama"),
    *("charset_normalizer", "defusedxml"),  # to read the sample, at the first launch
}
QT = {"QtCore", "QtGui", "QtWidgets"}
LATER = ("starnav.routing.search.solver", "starnav.generate", "starnav.voyage.flight", "asyncio", "ssl")


def test_only_what_the_first_screen_needs_is_loaded(home):
    modules = launch(home)["planned"].modules
    libraries = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    # What begins so is the interpreter's own, or a compiled library's.
    libraries = {name for name in libraries if not name.startswith(("_", "cython", "sitecustom"))}
    assert {name for name in libraries if "__mypyc" not in name} <= ALLOWED
    assert {name.removeprefix("PySide6.") for name in modules if name.startswith("PySide6.Qt")} <= QT
    assert not set(LATER) & set(modules)
