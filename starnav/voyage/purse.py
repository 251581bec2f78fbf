"""A ship's purse. Its balance is the sum of its log, so the account always adds up."""

import math
from collections import defaultdict
from collections.abc import Iterable

from starnav.model import Campaign, Ship
from starnav.model.tracks import log_of
from starnav.model.voyage import Item, LogEntry, Payment
from starnav.rules import Book
from starnav.rules.traits import money

ITEMS: dict[Item, str] = {
    "income": "Income",
    "fuel": "Fuel",
    "tolls": "Tolls",
    "running": "Running costs",
    "drive": "Drives",
    "spending": "Other spending",
}


def paid(item: Item, amount: float) -> tuple[Payment, ...]:
    """What is free leaves no line, or a campaign with no money would show an account."""
    return (Payment(item=item, amount=-amount),) if amount else ()


def totals(entries: Iterable[LogEntry]) -> dict[Item, float]:
    """By item, leaving out those with nothing against them. What was paid out is below zero."""
    amounts: dict[Item, list[float]] = defaultdict(list)
    for entry in entries:
        for payment in entry.account:
            amounts[payment.item].append(payment.amount)
    return {item: math.fsum(amounts[item]) for item in ITEMS if item in amounts}


def balance(campaign: Campaign, ship: Ship) -> float | None:
    """Where its log ends. None for a ship that has never had or spent any money."""
    items = totals(log_of(campaign, ship.id))
    return math.fsum(items.values()) if items else None


def balance_text(book: Book, log: Iterable[LogEntry]) -> str:
    """Until it is given some money, a ship is not in debt: the GM is only counting what it spends."""
    items = totals(log)
    total = math.fsum(items.values())
    if "income" in items:
        return f"Purse {money(book, total)}"
    return f"Spent {money(book, -total)}" if items else ""


def account_lines(book: Book, entries: Iterable[LogEntry]) -> list[str]:
    """ "Fuel 20,000 cr", for each item."""
    return [f"{ITEMS[item]} {money(book, abs(amount))}" for item, amount in totals(entries).items()]
