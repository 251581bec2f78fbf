"""The Route tab under every rulebook."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt

from starnav.model.lookup import find_place
from starnav.routing.report import saved
from starnav.routing.report.races import race
from starnav.rules import BUILT_IN, Stats, book_of, with_book
from starnav.ui.editor.tools.ruler import reading
from starnav.ui.route.drives_dialog import DrivesDialog
from tests.routing.crossing import crossing
from tests.routing.worlds import ALL_SPACES
from tests.rules.test_own_books import EXAMPLE
from tests.ui.route.driver import Planning

OTHERS = [*(name for name in BUILT_IN if name != "dark-stars"), pytest.param(EXAMPLE, id="example")]
DARK_WORDS = "t-space", "t-drive", "meltdown", "hull", "save ", "d20", "type 3"


def play_by(gm, book):
    gm.session.submit(lambda campaign: with_book(campaign, book))
    stats = Stats(gm.session.campaign.settings, gm.session.campaign.ship)
    if stats.book.range and stats.book.stats[stats.book.range].kind == "whole":
        gm.session.edit("Reach", [stats.with_value(stats.book.range, 6)])
    gm.settle()


@pytest.fixture
def gm(open_window, qtbot):
    gm = Planning(open_window(crossing(spaces=ALL_SPACES), features=("route",)), qtbot)
    gm.click("Brume")
    return gm


def tabs(gm):
    bar = gm.panel.tabs.tabBar()
    return [bar.tabText(index) for index in range(bar.count()) if bar.isTabVisible(index)]


def headings(gm):
    legs = gm.panel.legs
    return [legs.headerItem().text(column) for column in range(legs.columnCount())]


def everything_said(gm):
    said = []
    for name in tabs(gm):
        gm.tab(name)
        said.append(gm.text)
    return "\n".join([*said, *headings(gm)])


@pytest.mark.parametrize("book", OTHERS)
def test_a_change_of_book_changes_every_word_and_undo_brings_them_back(gm, book):
    before = everything_said(gm)
    play_by(gm, book)
    assert gm.stops[-1] == "Brume"
    said = everything_said(gm)
    campaign = gm.session.campaign
    said += reading(campaign, find_place(campaign, "Aster"), find_place(campaign, "Mid"))
    assert book_of(campaign.settings).title in said
    assert [word for word in DARK_WORDS if word in said.lower()] == []
    for _ in range(len(gm.session.document.history)):
        gm.session.undo()
    gm.settle()
    assert everything_said(gm) == before
    assert gm.panel.drive.width() > gm.panel.drive.fontMetrics().horizontalAdvance("Type 3")


def test_a_book_with_no_dice_shows_no_risk(gm):
    gm.state.reach.shade("risk")
    play_by(gm, "plain")
    assert tabs(gm) == ["Jumps", "Arrival", "Stops", "Limits"]
    assert headings(gm) == ["To", "Dist.", "Time"]
    assert "mishap" not in everything_said(gm).lower()
    assert gm.state.reach.shading is None
    assert not gm.window.commands["compare_drives"].isVisible()
    gm.state.change_trip(by=gm.plan.departs + 24 * 15)
    gm.tab("Arrival")
    assert "1 d early" in gm.text
    assert "In time yes" in gm.text


def test_the_row_of_stats_edits_the_ship_within_the_books_limits(gm):
    play_by(gm, "classic-jump")
    assert [field.stat for field in gm.panel.ship.fields] == ["jump", "tank", "scoops"]
    jump = gm.panel.ship.widget("jump")
    gm.type(jump, "4")
    for _ in range(3):
        gm.qtbot.keyClick(jump, Qt.Key.Key_Up)
    assert Stats(gm.session.campaign.settings, gm.session.campaign.ship)["jump"] == 6
    assert gm.panel.ship.widget("tank").text() == "Tank 6 pc"


def test_which_drive_varies_the_stat_that_the_book_names(gm):
    play_by(gm, "spike-drive")
    gm.window.commands["compare_drives"].trigger()
    dialog = gm.window.findChild(DrivesDialog)
    gm.qtbot.waitUntil(lambda: dialog.table.topLevelItemCount() == 6)
    assert [dialog.table.headerItem().text(column) for column in range(2)] == ["Drive", "Drills"]
    dialog.table.setCurrentItem(dialog.table.topLevelItem(3))
    gm.press("Fit this drive", dialog)
    assert Stats(gm.session.campaign.settings, gm.session.campaign.ship)["rating"] == 4
    play_by(gm, "plain")
    assert not gm.window.findChild(DrivesDialog) or not dialog.isVisible()


def test_a_race_with_no_dice_has_a_winner_and_no_odds():
    campaign = crossing()
    campaign = campaign.applied(with_book(campaign, "plain"))
    rival = replace(campaign.ship, id="rival", name="Kite", crew=False, place=find_place(campaign, "Mid"))
    campaign = campaign.applied(campaign.edit("Add", [rival]))
    result = race(campaign, campaign.ships["ship"], rival, "Brume")
    assert result.text == "Kite reaches Brume before Wren."
    assert "typically" not in result.ship.text


def test_what_was_chosen_under_one_book_does_not_break_the_next(gm):
    gm.state.fix_space([0], "void")
    gm.state.navigator.try_drive("1")
    record = saved.saving(gm.session.campaign, gm.plan, "Dash")
    gm.session.edit("Save", [record])
    play_by(gm, "plain")
    assert gm.stops[-1] == "Brume"
    assert gm.state.navigator.trial_drive is None
    assert saved.outdated(gm.session.campaign, record) == "Plain travel has no Void Space."
    gm.state.navigator.open_saved(replace(record, true_map=False))
    assert {leg.space for leg in gm.plan.route.legs} == {"travel"}
