"""What a star's tags, its UWP and the rulebook say about its port and its fuel."""

from typing import Literal, NamedTuple

from starnav.model import Star
from starnav.model.uwp import PATTERN, UNSURVEYED
from starnav.rules import Book
from starnav.rules.formula import tag_key

Grade = Literal["major", "minor", "field", "none", ""]  # empty: nothing is said of it

GAS_GIANT, WATER = tag_key("gas giant"), tag_key("water")
_REFINED, _UNREFINED, _ANY_FUEL = tag_key("refined fuel"), tag_key("unrefined fuel"), tag_key("fuel")
_GRADES: dict[str, Grade] = {
    **dict.fromkeys("AB", "major"),
    **dict.fromkeys("CDFG", "minor"),
    **dict.fromkeys("EH", "field"),
    **dict.fromkeys("XY", "none"),
}


def tag_keys(star: Star) -> set[str]:
    return set(map(tag_key, star.tags))


def profile(star: Star) -> str:
    """Its UWP, or "" if it has none that can be read."""
    code = dict(star.facts).get("UWP", "") if star.facts else ""
    return code if PATTERN.fullmatch(code) and code not in UNSURVEYED else ""


def port_grade(star: Star) -> Grade:
    if grade := _GRADES.get(profile(star)[:1]):
        return grade
    tags = tag_keys(star)
    if not tags.isdisjoint(("starport", "capital", _REFINED)):
        return "major"
    # Beside a gas giant or water, "fuel" says only that there is some to be had.
    sells = _UNREFINED in tags or (_ANY_FUEL in tags and tags.isdisjoint((GAS_GIANT, WATER)))
    return "minor" if sells else ""


class Fuel(NamedTuple):
    sold: str  # in words; empty if there is none
    wild: str  # what a ship can take for itself
    barred: frozenset[str]  # of GAS_GIANT and WATER: those that would be fuel which the planner does not see


def fuel_at(star: Star, book: Book) -> Fuel:
    tags, nature = tag_keys(star), {GAS_GIANT, WATER}
    if not book.fuel:
        has_some = not tags.isdisjoint((_ANY_FUEL, _REFINED, _UNREFINED))
        return Fuel("for sale" * (has_some and port_grade(star) in ("major", "minor")), "", frozenset())
    tagged = [
        (source, set(map(tag_key, source.tags))) for source in book.fuel.sources.values() if source.tags
    ]
    sold, wild = list[str](), list[str]()
    for source, keys in tagged:
        if keys & tags and tags.isdisjoint(map(tag_key, source.unless)):
            (wild if keys <= nature else sold).append(source.name.lower() if len(tagged) > 1 else "for sale")
    read = {key for _, keys in tagged for key in keys}
    return Fuel(", ".join(sold), ", ".join(wild), frozenset((nature & read) - tags))


def port_facts(star: Star, book: Book) -> dict[str, str]:
    """What a port's entry says that follows from its star. It leaves out those that are empty."""
    fuel, letter = fuel_at(star, book), profile(star)[:1]
    return {"Class": letter * letter.isalpha(), "Fuel": fuel.sold or "none for sale", "Free fuel": fuel.wild}
