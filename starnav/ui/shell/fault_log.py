"""The log of faults that are starnav's own."""

import platform
import traceback
from datetime import datetime

from starnav import __version__
from starnav.paths import user_folder

_MAX_BYTES = 1_000_000


def details(error: BaseException) -> str:
    versions = f"starnav {__version__}, Python {platform.python_version()}, {platform.platform()}"
    return f"{datetime.now():%Y-%m-%d %H:%M:%S} {versions}\n{''.join(traceback.format_exception(error))}"


def record(error: BaseException) -> str:
    """Append it to the log. Returns a sentence that says where."""
    try:
        path = user_folder("logs") / "starnav.log"
        if path.exists() and path.stat().st_size > _MAX_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"{details(error)}\n")
    except OSError:
        return "The log file could not be written."
    return f"The details are in {path}."
