"""Standard output and error that cannot stop a command halfway."""

import errno
import io
import sys
from typing import Any, TextIO

# Windows reports a pipe with no reader as EINVAL.
_READER_LEFT = (errno.EPIPE, errno.EINVAL)


class _Outlet(io.FileIO):
    """After a write fails it drops the rest, and keeps the error for the end of the command."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        if not self.error:
            try:
                return super().write(data)
            except OSError as error:
                self.error = error
        return len(data)


def _guarded(stream: TextIO | None) -> TextIO | None:
    if not isinstance(stream, io.TextIOWrapper) or stream not in (sys.__stdout__, sys.__stderr__):
        return stream  # there is none, or the program that calls us has put in its own
    stream.reconfigure(errors="backslashreplace")
    if stream.isatty():
        return stream
    # Left alone, Windows would use a code page that has no arrows and few of the world's letters.
    outlet = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(outlet, encoding="utf-8", errors="backslashreplace", line_buffering=True)


def guard() -> None:
    sys.stdout = _guarded(sys.stdout)
    sys.stderr = _guarded(sys.stderr)


def lost_output() -> str | None:
    """Why output could not be written. A reader that leaves early, as `head` does, has lost nothing."""
    outlet = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    if isinstance(outlet, _Outlet) and outlet.error and outlet.error.errno not in _READER_LEFT:
        return outlet.error.strerror
    return None
