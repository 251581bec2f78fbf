"""Star maps, routes with true odds, and navigation rolls."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from starnav.document import Document, load
    from starnav.errors import StarnavError
    from starnav.model import Ship, Trip, player_view
    from starnav.model.finding.results import find
    from starnav.routing import Planner
    from starnav.sharing import share

__version__ = "1.0.0"
__all__ = ["Document", "Planner", "Ship", "StarnavError", "Trip", "find", "load", "player_view", "share"]

_HOMES = {
    "Document": "document",
    "load": "document",
    "StarnavError": "errors",
    "Planner": "routing",
    "find": "model.finding.results",
    "share": "sharing",
}


def __getattr__(name: str) -> Any:
    # On demand: scipy and networkx take most of a second to import, and few commands need them.
    if name not in __all__:
        raise AttributeError(f"module 'starnav' has no attribute {name!r}")
    return getattr(import_module(f"starnav.{_HOMES.get(name, 'model')}"), name)
