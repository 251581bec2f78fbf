"""Opening campaigns in the window, and remembering them."""

import json
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from starnav.document import Document, load
from starnav.errors import StarnavError
from starnav.model import Campaign
from starnav.paths import MAPS
from starnav.store.backups import backups, made_at
from starnav.store.header import is_store
from starnav.ui.core import jobs
from starnav.ui.shell.campaigns import start_campaign
from starnav.ui.shell.window import MainWindow
from starnav.ui.widgets.basic import preferences

RECENT_COUNT = 10
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif")


class Sample(NamedTuple):
    name: str
    file: str
    about: str

    def load(self) -> Campaign:
        return load(MAPS / f"{self.file}.geojson")


SAMPLES = (
    Sample("Lantern Reach", "lantern-reach", "a small subsector to learn on"),
    Sample("Ashen Marches", "ashen-marches", "a full 32 × 40 sector"),
    Sample("Veil Cluster", "veil-cluster", "a free map in three dimensions"),
    Sample("Watcher’s Gap", "watchers-gap", "Void and Charged Space"),
)


def recent() -> list[Path]:
    # As JSON, because QSettings gives a list of one back as a bare string.
    return [Path(name) for name in json.loads(str(preferences().value("recent", "[]")))]


def _recent_names() -> dict[str, str]:
    """By path. They are kept here, since opening ten files would hold up the menu."""
    return dict(json.loads(str(preferences().value("recent_names", "{}"))))


def recent_text(path: Path) -> str:
    """A campaign keeps its file when it is renamed, so the two names can differ."""
    name = _recent_names().get(str(path)) or path.stem
    return f"{name}  ({path.parent if name == path.stem else path})"


def remember(path: Path, name: str = "") -> None:
    paths = list(map(str, dict.fromkeys([path, *recent()])))[:RECENT_COUNT]
    names = _recent_names() | {str(path): name}
    if paths != list(map(str, recent())) or names != _recent_names():
        preferences().setValue("recent", json.dumps(paths))
        preferences().setValue("recent_names", json.dumps({each: names.get(each, "") for each in paths}))


def open_document(parent: QWidget | None, path: Path) -> Document:
    return jobs.wait(parent, f"Opening {path.name}…", lambda _: Document.open(path), cancellable=False)


def open_paths(window: MainWindow, paths: list[Path]) -> None:
    """Open a campaign, take a picture as a background, or offer to import anything else."""
    try:
        stores = [path for path in paths if is_store(path)]
        if stores and len(paths) > 1:
            raise StarnavError("A campaign opens on its own. Choose only one file.")
        if len(paths) == 1 and paths[0].suffix.lower() in _PICTURES:
            window.session.backdrop_requested.emit(paths[0])
        elif not stores:
            window.session.import_requested.emit(paths)
        elif window.may_leave():
            window.session.open(open_document(window, paths[0]))
    except StarnavError as error:
        report_unopened(window, paths[0], error)


def report_unopened(window: MainWindow, path: Path, error: StarnavError) -> None:
    """Say why, and offer the newest backup. It opens as a copy, so the file itself is left alone."""
    offers = {
        f"Open the backup of {made_at(backup):%d %b %H:%M}": partial(_open_backup, window, backup)
        for backup in backups(path)[:1]
    }
    window.session.notify(str(error), offers, error=True)


def _open_backup(window: MainWindow, backup: Path) -> None:
    start_campaign(window, jobs.wait(window, "Reading the backup…", lambda _: load(backup)))
