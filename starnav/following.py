"""A map's file, read again whenever another program changes it. Nothing is written to it."""

from pathlib import Path

from starnav.document import load
from starnav.model import Campaign, Change, Delta
from starnav.store.connection import StoreError
from starnav.store.database import Replaced, Store
from starnav.store.header import is_store


class FollowedFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._store: Store | None = None
        self.campaign = self._read()

    def _stamp(self) -> tuple[int, ...]:
        try:
            status = self.path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read(self) -> Campaign:
        self.close()
        self._read_at = self._stamp()
        if not is_store(self.path):
            return load(self.path)
        store = Store(self.path, keep=False)
        try:
            campaign = store.read()
        except BaseException:
            store.close()
            raise
        self._store = store
        return campaign

    def _catch_up(self, store: Store) -> Campaign:
        store.check()
        deltas = tuple(Delta(key, self.campaign.get(key), record) for key, record in store.news().items())
        return self.campaign.applied(Change("", deltas)) if deltas else self.campaign

    def look(self) -> bool:
        """Whether `campaign` is now another. A file that cannot be read raises once for each change to it."""
        before = self.campaign
        if self._store:
            try:
                with self._store.impatient():
                    self.campaign = self._catch_up(self._store)
            except Replaced:
                self.close()
            except StoreError:
                pass  # it is being written
        if not self._store and self._stamp() != self._read_at:
            self.campaign = self._read()
        return self.campaign is not before

    def close(self) -> None:
        if self._store:
            self._store.close()
        self._store = None
