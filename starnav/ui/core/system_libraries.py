"""The system libraries that Qt needs on Linux. Run as a module, it installs those that are missing."""

import ctypes
import os
import shutil
import subprocess
import sys

from starnav.errors import StarnavError

# Each library, and its package on Debian and Ubuntu.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
} | {
    f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}"
    for name, version in (
        ("cursor", 0),
        ("icccm", 4),
        ("image", 0),
        ("keysyms", 1),
        ("randr", 0),
        ("render", 0),
        ("render-util", 0),
        ("shape", 0),
        ("shm", 0),
        ("sync", 1),
        ("util", 1),
        ("xfixes", 0),
        ("xkb", 1),
    )
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing(*, x11: bool) -> dict[str, str]:
    wanted = _ALWAYS | (_FOR_X11 if x11 else {}) if sys.platform == "linux" else {}
    return {library: package for library, package in wanted.items() if not _loads(library)}


def advice(absent: dict[str, str]) -> str:
    problem = f"Qt needs system libraries that are missing: {', '.join(absent)}."
    if shutil.which("apt-get"):
        return f"{problem} Install them with:\n  sudo apt-get install {' '.join(absent.values())}"
    if shutil.which("dnf"):
        provides = " ".join(f"'{library}()(64bit)'" for library in absent)
        return f"{problem} Install them with:\n  sudo dnf install {provides}"
    return f"{problem} Install the packages that provide them."


def check_for_window() -> None:
    """Say what is wrong before Qt does, since Qt aborts the process."""
    if sys.platform != "linux":
        return
    platform, wayland = os.environ.get("QT_QPA_PLATFORM"), os.environ.get("WAYLAND_DISPLAY")
    x11 = platform == "xcb" or not (platform or wayland)
    if x11 and not os.environ.get("DISPLAY"):
        raise StarnavError(
            "The window needs a display, and there is none. See `starnav --help` for commands."
        )
    if absent := missing(x11=x11):
        raise StarnavError(advice(absent))


def _install(*, x11: bool) -> None:
    if (absent := missing(x11=x11)) and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(["apt-get", "install", "-y", "-qq", *absent.values()], check=False)
    if absent := missing(x11=x11):
        sys.exit(advice(absent))


if __name__ == "__main__":
    _install(x11="--headless" not in sys.argv)
