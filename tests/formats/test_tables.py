import io
import math
import zipfile

import pytest

from starnav import StarnavError
from starnav.formats import Options, read_map
from starnav.model.lookup import find_star, search
from starnav.model.places import distance
from tests.formats.samples import REPORTS, named


def report(name, **options):
    return read_map([REPORTS / name], Options(**options))


def lanes(imported):
    stars = imported.campaign.stars
    return {
        ("-".join(sorted(stars[end].name for end in (lane.a, lane.b))), lane.secret)
        for lane in imported.campaign.lanes.values()
    }


def test_a_workbook_gives_its_sheets_of_stars_but_not_a_hidden_one():
    imported = report("stars.xlsx")
    assert {n: (s.x, s.secret) for n, s in named(imported).items()} == {
        "Orrin": (0, False),
        "Pell": (1.234, True),
        "Quill": (5, True),  # its Secret cell is merged with Pell's
    }
    assert all(sheet in "".join(imported.report.warnings) for sheet in ("Prices", "Plot"))


def test_a_sector_in_a_workbook_has_its_book_fuel_and_secrets():
    imported = report("sector.ods")
    assert imported.campaign.settings.rules == "classic-jump"
    assert "refined fuel" in named(imported)["Orrin"].tags and named(imported)["Pell"].secret


def edited(name, *swaps):
    """A workbook with the last of each text in its XML replaced."""
    changed = io.BytesIO()
    with zipfile.ZipFile(REPORTS / name) as plain, zipfile.ZipFile(changed, "w") as archive:
        for part in plain.namelist():
            data = plain.read(part)
            for old, new in swaps:
                data = new.encode().join(data.rsplit(old.encode(), 1))
            archive.writestr(part, data)
    return changed.getvalue()


def secret_names(imported):
    return {name for name, star in named(imported).items() if star.secret}


def test_an_ods_cell_that_is_merged_down_counts_in_each_row(read):
    cell = '<table:table-cell office:value-type="boolean" office:boolean-value='
    spanning = cell.replace("-cell ", '-cell table:number-rows-spanned="2" ')
    covered = f'{cell}"true"><text:p>TRUE</text:p></table:table-cell>', "<table:covered-table-cell/>"
    merged = edited("sector.ods", covered, (f'{cell}"false"', f'{spanning}"true"'))
    assert secret_names(read(merged)) == {"Orrin", "Pell"}


def test_an_ods_row_that_is_hidden_is_secret(read):
    hidden = "<table:table-row>", '<table:table-row table:visibility="collapse">'
    imported = read(edited("sector.ods", hidden, ('boolean-value="true"', 'boolean-value="false"')))
    assert secret_names(imported) == {"Pell"}
    assert "line 3: its row is hidden" in "".join(imported.report.warnings)


def test_a_workbook_row_that_is_hidden_is_secret_even_below_a_cell_of_several_lines(read):
    swaps = ('<row r="6">', '<row r="6" hidden="1">'), ("Orrin", "Orrin\nMinor"), ("E5:E6", "A1:A2")
    assert secret_names(read(edited("stars.xlsx", *swaps))) == {"Pell", "Quill"}
    assert secret_names(read(edited("stars.xlsx", *swaps[1:]))) == {"Pell"}


def test_a_workbook_column_that_is_hidden_is_kept_from_the_players(read):
    hidden = "<sheetData>", '<cols><col min="5" max="9" hidden="true"/></cols><sheetData>'
    imported = read(edited("stars.xlsx", hidden, ("<t>Secret</t>", "<t>Tags</t>")))
    assert (named(imported)["Pell"].tags, named(imported)["Pell"].gm_tags) == ((), ("True",))
    assert "hidden column “Tags” was kept for the GM" in "".join(imported.report.warnings)


def test_a_workbook_that_is_cut_short_or_vast_is_refused(read):
    with pytest.raises(StarnavError, match="not a whole"):
        read((REPORTS / "stars.xlsx").read_bytes()[:-200])
    vast = io.BytesIO()
    with zipfile.ZipFile(vast, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="A1"/><c r="XFD1048576"/>')
    with pytest.raises(StarnavError, match="cells in a sheet"):
        read(vast.getvalue())


@pytest.mark.parametrize(
    ("name", "options", "parsecs"), [("star-list.json", {}, 5), ("metres.csv", {"units": "m"}, 0.68)]
)
def test_two_stars_at_their_distance(name, options, parsecs):
    campaign = report(name, **options).campaign
    assert distance(campaign, *campaign.stars.values()) == pytest.approx(parsecs, abs=0.005)


def test_a_unit_is_asked_for_or_read_from_the_heading_and_scaled(read):
    with pytest.raises(StarnavError, match="--units"):
        report("metres.csv")
    assert named(read("Name,x (AU),y (AU)\nA,206264.8,0\n", scale=2))["A"].x == pytest.approx(2)


def test_a_json_list_keeps_its_secrets(read):
    systems = [
        {"id": 1, "name": "A", "coords": {"x": 1, "y": 2, "z": 3}, "links": [2], "visible": True},
        {"id": 2, "name": "B", "coords": {"x": 0, "y": 0}, "meta": {"visible": False, "faction": "Cult"}},
    ]
    imported = read({"systems": systems, "author": "Me"})
    assert {n: (s.z, s.secret, s.faction) for n, s in named(imported).items()} == {
        "A": (3, False, ""),
        "B": (0, True, ""),
    }
    assert lanes(imported) == {("A-B", False)} and "author" in imported.report.warnings[0]


def test_ragged_rows_keep_their_header(read):
    imported = report("header-lost.tsv")
    assert {n: (s.x, s.y) for n, s in named(imported).items()} == {
        "Orrin": (-12.5, 27.2),
        "Pell": (8.1, -3.4),
        "Quill": (0, 0),
    }
    assert "line 2" in imported.report.warnings[0]
    unknown = "Stern\tOst\tNord\tMehr\nA\t1\t2\nB\t3\t4\n"
    assert len(read(unknown, columns={"Ost": "x", "Nord": "y"}).campaign.stars) == 2


@pytest.mark.parametrize("cell", ["(1.5, -2)", "1.5,-2", "[1,5; -2]", "x=1.5 y=-2", "1.5 / -2 / 0", "1,5 -2"])
def test_coordinates_in_one_cell(read, cell):
    star = named(read(f'Name,Position\nA,"{cell}"\n'))["A"]
    assert (star.x, star.y) == (1.5, -2)


@pytest.mark.parametrize("name", ["coords-pair-and-links.csv", "linestring-lanes.geojson"])
def test_links_and_lines_become_lanes(name):
    imported = report(name)
    assert len(imported.campaign.stars) == 3 and len(imported.campaign.lanes) == 2
    assert lanes(imported) == {("Orrin-Pell", False), ("Pell-Quill", False)}


def test_a_secret_link_and_one_that_leads_nowhere(read):
    imported = read("Name,x,y,Links\nA,0,0,B (secret); Gone\nB,1,1,A\n")
    assert lanes(imported) == {("A-B", True)}
    assert named(imported)["A"].gm_notes == "Links: Gone" and "line 2" in imported.report.warnings[0]
    with pytest.raises(StarnavError, match="not clear"):
        read("Name,x,y,Links\nA,0,0,hidden way to B\nB,1,1,A\n")


@pytest.mark.parametrize(
    "sky", ["6.7525,-16.716", "101.2875,-16.716", "06 45 09,-16 42 58", "6h 45m 9s,−16° 42′ 58″"]
)
def test_right_ascension_and_declination_agree_with_the_catalogue(read, sky):
    ours, theirs = (
        named(read(f"Name,RA,Dec,Distance (ly)\nSirius,{sky},8.601\n"))["Sirius"],
        named(report("athyg.csv"))["Sirius"],
    )
    assert math.dist((ours.x, ours.y, ours.z), (theirs.x, theirs.y, theirs.z)) < 0.005


def test_at_hyg_and_the_names_that_people_use():
    imported = report("athyg.csv")
    assert set(named(imported)) == {"Sol", "Sirius", "Gl 999"}
    for text in ("Alpha Canis Majoris", "α CMa", "9 Canis Majoris", "Gliese 244", "HIP 32349"):
        assert find_star(imported.campaign, text).name == "Sirius"
    assert [star.name for star in search(imported.campaign, "alpha can")] == ["Sirius"]


@pytest.mark.parametrize("name", ["hyg_v2_rebuilt_nearest.csv", "habhyg_0-20pc.csv"])
def test_real_stars_by_their_usual_names(shared, name):
    campaign = read_map([shared / "stars" / name]).campaign
    usual = {
        "Tau Ceti": "Tau Ceti",
        "52 Tau Cet": "Tau Ceti",
        "Alpha Centauri": "Rigel Kentaurus A",
        "alpha centauri b": "Rigel Kentaurus B",
    }
    assert {text: find_star(campaign, text).name for text in usual} == usual


def point(**properties):
    return {"features": [{"geometry": {"type": "Point", "coordinates": [0, 0]}, "properties": properties}]}


def test_properties_take_roles(read):
    roles = {"LABEL": "name", "cls": "kind", "seen": "known", "plot": "gm_notes", "nope": "zone"}
    imported = read(point(LABEL="A", cls="M2V", seen=None, plot="Trap"), columns=roles)
    star = named(imported)["A"]
    assert (star.body, star.secret, star.gm_notes) == ("M", True, "Trap")
    assert "nope" in "".join(imported.report.warnings)


@pytest.mark.parametrize("tags", ["['fuel' 'gas giant']", "['fuel', 'gas giant']", '[ "fuel", "gas giant" ]'])
def test_lists_that_a_gis_tool_saved_as_text(read, tags):
    star = named(read(point(name="A", tags=tags, facts='[["UWP", "A788899-C"]]')))["A"]
    assert (star.tags, star.facts) == (("fuel", "gas giant"), (("UWP", "A788899-C"),))
