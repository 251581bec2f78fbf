"""The travel rules: their tables, exact odds and the resolver. Nothing here loads numpy."""

from starnav.rules import dice, relay
from starnav.rules.figures import DRIVES, HOUSE, hazard_penalty, house
from starnav.rules.odds import Odds, Outcome
from starnav.rules.printed import PrintedTable, printed_tables
from starnav.rules.resolver import Resolver, resolve
from starnav.rules.travel import Check, Rules

__all__ = [
    "DRIVES",
    "HOUSE",
    "Check",
    "Odds",
    "Outcome",
    "PrintedTable",
    "Resolver",
    "Rules",
    "dice",
    "hazard_penalty",
    "house",
    "printed_tables",
    "relay",
    "resolve",
]
