"""What would give a route to a ship that is short of fuel, or of places to stop."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from starnav.model import Campaign, Route, Ship, Trip
from starnav.model.arrays import star_arrays
from starnav.model.places import address
from starnav.model.words import counted
from starnav.routing.search import budgets
from starnav.routing.search.unknowns import unsurveyed_text
from starnav.routing.trip.limits import NoRoute
from starnav.rules import Rules, Stats

Attempt = Callable[[Trip, Ship], Route | None]  # the fastest route, if there is one

_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST_NAMED = 3  # hexes


def _looser(trip: Trip) -> Iterator[tuple[str, Trip]]:
    if trip.fuel_sources is not None:
        yield "refuelling from any source", replace(trip, fuel_sources=None)
    if trip.avoid:
        yield "avoiding nothing", replace(trip, avoid=())
    if trip.tags_to_stop_at:
        yield "stopping at any star", replace(trip, stop_tag="", stop_tags=())
    if trip.lanes_only:
        yield "leaving the lanes", replace(trip, lanes_only=False)
    if trip.unseen:
        yield "being seen", replace(trip, unseen=False)


class Remedies(NamedTuple):
    """Each one that it offers has been tried."""

    campaign: Campaign
    rules: Rules
    trip: Trip
    attempt: Attempt

    def _with(self, ship: Ship, key: str, value: float) -> Ship:
        return Stats(self.rules.settings, ship).with_value(key, value)

    def _filled(self, ship: Ship) -> Ship:
        tank = Rules(self.rules.settings, ship).tank
        return tank.holding(tank.size, unrefined=tank.unrefined) if tank else ship

    def _least_tank(self, trip: Trip, *, full: bool) -> int | None:
        fuel, tank = self.rules.book.fuel, self.rules.tank
        if not fuel or not tank:
            return None

        def works(size: int) -> bool:
            ship = self._with(self.rules.ship, fuel.tank, size)
            return self.attempt(trip, self._filled(ship) if full else ship) is not None

        most = int(min(self.rules.stats.limits(fuel.tank)[1], budgets.ADVISED_TANK))
        short = tank.size
        while short < most:
            size = min(2 * short + 1, most)
            if works(size):
                return bisect_left(range(size), x=True, lo=short + 1, key=works)
            short = size
        return None

    def _tank_of(self, size: int) -> str:
        return f"tank of {counted(size, self.rules.tank.unit if self.rules.tank else '')}"

    def _fittings(self) -> Iterator[str]:
        """The yes-or-no stats, such as scoops, that open a source of fuel and so give a route."""
        rules = self.rules
        for key, stat in rules.book.stats.items():
            if stat.kind == "yes-no" and not rules.stats[key]:
                ship = self._with(rules.ship, key, value=True)
                tank = Rules(rules.settings, ship).tank
                if (
                    tank
                    and rules.tank
                    and len(tank.sources) > len(rules.tank.sources)
                    and self.attempt(self.trip, ship)
                ):
                    yield key

    def _may_try_deep_space(self) -> bool:
        xyz = star_arrays(self.campaign.stars).xyz
        if not self.campaign.is_hex or self.trip.deep_space or self.trip.lanes_only or not len(xyz):
            return False
        return bool((np.ptp(xyz[:, :2], axis=0) + 1).prod() <= budgets.ADVISED_AREA)

    def add_deep_space(self, error: NoRoute, *, or_with_tank: bool = True) -> None:
        if not self._may_try_deep_space():
            return
        trip = replace(self.trip, deep_space=True)
        if route := self.attempt(trip, self.rules.ship):
            count = len(route.legs)
            own = {stop.place for stop in trip.stops}
            hexes = [address(self.campaign, at) for at in route.places if not at.star and at not in own]
            by = " and ".join(hexes) if len(hexes) <= _MOST_NAMED else f"{len(hexes)} empty hexes"
            jumps = f"{_COUNTS[count] if count < len(_COUNTS) else count} {self.rules.book.words.leg}s"
            error.add(f"With stops in deep space, {jumps} by way of {by} would do.")
            error.deep_space = True
        elif or_with_tank and (size := self._least_tank(trip, full=True)):
            error.add(f"Stops in deep space would do, with a full {self._tank_of(size)}.")

    def out_of_fuel(self, start: str, end: str) -> NoRoute:
        rules, trip, fuel = self.rules, self.trip, self.rules.book.fuel
        error = NoRoute(f"No route from {start} to {end}: the ship would run out of fuel.")
        if trip.fuel_sources is not None or not (rules.tank and rules.tank.sources_at(())):
            error.add(unsurveyed_text(self.campaign, trip))
        helps = []
        if (
            rules.tank
            and rules.tank.aboard < rules.tank.size
            and self.attempt(trip, self._filled(rules.ship))
        ):
            helps.append("setting out with a full tank")
        if fuel and (size := self._least_tank(trip, full=False)):
            helps.append(f"having a bigger {self._tank_of(size)}")
            error.stats += ((fuel.tank, size),)
        for key in self._fittings():
            helps.append(f"having {rules.book.stats[key].label.lower()}")
            error.stats += ((key, True),)
        helps += [text for text, looser in _looser(trip) if self.attempt(looser, rules.ship)]
        if not helps and (size := self._least_tank(trip, full=True)):
            helps.append(f"setting out with a bigger, full {self._tank_of(size)}")
        if helps:
            error.add(f"It could get there by {', or by '.join(helps)}.")
        self.add_deep_space(error, or_with_tank=not helps)
        if not helps:
            tags = dict.fromkeys(
                tag for source in (fuel.sources.values() if fuel else ()) for tag in source.tags
            )
            error.add(f"Stars give fuel by their tags: {', '.join(tags)}." if tags else "")
        return error
