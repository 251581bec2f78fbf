"""Edits to a trip, as pure functions."""

import math
from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec.structs import replace

from starnav.model import Leg, Place, Route, Stop, Trip


def spot(place: Place) -> object:
    """What a place is known by. It stays the same when a star is moved or renamed."""
    return place.star or (place.x, place.y, place.z)


def way(route: Route) -> tuple[object, ...]:
    """Where a route goes, whatever its figures."""
    return tuple(map(spot, route.places)), tuple((leg.space, leg.is_gate) for leg in route.legs)


def unrolled(legs: Sequence[Leg]) -> tuple[Leg, ...]:
    """Legs to keep or to set out on. Dice that were thrown count only while the ship waits at them."""
    return tuple(replace(leg, rolled=False) for leg in legs)


def _legs_into(stops: Sequence[Stop]) -> list[tuple[object, object]]:
    """For each stop, where it is reached from and where it is. The first is reached by the way home."""
    return list(pairwise(spot(stop.place) for stop in (*stops[-1:], *stops)))


def with_stops(trip: Trip, stops: Sequence[Stop]) -> Trip:
    """A space was fixed for one leg, so it lapses when either end of that leg changes."""
    kept = set(_legs_into(trip.stops))
    stops = [
        s if leg in kept else replace(s, space=None) for s, leg in zip(stops, _legs_into(stops), strict=True)
    ]
    return replace(trip, stops=tuple(stops))


def with_start(trip: Trip, place: Place) -> Trip:
    return with_stops(trip, [Stop(place=place), *trip.stops[1:]])


def with_end(trip: Trip, place: Place) -> Trip:
    return with_stops(trip, [*(trip.stops[:-1] or trip.stops), Stop(place=place)])


def with_stop(trip: Trip, index: int, **changes: object) -> Trip:
    return with_stops(trip, [replace(s, **changes) if n == index else s for n, s in enumerate(trip.stops)])


def without_stop(trip: Trip, index: int) -> Trip:
    return with_stops(trip, trip.stops[:index] + trip.stops[index + 1 :])


def with_waypoint(trip: Trip, place: Place, before: int | None = None) -> Trip:
    """By default it goes between the two stops where it adds the least distance."""
    stops = list(trip.stops)
    if before is None and len(stops) > 1:
        ring = [(s.place.x, s.place.y, s.place.z) for s in stops + stops[: trip.round_trip]]
        at = place.x, place.y, place.z
        detours = [math.dist(a, at) + math.dist(at, b) - math.dist(a, b) for a, b in pairwise(ring)]
        before = detours.index(min(detours)) + 1
    stops.insert(len(stops) if before is None else before, Stop(place=place))
    return with_stops(trip, stops)


def with_avoided(trip: Trip, key: str, *, avoided: bool) -> Trip:
    others = tuple(other for other in trip.avoid if other != key)
    return replace(trip, avoid=(*others, key) if avoided else others)


def stop_ahead(trip: Trip, route: Route, leg: int) -> int:
    """The index of the stop that a leg leads towards. On the way home, it is one past the last."""
    ahead = 1
    for place in route.places[: leg + 1]:
        while ahead < len(trip.stops) and spot(trip.stops[ahead].place) == spot(place):
            ahead += 1
    return ahead


def onward(trip: Trip, place: Place, flown: Sequence[Leg]) -> Trip:
    """What is left of a trip for a ship at `place`, which has finished the legs `flown`."""
    ahead = list(trip.stops[1:])
    reached = [spot(at) for at in (*(at for leg in flown for at in (leg.start, leg.end)), place)]
    if trip.round_trip and ahead:
        ahead.append(trip.stops[0])
    for at in reached:
        while ahead and spot(ahead[0].place) == at:
            del ahead[0]
    rest = with_stops(trip, [Stop(place=place), *ahead])
    return replace(rest, round_trip=False, by=trip.by if ahead else None)


def goal(trip: Trip) -> Place | None:
    """Where the trip ends, once it has a destination."""
    return trip.stops[0 if trip.round_trip else -1].place if len(trip.stops) > 1 else None


def same_goal(one: Trip, other: Trip) -> bool:
    a, b = goal(one), goal(other)
    return bool(a and b and spot(a) == spot(b))


def starts_at(trip: Trip, place: Place | None) -> bool:
    return bool(place and trip.stops and spot(trip.stops[0].place) == spot(place))


def waits_at_start(trip: Trip) -> list[int]:
    """The stops with a layover that would come before the first leg."""
    going_on = trip.stops if trip.round_trip else trip.stops[:-1]
    unmoved = takewhile(lambda stop: starts_at(trip, stop.place), going_on)
    return [index for index, stop in enumerate(unmoved) if stop.layover_hours]


def leaving_at_once(trip: Trip) -> Trip:
    for index in waits_at_start(trip):
        trip = with_stop(trip, index, layover_hours=0.0)
    return trip
