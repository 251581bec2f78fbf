"""Searching, avoiding and colouring by facts, in the window."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from starnav.render import legend
from starnav.store.writing import write_files
from starnav.ui.route.search import avoidable
from starnav.ui.view.colouring import ColourBox
from tests.model.test_finding import MARCH
from tests.ui.route.driver import Planning


@pytest.fixture
def window(open_window):
    return open_window(MARCH)


def colour(qtbot, window, text):
    box = window.show_panel("layers").findChild(ColourBox)
    box.line.selectAll()
    qtbot.keyClicks(box.line, text)
    qtbot.keyClick(box.line, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: not box.job.busy and window.canvas.settled)
    return box


def keys(canvas):
    return [key.text for key in legend.colour_keys(canvas.scene)]


def picture(qtbot, window):
    qtbot.waitUntil(lambda: window.canvas.settled)
    return window.canvas.grab().toImage()


def test_the_list_says_why_and_goes_to_a_subsector(window, qtbot):
    panel = window.show_panel("objects")
    qtbot.keyClicks(panel.search, "scout")
    assert list(panel.listed()) == ["orrin", "pell"]
    assert panel.rows.index(0, 1).data() == "Scout base"
    panel.search.setText("orrin")
    assert "pell" not in panel.listed()
    panel.search.setText("blade")
    qtbot.mouseClick(panel.area_buttons[0], Qt.MouseButton.LeftButton)
    assert window.canvas.view.x == pytest.approx(11.5 * 3**0.5 / 2)


def test_a_route_box_takes_facts_and_entries_and_limits_avoid_them(window, qtbot):
    gm = Planning(window, qtbot)
    gm.type(gm.panel.start, "Tannhaus")
    gm.type(gm.panel.end, "X200")
    assert gm.asked == ["Orrin", "Quill"]
    assert avoidable(window.session.shown, "agri") == [("Agricultural   2 stars", "Agricultural")]


def test_colours_follow_edits_and_undo(window, qtbot):
    colour(qtbot, window, "scout base")
    window.canvas.fit((-2, -5, 10, 2))
    assert keys(window.canvas) == ["Scout base"]
    before, tern = picture(qtbot, window), MARCH.stars["tern"]
    window.session.edit("Build", [replace(tern, facts=(*tern.facts[:2], ("Bases", "S")))])
    assert "tern" in window.canvas.scene.groups.members
    assert picture(qtbot, window) != before
    window.session.undo()
    assert "tern" not in window.canvas.scene.groups.members
    assert colour(qtbot, window, "navel").currentText() == "scout base"


def test_the_players_get_no_colour_or_word_for_a_secret(window, qtbot):
    colour(qtbot, window, "scout base")
    window.commands["as_players"].trigger()
    window.canvas.fit((-2, -5, 10, 2))
    innocent = picture(qtbot, window)
    window.commands["as_players"].trigger()
    box = colour(qtbot, window, "cult, scout base")
    assert keys(window.canvas) == ["cult", "Scout base"]
    window.commands["as_players"].trigger()
    window.canvas.fit((-2, -5, 10, 2))
    assert (keys(window.canvas), box.currentText()) == (["Scout base"], "")
    assert picture(qtbot, window) == innocent


def test_the_menu_offers_the_maps_facts(window, qtbot):
    window.commands["colour_by"].trigger()
    box = window.findChild(ColourBox)
    qtbot.waitUntil(lambda: box.view().isVisible())
    box.view().setCurrentIndex(box.model().index(box.findText("Starport"), 0))
    qtbot.keyClick(QApplication.activePopupWidget().focusWidget() or box.view(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: len(keys(window.canvas)) == 4)


def test_an_export_is_coloured_from_its_own_copy(cli, qapp, tmp_path):
    path = tmp_path / "a.starnav"
    write_files({path: MARCH})

    def exported(*options):
        result = cli("export", path, "-o", tmp_path / "a.svg", "--force", *options)
        return result.output if result.exit_code else (tmp_path / "a.svg").read_text()

    assert "#3d9bff" in exported("--colour-by", "starport")
    assert "#3d9bff" not in exported()
    assert "Cannot colour by “cult”" in exported("--colour-by", "cult")
    assert "#3d9bff" in exported("--colour-by", "cult", "--gm")


def test_a_stop_in_deep_space_is_listed_by_its_hex(window, qtbot):
    gm = Planning(window, qtbot)
    gm.type(gm.panel.start, "Orrin")
    gm.type(gm.panel.end, "@0202")
    assert gm.stops[-1] == "Deep space (0202)"
    assert gm.panel.legs.topLevelItem(0).text(0) == "1  0202"


def test_each_campaign_opens_coloured_as_it_was_left(window, open_window, qtbot):
    colour(qtbot, window, "scout base")
    path = window.session.document.path
    window.close()
    assert open_window(MARCH).canvas.layers.colour_by == ""
    assert open_window(path).canvas.layers.colour_by == "scout base"


@pytest.mark.parametrize("text", ["Alpha Centauri", "alpha cent", "hip 71683", "Gliese 559"])
def test_the_list_finds_a_star_by_its_other_names(window, qtbot, text):
    also = ("Also", "Alpha 1 Centauri, Gl 559, HIP 71683")
    window.session.edit("Name", [replace(MARCH.stars["tern"], facts=(also,))])
    panel = window.show_panel("objects")
    qtbot.keyClicks(panel.search, text)
    assert list(panel.listed()) == ["tern"]


def test_words_that_the_gm_typed_do_not_stay_in_the_players_view(window, qtbot):
    boxes = window.show_panel("objects").search, window.show_panel("page").findChild(QLineEdit)
    for box in boxes:
        qtbot.keyClicks(box, "cult")
    window.commands["as_players"].trigger()
    assert [box.text() for box in boxes] == ["", ""]
