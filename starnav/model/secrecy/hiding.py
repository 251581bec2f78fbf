"""The crew's copy of each table: without the secrets, and without all that hangs on one."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from starnav.model import references
from starnav.model.base import Record
from starnav.model.chart import Feature, Star
from starnav.model.references import HangsOn, Kind, PointsTo, Tables
from starnav.model.secrecy.marks import public
from starnav.model.secrecy.sieve import Ids, Sieve, patched
from starnav.model.secrecy.unsurveyed import from_afar
from starnav.model.table import Derived, Table
from starnav.progress import paced


def _known(record: Record | None) -> Any:
    if record is None or (isinstance(record, Feature) and record.secret):
        return None
    if isinstance(record, Star) and not record.surveyed:
        return from_afar(record)
    if isinstance(record, Star) and record.watch_secret:
        record = replace(record, watch_ly=None)
    return public(record)


def _patch_secrets(ids: Ids, edits: Mapping[str, Record | None]) -> Ids:
    return ids.difference(edits).union(
        key for key, each in paced(edits.items()) if getattr(each, "secret", False)
    )


secret_ids: Derived[Any, Ids] = Derived(lambda table: _patch_secrets(Ids(), table), _patch_secrets)
_known_table: Derived[Any, Table[Any]] = Derived(
    lambda table: Table({key: known for key, record in paced(table.items()) if (known := _known(record))}),
    lambda view, edits: patched(view, ((key, _known(record)) for key, record in edits.items())),
)


@cache
def _sieve(kind: Kind) -> Sieve[Any]:
    hangs_on, points = references.reader(kind, HangsOn), references.marks(kind, PointsTo)

    def seen(record: Record, hidden: Ids) -> Record | None:
        if not hidden.isdisjoint(hangs_on(record)):
            return None
        return _known(references.unlinked(record, hidden) if points else record)

    return Sieve(seen, references.referring)


def _hidden(tables: Tables, shown: Collection[Kind]) -> dict[Kind, Ids]:
    """The ids that the crew does not know, of each kind that a shown kind refers to."""
    hidden = {
        kind: secret_ids(table) if kind in shown else Ids(table)
        for kind, table in tables.items()
        if references.is_target(shown, kind)
    }
    # Secrecy passes on only through kinds that both hang on something and are referred to.
    links = {kind: tables[kind] for kind in hidden if references.marks(kind, HangsOn)}
    if links:
        secrets = [tables[kind][key] for kind, ids in hidden.items() for key in ids]
        below = references.dependents(links, secrets)
        for kind in links:
            hidden[kind] = hidden[kind].union(record.id for record in below if type(record) is kind)
    return hidden


def known_stars(stars: Table[Star]) -> Table[Star]:
    """A star hangs on nothing, so these need no other table."""
    return _known_table(stars)


def known_tables(tables: Tables, shown: Collection[Kind]) -> dict[Kind, Table[Any]]:
    """The crew's copy of the tables of the `shown` kinds. A record of any other kind counts as a secret."""
    hidden = _hidden(tables, shown)
    known = {}
    for kind in shown:
        if unknown := [ids for target, ids in hidden.items() if references.refers(kind, target)]:
            first, *others = unknown
            known[kind] = _sieve(kind)(tables[kind], first.union(*others) if others else first)
        else:
            known[kind] = _known_table(tables[kind])
    return known
