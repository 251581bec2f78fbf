import pytest

from starnav import StarnavError
from starnav.formats import Options, read_map
from tests.formats.samples import REPORTS, named

INDEX = """<Sectors>
<Sector><X>0</X><Y>0</Y><Name>Near</Name><DataFile>A.TAB</DataFile><MetadataFile>a.xml</MetadataFile>
 <Routes><Route Start="3201" End="0101" EndOffsetX="1"/></Routes>
 <Allegiances><Allegiance Code="FrLg">Free League</Allegiance></Allegiances></Sector>
<Sector><X>1</X><Y>0</Y><Name>Far</Name><DataFile>b.tab</DataFile></Sector>
<Sector><X>2</X><Y>0</Y><Name>Lost</Name><DataFile>../c.tab</DataFile></Sector>
</Sectors>"""


@pytest.fixture
def index(write):
    write("a.tab", "Hex\tName\tUWP\n3201\tOne\tA788899-C\n")
    write("a.xml", "<Sector><Name>Wrong</Name><X>7</X><Y>7</Y></Sector>")
    write("b.tab", "Hex\tName\tUWP\tAllegiance\n0101\tTwo\tA788899-C\tFrLg\n")
    write("stray.tab", "Hex\tName\tUWP\n0101\tStray\tA788899-C\n")
    return write("index.xml", INDEX)


def test_an_index_names_places_and_joins_its_sectors(index):
    for given in ([index], [index.parent], [index, index.with_name("b.tab")]):
        imported = read_map(given)
        assert {s.name: s.position for s in imported.campaign.sectors.values()} == {
            "Near": (0, 0),
            "Far": (1, 0),
        }
        assert {name: s.faction for name, s in named(imported).items()} == {
            "One": "",
            "Two": "Free League",
        }
        assert (len(imported.campaign.lanes), imported.campaign.settings.rules) == (1, "classic-jump")
        assert "Lost" in imported.report.warnings[0]
    assert "stray.tab" in read_map([index.parent]).report.warnings[1]


def test_only_the_chosen_sectors_come_in(index):
    assert set(named(read_map([index], Options(only=("far",))))) == {"Two"}
    with pytest.raises(StarnavError, match="Sectors: Near, Far"):
        read_map([index], Options(only=("Nigh",)))


def test_a_folder_with_no_index_gives_every_map_and_names_the_rest(index):
    index.write_bytes(b"\0\1")
    index.with_name("prices.csv").write_text("Item,Price\nFuel,500\n")
    imported = read_map([index.parent])
    assert set(named(imported)) == {"One", "Two", "Stray"}
    assert "index.xml" in imported.report.warnings[0] and "prices.csv" in imported.report.warnings[1]


def test_two_sectors_with_one_name():
    imported = read_map([REPORTS / "twice/a.tab", REPORTS / "twice/b.tab"])
    assert sorted(sector.name for sector in imported.campaign.sectors.values()) == ["Foo", "Foo 2"]
    assert len(imported.campaign.territories) == 2
    assert "set apart" in imported.report.warnings[0]


@pytest.mark.parametrize("names", [["homebrew.sec"], ["homebrew.msec"], ["homebrew.sec", "homebrew.msec"]])
def test_msec(names):
    imported = read_map([REPORTS / name for name in names])
    assert imported.report.summary == "4 stars, 2 lanes, 1 territory, 1 label, 1 sector"
    assert [(t.name, t.color) for t in imported.campaign.territories.values()] == [
        ("Third Imperium", "#ff0000")
    ]


def test_json_metadata(write):
    routes = [{"Start": "0105", "End": "0107"}, {"Start": "0107", "End": "0206", "Secret": True}]
    borders = [{"Label": "League", "Path": "0105 0106"}]
    write("home.json", {"Names": [{"Text": "Hearth"}], "X": 0, "Y": -2, "Routes": routes, "Borders": borders})
    campaign = read_map([write("home.sec", (REPORTS / "homebrew.sec").read_text(encoding="utf-8"))]).campaign
    assert [(s.name, s.position) for s in campaign.sectors.values()] == [("Hearth", (0, -2))]
    assert sorted(lane.secret for lane in campaign.lanes.values()) == [False, True]
    assert [t.name for t in campaign.territories.values()] == ["League"]


def test_a_real_milieu(shared):
    imported = read_map([shared / "traveller/M990"])
    assert (len(imported.campaign.sectors), len(imported.campaign.stars)) == (7, 2889)
    assert imported.campaign.settings.name == "M990"
