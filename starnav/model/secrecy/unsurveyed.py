"""Of a star that is not surveyed, the crew has the name, place and kind, and nothing else."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from starnav.model.chart import Star
from starnav.model.entries import Entry, home_of, ids_under
from starnav.model.secrecy.sieve import Ids, patched
from starnav.model.table import Derived, Table
from starnav.progress import paced

# A new field is hidden unless it is added here, and to `from_afar`.
SEEN_FROM_AFAR = frozenset({"id", "name", "x", "y", "z", "body", "surveyed"})


def from_afar(star: Star) -> Star:
    return Star(id=star.id, name=star.name, x=star.x, y=star.y, z=star.z, body=star.body, surveyed=False)


def _patch_ids(ids: Ids, edits: Mapping[str, Star | None]) -> Ids:
    flipped = [key for key, star in paced(edits.items()) if (key in ids) != bool(star and not star.surveyed)]
    return ids.symmetric_difference(flipped) if flipped else ids


# The very same set, until a star joins it or leaves it.
unsurveyed_ids: Derived[Star, Ids] = Derived(lambda stars: _patch_ids(Ids(), stars), _patch_ids)


class _Answer(NamedTuple):
    unsurveyed: Ids
    known: Table[Entry] | None  # None: nothing has been left out yet
    edited: Ids  # the entries that have changed since


_last: Derived[Entry, list[_Answer]] = Derived(
    lambda entries: [_Answer(Ids(), None, Ids())],
    lambda last, edits: [answer._replace(edited=answer.edited.union(edits)) for answer in last],
)


def _reviewed(
    entries: Table[Entry], tops: Iterable[str], unsurveyed: Ids
) -> Iterator[tuple[str, Entry | None]]:
    """The crew's copy of each entry at or under any of `tops`."""
    for top in tops:
        hidden = home_of(entries, top) in unsurveyed
        for key in (top, *ids_under(entries, top)):
            yield key, None if hidden else entries.get(key)


def known_entries(entries: Table[Entry], stars: Table[Star]) -> Table[Entry]:
    """Without those of unsurveyed stars. Each answer is an edit of the last, as a `Sieve`'s is."""
    if not entries or not (unsurveyed := unsurveyed_ids(stars)):
        return entries
    last = _last(entries)
    before, known, edited = last[0]
    tops = edited if before is unsurveyed else edited | (before ^ unsurveyed)
    known = patched(entries if known is None else known, _reviewed(entries, tops, unsurveyed))
    if known is not entries:
        known.memo.pop(_last, None)  # or each answer would keep the one before it alive
    last[0] = _Answer(unsurveyed, None if known is entries else known, Ids())
    return known
