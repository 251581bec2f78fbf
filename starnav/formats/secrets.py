"""Telling what a hand-made file means to hide. In doubt, it is secret: that mistake is easy to mend."""

from difflib import get_close_matches
from functools import lru_cache

from starnav.formats.source import plain

_HIDING = (
    "secret",
    "hidden",
    "hide",
    "gmonly",
    "dmonly",
    "private",
    "classified",
    "concealed",
    "undiscovered",
    "unrevealed",
    "invisible",
    "refereeonly",
    "spoiler",
)
_SHOWING = (
    "visible",
    "public",
    "known",
    "revealed",
    "discovered",
    "shown",
    "visibility",
    "playervisible",
    "visibletoplayers",
    "knowntoplayers",
    "showplayers",
    "showtoplayers",
)
_YES = {"true", "yes", "y", "t", "x", "1", "1.0", "on", "✓", "✔", "wahr", "vrai", "ja", "oui"}
_NO = {"false", "no", "n", "f", "0", "0.0", "off", "falsch", "faux", "nein", "non"}
_OPEN = {"public", "visible", "known", "players", "all", "everyone"}


def flag(value: object) -> bool | None:
    """A yes or a no, however it is typed. None where it is neither."""
    word = str(value).strip().lower()
    return True if word in _YES else False if word in _NO or word in ("", "-") or value is None else None


@lru_cache(maxsize=1024)
def sense(key: str) -> int:
    """1 for a key such as "hidden" or "secert", -1 for one such as "visible", 0 for any other."""
    word = plain(key[:100]).removeprefix("is")
    if word.endswith(("note", "notes", "tags", "name", "text")):
        return 0
    if word in _SHOWING:
        return -1
    if word in ("gm", "dm") or any(hiding in word for hiding in ("secret", "hidden", "gmonly")):
        return 1
    near = get_close_matches(word, _HIDING + _SHOWING, 1, 0.78)
    return 0 if not near else 1 if near[0] in _HIDING else -1


def hides(value: object, sense: int = 1) -> bool:
    """Whether this value, under a key of that sense, keeps its feature from the players."""
    if str(value).strip().lower() in _OPEN:
        return False
    return flag(value) is not (sense < 0)
