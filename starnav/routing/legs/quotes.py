"""What the rulebook says of a leg, asked as seldom as the book allows."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from starnav.model import Course, Settings, Ship
from starnav.model.chart import Space
from starnav.routing.legs.by_length import ByLength
from starnav.rules import Inputs, Rules, steps_of

_MOST_KEPT = 200_000


class Quote(NamedTuple):
    """A flight, with no time in port or at the pump. Its planned hours are `hours` + `hourly` x distance."""

    hours: float
    hourly: float  # 0 unless the quote holds at every distance
    factor: float
    delay: float
    mishap: float
    burn: int
    barred: str | None

    def planned(self, distance: float) -> float:
        return self.hours + self.hourly * distance

    def expected(self, distance: float) -> float:
        return self.planned(distance) * self.factor + self.delay


class Quotes:
    """For one ship in one campaign. A course's own distance is ignored, so that like legs share a quote."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.spaces = rules.spaces
        self._inputs: dict[Space, Inputs] = {}
        self._lines: dict[Course, Quote | None] = {}
        self._by_length: dict[Course, ByLength] = {}
        self._points: dict[tuple[Course, float], Quote] = {}

    def inputs(self, space: Space) -> Inputs:
        if space not in self._inputs:
            self._inputs[space] = self.rules.inputs(space)
        return self._inputs[space]

    def line(self, course: Course) -> Quote | None:
        """The quote for every distance, if there is one."""
        if course not in self._lines:
            self._lines[course] = self._line(course)
        return self._lines[course]

    def _line(self, course: Course) -> Quote | None:
        if course.gate_hours is not None:
            return self._ask(course)
        if self.inputs(course.space).by_distance != "linear":
            return None
        values = self.rules.values(course)
        hours = self.rules.book.way(course.space).hours
        at_zero, at_one = (hours(values | {"distance": distance}) for distance in (0.0, 1.0))
        if not 0 <= at_zero <= at_one:
            return None  # the line dips below zero somewhere, and the time does not
        return self._ask(replace(course, distance=1.0))._replace(hours=at_zero, hourly=at_one - at_zero)

    def quote(self, course: Course, distance: float) -> Quote:
        if line := self.line(course):
            return line
        if self.inputs(course.space).by_distance == "steps":
            distance = steps_of(distance)
        if (quote := self._points.get((course, distance))) is None:
            if len(self._points) > _MOST_KEPT:
                self._points.clear()
            quote = self._points[course, distance] = self._ask(replace(course, distance=distance))
        return quote

    def by_length(self, course: Course) -> ByLength:
        if course not in self._by_length:
            self._by_length[course] = ByLength(self.rules, course)
        return self._by_length[course]

    def _ask(self, course: Course) -> Quote:
        rules = self.rules
        odds = rules.odds(course)
        return Quote(
            hours=odds.planned_hours,
            hourly=0.0,
            factor=odds.factor,
            delay=odds.delay,
            mishap=odds.mishap,
            burn=rules.burn(course),
            barred=rules.leg_barred(course),
        )


@lru_cache(maxsize=32)
def _quotes(settings: Settings, ship: Ship) -> Quotes:
    return Quotes(Rules(settings, ship))


def quotes_of(rules: Rules) -> Quotes:
    return _quotes(rules.settings, rules.ship)
