"""An edit, as data."""

from collections.abc import Iterable
from typing import NamedTuple

from starnav.model.base import Record


class Delta(NamedTuple):
    id: str
    before: Record | None  # None: it is new
    after: Record | None  # None: it is deleted


class Change(NamedTuple):
    """One undoable step. An id appears in it at most once."""

    label: str
    deltas: tuple[Delta, ...]

    def reversed(self) -> "Change":
        return Change(self.label, tuple(Delta(key, after, before) for key, before, after in self.deltas))

    def touches(self, *kinds: type[Record]) -> bool:
        return any(isinstance(after or before, kinds) for _, before, after in self.deltas)


def merged(label: str, deltas: Iterable[Delta]) -> Change:
    """Successive deltas as one change, without those that end where they began."""
    net: dict[str, Delta] = {}
    for delta in deltas:
        earlier = net.get(delta.id)
        net[delta.id] = Delta(delta.id, earlier.before, delta.after) if earlier else delta
    return Change(label, tuple(delta for delta in net.values() if delta.before != delta.after))
