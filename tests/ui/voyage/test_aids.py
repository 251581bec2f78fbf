from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from starnav.model import Ship
from tests.ui.widgets.driver import pick, type_in
from tests.voyage.maps import line_map


def opened(open_window, command, campaign):
    window = open_window(campaign, features=("voyage",))
    window.commands[command].trigger()
    return window.session, window.findChild(QDialog)


def test_quick_roll_shows_live_odds_rolls_and_stores_nothing(open_window, qtbot):
    session, sheet = opened(open_window, "quick_roll", line_map(Ship(drive=1)))
    assert not sheet.form.widget("space").isVisible() and not sheet.form.widget("beacon").isVisible()
    qtbot.keyClicks(sheet.form.widget("distance"), "4")
    type_in(sheet.form.widget("penalty"), "-3")
    assert "16 or more" in sheet.odds.toPlainText() and "65%" in sheet.odds.toPlainText()
    qtbot.keyClicks(sheet.dice, "1, 13\r")
    assert "gives 1 to 12" in sheet.problem.text() and sheet.problem.isVisible()
    sheet.dice.selectAll()
    qtbot.keyClicks(sheet.dice, "1 7\r")
    assert "40 d outside, 4 d aboard" in sheet.results.toPlainText().replace("\xa0", " ")
    qtbot.mouseClick(sheet.roll, Qt.MouseButton.LeftButton)
    assert sheet.results.toPlainText().strip().startswith("Roll 2") and not session.document.history


def test_quick_roll_gives_no_odds_or_roll_for_a_refused_save(open_window):
    _, sheet = opened(open_window, "quick_roll", line_map())
    type_in(sheet.form.widget("save"), "31\r")
    assert "from 1 to 30" in sheet.form.problem
    assert not sheet.odds.toPlainText() and "Roll 1" not in sheet.results.toPlainText()


def test_quick_roll_in_another_space(open_window):
    _, sheet = opened(open_window, "quick_roll", line_map(spaces=("t-space", "void")))
    pick(sheet.form.widget("space"), "Void Space")
    sheet.form.widget("beacon").click()
    assert "1 in 10,000" in sheet.odds.toPlainText() and not sheet.form.widget("drive").isVisible()


def test_the_tables_follow_the_campaigns_options(open_window):
    session, sheet = opened(open_window, "rule_tables", line_map())
    assert "Stellar dragon" in sheet.page.toPlainText() and "Vanished" not in sheet.page.toPlainText()
    session.edit("Options", [replace(session.campaign.settings, hard_gm=True)])
    assert "Vanished" in sheet.page.toPlainText()
    sheet.titles.setCurrentRow(4)
    assert sheet.page.verticalScrollBar().value() > 0
