import math

import numpy as np
import pytest
import shapely

from starnav.model import Hazard, Place, Ship, hexes
from starnav.model.geometry import hex_area, polygons_of
from starnav.routing import Planner
from starnav.routing.legs.geometry import areas_of
from tests.routing.brute import interior
from tests.routing.worlds import World, box, drawn

RING = Hazard(id="ring", polygons=polygons_of(shapely.box(0, 0, 6, 6).difference(shapely.box(2, 2, 4, 4))))


def leg(campaign, a, b):
    return Planner(campaign, Ship()).leg(Place(x=a[0], y=a[1]), Place(x=b[0], y=b[1]))


@pytest.mark.parametrize(
    ("a", "b", "inside"),
    [
        ((-1, 1), (7, 1), True),
        ((-1, 0), (7, 0), False),  # along an edge
        ((-1, 5e-7), (7, 5e-7), False),  # within the tolerance
        ((-1, 3e-6), (7, 3e-6), True),
        ((-1, 1), (1, -1), False),  # through a corner
        ((-1, 1.001), (1.001, -1), True),  # however briefly
        ((-1, 1), (0, 1), False),  # up to an edge
        ((2, 2), (4, 4), False),  # across the hole
        ((3, 3), (3, 4.5), True),
        ((1, 1), (1, 1), True),  # no length
        ((3, 3), (3, 3), False),
    ],
)
def test_only_the_interior_counts(a, b, inside):
    campaign = drawn(RING)
    assert leg(campaign, a, b).hazards == leg(campaign, b, a).hazards == ("ring",) * inside


@pytest.mark.parametrize("column", [2, 90_000])
def test_a_leg_along_a_hex_edge_is_in_a_region_only_between_two_of_its_hexes(column):
    a, b = hexes.centre(column, 5), hexes.centre(column + 2, 5)
    above, below = (column + 1, 5), (column + 1, 6)
    for cells, inside in (([above], False), ([below], False), ([above, below], True)):
        found = leg(drawn(Hazard(id="h", polygons=polygons_of(hex_area(cells))), grid="hex"), a, b)
        assert (found.distance, found.in_region) == (2, inside)


def test_the_worst_region_counts_unless_the_campaign_adds_them_up():
    regions = box("A", 1, -1, 2, 1, penalty=-3), box("B", 3, -1, 4, 1, penalty=-4)
    assert leg(drawn(*regions), (0, 0), (5, 0)).penalty == -4
    assert leg(drawn(*regions, stack_hazards=True), (0, 0), (5, 0)).penalty == -7


def test_a_region_with_no_interior_is_never_crossed():
    assert leg(drawn(box("Hair", 1, -1, 1 + 1e-7, 1)), (0, 0), (5, 0)).hazards == ()


@pytest.mark.parametrize("seed", range(4))
def test_the_shortcuts_agree_with_shapely(seed):
    world = World(seed, size=100)
    areas = areas_of(
        world.campaign.applied(world.campaign.edit("Add", [world.hazard() for _ in range(8)])).hazards
    )
    origins, ends = (np.array([world.spot() for _ in range(count)]) for count in (10, 5000))
    origin = np.arange(len(ends)) % len(origins)
    lines = shapely.linestrings(np.stack([origins[origin, :2], ends[:, :2]], axis=1))
    lines = np.where(shapely.length(lines) > 0, lines, shapely.points(ends[:, :2]))
    legs, regions = shapely.STRtree(lines).query([interior(r.polygons) for r in areas.regions], "intersects")[
        ::-1
    ]
    expected = set(zip(legs.tolist(), regions.tolist(), strict=True))
    assert set(zip(*areas.crossings(origins[origin], ends), strict=True)) == expected
    blockers = areas.blockers(origins, origin, ends, np.arange(len(ends)), np.ones(len(areas.regions), bool))
    sure = {(i, region) for i, region in enumerate(blockers.tolist()) if region >= 0}
    assert sure <= expected
    assert len(sure) > math.sqrt(len(expected))
