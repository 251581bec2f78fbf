"""What the chart shows of a world with Traveller's codes, as the bits of one number."""

from functools import lru_cache

from starnav.formats.traveller.codes import base_letters
from starnav.model import Star
from starnav.model.world_codes import digit_at, fuel_tags

WET, DRY, BELT, UNKNOWN = 1, 2, 4, 8  # every world has one of these
GIANT, CAPITAL, CROWDED = 16, 32, 64
NAVAL, DEPOT, SCOUT, WAY_STATION, MILITARY, CORSAIR, OTHER_BASE = (128 << place for place in range(7))
BASES = (DEPOT, NAVAL, WAY_STATION, SCOUT, MILITARY, CORSAIR, OTHER_BASE)  # the weightiest first
_BASE_MARKS = {
    "N": NAVAL,
    "K": NAVAL,
    "D": DEPOT,
    "S": SCOUT,
    "V": SCOUT,
    "W": WAY_STATION,
    "M": MILITARY,
    "C": CORSAIR,
}
PORT_SHIFT = 14  # above it, a place in _PORTS
_PORTS = " ABCDEFGHXY"


def world_marks(star: Star) -> int:
    """Zero for a star with no such codes."""
    facts = dict(star.facts)
    profile = facts.get("UWP", "")
    if len(profile) != 9 or profile[7] != "-":
        return 0
    marks = _of_profile(profile[:5], facts.get("PBG", "")[2:3])
    if not {"Cp", "Cs", "Cx"}.isdisjoint(facts.get("Remarks", "").split()):
        marks |= CAPITAL
    for letter in base_letters(facts) if facts.get("Bases") else ():
        marks |= _BASE_MARKS.get(letter, OTHER_BASE)
    return marks


@lru_cache(1 << 14)
def _of_profile(profile: str, giants: str) -> int:
    """Water and gas giants are read as the fuel rules read them, so that chart and routes agree."""
    fuel = fuel_tags(profile, f"??{giants}")
    if digit_at(profile, 3) is None:
        surface = UNKNOWN
    else:
        surface = ("water" in fuel and WET) or (profile[1] == "0" and BELT) or DRY
    port = 0 if profile == "XXXXX" else max(_PORTS.find(profile[0]), 0)
    crowded = (digit_at(profile, 4) or 0) >= 9
    return surface | GIANT * ("gas giant" in fuel) | CROWDED * crowded | port << PORT_SHIFT


def starport(marks: int) -> str:
    return _PORTS[marks >> PORT_SHIFT].strip()
