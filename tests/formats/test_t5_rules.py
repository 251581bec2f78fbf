"""The written files against the rules of Traveller Map's parser and schema."""

import csv
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from starnav.formats import read_map, traveller
from starnav.model import Campaign, Label, Lane, Settings, Star


def written(*records):
    campaign = Campaign.of([Settings(name="Reach", grid="hex"), *records])
    return list(traveller.files(Path("out.tab"), campaign).values())


def row(**facts):
    tab, _ = written(Star(id="a", x=0, y=0, facts=tuple(facts.items())))
    return next(csv.DictReader(tab.decode().splitlines(), delimiter="\t"))


@pytest.mark.parametrize(
    "pair",
    [
        "2:NS",
        "A:NS",
        "B:NW",
        "F:KM",
        "Z:KM",
        "G:K",
        "J:K",
        "L:K",
        "P:K",
        "H:CK",
        "Q:M",
        "U:RT",
        "X:W",
        "Y:D",
        "*:",
        "r:",
        "N:N",
    ],
)
def test_a_sec_base_letter_becomes_t5s(pair):
    old, new = pair.split(":")
    assert row(Bases=old, Allegiance="Im")["Bases"] == new


def test_codes_take_the_only_form_that_is_accepted():
    assert row(Bases="H", Allegiance="HvFd")["Bases"] == "H"
    cells = row(Bases="SNN", UWP="A7I8899--", PBG="G1Z", Nobility="B?c")
    assert [cells[key] for key in ("Bases", "UWP", "PBG", "Nobility")] == ["NS", "A7?8899-?", "?1?", "Bc"]


def test_the_xml_has_what_is_required_and_nothing_of_our_own(write):
    tab, xml = written(
        Star(id="a", x=0, y=0),
        Star(id="b", x=0, y=-1),
        Lane(id="lane", a="a", b="b", secret=True),
        Label(id="label", name="Here", x=0, y=0, secret=True),
    )
    root = fromstring(xml)
    assert (root.findtext("X"), root.findtext("Y")) == ("0", "0")
    assert set(root.find("Labels/Label").attrib) == {"Hex", "Color", "Note"}
    assert set(root.find("Routes/Route").attrib) == {"Start", "End", "Note"}
    campaign = read_map([write("out.tab", tab), write("out.xml", xml)]).campaign
    back = [*campaign.lanes.values(), *campaign.labels.values()]
    assert [(each.secret, each.color) for each in back] == [(True, "")] * 2
