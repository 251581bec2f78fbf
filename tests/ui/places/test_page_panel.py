import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from starnav.model import Entry
from starnav.model.entries import entries_of
from starnav.model.places import place_of
from starnav.routing import Planner
from tests.pages.places import LINE, TRIP
from tests.ui.widgets.reading import click_words


@pytest.fixture
def window(open_window):
    return open_window(LINE, features=["voyage", "editor", "places"])


def read(window, key):
    window.session.select([key])
    return window.show_panel("page").page


def fly(window, *, at_once=True):
    session = window.session
    session.set_plan(Planner(session.campaign).plan(TRIP))
    session.fly_requested.emit(session.plan, None) if at_once else window.commands["set_out"].trigger()


def test_one_click_reveals_a_rumour_and_can_be_undone(window):
    page = read(window, "d")
    click_words(page, "Reveal", after="Ghost ship")
    assert "ghost" in window.session.known.entries
    assert "Reveal" not in page.toPlainText().partition("Events")[0].partition("EVENTS")[0]
    window.session.undo()
    assert "ghost" not in window.session.known.entries


def test_revealing_what_is_under_a_secret_offers_that_too(window):
    notices = []
    window.session.noticed.connect(notices.append)
    window.session.edit("", [Entry(id="log", of="ghost", name="Its log", secret=True)])
    click_words(read(window, "d"), "Reveal", after="Its log")
    assert "log" not in window.session.known.entries
    notices[-1].offers["Reveal Ghost ship"]()
    assert "log" in window.session.known.entries


def test_edit_opens_the_inspector_and_the_page_stays_and_follows_the_typing(window):
    page = read(window, "d")
    click_words(page, "edit", after="Ghost ship")
    QTest.keyClicks(QApplication.focusWidget(), "Old ")
    window.commit_typing()
    assert page.feature_id == "d"
    assert "Old Ghost ship" in page.toPlainText()


def test_a_broken_link_is_listed_and_becomes_an_entry(window):
    session = window.session
    session.edit("", [replace(session.campaign.stars["c"], notes="Ask [[Mother Rue]].")])
    page = read(window, "a")
    window.panels["page"].content.front.click()
    assert "Mother Rue in Cinder" in page.toPlainText()
    click_words(page, "Cinder")
    click_words(page, "Make it an entry")
    assert [(e.name, e.secret) for e in entries_of(session.campaign.entries, "c")] == [("Mother Rue", True)]
    assert "nowhere" not in page.toPlainText().lower()


def test_go_to_finds_an_entry_and_as_players_its_page_is_gone(window):
    panel = window.show_panel("page")
    QTest.keyClicks(panel.search, "ghost")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    assert "adrift" in panel.page.toPlainText()
    window.panels["page"].hide()
    window.session.see_as_players(True)
    assert "Ghost" not in panel.page.toHtml()
    text = read(window, "d").toPlainText()
    assert [word for word in ("Ghost", "Ambush", "edit", "bribed") if word in text] == []


def test_arrival_shows_the_page_with_what_is_due_and_the_stops_on_the_way(window):
    fly(window)
    page = window.panels["page"].content.page
    assert window.panels["page"].in_view
    assert window.panels["voyage"].in_view
    assert (window.session.selection, window.session.campaign.ship.place.star) == (set(), "d")
    text = page.toPlainText()
    assert all(words in text for words in ("arrived", "Due here: Ambush", "bribed", "voyage: Brill\n"))
    click_words(page, "Brill")
    assert "called here" in page.toPlainText()
    window.session.undo()
    assert "called here" not in page.toPlainText()


def test_leg_by_leg_only_a_star_with_something_to_say_opens_the_page(window):
    fly(window, at_once=False)
    opened = []
    for _ in range(3):
        window.commands["roll_leg"].trigger()
        QApplication.processEvents()
        opened.append(window.panels["page"].isVisible() and window.panels["page"].content.page.feature_id)
        window.panels["page"].hide()
    assert opened == ["b", False, "d"]


@pytest.mark.parametrize("why", ["as players", "switched off", "a rival"])
def test_no_page_opens(window, why):
    session = window.session
    if why == "as players":
        session.see_as_players(True)
    elif why == "switched off":
        window.commands["page_on_arrival"].trigger()
    else:
        session.edit("", [replace(session.campaign.ship, crew=False)])
    fly(window)
    assert session.campaign.ship.place == place_of(LINE, LINE.stars["d"])
    assert window.panels["page"].isHidden()


def test_on_a_large_map_the_page_asked_for_comes_once_the_names_are_indexed(window, qtbot, monkeypatch):
    monkeypatch.setattr("starnav.ui.places.panel._LARGE", 1)
    fly(window)
    page = window.panels["page"].content.page
    qtbot.waitUntil(lambda: "Due here: Ambush" in page.toPlainText())
    assert not page.can_go_back


@pytest.fixture
def every_voyage_is_long(monkeypatch):
    for name in ("core.session._LARGE_CHANGE", "places.install._LONG_VOYAGE", "voyage.panel._CARDS_AT_ONCE"):
        monkeypatch.setattr(f"starnav.ui.{name}", 0)


def test_after_a_long_voyage_the_story_and_then_the_page_come(window, qtbot, every_voyage_is_long):
    fly(window)
    qtbot.waitUntil(lambda: window.panels["page"].in_view)
    assert "Due here: Ambush" in window.panels["page"].content.page.toPlainText()
    story = window.panels["voyage"].content.story
    assert "Cinder → Dross" in story.toPlainText()
    window.session.edit("Hide", [replace(LINE.stars["c"], secret=True)])
    window.session.see_as_players(True)
    assert "Cinder" not in story.toPlainText()
    qtbot.waitUntil(lambda: "Aster → Brill" in story.toPlainText())
    assert "Cinder" not in story.toPlainText()


def test_a_page_that_was_still_to_come_is_not_opened_for_players(window, qtbot, every_voyage_is_long):
    fly(window)
    window.session.see_as_players(True)
    qtbot.wait(200)
    assert window.panels["page"].isHidden()


def test_many_facts_leave_the_first_entry_in_sight(window):
    facts = tuple((f"Fact {number}", str(number)) for number in range(36))
    window.session.edit("", [replace(LINE.stars["d"], facts=facts)])
    page = read(window, "d")
    QApplication.processEvents()
    first = page.document().find(entries_of(LINE.entries, "d")[0].name)
    assert "35" in page.toPlainText()
    assert page.viewport().rect().contains(page.cursorRect(first))


def test_resetting_the_layout_keeps_the_windows_size(open_window):
    window = open_window(LINE)
    for key in window.panels:
        window.show_panel(key)
    window.commands["reset_layout"].trigger()
    QApplication.processEvents()
    assert window.size().toTuple() == (1280, 720)
    assert [key for key, panel in window.panels.items() if panel.in_view] == ["route"]


def test_a_large_maps_page_shows_no_secret_while_the_players_view_is_indexed(window, qtbot, monkeypatch):
    page = read(window, "d")
    assert "Ghost ship" in page.toPlainText()
    monkeypatch.setattr("starnav.model.links.unindexed", lambda tables: next(answers, 0))
    answers = iter([10**6])
    window.session.see_as_players(True)
    assert not page.toPlainText()
    qtbot.waitUntil(lambda: window.session.known.stars["d"].name in page.toPlainText())
    assert "Ghost ship" not in page.toPlainText()


def test_the_page_scrolls_to_the_entry_that_is_selected(window):
    more = [Entry(id=f"e{n}", of="d", name=f"Dock {n:02}", notes="Busy") for n in range(40)]
    window.session.edit("", more)
    page = read(window, "d")
    QApplication.processEvents()
    window.session.select(["e30"])
    assert page.feature_id == "d"
    assert page.viewport().rect().intersects(page.cursorRect(page.document().find("Dock 30")))


@pytest.mark.parametrize("rules", ["dark-stars", "plain"])
def test_seeing_as_players_stores_what_was_being_typed_and_keeps_the_form(open_window, qtbot, rules):
    window = open_window(LINE)
    session, inspector = window.session, window.show_panel("inspector")
    note = replace(LINE.stars["d"], notes="See [[Ghost ship]]")
    session.edit("", [note, replace(LINE.settings, rules=rules)])
    session.select(["d"])
    QApplication.processEvents()
    box = inspector.form.widget("notes")
    box.setFocus()
    qtbot.keyClick(box, Qt.Key.Key_End)
    qtbot.keyClicks(box, " soon")
    window.commands["as_players"].trigger()
    assert session.campaign.stars["d"].notes == "See [[Ghost ship]] soon"
    assert box.isVisible() and box.toPlainText() == "See (unknown) soon"
