"""The tables in resources/systems, and drawing from them.

A row is a text, or a list of texts that belong together:

    "[air !few] {Person} has {few} crates of {tea|salt}, on a~ {vessel}."

The bracket lists traits that the system must have, or with "!" must lack. A word in braces is one of the
system's own words or else another table, and a row that uses one of the system's words needs it to have that.
Words between bars are alternatives. A capital gives a capital, and "a~" becomes "a" or "an".
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

from starnav.generate.names import Names
from starnav.paths import RESOURCES

OWN_WORDS = frozenset({"world", "person", "neighbour", "faction", "rival", "hazard", "hidden"})
UNKNOWN = "unknown"  # the trait of a world that the GM wrote, of which not even the lack of air is known
_LACKS = {"!air", "!wet", "!ground"}
_SLOT = re.compile(r"\{([^{}]+)\}")
_CONDITION = re.compile(r"\[([^\]]*)\] ")
_ARTICLE = re.compile(r"\b([Aa])~ (?=([aeiou])?)")
_CHOICES = 12  # rows are thrown, and the one that has waited longest is taken


class Row(NamedTuple):
    texts: tuple[str, ...]
    needs: frozenset[str]
    shuns: frozenset[str]


def _row(given: str | list[str]) -> Row:
    first, *others = [given] if isinstance(given, str) else given
    condition = _CONDITION.match(first)
    traits = condition[1].split() if condition else []
    texts = (first[condition.end() :] if condition else first, *others)
    used = {slot.lower() for text in texts for slot in _SLOT.findall(text)} & OWN_WORDS
    return Row(
        texts,
        needs=frozenset(trait for trait in traits if trait[0] != "!") | used,
        shuns=frozenset(trait[1:] for trait in traits if trait[0] == "!")
        | ({UNKNOWN} if _LACKS & set(traits) else set()),
    )


@cache
def tables() -> dict[str, list[Row]]:
    found = {}
    for path in sorted((RESOURCES / "systems").glob("*.toml")):
        for name, rows in tomllib.loads(path.read_text(encoding="utf-8")).items():
            listed = [row.strip() for row in rows.split(",")] if isinstance(rows, str) else rows
            found[name] = [_row(row) for row in listed]
    return found


@cache
def _asked(table: str) -> frozenset[str]:
    return frozenset(trait for row in tables()[table] for trait in row.needs | row.shuns)


@lru_cache(maxsize=4096)
def _fitting(table: str, traits: frozenset[str]) -> list[Row]:
    return [row for row in tables()[table] if row.needs <= traits and row.shuns.isdisjoint(traits)]


@dataclass
class Topic:
    """What a text is about."""

    traits: set[str] = field(default_factory=set)  # these include the names of its words
    words: dict[str, str] = field(default_factory=dict)

    def call(self, **words: str) -> None:
        self.words |= words
        self.traits.update(words)

    def about(self, traits: Iterable[str], without: Iterable[str] = ()) -> "Topic":
        return Topic(self.traits.difference(without).union(traits), self.words.copy())


class Dice(Random):
    """It remembers what it has drawn, so that a row seldom comes up again until the others have."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.word = Names(self.getrandbits(64)).word
        self._last_drawn: dict[int, int] = {}  # by the row's identity
        self._draws = 0

    def chance(self, share: float) -> bool:
        return self.random() < share

    def row(self, table: str, topic: Topic) -> tuple[str, ...]:
        """Its texts as they are written."""
        thrown = self.choices(_fitting(table, _asked(table) & topic.traits), k=_CHOICES)
        row = min(thrown, key=lambda row: self._last_drawn.get(id(row), 0))
        self._last_drawn[id(row)] = self._draws = self._draws + 1
        return row.texts

    def text(self, table: str, topic: Topic) -> str:
        return self.worded(self.row(table, topic)[0], topic)

    def worded(self, text: str, topic: Topic) -> str:
        def filled(slot: re.Match[str]) -> str:
            if "|" in slot[1]:
                return self.choice(slot[1].split("|"))
            name = slot[1].lower()
            words = self.word() if name == "word" else topic.words.get(name) or self.text(name, topic)
            return words[:1].upper() + words[1:] if slot[1][0].isupper() else words

        if "{" not in text:
            return text
        text = _SLOT.sub(filled, text)
        return _ARTICLE.sub(lambda a: f"{a[1]}n " if a[2] else f"{a[1]} ", text) if "~" in text else text
