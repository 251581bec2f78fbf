"""Entries in GeoJSON, through joins and updates, and in the formats that cannot hold them."""

from itertools import permutations

import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.export import write_map
from starnav.formats import geojson, read_map
from starnav.model import Campaign, Entry, Star, links, player_view
from starnav.model.places import title
from tests.formats.samples import collection, feature, hazard, lane, said

ASTER = feature("a", [0, 0], name="Aster")
PICTURE = b"\x89PNG\r\n\x00\xff"


def entry(key, of, name="", **properties):
    return feature(key, **{"kind": "entry", "of": of, "name": name} | properties)


def outline(campaign):
    return sorted((title(campaign, campaign.get(e.of)), e.name) for e in campaign.entries.values())


def test_an_entry_is_a_feature_with_no_geometry_and_comes_back_whole(read):
    star = Star(id="a", x=0, y=0, surveyed=False)
    facts = (("Air", "thin"), ("Secret", "told"))
    world = Entry(id="w", of="a", category="planet", name="W", facts=facts, picture=PICTURE, secret=True)
    campaign = Campaign.of([star, world, Entry(id="m", of="w", notes="x", gm_notes="y")])
    text = geojson.dumps(campaign, gm=True)
    assert b'"id":"w","geometry":null,"properties":{"kind":"entry"' in text
    assert read(text).campaign == campaign


@pytest.mark.parametrize("ids", [("a", "p", "m"), (1, 2, 3), (1, 1.0, 2), (None, None, None)])
def test_parents_are_found_in_any_order_by_id_number_or_name(read, ids):
    star, planet, moon = ids
    features = [
        feature(star, [0, 0], name="Aster"),
        entry(planet, star or "aster", "Plain"),
        entry(moon, planet if planet != star else "Plain", "Mote"),
    ]
    read_as = [read(collection(*order)).campaign for order in permutations(features)]
    assert outline(read_as[0]) == [("Aster", "Plain"), ("Plain", "Mote")]
    assert all(each == read_as[0] for each in read_as)


def test_made_ids_do_not_depend_on_secret_twins(read):
    rumour = entry(None, "a", "Talk", notes="Ice")
    alone = read(collection(ASTER, rumour)).campaign
    both = read(collection(ASTER, entry(None, "a", "Talk", secret=True), rumour)).campaign
    assert player_view(both) == player_view(alone)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([entry("p", "zz", "Plain")], r"feature 2 \(“Plain”\): “of” is “zz”, which is not a star"),
        ([entry("p", None, "Plain")], "feature 2 .*needs “of”"),
        ([feature("b", [1, 1]), lane("a", "b"), entry("p", "l")], "feature 4: “of” is “l”, which is not"),
        ([entry("p", "p", "P")], "feature 2 .*circle.*“P” → “P”"),
        ([entry("r", "p"), entry("p", "q", "P"), entry("q", "p", "Q")], "feature 3 .*“P” → “Q” → “P”"),
        ([feature("a", [1, 1]), entry("p", "a")], "feature 3: .*could be feature 1 or 2"),
        ([entry(n, n - 1 or "a") for n in range(1, 22)], "feature 22: it is more than 20 entries deep"),
        ([entry("p", "a", facts=["Air: thin"])], r"feature 2: facts\[0\] must be a list of 2"),
        ([entry("p", "a", picture="plain.png")], "feature 2: picture must be base64"),
    ],
)
def test_a_fault_is_named_with_its_feature(read, features, message):
    with pytest.raises(StarnavError, match=message):
        read(collection(ASTER, *features))


@pytest.mark.parametrize(
    "facts",
    [
        [["Air", "thin"], ["Moons", 2]],
        {"Air": "thin", "Moons": 2, "Seas": None},
        '{"Air": "thin", "Moons": "2"}',
        {"Air": "thin", "Secret": "hollow", "Moons": 2},
    ],
)
def test_facts_are_pairs_or_an_object(read, facts):
    campaign = read(collection(ASTER, entry("p", "a", facts=facts))).campaign
    assert campaign.entries["p"].facts == (("Air", "thin"), ("Moons", "2"))
    assert ("hollow" in campaign.entries["p"].gm_notes) == ("hollow" in str(facts))


def test_slips_are_understood(read):
    campaign = read(
        collection(
            feature("a", [0, 0], surveyed="no"),
            feature("b", [1, 0], unsurveyed=True),
            hazard([0, 0], [1, 0], [1, 1]),
            entry("r", "h", kind="Rumour", hidden="yes"),
            feature("p", kind=None, Of="a", picture="data:image/png;base64,iVBORw0KAP8="),
        )
    ).campaign
    assert not any(star.surveyed for star in campaign.stars.values())
    assert campaign.entries["r"] == Entry(id="r", of="h", category="Rumour", secret=True)
    assert campaign.entries["p"].picture == PICTURE


def test_joined_files_keep_every_entry_and_where_their_links_lead(write):
    def system(name, x):
        moon = entry("m", "p", "Mote", notes="Over [[Plain]], by [[Home]] and [[Plain#p]].")
        return write(name, collection(moon, entry("p", "a", "Plain"), feature("a", [x, 0], name="Home")))

    first, second = system("a.json", 0), system("b.json", 5)
    for campaign in (
        read_map([first, second]).campaign,
        read_map([second], into=read_map([first]).campaign).campaign,
    ):
        assert outline(campaign) == [("Home", "Plain")] * 2 + [("Plain", "Mote")] * 2
        for moon in (each for each in campaign.entries.values() if each.name == "Mote"):
            found = links.LINK.finditer(moon.notes)
            targets = [links.resolve(campaign.tables(), link["target"], moon.id).id for link in found]
            assert targets == [moon.of, campaign.entries[moon.of].of, moon.of]


def test_two_entries_of_one_id_are_both_kept_unless_they_say_the_same(write):
    files = [write(f"{n}.json", collection(ASTER, entry("r", "a", notes=n[0]))) for n in ("x", "x2", "y")]
    assert sorted(each.notes for each in read_map(files).campaign.entries.values()) == ["x", "y"]


def test_an_update_adds_and_fills_entries_and_undoes_none_of_the_gms_work(read):
    brume = feature("b", [1, 1], name="Brume")
    ours = read(collection(ASTER, brume, entry("p", "a", "Plain"), entry("q", "a", "Quiet"))).campaign
    own = Entry(id="own", of="a", name="Mine", notes="See [[Plain]].")
    ours = ours.applied(ours.edit("", [own, replace(ours.entries["p"], secret=True)]))
    newer = [entry("m", "p", "Mote"), entry("p", "a", "Plain", notes="Dry."), entry("q", "b", "Quiet")]
    result = read(collection(ASTER, brume, *newer), into=ours, update=True)
    entries = result.campaign.entries
    assert (entries["own"], entries["m"].of, entries["q"].of) == (own, "p", "a")
    assert (entries["p"].notes, entries["p"].secret) == ("Dry.", True)
    assert "The entry Quiet at Aster stays where it is" in said(result)
    assert not read(collection(ASTER, brume, *newer), into=result.campaign, update=True).change.deltas


def test_an_update_names_a_new_entry_whose_parent_is_deleted(read):
    def listed(*more):
        return {"type": "FeatureCollection", "features": [ASTER, entry("p", "a", "Plain"), *more]}

    ours = read(listed()).campaign
    ours = ours.applied(ours.edit("", delete=["p"]))
    result = read(listed(entry("m", "p", "Mote")), into=ours, update=True)
    assert not result.campaign.entries
    assert "Mote at Aster is new, but you have deleted what it is under" in said(result)


@pytest.mark.parametrize("suffix", ["csv", "tab"])
def test_a_format_with_no_place_for_entries_says_so(read, tmp_path, caplog, suffix):
    features = ASTER, entry("p", "a"), entry("q", "a", secret=True)
    campaign = read(collection(*features, grid="hex")).campaign
    write_map(tmp_path / f"map.{suffix}", campaign)
    assert "no place for 1 entry." in caplog.text
