import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from starnav.ui.editor import objects
from tests.model.drawn import ASTER, BRUME, CINDER, box, lane, star
from tests.ui.editor.driver import CTRL, PLAIN, SHIFT

MAP = (
    replace(ASTER, faction="Guild"),
    replace(BRUME, gm_notes="guild spies"),
    replace(CINDER, secret=True),
    star("Éire", 40, 40),
    lane(ASTER, BRUME),
    box("Bight", 1, -3, 2, -2),
)


@pytest.fixture(params=[2000, 0], ids=["at once", "in the background"])
def gm(editing, qtbot, monkeypatch, request):
    monkeypatch.setattr(objects, "MANY", request.param)
    monkeypatch.setattr(objects, "_SEARCHED_AT_ONCE", request.param)
    gm = editing(*MAP)
    gm.keys("Ctrl+F")
    panel = gm.panel = gm.window.panels["objects"].content

    def names():
        qtbot.waitUntil(lambda: not panel.busy)
        return [panel.rows.index(line, 0).data() for line in range(panel.rows.rowCount())]

    def pick(line, held=PLAIN):
        gm.click_on(panel.table.viewport(), panel.table.visualRect(panel.rows.index(line, 0)).center(), held)

    gm.names, gm.pick = names, pick
    return gm


def test_search_by_name_hex_and_notes_and_go_there(gm):
    assert gm.names() == ["Aster", "Brume", "Cinder", "Éire", "Bight", "Aster – Brume"]
    for text, found in {
        "GUILD": ["Aster", "Brume"],
        "0505": ["Cinder"],
        "lane br": ["Aster – Brume"],
    }.items():
        gm.keys("Ctrl+F")
        gm.type(text)
        assert gm.names() == found
    gm.keys("Ctrl+F")
    gm.type("eire")
    gm.keys("Return")  # in the background, the search has not ended yet
    assert gm.names() == ["Éire"]
    far = gm.map.stars["éire"]
    assert gm.session.selection == {"éire"}
    assert gm.canvas.view.rect.contains(gm.canvas.to_pixel(far.x, far.y))


def test_sorting_selecting_and_deleting(gm):
    header = gm.panel.table.horizontalHeader()
    gm.click_on(header, QPoint(20, 8))
    assert gm.names() == ["Aster", "Aster – Brume", "Bight", "Brume", "Cinder", "Éire"]
    gm.click_on(header, QPoint(50, 8))
    assert gm.names()[:2] == ["Éire", "Cinder"]
    gm.pick(0)
    gm.pick(2, SHIFT)
    gm.pick(1, CTRL)
    assert gm.session.selection == {"éire", "brume"}
    gm.keys("Delete")
    assert gm.names() == ["Cinder", "Bight", "Aster"]
    gm.keys("Ctrl+A")
    assert len(gm.session.selection) == 3


def test_no_empty_button_shows_while_the_first_list_is_made(gm):
    assert not any(button.isVisible() for button in gm.panel.area_buttons)


def test_a_search_that_is_under_way_shows_players_no_secret(gm):
    gm.names()
    gm.panel.search.setText("cinder")
    gm.session.see_as_players(True)
    seen = []
    gm.panel.rows.modelReset.connect(lambda: seen.extend(gm.panel.listed()))
    assert "cinder" not in gm.panel.listed()
    assert "Aster" in gm.names()
    assert "cinder" not in seen


def test_an_edit_during_a_search_is_in_its_results(gm):
    gm.names()
    gm.panel.search.setText("guild")
    gm.session.edit("Join", [replace(gm.map.stars["éire"], faction="Guild")])
    assert gm.names() == ["Aster", "Brume", "Éire"]


def test_it_follows_edits_and_keeps_secrets(gm):
    gm.session.edit("Rename", [replace(gm.map.stars["aster"], name="Zeta")])
    assert gm.names() == ["Brume", "Cinder", "Éire", "Zeta", "Bight", "Zeta – Brume"]
    assert gm.panel.rows.index(0, 2).data() == "0501"
    gm.session.edit("Move", [replace(gm.map.stars["brume"], y=-1)])
    assert gm.panel.rows.index(0, 2).data() == "0502"
    gm.session.see_as_players(True)
    assert "Cinder" not in gm.names()
    gm.type("spies")
    assert gm.names() == []
