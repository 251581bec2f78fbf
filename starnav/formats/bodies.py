"""What kind of star a spectral type or a word stands for."""

import re
from functools import lru_cache

from starnav.formats.source import plain
from starnav.model.chart import BODY_NAMES, Body

BODY_WORDS: dict[str, Body] = {
    plain(word): body for body, name in BODY_NAMES.items() for word in (body, name)
}
BODY_WORDS |= {
    "bh": "black_hole",
    "ns": "neutron_star",
    "psr": "neutron_star",
    "pulsar": "neutron_star",
    "bd": "brown_dwarf",
    "wd": "white_dwarf",
    "reddwarf": "M",
    "redgiant": "M",
    "yellowdwarf": "G",
}
_OTHER_CLASSES: dict[str, Body] = {
    "D": "white_dwarf",
    "W": "O",
    **dict.fromkeys("LTY", "brown_dwarf"),
    **dict.fromkeys("CNRS", "M"),
}
_SPECTRUM = re.compile(
    r"(?:e?sd|d|g|sg)?([OBAFGKMDWLTYCNRS])(?![a-z]{3}|[aiou][a-z])|([obafgkm])(?![a-z]{2})"
)


@lru_cache(maxsize=8192)
def body_of(text: str) -> Body | None:
    """The first star of "F7 V M3 V", "sdM4", "DA2", "BH" or "Black hole"."""
    words = text.split() or [""]
    if body := BODY_WORDS.get(plain(text)) or BODY_WORDS.get(plain(words[0])):
        return body
    match = None if re.fullmatch(r"[A-Z]{5,}", words[0]) else _SPECTRUM.match(words[0])
    letter = (match[1] or match[2]).upper() if match else ""
    return _OTHER_CLASSES.get(letter) or BODY_WORDS.get(letter.lower())
