"""The best way from one place to every star."""

from collections.abc import Callable
from typing import NamedTuple

from starnav.model import Route
from starnav.routing.legs.geometry import Floats


class Reach(NamedTuple):
    xy: Floats  # of every star
    values: Floats  # expected hours, or mishap chance; infinite where there is no route
    route_to: Callable[[str], Route | None]  # by a star's id
    exact: bool  # False where a large map with no range limit left some stars with a good route, not the best
