"""An open campaign: the one writer, with undo."""

import logging
from collections.abc import Callable
from contextlib import closing
from functools import partial
from os import PathLike
from pathlib import Path

from starnav.errors import StarnavError
from starnav.model import Campaign, Change, Delta
from starnav.model.change import merged
from starnav.model.codec import encode
from starnav.model.rebase import Conflict, rebased
from starnav.progress import paced
from starnav.store.backups import UNSAVED, keep_copy
from starnav.store.connection import StoreError
from starnav.store.database import Replaced, Store, write_campaign
from starnav.store.header import is_store
from starnav.store.writing import Row, check_rows, fill


def load(path: str | PathLike[str]) -> Campaign:
    """The true map from a campaign, or from any file that `starnav import` reads. The file is not changed."""
    path = Path(path)
    if is_store(path):
        with closing(Store(path, keep=False)) as store:
            return store.read()
    from starnav.formats import read_map

    imported = read_map([path])
    for warning in imported.report.warnings:
        logging.getLogger("starnav").warning(warning)
    return imported.campaign


def _rows(change: Change) -> list[Row]:
    try:
        return [(key, encode(after) if after else None) for key, _, after in paced(change.deltas)]
    except UnicodeEncodeError as error:
        raise StarnavError(f"“{change.label}” holds text that is not valid Unicode.") from error


class Document:
    """With no store, it lives in memory alone."""

    def __init__(self, campaign: Campaign, store: Store | None = None) -> None:
        self.campaign = campaign
        self.history: list[Change] = []
        self.position = 0  # how many steps of the history are in force
        self.listeners: list[Callable[[Change], None]] = []
        self.trouble: str | None = None  # why the file does not hold all of the campaign
        self.backup_trouble: str | None = None
        self.replaced = False  # the trouble is that the file is gone, or another lies in its place
        self.times_changed_elsewhere = 0
        self._store = store
        self._unsaved = Change("", ())
        self._backed_up: tuple[Campaign, bool] | None = None  # and whether the file held it then

    @staticmethod
    def open(path: str | PathLike[str]) -> "Document":
        store = Store(Path(path))
        try:
            document = Document(store.read(), store)
            store.update_views()
        except BaseException:
            store.close()
            raise
        document.back_up()
        return document

    @staticmethod
    def create(path: str | PathLike[str], campaign: Campaign) -> "Document":
        document = Document(campaign)
        document.move_to(Path(path))
        return document

    @property
    def path(self) -> Path | None:
        return self._store.path if self._store else None

    def apply(self, change: Change, *, merge: bool = False) -> None:
        """Do an edit. With `merge` it joins the last step if that has the same label and first record."""
        if not change.deltas:
            return
        done = self._commit(change)
        at_end = self.position == len(self.history)
        del self.history[self.position :]
        if merge and at_end and self.history and _continues(done, self.history[-1]):
            done_in_all = merged(done.label, self.history.pop().deltas + done.deltas)
            self.history += [done_in_all] if done_in_all.deltas else []
        else:
            self.history.append(done)
        self.position = len(self.history)
        self._tell(done)

    def undo(self) -> None:
        if self.position:
            try:
                done = self._commit(self.history[self.position - 1].reversed())
            except Conflict:
                # Another program has built on this step. It stays, but must not bar the steps before it.
                del self.history[self.position - 1 :]
                self.position -= 1
                raise
            self.position -= 1
            self._tell(done)

    def redo(self) -> None:
        if self.position < len(self.history):
            done = self._commit(self.history[self.position])
            self.position += 1
            self._tell(done)

    def sync(self) -> None:
        """Take in what other programs wrote, and store anything that is still owed."""
        if not (store := self._store):
            return
        with store.impatient():
            if self.trouble:
                self._commit(Change("", ()))
                return
            try:
                store.check()
                self._tell(self._catch_up(store))
            except Replaced:
                self._commit(Change("", ()))
            except StoreError:
                pass  # the next edit reports it, if it lasts

    def back_up(self) -> None:
        """Unless the last backup is of this very campaign. What the file lacks is backed up from memory."""
        campaign = self.campaign
        stored = not self.trouble
        last = self._backed_up
        if last and last[0] is campaign and last[1] == stored:
            return
        try:
            if self._store and stored:
                try:
                    self._store.back_up()
                except Replaced:
                    stored = False
            if self._store and not stored:
                keep_copy(self._store.path, partial(fill, campaign=campaign), UNSAVED)
            self._backed_up = campaign, stored
        except StarnavError as error:  # a full disk must not lock the GM out
            self.backup_trouble = str(error)

    def _is_own_file(self, path: Path) -> bool:
        return bool(self._store and self._store.is_at(path) and not self.replaced)

    def save_copy(self, path: Path) -> None:
        """A campaign that it replaces is backed up first."""
        if self._is_own_file(path):
            raise StarnavError(f"{path} is the open campaign. Give the copy another name.")
        write_campaign(path, self.campaign)

    def move_to(self, path: Path) -> None:
        """Save a copy and go on working in it, with the history."""
        self.save_copy(path)
        store = Store(path, keep=False)
        store.adopt()
        if self._store:
            self._store.close()
        self._store = store
        self._backed_up = None
        self._all_stored()

    def close(self) -> None:
        if self._store:
            self.back_up()
            self._store.close()

    def _all_stored(self) -> None:
        self._unsaved = Change("", ())
        self.trouble = None
        self.replaced = False

    def _commit(self, change: Change) -> Change:
        """One transaction, then memory. If the file fails, the edit stays in memory and is owed to it."""
        rows = _rows(change)
        check_rows(rows)
        was_replaced = self.replaced
        if self._store:
            foreign = Change("", ())
            try:
                with self._store.transaction() as writes:
                    foreign = self._catch_up(self._store)
                    fitted, result = rebased(change, self.campaign)
                    writes += _rows(self._unsaved) + (rows if fitted == change else _rows(fitted))
                self._all_stored()
            except StoreError as error:
                fitted, result = rebased(change, self.campaign)
                self._unsaved = merged("Unsaved edits", self._unsaved.deltas + fitted.deltas)
                self.replaced = isinstance(error, Replaced)
                self.trouble = str(error) if self.replaced or self._unsaved.deltas else None
            finally:
                self._tell(foreign)
        else:
            fitted, result = rebased(change, self.campaign)
        self.campaign = result
        if self.replaced and not was_replaced:
            self.back_up()  # memory may now hold the only copy
        return fitted

    def _catch_up(self, store: Store) -> Change:
        seen = store.revision
        news = store.news()
        if not news:
            return Change("", ())
        before = self.campaign
        stored = before.applied(self._unsaved.reversed())
        stored = stored.applied(Change("", tuple(Delta(k, stored.get(k), r) for k, r in news.items())))
        try:
            self._unsaved, self.campaign = rebased(self._unsaved, stored)
        except StarnavError as error:
            store.revision = seen
            raise StoreError(f"Cannot save to {store.path}: it was changed in the meantime.") from error
        self.times_changed_elsewhere += 1
        deltas = (Delta(key, before.get(key), self.campaign.get(key)) for key in news)
        return merged("Changed elsewhere", deltas)

    def _tell(self, change: Change) -> None:
        if change.deltas:
            for listener in list(self.listeners):
                listener(change)


def _continues(change: Change, last: Change) -> bool:
    """Only the first record counts, since a rename brings along whichever links and factions follow it."""
    return change.label == last.label and bool(change.deltas) and change.deltas[0].id == last.deltas[0].id
