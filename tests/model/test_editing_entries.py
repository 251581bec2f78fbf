import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Entry, Star, Territory, player_view
from starnav.model.editing import copies, entries, features, regions
from starnav.model.editing.listing import WHERE, Listing
from starnav.model.entries import MAX_DEPTH, entries_of, home_of
from tests.model.test_factions import square

MAP = Campaign.of(
    [
        Star(id="a", name="Aster", x=0, y=0),
        Star(id="b", name="Brill", x=0, y=-3),
        Star(id="hidden", name="Lair", x=0, y=-5, secret=True),
        Star(id="fogged", name="Far", x=0, y=-7, surveyed=False),
        Entry(id="world", of="a", name="Harrow", category="planet"),
        Entry(id="port", of="world", name="Downport", category="Dive bar", facts=(("Beer", "warm"),)),
        Entry(id="base", of="hidden", name="Base"),
        Entry(id="ruin", of="fogged", name="Ruin"),
    ]
)


def test_a_move_takes_all_that_is_under_an_entry_and_makes_no_circle():
    after = MAP.applied(entries.moved(MAP, ["world", "port"], "b"))
    assert (after.entries["world"].of, after.entries["port"].of) == ("b", "world")
    for parent in ("world", "port"):
        with pytest.raises(StarnavError, match="Harrow cannot go under itself"):
            entries.moved(MAP, ["world"], parent)


def test_nesting_has_a_limit():
    campaign, parent = MAP, "b"
    for _ in range(MAX_DEPTH):
        change = entries.added(campaign, parent)
        campaign, parent = campaign.applied(change), change.deltas[0].id
    with pytest.raises(StarnavError, match="20 levels"):
        entries.added(campaign, parent)
    with pytest.raises(StarnavError, match="20 levels"):
        entries.moved(campaign, ["world"], campaign.entries[parent].of)


@pytest.mark.parametrize("key", ["base", "ruin"])
def test_neither_a_move_nor_a_paste_reveals_an_entry(key):
    for change in (entries.moved(MAP, [key], "a"), entries.pasted(MAP, entries.copied(MAP, [key]), "a")):
        assert change.deltas[0].after.of == "a"
        assert set(player_view(MAP.applied(change)).entries) == {"world", "port"}


def test_a_duplicate_of_a_star_has_its_entries_and_one_of_an_entry_lies_beside_it():
    after = MAP.applied(copies.duplicated(MAP, ["a"]))
    (twin,) = (star for star in after.stars.values() if star.name == "Aster 2")
    assert {e.name for e in after.entries.values() if home_of(after.entries, e.id) == twin.id} == {
        "Harrow",
        "Downport",
    }
    after = MAP.applied(copies.duplicated(MAP, ["world"]))
    assert after.stars == MAP.stars
    assert [len(entries_of(after.entries, each.id)) for each in entries_of(after.entries, "a")] == [1, 1]


def test_regions_keep_their_entries_when_merged_split_and_converted():
    small, large = Territory(id="s", polygons=square(0, 1)), Territory(id="l", polygons=square(3, 9))
    campaign = Campaign.of(
        [small, large, Entry(id="1", of="s"), Entry(id="2", of="l"), Entry(id="3", of="1")]
    )
    for edit in (regions.merged, regions.split, regions.as_hazards):
        campaign = campaign.applied(edit(campaign, list(campaign.territories.values())))
        assert [home_of(campaign.entries, key) for key in "123"] == ["l"] * 3
    assert min(x for x, _ in campaign.hazards["l"].polygons[0][0]) == 3


def test_the_list_finds_entries_and_follows_their_stars():
    listing, campaign = Listing(MAP, WHERE), MAP
    for edit in (
        lambda now: features.moved(now, ["a"], 0, -9),
        lambda now: entries.moved(now, ["world"], "b"),
        lambda now: now.edit("", [replace(now.entries["base"], name="")]),
        lambda now: features.deleted(now, ["hidden"]),
    ):
        change = edit(campaign)
        campaign = campaign.applied(change)
        listing.follow(campaign, change)
        assert listing.rows == Listing(campaign, WHERE).rows
    listing.find("dive warm")
    assert [row[3] for row in listing.found] == ["port"]
    assert entries.categories(campaign)[-2:] == ["hook", "Dive bar"]
