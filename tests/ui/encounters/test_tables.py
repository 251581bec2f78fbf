import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QApplication, QComboBox

from starnav.model import EncounterTable
from starnav.pages.encounters import latest_text
from starnav.ui.encounters.dialog import TablesDialog
from starnav.ui.widgets.page_view import address_of
from starnav.voyage import log
from tests.ui.voyage.test_voyage import Table
from tests.ui.widgets.driver import pick, type_in
from tests.voyage.books import under
from tests.voyage.maps import edited, line_map, region

LEFT = Qt.MouseButton.LeftButton
RAIDS = EncounterTable(
    id="raids", name="<b>Raids", lines="2-6 <i>Pirates</i> of [[Cinder]]\n7-12 Nothing", scope="everywhere"
)


@pytest.fixture
def table(open_window, qtbot):
    return lambda source: Table(open_window(source, features=("voyage", "encounters", "history")), qtbot)


def editor(t):
    t.window.commands["encounters"].trigger()
    return t.window.findChild(TablesDialog)


def test_a_table_is_pasted_mended_thrown_and_told(table, qtbot):
    t = table(edited(line_map(region(0.5, 1.5)), "b", gm_tags=("haunted",)))
    t.session.select(["maw"])
    dialog = editor(t)
    qtbot.mouseClick(dialog.add_button, LEFT)
    QApplication.clipboard().setText("2-4 Pirates of [[Aster]]\n7-12 Nothing")
    qtbot.keyClick(dialog.lines, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert (
        dialog.fault.text() == "No line has 5–6, which 2d6 can give." and not dialog.throw_button.isEnabled()
    )
    qtbot.keyClick(dialog.lines, Qt.Key.Key_Return)
    qtbot.keyClicks(dialog.lines, "5-6 A patrol")
    assert dialog.ready.text() == "2d6, 3 results." and not dialog.fault.isVisible()
    assert "Not ready" not in dialog.list.currentItem().text()
    qtbot.keyClicks(dialog.die, "13\r")
    assert "cannot be 13" in dialog.fault.text()
    assert dialog.list.item(0).text() == "The Maw\nOn a leg through The Maw"
    qtbot.keyClicks(dialog.die, "3\r")
    assert dialog.result_text.text() == "3: Pirates of Aster" and not t.session.known.log
    qtbot.mouseClick(dialog.tell_button, LEFT)
    assert latest_text(t.session.known) == "Encounter at Aster  ·  Pirates of Aster"

    pick(dialog.form.widget("scope"), "A tag")
    pick(dialog.form.widget("word"), "haunted")
    pick(dialog.form.widget("when"), "On arrival")
    type_in(dialog.form.widget("name"), "Ghosts\r")
    assert dialog.list.item(0).text() == "Ghosts\nOn arrival at a star tagged “haunted”"
    qtbot.mouseClick(dialog.delete_button, LEFT)
    assert not dialog.list.count()
    t.session.undo()
    assert "A patrol" in dialog.lines.toPlainText()


def test_what_is_being_typed_is_kept_when_the_players_look(table, qtbot):
    t = table(line_map(RAIDS))
    dialog = editor(t)
    qtbot.keyClicks(dialog.form.widget("name"), "More ")
    t.session.see_as_players(True)
    assert not dialog.isVisible() and not t.window.commands["encounters"].isEnabled()
    assert "More" in t.session.campaign.encounters["raids"].name


def test_real_dice_a_restart_and_the_last_arrival(table):
    t = table(line_map(RAIDS))
    t.click("Throw by throw")
    t.type(13)
    assert "<b>Raids: you roll 2d6" in t.text
    before, path = t.text, t.session.document.path
    t.window.close()
    t = table(path)
    assert t.text == before
    t.panel.setFocus()
    t.type(1)
    assert "2d6 gives 2 to 12" in t.text
    t.type(4)
    assert "<b>Raids (2d6): 4 [typed]" in t.text and "<i>Pirates</i> of Cinder" in t.text
    with t.qtbot.waitSignal(t.session.page_requested) as asked:
        t.panel.story.anchorClicked.emit(QUrl(address_of(t.session.campaign.stars["c"])))
    assert asked.args == ["c"]
    t.window.show_panel("voyage").setFocus()
    t.type(13)
    assert "you roll 2d6" in t.text and t.window.commands["roll_throw"].isEnabled()
    assert not t.window.commands["stop_voyage"].isEnabled()
    next(action for action in t.prompts.results.actions() if "Nothing" in action.text()).trigger()
    assert "Arrived at Cinder" in t.text and "7 [picked]" in t.text
    t.session.undo()
    t.click("Skip this table")
    t.follow("Tell the crew")
    t.session.see_as_players(True)
    assert "Pirates" in t.text and "Raids" not in t.text


def test_the_players_see_no_table_waiting_and_their_die_goes_to_the_leg(table):
    texts = []
    for records in ([], [RAIDS]):
        t = table(line_map(*records))
        t.click("Throw by throw")
        t.type(13)
        t.session.see_as_players(True)
        first = t.text
        t.panel.setFocus()
        t.type(13)
        texts.append((first, t.text, {key: each.isEnabled() for key, each in t.window.commands.items()}))
        entries = log.entries(t.session.campaign)
        t.window.close()
    assert texts[0] == texts[1]
    assert [entry.encounters[0].how for entry in entries[:1]] == ["rolled"] and len(entries) == 2


def test_a_book_with_no_dice_takes_real_ones_once_it_has_a_table(table):
    t = table(under("plain"))
    assert "Throw by throw" not in t.text and not t.window.commands["throw_by_throw"].isVisible()
    t.session.edit("Add", [RAIDS])
    assert t.window.commands["throw_by_throw"].isVisible()
    t.click("Throw by throw")
    t.click("Fly the")
    t.panel.setFocus()
    t.type(2)
    assert "Pirates" in t.text


def test_a_table_speaks_of_a_leg_in_the_books_own_word(table):
    dialog = editor(table(under("spike-drive", RAIDS)))
    assert dialog.list.item(0).text().endswith("On every drill")
    assert "On a drill" in [box.currentText() for box in dialog.findChildren(QComboBox)]
