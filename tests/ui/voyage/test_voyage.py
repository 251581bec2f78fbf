import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QToolButton

from starnav.model import Lane, Plan, Route, Ship, Star, Stop, Trip
from starnav.ui.map.tool import Tool
from starnav.voyage import log
from tests.ui.widgets.driver import pick, titled, type_in
from tests.voyage.maps import ON_TIME, SETBACK, flown, legs_of, line_map, region

LEFT = Qt.MouseButton.LeftButton


class Table:
    """The window with a route on screen, driven as the GM would."""

    def __init__(self, window, qtbot):
        self.window, self.session, self.qtbot = window, window.session, qtbot
        legs = tuple(legs_of(self.session.campaign))
        trip = Trip(stops=(Stop(place=legs[0].start), Stop(place=legs[-1].end)))
        self.session.set_plan(Plan(trip=trip, ship=Ship(), route=Route(start=legs[0].start, legs=legs)))
        self.panel = window.show_panel("voyage")
        self.prompts = self.panel.prompts
        qtbot.waitUntil(self.panel.isVisible)

    @property
    def text(self):
        shown = [
            w.text() for kind in (QLabel, QPushButton) for w in self.panel.findChildren(kind) if w.isVisible()
        ]
        return "\n".join([*shown, self.panel.story.toPlainText()]).replace("\xa0", " ")

    def click(self, text):
        (found,) = [b for b in self.panel.findChildren(QPushButton) if b.isVisible() and text in b.text()]
        self.qtbot.mouseClick(found, LEFT)

    def type(self, *totals):
        for total in totals:
            assert self.window.focusWidget() is self.prompts.die
            self.qtbot.keyClicks(self.prompts.die, f"{total}\r")

    def follow(self, text):
        number = [offer for offer, _ in self.panel.story.offers].index(text)
        self.panel.story.anchorClicked.emit(QUrl(f"offer:{number}"))


@pytest.fixture
def table(open_window, qtbot):
    return lambda source: Table(open_window(source, features=("voyage", "history")), qtbot)


def test_roll_is_one_click_and_one_undo(table):
    start = line_map(Lane(id="1", a="a", b="b"), Lane(id="2", a="b", b="c"), gm_d20=False)
    t = table(start)
    t.session.fly_requested.emit(t.session.plan, None)
    assert "Arrived at Cinder, 13 Jan 3200" in t.text and "Brume → Cinder" in t.text
    t.session.undo()
    assert t.session.campaign == start and "Arrived" not in t.text
    t.session.fly_requested.emit(t.session.plan, [1])
    assert [entry.start.name for entry in log.entries(t.session.campaign)] == ["Brume"]
    t.window.commands["throw_by_throw"].trigger()
    t.session.fly_requested.emit(t.session.plan, None)
    assert "No dice on this leg" in t.text


def test_typed_dice_into_a_meltdown_then_quit_and_finish(table):
    t = table(line_map(region(0.5, 1.5, secret=True), Ship(pilot_name="<b>Ada</b>")))
    t.click("Throw by throw")
    assert "<b>Ada</b> rolls d20" in t.text and "Needs 18" in t.text and "The Maw (secret) −5" in t.text
    t.type(21)
    assert "gives 1 to 20" in t.text
    t.type(1)
    next(action for action in t.prompts.results.actions() if "aliens" in action.text()).trigger()
    t.click("Emergency drop")
    before, path = t.text, t.session.document.path
    t.window.close()
    t = table(path)
    assert t.text == before and "Plain save" in t.text
    t.panel.setFocus()
    t.type(3, 12, 7)
    t.click("Carry on")
    t.type(13)
    assert "Arrived at Cinder" in t.text and t.session.campaign.ship.engine_damage == 7
    t.follow("Reveal The Maw")
    t.follow("Chart as a lane")
    assert len(t.session.known.hazards) == len(t.session.known.lanes) == 1


def test_moving_an_interruption_and_replanning(table, qtbot):
    t = table(line_map())
    t.panel.setFocus()
    qtbot.keyClick(t.panel, Qt.Key.Key_F5)
    t.type(20)
    qtbot.keyClick(t.prompts.die, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    t.type(*SETBACK)
    qtbot.keyClick(t.prompts.spot, Qt.Key.Key_PageDown)
    assert t.session.campaign.ship.place.x == pytest.approx(0.8) and "40% of the way" in t.text
    assert "Limp on by foldspace (3 y 219 d)" in t.text
    t.click("Replan from here")
    assert [stop.place.x for stop in t.session.trip.stops] == pytest.approx([0.8, 4])
    assert len(t.session.campaign.log) == 1


def test_going_back_to_an_interruption_after_a_quick_roll(table):
    t = table(flown(line_map(), [*SETBACK, 13]).campaign)
    t.follow("Go back to the interruption")
    t.click("Limp on")
    assert t.session.campaign.ship.drive_dead and "The way is barred" in t.text


def test_a_diversion_is_placed_on_the_map_and_in_the_past(table, qtbot):
    t = table(flown(line_map(), [1, 9, 1]).campaign)
    form, canvas = t.prompts.diversion.form, t.window.canvas
    qtbot.keyClicks(form.widget("where"), "Nowhere")
    t.click("Come out")
    assert "No star is called" in t.window.toast.text.text()
    canvas.set_tool(tool := Tool())
    qtbot.mouseClick(titled(form, "Pick").findChild(QToolButton), LEFT)
    qtbot.mouseClick(canvas, LEFT, pos=canvas.to_pixel(3, 0.5).toPoint())
    assert canvas.tool is tool
    type_in(form.widget("amount"), "200")
    pick(form.widget("unit"), "years")
    pick(form.widget("direction"), "earlier")
    t.click("Come out")
    assert t.session.campaign.ship.place.x == pytest.approx(3, abs=0.05) and "really 4 Jan 3000" in t.text
    t.click("Tell them")
    assert t.panel.date.text() == "4 Jan 3000 00:00"


def test_a_secret_wall_is_revealed_so_that_the_crew_can_plan_round_it(table):
    wall, mist = region(0.5, 1.5, secret=True, impassable=True), region(0.5, 1.5, id="mist", secret=True)
    t = table(line_map(wall, mist))
    t.click("Roll it all")
    t.click("Reveal what bars it")
    assert list(t.session.known.hazards) == ["maw"] and not t.window.commands["roll_end"].isEnabled()


def test_the_latest_throw_stays_in_view(table, qtbot):
    t = table(flown(line_map(), ON_TIME, "leg").campaign)
    t.panel.setFocus()
    bar = t.panel.story.verticalScrollBar()
    for total in (1, 12, 5, 6, 1, 5, 1, 5, 1, 5, 99, 99, 99):
        t.type(total)
        qtbot.wait(1)
        assert bar.value() == bar.maximum()
    assert bar.maximum()


def test_the_entry_that_a_voyage_waits_on_cannot_be_deleted(open_window):
    window = open_window(flown(line_map(), SETBACK, "leg").campaign, features=("voyage",))
    panel = window.show_panel("log")
    assert not panel.delete.isEnabled()
    window.commands["stop_voyage"].trigger()
    assert panel.delete.isEnabled()


def test_a_repair_is_not_carried_over_to_another_ship(table):
    t = table(line_map(Ship(hull=40), Ship(id="other", hull=10)))
    t.window.commands["repair"].trigger()
    dialog = t.window.findChild(QDialog)
    t.session.edit("Choose", [replace(t.session.campaign.settings, active_ship="other")])
    assert not dialog.isVisible()


def test_seeing_as_players_shows_no_secret_at_any_throw(table):
    den = Star(id="b", name="Pirate Den", x=2, y=0, secret=True)
    t = table(line_map(region(0.5, 1.5, secret=True), den))
    t.click("Throw by throw")
    t.session.see_as_players(True)
    for total in (1, 12, 7, 1, 10):
        t.type(total)
        assert not any(word in t.text for word in ("Pirate", "Maw", "18", "slip", "really", "outside", "d12"))
    assert "dumps the ship" in t.text and "something to decide" in t.text


def test_the_logbook_dialogs(table, qtbot):
    t = table(line_map(Ship(hull=40, engine_damage=5)))
    for key in ("repair", "hop", "log_event"):
        t.window.commands[key].trigger()
        (dialog,) = [d for d in t.window.findChildren(QDialog) if d.isVisible()]
        if key == "hop":
            type_in(dialog.form.widget("hours"), "3")
        else:
            type_in(dialog.form.widget("amount"), "1")
        qtbot.keyClick(dialog, Qt.Key.Key_Return)
    ship = t.session.campaign.ship
    assert (ship.hull, ship.engine_damage, ship.crew_hours, len(t.session.campaign.log)) == (60, 0, 51, 3)


@pytest.fixture
def log_panel(open_window):
    campaign = flown(line_map(region(0.5, 1.5, secret=True, name="<i>Maw</i>")), [18, 1, 7]).campaign
    window = open_window(campaign, features=("voyage",))
    return window.session, window.show_panel("log")


def rows(panel):
    return [entry.goal.star for entry in panel.list.model().entries]


def test_the_log_is_searched_and_the_crew_cannot_search_out_a_secret(log_panel, qtbot):
    session, panel = log_panel
    assert rows(panel) == ["c", "b"]
    qtbot.keyClicks(panel.search, "MAW aster")
    qtbot.waitUntil(lambda: rows(panel) == ["b"])
    assert "through <i>Maw</i>" in panel.detail.toPlainText()
    session.see_as_players(True)
    assert "Maw" not in panel.detail.toPlainText()
    qtbot.waitUntil(lambda: panel.count.text() == "0 of 2 entries")
    panel.search.setText("time slip")
    qtbot.waitUntil(lambda: rows(panel) == ["c"])
    assert not panel.form.widget("gm_notes").isVisible()


def test_notes_are_stored_as_they_are_typed(log_panel, qtbot):
    session, panel = log_panel
    for notes, text in ((panel.form.widget("gm_notes"), "Followed"), (panel.form.widget("notes"), "Quiet")):
        oldest = panel.list.visualRect(panel.list.model().index(1))
        qtbot.mouseClick(panel.list.viewport(), LEFT, pos=oldest.center())
        qtbot.keyClicks(notes, text)
        session.see_as_players(True)
    first = log.entries(session.campaign)[0]
    assert (first.notes, first.gm_notes, len(session.document.history)) == ("Quiet", "Followed", 2)
    session.undo()
    assert panel.form.widget("notes").toPlainText() == ""
    session.edit("Hide", [replace(first, secret=True)])
    assert rows(panel) == ["c"]
