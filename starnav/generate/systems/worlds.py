"""The kinds of world, and which of them a star may have."""

from typing import NamedTuple

from starnav.generate.systems.ports import GAS_GIANT, WATER, Fuel, port_grade, profile, tag_keys
from starnav.generate.systems.tables import Dice
from starnav.model import Star
from starnav.model.world_codes import digit_at


class Kind(NamedTuple):
    label: str
    category: str
    traits: str  # "air" can be breathed, "wet" has water or ice, and "ground" is a planet
    weight: float = 0  # as a main world
    airs: tuple[str, ...] = ()


_BREATHABLE = ("breathable", "breathable", "thin", "dense", "needs a filter mask")
KINDS = {
    "garden": Kind("Temperate world", "planet", "ground air wet", 3, _BREATHABLE[:4]),
    "sea": Kind("Ocean world", "planet", "ground air wet", 2.5, _BREATHABLE),
    "jungle": Kind("Jungle world", "planet", "ground air wet", 2, ("dense", "humid", "needs a filter mask")),
    "steppe": Kind("Dry world", "planet", "ground air wet", 2.5, _BREATHABLE),
    "desert": Kind("Desert world", "planet", "ground air", 3, _BREATHABLE),
    "ice": Kind("Ice world", "planet", "ground wet", 2, ("none", "a trace", "too thin to breathe")),
    "haze": Kind("Clouded world", "planet", "ground", 1.5, ("unbreathable", "poisonous")),
    "acid": Kind("Corrosive world", "planet", "ground", 1, ("corrosive",)),
    "furnace": Kind("Molten world", "planet", "ground", 1, ("a trace", "fumes")),
    "rock": Kind("Barren world", "planet", "ground", 3, ("none", "a trace")),
    "belt": Kind("Asteroid belt", "belt", "", 1.5),
    "giant": Kind("Gas giant", "planet", ""),
    "station": Kind("Station", "station", ""),
    "debris": Kind("Debris ring", "belt", ""),
    "marker": Kind("Marker", "place", ""),
}
# All that the tables can ask about one world and not about its system.
WORLD_TRAITS = frozenset({*KINDS, "ground", "air", "wet"})
_FIXED = {"station": "station", "black_hole": "debris", "point": "marker"}  # by the star's body
_HARSH = ("O", "B", "white_dwarf", "brown_dwarf", "neutron_star")  # no world of these has air to breathe
_LESSER = ("rock", "rock", "ice", "ice", "haze", "acid", "furnace", "belt", "giant", "giant")
_MOST_GIANTS = 6


def traits_of(kind: str) -> set[str]:
    return {kind, *KINDS[kind].traits.split()}


def _is_wet(kind: str) -> bool:
    return "wet" in traits_of(kind)


def _coded_kind(code: str, dice: Dice) -> str | None:
    size, air, water = (digit_at(code, index) for index in (1, 2, 3))
    if size is None or air is None or water is None:
        return None
    if size == 0:
        return "belt"
    if air <= 3:
        return "ice" if water else "rock"
    if air in (11, 12):
        return "acid"
    if air == 10 or air > 14:
        return "haze"
    if water == 0 or water >= 9:
        return "sea" if water else "desert"
    return "steppe" if water <= 3 else dice.choice(("garden", "garden", "jungle"))


def main_kind(star: Star, fuel: Fuel, dice: Dice) -> str:
    if kind := _coded_kind(profile(star), dice) or _FIXED.get(star.body):
        return kind
    kinds = [kind for kind in KINDS if KINDS[kind].weight]
    if star.body in _HARSH:
        kinds = [kind for kind in kinds if "air" not in traits_of(kind)]
    if WATER in fuel.barred or WATER in tag_keys(star):
        kinds = [kind for kind in kinds if _is_wet(kind) != (WATER in fuel.barred)]
    return dice.choices(kinds, [KINDS[kind].weight for kind in kinds])[0]


def lesser_kinds(star: Star, main: str, fuel: Fuel, dice: Dice) -> list[str]:
    """A few more, with just the gas giants, belts and water that the star is known to have."""
    tags, pbg = tag_keys(star), dict(star.facts).get("PBG", "")
    belts, giants = digit_at(pbg, 1), digit_at(pbg, 2)
    kinds = ["giant"] * min(_MOST_GIANTS, max(giants or 0, GAS_GIANT in tags))
    kinds += ["belt"] * min(belts or 0, 3)
    if WATER in tags and not _is_wet(main):
        kinds.append("ice")
    barred = {
        "giant": giants is not None or GAS_GIANT in fuel.barred,
        "belt": belts is not None,
        "ice": WATER in fuel.barred,
    }
    free = [kind for kind in _LESSER if not barred.get(kind) and kind != main]
    wanted = 0 if star.body in _FIXED else dice.choice((1, 1, 2, 2, 3))
    while len(kinds) < wanted:
        kinds.append(dice.choice(free))
        free = [kind for kind in free if kind != kinds[-1]] or free
    return kinds


def population_power(star: Star, kind: str, fuel: Fuel, dice: Dice) -> int:
    """How many noughts the population has. With 0, nobody lives there."""
    if (coded := digit_at(profile(star), 4)) is not None:
        return coded
    most = 9 if "air" in traits_of(kind) else 6 if KINDS[kind].weight else 4
    if "capital" in tag_keys(star):
        return most
    if port_grade(star) == "major":
        return dice.randint(min(5, most), most)
    if fuel.sold or port_grade(star) == "minor" or kind == "station":
        return dice.randint(1, most - 1)
    is_empty = star.body in _FIXED or dice.chance(0.2 if "air" in traits_of(kind) else 0.55)
    return 0 if is_empty else dice.randint(1, most - 3)


def population_text(power: int, dice: Dice) -> str:
    people = dice.randint(11, 99) * 10**power // 10
    for size, word in ((10**9, "billion"), (10**6, "million")):
        if people >= size:
            return f"{people / size:g} {word}"
    return f"{people:,}"
