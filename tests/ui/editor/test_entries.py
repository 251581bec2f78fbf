import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from starnav.model import Entry, Star
from starnav.model.entries import entries_of
from starnav.ui.core import theme
from starnav.ui.editor import entry_fields
from starnav.ui.map.tips import described
from tests.ui.editor.driver import Filler

ASTER = Star(id="aster", name="Aster", x=0, y=0)
BRILL = Star(id="brill", name="Brill", x=0, y=-3)
HARROW = Entry(id="harrow", of="aster", name="Harrow", category="planet")
VOSS = Entry(id="voss", of="harrow", name="Captain Voss", category="person", secret=True)


@pytest.fixture
def gm(editing):
    gm = editing(ASTER, BRILL, HARROW, VOSS)
    gm.inspector = gm.window.show_panel("inspector")
    gm.form, gm.outline = Filler(gm, gm.inspector.form), gm.inspector.outline
    gm.session.select(["aster"])
    return gm


def spot_of(gm, key):
    QApplication.processEvents()
    return gm.outline.visualItemRect(gm.outline.rows[key]).center()


def choose(gm, key):
    gm.click_on(gm.outline.viewport(), spot_of(gm, key))


def test_an_entry_is_added_named_and_filled_in(gm):
    gm.session.select(["brill"])
    assert gm.outline.isHidden()
    menu = gm.inspector.add_button.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Rumour").trigger()
    gm.type("Ghost ship")
    gm.keys("Tab", "Tab", "Ctrl+A")
    gm.type("Sea story")
    gm.form.type("Facts", "Told by: a drunk", "Tab")
    (entry,) = entries_of(gm.on_disk.entries, "brill")
    assert (entry.name, entry.category, entry.secret) == ("Ghost ship", "Sea story", True)
    assert entry.facts == (("Told by", "a drunk"),)
    assert "brill" in gm.canvas.scene.selection
    menu.aboutToShow.emit()
    assert "Sea story" in [action.text() for action in menu.actions()]
    while gm.session.undo():
        pass
    assert set(gm.on_disk.entries) == {"harrow", "voss"}


def test_a_click_in_the_outline_stores_the_typing_and_chooses_another(gm):
    choose(gm, "harrow")
    gm.form.type("Name", "Zed", "")
    choose(gm, "voss")
    assert (gm.map.entries["harrow"].name, gm.session.selection) == ("Zed", {"voss"})
    gm.keys("F2")
    gm.type("Mira")
    gm.keys("Return")
    assert gm.map.entries["voss"].name == "Mira"


def test_delete_in_the_outline_never_takes_the_star(gm):
    choose(gm, "harrow")
    gm.keys("Delete", "Delete")
    assert (len(gm.map.entries), len(gm.map.stars)) == (0, 2)
    gm.session.undo()
    assert len(gm.map.entries) == 2


def test_an_entry_moves_by_a_drop_or_by_a_name(gm):
    choose(gm, "voss")
    data, move = QMimeData(), Qt.DropAction.MoveAction
    at = QPointF(spot_of(gm, "aster"))
    gm.outline.dropEvent(
        QDropEvent(at, move, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    assert gm.map.entries["voss"].of == "aster"
    gm.form.type("Under", "bri", "")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    assert gm.map.entries["voss"].of == "brill"
    assert set(gm.outline.rows) == {"brill", "voss"}


def test_entries_are_cut_and_pasted_on_their_own_and_come_along_with_a_star(gm):
    choose(gm, "harrow")
    gm.keys("Ctrl+X")
    assert (len(gm.map.entries), len(gm.map.stars)) == (0, 2)
    gm.session.select(["brill"])
    gm.window.commands["paste"].trigger()
    (world,) = entries_of(gm.map.entries, "brill")
    assert gm.session.selection == {world.id}
    gm.session.select(["brill"])
    gm.window.commands["copy"].trigger()
    assert QApplication.clipboard().text() == "Brill"
    gm.window.commands["paste"].trigger()
    (twin,) = gm.session.selection
    assert [entry.name for entry in entries_of(gm.map.entries, twin)] == ["Harrow"]
    assert len(gm.map.entries) == 4


def test_every_edit_command_copes_with_a_selection_that_holds_entries(gm):
    for ids in (["voss"], ["voss", "brill"], ["aster", "harrow", "voss"]):
        for key in ("duplicate", "secrecy", "cut", "delete", "split", "merge", "to_hazard"):
            before = gm.map
            gm.session.select(ids)
            gm.window.commands[key].trigger()
            gm.map.check_references()
            gm.session.undo()
            assert gm.map == before


def test_a_picture_is_stored_small_and_without_its_comments(gm, choose_files, tmp_path):
    image = QImage(3000, 1500, QImage.Format.Format_RGB32)
    image.fill(QColor("teal"))
    image.setText("Comment", "the traitor")
    image.save(str(tmp_path / "voss.png"))
    assert b"the traitor" in (tmp_path / "voss.png").read_bytes()
    choose(gm, "voss")
    picture = next(each for each in gm.inspector.form.inputs if isinstance(each, entry_fields.Picture))
    choose_files(tmp_path / "voss.png")
    gm.click_on(picture.choose)
    stored = gm.on_disk.entries["voss"].picture
    assert (QImage.fromData(stored).width(), QImage.fromData(stored).textKeys()) == (1600, [])
    (tmp_path / "voss.png").write_text("no picture")
    gm.click_on(picture.choose)
    assert "Cannot read" in gm.notices[-1]
    assert gm.map.entries["voss"].picture == stored
    gm.click_on(picture.remove)
    assert gm.map.entries["voss"].picture == b""


def type_in_notes(gm, text, *keys):
    box = gm.inspector.form.widget("notes")
    box.setFocus()
    for letter in text:
        QTest.keyClicks(QApplication.activePopupWidget() or box, letter)
    for key in keys:
        QTest.keyClick(QApplication.activePopupWidget() or box, key)
    return box


def test_a_link_completes_and_is_coloured_by_where_it_leads(gm):
    gm.inspector.form.widget("notes").insertPlainText("🚀 ")
    type_in_notes(gm, "[[Nowhere]], [[vos", Qt.Key.Key_Return)
    box = type_in_notes(gm, " and [[", Qt.Key.Key_Down, Qt.Key.Key_Tab)
    gm.window.commit_typing()
    assert gm.map.stars["aster"].notes == "🚀 [[Nowhere]], [[Captain Voss]] and [[Harrow]]"
    marks = box.extraSelections()
    assert [(mark.cursor.selectedText(), mark.format.foreground().color().name()) for mark in marks] == [
        ("[[Nowhere]]", theme.DANGER),
        ("[[Captain Voss]]", theme.SECRET),
        ("[[Harrow]]", theme.ACCENT),
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [("[[Old]] x", "[[Brill]] x"), ("[[Old|it]]", "[[Brill|it]]"), ("[[ a [[b]]", "[[Brill]] a [[b]]")],
)
def test_completing_inside_a_link_replaces_only_its_name(gm, before, after):
    box = type_in_notes(gm, "")
    box.setPlainText(before)
    type_in_notes(gm, "", Qt.Key.Key_Right, Qt.Key.Key_Right)
    assert type_in_notes(gm, "br", Qt.Key.Key_Return).toPlainText() == after


def test_as_players_no_secret_is_listed_or_offered_and_a_hidden_link_is_not_overwritten(gm):
    type_in_notes(gm, "Ask [[vos", Qt.Key.Key_Return)
    gm.session.see_as_players(True)
    assert set(gm.outline.rows) == {"aster", "harrow"}
    assert type_in_notes(gm, "").toPlainText() == "Ask (unknown)"
    type_in_notes(gm, "[[vos")
    assert not QApplication.activePopupWidget()
    gm.window.commit_typing()
    assert gm.map.stars["aster"].notes == "Ask [[Captain Voss]]"
    assert "Turn off See as players" in gm.notices[-1]


def test_a_tooltip_keeps_the_lines_of_notes_and_names_the_entries(gm):
    type_in_notes(gm, "").setPlainText("**Dry**\n- see [[Brill|the well]]")
    gm.window.commit_typing()
    assert described(gm.map, gm.map.stars["aster"])[-2:] == ["Harrow", "Dry\n• see the well"]


def test_a_territory_drawn_and_named_is_one_step_that_gives_its_stars_their_faction(gm):
    gm.window.use_tool("territory")
    gm.drag((-1, -2), (1, -2), (1, -4), (-1, -4), (-1, -2))
    gm.type("League")
    gm.keys("Return")
    assert (gm.map.stars["brill"].faction, gm.steps) == ("League", ["Add territory"])
    gm.window.commands["secrecy"].trigger()
    assert gm.session.known.stars["brill"].faction == ""
    gm.session.undo()
    gm.session.undo()
    assert gm.on_disk.stars["brill"] == BRILL
