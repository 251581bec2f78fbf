"""Whole trips under any rulebook, with fuel, ports, tolls and gates, by trying everything.

It asks `Rules` about one leg at a time, and shares no code with the solver.
"""

import heapq
import math
from collections import defaultdict
from functools import cache
from itertools import count, product
from typing import NamedTuple

from starnav.model import Course, hexes
from starnav.model.places import distance, place_of, point
from starnav.rules import Rules
from tests.routing.brute import runs_through, sees, undominated


class Sums(NamedTuple):
    hours: float = 0.0
    risk: float = 0.0
    cost: float = 0.0
    legs: int = 0

    def plus(self, other):
        return Sums(*(a + b for a, b in zip(self, other, strict=True)))


ORDERS = {
    "fastest": ("hours", "risk", "cost"),
    "safest": ("risk", "hours", "cost"),
    "cheapest": ("cost", "hours", "risk"),
    "fewest-jumps": ("legs", "hours", "risk", "cost"),
}


def sums_of(route):
    return Sums(route.expected_hours, route.risk, route.cost, len(route.legs))


def rank(sums, aim):
    return [round(getattr(sums, name), 9 if name == "risk" else 6) for name in ORDERS[aim]]


class Voyages:
    def __init__(self, campaign, ship, trip, fuel=True):
        self.campaign, self.trip = campaign, trip
        self.rules = Rules(campaign.settings, ship)
        self.book, self.spaces = self.rules.book, self.rules.spaces
        self.tank = self.rules.tank if fuel else None
        regions = [*campaign.hazards.values(), *campaign.territories.values()]
        self.shunned = [region for region in regions if region.name in trip.avoid]
        wanted = {trip.stop_tag, *trip.stop_tags} - {""}
        self.on_the_way = [
            place_of(campaign, star)
            for star in campaign.stars.values()
            if not {star.name, star.zone, star.faction, *star.tags} & set(trip.avoid)
            and (not wanted or wanted & set(star.tags))
        ]
        if trip.deep_space:
            taken = {hexes.hex_at(star.x, star.y) for star in campaign.stars.values()}
            columns, rows = (range(max(min(axis) - 2, 1), max(axis) + 3) for axis in zip(*taken, strict=True))
            empty = (cell for cell in product(columns, rows) if cell not in taken)
            self.on_the_way += [point(campaign, *hexes.centre(*cell)) for cell in empty]
        self.stops = [*trip.stops, *trip.stops[:1] * trip.round_trip]
        self.flights, self.moves = cache(self.flights), cache(self.moves)

    def tags(self, place):
        return self.campaign.stars[place.star].tags if place.star else ()

    def courses(self, a, b, unrefined):
        """(course, toll) for each way from one place to the other that the map and the trip allow."""
        campaign, trip, hazards = self.campaign, self.trip, self.campaign.hazards.values()
        length = distance(campaign, a, b)
        lanes = [
            lane
            for lane in campaign.lanes.values()
            if (lane.a, lane.b) == (a.star, b.star)
            or (not lane.one_way and (lane.b, lane.a) == (a.star, b.star))
        ]
        ways = [
            (space, way)
            for space, way in self.book.ways.items()
            if space in self.spaces
            and (way.lanes or not trip.lanes_only)
            and not (trip.unseen and way.exposed == "always")
        ]
        for gate in lanes if ways else ():
            if gate.hours is not None and not any(
                runs_through(r, p, p) for r in self.shunned for p in (a, b)
            ):
                yield Course(distance=length, space=ways[0][0], gate_hours=gate.hours), gate.toll
        if length > (self.rules.range or math.inf) + 1e-6 or any(runs_through(r, a, b) for r in self.shunned):
            return
        for space, way in ways:
            met = [h for h in hazards if space in self.book.hazard_ways(h) and runs_through(h, a, b)]
            lane = next((lane for lane in lanes if lane.hours is None and way.lanes), None)
            no_crossing = way.crossing and any(
                runs_through(h, at, at)
                for h in hazards
                for at, effect in ((a, "null_field"), (b, "nebula"))
                if h.effect == effect
            )
            posts = (star for star in campaign.stars.values() if star.watch_ly)
            seen = trip.unseen and way.exposed == "watched" and any(sees(post, a, b) for post in posts)
            if no_crossing or seen or any(h.impassable for h in met) or (trip.lanes_only and not lane):
                continue
            penalties = [hazard.penalty for hazard in met]
            course = Course(
                distance=length,
                space=space,
                penalty=sum(penalties) if campaign.settings.stack_hazards else min(penalties, default=0),
                in_region=bool(met),
                charted=bool(lane),
                modifier=lane.modifier if lane else 0,
                beacon=bool(b.star) and campaign.stars[b.star].beacon,
                unrefined=unrefined,
                start_tags=self.tags(a),
                end_tags=self.tags(b),
            )
            yield course, lane.toll if lane else 0

    def flights(self, a, b, unrefined):
        """(space, hours, risk, toll, burn) for each that the rules allow too."""
        found = []
        for course, toll in self.courses(a, b, unrefined):
            if not self.rules.leg_barred(course):
                odds, burn = self.rules.odds(course), self.rules.burn(course) if self.tank else 0
                found.append((course.space, odds.expected_hours, odds.risk, toll, burn))
        return found

    def fills(self, place, fuel, unrefined):
        """(fuel, unrefined, hours, price) for each way to leave a place."""
        yield fuel, unrefined, 0, 0
        allowed = self.trip.fuel_sources
        for source in self.tank.sources_at(self.tags(place)) if self.tank and place.star else ():
            if allowed is None or source.key in allowed:
                for amount in range(1, self.tank.size - fuel + 1):
                    yield (
                        fuel + amount,
                        unrefined or source.unrefined,
                        amount * source.hours,
                        amount * source.price,
                    )

    def arrived(self, stage, place):
        """The next stop to make for, and the layovers on the way to that."""
        hours = 0
        while stage < len(self.stops) and self.stops[stage].place == place:
            hours += self.stops[stage].layover_hours if stage < len(self.stops) - 1 else 0
            stage += 1
        return stage, hours

    def moves(self, state):
        stage, place, aboard, dirty, has_flown = state
        stop, found = self.stops[stage], []
        port = self.rules.port_hours if has_flown and place.star else 0
        for fuel, unrefined, pumping, price in self.fills(place, aboard, dirty):
            for to in {stop.place, *(() if stop.space else self.on_the_way)} - {place}:
                onward, layover = self.arrived(stage, to)
                for space, hours, risk, toll, burn in self.flights(place, to, unrefined):
                    if burn <= fuel and stop.space in (None, space):
                        hours += port + pumping + layover
                        sums = Sums(hours, risk, price + toll + self.rules.daily_cost * hours / 24, 1)
                        found.append(((onward, to, fuel - burn, unrefined and fuel > burn, True), sums))
        return found

    def arrivals(self, aim, keep_safer):
        """The sums of the ways that arrive, best first. Each state keeps its best, and maybe any safer."""
        start = self.stops[0].place
        if not self.spaces or any(s.place != start and s.place.name in self.trip.avoid for s in self.stops):
            return
        fuel = self.tank.aboard if self.tank else 0
        first = self.arrived(0, start)[0], start, fuel, bool(fuel and self.tank.unrefined), False
        serial, safest = count(), defaultdict(lambda: math.inf)
        heap = [([], 0, first, Sums())]
        while heap:
            *_, state, sums = heapq.heappop(heap)
            if sums.risk >= min(safest[state], safest["end"]) - 1e-10:
                continue
            done = state[0] == len(self.stops)
            safest["end" if done else state] = sums.risk if keep_safer else -1
            if done:
                yield sums
                continue
            for onward, move in self.moves(state):
                total = sums.plus(move)
                if total.risk < safest[onward]:
                    heapq.heappush(heap, (rank(total, aim), next(serial), onward, total))

    def within_cap(self, sums):
        return self.trip.max_mishap is None or 1 - math.exp(-sums.risk) <= self.trip.max_mishap + 1e-12

    def best(self, aim):
        """None if there is no way."""
        return next(filter(self.within_cap, self.arrivals(aim, self.trip.max_mishap is not None)), None)

    def options(self):
        return undominated(sums[:2] for sums in self.arrivals("fastest", True) if self.within_cap(sums))
