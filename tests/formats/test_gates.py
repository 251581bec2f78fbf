import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import Loaded, read_map, source_of, traveller
from starnav.model import Campaign, Lane
from starnav.model.editing import copies
from tests.formats.samples import collection, feature
from tests.model.drawn import ASTER, BRUME

THERE = Lane(id="there", a="aster", b="brume", one_way=True, toll=50)
BACK = Lane(id="back", a="brume", b="aster", one_way=True, modifier=-1)
GATE = Lane(id="gate", a="aster", b="brume", hours=0)
ALL = Campaign.of([ASTER, BRUME, THERE, BACK, GATE])


def read_lane(**properties):
    stars = feature("a", [0, 0], kind="star"), feature("b", [4, 0], kind="star")
    lane = feature("l", kind="lane", **{"from": "a", "to": "b"}, **properties)
    return read_map([source_of(json.dumps(collection(*stars, lane)))]).campaign.lanes["l"]


def test_a_hand_written_lane():
    lane = read_lane(**{"One way": "yes", "toll": "250", "modifier": "+2", "hours": 1.5})
    assert (lane.one_way, lane.toll, lane.modifier, lane.hours) == (True, 250, 2, 1.5)


@pytest.mark.parametrize("bad", [{"toll": -1}, {"hours": -1}, {"hours": "nan"}, {"modifier": 0.5}], ids=str)
def test_a_bad_figure_is_refused_with_its_place(bad):
    with pytest.raises(StarnavError, match=f"feature 3.*{next(iter(bad))}"):
        read_lane(**bad)


def test_joining_keeps_opposites_and_gates_and_drops_repeats():
    home = Campaign.of([ASTER, BRUME, replace(THERE, id="mine")])
    assert set(read_map([Loaded("all", ALL)], into=home).campaign.lanes) == {"mine", "back", "gate"}


def test_a_copy_keeps_each_direction_and_figure():
    pasted = Campaign().applied(copies.pasted(Campaign(), copies.copied(ALL, ["aster", "brume"]), (9, -9)))

    def lanes(campaign):
        return {replace(ln, id="", a=campaign.stars[ln.a].name, b="") for ln in campaign.lanes.values()}

    assert lanes(pasted) == lanes(ALL)


def test_travellers_files_say_what_they_lose(caplog):
    tab = traveller.files(Path("m.tab"), ALL)[Path("m.tab")].decode()
    lost = "2 one-way lanes, 1 gate, 1 toll, 1 lane modifier"
    assert lost in tab.splitlines()[0] and lost in caplog.text
    assert len(read_map([source_of(tab)]).campaign.stars) == 2
