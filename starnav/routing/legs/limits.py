"""What takes stars and legs off the map for one trip."""

from typing import NamedTuple


class Avoided(NamedTuple):
    label: str
    named: frozenset[str]  # stars that it names outright
    stars: frozenset[str]  # stars that it takes in by zone, faction or tag
    regions: frozenset[str]


class Limits(NamedTuple):
    """The constraints that take stars and legs off the map."""

    avoid: tuple[Avoided, ...] = ()
    stop_at: frozenset[str] | None = None
    lanes_only: bool = False
    unseen: bool = False
    deep_space: bool = False
    fuel_sources: frozenset[str] | None = None  # the keys of those allowed; None is all
