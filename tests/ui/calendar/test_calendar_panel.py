import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from starnav.model import Stop, Trip, timeline
from starnav.model.events import CalendarEvent
from starnav.routing import Planner
from starnav.ui.players.window import PlayerWindow
from tests.model.drawn import box
from tests.routing.report.test_races import RIVAL, A, B, C, D, E, on_rails, rolled
from tests.ui.editor.driver import Filler, Gm

FAIR = CalendarEvent(id="fair", name="Fair", at=100.1)
COUP = CalendarEvent(id="coup", name="Coup", at=5000, secret=True)
STORM = box("Storm", 1, 1, 2, 2, begins=48.0)


@pytest.fixture
def table(open_window, qtbot):
    def open_(campaign):
        features = "history", "editor", "calendar", "players"
        gm = Gm(lambda *_, **__: open_window(campaign, features=features), qtbot, (), {})
        assert gm.window.panels["calendar"].isHidden()
        return gm, gm.window.show_panel("calendar")

    return open_


def places(view):
    return {ship.id: place.name for ship, place in view.scene.ships}


def test_moving_the_calendar_says_what_fell_due(table):
    gm, panel = table(on_rails(FAIR, STORM))
    gm.click_on(panel.day)
    gm.click_on(panel.to_event)
    assert gm.on_disk.settings.now == pytest.approx(FAIR.at)
    assert "It is now 5 Jan 3200 04:06. Fell due: Fair; Storm begins." in gm.notices
    assert not panel.to_event.isEnabled()
    panel.target.line.setFocus()
    gm.type("30")
    gm.keys("Return")
    assert "could be a number of days" in gm.notices[-1]
    gm.type(" mar")
    gm.keys("Return")
    assert (panel.today.text(), panel.target.line.text()) == ("Today is 30 Mar 3200 00:00", "")
    gm.session.undo()
    assert gm.map.settings.now == pytest.approx(FAIR.at)


def test_the_preview_edits_nothing_and_stays_off_the_player_window(table, qtbot):
    campaign = rolled(on_rails(STORM, replace(RIVAL, secret=False)), C)
    gm, panel = table(campaign)
    gm.window.commands["player_window"].trigger()
    (players,) = (
        w.map for w in QApplication.topLevelWidgets() if isinstance(w, PlayerWindow) and w.isVisible()
    )
    gm.session.set_plan(Planner(campaign).plan(Trip(stops=(Stop(place=A), Stop(place=B)))))
    today = gm.preview()
    QTest.keyClick(panel.slider.bar, Qt.Key.Key_End)
    assert places(gm.canvas) == {"crew": "B", "rival": "C"} and gm.preview() != today
    assert places(players) == {"crew": "A", "rival": "E"} and not players.scene.campaign.hazards
    assert not gm.steps and gm.session.shown.settings.now == 0
    gm.window.panels["calendar"].hide()
    assert places(gm.canvas) == {"crew": "A", "rival": "E"}


def test_the_past_can_be_looked_at_and_a_preview_made_today(table):
    campaign = rolled(on_rails(), C)
    gm, panel = table(campaign)
    arrives = round(timeline.logged_until(campaign, RIVAL))
    panel.slider.bar.setValue(arrives)
    gm.click_on(panel.slider.keep)
    assert (gm.map.settings.now, panel.slider.hour) == (arrives, None)
    panel.slider.bar.setValue(-arrives // 2)
    assert places(gm.canvas)["rival"] == D.name
    QTest.keyClick(panel.slider.bar, Qt.Key.Key_Home)
    assert (places(gm.canvas)["rival"], list(gm.canvas.scene.trail)) == (E.name, [])


def test_players_see_no_secret_and_no_future_but_public_events(table):
    gm, panel = table(rolled(on_rails(FAIR, COUP, STORM, replace(RIVAL, secret=False)), C))
    panel.events.list.setCurrentRow(1)
    panel.slider.bar.setValue(4000)
    gm.session.see_as_players(True)
    assert panel.slider.hour is None and panel.slider.bar.maximum() == 30 * 24
    QTest.keyClick(panel.slider.bar, Qt.Key.Key_End)
    assert places(gm.canvas) == {"crew": "A", "rival": "E"} and not gm.canvas.scene.campaign.hazards
    assert panel.events.list.count() == 1 and "Fair" in panel.events.list.item(0).text()
    assert not panel.tabs.isTabVisible(1) and not panel.events.form.widget("name").isVisible()
    assert "Add an event here…" not in gm.menu(B)


def test_an_event_is_added_from_the_map_edited_and_deleted(table):
    gm, panel = table(on_rails())
    gm.menu(B)["Add an event here…"].trigger()
    gm.type("Blockade")
    form = Filler(gm, panel.events.form)
    form.type("When", "3 feb 12:00")
    event = gm.only("events")
    assert (event.name, event.at, event.place, event.secret) == ("Blockade", 33.5 * 24, B, True)
    form.type("Where", "c")
    form.tick("Secret: hidden from players")
    assert gm.on_disk.events[event.id] == replace(event, place=C, secret=False)
    assert panel.events.list.item(0).text() == "3 Feb 3200 12:00 · Blockade · C"
    gm.click_on(panel.events.delete_button)
    assert not gm.map.events and not panel.events.list.count()
    gm.session.undo()
    assert panel.events.list.count() == 1


def test_a_race_needs_no_typing(table, qtbot):
    gm, panel = table(rolled(on_rails(), B))
    panel.tabs.setCurrentIndex(1)
    qtbot.waitUntil(lambda: panel.race.headline.text() == "100% that Kestrel reaches B before Vulture.")
    assert "intercept Vulture at C" in panel.race.detail.text()
    Filler(gm, panel.race.form).type("To", "Nowhere")
    qtbot.waitUntil(lambda: "No star is called" in panel.race.detail.text())
    gm.session.see_as_players(True)
    assert not any("Vulture" in text.text() for text in panel.findChildren(QLabel))


def test_a_hazard_leaves_the_picture_and_comes_back(table, qtbot):
    gm, panel = table(rolled(on_rails(box("Squall", 1, -3, 3, -1, ends=30.0)), C))

    def chart():
        qtbot.waitUntil(lambda: bool(gm.canvas.grab()) and gm.canvas.settled)
        squall = gm.canvas.to_pixel(2, -2).toPoint()
        return gm.canvas.grab().toImage().pixel(squall.x(), squall.y() + 20)

    today = chart()
    panel.slider.bar.setValue(40)
    assert chart() != today
    panel.slider.back_to_today()
    assert chart() == today
