import json
import random

import pytest
from msgspec.structs import replace

from starnav import find, player_view
from starnav.errors import StarnavError
from starnav.formats import read_map
from starnav.model import Campaign, Entry, Sector, Star, Trip, hexes
from starnav.model.editing.listing import Listing
from starnav.model.finding.groups import check_colouring, groups_by
from starnav.model.finding.query import matching
from starnav.model.lookup import find_place, find_star
from starnav.model.places import place_of
from starnav.routing.trip.limits import limits_of
from starnav.store.writing import write_files


def world(name, column, row, uwp, remarks="", bases="", pbg="100", **more):
    x, y = hexes.centre(column, row)
    facts = ("UWP", uwp), ("Remarks", remarks), ("Bases", bases), ("PBG", pbg)
    return Star(id=name.lower(), name=name, x=x, y=y, facts=facts, **more)


GIANT = ("gas giant",)
MARCH = Campaign.of(
    [
        Sector(id="sector", name="Far March", subsectors=("Orrin", "Blade Worlds")),
        world("Orrin", 1, 1, "A788899-C", "Ri Cp", "NS", tags=GIANT, faction="Third Imperium"),
        world("Pell", 2, 1, "B564500-9", "Ag Ni", "S", faction="Third Imperium", gm_tags=("cult",)),
        world("Quill", 3, 1, "X200689-4", "Na Va", zone="red", tags=GIANT, gm_notes="The heir hides here"),
        world("Dagger", 9, 1, "C433300-E", "Lo", "D", faction="Blade Worlds League"),
        world("Tern", 10, 1, "A666666-A", "Ag", "N", surveyed=False),
        world("Lair", 4, 4, "A000100-F", "As", "N", secret=True),
        Entry(id="port", name="Tannhaus Down", of="orrin"),
        Entry(id="inn", name="The Blue Lamp", of="port", facts=(("Owner", "Mirel"),)),
        Entry(id="twin", name="Quill", of="pell"),
        Entry(id="vault", name="Vault Nine", of="quill", secret=True, facts=(("Owner", "Vex"),)),
    ]
)


def names(text, campaign=MARCH):
    return " ".join(sorted(hit.star.name for hit in find(campaign, text, None).hits))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A788", "Orrin"),
        ("a7??8", "Orrin"),
        ("naval", "Dagger Lair Orrin Tern"),
        ("Naval Bases", "Lair Orrin Tern"),
        ("agricultural", "Pell Tern"),
        ("agri", "Pell Tern"),
        ("non-agricultural worlds", "Quill"),
        ("starport A", "Lair Orrin Tern"),
        ("class B starport", "Pell"),
        ("starport B or X", "Pell Quill"),
        ("gas giants", "Orrin Quill"),
        ("scout base, no gas giant", "Pell"),
        ("imperium", "Orrin Pell"),
        ("red zone", "Quill"),
        ("capital", "Orrin"),
        ("TL12+", "Dagger Lair Orrin"),
        ("tech level < 9", "Quill"),
        ("tech E", "Dagger"),
        ("naval base in Orrin", "Lair Orrin"),
        ("blade worlds", "Dagger"),
        ("blade worlds subsector", "Dagger Tern"),
        ("owner mirel", "Orrin"),
        ("blue lamp", "Orrin"),
        ("heir", "Quill"),
        ("naval nonsense", ""),
        ("no", ""),
        ("tl > ,", ""),
        ("naval " * 5000, ""),
    ],
    ids=lambda value: value[:30],
)
def test_the_words_that_people_use(text, expected):
    assert names(text) == expected
    listing = Listing(MARCH)
    listing.find(text, Star)
    assert text == "no" or " ".join(sorted(MARCH.stars[row[3]].name for row in listing.found)) == expected


def test_a_result_says_why_and_a_meaning_comes_before_letters_inside_a_name():
    assert [(hit.star.name, hit.why) for hit in find(MARCH, "Ag").hits] == [
        ("Pell", "Agricultural"),
        ("Tern", "Agricultural"),
        ("Dagger", ""),
    ]
    assert find(MARCH, "mirel").hits[0].why == "Owner: Mirel (The Blue Lamp)"
    found = find(MARCH, "orrin", 1)
    assert (found.hits[0].why, found.total, [area.text for area in found.areas]) == (
        "",
        4,
        ["Orrin subsector"],
    )


@pytest.mark.parametrize("text", ["cult", "heir", "vault", "vex", "lair", "A000", "A666", "not cult"])
def test_the_players_find_avoid_and_colour_nothing_by_a_secret(text):
    known = player_view(MARCH)
    assert names(text)
    assert not names(text, known)
    assert not groups_by(known, text).labels
    with pytest.raises(StarnavError, match="Cannot avoid"):
        limits_of(known, Trip(avoid=(text,)))


def test_a_star_that_is_not_surveyed_is_not_said_to_lack_anything():
    assert names("no gas giant", player_view(MARCH)) == "Dagger Pell"


def test_an_entrys_name_finds_its_star_unless_a_star_has_that_name():
    assert find_place(MARCH, "the blue lamp") == place_of(MARCH, MARCH.stars["orrin"])
    assert (find_star(MARCH, "Quill").id, find_star(MARCH, "Vault Nine").id) == ("quill", "quill")
    with pytest.raises(StarnavError, match="No star is called"):
        find_star(player_view(MARCH), "Vault Nine")


def test_avoiding_takes_whole_words_and_a_stars_name_comes_first():
    def avoided(text):
        [each] = limits_of(MARCH, Trip(avoid=(text,))).avoid
        return each.named | each.stars

    assert avoided("Ag") == {"pell", "tern"}
    assert avoided("Orrin") == avoided("Tannhaus Down") == {"orrin"}
    assert avoided("Orrin subsector") == {"orrin", "pell", "quill", "lair"}
    with pytest.raises(StarnavError, match="Cannot avoid"):
        avoided("agri")


def test_the_index_follows_edits_as_a_fresh_one_would():
    rng, campaign = random.Random(1), MARCH
    for _ in range(60):
        star = rng.choice(list(MARCH.stars.values()))
        other = rng.choice(list(MARCH.stars.values()))
        edited = replace(star, facts=other.facts, tags=rng.choice([(), GIANT, ("ice",)]))
        campaign = campaign.applied(campaign.edit("", [edited]))
        fresh = Campaign.of(campaign.records())
        for text in ("naval", "ice", "tl 10+", "no gas giant"):
            assert matching(campaign, text).stars == matching(fresh, text).stars
        assert groups_by(campaign, "bases") == groups_by(fresh, "bases")


def test_groups_by_a_heading_a_scale_or_searches():
    def members(text):
        groups = groups_by(MARCH, text)
        return {
            label: {key for key, bits in groups.members.items() if bits >> bit & 1}
            for bit, label in enumerate(groups.labels)
        }

    assert members("starport") == {
        "Starport A": {"orrin", "tern", "lair"},
        "Starport B": {"pell"},
        "Starport C": {"dagger"},
        "Starport X": {"quill"},
    }
    assert members("scout, red zone") == {"Scout base": {"orrin", "pell"}, "Red zone": {"quill"}}
    assert list(members("tech level")) == [f"Tech level {n}" for n in (4, 9, 10, 12, 14, 15)]
    with pytest.raises(StarnavError, match=r"Cannot colour by “navel”.*Starport"):
        check_colouring(MARCH, "scout, navel")


def test_the_commands_find_and_avoid(cli, tmp_path):
    path = tmp_path / "a.starnav"
    write_files({path: MARCH})
    assert cli("find", path, "naval", "base").output.split() == [
        "Orrin",
        "0101",
        "Naval",
        "base",
        "1",
        "star.",
    ]
    assert json.loads(cli("find", path, "naval base", "--gm", "--json").output)["total"] == 3
    assert "Blade Worlds subsector: Far March 0901 to 1610" in cli("find", path, "blade").output
    trip = "route", path, "Tannhaus Down", "0301", "--range", 1
    assert "Pell" in cli(*trip).output
    assert "blocked by avoiding agricultural" in cli(*trip, "--avoid", "agricultural").output


def test_the_spinward_marches_against_its_own_columns(shared):
    path = shared / "traveller" / "M1105" / "Spinward Marches.tab"
    campaign = read_map([path]).campaign
    heading, *rows = (line.split("\t") for line in path.read_text().splitlines() if "\t" in line)
    rows = [dict(zip(heading, row, strict=False)) for row in rows]
    for text, test in {
        "naval base": lambda row: {"N", "K"} & set(row["Bases"]),
        "agricultural": lambda row: "Ag" in row["Remarks"].split(),
        "starport A tech level 13+": lambda row: row["UWP"][0] == "A" and row["UWP"][8] >= "D",
        "in Regina": lambda row: row["SS"] == "C",
        "sword worlds": lambda row: row["Allegiance"] == "SwCf",
    }.items():
        assert names(text, campaign) == " ".join(sorted(row["Name"] for row in rows if test(row)))
