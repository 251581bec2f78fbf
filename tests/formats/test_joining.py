import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import Loaded, Options, read_map
from starnav.formats.joining import tied_lanes
from starnav.model import Campaign, Lane, Place, SavedRoute, Sector, Settings, Ship, Star, hexes
from starnav.model.places import address, distance
from tests.formats.samples import CSV, EAST_TAB, EAST_XML, TAB, XML, lanes_of, named, said, swn


@pytest.fixture
def west(write):
    write("west.xml", XML)
    return write("west.tab", TAB)


@pytest.fixture
def east(write):
    write("east.xml", EAST_XML)
    return write("east.tab", EAST_TAB)


def gap(imported, a="Dusk", b="Ember"):
    return distance(imported.campaign, named(imported)[a], named(imported)[b])


def test_sectors_join_with_their_border_lanes_and_territories(west, east):
    imported = read_map([east, west])
    assert gap(imported) == 1
    assert lanes_of(imported.campaign) == {"Aster-Brumé", "Dusk-Ember"}
    assert address(imported.campaign, named(imported)["Ember"]) == "Eastmark 0105"
    assert sorted(t.name for t in imported.campaign.territories.values()) == ["The League", "The Murk"]
    assert imported.campaign.stars == read_map([west, east]).campaign.stars


def test_a_neighbour_added_later_is_one_change_that_ties_the_waiting_lanes(west, east, write):
    write("east.xml", EAST_XML.replace('<Route Start="0105" End="0005"/>', ""))
    for first, second in ((west, east), (east, west)):
        before = read_map([first]).campaign
        imported = read_map([second], into=before)
        assert gap(imported) == 1
        assert "Dusk-Ember" in lanes_of(imported.campaign)
        assert sorted(t.name for t in imported.campaign.territories.values()) == ["The League", "The Murk"]
        assert before.territories.keys() <= imported.campaign.territories.keys()
        assert before.stars.items() <= imported.campaign.stars.items()
        assert imported.campaign.applied(imported.change.reversed()) == before


@pytest.mark.parametrize(
    ("xml", "why"), [("<Sector/>", "has no position"), (EAST_XML.replace("-3", "-4"), "would land on")]
)
def test_sectors_never_land_on_each_other(west, east, write, xml, why):
    write("east.xml", xml)
    imported = read_map([west, east])
    assert [placement.by for placement in imported.placements] == ["file", "guess"]
    assert why in imported.report.warnings[-1]
    assert gap(imported) > 32
    assert lanes_of(imported.campaign) == {"Aster-Brumé"}
    corrected = read_map([west, east], Options(positions={"EAST": (-3, -1)}))
    assert "Dusk-Ember" in lanes_of(corrected.campaign)


def test_waiting_lanes_are_tied_once_a_sector_has_been_moved_beside_them(west, east):
    apart = [read_map([path]).campaign for path in (west, east)]
    moved = read_map([west, east]).campaign
    sectors = [
        replace(moved.sectors[s.id], loose_lanes=s.loose_lanes) for c in apart for s in c.sectors.values()
    ]
    untied = Campaign.of([*moved.stars.values(), *sectors])
    tied = untied.applied(untied.edit("", tied_lanes(untied)))
    assert (lanes_of(tied), tied.sectors) == ({"Dusk-Ember"}, moved.sectors)


def test_a_position_that_is_taken_or_names_no_sector_is_refused(west, east):
    with pytest.raises(StarnavError, match="Eastmark cannot go at -4,-1: it would land on Westmark"):
        read_map([east], Options(positions={"Eastmark": (-4, -1)}), into=read_map([west]).campaign)
    with pytest.raises(StarnavError, match="Sectors: Westmark"):
        read_map([west], Options(positions={"North": (0, 0)}))


def test_a_sector_keeps_off_stars_that_are_in_no_sector(west, write):
    drawn = Campaign.of([Star(id="mine", name="Mine", x=0, y=0)])
    for path in (west, write("s.json", swn())):
        assert gap(read_map([path], into=drawn), "Mine", "Aster") >= 32


def test_a_move_past_the_limit_on_coordinates_is_refused(west):
    far = Campaign.of([Sector(id="far", position=(9, 0)), Star(id="a", x=999_999, y=0)])
    with pytest.raises(StarnavError, match="Cannot import far: Star is not valid"):
        read_map([west, Loaded("far", far)])


def test_one_table_may_hold_several_sectors(read):
    imported = read(TAB + "East\tA\t0101\tEmber\tB564500-B\n")
    assert address(imported.campaign, named(imported)["Ember"]) == "East 0101"
    assert gap(imported, "Aster") > 32


def test_a_list_of_hexes_follows_the_numbering_of_the_map_that_it_joins(read, west, east):
    for before, row, expected in (
        (read(swn()).campaign, "New,0304,", "0304"),
        (read_map([west, east]).campaign, "New,0304,eastmark", "Eastmark 0304"),
    ):
        imported = read(f"name,hex,sector\n{row}\n", into=before)
        assert address(imported.campaign, named(imported)["New"]) == expected
        assert imported.campaign.sectors == before.sectors


def test_clashing_ids_are_replaced_and_what_refers_to_them_follows():
    def campaign(*names):
        stars = [Star(id=key, name=name, x=ord(name), y=0) for key, name in zip("ab", names, strict=True)]
        ship = Ship(name=names[0], place=Place(star="a"))
        return Campaign.of(
            [Settings(grid="free"), *stars, Lane(id="l", a="a", b="b"), ship, SavedRoute(id="r")]
        )

    imported = read_map([Loaded("other", campaign("C", "D"))], into=campaign("A", "B"))
    assert lanes_of(imported.campaign) == {"A-B", "C-D"}
    assert all(imported.campaign.stars[s.place.star].name == s.name for s in imported.campaign.ships.values())
    assert "1 saved route" in imported.report.warnings[0]


def test_the_same_list_again_keeps_the_edits_and_adds_only_what_is_new(read):
    first = read(CSV)
    before = first.campaign.applied(first.campaign.edit("", [replace(named(first)["Aster"], notes="Mine")]))
    imported = read(CSV + "Ember,9,9,9,\n", into=before)
    assert [entry.after.name for entry in imported.change.deltas] == ["Ember"]
    assert "4 features that the map already has" in said(imported)


def test_the_grid_of_the_open_campaign_wins_unless_it_is_empty(read):
    snapped = read("name,x,y\nNew,9.1,-3.3\n", into=read(TAB).campaign)
    star = named(snapped)["New"]
    assert (star.x, star.y) == hexes.centre(*hexes.hex_at(9.1, -3.3))
    assert "moved to hex centres" in snapped.report.warnings[0]
    freed = read(TAB, into=read(CSV).campaign)
    assert (freed.campaign.is_hex, len(freed.campaign.stars), len(freed.campaign.sectors)) == (False, 8, 0)
    assert not read(CSV, into=Campaign()).campaign.is_hex
