"""What the Route panel offers to do when there is no route."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Settings, Ship, Trip
from starnav.model.units import in_unit
from starnav.routing import NoRoute
from starnav.routing.trip import trip_edits
from starnav.rules import Stats
from starnav.rules.travel import TOLERANCE


class StatEdit(NamedTuple):
    label: str  # for the history
    key: str
    value: bool | float


def _stats_that_help(stats: Stats, error: NoRoute) -> dict[str, bool | float]:
    """A range that the book does not allow is left out."""
    helps: dict[str, bool | float] = {}
    if error.range and (key := stats.book.range):
        reach = math.ceil(error.range - TOLERANCE) if stats.declared(key).kind == "whole" else error.range
        if reach <= stats.limits(key)[1]:
            helps[key] = reach
    return helps | dict(error.stats)


def remedies(settings: Settings, ship: Ship, trip: Trip, error: StarnavError) -> dict[str, Trip | StatEdit]:
    """By caption: another trip to ask for, or a change to the ship."""
    offers: dict[str, Trip | StatEdit] = {}
    if isinstance(error, NoRoute):
        if error.deep_space:
            offers["Allow empty hexes"] = replace(trip, deep_space=True)
        stats = Stats(settings, ship)
        for key, value in _stats_that_help(stats, error).items():
            stat = stats.declared(key)
            if stat.kind == "yes-no":
                label = caption = f"Give it {stat.label.lower()}"
            else:
                label = f"Set the {stat.label.lower()}"
                figure = f"{in_unit(value, settings.unit, stat.power):g} {stat.unit}".strip()
                caption = f"{label} to {stats.worded(key, figure)}"
            offers[caption] = StatEdit(label, key, value)
    free = Trip(stops=trip.stops, round_trip=trip.round_trip, by=trip.by, deep_space=trip.deep_space)
    if trip_edits.waits_at_start(trip):
        offers["Remove the layover"] = trip_edits.leaving_at_once(trip)
    elif free != replace(trip, earlier=()):
        offers["Lift the limits"] = free
    return offers
