"""Routes and their odds. scipy and networkx load at the first search, not on import."""

from starnav.routing.planner import Planner
from starnav.routing.search.choice import pick
from starnav.routing.search.reached import Reach
from starnav.routing.trip.limits import NoRoute, can_avoid, fix_space

__all__ = ["NoRoute", "Planner", "Reach", "can_avoid", "fix_space", "pick"]
