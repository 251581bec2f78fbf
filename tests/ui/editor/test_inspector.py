import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from starnav.document import Document
from starnav.model import Backdrop, Campaign, Feature, Label, Sector, Territory, hexes
from starnav.model.editing.features import NOUNS
from starnav.rules import built_in
from starnav.ui.editor import inspector
from starnav.ui.editor.fields import fields_for
from tests.model.drawn import ASTER, BRUME, CINDER, box, lane, star
from tests.ui.editor.driver import Filler

ALL_SPACES = ("t-space", "void", "charged")


def select(gm, *ids):
    form = Filler(gm, gm.window.show_panel("inspector").form)
    gm.session.select(ids)
    return form


def test_every_field_of_every_feature_can_be_edited():
    by_hand = {"id", "polygons", "image", "loose_lanes", "imported", "faction_given", "rolled"}
    for kind in NOUNS:
        offered = {
            field.name for field in fields_for(built_in("dark-stars")) if field.kind in (Feature, kind)
        }
        assert offered == set(kind.__struct_fields__) - by_hand


def test_one_star(editing):
    gm = editing(ASTER)
    form = select(gm, "aster")
    form.type("Name", " Astra ", "Tab")
    form.type("Hex", "0304")
    form.choose("Kind", "Neutron star")
    form.choose("Zone", "Red")
    form.type("Tags", "fuel,, yard, fuel")
    form.type("GM's notes", "a trap", "Tab")
    form.tick("Secret: hidden from players")
    wanted = star("Astra", 3, 4, body="neutron_star", zone="red", tags=("fuel", "yard"), gm_notes="a trap")
    assert gm.only("stars") == replace(wanted, id="aster", secret=True)
    assert gm.steps[:3] == ["Edit name of Aster", "Edit hex of Astra", "Edit kind of Astra"]


@pytest.mark.parametrize("many", [2000, 1])
def test_of_many_only_what_is_touched_changes(editing, qtbot, monkeypatch, many):
    monkeypatch.setattr(inspector, "MANY", many)
    a = replace(ASTER, tags=("fuel", "old"), notes="one", secret=True)
    b = replace(BRUME, tags=("port", "fuel"), faction="Guild")
    maw = box("Maw", 1, 1, 2, 2)
    gm = editing(a, b, maw)
    form = select(gm, "aster", "brume", "maw")
    qtbot.waitUntil(lambda: "Tags" in form.inputs)
    assert (form.inputs["Tags"].text(), form.inputs["Faction"].placeholderText()) == ("fuel", "(several)")
    form.inputs["Faction"].setFocus()
    gm.keys(*["Tab"] * 9)
    assert not gm.steps
    form.type("Tags", "new")
    form.choose("Penalty", "−7")
    assert list(gm.map.stars.values()) == [replace(a, tags=("old", "new")), replace(b, tags=("port", "new"))]
    assert gm.only("hazards") == replace(maw, penalty=-7)
    assert gm.steps == ["Edit tags of 2 stars", "Edit penalty of Maw"]


@pytest.mark.parametrize("leave", ["select", "click", "close", "players", "pause"])
def test_typed_text_stays_with_its_own_star(editing, qtbot, leave):
    gm = editing(ASTER, BRUME)
    form = select(gm, "aster")
    form.type("GM's notes", "half a thou", "")
    {
        "select": lambda: gm.session.select(["brume"]),
        "click": lambda: gm.click(BRUME),
        "close": gm.window.close,
        "players": lambda: gm.session.see_as_players(True),
        "pause": lambda: qtbot.waitUntil(lambda: bool(gm.steps)),
    }[leave]()
    assert gm.on_disk.stars == {"aster": replace(ASTER, gm_notes="half a thou"), "brume": BRUME}


def test_typing_with_pauses_is_one_step_and_is_left_as_typed(editing, qtbot, monkeypatch):
    monkeypatch.setattr("starnav.ui.widgets.record_form.TYPING_PAUSE_MS", 1)
    gm = editing(ASTER)
    form = select(gm, "aster")
    form.type("Tags", "fu", "")
    qtbot.waitUntil(lambda: gm.only("stars").tags == ("fu",))
    gm.type("el, ")
    qtbot.waitUntil(lambda: gm.only("stars").tags == ("fuel",))
    gm.type(" ")
    qtbot.wait(20)
    assert (form.inputs["Tags"].text(), len(gm.steps)) == ("fuel,  ", 1)
    gm.window.commands["undo"].trigger()
    assert form.inputs["Tags"].text() == ""
    gm.keys("Tab")
    assert gm.only("stars") == ASTER


def test_typing_never_reaches_another_campaign_with_the_same_ids(editing):
    gm = editing(ASTER)
    select(gm, "aster").type("Name", "Wrong", "")
    gm.session.open(Document(Campaign.of([ASTER])))
    assert gm.only("stars") == ASTER


@pytest.mark.parametrize("text", ["nan", "1e9", "", "2,5,1"])
def test_a_bad_number_is_refused_by_name(editing, text):
    gm = editing(ASTER, grid="free")
    form = select(gm, "aster")
    form.type("z", text)
    assert gm.notices == [f"z takes a number from -1,000,000 to 1,000,000, not “{text}”."]
    assert (gm.steps, form.inputs["z"].text()) == ([], "0 pc")


def test_other_spaces_show_only_where_the_campaign_has_them(editing):
    gm = editing(ASTER, box("Maw", 1, 1, 2, 2))
    form = select(gm, "aster", "maw")
    plain = set(form.inputs)
    gm.session.edit("Options", [replace(gm.map.settings, spaces=ALL_SPACES)])
    assert set(form.inputs) - plain == {
        "Beacon, for Void Space",
        "Watch post, over Charged Space",
        "Effect",
        "Applies in T-Space",
        "Applies in Void Space",
        "Applies in Charged Space",
    }
    form.tick("Watch post, over Charged Space")
    assert form.inputs["Sight (ly)"].text() == "1000"
    form.type("Sight (ly)", "12")
    for title in ("The watch post is secret", "Applies in Void Space", "Applies in T-Space"):
        form.tick(title)
    form.choose("Effect", "Null field")
    assert gm.only("stars") == replace(ASTER, watch_ly=12, watch_secret=True)
    assert (gm.only("hazards").spaces, gm.only("hazards").effect) == (("void",), "null_field")


def test_the_players_view_shows_nothing_of_the_gms(editing):
    gm = editing(
        replace(ASTER, gm_notes="trap", gm_tags=("spy",), watch_ly=5, watch_secret=True), spaces=ALL_SPACES
    )
    form = select(gm, "aster")
    before = set(form.inputs)
    gm.session.see_as_players(True)
    assert before - set(form.inputs) == {
        "Secret: hidden from players",
        "GM's tags",
        "GM's notes",
        "Sight (ly)",
        "The watch post is secret",
    }
    assert not form.inputs["Watch post, over Charged Space"].isChecked()
    form.type("Faction", "Guild")
    assert (gm.only("stars").gm_notes, gm.only("stars").watch_ly) == ("trap", 5)


def test_a_kind_brings_its_penalty_unless_the_gm_set_one(editing):
    gm = editing(box("A", 1, 1, 2, 2), box("B", 3, 1, 4, 2, penalty=-9))
    select(gm, "a", "b").choose("Kind", "Black hole")
    assert [hazard.penalty for hazard in gm.map.hazards.values()] == [-5, -9]


def test_facts_are_decoded_and_can_be_corrected(editing):
    gm = editing(replace(ASTER, facts=(("UWP", "A788899-C"), ("Odd: one", "two\nlines"))))
    form = select(gm, "aster")
    assert "Starport" in [label.text() for label in gm.window.findChildren(QLabel)]
    form.inputs["Facts"].setFocus()
    gm.keys("Ctrl+End", "Return")
    gm.type("Moons: 3")
    gm.keys("Tab")
    assert gm.only("stars").facts == (("UWP", "A788899-C"), ("Odd: one", "two\nlines"), ("Moons", "3"))


def test_lanes_labels_pictures_and_territories(editing):
    picture = Backdrop(id="p", image=b"", x=0, y=0, width=4, height=2)
    others = (
        Label(id="t", name="Rift", x=1, y=1),
        picture,
        box("League", 0, 0, 1, 1, Territory, color="#123456"),
    )
    gm = editing(ASTER, BRUME, CINDER, lane(ASTER, BRUME), *others)
    form = select(gm, "aster-brume")
    form.type("To", "aster")
    form.type("To", "CINDER")
    form.choose("Colour", "Red")
    assert (gm.only("lanes").b, gm.only("lanes").color) == ("cinder", "#e8554f")
    assert gm.notices == ["A lane joins two different stars."]
    select(gm, "t").type("Height", "2")
    select(gm, "p").type("Width", "10")
    assert (gm.only("labels").size, gm.only("backdrops").height) == (2, 5)
    assert select(gm, "league").inputs["Colour"].currentText() == "#123456"
    gm.click_on(form.inputs["kind"].findChild(QPushButton))
    assert (gm.only("hazards").name, gm.map.territories, "Penalty" in form.inputs) == ("League", {}, True)


def test_a_sector_moves_with_its_stars_and_never_onto_another(editing):
    west, east = (Sector(id=n, name=n, column=c, columns=8, rows=10) for n, c in (("West", 1), ("East", 9)))
    gm = editing(west, east, ASTER, star("Far", 10, 3))
    form = select(gm, "West")
    form.type("Top left hex", "5, 1")
    form.type("Columns", "9")
    assert gm.notices == ["West would lie on top of East. Move East out of the way first."] * 2
    gm.click_on(next(w for w in QApplication.allWidgets() if w.accessibleName() == "Move the sector right"))
    assert form.inputs["Top left hex"].text() == "17, 1"
    assert (gm.map.stars["aster"].x, gm.map.stars["aster"].y) == hexes.centre(17, 1)
    select(gm, "aster").type("Hex", "0202")  # in its own sector
    assert (gm.map.stars["aster"].x, gm.map.stars["aster"].y) == hexes.centre(18, 2)


def test_a_sectors_position_is_corrected_on_the_grid_of_sectors(editing):
    known, guessed = (
        Sector(id="a", name="Marches", position=(-4, -1)),
        Sector(id="b", name="Deneb", column=65),
    )
    gm = editing(known, guessed, star("Far", 66, 3))
    form = select(gm, "b")
    assert form.inputs["Position (X, Y)"].text() == "-2, -1"
    form.type("Position (X, Y)", "-4 -1")
    assert "on top of Marches" in gm.notices[0]
    form.type("Position (X, Y)", "-3, 0")
    assert gm.map.sectors["b"] == replace(guessed, column=33, row=41, position=(-3, 0))
    assert (gm.only("stars").x, gm.only("stars").y) == hexes.centre(34, 43)
    select(gm, "a").type("Top left hex", "1, 41")
    assert (gm.map.sectors["a"].position, gm.steps) == ((-4, 0), ["Move Deneb", "Move Marches"])


def test_border_lanes_join_when_a_sector_comes_home(editing):
    west = Sector(id="a", name="West", loose_lanes=((32, 1, 33, 1),))
    gm = editing(west, Sector(id="b", name="East", column=65), star("Edge", 32, 1), star("Far", 65, 1))
    select(gm, "b").type("Position (X, Y)", "1, 0")
    assert ({gm.only("lanes").a, gm.only("lanes").b}, len(gm.steps)) == ({"edge", "far"}, 1)


@pytest.mark.parametrize("table", ["hazards", "lanes"])
def test_dates_are_out_of_the_way_until_asked_for(editing, table):
    gm = editing(ASTER, BRUME, lane(ASTER, BRUME), box("Maw", 1, 1, 2, 2))
    form = select(gm, gm.only(table).id)
    assert "Begins" not in form.inputs
    gm.click_on(form.inputs["dates"].findChild(QPushButton))
    gm.type("3 feb")
    assert not gm.steps
    assert form.inputs["Begins"].findChild(QLabel).text() == "= 3 Feb 3200, in 33 d"
    form.type("Ends", "2 feb")
    assert "would end before it begins" in gm.notices[0]
    form.type("Ends", "3 feb")
    assert (gm.only(table).begins, gm.only(table).ends) == (33 * 24, pytest.approx(34 * 24, abs=0.01))
    select(gm, "aster")
    select(gm, gm.only(table).id)
    assert form.inputs["Ends"].focusProxy().text() == "3 Feb 3200"
    form.type("Begins", "")
    assert gm.only(table).begins is None
    gm.session.see_as_players(True)
    assert not {"Begins", "Ends", "dates"} & form.inputs.keys()


def test_facts_say_who_reads_them(editing):
    form = select(editing(ASTER), "aster")
    assert form.inputs["who reads facts"].text() == "Players can read these facts."
