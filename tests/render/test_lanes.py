"""Ways to travel, kinds of lane and a route's marks, on the chart and in its legend and tips."""

from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from starnav.model.plan import Refuel
from starnav.render import DARK, PRINT, Viewport
from starnav.render.legend import legend_keys
from starnav.render.scene import Scene
from starnav.rules import BUILT_IN, built_in, with_book
from starnav.ui.map.picking import features_at
from starnav.ui.map.tips import described
from tests.render.charts import LANE_KINDS, busy_map, drawn, one_lane, pixels, route_through

VIEW = Viewport(1.5, 0, 70, 300, 60)


def ink(campaign, style, view=VIEW, **options):
    """Where the picture differs from that of the stars alone, whatever the colour."""
    bare = campaign.applied(campaign.edit("Remove", [], ["lane"]))
    return (
        np.abs(pixels(drawn(campaign, view, style, **options)) - pixels(drawn(bare, view, style))).max(2) > 30
    )


def legend(campaign, **parts):
    return [key.text for key in legend_keys(Scene(campaign, **parts))]


@pytest.mark.parametrize("style", [DARK, PRINT], ids=lambda style: style.key)
def test_every_kind_of_lane_has_its_own_shape_and_so_has_a_secret_one(style):
    shapes = {
        (kind, secret): ink(one_lane(secret=secret, color="#3f8fd0", **fields), style)
        for kind, fields in LANE_KINDS.items()
        for secret in (False, True)
    }
    assert [pair for pair in combinations(shapes, 2) if (shapes[pair[0]] ^ shapes[pair[1]]).sum() < 4] == []


@pytest.mark.parametrize(
    ("kind", "keys", "tip"),
    [
        ("plain", ["Charted lane"], ["Charted lane, 3 pc"]),
        ("hinders", ["Charted lane", "Harder lane"], ["Charted lane, 3 pc", "−1 to navigation"]),
        ("gate", ["Gate"], ["Gate, 3 pc in 6 h"]),
        (
            "all three",
            ["Charted lane", "One way", "Toll", "Easier lane"],
            ["Charted lane, 3 pc", "One way, from Aster to Brume", "Toll 50 cr", "+1 to navigation"],
        ),
    ],
)
def test_the_legend_and_the_tip_tell_of_what_is_there(kind, keys, tip):
    campaign = one_lane(**LANE_KINDS[kind])
    assert legend(campaign)[1:] == keys
    assert described(campaign, campaign.lanes["lane"])[1:] == tip


@pytest.mark.parametrize("secret", [False, True])
@pytest.mark.parametrize("scale", [0.002, 70, 4000])
def test_a_long_gate_is_drawn_and_picked_far_from_its_ends(scale, secret):
    campaign = one_lane(100_000, hours=1.0, secret=secret)
    columns = ink(campaign, DARK, Viewport(41_234, 0, scale, 120, 60)).any(axis=0)
    assert columns.mean() > 0.4
    assert [found.id for found in features_at(Scene(campaign), 41_234, 2 / scale, scale)] == ["lane"]
    assert features_at(Scene(campaign), 41_234, 9 / scale, scale) == []


def test_a_long_lane_repeats_its_signs_and_two_views_of_it_agree():
    campaign = one_lane(1000, one_way=True, secret=True)
    first, second = (ink(campaign, DARK, Viewport(x, 0, 50, 600, 60)) for x in (300, 302))
    assert first.sum(axis=0).max() > 5
    assert (first[:, 100:] ^ second[:, :-100]).sum() < 0.02 * first.sum()


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"gate_hours": 2.0}, "Leg through a gate"),
        ({"refuel": Refuel(source="x", amount=1)}, "Refuelling stop"),
    ],
)
def test_a_route_shows_its_gates_and_refuelling(fields, key):
    campaign = one_lane()
    plain = route_through(campaign, ["Aster", "Brume"])
    marked = replace(plain, legs=(replace(plain.legs[0], **fields),))
    assert drawn(campaign, VIEW, route=marked) != drawn(campaign, VIEW, route=plain)
    assert set(legend(campaign, route=marked)) - set(legend(campaign, route=plain)) == {key}


def test_a_stop_in_an_empty_hex_has_a_mark():
    campaign = busy_map()
    route = route_through(campaign, ["s1", "s2"])
    adrift = replace(route, legs=(replace(route.legs[0], end=replace(route.legs[0].end, star=None)),))
    assert set(legend(campaign, route=adrift)) - set(legend(campaign, route=route)) == {
        "Stop in an empty hex"
    }


@pytest.mark.parametrize("book", [name for name in BUILT_IN if name != "dark-stars"])
def test_another_book_shows_nothing_of_ways_that_it_lacks(book):
    before = busy_map()
    campaign = before.applied(with_book(before, book))
    route = route_through(campaign, ["s1", "s2", "s3"], spaces=("t-space", "void"))
    assert {"Beacon", "Watch post", "Leg in Void Space"} <= set(legend(before, route=route))
    tips = [
        line
        for record in (*campaign.stars.values(), *campaign.hazards.values())
        for line in described(campaign, record)
    ]
    said = " ".join(legend(campaign, route=route) + tips)
    assert [word for word in ("Beacon", "Watch post", "Void", "Charged", "T-Space") if word in said] == []
    assert drawn(campaign, route=route) != drawn(campaign)


def test_a_gms_own_way_takes_its_name_line_and_colour():
    def shown(look):
        text = f'{built_in("plain").text}\n[ways.warp]\nname = "Warp"\nhours = 1\n{look}\n'
        campaign = one_lane()
        campaign = campaign.applied(with_book(campaign, text))
        route = route_through(campaign, ["Aster", "Brume"], spaces=("warp",))
        assert "Jump in Warp" in legend(campaign, route=route)
        return drawn(campaign, VIEW, route=route)

    pictures = map(shown, ["", 'line = "dotted"', 'line = "dashed"', 'color = "#ff8080"'])
    assert all(first != second for first, second in combinations(pictures, 2))
