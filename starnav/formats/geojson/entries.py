"""Hanging each entry on what its “of” names, wherever in the file that stands."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace
from propcache.api import cached_property

from starnav.errors import StarnavError
from starnav.formats.source import shown
from starnav.model import Entry, Region, Star
from starnav.model.entries import MAX_DEPTH
from starnav.model.folding import folded

HOLDERS = (Star, Region, Entry)


@dataclass(eq=False, slots=True)
class Given:
    """A feature that can hold entries, as the file gives it."""

    number: int  # its place in the file
    record: Any
    key: str  # its id in the file
    other_key: str  # an id among its properties


class Hanger:
    def __init__(self, holders: list[Given]) -> None:
        self.holders = holders
        self.number = 0  # of the feature that an error is about

    def _by(self, key_of: Callable[[Given], str]) -> dict[str, list[Given]]:
        found = defaultdict(list)
        for holder in self.holders:
            found[key_of(holder)].append(holder)
        return found

    @cached_property
    def _by_key(self) -> dict[str, list[Given]]:
        return self._by(lambda holder: holder.key)

    @cached_property
    def _by_other_key(self) -> dict[str, list[Given]]:
        return self._by(lambda holder: holder.other_key)

    @cached_property
    def _by_name(self) -> dict[str, list[Given]]:
        return self._by(lambda holder: folded(holder.record.name))

    def _parent(self, entry: Given) -> Given:
        key = entry.record.of
        found = self._by_key.get(key) or self._by_other_key.get(key) or self._by_name.get(folded(key), [])
        # A world is often called after its star, and each kind may be numbered from 1.
        found = [holder for holder in found[:3] if holder is not entry] or found
        if len(found) == 1:
            return found[0]
        self.number = entry.number
        if found:
            numbers = " or ".join(str(holder.number) for holder in found[:2])
            raise StarnavError(
                f"“of” is {shown(key)}, which could be feature {numbers}. Give each its own id"
            )
        raise StarnavError(f"“of” is {shown(key)}, which is not a star, a region or an entry in this file")

    def hung(self) -> Iterator[tuple[Given, Entry]]:
        """Parents first. The caller may replace each `Given.record`, to give it its final id."""
        parents = {each: self._parent(each) for each in self.holders if isinstance(each.record, Entry)}

        def depth(entry: Given) -> int:
            chain = [entry]
            while chain[-1] in parents:
                above = parents[chain[-1]]
                if above in chain:
                    self.number = above.number
                    circle = " → ".join(
                        shown(e.record.name or e.key) for e in [*chain[chain.index(above) :], above]
                    )
                    raise StarnavError(f"“of” leads in a circle, and never to a star or a region: {circle}")
                chain.append(above)
                if len(chain) > MAX_DEPTH + 1:
                    self.number = entry.number
                    raise StarnavError(f"it is more than {MAX_DEPTH} entries deep, which is the limit")
            return len(chain)

        for entry in sorted(parents, key=depth):
            of = parents[entry].record.id
            yield entry, entry.record if entry.record.of == of else replace(entry.record, of=of)
