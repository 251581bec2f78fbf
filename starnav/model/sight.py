"""How a map with heights is looked at: from which angle, and which slice of it."""

import math
from typing import Any, NamedTuple

MAX_TILT = 80  # degrees. Edge on, a spot in the picture would be no one spot of the plane


class Sight(NamedTuple):
    """It flattens the map onto a sheet, without perspective. From above, the sheet is the map's own plane."""

    turn: float = 0  # degrees, anticlockwise
    tilt: float = 0  # degrees from straight above
    heights: tuple[float, float] | None = None  # the lowest and the highest that are shown, in parsecs

    @property
    def turned(self) -> bool:
        return bool(self.turn or self.tilt)

    @property
    def level(self) -> float:
        """The height of the grid and the regions: zero, or else the nearer face of the slice."""
        return min(max(0.0, self.heights[0]), self.heights[1]) if self.heights else 0.0

    def swung(self, turn: float, tilt: float) -> "Sight":
        """By so many more degrees."""
        return self._replace(
            turn=math.remainder(self.turn + turn, 360), tilt=min(max(self.tilt + tilt, 0), MAX_TILT)
        )

    def holds(self, z: Any) -> Any:
        """For a number, or for a whole array of them."""
        low, high = self.heights or (-math.inf, math.inf)
        return (z >= low) & (z <= high)

    def rise(self, z: Any) -> Any:
        """How far above its foot something at this height stands on the sheet."""
        return (z - self.level) * math.sin(math.radians(self.tilt))

    def project(self, x: Any, y: Any, z: Any = None) -> tuple[Any, Any]:
        """Onto the sheet. With no height, it lies on the plane."""
        if not self.turned:
            return x, y
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        up = (x * sin + y * cos) * math.cos(math.radians(self.tilt))
        return x * cos - y * sin, up if z is None else up + self.rise(z)

    def to_map(self, across: float, up: float, z: float | None = None) -> tuple[float, float]:
        """The x and y of what lies at that spot of the sheet: on the plane, or at this height."""
        if not self.turned:
            return across, up
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        away = (up - (0 if z is None else self.rise(z))) / math.cos(math.radians(self.tilt))
        return across * cos + away * sin, away * cos - across * sin


FROM_ABOVE = Sight()
