import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolButton

from starnav import load
from starnav.formats.geojson import dumps
from starnav.generate import generate
from starnav.generate.recipe import MAX_STARS
from starnav.model import Campaign
from starnav.ui.generating.dialog import NewSector
from tests.ui.widgets.driver import pick, titled, type_in


@pytest.fixture
def opened(open_window):
    window = open_window(Campaign(), features=["generating"])
    window.commands["new_sector"].trigger()
    return window, window.findChild(NewSector)


def test_the_preview_follows_the_form_and_create_opens_that_map(opened, qtbot):
    window, dialog = opened

    def picture():
        qtbot.waitUntil(lambda: not dialog.preview.stale, timeout=30_000)
        return dialog.preview.image

    first = picture()
    assert not titled(dialog.form, "Depth").isEnabled()
    qtbot.keyClick(titled(dialog.form, "Size"), Qt.Key.Key_Up)
    qtbot.keyClick(titled(dialog.form, "Grid"), Qt.Key.Key_Down)
    qtbot.keyClick(titled(dialog.form, "Depth"), Qt.Key.Key_PageUp)
    qtbot.keyClick(dialog.form.widget("spaces").findChild(QCheckBox), Qt.Key.Key_Space)
    qtbot.keyClicks(titled(dialog.form, "Name"), "<b>Mine</b>")
    second = picture()
    assert second != first and "28 stars" in dialog.summary.text()
    qtbot.mouseClick(titled(dialog.form, "Another map").findChild(QToolButton), Qt.MouseButton.LeftButton)
    assert picture() != second

    recipe = dialog.recipe()
    assert (recipe.grid, recipe.depth, recipe.spaces) == ("free", 10, ("t-space", "void"))
    qtbot.mouseClick(dialog.create_button, Qt.MouseButton.LeftButton)
    assert window.session.campaign.settings.name == "<b>Mine</b>"
    assert dumps(load(window.session.document.path)) == dumps(generate(recipe))


def test_create_does_not_wait_for_the_preview(opened, qtbot):
    window, dialog = opened
    type_in(titled(dialog.form, "Stars"), "33")
    qtbot.mouseClick(dialog.create_button, Qt.MouseButton.LeftButton)
    assert len(window.session.campaign.stars) == 33


def test_a_recipe_past_the_limits_is_explained(opened, qtbot):
    window, dialog = opened
    type_in(titled(dialog.form, "Hazards"), "25")
    type_in(titled(dialog.form, "Stars"), str(MAX_STARS))
    qtbot.waitUntil(lambda: "limit" in dialog.summary.text())
    assert not dialog.create_button.isEnabled()
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert not window.session.campaign.stars


def test_a_refused_number_stays_in_its_box_and_nothing_is_created(opened, qtbot):
    window, dialog = opened
    factions = titled(dialog.form, "Factions")
    type_in(factions, "41")
    qtbot.mouseClick(dialog.create_button, Qt.MouseButton.LeftButton)
    assert dialog.form.problem == "Factions takes a whole number from 0 to 40, not “41”."
    assert factions.text() == "41" and not window.session.campaign.stars
    type_in(factions, "3\r")
    assert len(window.session.campaign.stars) == 110


def test_enter_creates_the_sector(opened):
    window, dialog = opened
    type_in(titled(dialog.form, "Stars"), "12\r")
    assert len(window.session.campaign.stars) == 12


def test_another_book_drops_the_ways_that_it_lacks(opened, qtbot):
    window, dialog = opened
    qtbot.keyClick(dialog.form.widget("spaces").findChild(QCheckBox), Qt.Key.Key_Space)
    pick(titled(dialog.form, "Rulebook"), "Spike drive")
    assert not dialog.form.widget("spaces").isVisible()
    qtbot.mouseClick(dialog.create_button, Qt.MouseButton.LeftButton)
    settings = window.session.campaign.settings
    assert (settings.rules, settings.spaces) == ("spike-drive", dialog.recipe().ways)
