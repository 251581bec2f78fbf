"""Reading and setting a ship's stats by name, wherever the ship keeps them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Settings, Ship, checked
from starnav.model.units import in_parsecs, in_unit, read_distance, reworded
from starnav.rules.declared import Stat, StatValue
from starnav.rules.faults import BookError
from starnav.rules.house_numbers import campaign_values
from starnav.rules.library import book_of

T = TypeVar("T")

_ANSWERS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_LARGEST = 1e15


def _slot(key: str, stat: Stat) -> str:
    """Its key in `Ship.stats`. A stat with a field goes there only with a value that the field cannot hold,
    under a key that no other book's stat can have."""
    return f"ship.{stat.field}" if stat.field else key


def _usual_option(stat: Stat) -> str:
    return stat.default_option or next(iter(stat.options))


class Stats:
    """One ship's stats under the campaign's book. `stats[key]` is a value, brought within its limits.

    A formula that fails for this ship is passed over and noted in `fault`, so that the ship can still be
    shown and mended. `Rules` prices no leg for such a ship.
    """

    def __init__(self, settings: Settings, ship: Ship) -> None:
        self.settings, self.ship, self.book = settings, ship, book_of(settings)
        self.values: dict[str, Any] = dict(campaign_values(settings))  # as formulas read them
        self._stats: dict[str, StatValue] = {}
        self.fault: BookError | None = None
        stored = dict(ship.stats)
        for key, stat in self.book.stats.items():
            held = stored.get(_slot(key, stat), getattr(ship, stat.field) if stat.field else None)
            value = self._stats[key] = self._fitted(key, stat, held)
            if stat.kind == "choice":
                chosen = stat.options[str(value)]
                self.values[key] = chosen.name
                for figure in {name for option in stat.options.values() for name in option.figures}:
                    self.values[f"{key}.{figure}"] = chosen.figures.get(figure, 0.0)
            else:
                self.values[key] = float(value or 0)

    def _tried(self, work: Callable[[], T], otherwise: T) -> T:
        try:
            return work()
        except BookError as error:
            self.fault = self.fault or error
            return otherwise

    def __getitem__(self, key: str) -> Any:
        self.declared(key)
        return self._stats[key]

    def declared(self, key: str) -> Stat:
        if key not in self.book.stats:
            known = ", ".join(self.book.stats)
            raise StarnavError(f"{self.book.title} has no stat called “{key}”. Its stats: {known}.")
        return self.book.stats[key]

    def limits(self, key: str) -> tuple[float, float]:
        """They can depend on other stats, as the fuel aboard does on the tank."""
        return self._tried(lambda: self._limits(key), (-_LARGEST, _LARGEST))

    def _limits(self, key: str) -> tuple[float, float]:
        stat = self.declared(key)
        low, high = (each.within(self.values, -_LARGEST, _LARGEST) for each in (stat.min, stat.max))
        if stat.kind == "whole":
            low, high = math.ceil(low), math.floor(high)
        if low > high:
            raise BookError(f"stats.{key}", "its min is above its max")
        return low, high

    def default(self, key: str) -> StatValue:
        stat = self.declared(key)
        return None if stat.kind == "age" else self._fitted(key, stat, None)

    def shown(self) -> list[str]:
        """The keys of the stats that this campaign has a use for."""
        return [
            key
            for key, stat in self.book.stats.items()
            if self.book.in_use(self.settings, stat.ways) and self._applies(stat)
        ]

    def _applies(self, stat: Stat) -> bool:
        return self._tried(lambda: not stat.when or bool(stat.when(self.values)), otherwise=True)

    def text(self, key: str) -> str:
        """Its value as people read it, and as `typed` takes it."""
        stat, value = self.declared(key), self[key]
        if stat.kind == "choice":
            return stat.options[value].name
        if stat.kind == "yes-no":
            return "yes" if value else "no"
        return stat.none if value is None else f"{self._figure(stat, value):.15g}"

    def _figure(self, stat: Stat, value: float) -> float:
        return in_unit(value, self.settings.unit, stat.power) if stat.power else value

    def worded(self, key: str, words: str) -> str:
        """The book's words about a stat, such as its label, in the unit that its figure is shown in."""
        return reworded(words, self.settings.unit) if self.declared(key).power else words

    def rounded(self, key: str) -> str:
        """As `text`, without the long tail of a figure that has been converted."""
        converted = self.declared(key).power and self.settings.unit != "pc" and self[key] is not None
        return f"{float(format(float(self.text(key)), '.4g')):.15g}" if converted else self.text(key)

    def brief(self, key: str) -> str:
        """Its part in a one-line description, if it has one."""
        stat, value = self.declared(key), self[key]
        if value is None or value is False:
            return stat.brief_none
        if stat.brief:
            values = self.values | {key: float(self.rounded(key))} if stat.power else self.values
            return self.worded(key, self._tried(lambda: stat.brief(values), ""))
        if not stat.route_row:
            return ""
        if value is True:
            return stat.label
        return self.worded(key, f"{stat.label} {self.rounded(key)} {stat.unit}".strip())

    def typed(self, key: str, text: str) -> StatValue:
        """The value that a person means by `text`."""
        stat, word = self.declared(key), text.strip().casefold()
        if stat.kind == "choice":
            names = {option.name.casefold(): name for name, option in stat.options.items()}
            return (names | {name.casefold(): name for name in stat.options}).get(word, text)
        if stat.kind == "yes-no":
            return _ANSWERS.get(word, text)
        if not stat.default and word in ("", "none", stat.none.casefold()):
            return None
        try:
            if stat.power == 1 or stat.unit == "pc" or key == self.book.range:
                return read_distance(word, self.settings.unit if stat.power else "pc")
            return in_parsecs(float(word.replace("−", "-")), self.settings.unit, stat.power)
        except (ValueError, StarnavError):
            return text

    def with_value(self, key: str, value: StatValue) -> Ship:
        """The ship with that stat set. None puts back the default. A value that does not fit is refused."""
        stat = self.declared(key)
        if value is not None:
            value = self._accepted(key, stat, value)
        elif stat.field:
            value = self.default(key)
        if stat.kind == "age" and value is not None:
            value = self.settings.now - 24 * float(value)
        slot = _slot(key, stat)
        others = tuple(pair for pair in self.ship.stats if pair[0] != slot)
        ship = replace(self.ship, stats=others)
        if stat.field and (held := _in_field(ship, stat.field, value)):
            return held
        if value is None:
            return ship
        return replace(ship, stats=tuple(sorted((*others, (slot, value)), key=lambda pair: pair[0])))

    def _accepted(self, key: str, stat: Stat, value: bool | float | str) -> bool | float | str:
        if stat.kind == "choice":
            if str(value) in stat.options:
                return str(value)
            wanted = f"one of {', '.join(stat.options)}"
        elif stat.kind == "yes-no":
            if isinstance(value, bool):
                return value
            wanted = "yes or no"
        else:
            low, high = self.limits(key)
            whole = stat.kind == "whole"
            if not isinstance(value, str) and low <= value <= high and not (whole and value % 1):
                return int(value) if whole else float(value)
            low, high = self._figure(stat, low), self._figure(stat, high)
            value = value if isinstance(value, str) else self._figure(stat, value)
            wanted = f"a {'whole ' if whole else ''}number from {low:,.15g} to {high:,.15g}"
        given = f"{value:.15g}" if isinstance(value, float) else value
        raise StarnavError(f"{self.worded(key, stat.label)} ({key}) must be {wanted}, not “{given}”.")

    def _fitted(self, key: str, stat: Stat, held: Any) -> StatValue:
        """A ship can come from another book, or from an older copy of this one, so it can hold anything."""
        if stat.kind == "choice":
            return str(held) if str(held) in stat.options else _usual_option(stat)
        if isinstance(held, str) or (held is not None and math.isnan(held)):
            held = None
        if stat.kind == "age":
            held = 0.0 if held is None else (self.settings.now - held) / 24
        if held is None and stat.default:
            held = self._tried(partial(stat.default, self.values), 0.0)
        if stat.kind == "yes-no":
            return bool(held)
        if held is None:
            return None
        low, high = self.limits(key)
        value = min(max(held, low), high)
        return round(value) if stat.kind == "whole" else float(value)


def _in_field(ship: Ship, field: str, value: StatValue) -> Ship | None:
    """None if the field cannot hold it."""
    if isinstance(value, str) and value in map(str, range(10)):
        value = int(value)
    try:
        ship = checked(replace(ship, **{field: value}))
    except StarnavError:
        return None
    return replace(ship, full_hull=max(ship.full_hull, ship.hull)) if field == "hull" else ship


def with_stat(settings: Settings, ship: Ship, key: str, text: str) -> Ship:
    """Set a stat from what a person typed."""
    stats = Stats(settings, ship)
    return stats.with_value(key, stats.typed(key, text))


def new_ship(settings: Settings) -> Ship:
    """A ship with the book's defaults."""
    book = book_of(settings)
    ship = Ship(name=book.words.ship)
    for key, stat in book.stats.items():
        if stat.field:
            ship = Stats(settings, ship).with_value(key, None)
    return replace(ship, full_hull=ship.hull)
