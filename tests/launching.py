"""The real program, in a process of its own, which reports on its launch and then ends."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

_PROGRAM = """
import json, sys, time
from starnav.cli import main, window

def report(stage):
    status = open("/proc/self/status").read() if sys.platform == "linux" else "VmHWM: 0"
    megabytes = int(status.split("VmHWM:")[1].split()[0]) / 1024
    print(json.dumps([stage, time.time(), megabytes, list(sys.modules)]), flush=True)

def watched(window):
    from PySide6.QtCore import QTimer

    canvas, session = window.canvas, window.session
    stages = [("drawn", lambda: canvas.settled), ("planned", lambda: session.plan or sys.argv[1:])]
    def look():
        while stages and stages[0][1]():
            report(stages.pop(0)[0])
        QTimer.singleShot(2, look) if stages else window.close()
    QTimer.singleShot(0, look)
    return window

def prepare(prepare=window.prepare):
    prepare()
    from starnav.ui import app

    app.launch = lambda path, launch=app.launch: watched(launch(path))

window.prepare = prepare
main(sys.argv[1:])
"""


class Stage(NamedTuple):
    ms: float
    megabytes: float  # of the window's process, at its peak so far
    modules: list[str]


def launch(home, *arguments):
    """The stages "drawn" and "planned". With a map of its own, it does not wait for routes."""
    start = time.time()
    said = subprocess.check_output(
        [sys.executable, "-c", _PROGRAM, *map(str, arguments)],
        env=os.environ | {"STARNAV_HOME": str(home)},
        cwd=Path(__file__).parents[1],
        stderr=subprocess.DEVNULL,
        timeout=120,
    )
    reports = map(json.loads, said.splitlines())
    return {stage: Stage(1000 * (at - start), *rest) for stage, at, *rest in reports}
