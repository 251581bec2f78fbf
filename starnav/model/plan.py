"""What a crew asks of the planner, and the routes that come back."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

from starnav.model.base import GmOnly, Hours, Public, Value
from starnav.model.chart import Feature, Place, Space
from starnav.model.ship import Ship

Prefer = Literal["fastest", "balanced", "safest", "cheapest", "fewest-jumps"]

_LEAST_CLEAR = 1e-12


@lru_cache(maxsize=1024)
def risk_of(mishap: float) -> float:
    # The risk of a sure mishap stays finite, so that routes still compare.
    return -math.log1p(-mishap) if mishap < 1 - _LEAST_CLEAR else -math.log(_LEAST_CLEAR)


class Stop(Value, frozen=True, kw_only=True):
    place: Public[Place]
    layover_hours: Public[float] = 0.0  # counted where the trip goes on from here; refused at its start
    # When set, one direct leg in this space leads here. On the first stop, that is a round trip's leg home.
    space: Public[Space | None] = None


class Trip(Value, frozen=True, kw_only=True):
    """The question: where to, and under what constraints."""

    stops: Public[tuple[Stop, ...]] = ()  # start, waypoints, destination
    round_trip: Public[bool] = False
    # Ids or names of stars and regions, factions, tags, "red" or "amber".
    avoid: GmOnly[tuple[str, ...]] = ()
    stop_tag: GmOnly[str] = ""  # stop on the way only at stars with this tag
    stop_tags: GmOnly[tuple[str, ...]] = ()  # or with any of these
    deep_space: Public[bool] = False  # on a hex map, it may also stop in empty hexes
    # The keys, or names, of the rulebook's sources that the ship may refuel from. None: all of them.
    fuel_sources: Public[tuple[str, ...] | None] = None
    lanes_only: Public[bool] = False
    max_mishap: Public[float | None] = None
    unseen: Public[bool] = False
    by: Public[Hours | None] = None  # the deadline, as a calendar hour
    # The ids of the voyages that have brought the ship this far, on a trip that was planned again on the way.
    earlier: GmOnly[tuple[str, ...]] = ()

    @property
    def tags_to_stop_at(self) -> tuple[str, ...]:
        """`stop_tag` and `stop_tags` together. A star needs any one. Empty when any star will do."""
        return tuple(dict.fromkeys(tag for tag in (self.stop_tag, *self.stop_tags) if tag.strip()))


class Course(Value, frozen=True, kw_only=True):
    """All that the dice need to know about a leg."""

    distance: Public[float]
    space: Public[Space] = "t-space"
    penalty: Public[int] = 0  # the hazards'
    charted: Public[bool] = False
    beacon: Public[bool] = False  # it ends at one
    in_region: Public[bool] = False  # it crosses a region of its space, even one with no penalty
    modifier: Public[int] = 0  # its lane's
    gate_hours: Public[float | None] = None  # it is a gate: that long, with no throw, fuel or range limit
    unrefined: Public[bool | None] = None  # the fuel that it burns; None: whatever the ship has aboard
    # Those tags of its two ends that the rulebook reads. They can be the GM's own.
    start_tags: GmOnly[tuple[str, ...]] = ()
    end_tags: GmOnly[tuple[str, ...]] = ()


class Refuel(Value, frozen=True, kw_only=True):
    """Fuel that is taken on at the start of a leg."""

    source: Public[str]  # its key in the rulebook
    name: Public[str] = ""  # what the rulebook calls that source
    amount: Public[int]  # in the rulebook's units, such as parsecs or loads
    hours: Public[float] = 0.0  # the mean
    cost: Public[float] = 0.0


class Costs(NamedTuple):
    """Credits, by item."""

    fuel: float = 0.0
    tolls: float = 0.0
    running: float = 0.0  # the ship's daily cost over the expected time


class Leg(Course, frozen=True, kw_only=True):
    """Time in port, then refuelling, then the flight. Its planned and expected hours include all three.

    `unrefined` is the quality of the fuel that it burns, and so of what is left.
    """

    start: Public[Place]
    end: Public[Place]
    hazards: Public[tuple[str, ...]] = ()  # ids of the regions that it runs through
    exposed: Public[bool] = False
    seen_by: Public[tuple[str, ...]] = ()  # ids of the stars whose watch posts see it
    planned_hours: Public[float]
    expected_hours: Public[float]
    mishap: Public[float]
    layover_hours: Public[float] = 0.0  # spent at its end
    # The rest of an interrupted leg. Its dice are thrown, so it takes its planned hours and no more.
    rolled: Public[bool] = False
    port_hours: Public[float] = 0.0  # spent at its start
    refuel: Public[Refuel | None] = None
    fuel_burnt: Public[int] = 0
    fuel_left: Public[int | None] = None  # on arrival. None: the rules have no fuel, or the ship runs out
    toll: Public[float] = 0.0
    daily_cost: Public[float] = 0.0  # the ship's

    @property
    def is_gate(self) -> bool:
        return self.gate_hours is not None

    @property
    def waiting_hours(self) -> float:
        """In port and refuelling, before the flight."""
        return self.port_hours + (self.refuel.hours if self.refuel else 0.0)

    @property
    def flight_hours(self) -> float:
        """The planned time of the flight alone, which is what the dice stretch."""
        return max(self.planned_hours - self.waiting_hours, 0.0)

    @property
    def costs(self) -> Costs:
        running = self.daily_cost * (self.expected_hours + self.layover_hours) / 24
        return Costs(self.refuel.cost if self.refuel else 0.0, self.toll, running)

    @property
    def cost(self) -> float:
        return sum(self.costs)


class Route(Value, frozen=True, kw_only=True):
    """The answer. Its hours include layovers."""

    start: Public[Place]
    legs: Public[tuple[Leg, ...]] = ()

    @property
    def places(self) -> list[Place]:
        return [self.start, *(leg.end for leg in self.legs)]

    @property
    def stops(self) -> list[str]:
        return [place.name for place in self.places]

    @property
    def distance(self) -> float:
        return sum(leg.distance for leg in self.legs)

    @property
    def planned_hours(self) -> float:
        return sum(leg.planned_hours + leg.layover_hours for leg in self.legs)

    @property
    def expected_hours(self) -> float:
        return sum(leg.expected_hours + leg.layover_hours for leg in self.legs)

    @property
    def costs(self) -> Costs:
        return Costs(*map(sum, zip(*(leg.costs for leg in self.legs), strict=True)))

    @property
    def cost(self) -> float:
        return sum(self.costs)

    @property
    def expected_mishaps(self) -> float:
        return sum(leg.mishap for leg in self.legs)

    @property
    def risk(self) -> float:
        """It adds up over legs, and still tells routes apart where `mishap` has rounded to 1."""
        return sum([risk_of(leg.mishap) for leg in self.legs])

    @property
    def mishap(self) -> float:
        clear = 1.0
        for leg in self.legs:
            clear *= 1 - leg.mishap
        # Hundreds of legs would round it to a certainty.
        return min(1 - clear, math.nextafter(1, 0))


class Plan(Value, frozen=True, kw_only=True):
    """What is on screen, and so what is exported or flown. Nothing plans it again on the way out."""

    trip: GmOnly[Trip] = Trip()
    ship: Public[Ship]
    route: Public[Route]
    options: Public[tuple[Route, ...]] = ()  # fastest first; no other route beats one on both time and risk
    # The routes that it took to choose the cheapest and the fewest jumps, where they are not options.
    others: Public[tuple[Route, ...]] = ()
    complete: Public[bool] = True
    true_map: GmOnly[bool] = False  # planned with the secrets, so its figures are not for players
    departs: Public[Hours] = 0.0  # the calendar hour at which the route begins

    @property
    def time_left(self) -> float | None:
        """The hours from departure to the deadline; below zero once it has passed."""
        return None if self.trip.by is None else self.trip.by - self.departs


class SavedRoute(Feature, frozen=True, kw_only=True):
    """A route as it was when the GM named it. It may have been planned on the true map."""

    trip: GmOnly[Trip] = Trip()
    route: GmOnly[Route | None] = None
    ship: GmOnly[str | None] = None
    # Set on a ship's next trip, which has no name: the id of the voyage that it comes after, or "" for none.
    follows: GmOnly[str | None] = None
    prefer: GmOnly[Prefer] = "balanced"  # the card to take, where there is no route
    from_ship: GmOnly[bool] = False  # it starts wherever the ship is
    true_map: GmOnly[bool] = False
