import csv
import io
from pathlib import Path

import pytest
from msgspec.structs import replace

from starnav.errors import Cancelled, StarnavError
from starnav.formats import limits, read_map, source_of, starlist
from starnav.formats.bodies import body_of
from starnav.formats.spreadsheet import csv_bytes
from starnav.model import Campaign, Settings, Star, hexes, player_view
from tests.formats.samples import CSV, HYG, SEC, TAB, label_of, named, said, swn

PLACES = {"Aster": (0, 0, 0), "Brumé": (4.5, -2.25, 1.5), "Cinder": (1234.5, 7, 0)}
CLEAN = "name,x,y,z\nAster,0,0,0\nBrumé,4.5,-2.25,1.5\nCinder,1234.5,7,\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "thousands marks": EUROPEAN.replace("1234", "1.234"),
    "quoted thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "typeset": EUROPEAN.replace("1234", "1\xa0234").replace("-", "−"),
    "excel": ("sep=;\r\n" + EUROPEAN.replace("\n", ";;\r\n")).encode("cp1252"),
    "titled": "Stars, near and far\nx marks the spot\n,,,\n" + CLEAN.replace("\nB", "\n\n,,,\nB"),
    "headings": CLEAN.replace("name,x,y,z", " Star Name ,X (pc),Y coord,Z"),
    "spaced": CLEAN.replace(",", " , "),
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.replace("z\n", "z\n--,--\n").split()
    ),
    "no header": CLEAN.partition("\n")[2].replace(",", "\t"),
    "header twice": CLEAN.replace("Cinder", "name,x,y,z\nCinder"),
    "a total": CLEAN + "Total,1239,4.75,1.5\n",
    "described": "# name, x, y, z\n" + EUROPEAN,
    "described alike": "# name,x,y,z\n# in parsecs\n" + CLEAN,
    "commented header": "#" + CLEAN,
    "accounts": CLEAN.replace("-2.25", "2.25-"),
    "fenced": f"```\n{CLEAN}```\n",
    "units in cells": CLEAN.replace("4.5,-", "4.5 pc,-"),
}


def places(imported):
    return {name: (star.x, star.y, star.z) for name, star in named(imported).items()}


@pytest.mark.parametrize("form", FORMS)
def test_a_list_reads_the_same_however_it_was_saved(read, form):
    assert read(FORMS[form]).campaign.stars == read(CLEAN).campaign.stars
    assert places(read(FORMS[form])) == PLACES


def test_a_number_that_reads_two_ways_is_asked_about(read):
    text = "name;x;y\nAster;1,234;5\n"
    with pytest.raises(StarnavError, match=r"line 2: “1,234” could have a decimal mark.*--decimal"):
        read(text)
    assert [places(read(text, decimal=mark))["Aster"][0] for mark in ".,"] == [1234, 1.234]


@pytest.mark.parametrize("name", ["醋沸斗茶", "FerréFerréa", "Яa", "1−2", "α Cen"])
def test_utf_8_is_never_taken_for_another_encoding(read, name):
    assert set(named(read(f"name,x,y\n{name},0,0\n"))) == {name}
    assert set(named(read("“Stars”\nname,x,y\nFerré,0,0\n".encode("cp1252")))) == {"Ferré"}


@pytest.mark.parametrize("name", ["Яa", "1−2", "α Centauri"])
def test_an_odd_name_in_a_short_list_is_read_as_utf_8(read, name):
    assert set(named(read(f"{CLEAN}{name},9,9,9\n"))) == {name, *PLACES}


def test_a_file_name_that_is_not_unicode_still_names_the_campaign():
    assert read_map([source_of(CLEAN, Path("caf\udce9.csv"))]).campaign.settings.name == "caf?"


def test_light_years_and_the_radius(read):
    assert places(read("name,x (ly),y (ly)\nA,3.26,0\n"))["A"] == pytest.approx((1, 0, 0))
    imported = read(CLEAN, units="ly", radius=2)
    assert set(places(imported)) == {"Aster", "Brumé"}
    assert imported.report.warnings == ["map.dat, line 4: farther than 2 parsecs from 0, 0"]


def test_columns_can_be_named(read):
    text = "Stern;Ost;Nord;Plot\nAster;1;2;Ambush\n"
    with pytest.raises(StarnavError, match="“Ost”, “Nord”"):
        read(text)
    star = named(read(text, columns={"ost": "x", "3": "y", "Plot": "notes"}))["Aster"]
    assert (star.x, star.y, star.notes) == (1, 2, "Ambush")
    with pytest.raises(StarnavError, match="no column “Süd”"):
        read(text, columns={"Süd": "y"})


@pytest.mark.parametrize("cell", ["0304", "304", "304.0", '="0304"', '"3,4"'])
def test_a_hex_survives_a_spreadsheet(read, cell):
    imported = read(f"Name,Hex\nAster,{cell}\n")
    assert imported.campaign.is_hex
    assert places(imported)["Aster"][:2] == hexes.centre(3, 4)


def test_rows_that_do_not_come_in_are_listed_by_line(read):
    imported = read('name,x,y,notes\nA,1,2,"two\nlines"\nB,far,2,\nC,,,\nD,1,5,2,5\nE,3,4,\n')
    assert set(places(imported)) == {"A", "E"}
    assert "line 6: it has more cells" in said(imported)
    assert "lines 4-5: its x, y or z is missing" in said(imported)


@pytest.mark.parametrize(
    ("heading", "hiding", "showing"),
    [
        ("Secret", "TRUE", "FALSE"),
        ("secret?", "x", ""),
        ("Secert", "1", "0"),
        ("Hidden", "until act 2", "no"),
        ("Known", "no", "yes"),
        ("Visibility", "GM", "Players"),
    ],
)
def test_what_a_list_hides_stays_with_the_gm(read, heading, hiding, showing):
    imported = read(f"name,x,y,{heading},Notes,Plot\nA,0,0,{hiding},,\nB,1,1,{showing},Traitor,Ambush\n")
    assert named(imported)["B"].gm_notes == "Traitor\nPlot: Ambush"
    assert player_view(imported.campaign) == player_view(read("name,x,y\nB,1,1\n").campaign)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("7", "NaN"), "line 4: NaN"),
        (EUROPEAN.replace("7", "nan"), "line 4: NaN"),
        (CLEAN.replace("7", "1e999"), "line 4: .*not within 1,000,000"),
        ("Hex;Name;x;y\n0101;A;1,5;nan\n", "line 2: NaN"),
        (CSV + "Ember,1", "line 6 .*truncated"),
        (CLEAN.replace("Brumé", '"Brumé'), "line 3: a quote is not closed"),
        ("name,x,y\n", "no star"),
        ("name,x,y" + ",a" * limits.COLUMNS, "1,000 columns"),
        (" \n", "empty"),
        ("Dear diary\nnothing happened\n", "not a map"),
        (b"PK\x03\x04\x14\0\0\0" * 9, "not a whole .xlsx"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(StarnavError, match=message):
        read(content)


def test_the_limits_on_size_and_stars(read, write, monkeypatch):
    with write("huge.csv", "").open("r+b") as file:
        file.truncate(limits.FILE_BYTES + 1)
        with pytest.raises(StarnavError, match="more than 256,000,000 bytes"):
            read_map([file.name])
    monkeypatch.setattr(limits, "STARS", 2)
    for content in (CSV, HYG, TAB, swn()):
        with pytest.raises(StarnavError, match="more than 2 stars"):
            read(content)
    for content in (CSV, HYG, TAB, SEC):
        with pytest.raises(StarnavError, match="more than 1,000,000 lines"):
            read(content + "\n" * limits.LINES)


def test_a_long_read_reports_progress_and_can_be_cancelled():
    shares = []

    def progress(done):
        shares.append(done)
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_map([source_of("name,x,y\n" + "A,1,2\n" * 5000)], progress=progress)
    assert shares == sorted(shares)
    assert shares[-1] < 0.9


def test_a_catalogue_lies_in_the_galactic_plane(read):
    imported = read(HYG)
    expected = {"Sol": (0, 0, 0), "HIP 11": (10, 0, 0), "Gl 9": (0, 0, 30)}  # the centre, and the north pole
    assert places(imported) == {name: pytest.approx(at, abs=1e-3) for name, at in expected.items()}
    assert [star.body for star in named(imported).values()] == ["G", "M", "white_dwarf"]
    assert imported.report.warnings == ["map.dat, line 5: its distance is not known"]
    assert set(places(read(HYG, radius=20))) == {"Sol", "HIP 11"}
    assert places(read(HYG.replace(",", ";").replace(".", ","))) == places(imported)


def test_spectral_types_and_words():
    cases = {
        "K1V": "K",
        "sdM4": "M",
        "m": "M",
        "DA2": "white_dwarf",
        "BD": "brown_dwarf",
        "Black hole": "black_hole",
    }
    assert {text: body_of(text) for text in cases} == cases
    assert [body_of(text) for text in ("Frontier", "MINING", "Gas giant", "")] == [None] * 4


def test_a_kind_in_the_users_own_words_is_kept(read):
    stars = named(read("name,x,y,type\nA,0,0,A mining colony\nB,1,1,Red dwarf\n"))
    assert [star.gm_notes for star in stars.values()] == ["type: A mining colony", ""]


def test_a_pasted_name_in_angle_brackets_is_not_xml(read):
    assert set(named(read("<b>Tom</b>\t1\t2\n"))) == {"<b>Tom</b>"}


def test_no_cell_is_written_as_a_formula():
    cells = ["=1+1", "+a", "-a", "@everyone", " =1", "\t=1", -2, "-2", "Σ"]
    (row,) = csv.reader(io.StringIO(csv_bytes([cells]).decode("utf-8-sig")))
    assert row == [*(f"'{cell}" for cell in cells[:6]), "-2", "-2", "Σ"]


def test_the_star_list_reads_back(read):
    full = Star(
        id="a",
        name="=1+1",
        x=1.5,
        y=-2,
        z=3,
        body="station",
        zone="red",
        faction="-Crown",
        tags=("a", "b c"),
        gm_tags=("plot",),
        notes='Two\n"lines"',
        gm_notes="Trap",
        secret=True,
        beacon=True,
        watch_ly=9,
        watch_secret=True,
        facts=(("UWP", "A788899-C"),),
    )
    free = Campaign.of(
        [Settings(grid="free"), full, Star(id="b", name="# 1", x=0, y=0), Star(id="c", x=1, y=1)]
    )
    for campaign in (free, read(TAB).campaign, read(swn()).campaign):
        again = read(starlist.dumps(campaign)).campaign
        assert again.is_hex == campaign.is_hex
        assert {replace(s, id="", imported=b"") for s in again.stars.values()} == {
            replace(s, id="") for s in campaign.stars.values()
        }


def test_hexes_from_zero_keep_their_labels(read):
    imported = read("name,hex\nA,0000\nB,0100\n")
    assert [label_of(imported.campaign, star) for star in named(imported).values()] == ["0000", "0100"]
    assert named(imported)["B"].y < named(imported)["A"].y
