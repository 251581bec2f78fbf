"""Pickling work that holds campaigns, for another process that keeps a copy of their tables.

A table is sent whole once, and after that as its edits. So the copy's `Derived` values are patched just
as the original's would be. A copy is dropped when the original is.
"""

import copyreg
import io
import itertools
import pickle
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from starnav.model import Record, Route
from starnav.model.codec import decode_records, encode
from starnav.model.table import Derived, Table
from starnav.progress import unwatched

_BATCH = 5000  # records; encoding holds the interpreter, and this many take about a millisecond


class Parcel(NamedTuple):
    """Some of a table. With a base, it is all the edits that make this table of that one."""

    table: int
    records: bytes
    base: int | None = None
    deleted: tuple[str, ...] = ()


class Dropped(NamedTuple):
    table: int


@dataclass(frozen=True)
class _Receipt:
    """It stands for a copy, and lives as long as any table that may need that copy."""

    table: int


def _copy_of(table: int) -> Table[Any]:
    """A pickle names this in place of a table, and `Replica` puts its own look-up there."""
    raise LookupError(table)


def _reduced_at_leisure(route: Route) -> Any:
    """As usual, but with a pause for the window: a plan can hold hundreds of routes."""
    unwatched(0)
    return route.__reduce__()


class Sender:
    """For one thread at a time. What it gives to `send` must reach `Replica.receive` in order."""

    def __init__(self, send: Callable[[Parcel | Dropped], None]) -> None:
        self._send = send
        self._numbers = itertools.count()
        self._dropped: deque[int] = deque()  # a table may be freed on any thread, in the middle of a send
        self._sent: Derived[Any, _Receipt] = Derived(self._send_whole, self._send_edits)

    def _receipt(self) -> _Receipt:
        receipt = _Receipt(next(self._numbers))
        weakref.finalize(receipt, self._dropped.append, receipt.table)
        return receipt

    def _send_whole(self, table: Table[Any]) -> _Receipt:
        receipt, records = self._receipt(), iter(table.values())
        for _ in range(0, len(table) or 1, _BATCH):
            self._send(Parcel(receipt.table, encode(list(itertools.islice(records, _BATCH)))))
        return receipt

    def _send_edits(self, base: _Receipt, edits: Mapping[str, Record | None]) -> _Receipt:
        receipt, deleted = self._receipt(), tuple(key for key, record in edits.items() if not record)
        self._send(Parcel(receipt.table, encode(list(filter(None, edits.values()))), base.table, deleted))
        return receipt

    def _reduced(self, table: Table[Any]) -> tuple[Any, ...]:
        return _copy_of, (self._sent(table).table,)

    def pickled(self, work: object) -> bytes:
        """Send the tables that `work` holds, and give the rest. Keep `work` until that is unpickled."""
        file = io.BytesIO()
        pickler = pickle.Pickler(file)
        pickler.dispatch_table = copyreg.dispatch_table | {Table: self._reduced, Route: _reduced_at_leisure}
        pickler.dump(work)
        while self._dropped:
            self._send(Dropped(self._dropped.popleft()))
        return file.getvalue()


class Replica:
    def __init__(self) -> None:
        self.tables: dict[int, Table[Any]] = {}

    def receive(self, parcel: Parcel | Dropped) -> None:
        if isinstance(parcel, Dropped):
            self.tables.pop(parcel.table, None)
            return
        records = {record.id: record for record in decode_records(parcel.records)}
        if parcel.base is None:
            self.tables.setdefault(parcel.table, Table()).update(records)
        else:
            edits = records | dict.fromkeys(parcel.deleted)
            self.tables[parcel.table] = self.tables[parcel.base].updated(edits)

    def unpickled(self, work: bytes) -> Any:
        return _Unpickler(io.BytesIO(work), self.tables).load()


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, tables: Mapping[int, Table[Any]]) -> None:
        super().__init__(file)
        self._tables = tables

    def find_class(self, module: str, name: str) -> Any:
        is_table = (module, name) == (__name__, _copy_of.__name__)
        return self._tables.__getitem__ if is_table else super().find_class(module, name)
