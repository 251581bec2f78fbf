import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from starnav.model import Settings, Ship
from starnav.rules import BUILT_IN, book_of, built_in, read_book, using
from starnav.ui.options import dialog
from starnav.ui.options.pages import pages
from tests.ui.editor.driver import Filler

HOUSE = built_in("dark-stars").house
ALL_SPACES = ("t-space", "void", "charged")


def open_options(gm, page):
    gm.window.commands["options"].trigger()
    options = gm.window.findChild(dialog.OptionsDialog)
    gm.qtbot.waitUntil(options.isActiveWindow)
    options.tabs.setCurrentIndex(list(options.forms).index(page))
    return Filler(gm, options.forms[page])


def test_every_field_of_the_settings_can_be_edited():
    offered = {field.name for _, page in pages(built_in("dark-stars"), "pc").values() for field in page}
    house_rules = {"own_rules", "own_rules_as_written", "rules_draft", "shelved_rules"}  # see ui/rulebook
    assert offered == set(Settings.__struct_fields__) - {"id", "grid", "active_ship"} - house_rules


def test_options_are_stored_as_made_and_when_the_dialog_closes(editing):
    gm = editing()
    form = open_options(gm, "Campaign")
    form.tick("T-Space")
    assert "at least one way" in gm.notices[0] and form.inputs["T-Space"].isChecked()
    form.tick("Hazards on one leg add up")
    gm.keys("Ctrl+Z")
    form.tick("Void Space")
    form.type("GM's notes", "unfinished", "Esc")
    assert gm.on_disk.settings == Settings(spaces=("t-space", "void"), gm_notes="unfinished")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gm.window.commit_typing()  # a form that has gone is not asked to store anything
    gm.session.undo()


@pytest.mark.parametrize(("typed", "hours"), [("1105-003 06:30", 30.5), ("1104 365", -48), ("1105-366", 0)])
def test_the_calendar(editing, typed, hours):
    gm = editing()
    form = open_options(gm, "Calendar")
    form.type("Start year", "1105")
    form.type("Start day (of the year)", "2")
    form.choose("Date style", "045-3200")
    assert form.inputs["Today reads"].text() == "002-1105"
    form.type("Today", typed)
    assert (gm.map.settings.now, bool(gm.notices)) == (hours, not hours)


def test_house_numbers_are_set_and_reset(editing):
    gm = editing()
    form = open_options(gm, "House numbers")
    assert len(form.inputs) == sum("t-space" in rule.ways for rule in HOUSE.values())
    gm.session.edit("Spaces", [replace(gm.map.settings, spaces=ALL_SPACES)])
    assert len(form.inputs) == len(HOUSE)
    form.type("Wormhole penalty", "-7")
    form.type("Void Space speed (ly/h)", "12.5")
    assert gm.map.settings.house == (("void_speed", 12.5), ("wormhole", -7))
    form.inputs["Wormhole penalty"].line.actions()[0].trigger()
    assert gm.map.settings.house == (("void_speed", 12.5),)
    assert form.inputs["Wormhole penalty"].line.placeholderText() == "-4 (default)"


@pytest.mark.parametrize("name", BUILT_IN[1:])
def test_another_book_is_one_step_and_brings_its_own_pages(editing, name):
    gm = editing(Ship(id="k", name="Kestrel", drive=1), spaces=ALL_SPACES)
    before = gm.map.settings
    open_options(gm, "Campaign").choose("Rulebook", built_in(name).title)
    assert (gm.on_disk.settings.rules, gm.steps) == (name, [f"Play by {built_in(name).title}"])
    form = open_options(gm, "Campaign")
    assert "T-Space" not in form.inputs
    assert ("Hazards on one leg add up" in form.inputs) == (name != "plain")
    assert ("House numbers" in gm.window.findChild(dialog.OptionsDialog).forms) == (name == "spike-drive")
    form.choose("Rulebook", "Dark Stars")
    assert (gm.map.settings, gm.only("ships").drive) == (before, 1)


def test_the_gms_own_book_is_shelved_and_comes_back_whole(editing):
    gm = editing()
    text = built_in("plain").text + "# the Duke lies"
    gm.session.edit("Own", [using(gm.map.settings, read_book(text))])
    open_options(gm, "Campaign").choose("Rulebook", "Cepheus Engine")
    assert gm.on_disk.settings.shelved_rules == (text,)
    assert "Duke" not in repr(gm.session.known.settings)
    open_options(gm, "Campaign").choose("Rulebook", "Your book 1: Plain travel (house rules)")
    assert (book_of(gm.map.settings).text, gm.map.settings.shelved_rules) == (text, ())
