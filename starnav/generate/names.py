"""Names that can be read aloud at the table."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from random import Random

from starnav.model import Campaign
from starnav.model.folding import folded
from starnav.model.lookup import folded_names
from starnav.paths import RESOURCES

_BATCH = 64


@cache
def _lists() -> dict[str, list[str]]:
    with (RESOURCES / "names.toml").open("rb") as file:
        return {key: text.split() for key, text in tomllib.load(file).items()}


def _words(random: Random) -> Iterator[str]:
    lists = _lists()
    links = lists["links"] + [""] * 5 * len(lists["links"])
    # A stutter, as in "Lalal" or "Kerer", is hard to say and to tell from its neighbours.
    unfit = re.compile("|".join([*lists["unfit"], r"(..)\1", r"([^aeiou]).\2.\2", r"r.r.*r"]))
    seen: set[str] = set()
    while True:
        parts = (lists["openings"], lists["middles"], links, lists["endings"])
        for word in map("".join, zip(*(random.choices(part, k=_BATCH) for part in parts), strict=True)):
            if 4 <= len(word) <= 10 and word not in seen and not unfit.search(word.lower()):
                seen.add(word)
                yield word


class Names:
    """Gives no word twice."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(seed)
        self.word = _words(self._random).__next__

    def styled(self, kind: str, word: str = "") -> str:
        """A name such as "Kaldis Shear". `kind` is a list of patterns in names.toml."""
        return self._random.choice(_lists()[kind]).replace("_", " ").replace("*", word or self.word())


def fresh_name(campaign: Campaign) -> str:
    """A name that no star in the campaign has."""
    taken, names = folded_names(campaign.stars).values(), Names()
    while folded(name := names.word()) in taken:
        pass
    return name
