"""Where to letter the routes that a crew chooses between. They share most of their legs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from starnav.model import Leg, Route
from starnav.render.segments import Segment, segment

Letters = Sequence[tuple[str, Route]]


class Signpost(NamedTuple):
    ends: Segment  # of the leg that it stands on
    letters: str  # of all the routes that fly that leg
    needed: bool  # without it, some route would have no letter


def signposts(letters: Letters) -> list[Signpost]:
    """One for each set of routes that have some legs to themselves, on the longest. Smaller sets first."""
    flown_by: dict[Segment, str] = defaultdict(str)
    legs: dict[Segment, Leg] = {}
    for letter, route in letters:
        for leg in route.legs:
            ends = segment(leg)
            legs[ends] = leg
            flown_by[ends] += "" if letter in flown_by[ends] else letter
    longest = {flown_by[ends]: ends for ends in sorted(legs, key=lambda ends: legs[ends].distance)}
    posts, signed = [], set[str]()
    for group in sorted(longest, key=lambda group: (len(group), group)):
        needed = not signed.issuperset(group)
        if needed or len(group) < len(letters):
            posts.append(Signpost(longest[group], group, needed))
        signed.update(group)
    return posts
