"""Telling what a hand-made file means to hide. What speaks of secrets and is not understood is asked."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from enum import Enum, auto
from functools import lru_cache

from starnav.errors import StarnavError
from starnav.formats.source import plain, shown
from starnav.model.folding import folded


class Sense(Enum):
    """What a yes under a heading means."""

    NONE = auto()
    HIDES = auto()
    SHOWS = auto()
    UNCLEAR = auto()


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PLAINLY_HIDING = _set("secret secrets secrecy hidden hide hiding spoiler spoilers")
_HIDING = _PLAINLY_HIDING | _set("private classified concealed confidential invisible")
_SHOWING = _set(
    "visible visibility public known know knows knowledge reveal revealed discovered show shown see sees "
    "seen aware shared"
)
_STATES = _HIDING | _SHOWING
_NEGATIONS = _set("not no non never un isnt arent dont doesnt cant cannot hasnt havent")
_CREW = _set("player players crew crews party pc pcs")
_GM = _set("gm gms dm dms referee referees")
_FILLERS = _set(
    "is are it to the by from for of on map yet star system world only can do does has have been be keep "
    "kept eyes about this yn flag status watch still"
)
_TOPICS = _STATES | _CREW | _GM
_VOCABULARY = sorted(_TOPICS | _NEGATIONS | _FILLERS, key=lambda word: (-len(word), word))
_PROSE = ("note", "notes", "tags", "name", "text", "description")
# As a cell under any other heading, these are as likely to describe a government or a census.
_EVERYDAY = _set("unknown notknown private classified confidential invisible")
_LONGEST = 100  # characters of a heading, or of a phrase in a cell

_YES = {"true", "yes", "y", "t", "x", "1", "1.0", "on", "✓", "✔", "wahr", "vrai", "ja", "oui"}
_NO = {"false", "no", "n", "f", "0", "0.0", "off", "falsch", "faux", "nein", "non"}
_OPEN = {"players", "crew", "party", "all", "everyone"}


def flag(value: object) -> bool | None:
    """A yes or a no, however it is typed. None where it is neither."""
    word = str(value).strip().lower()
    return True if word in _YES else False if word in _NO or word in ("", "-") or value is None else None


@lru_cache(maxsize=4096)
def _parted(letters: str) -> tuple[str, ...] | None:
    """ "knowntoplayers" as its words, if they are all in the vocabulary."""
    if not letters:
        return ()
    for word in _VOCABULARY:
        if letters.startswith(word) and (rest := _parted(letters[len(word) :])) is not None:
            return word, *rest
    return None


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub("['’]", "", text))
    runs = re.findall(r"[^\W_]+", folded(spaced))
    return [word for run in runs for word in _parted(run[:_LONGEST]) or [run]]


def _phrase(words: list[str]) -> Sense:
    said = set(words)
    if not said & _TOPICS:
        return Sense.NONE
    if not said.issubset(_VOCABULARY) or (said & _HIDING and said & _SHOWING):
        return Sense.UNCLEAR
    negations = sum(word in _NEGATIONS for word in words)
    if negations and sum(word in _STATES for word in words) > 1:
        return Sense.UNCLEAR
    if said & _GM:
        # "Known to the GM" says nothing of the crew.
        if said & _CREW or "from" in said or (said & _SHOWING and "only" not in said):
            return Sense.UNCLEAR
        hiding = True
    elif said & _STATES and words[-1] != "for":  # "Known for" heads a star's claim to fame
        hiding = bool(said & _HIDING)
    elif "for" in said and words[-1] in _CREW:
        hiding = False
    else:
        return Sense.UNCLEAR
    return Sense.HIDES if hiding != bool(negations % 2) else Sense.SHOWS


@lru_cache(maxsize=1024)
def sense(key: str) -> Sense:
    """Of a heading or a key, such as "isHidden", "Not secret" or "Known to the crew"."""
    key = key[:_LONGEST]
    if plain(key).endswith(_PROSE):
        return Sense.NONE
    words = [_respelt(word) for word in _words(key)]
    if {"pc", "pcs"} & set(words) and not _STATES & set(words) and "for" not in words:
        return Sense.NONE  # parsecs
    found = _phrase(words)
    # Words that run together, as they do in a key that is all in lower case.
    if found is Sense.NONE and re.search("secret(?!ar)|hidden|gmonly|known|player|(?<!s)crew", plain(key)):
        return Sense.UNCLEAR
    return found


def _respelt(word: str) -> str:
    if word in _VOCABULARY or len(word) < 5:
        return word
    alike = [each for each in _STATES if each[0] == word[0] and abs(len(each) - len(word)) < 2]
    return next(iter(get_close_matches(word, alike, 1, 0.8)), word)


@lru_cache(maxsize=4096)
def _told(text: str) -> Sense:
    """What a cell says by itself, whatever its heading."""
    if text.strip().lower() in _OPEN:
        return Sense.SHOWS
    return _phrase(_words(text)) if len(text) <= _LONGEST else Sense.UNCLEAR


def hides(value: object, under: Sense = Sense.HIDES) -> bool:
    """Whether a value under such a heading keeps its feature from the players. In doubt, it does."""
    if (answer := flag(value)) is not None:
        return answer == (under is Sense.HIDES)
    # Under "Hidden from", the crew is who must not know.
    if under is Sense.HIDES and str(value).strip().lower() in _OPEN:
        return True
    return _told(str(value)) is not Sense.SHOWS


_HINT = re.compile(
    r"(?i)secre|hid|spoil|conceal|reveal|discover|know|seen|aware|vis|public|show|play|crew|"
    r"party|gm|dm|referee"
)


def marks(text: str) -> bool:
    """Whether a cell, an item of its list or its bracket is a phrase such as "hidden" or "GM only"."""
    if not _HINT.search(text):
        return False
    parts = re.split(r"[,;:.!()\[\]{}\n]| [-–—] ", text)
    return any(_told(part) is Sense.HIDES and plain(part) not in _EVERYDAY for part in parts)


def raises_doubt(text: str) -> bool:
    """Whether a cell speaks of hiding, or of what the crew knows, in words that are not understood."""
    if not _HINT.search(text) or _told(text) is not Sense.UNCLEAR:
        return False
    said = set(_words(text))
    return bool(
        said & _PLAINLY_HIDING
        or (said & _CREW and said & (_STATES | _NEGATIONS))
        or (said & _GM and "only" in said)
    )


def question(key: str, value: object) -> str:
    return f"it is not clear whether {shown(key)}: {shown(value)} keeps something from the players"


def hidden_by(members: Mapping[str, object], place: str = "") -> list[str]:
    """Those of a feature's extra columns or keys that make it secret. Raises where that cannot be told."""
    hiding, doubts, answered = [], [], False
    for key, value in members.items():
        meaning = sense(key)
        if value is None:
            continue
        if meaning in (Sense.HIDES, Sense.SHOWS):
            answered = True
            if hides(value, meaning):
                hiding.append(key)
        elif meaning is Sense.UNCLEAR:
            is_count = flag(value) is None and str(value).isdecimal()
            if value != "" and not is_count:
                raise _unclear(key, value, place)
        elif isinstance(value, str) and marks(value):
            hiding.append(key)
        elif isinstance(value, str) and raises_doubt(value) and not plain(key).endswith(_PROSE):
            doubts.append(key)
    if doubts and not hiding and not answered:
        raise _unclear(doubts[0], members[doubts[0]], place)
    return hiding


def _unclear(key: str, value: object, place: str) -> StarnavError:
    advice = "Say yes or no under “Secret”, and put any other words under a name that ends in “notes”"
    return StarnavError(": ".join(filter(None, [place, f"{question(key, value)}. {advice}"])))
