"""Routes and their odds. scipy and networkx load at the first search, not on import."""

from starnav.routing.planner import AIMS, Planner, cards_of
from starnav.routing.search.answers import ChokePoints, Reach
from starnav.routing.search.choice import pick
from starnav.routing.trip.limits import NoRoute, can_avoid, fix_space

__all__ = ["AIMS", "ChokePoints", "NoRoute", "Planner", "Reach", "can_avoid", "cards_of", "fix_space", "pick"]
