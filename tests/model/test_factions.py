import random

from msgspec.structs import replace

from starnav import load
from starnav.model import Campaign, Settings, Star, Territory, player_view
from starnav.model.editing import copies, features, regions
from starnav.model.lookup import find_star
from starnav.paths import MAPS


def square(left, right):
    return ((((left, -1.0), (right, -1.0), (right, 1.0), (left, 1.0), (left, -1.0)),),)


EMPIRE = Territory(id="t", name="Empire", polygons=square(-0.5, 2.5))
STARS = [Star(id=f"s{x}", x=x, y=0, faction="Guild" * (x == 1)) for x in range(4)]
BARE = Campaign.of([Settings(grid="free"), *STARS])


def put(campaign, *records, delete=()):
    return campaign.applied(campaign.edit("", records, delete))


def factions(campaign):
    return [star.faction for star in sorted(campaign.stars.values(), key=lambda star: star.x)]


def test_a_territory_names_its_stars_but_not_those_that_the_gm_has():
    drawn = put(BARE, EMPIRE)
    assert factions(drawn) == ["Empire", "Guild", "Empire", ""]
    assert factions(put(drawn, replace(EMPIRE, name="League"))) == ["League", "Guild", "League", ""]
    assert factions(put(drawn, replace(EMPIRE, polygons=square(1.5, 4)))) == ["", "Guild", "Empire", "Empire"]
    assert put(drawn, delete=["t"]) == BARE
    assert drawn.applied(regions.as_hazards(drawn, [EMPIRE])).stars == BARE.stars


def test_a_typed_faction_outlasts_a_territory_of_its_own_name_and_an_emptied_one_stays_empty():
    drawn = put(BARE, replace(EMPIRE, name="Guild"))
    drawn = put(drawn, replace(drawn.stars["s0"], faction=""), replace(drawn.stars["s2"], faction="Pirates"))
    assert factions(put(drawn, replace(EMPIRE, name="Guild of Lamps"))) == ["", "Guild", "Pirates", ""]
    assert factions(put(drawn, delete=["t"])) == ["", "Guild", "Pirates", ""]


def test_a_star_takes_the_faction_of_where_it_is_put():
    drawn = put(BARE, EMPIRE)
    assert put(drawn, Star(id="n", x=0.5, y=0)).stars["n"].faction == "Empire"
    assert drawn.applied(features.moved(drawn, ["s0"], 9, 0)).stars["s0"].faction == ""
    assert drawn.applied(features.moved(drawn, ["s3"], -1.5, 0)).stars["s3"].faction == "Empire"
    assert copies.pasted(BARE, copies.copied(drawn, ["s0"]), (9, 9)).deltas[0].after.faction == ""


def test_hiding_a_territory_takes_its_name_off_stars_that_came_with_it():
    imported = Campaign.of([EMPIRE, *(replace(star, faction="empire") for star in STARS)])
    hidden = put(imported, replace(EMPIRE, secret=True))
    assert factions(player_view(hidden)) == ["", "", "", "empire"]
    assert factions(put(hidden, EMPIRE)) == ["Empire"] * 3 + ["empire"]


def test_after_any_edits_a_star_has_the_smallest_known_territory_round_it():
    dice, campaign = random.Random(1), BARE
    for _ in range(300):
        key, left = f"t{dice.randrange(4)}", dice.uniform(-1, 3)
        name, outline = dice.choice(["", "A", "B"]), square(left, left + dice.uniform(0.5, 4))
        drawn = Territory(id=key, name=name, polygons=outline, secret=dice.random() < 0.3)
        moved = replace(campaign.stars[f"s{dice.randrange(4)}"], x=dice.uniform(-1, 6))
        records, gone = dice.choice([([drawn], []), ([moved], []), ([drawn, moved], []), ([], [key])])
        campaign = put(campaign, *records, delete=gone)
        known = player_view(campaign)
        spans = [
            (*(x for x, _ in t.polygons[0][0][:2]), t.name) for t in known.territories.values() if t.name
        ]
        for star in known.stars.values():
            around = [(right - left, name) for left, right, name in spans if left <= star.x <= right]
            assert star.faction == ("Guild" if star.id == "s1" else min(around, default=(0, ""))[1])


def test_a_samples_stars_follow_its_territories():
    campaign = load(MAPS / "lantern-reach.geojson")
    guild = next(each for each in campaign.territories.values() if each.name == "Lamplighters' Guild")
    assert find_star(put(campaign, replace(guild, name="Wickmen")), "Aster").faction == "Wickmen"
