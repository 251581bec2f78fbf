"""Records of one kind, with derived data that follows edits at the cost of the edit."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from starnav.model.base import Record
from starnav.progress import paced

R = TypeVar("R", bound=Record)
D = TypeVar("D")

# Past this many edited records, building afresh is about as quick as patching.
_PATCH_LIMIT = 2000


class Table(dict[str, R]):
    """Records by id. Never mutated once a campaign holds it, so `is` tells whether anything changed."""

    def __init__(self, *rows: Any) -> None:
        super().__init__(*rows)
        self.memo: dict[Derived[R, Any], tuple[Any, Mapping[str, R | None]]] = {}

    def updated(self, edits: Mapping[str, R | None]) -> "Table[R]":
        """A copy with records put in, or taken out where the value is None."""
        table: Table[R] = Table(self)
        for key, record in paced(edits.items()):
            if record is None:
                table.pop(key, None)
            else:
                table[key] = record
        for derived, (value, owed) in self.memo.copy().items():
            if derived.patch and len(owed) + len(edits) <= _PATCH_LIMIT:
                table.memo[derived] = value, {**owed, **edits}
        return table


class Derived(Generic[R, D]):
    """A function of a table, worked out once per table.

    `patch(value, edits)` brings the value of an earlier table up to date. It must leave that value
    as it is, since another thread may be reading it.
    """

    def __init__(
        self, build: Callable[[Table[R]], D], patch: Callable[[D, Mapping[str, R | None]], D] | None = None
    ) -> None:
        self.build, self.patch = build, patch

    def __call__(self, table: Table[R]) -> D:
        known = table.memo.get(self)
        if known and not known[1]:
            return known[0]
        value = self.patch(*known) if known and self.patch else self.build(table)
        table.memo[self] = value, {}
        return value
