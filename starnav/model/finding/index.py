"""The stars, or entries, that have each trait, and the traits that go by each word."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from starnav.model.campaign import Campaign
from starnav.model.entries import home_of
from starnav.model.finding.traits import Trait, traits_of
from starnav.model.folding import folded
from starnav.model.table import Derived
from starnav.progress import paced

_PUNCTUATION = re.compile(r"[\s;:()\[\]{}\"“”]+|,(?!\d)")


def words_of(text: str) -> list[str]:
    """As they are compared. A hyphen parts nothing, or "agricultural" would find "non-agricultural"."""
    text = folded(text)
    return [text] if text.replace("-", "").isalnum() else _PUNCTUATION.sub(" ", text).split()


@dataclass(frozen=True, eq=False)
class Index:
    records: dict[str, Any] = field(default_factory=dict)  # with the traits that they are listed under
    ids: dict[Trait, list[str]] = field(default_factory=dict)  # empty once the last has lost a trait
    named: dict[str, list[Trait]] = field(default_factory=dict)  # by the words of a value or a code
    headed: dict[str, list[Trait]] = field(default_factory=dict)
    # The keys of `named` as " key \n". One search of this is far quicker than one of each key.
    text: str = ""

    def holding(self, letters: str) -> Iterator[Trait]:
        """The traits whose words, with a space at either end, hold these letters."""
        at = self.text.find(letters)
        while at >= 0:
            start, end = self.text.rfind("\n", 0, at) + 1, self.text.index("\n", at)
            yield from self.named[self.text[start + 1 : end - 1]]
            at = self.text.find(letters, end)


def _extended(old: dict[Any, list[Any]], more: Mapping[Any, list[Any]]) -> dict[Any, list[Any]]:
    return old | {key: old[key] + items if key in old else items for key, items in more.items()}


def _patch(old: Index, edits: Mapping[str, Any]) -> Index:
    """An edit that changes no trait leaves the very same index."""
    gained: dict[Trait, list[str]] = defaultdict(list)
    lost: dict[Trait, set[str]] = defaultdict(set)
    for key, record in paced(edits.items()):
        now: Iterable[Trait] = traits_of(record) if record else ()
        if before := old.records.get(key):
            had = traits_of(before)
            for trait in set(had).difference(now):
                lost[trait].add(key)
            now = [trait for trait in now if trait not in had]
        for trait in now:
            gained[trait].append(key)
    if not gained and not lost:
        return old

    named: dict[str, list[Trait]] = defaultdict(list)
    headed: dict[str, list[Trait]] = defaultdict(list)
    for trait in paced(gained):
        if trait not in old.ids:
            headed[trait.heading].append(trait)
            for name in filter(None, trait[1:]):
                named[" ".join(words_of(name))].append(trait)
    kept = {trait: [key for key in old.ids[trait] if key not in gone] for trait, gone in lost.items()}
    return Index(
        {**old.records, **edits},
        _extended(old.ids | kept, gained),
        _extended(old.named, named),
        _extended(old.headed, headed),
        old.text + "".join(f" {name} \n" for name in named if name not in old.named),
    )


_index: Derived[Any, Index] = Derived(lambda table: _patch(Index(), table), _patch)


class Indexes:
    """Those of a campaign's stars and entries, as one. What is said of an entry is said of its star."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.of_stars, self.of_entries = _index(campaign.stars), _index(campaign.entries)
        self._both = self.of_stars, self.of_entries

    @staticmethod
    def are_ready(campaign: Campaign) -> bool:
        """Whether they can be had without going through every record."""
        return all(_index in table.memo or not table for table in (campaign.stars, campaign.entries))

    def _in_use(self, traits: Iterable[Trait]) -> set[Trait]:
        of_stars, of_entries = self.of_stars.ids, self.of_entries.ids
        return {trait for trait in traits if of_stars.get(trait) or of_entries.get(trait)}

    @property
    def headings(self) -> set[str]:
        return {
            heading
            for index in self._both
            for heading, traits in index.headed.items()
            if any(map(index.ids.__getitem__, traits))
        }

    def under(self, heading: str, fits: Callable[[str], object] = lambda value: True) -> set[Trait]:
        traits = (trait for index in self._both for trait in index.headed.get(heading, ()))
        return self._in_use(trait for trait in traits if fits(trait.value))

    def named(self, words: str) -> set[Trait]:
        return self._in_use(trait for index in self._both for trait in index.named.get(words, ()))

    def holding(self, letters: str) -> set[Trait]:
        return self._in_use(trait for index in self._both for trait in index.holding(letters))

    def stars_with(self, traits: Iterable[Trait]) -> set[str]:
        stars, entries = set[str](), set[str]()
        for trait in traits:
            stars.update(self.of_stars.ids.get(trait, ()))
            entries.update(self.of_entries.ids.get(trait, ()))
        homes = (home_of(self.campaign.entries, key) for key in entries)
        stars.update(filter(self.campaign.stars.__contains__, homes))
        return stars
