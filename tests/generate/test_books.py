import networkx as nx
import pytest

from starnav import load
from starnav.generate import Recipe, generate
from starnav.model import Course, player_view
from starnav.model.places import distance
from starnav.rules import BUILT_IN, Rules, book_of, built_in

BY_TAG = """
name = "by-tag"
range = "reach"
[stats]
reach = { label = "Reach", kind = "whole", default = 1, min = 1, max = 9 }
tank = { label = "Tank", kind = "whole", default = 1 }
fuel = { label = "Fuel", kind = "whole", default = 0, max = "tank" }
[fuel]
unit = "cell"
tank = "tank"
aboard = "fuel"
burn = "2 * steps"
sources = { yard = { name = "Yard", tags = ["cells"], price = 5 } }
[ways.warp]
name = "Warp"
hours = "if(to_tag('core'), 24, 72)"
"""


def trips(campaign):
    """By brute force: which star the ship can reach from which, leaving with a full tank."""
    rules, stars = Rules(campaign.settings, campaign.ship), list(campaign.stars.values())
    tank, graph = rules.tank, nx.DiGraph()
    size = tank.size if tank else 0
    for a in stars:
        for b in stars:
            course = Course(distance=distance(campaign, a, b))
            if a is not b and rules.in_range(course):
                burn = rules.burn(course)
                for held in range(burn, size + 1):
                    left = size if tank and tank.sources_at(b.tags) else held - burn
                    graph.add_edge((a.id, held), (b.id, left))
    start = campaign.ship.place.star, size
    there_and_back = nx.descendants(graph, start) & nx.ancestors(graph, start) | {start}
    return {key for key, _ in there_and_back}


@pytest.mark.parametrize("rules", [*BUILT_IN, BY_TAG], ids=lambda rules: rules[:14])
@pytest.mark.parametrize("more", [{}, {"shape": "clusters"}, {"grid": "free", "depth": 4}], ids=str)
def test_the_crew_can_go_to_every_star_and_come_back(rules, more):
    for seed in range(3):
        campaign = player_view(generate(Recipe(stars=50, seed=seed, secrets=True, rules=rules, **more)))
        wanted = {star.id for star in campaign.stars.values() if star.body != "black_hole"}
        assert wanted <= trips(campaign)
        reach = Rules(campaign.settings, campaign.ship).range
        ends = [(campaign.stars[lane.a], campaign.stars[lane.b]) for lane in campaign.lanes.values()]
        assert ends and max(distance(campaign, *pair) for pair in ends) <= reach


def test_a_book_brings_its_calendar_its_ways_and_its_tags():
    campaign = generate(Recipe(rules="classic-jump"))
    book = book_of(campaign.settings)
    assert (book, campaign.settings.start_year) == (built_in("classic-jump"), 1105)
    assert {book.hazard_ways(hazard) for hazard in campaign.hazards.values()} == {("jump",)}
    tags = {tag for star in campaign.stars.values() for tag in star.tags}
    assert tags >= {"refined fuel", "unrefined fuel", "gas giant", "water"}
    own = generate(Recipe(rules=BY_TAG))
    assert {"core" in star.tags for star in own.stars.values()} == {True, False}
    tank = Rules(own.settings, own.ship).tank
    assert tank.aboard == tank.size > 1


@pytest.mark.parametrize("stars", [1, 2, 3, 7])
def test_the_smallest_maps(stars):
    recipe = Recipe(stars=stars, grid="free", depth=3, hazards_per_100=25, rules="cepheus")
    assert len(generate(recipe).stars) == stars


def test_the_command_takes_a_file_and_only_that_books_ways(cli, tmp_path):
    (book := tmp_path / "mine.toml").write_text(BY_TAG)
    out = tmp_path / "map.geojson"
    refused = cli("generate", "--stars", 9, "--rules", book, "--spaces", "void", "-o", out)
    assert refused.exit_code == 2 and "warp" in refused.stderr
    assert cli("generate", "--stars", 9, "--rules", book, "--spaces", "warp", "-o", out).exit_code == 0
    assert book_of(load(out).settings).text == BY_TAG
