"""What the planner gives back besides plans. Importing them loads neither scipy nor networkx."""

from collections.abc import Callable
from typing import NamedTuple

from starnav.model import Place, Route
from starnav.routing.legs.geometry import Floats


class ChokePoints(NamedTuple):
    """Of a trip under its limits, with fuel ignored. The trip's own stops are never among them."""

    must_pass: tuple[Place, ...]  # the stars that every route stops at, in the order flown
    # The fewest stars that leave no route, and of such sets the nearest the start. It is empty when no
    # blockade can work, because a direct leg, or a way through empty hexes, joins each stop to the next.
    blockade: tuple[Place, ...]


class Reach(NamedTuple):
    """The best way from one place to every star."""

    xy: Floats  # of every star
    values: Floats  # expected hours, or mishap chance; infinite where there is no route
    route_to: Callable[[str], Route | None]  # by a star's id
    exact: bool  # False where a large map with no range limit left some stars with a good route, not the best
    z: Floats
