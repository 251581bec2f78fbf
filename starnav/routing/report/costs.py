"""Fuel and money in words, for the window, the command line and the itinerary alike."""

from typing import Any

from starnav.model import Leg, Route
from starnav.model.words import counted, duration
from starnav.rules import Book
from starnav.rules.traits import fuel_amount, money

_ITEMS = {"fuel": "Fuel", "tolls": "Tolls", "running": "Running costs"}


def refuel_terms(book: Book, leg: Leg) -> str:
    """Such as "2 parsecs, gas giant, 3 h 30 min, free". Empty where the ship takes on nothing."""
    if not (refuel := leg.refuel):
        return ""
    said = [
        fuel_amount(book, refuel.amount),
        (refuel.name or refuel.source).lower(),
        duration(refuel.hours) if refuel.hours else "",
        money(book, refuel.cost) if refuel.cost else "free",
    ]
    return ", ".join(filter(None, said))


def refuel_text(book: Book, leg: Leg) -> str:
    """Such as "Refuel at Regina: 2 parsecs, refined fuel, 20,000 cr". It comes before the flight."""
    return f"Refuel at {leg.start.name}: {refuel_terms(book, leg)}" if leg.refuel else ""


def tank_text(book: Book, leg: Leg) -> str:
    """The tank on arrival, such as "1 parsec left, unrefined". Empty in a book with no fuel."""
    if leg.fuel_left is None:
        return ""
    if not leg.fuel_left:
        return "tank empty"
    left = f"{fuel_amount(book, leg.fuel_left)} left"
    return f"{left}, unrefined" if leg.unrefined else left


def fuel_text(book: Book, route: Route) -> str:
    """Such as "4 stops for fuel; tank empty on arrival". Empty in a book with no fuel."""
    if not route.legs or not (tank := tank_text(book, route.legs[-1])):
        return ""
    stops = sum(bool(leg.refuel) for leg in route.legs)
    return f"{counted(stops, 'stop') if stops else 'No stop'} for fuel; {tank} on arrival"


def before_leg(book: Book, leg: Leg) -> list[str]:
    """What happens at the leg's start, in order: time in port, then refuelling."""
    port = f"{duration(leg.port_hours)} in port at {leg.start.name}" if leg.port_hours else ""
    return [text for text in (port, refuel_text(book, leg)) if text]


def cost_items(book: Book, route: Route) -> list[tuple[str, str]]:
    """Such as ("Fuel", "20,000 cr"), for each item that costs anything."""
    amounts = route.costs._asdict()
    return [(name, money(book, amounts[key])) for key, name in _ITEMS.items() if amounts[key]]


def cost_text(book: Book, route: Route) -> str:
    """Such as "20,500 cr: fuel 20,000 cr, tolls 500 cr". Empty for a route that costs nothing."""
    items = [f"{name.lower()} {amount}" for name, amount in cost_items(book, route)]
    if len(items) == 1:
        return f"{money(book, route.cost)} in {cost_items(book, route)[0][0].lower()}"
    return f"{money(book, route.cost)}: {', '.join(items)}" if items else ""


def fuelling(route: Route) -> tuple[object, ...]:
    """What tells apart two routes that go the same way."""
    return tuple(leg.refuel and (leg.refuel.source, leg.refuel.amount) for leg in route.legs)


def leg_json(leg: Leg) -> dict[str, Any]:
    """A leg's fuel and money, as `--json` gives them."""
    refuel = leg.refuel and {key: getattr(leg.refuel, key) for key in ("source", "amount", "cost", "hours")}
    return {
        "cost": leg.cost,
        "refuel": refuel,
        "fuel_left": leg.fuel_left,
        "toll": leg.toll,
        "gate": leg.is_gate,
    }
