import math
import os
import subprocess
import sys
from itertools import combinations
from typing import get_args

import numpy as np
import pytest
import shapely
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.spatial import KDTree

from starnav import Planner, load, player_view
from starnav.errors import Cancelled, StarnavError
from starnav.formats import geojson
from starnav.generate import Recipe, generate
from starnav.generate.recipe import MAX_STARS, Shape
from starnav.model import checked, hexes
from starnav.model.geometry import shape
from starnav.model.places import distance, sector_at

EVERY_SPACE = ("t-space", "void", "charged")


@st.composite
def recipes(draw):
    grid = draw(st.sampled_from(["hex", "free"]))
    return Recipe(
        stars=draw(st.integers(1, 8) | st.integers(1, 150)),
        grid=grid,
        shape=draw(st.sampled_from(get_args(Shape))),
        seed=draw(st.integers(0, 2**63 - 1)),
        density=draw(st.sampled_from([0.02, 0.4, 1.0]) | st.floats(0.02, 1)),
        depth=draw(st.sampled_from([0, 6, 200])) if grid == "free" else 0,
        hazards_per_100=draw(st.none() | st.floats(0, 25)),
        factions=draw(st.none() | st.integers(0, 40)),
        secrets=draw(st.booleans()),
        spaces=tuple(draw(st.lists(st.sampled_from(EVERY_SPACE), min_size=1, unique=True))),
    )


def points(campaign):
    return np.array([(star.x, star.y) for star in campaign.stars.values()])


@given(recipes())
@example(Recipe(stars=1, factions=1, spaces=EVERY_SPACE))
@example(Recipe(stars=1, grid="free", density=1, hazards_per_100=25, factions=3))
@example(Recipe(stars=69, density=1, factions=40))
def test_any_recipe_gives_a_sound_campaign(recipe):
    campaign = generate(recipe)
    stars, records = list(campaign.stars.values()), list(campaign.records())
    assert (
        len(stars) == len({(s.x, s.y) for s in stars}) == len({s.name.lower() for s in stars}) == recipe.stars
    )
    assert len({record.id for record in records}) == len(records)
    assert all(checked(record) == record for record in records)
    assert all(abs(star.z) <= recipe.depth / 2 for star in stars)
    for star in stars if campaign.is_hex else ():
        cell = hexes.hex_at(star.x, star.y)
        assert hexes.centre(*cell) == (star.x, star.y) and sector_at(campaign, *cell)
    ends = [(campaign.stars[lane.a], campaign.stars[lane.b]) for lane in campaign.lanes.values()]
    assert len({frozenset(pair) for pair in ends}) == len(ends)
    assert all(0 < distance(campaign, a, b) <= campaign.ship.range for a, b in ends)
    for region in (*campaign.hazards.values(), *campaign.territories.values()):
        area = shapely.MultiPolygon([(rings[0], rings[1:]) for rings in region.polygons])
        assert area.is_valid and area.area > 0
    assert campaign.ship.place.star in player_view(campaign).stars


@pytest.mark.parametrize("suffix", [".geojson", ".starnav"])
def test_a_seed_gives_the_same_bytes_in_another_process(cli, tmp_path, suffix):
    here, there, other = (tmp_path / f"{name}{suffix}" for name in "abc")
    args = ["generate", "--stars", "200", "--secrets", "--spaces", ",".join(EVERY_SPACE)]
    assert "200 stars" in cli(*args, "--seed", 5, "-o", here).output
    cli(*args, "--seed", 6, "-o", other)
    command = [sys.executable, "-m", "starnav", *args, "--seed", "5", "-o", there]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert here.read_bytes() == there.read_bytes() != other.read_bytes()
    recipe = Recipe(stars=200, seed=5, secrets=True, spaces=EVERY_SPACE)
    assert geojson.dumps(load(here)) == geojson.dumps(generate(recipe))


def test_the_command_names_the_seed_that_it_chose(cli, tmp_path):
    seed = cli("generate", "--stars", 9, "-o", tmp_path / "a.geojson").output.split()[-1].rstrip(".")
    cli("generate", "--stars", 9, "--seed", seed, "-o", tmp_path / "b.geojson")
    assert (tmp_path / "a.geojson").read_bytes() == (tmp_path / "b.geojson").read_bytes()


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        (["--stars", 0], 2, "--stars"),
        (["--stars", MAX_STARS + 1], 2, str(MAX_STARS)),
        (["--stars", 9, "--density", "nan"], 2, "--density"),
        (["--stars", 9, "--depth", 5], 1, "free grid"),
        (["--stars", 9, "--spaces", "fold"], 1, "Foldspace"),
        (["--stars", MAX_STARS, "--hazards", 25], 1, "limit is 10,000"),
    ],
)
def test_the_command_refuses_and_keeps_the_old_file(cli, tmp_path, args, code, said):
    old = tmp_path / "old.starnav"
    old.write_text("mine")
    result = cli("generate", *args, "-o", old, "--force")
    assert (result.exit_code, old.read_text(encoding="utf-8")) == (code, "mine") and said in result.stderr


def test_the_command_needs_force_and_a_known_format(cli, tmp_path):
    (tmp_path / "old.geojson").write_text("mine")
    assert "--force" in cli("generate", "--stars", 9, "-o", tmp_path / "old.geojson").stderr
    assert ".starnav or .geojson" in cli("generate", "--stars", 9, "-o", tmp_path / "map.png").stderr


@pytest.mark.parametrize("field", ["density", "depth", "hazards_per_100"])
def test_a_recipe_refuses_nan(field):
    with pytest.raises(StarnavError, match="finite"):
        generate(Recipe(grid="free", **{field: math.nan}))


@pytest.mark.parametrize("grid", ["hex", "free"])
@pytest.mark.parametrize("form", ["even", "clusters"])
def test_range_four_crosses_the_map(grid, form):
    for seed in range(3):
        campaign = generate(
            Recipe(stars=500, grid=grid, shape=form, seed=seed, hazards_per_100=1, fill=False)
        )
        by_corner = sorted(campaign.stars.values(), key=lambda star: star.x + star.y)
        assert (campaign.ship.range, len(campaign.hazards)) == (4, 5)
        assert 500 / np.ptp(points(campaign), axis=0).prod() == pytest.approx(0.4, rel=0.25)
        assert len(Planner(campaign).route(by_corner[0].id, by_corner[-1].id, "fastest").legs) > 8


def test_each_shape_is_what_it_says():
    def crowding(form):
        """How unevenly the stars are spread, and the widest gap near the middle."""
        xy = points(generate(Recipe(stars=1500, grid="free", shape=form, seed=3, factions=0, fill=False)))
        tree = KDTree(xy)
        middle = (xy.min(axis=0) + xy.max(axis=0)) / 2 + np.indices((13, 13)).reshape(2, -1).T * 2 - 12
        return tree.query_ball_point(xy, 2.5, return_length=True).mean(), tree.query(middle)[0].max()

    even, clusters, rift, spiral = map(crowding, get_args(Shape))
    assert clusters[0] > 1.5 * even[0] and spiral[0] > 2 * even[0]
    assert rift[1] > 2 * even[1]


def test_lanes_do_not_cross_and_join_the_starports():
    import networkx as nx

    campaign = generate(Recipe(stars=400, grid="free", seed=2, fill=False))
    pairs = [(lane.a, lane.b) for lane in campaign.lanes.values()]
    lines = shapely.linestrings(
        [[(campaign.stars[k].x, campaign.stars[k].y) for k in pair] for pair in pairs]
    )
    assert not shapely.STRtree(lines).query(lines, predicate="crosses").size
    ports = {key for key, star in campaign.stars.items() if "starport" in star.tags}
    graph = nx.Graph(pairs)
    assert ports <= nx.node_connected_component(graph, min(ports)) and nx.cycle_basis(graph)
    assert all("fuel" in campaign.stars[key].tags for key in ports)


@pytest.mark.parametrize("grid", ["hex", "free"])
def test_factions_hold_the_stars_in_their_borders(grid):
    campaign = generate(Recipe(stars=400, grid=grid, seed=4, factions=5, fill=False))
    areas = {land.name: shape(land.polygons) for land in campaign.territories.values()}
    assert len(areas) == sum("capital" in star.tags for star in campaign.stars.values()) == 5
    assert all((a & b).area < 1e-6 for a, b in combinations(areas.values(), 2))
    for star in campaign.stars.values():
        holders = [name for name, area in areas.items() if shapely.contains_xy(area, star.x, star.y)]
        assert holders == [star.faction] * bool(star.faction) or "capital" in star.tags


def test_the_other_spaces_get_their_features_only_when_asked_for():
    plain, full = (generate(Recipe(stars=110, spaces=spaces)) for spaces in (("t-space",), EVERY_SPACE))
    assert not any(star.beacon or star.watch_ly for star in plain.stars.values())
    assert {(hazard.spaces, hazard.effect) for hazard in plain.hazards.values()} == {(("t-space",), "")}
    assert sum(star.beacon for star in full.stars.values()) > 55
    assert any(star.watch_ly for star in full.stars.values())
    assert {space for hazard in full.hazards.values() for space in hazard.spaces} == set(EVERY_SPACE)
    assert {hazard.effect for hazard in full.hazards.values()} == {"", "nebula", "null_field"}


def test_secrets_leave_no_trace_in_ids_or_lanes():
    recipe = Recipe(stars=600, seed=1)
    open_map, campaign = generate(recipe), generate(replace(recipe, secrets=True))
    known = player_view(campaign)
    assert len(player_view(open_map).stars) == 600 > len(known.stars)
    assert len(known.hazards) < len(campaign.hazards) and len(known.lanes) == len(campaign.lanes)
    ids = sorted(int(key, 16) for key in campaign.stars)
    assert np.median(np.diff(ids)) > 2**30
    assert (
        abs(np.corrcoef([(int(s.id, 16), s.x) for s in campaign.stars.values()], rowvar=False)[0, 1]) < 0.15
    )


def test_an_option_leaves_the_stars_where_they_are():
    recipe = Recipe(stars=80, seed=9)
    changed = replace(recipe, lanes=False, factions=0, hazards_per_100=0, spaces=EVERY_SPACE, name="Mine")
    before, after = generate(recipe), generate(changed)
    assert np.array_equal(points(before), points(after)) and after.settings.name == "Mine"
    assert before.lanes and not (after.lanes or after.territories or after.hazards)


def test_it_can_be_cancelled():
    def stop(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        generate(Recipe(), stop)
