"""Traveller's world codes, in words."""

import re
from collections.abc import Callable

from starnav.model.chart import Star
from starnav.model.world_codes import digit_at

PATTERN = re.compile(r"[A-Z?][0-9A-Z?]{6}-[0-9A-Z?-]")
UNSURVEYED = ("???????-?", "XXXXXXX-X")

_STARPORTS = {
    "A": "excellent; refined fuel, builds starships",
    "B": "good; refined fuel, builds small craft",
    "C": "routine; unrefined fuel, repairs",
    "D": "poor; unrefined fuel",
    "E": "a landing spot; no fuel",
    "F": "good spaceport; unrefined fuel",
    "G": "poor spaceport; unrefined fuel",
    "H": "basic spaceport; no fuel",
    "X": "none",
    "Y": "none",
}
ATMOSPHERES = (
    "none",
    "trace",
    "very thin, tainted",
    "very thin",
    "thin, tainted",
    "thin",
    "standard",
    "standard, tainted",
    "dense",
    "dense, tainted",
    "exotic",
    "corrosive",
    "insidious",
    "dense, high",
    "thin, low",
    "unusual",
)
GOVERNMENTS = (
    "none",
    "corporation",
    "participating democracy",
    "self-perpetuating oligarchy",
    "representative democracy",
    "feudal technocracy",
    "captive government or colony",
    "balkanised",
    "civil service bureaucracy",
    "impersonal bureaucracy",
    "charismatic dictator",
    "non-charismatic leader",
    "charismatic oligarchy",
    "religious dictatorship",
    "religious autocracy",
    "totalitarian oligarchy",
)
_LAW = {0: "none", 1: "low", 4: "moderate", 8: "high", 10: "extreme"}  # each from this level up
_TECH = {
    0: "primitive",
    4: "industrial",
    7: "pre-stellar",
    10: "early stellar",
    12: "average stellar",
    15: "high stellar",
}
BASES = {
    "N": "naval base",
    "S": "scout base",
    "W": "way station",
    "D": "naval depot",
    "K": "naval base",
    "M": "military base",
    "C": "corsair base",
    "E": "embassy",
    "R": "clan base",
    "T": "Tlaukhu base",
    "V": "exploration base",
    "A": "naval base, scout base",
    "2": "naval base, scout base",
    "B": "naval base, way station",
    "F": "naval base, military base",
    "Z": "naval base, military base",
}
TRADE = {
    "Ag": "agricultural",
    "As": "asteroid belt",
    "Ba": "barren",
    "De": "desert",
    "Fl": "fluid oceans",
    "Ga": "garden",
    "He": "hellworld",
    "Hi": "high population",
    "Ht": "high tech",
    "Ic": "ice-capped",
    "In": "industrial",
    "Lo": "low population",
    "Lt": "low tech",
    "Na": "non-agricultural",
    "Ni": "non-industrial",
    "Oc": "ocean",
    "Pa": "pre-agricultural",
    "Ph": "pre-high population",
    "Pi": "pre-industrial",
    "Po": "poor",
    "Pr": "pre-rich",
    "Ri": "rich",
    "Va": "vacuum",
    "Wa": "water world",
    "Cp": "subsector capital",
    "Cs": "sector capital",
    "Cx": "capital",
    "Di": "dieback",
    "Da": "dangerous",
    "Pz": "puzzle",
    "Fo": "forbidden",
    "An": "Ancient site",
    "Re": "reserve",
    "Px": "prison",
}


def _band(level: int, bands: dict[int, str]) -> str:
    return f"{level} ({bands[max(start for start in bands if start <= level)]})"


def _population(power: int, multiplier: int | None) -> str:
    people = (multiplier or (1 if power else 0)) * 10**power
    for zeros, word in ((12, "trillion"), (9, "billion"), (6, "million")):
        if people >= 10**zeros:
            return f"{people // 10**zeros:,} {word}"
    return f"{people:,}" if people else "none"


def _profile(code: str, pbg: str) -> list[tuple[str, str]]:
    if code in UNSURVEYED:
        return [("UWP", f"{code} (not surveyed)")]
    rows = [("UWP", code)]
    if not PATTERN.fullmatch(code):
        return rows
    if code[0] in _STARPORTS:
        rows.append(("Starport", f"{code[0]} ({_STARPORTS[code[0]]})"))
    readings: dict[int, tuple[str, Callable[[int], str]]] = {
        1: ("Size", lambda n: f"{1600 * n:,} km" if n else "under 1,000 km"),
        2: ("Atmosphere", lambda n: ATMOSPHERES[n] if n < 16 else code[2]),
        3: ("Hydrographics", lambda n: f"{10 * n}%" if n <= 10 else code[3]),
        4: ("Population", lambda n: _population(n, digit_at(pbg, 0)) if n < 16 else code[4]),
        5: ("Government", lambda n: GOVERNMENTS[n] if n < 16 else code[5]),
        6: ("Law level", lambda n: _band(n, _LAW)),
        8: ("Tech level", lambda n: _band(n, _TECH)),
    }
    values = ((digit_at(code, index), *reading) for index, reading in readings.items())
    return rows + [(heading, words(n)) for n, heading, words in values if n is not None]


def remarks(text: str) -> list[str]:
    """A people's name, in brackets, can hold spaces."""
    return re.findall(r"[(\[{][^)\]}]*[)\]}]\S*|\S+", text)


def described(star: Star) -> list[tuple[str, str]]:
    """A star's facts as (heading, text), with Traveller's codes decoded. Other facts stay as they are."""
    facts, rows = dict(star.facts), list[tuple[str, str]]()
    for heading, text in star.facts:
        if "UWP" not in facts:
            rows.append((heading, text))
        elif heading == "UWP":
            rows += _profile(text, facts.get("PBG", ""))
        elif heading == "PBG" and len(text) == 3:
            counts = (("Belts", digit_at(text, 1)), ("Gas giants", digit_at(text, 2)))
            rows += [(what, str(count)) for what, count in counts if count is not None]
        elif heading == "Bases" and BASES.keys() & set(text):
            rows.append((heading, f"{text} ({', '.join(BASES.get(letter, letter) for letter in text)})"))
        elif heading == "Remarks":
            rows.append((heading, ", ".join(TRADE.get(code, code) for code in remarks(text))))
        else:
            rows.append((heading, text))
    return rows
