"""The log of faults that are starnav's own."""

import logging
import platform
import traceback
from contextlib import closing
from datetime import datetime
from logging.handlers import RotatingFileHandler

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
        log = RotatingFileHandler(
            path, maxBytes=_MAX_BYTES, backupCount=1, encoding="utf-8", errors="backslashreplace"
        )
        with closing(log):
            log.handle(logging.makeLogRecord({"msg": details(error)}))
    except OSError:
        return "The log file could not be written."
    return f"The details are in {path}."
