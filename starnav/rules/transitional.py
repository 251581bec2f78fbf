"""Dark Stars' figures under fixed names, for the code that does not yet ask the campaign's book.

Delete it, with `book.py`, `figures.py` and its two names in `__init__.py`, once nothing imports them.
"""

from typing import NamedTuple

from starnav.rules.library import built_in
from starnav.rules.odds import Terms
from starnav.rules.steps import Data, Result
from starnav.rules.tally import hull_left

__all__ = ["DRIVES", "FIGURES", "HOUSE", "STEPS", "Data", "Terms", "hull_left"]

_BOOK = built_in("dark-stars")


class Drive(NamedTuple):
    type: int
    hours: int  # per parsec
    price: int | None
    modifier: int


class HouseNumber(NamedTuple):
    label: str
    default: int | float
    min: float
    max: float
    spaces: tuple[str, ...]
    unit: str
    whole: bool


class Figures(NamedTuple):
    trained_pilot: int
    fold_years: float
    crossing_size: float
    crossing_damage: int


class Narrated(NamedTuple):
    name: str
    text: str


DRIVES = tuple(  # indexed by type
    Drive(
        type=int(key),
        hours=int(option.figures["hours"]),
        price=None if option.price is None else int(option.price),
        modifier=int(option.figures.get("modifier", 0)),
    )
    for key, option in sorted(_BOOK.stats["drive"].options.items())
)
HOUSE = {
    key: HouseNumber(n.label, n.default, n.min, n.max, n.ways, n.unit, n.whole)
    for key, n in _BOOK.house.items()
}
FIGURES = Figures(
    trained_pilot=_BOOK.figures["trained_pilot"].whole({}),
    fold_years=_BOOK.figures["usual_fold_years"]({}),
    crossing_size=_BOOK.figures["crossing_size"]({}),
    crossing_damage=_BOOK.figures["crossing_damage"].whole({}),
)
STEPS = {key: Narrated(s.name, s.text.text) for key, s in _BOOK.steps.items() if isinstance(s, Result)}
