import math

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from starnav.model import Territory, hexes
from tests.model.drawn import ASTER, BRUME, CINDER, box, lane
from tests.ui.editor.driver import CTRL, SHIFT

HEX = math.sqrt(3) / 2  # the area of one
SQUARE = [(1, -2), (4, -2), (4, -5), (1, -5)]


def test_stars_snap_and_take_the_name_typed_over_their_own(editing):
    gm = editing()
    gm.keys("S")
    gm.click((1.8, -2.1))
    assert gm.only("stars").name
    gm.type("Last Hope")  # its letters are the shortcuts of tools
    gm.click((5, -5))
    gm.type("never mind")
    gm.keys("Esc")
    first, second = gm.map.stars.values()
    assert (first.name, first.x, first.y) == ("Last Hope", *hexes.centre(3, 3))
    assert second.name not in ("", "never mind")
    assert gm.steps == ["Add star", "Add star"]
    assert gm.on_disk == gm.map


def test_undo_reaches_the_map_from_a_name_that_was_not_typed_in(editing):
    gm = editing(grid="free")
    gm.keys("S")
    gm.click((1.8, -2.1))
    assert (gm.only("stars").x, gm.only("stars").y) == pytest.approx((1.8, -2.1), abs=0.02)
    gm.keys("Ctrl+Z")
    assert not gm.map.stars
    assert QApplication.focusWidget() is gm.canvas


def test_a_taken_hex_offers_a_rename_which_survives_closing(editing):
    gm = editing(ASTER)
    gm.keys("S")
    gm.click((0.35, 0.25))
    gm.type("Astra")
    gm.window.close()
    assert list(gm.on_disk.stars.values()) == [replace(ASTER, name="Astra")]


def test_lanes_by_drag_and_by_chain(editing):
    gm = editing(ASTER, BRUME, CINDER)
    gm.keys("L")
    gm.drag(ASTER, (2, -2), CINDER)
    gm.click(ASTER, BRUME, CINDER, (8, -8), ASTER)
    gm.keys("Esc")
    gm.click(BRUME)
    gm.drag(CINDER, ASTER)
    assert gm.steps == ["Add lane Aster – Cinder", "Add lane Aster – Brume", "Add lane Brume – Cinder"]
    assert gm.notices == ["Aster – Cinder is already a lane."]


@pytest.mark.parametrize("shape", "12")
@pytest.mark.parametrize("close", ["corner", "double", "Return"])
def test_a_polygon_closes_three_ways(editing, shape, close):
    gm = editing()
    gm.keys("H", shape)
    gm.click(*SQUARE[:3], (8, -8))
    gm.keys("Backspace")
    gm.double_click(SQUARE[3]) if close == "double" else gm.click(SQUARE[3])
    gm.click(SQUARE[0]) if close == "corner" else gm.keys(close) if close == "Return" else None
    assert gm.area().area == pytest.approx(9, abs=0.2)
    assert gm.steps == ["Add hazard"]


def test_backspace_takes_back_a_corner_and_not_the_last_hazard(editing):
    gm = editing(box("Maw", 6, -2, 8, 0))
    gm.session.select(["maw"])
    gm.keys("H")
    gm.click(*SQUARE[:2])
    gm.keys("Backspace", "Backspace")
    assert not gm.steps


def test_a_self_crossing_outline_is_repaired_and_a_line_refused(editing):
    gm = editing()
    gm.keys("H")
    gm.drag((1, -1), (5, -1))
    assert "encloses nothing" in gm.notices[0]
    gm.drag((1, -2), (5, -6), (5, -2), (1, -6))
    assert gm.area().area == pytest.approx(8, abs=0.2)
    assert len(gm.area().geoms) == 2


def test_the_strip_sets_what_is_drawn(editing):
    gm = editing(house=(("wormhole", -7),))
    gm.keys("H")
    tool = gm.canvas.tool
    gm.click_on(tool.shapes["circle"])
    tool.preset.choose("wormhole")
    gm.click_on(tool.impassable)
    gm.click_on(tool.secret)
    gm.drag((4, -4), (6, -4))
    drawn = gm.only("hazards")
    assert (drawn.preset, drawn.penalty, drawn.impassable, drawn.secret) == ("wormhole", -7, True, True)
    assert gm.area().area == pytest.approx(4 * math.pi, rel=0.04)
    gm.keys("V")
    assert not tool.strip.isVisible()


def test_the_brush_paints_hexes_and_the_eraser_takes_them_out(editing):
    gm = editing()
    gm.keys("H", "5")
    gm.drag(hexes.centre(3, 2), hexes.centre(3, 6))
    gm.click(hexes.centre(4, 2))
    assert gm.area().area == pytest.approx(6 * HEX)
    gm.keys("6")
    gm.click(hexes.centre(3, 5))
    assert (gm.area().area, len(gm.area().geoms)) == (pytest.approx(5 * HEX), 2)
    gm.drag(hexes.centre(4, 2), hexes.centre(3, 2), hexes.centre(3, 6))
    assert not gm.map.hazards
    assert len(gm.steps) == 4


def test_the_brush_is_round_on_a_free_map(editing):
    gm = editing(grid="free")
    gm.keys("H", "5")
    gm.drag((1, -2), (5, -2))
    gm.keys("6")
    gm.drag((3, 0), (3, -4))
    assert len(gm.area().geoms) == 2


@pytest.mark.parametrize(
    ("grid", "small", "wide"), [("hex", 7 * HEX, 19 * HEX), ("free", math.pi, 4 * math.pi)]
)
def test_ring_a_star(editing, grid, small, wide):
    gm = editing(CINDER, grid=grid)
    gm.keys("H", "4")
    gm.click((8, 0), CINDER)
    assert gm.area().area == pytest.approx(small, rel=0.03)
    gm.keys("Ctrl+Z")
    gm.drag(CINDER, (CINDER.x, CINDER.y + 2))
    assert gm.area().area == pytest.approx(wide, rel=0.03)


def test_shift_adds_and_ctrl_cuts_leaving_territories_alone(editing):
    league = box("League", 0, -8, 8, 0, Territory)
    gm = editing(box("Maw", 1, -5, 4, -2, gm_notes="kept"), league)
    gm.session.select(["maw"])
    gm.keys("H")
    gm.drag((3, -2), (6, -2), (6, -5), (3, -5), held=SHIFT)
    gm.drag((2, -3), (3, -3), (3, -4), (2, -4), held=CTRL)
    assert gm.area().area == pytest.approx(14, abs=0.3)
    assert (gm.only("hazards").gm_notes, gm.only("territories")) == ("kept", league)


def test_a_territory_is_named_as_it_is_drawn(editing):
    gm = editing()
    gm.keys("T")
    gm.drag(*SQUARE)
    gm.type("The League")
    gm.keys("Return")
    assert (gm.only("territories").name, gm.steps) == ("The League", ["Add territory"])


def test_a_label_exists_once_it_has_text(editing):
    gm = editing()
    gm.keys("X")
    gm.click((7, -7), (2, -2))
    gm.type("<b>Here be dragons")
    gm.keys("Return")
    written = gm.only("labels")
    assert (written.name, written.x) == ("<b>Here be dragons", pytest.approx(2, abs=0.02))
    assert gm.steps == ["Add label"]


@pytest.mark.parametrize("keys", ["V", "S", "L", "H 1", "H 2", "H 3", "H 4", "H 5", "H 6", "T", "X", "M"])
def test_every_gesture_has_a_preview_and_escape_drops_it(editing, keys):
    gm = editing(ASTER, BRUME, box("Maw", 1, -1, 2, 1))
    gm.keys(*keys.split())
    assert gm.window.hint.text() and not gm.window.commands[f"tool_{gm.canvas.tool.key}"].icon().isNull()
    plain = gm.preview()
    if keys == "H 2":
        gm.click((0, -3))
    gm.hold(ASTER) if keys in ("S", "X", "H 2") else gm.hold(ASTER, (2, -2), BRUME)
    assert gm.preview() != plain
    gm.keys("Esc")
    gm.let_go(BRUME)
    assert not gm.steps
    assert not getattr(gm.canvas.tool, "text", "")


def test_the_ruler_reads_distance_time_and_hazards(editing):
    gm = editing(ASTER, BRUME, box("Maw", 1, -1, 2, 1, penalty=-4), box("Trap", 2, -1, 3, 1, secret=True))
    gm.keys("M")
    gm.drag(ASTER, BRUME)
    ruler = gm.canvas.tool
    assert ruler.text.startswith("4 pc  ·  13.0 light years\nType 3 drive: 12 d")
    assert ruler.text.endswith("Crosses Maw (−4), Trap (−2)")
    assert not ruler.strip.isVisible()
    gm.session.see_as_players(True)
    assert not ruler.text
    gm.click(ASTER, (5.2, 0))
    assert ruler.text.startswith("6 pc") and ruler.text.endswith("Crosses Maw (−4)")


def test_the_ruler_relays_a_message_between_beacons(editing):
    a, b = replace(ASTER, beacon=True), replace(BRUME, beacon=True)
    gm = editing(a, b, CINDER, lane(a, b), spaces=("t-space", "void"), house=(("relay_loss", 100),))
    gm.keys("M")
    gm.drag(a, CINDER)
    assert "Relayed" not in gm.canvas.tool.text
    gm.drag(a, b)
    assert "Relayed message: 7 min, lost 100%" in gm.canvas.tool.text
    gm.click_on(gm.canvas.tool.roll)
    assert gm.notices[-1].startswith("The message from Aster to Brume is weakened or swallowed")


def test_a_new_hazard_fits_the_campaign_and_keeps_a_stars_secret(editing):
    gm = editing(replace(CINDER, secret=True))
    gm.keys("H", "4")
    gm.session.edit("Options", [replace(gm.map.settings, spaces=("void",), house=(("cluster", -8),))])
    gm.click(CINDER)
    drawn = gm.only("hazards")
    assert (drawn.penalty, drawn.spaces, drawn.secret) == (-8, ("void",), True)
