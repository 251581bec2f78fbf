from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from starnav.model import Star
from starnav.model.editing import fog
from tests.ui.voyage.test_voyage import Table
from tests.ui.widgets.driver import titled, type_in
from tests.voyage.maps import edited, line_map

DEN = Star(id="den", name="The Den", x=1, y=0.4, secret=True)


def unsurveyed(session):
    return {key for key, star in session.campaign.stars.items() if not star.surveyed}


def test_fog_a_flight_through_it_and_the_way_back(open_window, qtbot):
    campaign = line_map(replace(DEN, shows_within=0.5))
    t = Table(open_window(campaign, features=("voyage", "exploration")), qtbot)
    commands, notices = t.window.commands, []
    t.session.noticed.connect(lambda notice: notices.append(notice.text))
    assert not commands["lift_fog"].isVisible()
    commands["fog_map"].trigger()
    t.click("Throw by throw")
    t.type(13)
    assert unsurveyed(t.session) == {"c", "den"} and "Sighted The Den · Surveyed Brume" in t.text
    assert notices == [
        "Fogged 3 stars. The crew keeps those that they have visited.",
        "The crew sights The Den.",
    ]
    t.session.undo()
    assert unsurveyed(t.session) == {"b", "c", "den"} and "den" not in t.session.known.stars
    commands["lift_fog"].trigger()
    assert t.session.campaign.stars == campaign.stars and not commands["lift_fog"].isVisible()


def test_the_inspector_sets_both_and_gives_the_players_no_blank_box_to_write_over(open_window, qtbot):
    window = open_window(edited(line_map(DEN), "b", faction="Guild"))
    session, form = window.session, window.show_panel("inspector").form
    tick, faction = titled(form, "Unsurveyed, until the crew arrives"), titled(form, "Faction")
    session.select(["den"])
    qtbot.waitUntil(titled(form, "Shows within").isVisible)
    assert not tick.isVisible()
    type_in(titled(form, "Shows within"), "1.5\r")
    assert session.campaign.stars["den"].shows_within == 1.5
    session.submit(lambda campaign: fog.fogged(campaign, ["c"]))
    session.select(["b"])
    qtbot.waitUntil(lambda: tick.isVisible() and not titled(form, "Shows within").isVisible())
    tick.click()
    assert unsurveyed(session) == {"b", "c"} and faction.isVisible()
    session.see_as_players(True)
    qtbot.waitUntil(lambda: titled(form, "Name").isVisible() and not faction.isVisible())


def test_the_menu_fogs_a_star_and_putting_the_ship_there_surveys_it(open_window, qtbot):
    window = open_window(line_map())

    def choose(text):
        menu, canvas = QMenu(window), window.canvas
        pointer = canvas.pointer._replace(x=2, y=0)
        for fill in window.context_menus:
            fill(menu, pointer)
        next(action for action in menu.actions() if action.text() == text).trigger()

    for way_back in ("Reveal the survey of Brume", "Put Petrel here"):
        choose("Make Brume unsurveyed")
        assert unsurveyed(window.session) == {"b"}
        choose(way_back)
        assert not unsurveyed(window.session)
