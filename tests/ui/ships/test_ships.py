from msgspec.structs import replace
from PySide6.QtWidgets import QPushButton

from starnav.model import Ship
from starnav.model.places import address
from starnav.model.voyage import Voyage
from starnav.rules import built_in
from starnav.ui.ships.fields import ship_fields
from tests.model.drawn import ASTER, BRUME
from tests.ui.editor.driver import Filler

ALL_SPACES = ("t-space", "void", "charged")


def ship_form(gm):
    panel = gm.window.show_panel("ships")
    return panel, Filler(gm, panel.form)


def test_every_field_of_a_ship_can_be_edited():
    assert {field.name for field in ship_fields(built_in("dark-stars"), "pc")} == set(
        Ship.__struct_fields__
    ) - {"id"}


def test_the_default_ship_is_stored_at_its_first_edit(editing):
    gm = editing(ASTER)
    _, form = ship_form(gm)
    assert not gm.map.ships and "Size" not in form.inputs
    for title, text in {
        "Name": "Kestrel",
        "At": "aster",
        "Range (pc)": "4",
        "Full hull": "80",
        "Hull": "7",
    }.items():
        form.type(title, text)
    form.choose("T-Drive", "Type 0: 1 h a parsec")
    ship = gm.only("ships")
    assert replace(ship, place=None) == Ship(name="Kestrel", range=4, full_hull=80, hull=7, drive=0)
    assert ship.place.star == "aster"
    form.inputs["Range (pc)"].line.actions()[0].trigger()
    form.type("Target save", "31")
    assert (gm.only("ships").range, gm.only("ships").save) == (None, 15)
    assert gm.notices == ["Target save takes a whole number from 1 to 30, not “31”."]


def test_ships_are_added_chosen_and_deleted_with_their_voyage(editing):
    gm = editing(Ship(id="k", name="Kestrel", drive=1), Voyage(id="v", ship="k", over=True))
    panel, form = ship_form(gm)
    form.type("Pilot's name", "Ida", "")
    gm.click_on(panel.duplicate)
    assert (gm.map.ship.name, gm.map.ship.drive, gm.map.ship.pilot_name) == ("Kestrel 2", 1, "Ida")
    gm.click_on(panel.add)
    assert (form.inputs["Name"].text(), gm.map.ship.drive) == ("Ship", 3)
    panel.active.setFocus()
    gm.keys("Home")
    gm.click_on(panel.delete)
    assert sorted(ship.name for ship in gm.map.ships.values()) == ["Kestrel 2", "Ship"]
    assert not gm.map.voyages


def test_the_ship_is_put_on_the_map_unless_it_is_under_way(editing):
    gm = editing(ASTER, BRUME)
    gm.menu((0, -3))["Put the ship here"].trigger()
    assert (address(gm.map, gm.map.ship.place), gm.map.ship.place.star) == ("0104", None)
    gm.session.edit("Set out", [Voyage(id="v", ship=gm.map.ship.id)])
    gm.menu(BRUME)["Put the ship here"].trigger()
    assert "under way" in gm.notices[-1] and gm.map.ship.place.star is None


def test_charts_age_with_the_calendar_until_refreshed(editing):
    gm = editing(Ship(charts_dated=0), spaces=ALL_SPACES, now=240)
    panel, form = ship_form(gm)
    assert form.inputs["Chart age (d)"].text() == "10"
    panel.findChild(QPushButton).click()
    form.tick("Can enter Void Space")
    assert gm.only("ships") == Ship(charts_dated=240, spaces=("t-space", "charged"))


def test_a_secret_ship_is_not_in_the_players_panel(editing):
    gm = editing(Ship(id="x", name="Raider", secret=True))
    panel, form = ship_form(gm)
    gm.session.see_as_players(True)
    assert (panel.active.currentText(), form.inputs["Name"].text()) == ("Ship", "")
    assert not panel.form.isEnabled()
