import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication

from starnav.document import Document
from starnav.model import Campaign, Settings, Star, Territory, hexes
from starnav.ui.editor import backdrop, clipboard, edits
from starnav.ui.widgets import pictures
from tests.model.drawn import ASTER, BRUME, CINDER, box, lane
from tests.ui.editor.driver import SHIFT

MAW = box("Maw", 5, -8, 8, -5)
SMALL = (ASTER, BRUME, CINDER, lane(ASTER, BRUME), MAW)


def cell(star):
    return hexes.hex_at(star.x, star.y)


def test_click_shift_click_and_box(editing):
    gm = editing(*SMALL, box("League", -1.5, -9, 9, 1.5, Territory))
    gm.click(ASTER)
    gm.click((6, -6), CINDER, ASTER, held=SHIFT)
    assert gm.session.selection == {"maw", "cinder"}
    gm.drag((-1, 1), (4, -1))  # from inside the territory, which stays where it is
    assert gm.session.selection == {"aster", "brume", "aster-brume"}
    gm.drag((3, -3), (4, -4.5), held=SHIFT)
    assert len(gm.session.selection) == 4
    gm.keys("Esc")
    assert not gm.session.selection and not gm.steps


def test_a_drag_moves_the_selection_by_whole_hexes(editing):
    gm = editing(*SMALL)
    gm.drag((-1, 1), (4, -1))
    gm.drag(ASTER, (0.5, -1), (0.9, -2.4))
    assert [cell(star) for star in gm.map.stars.values()] == [(2, 3), (6, 3), (5, 5)]
    gm.drag(CINDER, (CINDER.x + 0.2, CINDER.y))
    assert gm.steps == ["Move 2 stars"]
    gm.drag(CINDER, hexes.centre(6, 3))
    assert gm.notices == ["Cinder shares hex 0603 with another star."]


def test_nudges_keep_to_the_row_and_are_one_step(editing):
    gm = editing(*SMALL)
    gm.click(CINDER)
    gm.keys("Right", "Right", "Right", "Up")
    assert (cell(gm.map.stars["cinder"]), gm.steps) == ((8, 4), ["Nudge Cinder"])
    gm.click((6, -6))
    gm.keys("Left", "Shift+Down")
    assert gm.area().bounds == (4.9, -9, 7.9, -6)


def test_corners_are_dragged_added_and_removed(editing):
    gm = editing(MAW)
    gm.click((6, -6))
    gm.drag((5, -5), (2, -5))
    assert gm.area().area == pytest.approx(13.5, abs=0.1)
    gm.drag((8, -6.5), (9, -6.5))
    assert len(gm.area().geoms[0].exterior.coords) == 6
    gm.double_click((9, -6.5))
    gm.menu((2, -5))["Remove this corner"].trigger()
    assert gm.area().area == pytest.approx(4.5)
    gm.double_click((8, -5))
    assert gm.steps == ["Reshape Maw"] * 4
    assert "three corners" in gm.notices[-1]


def test_a_corner_dragged_across_the_outline_is_repaired(editing):
    gm = editing(MAW)
    gm.click((6, -6))
    gm.drag((5, -5), (9.5, -7))
    assert len(gm.only("hazards").polygons) == 2


def test_an_undo_in_mid_drag_ends_the_drag(editing):
    gm = editing(MAW)
    gm.click((6, -6))
    gm.drag((8, -6.5), (9, -6.5))
    gm.hold((5, -8), (3, -8))
    gm.keys("Ctrl+Z")
    gm.let_go((3, -8))
    assert gm.only("hazards") == MAW


def test_duplicate_delete_and_select_all(editing):
    gm = editing(*SMALL)
    gm.keys("S", "Ctrl+A", "Ctrl+D")
    assert {star.name for star in gm.map.stars.values()} >= {"Aster", "Aster 2", "Cinder 2"}
    assert (len(gm.map.lanes), len({cell(star) for star in gm.map.stars.values()})) == (2, 6)
    gm.keys("Delete")
    assert gm.map == Campaign.of([Settings(), *SMALL]) == gm.on_disk
    assert gm.steps == ["Duplicate 4 objects", "Delete 5 objects"]


def test_cut_from_a_free_map_and_paste_into_a_hex_one(editing):
    a, b = Star(id="a", name="A", x=1.1, y=-1, z=3), Star(id="b", name="B", x=1.2, y=-1.1, secret=True)
    gm = editing(a, b, lane(a, b), grid="free")
    gm.keys("Ctrl+A", "Ctrl+X")
    assert not gm.map.stars
    assert QApplication.clipboard().text() == "A"
    gm.session.open(Document(Campaign.of([ASTER])))
    gm.canvas.fit((-2, -10, 10, 2))
    gm.hover(hexes.centre(7, 7))
    gm.keys("Ctrl+V")
    _, one, two = gm.map.stars.values()
    assert (cell(one), one.z, two.secret) == ((7, 7), 0, True)
    assert hexes.steps(one.x - two.x, one.y - two.y) == 1
    assert gm.session.selection == {one.id, two.id, gm.only("lanes").id}


def test_other_text_goes_to_the_importer_and_damaged_copies_are_refused(editing):
    gm, offered = editing(), []
    gm.session.import_requested.connect(offered.extend)
    QApplication.clipboard().setText("name\tx\ty\nA\t1\t2")
    gm.keys("Ctrl+V")
    assert offered == ["name\tx\ty\nA\t1\t2"]
    damaged = QMimeData()
    damaged.setData(clipboard.MIME, b'[{"type": "star"')
    QApplication.clipboard().setMimeData(damaged)
    gm.keys("Ctrl+V")
    assert "cannot be read" in gm.notices[-1] and not gm.steps


def test_reveal_and_hide_take_one_click_or_key(editing):
    gm = editing(ASTER, BRUME, lane(ASTER, BRUME, secret=True))
    gm.menu(BRUME)["Hide Brume from players"].trigger()
    assert list(gm.session.known.stars) == ["aster"]
    gm.click((1.7, 0))
    gm.keys("Shift+H")
    assert "both its ends" in gm.notices[-1]
    gm.menu(BRUME)["Reveal Brume to players"].trigger()
    assert len(gm.session.known.lanes) == 1


def test_edits_in_the_players_view_keep_what_the_gm_knows(editing):
    gm = editing(
        replace(ASTER, gm_notes="a trap"), replace(BRUME, secret=True), replace(MAW, gm_notes="alive")
    )
    gm.session.see_as_players(True)
    gm.click((6, -6))
    gm.drag((5, -5), (2, -5))
    gm.keys("Ctrl+A", "Down")
    gm.double_click(hexes.centre(1, 2))
    gm.type("Astra")
    gm.keys("Return")
    aster, brume = gm.map.stars.values()
    assert (aster.name, aster.gm_notes, gm.only("hazards").gm_notes) == ("Astra", "a trap", "alive")
    assert cell(brume) == (5, 1)


def test_the_context_menu_merges_cuts_converts_and_adds(editing):
    gm = editing(MAW, box("Rim", 7, -7, 9, -6, Territory), replace(CINDER, secret=True))
    gm.menu((8.5, -6.5))["Turn territory into a hazard"].trigger()
    gm.click((6, -6), held=SHIFT)
    gm.menu((6, -6))["Cut the smaller out of the largest"].trigger()
    assert len(gm.map.hazards["maw"].polygons[0][0]) == 9
    gm.session.select(["maw", "rim"])
    gm.menu((6, -6))["Merge regions"].trigger()
    assert gm.area().area == pytest.approx(10)
    gm.menu(CINDER)["Ring this star with a hazard"].trigger()
    gm.menu((0, -8))["Add a star here"].trigger()
    assert (len(gm.map.stars), len(gm.map.hazards), len(gm.session.known.hazards)) == (2, 2, 1)


def test_a_large_selection_takes_the_same_path_off_the_windows_thread(editing, monkeypatch):
    monkeypatch.setattr(edits, "MANY", 2)
    monkeypatch.setattr("starnav.ui.editor.tools.select._GHOSTS", 4)
    gm = editing(*SMALL)
    gm.keys("Ctrl+A")
    gm.drag(ASTER, (0, -2))
    assert (cell(gm.map.stars["cinder"]), gm.area().bounds) == ((5, 7), (5, -10, 8, -7))


@pytest.fixture
def sketch(tmp_path):
    image = QImage(400, 200, QImage.Format.Format_RGB32)
    image.fill(QColor("teal"))
    image.save(str(tmp_path / "sketch.png"))
    return tmp_path / "sketch.png"


def test_a_background_image_is_stored_moved_and_scaled(editing, choose_files, sketch):
    gm = editing()
    choose_files(sketch)
    gm.window.commands["backdrop"].trigger()
    sketch.unlink()
    first = gm.only("backdrops")
    gm.drag((4, -4), (5, -3))
    moved = gm.only("backdrops")
    assert (moved.x - first.x, moved.y - first.y) == pytest.approx((1, 1), abs=0.03)
    corner = (moved.x + moved.width, moved.y - moved.height)
    gm.drag(corner, (moved.x + moved.width / 2, moved.y - moved.height / 2))
    gm.click((1, -2))
    gm.drag((1, -2), (3, -4))  # no longer selected, so it stays
    (stored,) = gm.on_disk.backdrops.values()
    assert (stored.x, stored.width, stored.height) == pytest.approx(
        (moved.x, first.width / 2, first.width / 4), abs=0.03
    )
    assert QImage.fromData(stored.image).pixelColor(9, 9) == QColor("teal")
    assert not gm.session.known.backdrops
    gm.menu((1, -2))["sketch (Background image)"].trigger()
    assert gm.session.selection == {stored.id}


def test_a_picture_is_shrunk_to_fit_or_refused(editing, choose_files, sketch, monkeypatch):
    gm = editing()
    choose_files(sketch)
    monkeypatch.setattr(backdrop, "MAX_STORED", 400)
    gm.window.commands["backdrop"].trigger()
    assert len(gm.only("backdrops").image) <= 400
    monkeypatch.setattr(pictures, "MAX_MEGAPIXELS", 0.05)
    gm.window.commands["backdrop"].trigger()
    assert "too large" in gm.notices[-1]
    sketch.write_text("not a picture")
    gm.window.commands["backdrop"].trigger()
    assert "Cannot read" in gm.notices[-1] and len(gm.steps) == 1


@pytest.mark.parametrize("entry", ["Reveal the survey of Cinder", "Reveal every survey"])
def test_the_context_menu_reveals_a_survey(editing, entry):
    gm = editing(replace(CINDER, gm_notes="[survey] Thin air\n\nPirates"))
    gm.menu(CINDER)[entry].trigger()
    star = gm.map.stars[CINDER.id]
    assert (star.notes, star.gm_notes) == ("Thin air", "Pirates")
    assert entry not in gm.menu(CINDER)
