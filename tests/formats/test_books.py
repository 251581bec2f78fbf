import json

import pytest

from starnav import load
from starnav.errors import StarnavError
from starnav.formats import Loaded, Options, geojson, read_map, source_of
from starnav.model import Campaign, Hazard, Settings, Ship, player_view
from starnav.model.world_codes import fuel_tags
from starnav.rules import Rules, book_of, built_in, read_book, using
from tests.formats.samples import CSV, TAB, collection, feature, hazard, said, swn

MINE = """name = "mine"  # the baron is a traitor
[ways.warp]
name = "Warp"
hours = 24
[ways.slip]
name = "Slip"
hours = 2
"""
RING = (0, 0), (1, 0), (1, 1)


def text(content):
    return source_of(content if isinstance(content, str) else json.dumps(content))


def under(book, *records):
    campaign = Campaign.of(records)
    return campaign.applied(campaign.edit("", [using(campaign.settings, read_book(book))]))


@pytest.mark.parametrize(
    ("contents", "book", "ship", "year"),
    [
        ([TAB], "classic-jump", "Trader", 1105),
        ([swn()], "spike-drive", "Free merchant", 3200),
        (["name,hex\nFar,9999\n", TAB], "classic-jump", "Trader", 1105),
    ],
)
def test_a_map_takes_its_own_games_book_and_says_so(contents, book, ship, year):
    imported = read_map(list(map(text, contents)))
    settings = imported.campaign.settings
    assert (settings.rules, settings.start_year) == (book, year)
    assert [each.name for each in imported.campaign.ships.values()] == [ship]
    assert f"played by {built_in(book).title}" in said(imported)


def test_lists_and_stored_campaigns_stay_dark_stars():
    earlier = read_map([text(TAB)], Options(rules="dark-stars")).campaign
    assert not earlier.ships and earlier.settings == Settings(name=earlier.settings.name)
    for sources in (
        [text(CSV)],
        [text(geojson.dumps(earlier).decode())],
        [Loaded("old", earlier), text(swn())],
    ):
        assert read_map(sources).campaign.settings.rules == "dark-stars"


def test_adding_keeps_the_book_and_the_hazards_still_apply():
    theirs = under(MINE, Hazard(id="h", polygons=(((*RING, RING[0]),),), spaces=("warp",)))
    imported = read_map([text(TAB), Loaded("theirs", theirs)], into=Campaign())
    assert imported.campaign.settings == Settings() and not imported.campaign.ships
    assert built_in("dark-stars").hazard_ways(imported.campaign.hazards["h"]) == ("t-space",)
    assert "for Classic jump, and the campaign keeps Dark Stars" in said(imported)


def test_the_command_takes_a_book_and_leaves_a_campaigns_calendar(cli, write, tmp_path):
    stored = write("old.geojson", json.dumps(collection(feature("a", [0, 0], kind="star"), start_year=12)))
    out = tmp_path / "new.starnav"
    assert "cepheus" in cli("import", stored, "--rules", "cepheu", "-o", out).stderr
    result = cli("import", stored, "--rules", "cepheus", "-o", out, "--json")
    assert json.loads(result.stdout)["rules"] == "cepheus"
    assert load(out).settings.start_year == 12


def test_an_own_book_travels_whole_and_players_get_no_comments():
    campaign = under(MINE)
    assert book_of(read_map([text(geojson.dumps(campaign).decode())]).campaign.settings).text == MINE
    theirs = geojson.dumps(player_view(campaign)).decode()
    assert "traitor" not in theirs and read_map([text(theirs)]).campaign.settings.rules == "mine"


def test_a_way_that_the_book_has_lost_does_not_spoil_an_export():
    campaign = under(MINE.replace("slip", "skip"), Ship(spaces=("slip",)), Settings(spaces=("warp", "slip")))
    again = read_map([text(geojson.dumps(campaign).decode())]).campaign
    assert Rules(again.settings, again.ship).spaces == Rules(campaign.settings, campaign.ship).spaces != ()


@pytest.mark.parametrize(
    ("document", "problem"),
    [
        (collection(rules="clasic-jump"), "“starnav” member: “rules”.*classic-jump"),
        (collection(own_rules=MINE.replace("24", '"1 / 0"')), "“own_rules”: .*ways.warp"),
        (collection(spaces=["viod"]), "“starnav” member: “spaces” has “viod”"),
        (collection(ships=[{"spaces": ["warp"]}]), "starnav.ships, item 1: “spaces” has “warp”"),
        (collection(hazard(*RING, spaces=["viod"])), "feature 1.*“viod”.*t-space, void"),
    ],
)
def test_an_unknown_book_or_way_is_refused_with_its_place(document, problem):
    with pytest.raises(StarnavError, match=problem):
        read_map([text(document)])


@pytest.mark.parametrize(
    ("profile", "pbg", "tags"),
    [
        ("B500000-0", "000", {"refined fuel", "unrefined fuel"}),
        ("D5C5000-0", "001", {"unrefined fuel", "gas giant"}),
        ("X5DA000-0", "", {"water"}),
        ("E5?5000-0", "00?", set()),
        ("E56X000-0", "00X", set()),
        ("", "", set()),
    ],
)
def test_a_worlds_fuel(profile, pbg, tags):
    assert set(fuel_tags(profile, pbg)) == (tags | {"fuel"} if tags else set())
