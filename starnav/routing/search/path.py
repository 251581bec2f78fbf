"""A route in the search's own terms."""

from typing import NamedTuple

from starnav.routing.legs.prices import Prices
from starnav.routing.legs.survey import NO_FUELLING, Fuelling


class Step(NamedTuple):
    tail: int
    head: int
    row: int  # of the trip map's kinds: a space, or a gate
    fuelling: Fuelling = NO_FUELLING
    is_clear: bool = False  # it is known to meet no hazard


class Path(NamedTuple):
    """Its hours include time in port at its start. That is the same for every path, so it sways no choice."""

    expected_hours: float = 0.0
    risk: float = 0.0
    steps: tuple[Step, ...] = ()

    def weight(self, prices: Prices) -> float:
        """With fuel and tolls left out."""
        by_time = prices.per_hour * self.expected_hours
        return by_time + prices.per_risk * self.risk + prices.per_leg * len(self.steps)

    def then(self, other: "Path") -> "Path":
        return Path(
            self.expected_hours + other.expected_hours, self.risk + other.risk, self.steps + other.steps
        )
