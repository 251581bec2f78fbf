"""Archaic ships and foldspace drives in combat."""

from msgspec.structs import replace

from starnav.battle.figures import BATTLE, KNOCK_OUT
from starnav.battle.table import name_of, put
from starnav.battle.turns import just_arrived, reported
from starnav.errors import StarnavError
from starnav.model.battle import Battle, Warship


def turning_cost(speed: int, degrees: int) -> int:
    """The movement points that an archaic ship pays. Other ships turn for free."""
    return -(-speed * abs(degrees) // BATTLE.turn_degrees)


def attack_modifiers(
    battle: Battle, attacker: Warship, target: Warship, *, surprise: bool = False
) -> list[tuple[str, int]]:
    """(source, amount) for those that come from these rules."""
    if just_arrived(battle, attacker):
        raise StarnavError(f"{name_of(attacker)} arrived this turn, and cannot fire.")
    modifiers = []
    if attacker.archaic and not target.archaic and not surprise:
        modifiers.append(("archaic ship against a foldspace ship", BATTLE.archaic_modifier))
    if just_arrived(battle, target):
        modifiers.append(("target arrived this turn, so no modifiers for movement", BATTLE.arrival_modifier))
    return modifiers


def knock_out(battle: Battle, target: Warship, second: int, *, damaged: bool = True) -> Battle:
    """After a natural 20 on an attack, `second` is the die thrown again."""
    name = name_of(target)
    if target.archaic:
        raise StarnavError(f"{name} is archaic, and has no foldspace drive to knock out.")
    throws = f"A natural {KNOCK_OUT.high} on {name}, then {KNOCK_OUT.checked(second, 'The second throw')}"
    if second < KNOCK_OUT.high or not damaged:
        return reported(battle, f"{throws}{'' if damaged else ', but no damage'}: its foldspace drive holds.")
    battle = put(battle, replace(target, helpless=True))
    return reported(battle, f"{throws}: its foldspace drive is knocked out. It is helpless, and cannot move.")
