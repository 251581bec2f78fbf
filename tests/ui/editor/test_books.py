from starnav.model import Hazard
from starnav.rules import book_of, with_book
from tests.model.drawn import ASTER, BRUME, star
from tests.ui.editor.test_inspector import select

SQUARE = ((((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 0.0)),),)
TWO_WAYS = """
name = "mine"
[ways.warp]
name = "Warp & weft"
hours = "24 - penalty"
[ways.slip]
name = "Slip"
hours = "if(beacon, 1, 9)"
"""


def play_by(gm, book):
    gm.session.apply(with_book(gm.map, book))


def test_the_inspector_follows_the_book(editing):
    gm = editing(ASTER, Hazard(id="maw", polygons=SQUARE))
    assert "Water" not in select(gm, "aster").inputs
    assert "Penalty" in select(gm, "maw").inputs
    play_by(gm, "plain")
    assert "Penalty" not in select(gm, "maw").inputs
    play_by(gm, TWO_WAYS)
    select(gm, "aster").tick("Beacon, for Slip")
    select(gm, "maw").tick("Applies in Slip")
    assert gm.only("stars").beacon
    assert book_of(gm.map.settings).hazard_ways(gm.only("hazards")) == ("warp", "slip")


def test_a_drawn_hazard_applies_under_any_book(editing):
    gm = editing()
    for book, ways in (("plain", ("travel",)), ("classic-jump", ("jump",)), (TWO_WAYS, ("warp",))):
        play_by(gm, book)
        gm.keys("H", "3")
        assert gm.window.tools["hazard"].penalty.isVisible() == (book != "plain")
        gm.drag((1, -1), (3, -1))
        assert book_of(gm.map.settings).hazard_ways(gm.only("hazards")) == ways
        gm.keys("Ctrl+Z")


def test_fuel_is_ticked_and_the_last_source_leaves_no_depot_behind(editing):
    gm = editing(star("Aster", 1, 1, tags=("fuel", "Water", "yard")), BRUME, rules="classic-jump")
    form = select(gm, "aster")
    assert form.inputs["Water"].isChecked() and "Fuel depot" not in form.inputs
    form.tick("Water")
    assert gm.map.stars["aster"].tags == ("yard",)
    select(gm, "aster", "brume").tick("Gas giant")
    assert [each.tags for each in gm.map.stars.values()] == [("yard", "gas giant"), ("gas giant",)]
