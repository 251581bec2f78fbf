"""Dice: their odds, and throws that are seeded or typed in."""

import os
import random
import re
from collections import deque
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from starnav.errors import StarnavError
from starnav.model.voyage import How


class Dice(NamedTuple):
    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}"

    @property
    def low(self) -> int:
        return self.number

    @property
    def high(self) -> int:
        return self.number * self.sides

    def checked(self, total: int, reason: str = "") -> int:
        if not self.low <= total <= self.high:
            throw = f"{reason} ({self})" if reason else str(self)
            raise StarnavError(f"{throw} gives {self.low} to {self.high}, so it cannot be {total}.")
        return total

    def roll(self, generator: random.Random) -> int:
        # random() is the one method whose sequence Python promises to keep from version to version.
        return sum(1 + int(generator.random() * self.sides) for _ in range(self.number))

    def chances(self) -> dict[int, float]:
        throws = self.sides**self.number
        return {total: count / throws for total, count in enumerate(_ways(self), self.low)}

    def chance(self, low: int, high: int) -> float:
        """Of a total from `low` to `high`, both of which the dice can give."""
        if self.number == 1:
            return (high - low + 1) / self.sides
        return sum(_ways(self)[low - self.low : high - self.low + 1]) / self.sides**self.number


@lru_cache(maxsize=256)
def _ways(dice: Dice) -> list[int]:
    """How many throws give each total, from the lowest up."""
    ways = [1]
    for _ in range(dice.number):
        sums = [*[0] * dice.sides, *accumulate([*ways, *[0] * (dice.sides - 1)])]
        ways = [high - low for low, high in zip(sums, sums[dice.sides :], strict=False)]
    return ways


@cache
def parse(text: str) -> Dice:
    match = re.fullmatch(r"([1-9]\d?)?d([1-9]\d{0,6})", text.strip().lower())
    if not match:
        raise StarnavError(f"“{text}” is not a throw such as 3d6 or d20.")
    return Dice(int(match[1] or 1), int(match[2]))


def totals(text: str) -> list[int]:
    """Typed totals, with commas or spaces between them."""
    words = text.replace(",", " ").split()
    if wrong := [word for word in words if not re.fullmatch(r"-?[0-9]{1,9}", word)]:
        raise StarnavError(f"“{wrong[0]}” is not the total of a throw. Give whole numbers, such as 1,7.")
    return [int(word) for word in words]


class Roller:
    """Typed totals in order, then a seeded generator. `seed` and `thrown` are all of its state."""

    def __init__(self, seed: int | str | None = None, typed: Iterable[int] = (), thrown: int = 0) -> None:
        self.seed = os.urandom(8).hex() if seed is None else str(seed)
        self.typed = deque(typed)
        self.thrown = thrown

    def throw(self, dice: Dice, reason: str = "") -> tuple[int, How]:
        self.thrown += 1
        if self.typed:
            return dice.checked(self.typed.popleft(), reason), "typed"
        return dice.roll(random.Random(f"{self.seed}/{self.thrown}")), "rolled"
