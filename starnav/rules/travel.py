"""The rules as they apply to one ship in one campaign."""

import math
from typing import Any, NamedTuple

from propcache.api import cached_property

from starnav.model import Course, Settings, Ship, words
from starnav.model.chart import USUAL_SPACE, Space
from starnav.rules import odds as exact
from starnav.rules.check import Check, main_check
from starnav.rules.declared import Bar
from starnav.rules.faults import BookError
from starnav.rules.formula import tag_key
from starnav.rules.fuel import Tank
from starnav.rules.inputs import Inputs, inputs_of
from starnav.rules.library import book_of
from starnav.rules.odds import Odds, Outcome, Terms
from starnav.rules.rulebook import NO_ROLL, is_of_leg
from starnav.rules.stats import Stats

TOLERANCE = 1e-6  # parsecs: rounding must not add a step to a leg, or put it out of range
_MOST_HOURS = 1e30
_MOST_DRIVES = 12


def steps_of(distance: float) -> int:
    """A leg's distance rounded up, and at least 1."""
    return max(math.ceil(distance - TOLERANCE), 1)


class DriveChoice(NamedTuple):
    name: str
    price: float | None  # None: not for sale, or the book has no prices
    ship: Ship  # with that drive fitted
    fitted: bool  # it is the one that the ship has


def _needs_leg(bar: Bar) -> bool:
    return any(map(is_of_leg, bar.when.names))


class Rules:
    """Cheap to make: what is costly is cached by the figures that it depends on.

    A fault in a GM's formula that shows only for this ship or this leg raises a BookError.
    """

    def __init__(self, settings: Settings, ship: Ship) -> None:
        self.settings, self.ship, self.book = settings, ship, book_of(settings)

    @cached_property
    def stats(self) -> Stats:
        return Stats(self.settings, self.ship)

    @property
    def range(self) -> float | None:
        """The longest leg, gates aside. None: no limit."""
        return self.stats[self.book.range] if self.book.range else None

    @property
    def port_hours(self) -> float:
        """Spent at each star between the start and the destination."""
        return 24 * max(self.stats.values["port_days"], 0.0)

    @property
    def daily_cost(self) -> float:
        return max(self.stats.values["daily_cost"], 0.0)

    @cached_property
    def tank(self) -> Tank | None:
        """None in a book with no fuel."""
        return Tank(self.book.fuel, self.stats) if self.book.fuel else None

    @property
    def sound_tank(self) -> Tank | None:
        """For display: None too where the book fails for this ship's tank. `barred` then gives the fault."""
        try:
            return self.tank
        except BookError:
            return None

    @property
    def description(self) -> str:
        """One line, such as "Type 3 drive, save 15, trained pilot"."""
        text = ", ".join(filter(None, map(self.stats.brief, self.stats.shown())))
        return text[:1].upper() + text[1:]

    def drive_choices(self) -> list[DriveChoice]:
        """For "Which drive?", in the book's order. Empty in a book with no drive."""
        if not (key := self.book.drive):
            return []
        stats, stat = self.stats, self.book.stats[key]
        if stat.kind == "choice":
            return [
                DriveChoice(option.name, option.price, stats.with_value(key, name), name == stats[key])
                for name, option in stat.options.items()
            ]
        low, high = map(int, stats.limits(key))
        low = max(low, min((stats[key] or 0) - _MOST_DRIVES // 2, high - _MOST_DRIVES + 1))
        return [
            DriveChoice(f"{stat.label} {value}", None, stats.with_value(key, value), value == stats[key])
            for value in range(low, high + 1)[:_MOST_DRIVES]
        ]

    @property
    def spaces(self) -> tuple[Space, ...]:
        """The keys of the ways that the ship can use, in the book's order."""
        return tuple(space for space in self.book.ways if not self.barred(space))

    def barred(self, space: Space) -> str | None:
        """Why the ship cannot use a way, as a clause with no capital and no full stop.

        A fault in the book that this ship meets on every leg is such a reason.
        """
        try:
            return self.declared_bar(space)
        except BookError as error:
            return f"the rulebook fails for this ship at {error.place}: {error.reason}"

    def _sound_values(self) -> dict[str, Any]:
        """The ship's figures. Raises the fault of any formula of its stats or its tank."""
        if self.stats.fault:
            raise self.stats.fault.with_traceback(None)
        _ = self.tank
        return self.stats.values

    def declared_bar(self, space: Space) -> str | None:
        """As `barred`, but it raises a fault in the book."""
        book, values = self.book, self._sound_values()
        if space not in book.ways and space != USUAL_SPACE:
            return f"{book.title} has no way to travel called “{space}”"
        key, way = book.way_key(space), book.way(space)

        def first_of(bars: tuple[Bar, ...]) -> str | None:
            return next(
                (bar.reason(values) for bar in bars if not _needs_leg(bar) and bar.when(values)), None
            )

        if reason := first_of(book.barred):
            return reason
        fitted = key in book.ship_ways(self.ship)
        if way.fallback:
            if not fitted and not values[way.fallback.stat]:
                return way.fallback.otherwise
        elif key not in book.campaign_ways(self.settings):
            return f"this campaign has no {way.name}"
        elif not fitted:
            return f"the ship is not fitted for {way.name}"
        return first_of(way.barred)

    def leg_barred(self, course: Course) -> str | None:
        """Why the book bars this leg in a way that is open. It leaves out the range, the tank and the map."""
        if course.gate_hours is not None:
            return None
        values = self.values(course)
        for bar in (*self.book.barred, *self.book.way(course.space).barred):
            if _needs_leg(bar) and bar.when(values):
                return bar.reason(values)
        odds = self.odds(course)
        if odds.endless:
            length = words.distance(course.distance, self.settings)
            return f"a leg of {length} needs a throw that this crew can never make"
        return None if odds.arrives else "the ship could never arrive"

    def in_range(self, course: Course) -> bool:
        reach = self.range
        return reach is None or course.gate_hours is not None or course.distance <= reach + TOLERANCE

    def values(self, course: Course, hazards: str = "") -> dict[str, Any]:
        """All that the book's formulas can read on this leg, before any throw."""
        book, way, tank = self.book, self.book.way(course.space), self.tank
        lane = course.charted and way.lanes
        unrefined = False
        if tank and book.fuel and book.fuel.unrefined and not tank.purified:
            unrefined = tank.unrefined if course.unrefined is None else course.unrefined
        values = self._sound_values() | {
            "distance": float(course.distance),
            "steps": float(steps_of(course.distance)),
            "penalty": float(course.penalty if way.regions else 0),
            "in_region": float(way.regions and course.in_region),
            "lane": float(lane),
            "lane_modifier": float(course.modifier if lane else 0),
            "beacon": float(course.beacon),
            "on_unrefined": float(unrefined),
            "hazards": hazards or "Hazards",
        }
        if book.tag_names:
            tags = {f"from_tag:{tag_key(tag)}" for tag in course.start_tags}
            tags |= {f"to_tag:{tag_key(tag)}" for tag in course.end_tags}
            values |= {name: float(name in tags) for name in book.tag_names}
        gate = course.gate_hours
        values["planned"] = way.hours.within(values, 0, _MOST_HOURS) if gate is None else gate
        return values | dict.fromkeys(book.kept, 0.0)

    def opening(self, course: Course) -> tuple[str, ...]:
        """The steps that a leg starts with."""
        return self.book.way(course.space).start if course.gate_hours is None else ()

    def terms(self, course: Course) -> Terms:
        """A key for caching whatever is made from a leg's outcomes, along with its `opening`."""
        return self._terms(course, self.values(course))

    def _terms(self, course: Course, values: dict[str, Any]) -> Terms:
        way = self.book.way_key(course.space)
        read = self.book.reads(self.opening(course), way)
        return Terms(self.book, way, tuple([(name, values[name]) for name in read]))

    def planned_hours(self, course: Course) -> float:
        return self.values(course)["planned"]

    def burn(self, course: Course) -> int:
        """The units of fuel that a leg takes, rounded up."""
        if not self.book.fuel or course.gate_hours is not None:
            return 0
        return math.ceil(self.book.fuel.burn.within(self.values(course), 0, 1e12) - TOLERANCE)

    def odds(self, course: Course) -> Odds:
        """Exact, with no refuelling or port time. The expected time means nothing if `arrives` is 0."""
        values = self.values(course)
        odds = exact.odds(self.opening(course), self._terms(course, values))
        return odds._replace(planned_hours=values["planned"])

    def outcomes(self, course: Course) -> list[Outcome]:
        """The distribution, for forecasts. Like courses get the very same list, so leave it as it is."""
        return exact.outcomes(self.opening(course), self.terms(course))

    def check(self, course: Course) -> Check | None:
        """The throw that the leg hangs on, if there can be one."""
        opening, terms, values = self.opening(course), self.terms(course), self.values(course)

        def found() -> list[Check | None]:
            check = main_check(self.book, terms.way, opening, values)
            skipped = self.odds(course).bands[NO_ROLL]
            return [check._replace(called=self.book.words.called) if check and 0 < skipped < 1 else check]

        # A modifier's name can show any stat.
        key = "check", opening, terms, tuple(self.stats.values.values())
        return self.book.remembered(key, found)[0]

    def inputs(self, space: Space) -> Inputs:
        """What this ship's legs in a way depend on."""
        purified = bool(self.tank and self.tank.purified)
        return inputs_of(self.book, self.book.way_key(space), self.stats.values, purified=purified)

    def rate(self, course: Course) -> tuple[float, float]:
        """Expected hours per parsec, and expected hours whatever the distance.

        It holds only in a way whose `inputs` are "linear" by distance.
        """
        odds, values = self.odds(course), self.values(course)
        if course.gate_hours is not None:
            return 0.0, course.gate_hours
        hours = self.book.way(course.space).hours
        at_zero, at_one = (hours(values | {"distance": distance}) for distance in (0.0, 1.0))
        return (at_one - at_zero) * odds.factor, at_zero * odds.factor + odds.delay
