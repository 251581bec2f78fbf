"""Rotating copies of a campaign, kept in the user's data folder so that they outlive its own."""

import filecmp
import hashlib
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from starnav.errors import StarnavError
from starnav.files import name_part, replacing
from starnav.paths import user_folder
from starnav.store.header import SUFFIX

KEEP_LATEST = 5
KEEP_DAYS = 10  # besides those, the first backup of each of this many days of use


def _folder(campaign: Path) -> Path:
    digest = hashlib.sha256(bytes(campaign.resolve())).hexdigest()[:8]
    return user_folder(f"backups/{name_part(campaign.stem)} {digest}")


def backups(campaign: Path) -> list[Path]:
    """Newest first."""
    return sorted(_folder(campaign).glob(f"[0-9]*{SUFFIX}"), reverse=True)


def made_at(backup: Path) -> datetime:
    return datetime.fromtimestamp(backup.stat().st_mtime)


def back_up(source: sqlite3.Connection, campaign: Path, reason: str = "") -> None:
    """Copy the campaign unless the newest backup is the same. A copy with a reason is never rotated out."""
    try:
        earlier = backups(campaign)
        target = _folder(campaign) / f"{f'{datetime.now():%Y-%m-%d %H.%M.%S.%f} {reason}'.strip()}{SUFFIX}"
        with replacing(target) as scratch, closing(sqlite3.connect(scratch)) as copy:
            source.backup(copy)
        if earlier and not reason and filecmp.cmp(earlier[0], target, shallow=False):
            target.unlink()
        routine = [path for path in backups(campaign) if path.stem.count(" ") == 1]
        first_of_day = {path.name[:10]: path for path in routine}
        for stale in set(routine[KEEP_LATEST:]) - set(list(first_of_day.values())[:KEEP_DAYS]):
            stale.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise StarnavError(f"Cannot make a backup of {campaign}: {error}.") from error
