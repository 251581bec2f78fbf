"""Everything on a map as sorted, searchable rows, which follow an edit at the cost of the edit."""

import heapq
from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any, cast, get_args

from starnav.model.base import MAX_COORDINATE
from starnav.model.campaign import TABLES, Campaign
from starnav.model.change import Change
from starnav.model.chart import BODY_NAMES, HAZARD_NAMES, Feature, Hazard, Lane, Place, Sector, Spectral, Star
from starnav.model.editing.copies import middle, with_ancestors
from starnav.model.editing.features import NOUNS
from starnav.model.editing.sectors import bounds
from starnav.model.entries import Entry, category_text, home_of, ids_under
from starnav.model.finding.query import Match, matching
from starnav.model.finding.results import noted
from starnav.model.folding import folded
from starnav.model.lookup import also_called, by_entry, folded_names, stars_in_hex
from starnav.model.places import address, title
from starnav.model.references import HangsOn, dependents, marks
from starnav.progress import Progress, paced, unwatched

COLUMNS = ("Name", "Kind", "Where")
NAME, KIND, WHERE = range(3)
_RANKS = {kind: str(rank) for rank, kind in enumerate(NOUNS)}
_BATCH = 10_000

# Its place in the order, the text that a search looks through, the rank of its kind, and its id.
Row = tuple[str, str, str, str]


def kind_text(feature: Feature) -> str:
    if isinstance(feature, Star) and feature.body not in (*get_args(Spectral), "unknown"):
        return BODY_NAMES[feature.body]
    return category_text(feature) if isinstance(feature, Entry) else NOUNS[type(feature)][0].capitalize()


def position(campaign: Campaign, feature: Feature) -> Place | Star:
    """Where to look for a feature."""
    if isinstance(feature, Entry):
        feature = cast("Feature", campaign.get(home_of(campaign.entries, feature.id)))
    if isinstance(feature, Star):
        return feature
    if isinstance(feature, Sector):
        left, bottom, right, top = bounds(feature)
        return Place(x=(left + right) / 2, y=(bottom + top) / 2)
    x, y = middle(with_ancestors(campaign, [feature.id]) if marks(type(feature), HangsOn) else [feature])
    return Place(x=x, y=y)


def _has_address(kind: type[Feature]) -> bool:
    return kind is Entry or (kind is not Sector and not marks(kind, HangsOn))


def cell(campaign: Campaign, feature: Feature, column: int) -> str:
    if column == WHERE:
        return address(campaign, position(campaign, feature)) if _has_address(type(feature)) else ""
    return title(campaign, feature) if column == NAME else kind_text(feature)


def _about(feature: Any) -> tuple[str, str, str]:
    """Apart from its name: what a search looks through, the rank of its kind, and its order by kind."""
    what, rank = kind_text(feature), _RANKS[type(feature)]
    words = [what, feature.notes, feature.gm_notes, "secret" if feature.secret else ""]
    if isinstance(feature, Hazard):
        words.append(HAZARD_NAMES[feature.preset])
    if isinstance(feature, Star):
        words += [feature.faction, feature.zone, *feature.tags, *feature.gm_tags]
    if isinstance(feature, Entry):
        words += [text for fact in feature.facts for text in fact]
    order = rank if what == "Star" else rank + what  # plain stars come before the other bodies
    return folded("\n".join(words)), rank, f"{order}\0"


_SHARED = "notes", "gm_notes", "secret"
# All that `_about` reads of the two kinds that come in numbers. Most of them are alike in it.
_LIKENESS: dict[type, Callable[[Any], object]] = {
    Star: attrgetter(*_SHARED, "body", "faction", "zone", "tags", "gm_tags"),
    Lane: attrgetter(*_SHARED),
}


def _row_maker(campaign: Campaign, column: int) -> Callable[[Any], Row]:
    known: dict[object, tuple[str, str, str]] = {}

    def row(feature: Any) -> Row:
        kind, key = type(feature), feature.id
        if kind in _LIKENESS:
            like = _LIKENESS[kind](feature)
            about, rank, first = known.get(like) or known.setdefault(like, _about(feature))
        else:
            about, rank, first = _about(feature)
        name = folded(feature.name or title(campaign, feature))
        if column == NAME:
            first = ""
        elif column == WHERE and not _has_address(kind):
            first = "~"
        elif column == WHERE:
            at = position(campaign, feature)
            first = f"{MAX_COORDINATE + at.x:011.2f}{MAX_COORDINATE - at.y:011.2f}"
        return f"{first}{name}\0{key}", f"{name}\n{about}", rank, key

    return row


class Listing:
    """`rows` are in the order of one column; `found` are those that match the search."""

    def __init__(self, campaign: Campaign, column: int = KIND, progress: Progress = unwatched) -> None:
        self.campaign, self.column = campaign, column
        tables = [getattr(campaign, TABLES[kind]) for kind in NOUNS]
        total = sum(map(len, tables))
        rows = map(_row_maker(campaign, column), (each for table in tables for each in paced(table.values())))
        batches: list[list[Row]] = []
        # Sorted in batches and then merged, since one long sort would keep the window's thread waiting.
        while batch := sorted(islice(rows, _BATCH), key=itemgetter(0)):
            progress(len(batches) * _BATCH / total)
            batches.append(batch)
        # Each text and id is copied, so that they lie in memory in this order: a search is then far faster.
        self.rows = [
            (order, text[:1] + text[1:], rank, key[:1] + key[1:])
            for order, text, rank, key in paced(heapq.merge(*batches))
        ]
        while batches:
            batches.pop()  # to free them all at once would keep the window waiting, too
        self.found = self.rows.copy()
        self._words: list[str] = []
        self._rank = ""
        self._match = Match(campaign)
        self._entries: dict[str, Entry] = {}
        self._noted: set[str] = set()
        self._aliased: set[str] = set()

    def find(self, text: str, kind: type[Feature] | None = None) -> None:
        """Keep the rows that hold every word of the text, and the stars that it describes."""
        text, rank = folded(text), _RANKS[kind] if kind else ""
        self._words, self._rank = text.split(), rank
        self._read_words()
        self.found = self._matching(self.rows)
        if kind in (None, Star):
            for row in map(_row_maker(self.campaign, self.column), stars_in_hex(self.campaign, text)):
                if self._index(row) is None:
                    insort(self.found, row)

    def searched(self, text: str, kind: type[Feature] | None = None) -> "Listing":
        """A successor with the same `rows`, so that this one can be read until the search has ended."""
        successor = copy(self)
        successor.find(text, kind)
        return successor

    def clear(self) -> None:
        """A little at a time, since to free a large map's rows at once would hold up the window."""
        for rows in (self.found, self.rows):
            for _ in paced(range(len(rows))):
                rows.pop()

    def _read_words(self) -> None:
        campaign, text = self.campaign, " ".join(self._words)
        self._match, self._entries = matching(campaign, text), by_entry(campaign, text, whole=False)
        self._noted = noted(campaign, text)
        self._aliased = {star.id for star in also_called(campaign, text, whole=False)}
        # A subsector is often called after a star, which must not be lost among its neighbours.
        only_areas = self._match.terms and all(term.areas for term in self._match.terms)
        if only_areas and any(text in name for name in folded_names(campaign.stars).values()):
            self._match = Match(campaign)

    @property
    def has_reasons(self) -> bool:
        return bool(self._match.stars or self._entries or self._noted or self._aliased)

    def why(self, feature: Feature) -> str:
        """Why a star was found, unless that was for its name."""
        if isinstance(feature, Star) and feature.id in self._match.stars:
            return self._match.why(feature)
        if isinstance(feature, Star) and feature.id in self._aliased:
            return f"Also {dict(feature.facts).get('Also', '')}"
        if feature.id in self._entries:
            return self._entries[feature.id].name
        return "In its notes" if feature.id in self._noted else ""

    def _holds_words(self, row: Row) -> bool:
        """Where they have a meaning, a star's own text is not enough: "refined" is not "unrefined"."""
        if self._match.terms and row[2] == _RANKS[Star]:
            return " ".join(self._words) in row[1].partition("\n")[0]
        return all(word in row[1] for word in self._words)

    def _matching(self, rows: list[Row]) -> list[Row]:
        found = rows
        if self.has_reasons or self._match.terms:
            keys = self._match.stars.union(self._entries, self._noted, self._aliased)
            longest, is_all = max(self._words, key=len), len(self._words) == 1 and not self._match.terms
            found = [
                row
                for row in paced(rows)
                if row[3] in keys or (longest in row[1] and (is_all or self._holds_words(row)))
            ]
        else:
            for word in self._words:
                found = [row for row in paced(found) if word in row[1]]
        if rank := self._rank:
            found = [row for row in paced(found) if row[2] == rank]
        return rows.copy() if found is rows else found

    def _index(self, row: Row) -> int | None:
        index = bisect_left(self.found, row)
        return index if self.found[index : index + 1] == [row] else None

    def index(self, feature: Any) -> int | None:
        return self._index(_row_maker(self.campaign, self.column)(feature))

    def _affected(self, campaign: Campaign, change: Change) -> Iterator[str]:
        yield from (delta.id for delta in change.deltas)
        # An entry is where its star or region is.
        yield from (key for delta in change.deltas for key in ids_under(campaign.entries, delta.id))
        # A nameless record is called after those that it hangs on.
        renamed = [
            old
            for delta in change.deltas
            if isinstance(old := self.campaign.get(delta.id), Feature)
            and not (
                isinstance(new := campaign.get(delta.id), Feature)
                and title(self.campaign, old) == title(campaign, new)
            )
        ]
        yield from (record.id for record in dependents(self.campaign.tables(), renamed))

    def follow(self, campaign: Campaign, change: Change) -> bool:
        """Take in a small change, after which `campaign` is the map to list. True if any row differs."""
        old_row, new_row = _row_maker(self.campaign, self.column), _row_maker(campaign, self.column)
        differs, affected, before = False, set(self._affected(campaign, change)), self.campaign
        self.campaign = campaign
        self._read_words()
        for key in affected:
            old, new = before.get(key), campaign.get(key)
            was = old_row(old) if type(old) in NOUNS else None
            now = new_row(new) if type(new) in NOUNS else None
            if was == now:
                continue
            differs, index = True, self._index(was) if was else None
            if was:
                del self.rows[bisect_left(self.rows, was)]
            if index is not None:
                del self.found[index]
            if now:
                insort(self.rows, now)
                # A row stays while it is being edited, even once it no longer matches.
                if (index is not None and type(old) is type(new)) or self._matching([now]):
                    insort(self.found, now)
        return differs
