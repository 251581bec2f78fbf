from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import read_map, traveller
from starnav.formats.traveller.borders import covered, enclosed, walks
from starnav.model import Campaign, Settings, Star, hexes, uwp
from starnav.model.geometry import hex_area, shape
from starnav.model.world_codes import fuel_tags
from tests.formats.samples import COLUMN, EAST_TAB, EAST_XML, SEC, TAB, XML, label_of, lanes_of, named, said

WORLDS = {
    "Aster": ("0101", "A788899-C", "703", "", "F"),
    "Brumé": ("0102", "X500000-0", "010", "red", "white_dwarf"),
    "Cinder Gate": ("0304", "E560565-6", "502", "amber", "M"),
    "Dusk": ("3205", "C430698-9", "610", "", "K"),
}


def worlds(imported):
    return {
        name: (label_of(imported.campaign, s), dict(s.facts)["UWP"], dict(s.facts)["PBG"], s.zone, s.body)
        for name, s in named(imported).items()
    }


FORMS = {
    "tab": TAB,
    "column": COLUMN,
    "sec": SEC,
    "windows": TAB.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": TAB.encode("utf-16"),
    "old mac": COLUMN.replace("\n", "\r"),
    "through a spreadsheet": TAB.replace("\t0", "\t").replace("\t", ";"),
    "quoted": TAB.replace("Cinder Gate", '"Cinder Gate"'),
    "titled": "My sector\n\n" + TAB.replace("Hex", "HEX") + "\t\t\t\n",
    "padded by bytes": COLUMN.replace("Brumé ", "Brumé"),
    "with a legend": "Fields: Name, Hex, UWP, Bases\n" + SEC + "Drawn in 1998",
    "decomposed accents": COLUMN.replace("é", "e\u0301"),
    "run together": SEC.replace("R  010 Na", "R010Na"),
    "zone touching the remarks": SEC.replace("De Ni           A", "De Ni Ex Pr 0527A"),
    "numbers as a spreadsheet shows them": TAB.replace("703", "703.0").replace("\t010", "\t10"),
    "remarks that end in a zone's letter": SEC.replace(
        "Ri Cp              703", "Ri Cp Ph / Tz A    703"
    ).replace("De                 610", "R                  610"),
    "zone set apart": SEC.replace("De Ni           A  502", "De Ni        A     502"),
    "no allegiance": SEC.replace("610 Im K9", "610    K9"),
    "no last line break": SEC.rstrip(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_worlds(read, form):
    imported = read(FORMS[form])
    assert worlds(imported) == WORLDS
    assert not [warning for warning in imported.report.warnings if "Windows-1252" not in warning]


def test_every_world_row_is_kept_and_any_other_is_reported(read):
    rows = "0101 Aster        X000000-0\n0101              ???????-?\nnone Lost         X000000-0\n"
    imported = read(COLUMN + rows)
    assert sorted(s.name for s in imported.campaign.stars.values())[:3] == ["", "Aster", "Aster"]
    assert "lines 7-8: its hex already holds a world" in said(imported)
    assert imported.report.warnings == ["map.dat, line 9: its hex is missing or is not four digits"]
    broken = read(SEC + "Broken        0909 C43069-9    De                 610 Im\n")
    assert "line 7: it looks like a world" in broken.report.warnings[0]


def test_a_last_line_of_prose_is_not_taken_for_a_truncated_row(read):
    assert worlds(read(COLUMN + "Drawn in 1998")) == WORLDS


@pytest.mark.parametrize(
    "header", [TAB.partition("West")[0], COLUMN.partition("0101")[0], "#PlanetName   Loc. UPP Code   B\n"]
)
def test_a_header_with_no_worlds_is_an_empty_sector(read, header):
    imported = read(header)
    assert (len(imported.campaign.stars), len(imported.campaign.sectors)) == (0, 1)
    assert imported.report.warnings == ["map.dat: it lists no worlds"]


def test_a_cell_that_is_only_filler_is_empty(read):
    star = named(read("Hex\tName\tUWP\t{ Ix }\t(Ex)\tStars\n0101\t.\tX000000-0\t{ }\t()\tF5 V   D\n"))[""]
    assert star.facts == (("UWP", "X000000-0"), ("Stars", "F5 V D"))


def test_comments_fill_the_gaps_in_the_xml(write):
    write("west.xml", XML.replace("</Subsectors>", '<Subsector Index="C">?</Subsector></Subsectors>'))
    head = 'A: First Reach    a.dat\n# Subsector B: Old\n#Alleg: 02: Le: "The League"\n'
    imported = read_map([write("west.sec", head + SEC)])
    (sector,) = imported.campaign.sectors.values()
    assert (sector.name, sector.subsectors[:3]) == ("Westmark", ("First Reach", "Second", ""))
    assert named(imported)["Aster"].faction == "The League"


def test_the_wrong_xml_beside_a_sector_is_reported(write):
    tab = write("west.tab", TAB)
    write("west.xml", "<project/>")
    assert read_map([tab]).report.warnings == ["west.xml: it is not the metadata of one Traveller sector"]
    routes = "".join(f'<Route Start="0101" End="090{row}"/>' for row in range(1, 6))
    write("west.xml", f"<Sector><Name>Elsewhere</Name>{routes}</Sector>")
    assert "Are they really those of Elsewhere?" in read_map([tab]).report.warnings[-1]
    write("west.xml", XML[:-30])
    with pytest.raises(StarnavError, match=r"west\.xml, found beside west\.tab: .*truncated"):
        read_map([tab])


@pytest.mark.parametrize("start", ['<Sector Tags="a,b">', "<!-- a, b; c --><Sector>"])
def test_xml_is_known_without_its_declaration(write, start):
    xml = write("other.txt", start + "<Name>Westmark</Name></Sector>")
    assert read_map([write("west.tab", TAB), xml]).campaign.settings.name == "Westmark"


def test_hexes_counted_within_subsectors_are_spread_over_the_sector(read):
    assert worlds(read(TAB.replace("3205", "0805"))) == WORLDS


def test_metadata_beside_the_file_is_found_in_any_letter_case(write):
    write("WEST.XML", XML)
    imported = read_map([write("west.tab", TAB)])
    campaign = imported.campaign
    (sector,), (lane,), (label,) = (
        campaign.sectors.values(),
        campaign.lanes.values(),
        campaign.labels.values(),
    )
    assert (sector.name, sector.column, sector.row, sector.subsectors[1]) == ("Westmark", 1, 1, "Second")
    assert (lanes_of(campaign), lane.color) == ({"Aster-Brumé"}, "#008080")
    assert (label.name, hexes.hex_at(label.x, label.y)) == ("The Deep", (10, 10))
    assert [s.faction for s in named(imported).values()] == ["The League", "", "The League", "Third Imperium"]
    areas = {t.name: covered(shape(t.polygons)) for t in campaign.territories.values()}
    assert areas["The Murk"] == {(5, 5), (5, 6), (6, 4), (6, 5), (6, 6), (7, 5), (7, 6)}
    assert {(31, 5), (32, 5)} < areas["The League"]
    assert imported.report.warnings == ["WEST.XML, line 12: the route ends in an empty hex"]
    assert "line 11: the route leaves the sector" in said(imported)


def test_the_xml_finds_its_sector_however_it_is_given(write):
    tab, xml = write("west.tab", TAB), write("west.xml", XML)
    expected = read_map([tab]).campaign
    assert read_map([xml]).campaign == read_map([xml, tab]).campaign == expected
    assert read_map([write("a.txt", TAB), write("b.txt", XML)]).campaign == expected
    with pytest.raises(StarnavError, match="lists no worlds"):
        read_map([write("alone.xml", XML)])


def test_codes_are_decoded_and_fuel_is_tagged(read):
    stars = named(read(TAB))
    facts = dict(uwp.described(stars["Aster"]))
    assert facts["Population"] == "700 million"
    assert facts["Atmosphere"] == "dense"
    assert facts["Bases"] == "NS (naval base, scout base)"
    assert (facts["Gas giants"], facts["Remarks"]) == ("3", "rich, subsector capital")
    tags = [
        ("fuel", "refined fuel", "unrefined fuel", "gas giant", "water"),
        (),
        ("fuel", "gas giant"),
        ("fuel", "unrefined fuel"),
    ]
    assert [star.tags for star in stars.values()] == tags
    assert fuel_tags("E566000-0", "000") == ("fuel", "water")
    assert fuel_tags("E5A6000-0", "000") == fuel_tags("XXXXXXX-X", "XXX") == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TAB[:-25], "line 6 .*truncated"),
        (COLUMN[:-30], "line 6 .*truncated"),
        (SEC[:-25], "line 6 .*truncated"),
        (SEC[:-42], "line 6 .*truncated"),
        (XML[:-30], "truncated"),
        ('<!DOCTYPE s [<!ENTITY a "b">]><Sector>&a;</Sector>', "entities"),
        ("<Sector>" + "<a>" * 100, "64 levels"),
        ("<Sector>\n<Name>A & B</Name></Sector>", "line 2: not valid XML"),
        ("<Sector><X>NaN</X><Y>1</Y></Sector>", "whole numbers"),
        ("<Sectors/>", "index of many sectors"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(StarnavError, match=message):
        read(content)


def written_and_read(campaign, folder):
    files = traveller.files(folder / "out.tab", campaign)
    for path, data in files.items():
        path.write_bytes(data)
    return read_map(list(files)).campaign


def test_joined_sectors_go_back_as_they_came(write, tmp_path):
    files = {"w.tab": TAB, "w.xml": XML, "e.tab": EAST_TAB, "e.xml": EAST_XML}
    campaign = read_map([write(*file) for file in files.items()]).campaign
    again = written_and_read(campaign, tmp_path)
    assert [replace(s, facts=()) for s in again.stars.values() if s != campaign.stars[s.id]] == [
        replace(s, facts=()) for s in again.stars.values() if s.name in ("Ember", "Fallow")
    ]
    sectors = [{replace(s, imported=b"") for s in each.sectors.values()} for each in (again, campaign)]
    assert (sectors[0], again.labels) == (sectors[1], campaign.labels)
    assert lanes_of(again) == lanes_of(campaign)
    areas = [{t.name: shape(t.polygons) for t in c.territories.values()} for c in (campaign, again)]
    assert areas[0].keys() == areas[1].keys()
    assert all(area.equals(areas[1][name]) for name, area in areas[0].items())


def test_edits_and_secrets_reach_the_written_files(read, tmp_path):
    imported = read(TAB)
    edited = replace(
        named(imported)["Brumé"], name='"A\t<b>"\x01é', zone="amber", faction="Éire", secret=True
    )
    drawn = Star(id="new", name="Drawn", x=0, y=-9, body="black_hole", faction="The Others")
    campaign = imported.campaign.applied(imported.campaign.edit("", [edited, drawn]))
    stars = {s.name: s for s in written_and_read(campaign, tmp_path).stars.values()}
    seen = [(s.zone, s.faction, s.body, s.secret) for s in (stars['"A <b>" é'], stars["Drawn"])]
    assert seen == [("amber", "Éire", "white_dwarf", True), ("", "The Others", "black_hole", False)]
    with pytest.raises(StarnavError, match="only hex maps"):
        traveller.files(tmp_path / "out.tab", Campaign(Settings(grid="free")))


@given(st.sets(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=1))
def test_a_walk_encloses_its_area_with_the_holes_filled(cells):
    paths = list(walks(cells))
    for path in paths:
        assert path[0] == path[-1]
        assert all(
            hexes.steps(*np.subtract(hexes.centre(*a), hexes.centre(*b))) == 1 for a, b in pairwise(path)
        )
    filled = shapely.union_all([shapely.Polygon(part.exterior) for part in hex_area(cells).geoms])
    assert set().union(*map(enclosed, paths)) == covered(filled)
