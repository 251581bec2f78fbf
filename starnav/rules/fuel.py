"""A ship's tank, and where it can be filled."""

from collections.abc import Iterable
from typing import NamedTuple

from starnav.model import Ship
from starnav.rules.declared import Fuel, FuelSource
from starnav.rules.dice import Dice
from starnav.rules.formula import tag_key
from starnav.rules.stats import Stats

_MOST = 1e12


class Source(NamedTuple):
    """A source that this ship can use. Its price and its time are in proportion to the units taken."""

    key: str
    name: str
    tags: frozenset[str]  # a star needs one of these, unless there are none
    unless: frozenset[str]  # and none of these
    price: float  # for each unit
    hours: float  # the mean, for each unit
    unrefined: bool  # for this ship: never, if it has a purifier
    dice: Dice | None  # thrown once for the time, however much is taken

    def is_at(self, tags: Iterable[str]) -> bool:
        """Whether a star with these tags has it."""
        keys = set(map(tag_key, tags))
        return (not self.tags or not keys.isdisjoint(self.tags)) and keys.isdisjoint(self.unless)


class Tank:
    """Get one from `Rules.tank`. Amounts are whole `unit`s, and `Rules.burn` gives a leg's."""

    def __init__(self, fuel: Fuel, stats: Stats) -> None:
        self._fuel, self._stats = fuel, stats
        values = stats.values
        self.unit = fuel.unit
        self.size = max(int(values[fuel.tank]), 0)
        self.aboard = min(max(int(values[fuel.aboard]), 0), self.size)
        self.purified = bool(fuel.purified and fuel.purified(values))
        self.unrefined = bool(fuel.unrefined and values[fuel.unrefined]) and not self.purified
        self.sources = tuple(
            self._source(key, source)
            for key, source in fuel.sources.items()
            if not source.when or source.when(values)
        )

    def _source(self, key: str, source: FuelSource) -> Source:
        values, dice, chances = self._stats.values, None, {0: 1.0}
        if source.dice:
            dice = source.dice(values)
            chances = {total: dice.chance(total, total) for total in source.dice.totals(dice)}
        return Source(
            key=key,
            name=source.name,
            tags=frozenset(map(tag_key, source.tags)),
            unless=frozenset(map(tag_key, source.unless)),
            price=source.price.within(values, 0, _MOST),
            hours=sum(chance * self.hours(key, 1, total) for total, chance in chances.items()),
            unrefined=source.unrefined and not self.purified,
            dice=dice,
        )

    def sources_at(self, tags: Iterable[str]) -> tuple[Source, ...]:
        tags = tuple(tags)
        return tuple(source for source in self.sources if source.is_at(tags))

    def hours(self, source: str, amount: int, roll: int = 0) -> float:
        """The true time to take on that much, given the total of the source's dice."""
        values = {**self._stats.values, "roll": float(roll)}
        return amount * self._fuel.sources[source].hours.within(values, 0, _MOST)

    def holding(self, amount: int, *, unrefined: bool) -> Ship:
        """The ship with that much aboard. An empty tank is clean again."""
        ship = self._stats.with_value(self._fuel.aboard, amount)
        if not self._fuel.unrefined:
            return ship
        return Stats(self._stats.settings, ship).with_value(self._fuel.unrefined, unrefined and amount > 0)
