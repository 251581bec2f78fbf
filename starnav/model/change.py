"""An edit, as data."""

from collections.abc import Iterable
from typing import NamedTuple

from propcache.api import cached_property

from starnav.model.base import Record
from starnav.progress import paced


class Delta(NamedTuple):
    id: str
    before: Record | None  # None: it is new
    after: Record | None  # None: it is deleted


class _Step(NamedTuple):
    label: str
    deltas: tuple[Delta, ...]


class Change(_Step):
    """One undoable step. An id appears in it at most once.

    Many listeners ask what it holds, and it may hold a whole map, so the answers are kept.
    """

    @cached_property
    def kinds(self) -> set[type]:
        return {type(after or before) for _, before, after in paced(self.deltas)}

    @cached_property
    def ids(self) -> list[str]:
        return [key for key, _, _ in paced(self.deltas)]

    @cached_property
    def deleted(self) -> set[str]:
        return {key for key, _, after in paced(self.deltas) if after is None}

    def reversed(self) -> "Change":
        return Change(
            self.label, tuple(Delta(key, after, before) for key, before, after in paced(self.deltas))
        )

    def touches(self, *kinds: type[Record]) -> bool:
        return any(issubclass(kind, kinds) for kind in self.kinds)


def merged(label: str, deltas: Iterable[Delta]) -> Change:
    """Successive deltas as one change, without those that end where they began."""
    net: dict[str, Delta] = {}
    for delta in paced(deltas):
        earlier = net.get(delta.id)
        net[delta.id] = Delta(delta.id, earlier.before, delta.after) if earlier else delta
    return Change(label, tuple(delta for delta in paced(net.values()) if delta.before != delta.after))
