"""The stars that a star's page points on to."""

from typing import NamedTuple

from starnav.model import Campaign, Star
from starnav.model.folding import folded
from starnav.model.index import index_by
from starnav.model.places import distance

NEAREST = 6
_MOST_LANES = 24  # of a hub, the shortest


class Neighbour(NamedTuple):
    star: Star
    parsecs: float
    by_lane: bool  # a lane leads there from here


_lanes_from = index_by(lambda lane: (lane.a,) if lane.one_way else (lane.a, lane.b))


def unindexed(campaign: Campaign) -> int:
    """How many records `neighbours` would have to read."""
    from starnav.model.arrays import star_arrays

    stars, lanes = campaign.stars, campaign.lanes
    return len(stars) * (star_arrays not in stars.memo) + len(lanes) * (_lanes_from not in lanes.memo)


def _nearest(campaign: Campaign, star: Star) -> list[Star]:
    import numpy as np

    from starnav.model.arrays import star_arrays

    arrays, axes = star_arrays(campaign.stars), 2 if campaign.is_hex else 3
    squares = np.zeros(len(arrays.xyz))
    for axis, at in enumerate((star.x, star.y, star.z)[:axes]):  # several times as quick as all at once
        offsets = arrays.xyz[:, axis] - at
        squares += np.square(offsets, out=offsets)
    last = min(NEAREST, len(squares) - 1)
    # With all that are as near as the last, since the order of the rows must not decide between them.
    rows = np.flatnonzero(squares <= np.partition(squares, last)[last] + 1e-6)
    return [arrays.stars[row] for row in rows if arrays.ids[row] != star.id]


def neighbours(campaign: Campaign, star: Star) -> list[Neighbour]:
    """The nearest few, and those that its lanes lead to, nearest first."""
    lanes = [campaign.lanes[key] for key in _lanes_from(campaign.lanes).ids.get(star.id, ())]
    joined = {lane.b if lane.a == star.id else lane.a for lane in lanes}

    def listed(others: list[Star]) -> list[Neighbour]:
        found = {
            other.id: Neighbour(other, distance(campaign, star, other), other.id in joined)
            for other in others
        }
        return sorted(
            found.values(), key=lambda each: (round(each.parsecs, 6), folded(each.star.name), each.star.id)
        )

    near = listed(_nearest(campaign, star))[:NEAREST]
    along_lanes = listed([campaign.stars[key] for key in joined])[:_MOST_LANES]
    return listed([each.star for each in near + along_lanes])
