"""A trip's choke points in words. They are for the GM alone."""

from collections.abc import Sequence

from starnav.model import Place
from starnav.routing.search.answers import ChokePoints


def _listed(places: Sequence[Place]) -> str:
    *most, last = (place.name for place in places)
    return f"{', '.join(most)} and {last}" if most else last


def choke_lines(points: ChokePoints, *, deep_space: bool = False) -> list[str]:
    """In sentences. `deep_space` says whether the trip may stop in empty hexes."""
    if not points.blockade:
        way = "A direct leg, or a way through empty hexes," if deep_space else "A direct leg"
        return [f"{way} leaves no choke point."]
    if points.must_pass:
        enough = "any one of them" if len(points.must_pass) > 1 else "it"
        return [f"Every route passes {_listed(points.must_pass)}.", f"A blockade of {enough} stops the trip."]
    count = len(points.blockade)
    return [
        "No one star is on every route.",
        f"The smallest blockade takes {count}: {_listed(points.blockade)}.",
    ]
