"""A route in the search's own terms."""

from typing import NamedTuple

Step = tuple[int, int, int]  # from a node, to a node, in one of the trip map's spaces


class Path(NamedTuple):
    expected_hours: float = 0.0
    risk: float = 0.0
    steps: tuple[Step, ...] = ()

    def then(self, other: "Path") -> "Path":
        return Path(
            self.expected_hours + other.expected_hours, self.risk + other.risk, self.steps + other.steps
        )
