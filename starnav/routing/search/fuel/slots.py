"""The states that a ship can be in at one star, and the moves between them."""

from typing import Any, NamedTuple

from starnav.rules.fuel import Source, Tank


class Pump(NamedTuple):
    """A move within a star."""

    tail: int
    head: int
    source: int | None = None  # it takes on one unit from this source
    begins: bool = False  # and that is the first unit


class Slots:
    """A slot is a phase and a level. A level is an amount of fuel and its quality.

    A ship arrives, takes on a unit at a time from one source, and is then ready to leave. Price and time
    are in proportion to the amount, so this offers every amount with few moves. The slots of arrival come
    first, and so are the levels themselves. A ship with no tank has one level.
    """

    def __init__(self, tank: Tank | None, sources: tuple[Source, ...]) -> None:
        self.sources = sources
        self.size = tank.size if tank else 0
        is_mixed = tank and (tank.unrefined or any(source.unrefined for source in sources))
        self.qualities = 2 if is_mixed else 1
        self.per_phase = (self.size + 1) * self.qualities
        self.ready = self.per_phase  # add it to a level
        self.first = self.level(tank.aboard, tank.unrefined) if tank else 0
        self.levels = [0, *range(self.qualities, self.per_phase)]

        self.count = 2 * self.per_phase
        self.pumps = [Pump(level, self.ready + level) for level in self.levels]
        self.pumps_of = [self._pumps_of(number) for number in range(len(sources))]
        self.done = self._new_slot()  # the trip ends here, whatever is left in the tank
        self.pumps_from: dict[int, list[Pump]] = {}
        for pump in (*self.pumps, *(pump for pumps in self.pumps_of for pump in pumps)):
            self.pumps_from.setdefault(pump.tail, []).append(pump)

    def level(self, fuel: Any, quality: int) -> Any:
        """Of one amount, or an array of them. An empty tank is clean."""
        return fuel * self.qualities + quality * (fuel > 0)

    def contents(self, slot: int) -> tuple[int, int]:
        """Of a ship that has arrived or is ready: the fuel, and 1 if it is unrefined."""
        return divmod(slot % self.per_phase, self.qualities)

    def _new_slot(self) -> int:
        self.count += 1
        return self.count - 1

    def _pumps_of(self, source: int) -> list[Pump]:
        """Each unit is the last, or leads to the source's own phase, where more can follow."""
        pumps = []
        pumping: dict[int, int] = {}  # that phase's slot for each level that it has
        for level in self.levels:
            fuel, quality = self.contents(level)
            if fuel == self.size:
                continue
            fuller = self.level(fuel + 1, quality | self.sources[source].unrefined)
            heads = [self.ready + fuller]
            if fuel + 1 < self.size:
                if fuller not in pumping:
                    pumping[fuller] = self._new_slot()
                heads.append(pumping[fuller])
            pumps += [Pump(level, head, source, begins=True) for head in heads]
            if level in pumping:
                pumps += [Pump(pumping[level], head, source) for head in heads]
        return pumps
