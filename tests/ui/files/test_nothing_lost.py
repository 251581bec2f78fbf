"""The window's part in losing nothing: a replaced file, backups, and typing that meets another edit."""

import shutil
from contextlib import closing

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt

from starnav import Document, load
from starnav.model import Campaign, Ship
from starnav.store.backups import backups
from starnav.ui.core import session
from starnav.ui.editor.inspector import Inspector
from starnav.ui.editor.naming import NameBox
from starnav.ui.editor.naming import rename as rename_on_map
from starnav.ui.files.ending import Ending
from starnav.ui.widgets.ship_stats import ShipForm
from tests.ui.small import SMALL, press, rename


@pytest.mark.parametrize(
    ("choice", "kept", "left"), [("Keep mine", "Mine", "Aster"), ("Open the other", "Aster", "Mine")]
)
def test_after_a_replacement_the_gm_chooses_and_the_other_is_a_backup(open_window, qtbot, choice, kept, left):
    window = open_window(SMALL)
    path = window.session.document.path
    older = shutil.copy(path, path.with_name("older"))
    rename(window, "Mine")
    shutil.copyfile(older, path)
    window.session.sync()
    press(qtbot, window.toast, choice)
    assert window.session.document.trouble is None
    assert window.session.campaign.stars["a"].name == load(path).stars["a"].name == kept
    assert left in [load(backup).stars["a"].name for backup in backups(path)]


def test_a_long_evening_is_backed_up_as_it_goes(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(session, "BACKUP_MS", 20)
    window = open_window(SMALL)
    rename(window, "Late")
    path = window.session.document.path
    qtbot.waitUntil(lambda: window.session.campaign in map(load, backups(path)))


def edit_elsewhere(window, *, seen, delete=False, **fields):
    with closing(Document.open(window.session.document.path)) as other:
        star = replace(other.campaign.stars["a"], **fields)
        other.apply(other.campaign.edit("Edit", [] if delete else [star], ["a"] if delete else []))
    if seen:
        window.session.sync()


def type_in(window, qtbot, name, text):
    window.session.select(["a"])
    if name == "on the map":
        rename_on_map(window, window.session.campaign.stars["a"])
        widget = window.findChild(NameBox)
    else:
        window.show_panel("inspector")
        form = window.findChild(Inspector).form
        qtbot.waitUntil(lambda: form.ids == {"a"})
        widget = form.widget(name)
        widget.setFocus()
        widget.selectAll()
    qtbot.keyClicks(widget, text)
    return widget


def stored(window):
    return load(window.session.document.path).stars["a"]


def typed_text(home):
    return "".join(path.read_text("utf-8") for path in home.rglob("Typed text.txt"))


@pytest.mark.parametrize("seen", [True, False])
def test_notes_keep_both_texts_and_typing_goes_on(open_window, qtbot, seen):
    window = open_window(SMALL)
    box = type_in(window, qtbot, "notes", "Mine")
    edit_elsewhere(window, seen=seen, notes="Theirs")
    qtbot.waitUntil(lambda: stored(window).notes == "Theirs\nMine")
    qtbot.keyClicks(box, " too")
    window.commit_typing()
    assert stored(window).notes == "Theirs\nMine too"


@pytest.mark.parametrize("seen", [True, False])
@pytest.mark.parametrize("where", ["name", "on the map"])
def test_a_line_leaves_the_other_edit_and_is_offered_back(open_window, qtbot, home, where, seen):
    window = open_window(SMALL)
    line = type_in(window, qtbot, where, "Mine")
    edit_elsewhere(window, seen=seen, name="Theirs")
    qtbot.keyClick(line, Qt.Key.Key_Return)
    assert stored(window).name == "Theirs"
    assert "Mine" in typed_text(home)
    press(qtbot, window.toast, "Use mine")
    assert stored(window).name == "Mine"


@pytest.mark.parametrize("seen", [True, False])
@pytest.mark.parametrize("where", ["notes", "name", "on the map"])
def test_typing_outlives_a_record_that_is_deleted_elsewhere(open_window, qtbot, home, where, seen):
    window = open_window(SMALL)
    type_in(window, qtbot, where, "Mine")
    edit_elsewhere(window, seen=seen, delete=True)
    window.commit_typing()
    assert "Mine" in typed_text(home)


@pytest.mark.parametrize("seen", [True, False])
def test_an_edit_to_another_field_is_no_clash(open_window, qtbot, home, seen):
    window = open_window(SMALL)
    type_in(window, qtbot, "name", "Mine")
    edit_elsewhere(window, seen=seen, notes="Theirs")
    window.commit_typing()
    assert (stored(window).name, stored(window).notes, typed_text(home)) == ("Mine", "Theirs", "")


def test_a_number_in_another_form_leaves_the_other_edit(open_window, qtbot, home):
    window = open_window(Campaign.of([*SMALL.records(), Ship(hull=20)]))
    window.show_panel("ships")
    forms = window.findChildren(ShipForm)
    line = next(form for form in forms if "hull" in [field.name for field in form.fields]).widget("hull").line
    line.selectAll()
    qtbot.keyClicks(line, "13")
    with closing(Document.open(window.session.document.path)) as other:
        other.apply(other.campaign.edit("Damage", [replace(other.campaign.ship, hull=7)]))
    window.session.sync()
    window.commit_typing()
    assert window.session.campaign.ship.hull == 7
    assert "\n13\n" in typed_text(home)


def test_a_logout_keeps_typing_even_when_the_file_is_gone(open_window, qtbot):
    window = open_window(SMALL)
    path = window.session.document.path
    type_in(window, qtbot, "on the map", "Mine")
    path.unlink()
    Ending(window).keep_everything()
    assert load(backups(path)[0]).stars["a"].name == "Mine"
