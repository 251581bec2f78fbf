"""What can be said of a star: its facts, with Traveller's codes spelt out, its tags, faction and kind."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from starnav.model import uwp
from starnav.model.chart import BODY_NAMES, Body, Star
from starnav.model.entries import Entry
from starnav.model.world_codes import digit_at


class Trait(NamedTuple):
    heading: str
    value: str
    code: str = ""  # another way to give the value, such as "Ag"

    @property
    def text(self) -> str:
        """As a reason why a star was found: "Starport A", "Naval base"."""
        if self.heading in _PLAIN:
            return self.value
        if self.heading == "Zone":
            return f"{_capital(self.value)} zone"
        return f"{self.heading}{' ' if self.heading in _SPACED else ': '}{self.value}"

    @property
    def number(self) -> float | None:
        """For a comparison, such as "tech level 12+"."""
        if self.heading in _DIGITS.values():
            return digit_at(self.code, 0)
        try:
            number = float(self.value.replace(",", "").replace("−", "-").strip("{} %"))
        except ValueError:
            return None
        return number if abs(number) < 1e300 else None


TAG, FACTION, TRADE_CODE = "Tag", "Faction", "Trade code"
UNKNOWN = Trait("Survey", "Not surveyed")  # nothing more is known of it

_DIGITS = {
    1: "Size",
    2: "Atmosphere",
    3: "Hydrographics",
    4: "Population",
    5: "Government",
    6: "Law level",
    8: "Tech level",
}
_DIGIT_WORDS = {"Atmosphere": uwp.ATMOSPHERES, "Government": uwp.GOVERNMENTS}
_PLAIN = {TAG, FACTION, TRADE_CODE, "Bases", "Kind", "Survey", "Marks"}
_SPACED = {"UWP", "Starport", *_DIGITS.values()} - _DIGIT_WORDS.keys()
_TRADE = uwp.TRADE | {"Cx": "state capital"}  # so that "capital" finds every kind of one
_UNSEARCHED = ("Also", "Zone code")  # other names are found as names, and a zone by its colour

Traits = tuple[Trait, ...]


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=1024)
def _digit(place: int, letter: str) -> Traits:
    if place == 0:
        return () if letter == "?" else (Trait("Starport", letter),)
    if place not in _DIGITS or (number := digit_at(letter, 0)) is None:
        return ()
    words = _DIGIT_WORDS.get(_DIGITS[place], ())
    return (Trait(_DIGITS[place], words[number] if number < len(words) else str(number), letter),)


def _profile(code: str) -> Iterator[Trait]:
    yield Trait("UWP", code)
    if code not in uwp.UNSURVEYED and uwp.PATTERN.fullmatch(code):
        for place, letter in enumerate(code):
            yield from _digit(place, letter)


@lru_cache(maxsize=1 << 14)
def _world_fact(heading: str, text: str) -> Traits:
    if heading == "Remarks":
        return tuple(
            Trait(TRADE_CODE, _capital(_TRADE[code]), code) if code in _TRADE else Trait(heading, code)
            for code in uwp.remarks(text)
        )
    if heading == "Bases":
        named = (uwp.BASES.get(letter, f"base {letter}") for letter in text if letter.isalnum())
        return tuple(Trait(heading, _capital(name)) for names in named for name in names.split(", "))
    if heading == "PBG" and len(text) == 3:
        counts = ("Belts", digit_at(text, 1)), ("Gas giants", digit_at(text, 2))
        return tuple(Trait(what, str(count)) for what, count in counts if count is not None)
    if heading == "Allegiance" and text.startswith("Na"):  # these worlds have no faction to go by
        return (Trait(heading, "Non-aligned", text),)
    return _fact(heading, text)


@lru_cache(maxsize=1 << 14)
def _fact(heading: str, text: str) -> Traits:
    if heading in _UNSEARCHED or not text.strip():
        return ()
    if heading.lower() == "tags":
        return tuple(Trait(TAG, tag.strip()) for tag in text.split(",") if tag.strip())
    return (Trait(heading, text),)


@lru_cache(maxsize=1 << 12)
def _marks(faction: str, zone: str, tags: tuple[str, ...]) -> Traits:
    found = Trait(FACTION, faction), Trait("Zone", zone), *(Trait(TAG, tag) for tag in tags)
    return tuple(trait for trait in found if trait.value)


@cache
def _kind(body: Body) -> Traits:
    return () if body == "unknown" else (Trait("Kind", BODY_NAMES[body], body if len(body) == 1 else ""),)


def traits_of(record: Star | Entry) -> list[Trait]:
    found: list[Trait] = []
    is_world = any(heading == "UWP" for heading, _ in record.facts)
    for heading, text in record.facts:
        found += _profile(text) if heading == "UWP" else (_world_fact if is_world else _fact)(heading, text)
    if isinstance(record, Star):
        found += _marks(record.faction, record.zone, record.tags + record.gm_tags)
        if not found and not record.surveyed:
            found.append(UNKNOWN)
        found += _kind(record.body)
        found += [Trait("Marks", "Beacon")] if record.beacon else ()
        found += [Trait("Marks", "Watch post")] if record.watch_ly else ()
    return found
