"""The crew's copy of a table whose records refer to things that the crew may not know."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic

from starnav.model.table import Derived, R, Table
from starnav.progress import paced

Ids = frozenset[str]
Last = list[tuple[Ids, Table[R]]]  # one answer, with the unknown ids that it was worked out for


class Sieve(Generic[R]):
    """Each answer is an edit of the last, so that what has been derived from that one is kept.

    `seen(record, unknown)` is the crew's copy of a record, if they have one. `concerning(table, ids)` gives
    the records that refer to any of those ids.
    """

    def __init__(
        self, seen: Callable[[R, Ids], R | None], concerning: Callable[[Table[R], Ids], Iterable[R]]
    ) -> None:
        self._seen, self._concerning = seen, concerning
        self._last: Derived[R, Last[R]] = Derived(
            lambda table: [(Ids(), self._edited(Table(), table, Ids()))],
            lambda last, edits: [(unknown, self._edited(view, edits, unknown)) for unknown, view in last],
        )

    def _edited(self, view: Table[R], edits: Mapping[str, R | None], unknown: Ids) -> Table[R]:
        seen = ((key, record and self._seen(record, unknown)) for key, record in edits.items())
        return patched(view, seen)

    def __call__(self, table: Table[R], unknown: Ids) -> Table[R]:
        last = self._last(table)
        before, view = last[0]
        if before != unknown:
            view = self._edited(view, {r.id: r for r in self._concerning(table, before ^ unknown)}, unknown)
            last[0] = unknown, view
        return view


def patched(view: Table[R], records: Iterable[tuple[str, R | None]]) -> Table[R]:
    """The very same table where none of them is news, so that an edit to a secret redraws nothing."""
    edits = {key: record for key, record in paced(records) if record != view.get(key)}
    return view.updated(edits) if edits else view
