"""What there is to find at a place: worlds, ports, people, rumours."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

from msgspec import Meta

from starnav.errors import StarnavError
from starnav.model.base import GmOnly, Id, Public
from starnav.model.chart import Feature
from starnav.model.folding import folded
from starnav.model.index import index_by
from starnav.model.references import HangsOn
from starnav.model.table import Table

# Those that are offered, in the order in which a page lists them. The GM's own follow.
CATEGORIES = ("planet", "moon", "belt", "station", "port", "place", "person", "rumour", "hook")
MAX_DEPTH = 20  # entries within entries
MAX_PICTURE_BYTES = 10_000_000


class Entry(Feature, frozen=True, kw_only=True):
    """A part of the page of a star, a region or another entry. It is hidden and deleted along with that."""

    of: Public[Annotated[Id, HangsOn("Star", "Region", "Entry")]]
    category: Public[str] = ""
    facts: Public[tuple[tuple[str, str], ...]] = ()  # (heading, value) pairs
    # A PNG, JPEG, GIF or WebP file.
    picture: Public[Annotated[bytes, Meta(max_length=MAX_PICTURE_BYTES)]] = b""
    # A digest of it as the generator made it, by which a reroll tells that the GM has not touched it.
    rolled: GmOnly[str] = ""


def category_text(entry: Entry) -> str:
    """ "Planet". A nameless entry is called this too."""
    return entry.category[:1].upper() + entry.category[1:] or "Entry"


_by_parent = index_by(lambda entry: (entry.of,))


def _rank(entry: Entry) -> tuple[object, ...]:
    category = folded(entry.category)
    usual = CATEGORIES.index(category) if category in CATEGORIES else len(CATEGORIES)
    name = re.sub(r"\d+", lambda number: number[0].zfill(12), folded(entry.name))  # 2 comes before 10
    return usual, category, name, entry.notes, entry.id


def entries_of(entries: Table[Entry], parent: str) -> list[Entry]:
    """Those directly under a star, region or entry, in the order in which they are shown."""
    children = _by_parent(entries).ids

    def lacks_port(entry: Entry) -> bool:
        """The world with the port is the main one, and comes first."""
        return all(entries[key].category != "port" for key in children.get(entry.id, ()))

    found = (entries[key] for key in children.get(parent, ()))
    return sorted(found, key=lambda entry: (lacks_port(entry), _rank(entry)))


def ids_under(entries: Table[Entry], parent: str) -> list[str]:
    """Of all the entries under a star, region or entry, at any depth."""
    children = _by_parent(entries).ids
    found = list(children.get(parent, ()))
    for key in found:  # it grows as it is read
        found += children.get(key, ()) if key != parent else ()
    return found


def ancestors(entries: Mapping[str, Entry], entry: Entry) -> Iterator[str]:
    """The ids of all that it is under, nearest first. The last is a star's or a region's."""
    above = entry
    for _ in range(MAX_DEPTH):
        yield above.of
        if above.of not in entries:
            return
        above = entries[above.of]
    raise StarnavError(
        f"The entry “{entry.name or entry.id}” is under itself, or more than {MAX_DEPTH} levels deep."
    )


def home_of(entries: Mapping[str, Entry], key: str) -> str:
    """The id of the star or region whose page holds an entry. Any other id is its own home."""
    return list(ancestors(entries, entries[key]))[-1] if key in entries else key


def by_depth(entries: Table[Entry]) -> list[list[Entry]]:
    """Those directly under a star or a region, then those under these, and so on."""
    levels: dict[int, list[Entry]] = {}
    for entry in entries.values():
        levels.setdefault(len(list(ancestors(entries, entry))), []).append(entry)
    return [levels[depth] for depth in sorted(levels)]


def on_map(entries: Mapping[str, Entry], ids: frozenset[str]) -> frozenset[str]:
    """The ids, with the star or region of each entry among them, since an entry is not drawn."""
    chosen = ids.intersection(entries) if len(entries) < len(ids) else entries.keys() & ids
    return ids.union(home_of(entries, key) for key in chosen) if chosen else ids


def check_nesting(entries: Table[Entry], among: Iterable[Entry]) -> None:
    """Refuse circles, and chains too deep to show, that pass through any of `among`."""
    waiting, seen = [entry.id for entry in among], set[str]()
    everything = len(waiting) == len(entries)
    while waiting:
        if (key := waiting.pop()) not in seen:
            seen.add(key)
            if entries[key].of in entries:
                home_of(entries, key)
            waiting += () if everything else _by_parent(entries).ids.get(key, ())
