import msgspec

from starnav.paths import RESOURCES
from starnav.rules import dice
from starnav.rules.steps import Data


class Figures(Data, frozen=True):
    section: int
    share: int
    crossing_size: float
    crossing_damage: int
    scatter_dice: str
    scatter_offset: int
    arrival_modifier: int
    archaic_modifier: int
    turn_degrees: int
    knock_out_die: str


BATTLE = msgspec.toml.decode((RESOURCES / "battle.toml").read_bytes(), type=Figures)
SCATTER = dice.parse(BATTLE.scatter_dice)
KNOCK_OUT = dice.parse(BATTLE.knock_out_die)
