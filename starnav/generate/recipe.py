"""What to generate."""

import math
import random
from typing import Annotated, Literal

from msgspec import Meta

from starnav.errors import StarnavError
from starnav.model.base import Value, checked
from starnav.model.chart import USUAL_SPACE, Space
from starnav.model.settings import Grid, Settings
from starnav.model.units import Unit
from starnav.rules import Book
from starnav.rules.trial import named_or_read

Shape = Literal["even", "clusters", "rift", "spiral"]

SHAPE_NAMES: dict[Shape, str] = {
    "even": "Even",
    "clusters": "Clusters",
    "rift": "Rift",
    "spiral": "Spiral arms",
}
MAX_STARS = 500_000
MAX_SEED = 2**63 - 1
MIN_DENSITY, MAX_DENSITY = 0.02, 1.0
MAX_DEPTH = 200
MAX_HAZARDS_PER_100 = 25
MAX_HAZARDS = 10_000
MAX_FACTIONS = 40
MAX_FILLED = 20_000  # stars, at one go
FILLED_WHOLE, FILLED_NEAR_SHIP = 2_000, 400


def new_seed() -> int:
    """Short enough to note down."""
    return random.randrange(1_000_000)


def check_filled(stars: int) -> None:
    if stars > MAX_FILLED:
        raise StarnavError(f"That is {stars:,} stars to fill in, and the limit is {MAX_FILLED:,} at a time.")


class Recipe(Value, frozen=True, kw_only=True):
    stars: Annotated[int, Meta(ge=1, le=MAX_STARS)] = 110
    grid: Grid = "hex"
    unit: Unit = "pc"  # that the campaign works in; the figures here are parsecs whatever it is
    shape: Shape = "even"
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0
    # Stars per square parsec, seen from above.
    density: Annotated[float, Meta(ge=MIN_DENSITY, le=MAX_DENSITY)] = 0.4
    depth: Annotated[float, Meta(ge=0, le=MAX_DEPTH)] = 0.0  # the thickness of a free map
    # None suits the number to the size of the map.
    hazards_per_100: Annotated[float, Meta(ge=0, le=MAX_HAZARDS_PER_100)] | None = None
    factions: Annotated[int, Meta(ge=0, le=MAX_FACTIONS)] | None = None
    lanes: bool = True
    secrets: bool = False
    # Whether systems get worlds, a port and a hook. None: all of them, or on a large map those near the ship.
    fill: bool | None = None
    spaces: Annotated[tuple[Space, ...], Meta(min_length=1)] = (
        USUAL_SPACE,
    )  # the default: the book's usual ways
    name: str = ""
    rules: str = Settings().rules  # a built-in book's name, or a book's text

    def check(self) -> None:
        checked(self)
        if not math.isfinite(self.hazards_per_100 or 0):
            raise StarnavError("The number of hazards must be a finite number.")
        if self.depth and self.grid == "hex":
            raise StarnavError("A hex map is flat. Choose the free grid to give the map depth.")
        for way in map(self.book.way, self.spaces):
            if way.fallback:
                others = ", ".join(key for key in self.book.ways if key != self.book.fallback_way)
                raise StarnavError(f"{way.name} is everywhere already. Choose among {others}.")
        if self.fill:
            check_filled(self.stars)
        if self.hazards > MAX_HAZARDS:
            raise StarnavError(f"That makes {self.hazards:,} hazards, and the limit is {MAX_HAZARDS:,}.")

    @property
    def book(self) -> Book:
        return named_or_read(self.rules)

    @property
    def ways(self) -> tuple[Space, ...]:
        return self.book.campaign_ways(Settings(spaces=self.spaces)) or (self.book.main_way,)

    @property
    def hazards(self) -> int:
        """How many in the main way. A small map needs more than its share to offer a choice of routes."""
        rate = max(1, 50 / math.sqrt(self.stars)) if self.hazards_per_100 is None else self.hazards_per_100
        return round(self.stars * rate / 100)

    @property
    def faction_count(self) -> int:
        usual = min(24, round(1 + math.sqrt(self.stars) / 5)) if self.stars >= 10 else 0
        return min(self.stars, usual if self.factions is None else self.factions)

    @property
    def jump(self) -> int:
        """The range that puts some twenty stars within one jump, so that a ship is seldom stranded."""
        flat = math.sqrt(20 / math.pi / self.density)
        deep = math.cbrt(15 / math.pi * self.depth / self.density)
        return math.ceil(max(flat, deep))
