"""One search over names, hexes, entries, traits and notes."""

import heapq
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from starnav.model.campaign import Campaign
from starnav.model.chart import Star
from starnav.model.entries import home_of
from starnav.model.finding.areas import Area, areas_named
from starnav.model.finding.index import Indexes, words_of
from starnav.model.finding.query import matching
from starnav.model.folding import folded
from starnav.model.hexes import hex_at
from starnav.model.lookup import by_entry, folded_names, hexes_named, other_names, search
from starnav.model.table import Derived
from starnav.progress import paced


class Hit(NamedTuple):
    star: Star
    why: str  # empty where it is the star's own name or hex


class Found(NamedTuple):
    hits: list[Hit]  # the best first
    total: int  # with those past the limit
    areas: list[Area]  # the sectors and subsectors of that name


def _patch_notes(old: dict[str, str], edits: Mapping[str, Any]) -> dict[str, str]:
    notes = old.copy()
    for key, record in paced(edits.items()):
        if record and (record.notes or record.gm_notes):
            notes[key] = folded(f"{record.notes}\n{record.gm_notes}")
        else:
            notes.pop(key, None)
    return notes


_notes: Derived[Any, dict[str, str]] = Derived(lambda table: _patch_notes({}, table), _patch_notes)


def noted(campaign: Campaign, wanted: str) -> set[str]:
    """The stars with this folded text in their notes, or in those of their entries."""
    tables = (campaign.stars, campaign.entries) if len(wanted) > 2 else ()
    keys = (key for table in tables for key, notes in _notes(table).items() if wanted in notes)
    return {home for key in keys if (home := home_of(campaign.entries, key)) in campaign.stars}


def find(campaign: Campaign, text: str, limit: int | None = 20) -> Found:
    """The stars that some words name or describe. For the players, give it `player_view(campaign)`."""
    wanted, names = folded(text), folded_names(campaign.stars)
    if not wanted:
        return Found([], 0, [])
    most = len(names) if limit is None else limit
    named = search(campaign, text, most)
    entries, match = by_entry(campaign, text, whole=False), matching(campaign, text)
    in_notes = noted(campaign, wanted)
    cells = set(hexes_named(campaign, wanted))

    def first(keys: Any) -> list[Star]:
        chosen = heapq.nsmallest(most, keys, lambda k: (not names[k], names[k], k))
        return [campaign.stars[key] for key in chosen]

    def ranked() -> Iterator[Hit]:
        """A name that only holds the letters, as "Dagger" does "Ag", comes after what they mean."""
        for star in named:
            if hex_at(star.x, star.y) in cells or f" {wanted}" in f" {names[star.id]}":
                yield Hit(star, "")
            elif wanted not in names[star.id]:
                yield Hit(star, f"also {dict(star.facts).get('Also', '')}")
        yield from (Hit(star, entries[star.id].name) for star in first(entries))
        yield from (Hit(star, match.why(star)) for star in first(match.stars))
        yield from (Hit(star, "") for star in named)
        yield from (Hit(star, "in its notes") for star in first(in_notes))

    hits: dict[str, Hit] = {}
    for hit in ranked():
        if len(hits) >= most:
            break
        hits.setdefault(hit.star.id, hit)
    lettered = [key for key, name in names.items() if wanted in name] if len(named) == most else []
    total = len(match.stars.union(entries, in_notes, lettered, (star.id for star in named)))
    return Found(list(hits.values()), total, areas_named(campaign, words_of(text), whole=False))


def prepare(campaign: Campaign) -> None:
    """Do the work that the first search of a map would."""
    for table in (campaign.stars, campaign.entries):
        folded_names(table)
        _notes(table)
    other_names(campaign.stars)
    Indexes(campaign)
    areas_named(campaign, [])
