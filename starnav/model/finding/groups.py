"""Sorting the stars into a few groups, to colour the map by."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping
from itertools import groupby
from threading import Lock
from types import MappingProxyType
from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.model.campaign import Campaign
from starnav.model.finding.index import Indexes, words_of
from starnav.model.finding.query import headings_named, matching
from starnav.model.finding.traits import Trait
from starnav.model.folding import folded
from starnav.progress import paced

MAX_GROUPS = 10  # more colours cannot be told apart
MAX_STEPS = 7  # of a scale
OTHERS = "Others"
_REMEMBERED = 4


class Groups(NamedTuple):
    title: str = ""
    labels: tuple[str, ...] = ()
    # Of each star that is in any: bit n is set if it is in the group labels[n].
    members: Mapping[str, int] = MappingProxyType({})
    is_scale: bool = False  # the labels run from least to most
    has_others: bool = False  # the last label is for all the rarer values
    commonest_first: tuple[int, ...] = ()  # the numbers of the labels, in the order in which to draw them


Group = tuple[str, set[str]]


def _grouped(title: str, groups: list[Group], *, is_scale: bool = False, has_others: bool = False) -> Groups:
    members: dict[str, int] = {}
    for bit, (_, stars) in enumerate(groups):
        for key in paced(stars):
            members[key] = members.get(key, 0) | 1 << bit
    sizes = [len(stars) for _, stars in groups]
    order = sorted(range(len(groups)), key=lambda n: (not (has_others and n == len(groups) - 1), -sizes[n]))
    return Groups(title, tuple(label for label, _ in groups), members, is_scale, has_others, tuple(order))


def _count(indexes: Indexes, trait: Trait) -> int:
    return len(indexes.of_stars.ids.get(trait, ())) + len(indexes.of_entries.ids.get(trait, ()))


def _steps(indexes: Indexes, numbers: dict[Trait, float]) -> Iterator[Group]:
    """Runs of values. Few values are shared out evenly; many, so that each run has as many stars."""
    ordered = sorted(numbers, key=lambda trait: (numbers[trait], trait))
    values = [list(same) for _, same in groupby(ordered, numbers.__getitem__)]
    weights = [sum(_count(indexes, t) for t in same) if len(values) > 36 else 1 for same in values]
    total, so_far, runs = sum(weights), 0, dict[int, list[Trait]]()
    for same, weight in zip(values, weights, strict=True):
        runs.setdefault(so_far * MAX_STEPS // total, []).extend(same)
        so_far += weight
    for run in runs.values():
        ends = dict.fromkeys(f"{numbers[trait]:,.10g}".replace("-", "−") for trait in (run[0], run[-1]))
        yield f"{run[0].heading} {' to '.join(ends)}", indexes.stars_with(run)


def _by_heading(indexes: Indexes, heading: str) -> Groups:
    traits = indexes.under(heading)
    numbers = {trait: n for trait in traits if (n := trait.number) is not None and not trait.value.isalpha()}
    if len(numbers) > 0.9 * len(traits) and not any(trait.value[0].isalpha() for trait in numbers):
        groups = [group for group in _steps(indexes, numbers) if group[1]]
        return _grouped(heading, groups, is_scale=True)
    alike: dict[str, list[Trait]] = {}
    for trait in sorted(traits):
        alike.setdefault(folded(trait.value), []).append(trait)
    ranked = sorted(alike.values(), key=lambda same: -sum(_count(indexes, trait) for trait in same))
    kept = len(ranked) if len(ranked) <= MAX_GROUPS else MAX_GROUPS - 1
    groups = [(same[0].text, indexes.stars_with(same)) for same in sorted(ranked[:kept])]
    others = indexes.stars_with(trait for same in ranked[kept:] for trait in same)
    groups = [group for group in (*groups, (OTHERS, others)) if group[1]]
    return _grouped(heading, groups, has_others=bool(others))


def _by_words(campaign: Campaign, text: str) -> Groups:
    """What finds no star gets no colour and no label, since to players it may be a secret's name."""
    whole = matching(campaign, text, in_areas=False)
    is_one = len(whole.terms) == 1  # as in "Third Imperium, Domain of Deneb"
    parts = text.split(",")[:MAX_GROUPS]
    matches = [whole] if is_one else [matching(campaign, part, in_areas=False) for part in parts]
    groups = list({match.text: set(match.stars) for match in matches if match.stars}.items())
    return _grouped("", groups)


_recent: OrderedDict[tuple[object, ...], tuple[object, Groups]] = OrderedDict()
_lock = Lock()


def _key(indexes: Indexes, text: str) -> tuple[object, ...]:
    # An entry can move to another star, and a new star with no traits is still "not" something.
    entries = indexes.campaign.entries if indexes.of_entries.ids else None
    return text, indexes.of_stars, id(entries), len(indexes.campaign.stars)


def are_grouped(campaign: Campaign, text: str) -> bool:
    """Whether `groups_by` can answer without going through every star."""
    return not text.strip() or (Indexes.are_ready(campaign) and _key(Indexes(campaign), text) in _recent)


def groups_by(campaign: Campaign, text: str) -> Groups:
    """By a heading, such as "starport", or by searches with commas between them, a group for each.

    It is the very same value until an edit changes some trait.
    """
    if not text.strip():
        return Groups()
    indexes = Indexes(campaign)
    key = _key(indexes, text)
    with _lock:
        if key in _recent:
            _recent.move_to_end(key)
            return _recent[key][1]
    words = " ".join(words_of(text))
    headings = headings_named(indexes, words)
    is_exact = any(folded(heading) == words for heading in headings)
    by_heading = headings and (is_exact or not indexes.named(words))
    groups = _by_heading(indexes, headings[0]) if by_heading else _by_words(campaign, text)
    with _lock:
        _recent[key] = campaign.entries, groups  # holding the table keeps its id from being reused
        if len(_recent) > _REMEMBERED:
            _recent.popitem(last=False)
    return groups


def headings_to_colour_by(campaign: Campaign) -> list[str]:
    """Not those, such as the UWP, in which almost every star differs."""
    indexes = Indexes(campaign)

    def is_telling(heading: str) -> bool:
        traits = indexes.of_stars.headed.get(heading) or indexes.of_entries.headed[heading]
        return (
            len(traits) <= 60 or heading in ("Faction", "Allegiance", "Tag") or traits[0].number is not None
        )

    return sorted(filter(is_telling, indexes.headings), key=folded)


def check_colouring(campaign: Campaign, text: str) -> None:
    """Refuse words that would colour nothing, or only some of what they ask for."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if len(parts) > MAX_GROUPS:
        raise StarnavError(f"That is {len(parts):,} colours, and the limit is {MAX_GROUPS}.")
    if groups_by(campaign, text).title or len(matching(campaign, text, in_areas=False).terms) == 1:
        return
    for part in parts:
        if not matching(campaign, part, in_areas=False).stars:
            offer = ", ".join(headings_to_colour_by(campaign))
            hint = f" It can also be coloured by: {offer}." if offer else ""
            raise StarnavError(f"Cannot colour by “{part}”: no star on this map fits that.{hint}")
