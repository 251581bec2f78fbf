import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt

from starnav import load
from starnav.formats import read_map
from starnav.model import Campaign, Settings
from starnav.paths import MAPS
from starnav.rules import book_of, built_in
from starnav.ui.files.new_map import NewMap
from tests.ui.widgets.driver import pick, titled


@pytest.fixture
def window(open_window):
    return open_window(Campaign(Settings(rules="plain")), features=["files"])


@pytest.fixture
def dialog(window):
    window.commands["new_map"].trigger()
    return window.findChild(NewMap)


def test_the_keystroke_gives_dark_stars_whatever_is_open(window):
    window.commands["new_hex"].trigger()
    campaign = window.session.campaign
    (frame,) = campaign.sectors.values()
    assert campaign == Campaign.of([Settings(name="New sector"), frame])
    assert (frame.column, frame.row, frame.columns, frame.rows) == (1, 1, 8, 10)


def test_an_import_takes_the_place_of_a_new_maps_frame(window):
    window.commands["new_hex"].trigger()
    source = MAPS / "ashen-marches.geojson"
    joined = read_map([source], into=window.session.campaign).campaign
    assert (joined.stars, joined.sectors) == (load(source).stars, load(source).sectors)


def test_open_recent_has_a_renamed_campaigns_new_name(window):
    window.commands["new_hex"].trigger()
    window.session.edit("Rename", [replace(window.session.campaign.settings, name="Tide & Ash")])
    window.commands["new_free"].trigger()
    menu = window.submenu("File/Open recent")
    menu.aboutToShow.emit()
    assert menu.actions()[0].text().startswith("Tide && Ash (")


def test_another_book_brings_its_ship_and_calendar(window, dialog, qtbot):
    pick(titled(dialog.form, "Rulebook"), "Classic jump")
    pick(titled(dialog.form, "Grid"), "Free")
    qtbot.mouseClick(dialog.create_button, Qt.MouseButton.LeftButton)
    made = load(window.session.document.path)
    assert (made.settings.rules, made.settings.start_year, made.is_hex) == ("classic-jump", 1105, False)
    assert [ship.name for ship in made.ships.values()] == ["Trader"]


def test_a_book_from_a_file_is_checked(window, dialog, qtbot, tmp_path, choose_files):
    path, before = tmp_path / "mine.toml", window.session.document
    path.write_text('name = "mine"\n')
    choose_files(path)
    pick(titled(dialog.form, "Rulebook"), "From a file…")
    qtbot.mouseClick(dialog.create_button, Qt.MouseButton.LeftButton)
    assert "mine.toml" in dialog.form.problem and window.session.document is before
    path.write_text(text := built_in("plain").text.replace('"plain"', '"mine"'))
    pick(titled(dialog.form, "Rulebook"), "Plain travel")
    qtbot.keyClick(titled(dialog.form, "Rulebook"), Qt.Key.Key_End)
    qtbot.mouseClick(dialog.create_button, Qt.MouseButton.LeftButton)
    assert book_of(window.session.campaign.settings).text == text
