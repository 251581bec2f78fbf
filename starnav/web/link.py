"""The GM's end of the server's process."""

import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import msgspec

from starnav.errors import StarnavError
from starnav.model import Campaign
from starnav.web import messages
from starnav.web.changes import changes

SERVER_FLAG = "--as-server"
_PARTING_SECONDS = 2  # for its last reports; its pipe can outlive it, and must not hold up the window


def _start_process() -> "subprocess.Popen[bytes]":
    command, env = [sys.executable, "share", SERVER_FLAG], dict(os.environ)
    if not getattr(sys, "frozen", False):
        # It must find the very modules that this process did, and none from the current folder.
        command[1:1] = ["-P", "-m", "starnav"]
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    pipe = subprocess.PIPE
    try:
        # In a session of its own, so that Ctrl+C is heard only here.
        return subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=env,
            creationflags=flags,
            start_new_session=True,
        )
    except OSError as error:
        raise StarnavError(f"Cannot start the players’ server: {error.strerror}.") from error


class Link:
    """Sending can block, so do it from one thread that is not the window's."""

    def __init__(self, heard: Callable[[messages.Report], None]) -> None:
        """`heard` is called from another thread."""
        self._heard, self._closed = heard, False
        self._view: Campaign | None = None
        self._shown: messages.Show | None = None
        self.process = _start_process()
        self.complaints: deque[bytes] = deque(maxlen=40)  # the last lines of its standard error
        self._errors = threading.Thread(target=self._keep_complaints, daemon=True)
        self._reports = threading.Thread(target=self._listen, daemon=True)
        self._errors.start()
        self._reports.start()

    def _keep_complaints(self) -> None:
        assert self.process.stderr
        with self.process.stderr:
            self.complaints.extend(self.process.stderr)

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout, suppress(msgspec.DecodeError):  # it may be killed in mid-line
            for text in self.process.stdout:
                self._heard(messages.read_report(text))
        self.process.kill()
        code = self.process.wait()
        if not self._closed:
            self._errors.join(0.5)  # the server's own worker has the same pipe, and may be slow to end
            last = (
                self.complaints[-1].decode(errors="replace").strip() if self.complaints and code > 0 else ""
            )
            self._heard(messages.Ended(f"The players’ server has stopped ({last or f'exit code {code}'})."))

    def send(self, order: messages.Order) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # it has ended, which is reported or was asked for
            self.process.stdin.write(messages.line(order))
            self.process.stdin.flush()

    def show(self, view: Campaign, shown: messages.Show) -> None:
        """Where neither has changed, as after an edit to a secret, nothing at all is sent."""
        changed = shown != self._shown
        for records in changes(self._view, view):
            self.send(records)
            changed = True
        self._view, self._shown = view, shown
        if changed:
            self.send(shown)

    def close(self) -> None:
        self._closed = True
        self.process.kill()
        self.process.wait()
        self._reports.join(_PARTING_SECONDS)
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
