"""A star's Traveller codes, in the only forms that Traveller Map takes. It drops a world for any other."""

from collections.abc import Sequence

from starnav.model.world_codes import DIGITS

SOME_GAS_GIANT = "??1"  # the PBG of a world whose file says only that it has one
_BASES = "CDEHIKMNORSTVWX"  # in the order that it requires
_LEGACY_BASES = {
    "2": "NS",
    "A": "NS",
    "B": "NW",
    "F": "KM",
    "G": "K",
    "H": "CK",
    "J": "K",
    "L": "K",
    "P": "K",
    "Q": "M",
    "U": "RT",
    "X": "W",
    "Y": "D",
    "Z": "KM",
}
_NOBILITY = "BcCDeEfFGH"
# What each character of a code may be.
_UWP = ("ABCDEX", DIGITS, DIGITS, "0123456789AX", DIGITS, DIGITS, DIGITS, "-", DIGITS)
_PBG = ("0123456789X", "0123456789ABCDEFX", "0123456789ABCDEFX")


def _fitted(code: str, places: Sequence[str]) -> str:
    """With "?", for unknown, wherever a character is not allowed."""
    code = code.upper() if len(code) == len(places) else "?" * len(places)
    return "".join(
        "-" if allowed == "-" else character if character in allowed else "?"
        for character, allowed in zip(code, places, strict=True)
    )


def base_letters(facts: dict[str, str]) -> str:
    """One letter for each base, even where an old code stands for two."""
    given = facts.get("Bases", "")
    # H and X are codes of both kinds. A SEC row has one base letter, and a two-letter allegiance.
    legacy = len(given) == 1 and len(facts.get("Allegiance", "")) < 4
    letters = "".join(
        each if each in _BASES and not legacy else _LEGACY_BASES.get(each, each) for each in given
    )
    return "".join(each for each in _BASES if each in letters)


def t5_codes(facts: dict[str, str]) -> dict[str, str]:
    zone = facts.get("Zone code", "")
    return {
        "UWP": _fitted(facts.get("UWP", ""), _UWP),
        "PBG": _fitted(facts.get("PBG", ""), _PBG),
        "Bases": base_letters(facts),
        "Nobility": "".join(each for each in facts.get("Nobility", "") if each in _NOBILITY),
        "Zone code": zone if zone in ("A", "R", "F", "U", "B") else "",
    }
