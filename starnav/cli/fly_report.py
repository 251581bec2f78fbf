"""What `starnav fly` prints."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import asdict

from starnav.cli.calendar_report import event_json
from starnav.cli.encounter_report import encounter_json
from starnav.model import CalendarEvent, Campaign, Place, Plan
from starnav.model.voyage import LogEntry
from starnav.pages.arrivals import Arrival, arrivals
from starnav.pages.encounters import encounter_line
from starnav.pages.page import page_of
from starnav.pages.plain import page_json, place_lines
from starnav.routing.report.compare import route_json
from starnav.routing.report.deadlines import standing
from starnav.voyage import fuel, log, purse, status
from starnav.voyage.flight import Barred, Flight


def _barred(flight: Flight) -> list[str]:
    return question.reasons if isinstance(question := flight.question, Barred) else []


def _due(flight: Flight) -> list[CalendarEvent]:
    return status.just_due(flight.campaign, flight.ship)


def _fate(flight: Flight, legs: list[LogEntry]) -> str:
    if _barred(flight):
        return "diverted"  # it stops the voyage for the GM, as a diversion does
    fate = legs[-1].fate if legs else "arrives"
    return "stopped" if fate == "arrives" and flight.under_way else fate


def _spot(campaign: Campaign, place: Place) -> dict[str, Any]:
    return {"name": log.place_name(campaign, place), "position": [place.x, place.y, place.z]}


def _cost(entries: Sequence[LogEntry]) -> float:
    return -math.fsum(purse.totals(entries).values()) + 0.0


def _with_calls(flown: Sequence[LogEntry]) -> Iterator[tuple[LogEntry, list[LogEntry]]]:
    """Each leg, and the entries of its time in port, its refuelling and its layover."""
    for leg in (entry for entry in flown if entry.kind == "leg"):
        yield leg, [entry for entry in flown if entry.leg == leg.leg and entry.kind != "leg"]


def _findings(campaign: Campaign, entry: LogEntry) -> dict[str, list[Any]]:
    return {
        "sighted": log.star_names(campaign, entry.sighted),
        "surveyed": log.star_names(campaign, entry.surveyed),
        "encounters": [encounter_json(campaign, encounter) for encounter in entry.encounters],
    }


def _leg(campaign: Campaign, entry: LogEntry, stops: list[LogEntry]) -> dict[str, Any]:
    """As in `route`, its hours take in the time in port and the refuelling before it."""
    whole = [*(stop for stop in stops if stop.number < entry.number), entry]
    refuel = next((each.refuel for each in whole if each.refuel), None)
    ends = {"from": entry.start, "to": entry.goal}
    course = "space", "distance", "charted", "band", "fate"
    times = "planned_hours", "outside_hours", "ship_hours"
    return {
        **{key: log.place_name(campaign, place) for key, place in ends.items() if place},
        **{key: getattr(entry, key) for key in (*course, "hull_damage", "engine_damage")},
        **{key: math.fsum(getattr(each, key) for each in whole) for key in times},
        "refuel": refuel and {key: getattr(refuel, key) for key in ("source", "amount", "cost", "hours")},
        "fuel_left": entry.fuel_left,
        "cost": _cost([entry, *stops]),
        **({"ends_at": _spot(campaign, entry.end)} if entry.end and entry.end != entry.goal else {}),
        "events": [{"key": event.key, "name": event.name, "text": event.text} for event in entry.events],
        "rolls": [asdict(throw) for each in whole for throw in each.throws if throw.dice],
        **{key: found for key, found in _findings(campaign, entry).items() if found},
    }


def _arrivals(flight: Flight) -> list[Arrival]:
    """Those at stars that have anything to say."""
    found = arrivals(flight.campaign, flight.ship.id, flight.voyage.id) if flight.voyage else ()
    return [arrival for arrival in found if arrival.has_news]


def _arrival_json(campaign: Campaign, arrival: Arrival) -> dict[str, Any]:
    return {
        "at": arrival.entry.ended,
        "events_due": [event_json(campaign, event) for event in arrival.due],
        "page": page_json(campaign, page_of(campaign, arrival.star), gm=True),
    }


def _arrival_lines(flight: Flight, arrival: Arrival) -> Iterator[str]:
    """The whole page where the ship now is. Of a stop on the way, only what is due there."""
    campaign, place = flight.campaign, flight.ship.place
    yield from (f"  Due here: {status.event_text(campaign, event)}" for event in arrival.due)
    is_last = arrival.entry.id == [entry.id for entry in flight.flown if entry.kind == "leg"][-1]
    if is_last and place and place.star == arrival.star.id:
        yield ""
        yield from (line and f"  {line}" for line in place_lines(campaign, page_of(campaign, arrival.star)))


def as_json(flight: Flight) -> dict[str, Any]:
    flown, barred = flight.flown, _barred(flight)
    due = [event_json(flight.campaign, event) for event in _due(flight)]
    legs = [entry for entry in flown if entry.kind == "leg"]
    arrived = [_arrival_json(flight.campaign, arrival) for arrival in _arrivals(flight)]
    return {
        "rules": flight.book.name,
        "fate": _fate(flight, legs),
        "outside_hours": math.fsum(entry.outside_hours for entry in flown),
        "ship_hours": math.fsum(entry.ship_hours for entry in flown),
        "hull": flight.ship.hull if flight.book.has_hull else None,
        "engine_damage": flight.ship.engine_damage,
        "fuel_left": flight.tank.aboard if flight.tank else None,
        "cost": _cost(flown),
        "purse": purse.balance(flight.campaign, flight.ship),
        "legs": [_leg(flight.campaign, entry, stops) for entry, stops in _with_calls(flown)],
        **({"stranded": True} if fuel.is_stranded(flight.campaign, flight.ship) else {}),
        **({"barred": barred} if barred else {}),
        **({"arrivals": arrived} if arrived else {}),
        **({"events_due": due} if due else {}),
    }


def details(chart: Campaign, plan: Plan, options: dict[str, Any]) -> dict[str, Any]:
    """What --options, --by and --deadline add: the figures that `route` gives for them, before any throw."""
    deadline, added = plan.time_left, {}
    if options["deadline"] is not None or options["by"] is not None:
        added["deadline_chance"] = route_json(chart, plan.ship, plan.route, deadline)["deadline_chance"]
    if options["options"]:
        added["options"] = [route_json(chart, plan.ship, route, deadline) for route in plan.options]
        added["complete"] = plan.complete
    return added


def lines(flight: Flight) -> Iterator[str]:
    arrived = {arrival.entry.id: arrival for arrival in _arrivals(flight)}
    for entry in flight.flown:
        told = log.told(flight.campaign, entry)
        yield f"{told.date}  {told.title}"
        body = " · ".join(filter(None, (told.result, told.time, *told.facts))), *told.story
        yield from (f"  {line}" for line in body)
        yield from (f"    {throw}" for throw in told.throws)
        yield from (f"  {encounter_line(flight.campaign, each)}" for each in entry.encounters)
        if entry.id in arrived:
            yield from _arrival_lines(flight, arrived[entry.id])
        yield ""
    yield from log.summary(flight.campaign, flight.flown) or ["The ship stays where it is."]
    yield from (f"The way on is barred. {reason}" for reason in _barred(flight))
    yield from (f"Fell due: {status.event_text(flight.campaign, event)}" for event in _due(flight))
    if _due(flight) and flight.under_way:
        yield "Rolling stops there, short of the destination."
    if deadline := standing(flight.campaign, flight.ship, gm=True):
        yield deadline.text
    yield from status.condition(flight.campaign, flight.ship)
    yield from filter(None, [status.stranded_text(flight.campaign, flight.ship)])
    yield f"Rules: {flight.book.title}"
