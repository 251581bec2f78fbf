"""Reading words such as "naval base, tech level 12+" as the stars that they describe."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import translate
from typing import Literal, NamedTuple

from starnav.model.campaign import Campaign
from starnav.model.chart import Star
from starnav.model.entries import entries_of
from starnav.model.finding.areas import Area, areas_named, holds, stars_in
from starnav.model.finding.index import Indexes, words_of
from starnav.model.finding.traits import FACTION, TAG, UNKNOWN, Trait, traits_of
from starnav.model.world_codes import digit_at

MAX_WORDS = 16
_MOST_AREAS = 8  # that one name may stand for
# "whole": only whole words count, so that a slip is refused and not taken for something else.
Fit = Literal["whole", "start"]

_FILLERS = {"and", "with", "class", "world", "worlds", "star", "stars", "system", "systems"}
_NEGATIONS = {"no", "not", "without"}
_NICKNAMES = {"tl": "tech level", "port": "starport"}
_COMPARISON = re.compile(r"(>=|<=|>|<|=)? ?(-?[\d,]*\.?\d+|[a-z]) ?(\+|or more|or less)?")
_TESTS = {
    ">=": operator.ge,
    "+": operator.ge,
    "or more": operator.ge,
    "<=": operator.le,
    "or less": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


class Term(NamedTuple):
    """Some of the words, and what they mean: any one of these traits, or of these areas."""

    words: str
    traits: frozenset[Trait] = frozenset()
    areas: tuple[Area, ...] = ()
    negated: bool = False

    @property
    def text(self) -> str:
        texts = {trait.text for trait in self.traits} | {area.text for area in self.areas}
        text = " or ".join(sorted(texts)) if len(texts) < 3 else self.words
        return f"{'not in' if self.areas else 'no'} {text}" if self.negated else text


@dataclass(frozen=True)
class Match:
    """The stars that fit every term."""

    campaign: Campaign = field(repr=False)
    terms: tuple[Term, ...] = ()
    stars: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return ", ".join(term.text for term in self.terms)

    def why(self, star: Star) -> str:
        return ", ".join(next(self._reasons(term, star), term.text) for term in self.terms)

    def _reasons(self, term: Term, star: Star) -> Iterator[str]:
        yield from (trait.text for trait in traits_of(star) if trait in term.traits)
        yield from (area.text for area in term.areas if holds(area, star.x, star.y))
        entries = entries_of(self.campaign.entries, star.id)
        for entry in entries:
            yield from (f"{trait.text} ({entry.name})" for trait in traits_of(entry) if trait in term.traits)
            entries += entries_of(self.campaign.entries, entry.id)


def headings_named(indexes: Indexes, words: str) -> list[str]:
    """By a heading itself, or by three or more of its first letters, as in "pop" and "law"."""
    names = {heading: " ".join(words_of(heading)) for heading in indexes.headings}
    for wanted in (words, _NICKNAMES.get(words)):
        if exact := [heading for heading, name in names.items() if name == wanted]:
            return sorted(exact)
    return sorted(heading for heading, name in names.items() if len(words) > 2 and name.startswith(words))


class _Reader:
    def __init__(self, campaign: Campaign, fit: Fit, *, in_areas: bool) -> None:
        self.campaign, self.indexes = campaign, Indexes(campaign)
        self.fit, self.in_areas = fit, in_areas

    def terms(self, words: list[str]) -> list[Term]:
        """Each takes as many words as it can. Empty if any word means nothing here."""
        terms, start, negated = list[Term](), 0, False
        while start < len(words):
            if words[start] == "or" and terms and (found := self._alternative(terms[-1], words[start + 1 :])):
                terms[-1], start = found[1], start + 1 + found[0]
            elif found := self._longest(words[start:]):
                terms.append(found[1]._replace(negated=negated))
                start, negated = start + found[0], False
            elif words[start] in _FILLERS or words[start] in _NEGATIONS:
                start, negated = start + 1, negated or words[start] in _NEGATIONS
            else:
                return []
        return [] if negated else terms

    def _longest(self, words: list[str]) -> tuple[int, Term] | None:
        """The term that the words begin with, and how many of them it takes."""
        counts = range(len(words), 0, -1)
        return next(((count, term) for count in counts if (term := self._term(words[:count]))), None)

    def _alternative(self, last: Term, words: list[str]) -> tuple[int, Term] | None:
        """The last term, widened by the words after an "or". In "starport A or B" they share its heading."""
        headings = {trait.heading for trait in last.traits}
        alike = frozenset(t for t in self.indexes.named(" ".join(words[:1])) if t.heading in headings)
        if not (found := (1, Term(words[0], alike)) if alike else self._longest(words)):
            return None
        count, more = found
        either = f"{last.words} or {more.words}"
        return count, Term(either, last.traits | more.traits, last.areas + more.areas, last.negated)

    def _term(self, words: list[str]) -> Term | None:
        text = " ".join(words)
        for traits in self._meanings(words):
            if traits:
                return Term(text, frozenset(traits))
        if self.in_areas and (areas := areas_named(self.campaign, words)):
            # The Sword Worlds are a people before they are a subsector.
            people = frozenset(t for t in self.indexes.holding(f" {text} ") if t.heading == FACTION)
            return Term(text, people, () if people else tuple(areas))
        if text in _FILLERS or text in _NEGATIONS:
            return None
        if traits := self._loosely(text):
            return Term(text, frozenset(traits))
        areas = areas_named(self.campaign, words, whole=self.fit == "whole") if self.in_areas else []
        return Term(text, areas=tuple(areas)) if 0 < len(areas) <= _MOST_AREAS else None

    def _meanings(self, words: list[str]) -> Iterator[set[Trait]]:
        """The likeliest first."""
        text = " ".join(words)
        named = self.indexes.named(text)
        # By itself, "A" or "7" could be a dozen things.
        if len(text) < 2 or text.isdigit() or text in _NEGATIONS:
            named = {trait for trait in named if trait.heading in (TAG, FACTION)}
        yield named and named | self._finer(text)
        for cut in range(1, len(words)):
            first, last = " ".join(words[:cut]), " ".join(words[cut:])
            yield self._headed(first, last)
            yield self._headed(last, first, loosely=False)
        if joined := re.fullmatch(r"([a-z]{2,})-?([<>=]*\d+\+?)", text):  # "TL12"
            yield self._headed(*joined.groups(), loosely=False)
        if len(text) > 3 and text.endswith("s"):
            yield self.indexes.named(text[:-1])

    def _finer(self, text: str) -> set[Trait]:
        """A class of star takes in those within it, as "K" and "K2" do "K2V"."""
        found = self.indexes.holding(f" {text}") if re.fullmatch(r"[obafgkm]\d?", text) else ()
        return {t for t in found if t.heading == "Spectrum" and t.value.lower().startswith(text)}

    def _headed(self, heading: str, value: str, *, loosely: bool = True) -> set[Trait]:
        if not (headings := headings_named(self.indexes, heading)):
            return set()
        if exact := {trait for trait in self.indexes.named(value) if trait.heading in headings}:
            return exact | {trait for trait in self._finer(value) if trait.heading in headings}
        if (asked := _COMPARISON.fullmatch(value)) and (test := _TESTS.get(asked[1] or asked[3])):
            limit = digit_at(asked[2].upper(), 0) if asked[2].isalpha() else float(asked[2].replace(",", ""))
            traits = (trait for each in headings for trait in self.indexes.under(each))
            return {t for t in traits if limit is not None and (n := t.number) is not None and test(n, limit)}
        if not loosely:
            return set()
        found = self._loosely(value) or self.indexes.holding(f" {value}" + " " * (self.fit == "whole"))
        return {trait for trait in found if trait.heading in headings}

    def _loosely(self, text: str) -> set[Trait]:
        """By some of their words, or by the start of one."""
        if "?" in text:
            return self.indexes.under("UWP", re.compile(translate(f"{text.upper()}*")).match)
        if len(text) < 2 or text.isdigit():
            return set()
        is_code = any(map(str.isdigit, text)) and " " not in text
        patterns = [f" {text} "] if len(text) > 2 else []
        patterns += [f" {text[:-1]} "] if len(text) > 3 and text.endswith("s") else []
        patterns += [f" {text}"] if is_code or (self.fit == "start" and len(text) > 2) else []
        return next(filter(None, map(self.indexes.holding, patterns)), set())

    def stars(self, term: Term) -> set[str]:
        stars = self.indexes.stars_with(term.traits)
        stars.update(*(stars_in(self.campaign, area) for area in term.areas))
        if not term.negated:
            return stars
        unknown = self.indexes.stars_with([UNKNOWN] if term.traits else [])
        return self.campaign.stars.keys() - stars - unknown


def matching(campaign: Campaign, text: str, fit: Fit = "start", *, in_areas: bool = True) -> Match:
    """The stars that fit all of the words. It has no terms if some word means nothing on this map."""
    words = words_of(text)
    if not 0 < len(words) <= MAX_WORDS:
        return Match(campaign)
    reader = _Reader(campaign, fit, in_areas=in_areas)
    if not (terms := reader.terms(words)):
        return Match(campaign)
    return Match(campaign, tuple(terms), frozenset(set.intersection(*map(reader.stars, terms))))
