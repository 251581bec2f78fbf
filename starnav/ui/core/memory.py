"""What was on screen in each campaign, kept over a restart.

It is no part of the campaign: it takes no step of undo, and does not travel with the file.
"""

from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec
from PySide6.QtCore import QSettings

from starnav.paths import user_folder

T = TypeVar("T")


def _screens(path: Path) -> QSettings:
    screens = QSettings(str(user_folder("settings") / "screens.ini"), QSettings.Format.IniFormat)
    screens.beginGroup(blake2b(bytes(path.absolute()), digest_size=8).hexdigest())
    return screens


def recall(path: Path | None, key: str, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(str(_screens(path).value(key, "")), type=kind) if path else None
    except msgspec.DecodeError:  # there is none, or another version of starnav wrote it
        return None


def note(path: Path | None, key: str, value: object) -> None:
    if path:
        screens, text = _screens(path), msgspec.json.encode(value).decode() if value else ""
        if text != screens.value(key, ""):
            screens.setValue(key, text) if text else screens.remove(key)


def forget(path: Path) -> None:
    """A new campaign may take the name of a file that is gone."""
    _screens(path).remove("")
