"""What speaks of secrets is understood, or else the import asks."""

import pytest

from starnav.errors import StarnavError
from starnav.formats import geojson, read_map, starlist, traveller
from starnav.formats.source import GM_COPY
from starnav.model import player_view
from tests.formats.samples import swn

HIDING = [
    "Hidden from players",
    "Not known",
    "Unknown to the crew",
    "GM only",
    "Not for players",
    "Crew doesn't know",
    "isHidden",
    "Unrevealed",
    "Visible to GM only",
    "not_visible",
]
SHOWING = [
    "Known to the crew",
    "Not secret",
    "Non-secret",
    "Players know?",
    "Unhidden",
    "notHidden",
    "KNOWNTOPLAYERS",
    "Players can see",
    "Not GM only",
    "Unclassified",
    "Isn’t secret",
    "Knwon",
]
UNCLEAR = ["Players", "Crew", "Secret base", "Known to the GM", "Secret or known", "Crew has heard of it"]


def sheet(heading, a, b):
    return f"Name,x,y,{heading}\nA,0,0,{a}\nB,1,1,{b}\n"


def tab(heading, a, b):
    return f"Hex\tName\tUWP\t{heading}\n0101\tA\tA788899-C\t{a}\n0102\tB\tA788899-C\t{b}\n"


def catalogue(heading, a, b):
    return f"proper,hip,ra,dec,x,y,z,{heading}\nA,1,0,0,1,0,0,{a}\nB,2,0,0,2,0,0,{b}\n"


def features(heading, a, b):
    point = {"type": "Point", "coordinates": [0, 0]}
    stars = [{"kind": "star", "name": "A", heading: a}, {"kind": "star", "name": "B", heading: b}]
    return {"features": [{"type": "Feature", "geometry": point, "properties": star} for star in stars]}


def systems(heading, a, b):
    stars = {"a": {"name": "A", "x": 1, "y": 1, heading: a}, "b": {"name": "B", "x": 2, "y": 2, heading: b}}
    return {"sector": swn()["sector"], "system": stars}


every_reader = pytest.mark.parametrize("file", [sheet, tab, catalogue, features, systems])


def known(imported):
    assert len(imported.campaign.stars) == 2
    return sorted(star.name for star in player_view(imported.campaign).stars.values())


@every_reader
def test_headings_are_understood_with_their_negations(read, file):
    for heading in HIDING:
        assert known(read(file(heading, "no", "yes"))) == ["A"], heading
    for heading in SHOWING:
        assert known(read(file(heading, "yes", "no"))) == ["A"], heading
        assert known(read(file(heading, "x", ""))) == ["A"], heading


@every_reader
@pytest.mark.parametrize("heading", ["Status", "Secret", "Not secret"])
def test_values_are_understood_with_their_negations(read, file, heading):
    for a, b in [("Not secret", "Secret"), ("known", "not known to the crew"), ("Public", "GM only")]:
        assert known(read(file(heading, a, b))) == ["A"], (a, b)


@every_reader
def test_what_is_not_understood_stops_the_import(read, file):
    for heading in UNCLEAR:
        with pytest.raises(StarnavError, match="not clear whether"):
            read(file(heading, "yes", "no"))
    with pytest.raises(StarnavError, match=r"not clear whether.*act 2"):
        read(file("Status", "", "hidden until act 2"))


@every_reader
def test_everyday_words_hide_nothing(read, file):
    for heading in ("Population", "Distance (pc)", "Secretary", "Player notes"):
        assert known(read(file(heading, "unknown", "private"))) == ["A", "B"], heading


def test_choosing_a_role_answers_the_question(read):
    text = sheet("Players", "yes", "no")
    assert known(read(text, columns={"Players": "known"})) == ["A"]
    assert known(read(text, columns={"Players": "gm_fact"})) == ["A", "B"]


def test_a_tag_a_bracket_or_a_remark_hides_its_star(read):
    assert known(read(sheet("Tags", "fuel", '"fuel, hidden"'))) == ["A"]
    assert known(read(tab("Remarks", "Ag", "Ag Secret"))) == ["A"]
    assert known(read("Name,x,y\nThe Hidden,0,0\nBase (secret),1,1\n")) == ["The Hidden"]


def test_the_gms_data_files_are_marked_and_read_back_the_same(read, tmp_path):
    campaign = read(tab("Secret", "no", "yes")).campaign
    for writer in (geojson, starlist):
        marked, plain = writer.dumps(campaign, gm=True), writer.dumps(campaign)
        assert GM_COPY.encode() in marked.splitlines()[0]
        assert GM_COPY.encode() not in plain
        assert read(marked).campaign == read(plain).campaign
        assert read(marked).report.text() == read(plain).report.text()
    for path, data in traveller.files(tmp_path / "out.tab", campaign, gm=True).items():
        assert GM_COPY.encode() in data
        path.write_bytes(data)
    imported = read_map([tmp_path / "out.tab"])
    assert known(imported) == ["A"]
    assert not imported.report.warnings
