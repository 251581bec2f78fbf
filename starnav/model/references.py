"""References between records: how a field declares one, and all that follows from the declarations.

    a: Public[Annotated[Id, HangsOn("Star")]]

A mark goes on a record's own field, which holds one id or, where it is optional, None. An id with no mark
is only a memory, as in the log: nothing happens to it when its record goes.
"""

import functools
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Set
from itertools import compress, filterfalse
from operator import attrgetter, not_
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from msgspec.structs import fields, replace

from starnav.model.base import Record
from starnav.model.table import Derived, R, Table
from starnav.progress import paced

Kind = type[Record]
Tables = Mapping[Kind, Table[Any]]
F = TypeVar("F", bound=Callable[..., Any])


def _cached(function: F) -> F:
    """`cache`, but it keeps the signature: mypy does not take a class for a hashable argument."""
    return cast(F, functools.cache(function))


class Reference:
    """It gives its targets' classes by name, so that a kind can refer to itself. A base class will do."""

    def __init__(self, *targets: str) -> None:
        self.targets = targets

    def accepts(self, kind: Kind) -> bool:
        return any(base.__name__ in self.targets for base in kind.__mro__)


class HangsOn(Reference):
    """The record is deleted, hidden and copied along with its target, and the target must exist.

    `may_dangle` lifts that last rule, for a field that released files may hold without its target.
    """

    def __init__(self, *targets: str, may_dangle: bool = False) -> None:
        super().__init__(*targets)
        self.may_dangle = may_dangle


class PointsTo(Reference):
    """The record outlives its target. The field becomes None where that is deleted or hidden."""


def _marks_in(hint: Any) -> list[Reference]:
    if isinstance(hint, Reference):
        return [hint]
    found = [mark for part in get_args(hint) for mark in _marks_in(part)]
    if found and get_origin(hint) is tuple:
        raise TypeError(f"A reference holds one id, not {hint}.")
    return found


@_cached
def marks(kind: Kind, sort: type[Reference] = Reference) -> dict[str, Any]:
    """The fields of a kind that carry a mark of this sort, each with its mark."""
    hints = get_type_hints(kind, include_extras=True)
    found = ((field.name, mark) for field in fields(kind) for mark in _marks_in(hints[field.name]))
    return {name: mark for name, mark in found if isinstance(mark, sort)}


@_cached
def reader(kind: Kind, sort: type[Reference] = Reference) -> Callable[[Any], tuple[Any, ...]]:
    """A function for the values of a record's marked fields. It is quick enough for every lane of a map."""
    names = list(marks(kind, sort))
    if len(names) > 1:
        return attrgetter(*names)
    return lambda record: tuple(getattr(record, name) for name in names)


def targets(record: Record, sort: type[Reference] = HangsOn) -> list[str]:
    """The ids that a record refers to."""
    return list(filter(None, reader(type(record), sort)(record)))


@_cached
def refers(kind: Kind, target: Kind, sort: type[Reference] = Reference) -> bool:
    return any(mark.accepts(target) for mark in marks(kind, sort).values())


def is_target(kinds: Iterable[Kind], target: Kind) -> bool:
    return any(refers(kind, target) for kind in kinds)


def _indexed(old: dict[str, set[str]], edits: Mapping[str, Record | None]) -> dict[str, set[str]]:
    """Who has referred to each id. Nothing is ever taken out, so an answer has to be checked."""
    added: dict[str, set[str]] = {}
    for record in filter(None, paced(edits.values())):
        for key in targets(record, Reference):
            added.setdefault(key, set()).add(record.id)
    return old | {key: ids.union(old.get(key, ())) for key, ids in added.items()}


_index: Derived[Any, dict[str, set[str]]] = Derived(lambda table: _indexed({}, table), _indexed)


def referring(table: Table[R], ids: Set[str], sort: type[Reference] = Reference) -> list[R]:
    """The records of one table that refer to any of `ids`."""
    if not (table and ids):
        return []
    kind = type(next(iter(table.values())))
    records: Collection[R] = table.values()
    if refers(kind, kind):
        # A chain would take a pass for each link. For other kinds, one pass costs far less than an index.
        index = _index(table)
        keys = {key for target in ids for key in index.get(target, ())}
        records = [table[key] for key in sorted(keys) if key in table]
    return list(compress(records, map(not_, map(ids.isdisjoint, map(reader(kind, sort), paced(records))))))


def referrers(tables: Tables, records: Collection[Record], sort: type[Reference]) -> Iterator[Record]:
    """The records that refer directly to any of `records`."""
    ids, kinds = {record.id for record in records}, set(map(type, records))
    for kind, table in tables.items():
        if any(refers(kind, target, sort) for target in kinds):
            yield from referring(table, ids, sort)


def dependents(tables: Tables, records: Collection[Record]) -> list[Record]:
    """All that hangs on any of `records`, at any depth."""
    seen = {record.id for record in records}
    found: list[Record] = []
    while records:
        records = [record for record in referrers(tables, records, HangsOn) if record.id not in seen]
        seen.update(record.id for record in records)
        found += records
    return found


def carried(tables: Tables, records: Collection[Record]) -> list[Record]:
    """All that hangs on nothing but `records`, at any depth: a lane needs both of its stars."""
    ids = {record.id for record in records}
    found: list[Record] = []
    while records:
        near = referrers(tables, records, HangsOn)
        records = [record for record in near if record.id not in ids and ids.issuperset(targets(record))]
        ids.update(record.id for record in records)
        found += sorted(records, key=attrgetter("id"))
    return found


def dangling(tables: Tables, kind: Kind, records: Collection[Record]) -> Iterator[tuple[Record, str, str]]:
    """Each of `records`, all of one kind, that hangs on nothing: with the id, and what that should be."""
    for name, mark in marks(kind, HangsOn).items():
        if mark.may_dangle or not records:
            continue
        target_of = attrgetter(name)
        lost = set(map(target_of, records)) - {None}
        for target, table in tables.items():
            if mark.accepts(target):
                lost = set(filterfalse(table.__contains__, lost))
        if lost:
            wanted = " or ".join(mark.targets).lower()
            yield from (
                (record, target_of(record), wanted) for record in records if target_of(record) in lost
            )


def retargeted(record: R, new_ids: Mapping[str, str]) -> R:
    """The record, following those of its targets that have new ids."""
    changes = {
        name: new_ids[key] for name in marks(type(record)) if (key := getattr(record, name)) in new_ids
    }
    return replace(record, **changes) if changes else record


def unlinked(record: R, gone: Container[str]) -> R:
    """The record, no longer pointing to any of `gone`."""
    names = [name for name in marks(type(record), PointsTo) if getattr(record, name) in gone]
    return replace(record, **dict.fromkeys(names)) if names else record
