"""Links in notes: `[[Regina]]`, or `[[Regina|the capital]]` to show other words.

A link holds a name, so that it can be typed in any file. Where the name alone would lead elsewhere, the
id follows it: `[[Highport#3fa2c1d07b9e]]`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, filterfalse
from typing import Any

from msgspec.structs import replace

from starnav.model.base import Record
from starnav.model.chart import Feature, Hazard, Lane, Sector, Star, Territory
from starnav.model.encounters import EncounterTable
from starnav.model.entries import Entry, ancestors, home_of, ids_under
from starnav.model.events import CalendarEvent
from starnav.model.folding import folded
from starnav.model.index import Index, index_by
from starnav.model.references import Tables
from starnav.model.ship import Ship
from starnav.model.table import Derived, Table
from starnav.progress import paced

LINK = re.compile(r"\[\[(?P<target>[^\[\]|\n]+)(?:\|(?P<words>[^\[\]\n]*))?\]\]")
_ENDS_LINK = re.compile(r"[\[\]|\n]")
# What a link can lead to. Between two of one name, the earlier kind wins.
LINKABLE = (Star, Territory, Hazard, Entry, Sector, Lane, Ship, CalendarEvent)
_FEW = 100  # edits


def writable(name: str) -> str:
    """A name without the characters that would end a link."""
    return _ENDS_LINK.sub(" ", name).strip()


def key_of(name: str) -> str:
    """A name, or a link's target, as the two are compared."""
    return folded(name if name.isalnum() else " ".join(writable(name).split()))


def split_target(target: str) -> tuple[str, str]:
    """The name, and the id or "". A name can hold a "#" of its own, so try the whole target first."""
    name, mark, pin = target.rpartition("#")
    return (name, pin.strip()) if mark else (target, "")


def _texts(record: Any) -> dict[str, str]:
    """The fields that can hold links."""
    if isinstance(record, EncounterTable):
        return {"lines": record.lines}
    return {"notes": record.notes, "gm_notes": record.gm_notes}


def targets_in(record: Any) -> tuple[str, ...]:
    # Most records have none, and a map can have 100,000 of them.
    if isinstance(record, Feature) and "[[" not in record.notes and "[[" not in record.gm_notes:
        return ()
    return tuple({link["target"]: None for text in _texts(record).values() for link in LINK.finditer(text)})


def _mentions_in(record: Any) -> tuple[str, ...]:
    targets = targets_in(record)
    pinned = (split_target(each)[0] for each in targets if "#" in each)
    return targets and tuple(dict.fromkeys(map(key_of, chain(targets, pinned))))


by_name = index_by(lambda feature: (key_of(feature.name),) if feature.name else ())
by_target = index_by(targets_in)  # as it is written
_by_mention = index_by(_mentions_in)  # each name that a link may mean


def noted(tables: Tables) -> Iterator[tuple[type[Record], Table[Any]]]:
    """The tables of the kinds that can hold links."""
    return (
        each for each in tables.items() if each[0] is EncounterTable or "notes" in each[0].__struct_fields__
    )


def _unmade(tables: Tables) -> list[tuple[Derived[Any, Index], Table[Any]]]:
    every = [*((by_name, tables[kind]) for kind in LINKABLE), *((_by_mention, t) for _, t in noted(tables))]
    return [(index, table) for index, table in every if index not in table.memo]


def unindexed(tables: Tables) -> int:
    """How many records `prepare` would have to read."""
    return sum(len(table) for _, table in _unmade(tables))


def prepare(tables: Tables, progress: Callable[[float], None]) -> None:
    """Make the indexes that the first page needs. On a large map that is worth a background job."""
    steps = _unmade(tables)
    for done, (index, table) in enumerate(steps):
        progress(done / len(steps))
        index(table)


def _linkable(tables: Tables, key: str) -> Feature | None:
    return next((tables[kind][key] for kind in LINKABLE if key in tables[kind]), None)


def is_hidden(tables: Tables, feature: Feature) -> bool:
    """Whether it is a secret, or an entry under one or under an unsurveyed star."""
    keys = ancestors(tables[Entry], feature) if isinstance(feature, Entry) else ()
    above = filter(None, (_linkable(tables, key) for key in keys))
    return feature.secret or any(each.secret or not getattr(each, "surveyed", True) for each in above)


def resolve(tables: Tables, target: str, source: str = "") -> Feature | None:
    """What a link in the notes of the record `source` leads to.

    Among namesakes, a secret comes last, so that a link leads players and the GM to the same place.
    Before that comes what is on the same page as the link.
    """
    key, entries = key_of(target), tables[Entry]
    named = [(tables[kind], ids) for kind in LINKABLE if (ids := by_name(tables[kind]).ids.get(key))]
    if not named:
        return _linkable(tables, split_target(target)[1])
    first: Feature = named[0][0][named[0][1][0]]
    if len(named) == len(named[0][1]) == 1:
        return first
    # Every star may have a "Highport", so the page is searched for the name, and not the name for the page.
    home = home_of(entries, source)
    page = sorted([home, *ids_under(entries, home)])
    near = [table[each] for table, _ in named for each in page if by_name(table).keys.get(each) == (key,)]
    anywhere = (table[each] for table, ids in named for each in ids)
    known = (each for each in chain(near, anywhere) if not is_hidden(tables, each))
    return next(chain(known, near), first)


def target_for(tables: Tables, feature: Feature, source: str = "") -> str:
    """What to write between the brackets, in the notes of `source`, for a link to a feature."""
    name = writable(feature.name)
    found = resolve(tables, name, source) if name else None
    return name if found and found.id == feature.id else f"{name}#{feature.id}"


def _mentioning(tables: Tables, names: Iterable[str]) -> list[Any]:
    keys = set(map(key_of, names))
    indexes = ((table, _by_mention(table).ids) for _, table in noted(tables))
    return [
        table[each]
        for table, ids in indexes
        for each in sorted({each for key in ids.keys() & keys for each in ids[key]})
    ]


def doubtful(tables: Tables) -> Iterator[Any]:
    """The records with a link that is nothing's name. It leads nowhere, unless by an id."""
    for _, table in noted(tables):
        mentions = _by_mention(table).ids
        unknown = list(mentions)
        for kind in LINKABLE:
            unknown = list(filterfalse(by_name(tables[kind]).ids.__contains__, paced(unknown)))
        yield from (table[key] for key in sorted({key for name in unknown for key in mentions[name]}))


def linking_to(tables: Tables, feature: Feature) -> list[Any]:
    """The other records whose notes link to a feature."""

    def links_here(record: Any) -> bool:
        found = (resolve(tables, target, record.id) for target in targets_in(record))
        return any(each and each.id == feature.id for each in found)

    return [
        each for each in _mentioning(tables, [feature.name]) if each.id != feature.id and links_here(each)
    ]


def names_disturbed(tables: Tables, edits: Mapping[str, Record | None]) -> set[str]:
    """The names in links whose meaning these edits may change. There are none for most edits."""
    # A few edits are quicker to look through than every note on a large map is to index.
    if len(edits) > _FEW and not any(_by_mention(table).ids for _, table in noted(tables)):
        return set()

    def standing(feature: Any) -> tuple[Any, ...]:
        return feature.name, feature.secret, getattr(feature, "of", None)

    names: set[str] = set()
    for key, after in paced(edits.items()):
        if isinstance(after, LINKABLE):
            before = tables[type(after)].get(key) or _linkable(tables, key)
            if not before:
                names |= {after.name} - {""}
                continue
            if standing(before) != standing(after):
                names |= {after.name, before.name}
            surveyed = [getattr(each, "surveyed", True) for each in (before, after)]
            if standing(before)[1:] != standing(after)[1:] or surveyed[0] != surveyed[1]:
                names |= _names_under(tables[Entry], key)
    return names if names and _mentioning(tables, names) else set()


def _names_under(entries: Table[Entry], parent: str) -> set[str]:
    return {entries[key].name for key in ids_under(entries, parent)}


def relinked(before: Tables, after: Tables, names: Iterable[str]) -> Iterator[Record]:
    """Records of `after`, rewritten so that their links to any of `names` lead where they led `before`."""
    keys = set(map(key_of, names))
    for record in _mentioning(after, names):
        old = before[type(record)].get(record.id)
        kept = targets_in(old) if old else ()

        def respelt(link: re.Match[str], source: str = record.id, kept: tuple[str, ...] = kept) -> str:
            target = link["target"]
            if target not in kept or keys.isdisjoint(map(key_of, (target, split_target(target)[0]))):
                return link[0]
            meant = resolve(before, target, source)
            feature = meant and _linkable(after, meant.id)
            if not feature or key_of(wanted := target_for(after, feature, source)) == key_of(target):
                return link[0]
            return f"[[{wanted}{link[0][2 + len(target) :]}"

        notes = {name: LINK.sub(respelt, text) for name, text in _texts(record).items()}
        if (rewritten := replace(record, **notes)) != record:
            yield rewritten
