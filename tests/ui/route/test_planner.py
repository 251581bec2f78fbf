import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QToolTip

from starnav.model import Campaign
from starnav.routing import Planner
from starnav.routing.report import saved
from starnav.ui.route.drives_dialog import DrivesDialog
from starnav.ui.route.saved_dialog import SavedRoutesDialog
from starnav.voyage.flight import Flight
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import ALL_SPACES, box, star, trip_of
from tests.ui.route.driver import LANES, LEFT, NONE, QUICK, Planning

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def planning(open_window, qtbot):
    return lambda campaign: Planning(open_window(campaign, features=("route",)), qtbot)


@pytest.fixture
def gm(planning):
    """With the fastest way from Aster to Brume on screen."""
    gm = planning(crossing())
    gm.click("Brume")
    gm.press("Fastest")
    return gm


def change(gm, key, **fields):
    assert gm.session.edit("Edit", [replace(gm.session.campaign.get(key), **fields)])


def test_one_click_plans_from_the_ship_and_edits_nothing(gm):
    assert (gm.stops, gm.session.document.history) == (QUICK, [])
    row = gm.panel.legs.topLevelItem(1)
    assert [row.text(n) for n in range(6)] == ["2  Brume", "3 pc", "9 d", "−5", "18+", "75%"]
    gm.press("Safest")
    assert gm.stops == LANES
    assert "avoids Maw; 4 legs on lanes" in gm.text
    assert [card.isChecked() for card in gm.panel.cards.cards.values()] == [False, False, True, False, False]


def test_the_main_job_fits_the_dock(gm):
    least = gm.panel.minimumSizeHint()
    assert least.width() <= 370 and least.height() <= 560
    assert gm.panel.legs.viewport().height() > 150


def test_a_leg_explains_its_number(gm):
    view = gm.panel.legs.viewport()
    at = gm.panel.legs.visualItemRect(gm.panel.legs.topLevelItem(1)).center()
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, at, view.mapToGlobal(at)))
    assert "Roll 18 or more on d20: save 15, Trained pilot +2, Hazards −5" in QToolTip.text()
    QToolTip.hideText()


def test_with_no_ship_the_first_click_is_the_start(planning):
    gm = planning(Campaign.of(r for r in crossing().records() if r.id != "ship"))
    assert "Where from?" in gm.text
    gm.click("Pike")
    gm.click("Aster")
    gm.click("Mid", SHIFT)
    assert gm.stops == ["Mid", "Aster"]
    gm.type(gm.panel.ship.widget("range"), "3.5")
    assert [ship.range for ship in gm.session.campaign.ships.values()] == [3.5]


def test_search(gm, qtbot):
    gm.type(gm.panel.end, "pik")
    assert gm.asked == ["Aster", "Pike"]
    gm.type(gm.panel.end, "Zzz")
    assert (gm.asked, gm.window.toast.text.text()) == (["Aster", "Pike"], "No star is called “Zzz”.")
    field = gm.panel.start
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "o")
    popup = field.completions.popup()
    qtbot.waitUntil(popup.isVisible)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        qtbot.keyClick(popup, key)
    assert (gm.asked, field.text(), gm.panel.end.text()) == (["Nock", "Pike"], "Nock", "Pike")


def test_of_two_namesakes_the_search_picks_neither(planning):
    gm = planning(crossing(replace(star("Pike", 1, 1), id="twin")))
    gm.type(gm.panel.end, "PIKE")
    assert gm.asked == ["Aster"]
    (menu,) = [menu for menu in gm.panel.findChildren(QMenu) if menu.isVisible()]
    assert [action.text() for action in menu.actions()] == [
        "Which “PIKE”?",
        "Pike · 1, 1",
        "Pike · 6.5, 3 · Combine",
    ]
    assert gm.panel.end.text() == ""
    menu.close()
    menu.actions()[1].trigger()
    assert gm.plan.route.places[-1].star == "twin"


def test_a_run_of_steps_is_one_edit_and_a_bad_save_is_refused(gm, qtbot):
    save = gm.panel.ship.widget("save")
    before = len(gm.session.document.history)
    for _ in range(3):
        qtbot.keyClick(save, Qt.Key.Key_Up)
    assert (gm.session.campaign.ship.save, len(gm.session.document.history)) == (18, before + 1)
    with qtbot.waitSignal(gm.session.noticed) as noticed:
        gm.type(save, "31")
    assert "from 1 to 30" in noticed.args[0].text and save.text() == "Save 18"
    gm.session.see_as_players(True)
    assert save.isVisible()


def test_the_ships_row_makes_undoable_edits(gm, qtbot):
    qtbot.keyClick(gm.panel.drive, Qt.Key.Key_Down)
    gm.press("Refit")
    gm.type(gm.panel.ship.widget("save"), "12")
    gm.press("Trained")
    gm.type(gm.panel.ship.widget("range"), "")
    ship = gm.plan.ship
    assert (ship.drive, ship.save, ship.pilot, ship.range) == (2, 12, False, None)
    assert ship == gm.session.campaign.ship
    assert gm.stops == ["Aster", "Brume"]
    while gm.session.undo():
        pass
    assert (gm.stops, gm.panel.ship.widget("range").text()) == (QUICK, "Range 3.5 pc")


def test_roll_sends_the_selected_legs_of_the_plan_on_screen(gm):
    sent = []
    gm.session.fly_requested.connect(lambda plan, legs: sent.append((plan, legs)))
    gm.press("Safest")
    gm.press("Roll")
    gm.select_leg(1)
    gm.select_leg(2, SHIFT)
    gm.press("Roll 2–3")
    assert sent == [(gm.plan, None), (gm.plan, [1, 2])]
    gm.press("Fastest")
    assert gm.state.legs == []


def test_a_stale_plan_is_gone_at_once_and_is_not_flown(gm, qtbot):
    gm.session.edit("Wall", [box("Wall", 1, -1, 2, 1, impassable=True)])
    assert gm.session.plan is None
    with qtbot.assertNotEmitted(gm.session.fly_requested):
        qtbot.mouseClick(gm.panel.roll, LEFT)
    assert "Mid" not in gm.stops[:2]
    gm.session.undo()
    assert gm.stops == QUICK


def test_only_what_bears_on_the_route_replans_it(gm):
    for key, fields in (
        ("mid", {"notes": "Bar", "body": "M"}),
        ("undertow", {"penalty": -9}),
        ("ship", {"hull": 5}),
        ("starnav:settings", {"now": 50.0, "name": "Reach"}),
    ):
        change(gm, key, **fields)
        assert gm.session.plan and not gm.state.navigator.job.busy
    assert gm.plan.ship.hull == 5
    assert gm.state.details.forecast.lost > 0.1
    change(gm, "brume", y=0.2, name="Bruma")
    assert (gm.plan.route.places[-1].y, gm.panel.end.text()) == (0.2, "Bruma")


def test_a_trip_that_avoids_a_fact_follows_edits_to_facts(gm):
    change(gm, "oriel", facts=(("Plague", "active"),))
    gm.session.set_trip(replace(gm.session.trip, avoid=("plague active",)))
    assert gm.stops == QUICK
    change(gm, "mid", facts=(("Plague", "active"),))
    assert "Mid" not in (gm.stops or ())


def test_no_route_says_why_and_offers_the_cure(gm):
    gm.type(gm.panel.ship.widget("range"), "2")
    assert gm.plan is None and not gm.panel.roll.isEnabled()
    assert "needs range 3" in gm.text
    gm.press("Set the range to 3 pc")
    assert gm.stops == QUICK
    gm.menu("Mid", "Avoid Mid")
    assert gm.plan is None
    gm.press("Lift the limits")
    assert gm.stops == QUICK


def test_dragging_a_leg_or_a_stop(gm):
    gm.drag((4.5, 0), "Pike", escape=True)
    assert gm.asked == ["Aster", "Brume"]
    gm.drag((4.5, 0), "Pike")
    assert gm.asked == ["Aster", "Pike", "Brume"]
    gm.drag("Pike", (4.5, 1.5))
    assert gm.asked[1] == "Deep space (4.5, 1.5)"
    assert not any(leg.penalty for leg in gm.plan.route.legs)
    gm.menu((4.5, 1.5), "Remove this waypoint")
    assert gm.stops == QUICK


def test_a_click_on_a_faint_route_chooses_it(gm):
    gm.click((2.2, 3.4))
    assert gm.stops == LANES
    gm.click((2.2, 3.4))
    assert gm.panel.legs.chosen == [1]


def test_stops(gm, qtbot):
    tab = gm.tab("Stops")
    gm.click("Pike", CONTROL)
    gm.type(tab.add, "nock")
    assert gm.asked == ["Aster", "Nock", "Pike", "Brume"]
    tab.stops.model().moveRow(QModelIndex(), 2, QModelIndex(), 1)  # what a drop does
    qtbot.waitUntil(lambda: gm.asked == ["Aster", "Pike", "Nock", "Brume"])
    gm.press("Best order")
    assert gm.stops == LANES
    hours = gm.plan.route.planned_hours
    tab.stops.setCurrentRow(1)
    gm.type(tab.layover, "1.5")
    assert gm.plan.route.planned_hours == pytest.approx(hours + 36)
    gm.press("Visit it later")
    gm.press("Remove this stop")
    gm.press("Round trip")
    assert (gm.asked, gm.stops[-1]) == (["Aster", "Pike", "Brume"], "Aster")


def test_limits(gm):
    tab = gm.tab("Limits")
    assert "Stay unseen" not in gm.text
    for box_ in ("Red zones", "Lanes only"):
        gm.press(box_)
        assert gm.stops == LANES
        gm.press(box_)
    for field, text in ((tab.form.widget("max_mishap"), "40"), (tab.form.widget("stop_tag"), "FU")):
        gm.type(field, text)
        assert gm.stops == LANES
        gm.type(field, "")
        assert gm.stops == QUICK
    gm.type(tab.form.widget("avoid"), "maw")
    assert not any(leg.hazards for leg in gm.plan.route.legs)
    gm.session.edit("Delete", delete=["maw"])
    assert gm.stops == QUICK


def test_the_plot_the_slider_and_the_deadline(gm, qtbot):
    tab = gm.tab("Options")
    qtbot.mouseClick(tab.plot, LEFT, NONE, tab.plot.points[-1].toPoint())
    assert gm.stops == LANES
    qtbot.keyClick(tab.slider, Qt.Key.Key_Home)
    assert gm.stops == QUICK
    gm.type(gm.tab("Forecast").deadline.line, "90 days")
    assert gm.state.details.best.stops == LANES
    assert "★" in gm.panel.cards.cards["safest"].accessibleDescription()
    gm.press("Take the option with the best chance")
    assert (gm.stops, gm.plan.trip.by) == (LANES, 2160)


def test_a_long_trip_is_plotted_by_its_number_of_mishaps(gm):
    gm.type(gm.panel.ship.widget("save"), "25")
    gm.state.change_trip(stops=trip_of(gm.session.campaign, *["Aster", "Brume"] * 3).stops)
    assert gm.tab("Options").plot.caption.startswith("Expected mishaps")


def test_hover_and_shading(gm, qtbot):
    qtbot.mouseMove(gm.canvas, gm.pixel("Oriel"))
    gm.settle()
    assert gm.canvas.tool.preview.stops == LANES[:3]
    qtbot.mouseMove(gm.canvas, gm.pixel((1, 1.5)))
    assert gm.canvas.tool.preview is None
    gm.window.commands["shade_risk"].trigger()
    gm.settle()
    assert gm.canvas.scene.shading.caption == "Mishap chance from Aster"
    gm.window.commands["shade_risk"].trigger()
    assert gm.canvas.scene.shading is None


def test_two_truths(gm):
    gm.press("Safest")
    assert "Secret on the way: Undertow" in gm.text
    gm.click("Haven")
    assert gm.plan is None
    gm.press("Plan on the true map")
    assert gm.plan.true_map and gm.stops == ["Aster", "Haven"]
    gm.click("Brume")
    gm.click("Haven", CONTROL)
    gm.window.commands["plan_on_known_map"].trigger()
    assert not gm.plan.true_map and gm.stops == LANES


@pytest.mark.parametrize("end", ["Haven", "Brume"])
def test_seen_as_players_the_panel_holds_no_secret(gm, end):
    gm.press("Safest")
    gm.press("True map")
    gm.state.avoid("undertow", avoided=True)
    gm.click(end)
    assert "Haven" in gm.text
    gm.session.see_as_players(True)
    assert gm.session.plan is None and not gm.panel.legs.isVisible() and not gm.panel.cards.isVisible()
    for name in ("Legs", "Stops", "Limits"):
        gm.tab(name)
        assert not any(word in gm.text for word in ("Haven", "Undertow", "True"))
    gm.session.see_as_players(False)
    assert "Haven" in gm.stops


def test_a_ship_at_a_secret_star_plans_from_that_point(gm):
    change(gm, "ship", place=trip_of(gm.session.campaign, "Haven").stops[0].place)
    assert gm.stops == ["Deep space (3, -1.7)", "Brume"]


def test_roll_and_export_with_every_feature(open_window, qtbot):
    gm = Planning(open_window(edited(crossing(), "starnav:settings", gm_d20=False)), qtbot)
    gm.click("Brume")
    gm.press("Safest")
    gm.press("Export")
    (dialog,) = [each for each in gm.window.findChildren(QDialog) if each.isVisible()]
    dialog.close()
    gm.press("Roll")
    assert (gm.session.campaign.ship.place.name, gm.asked) == ("Brume", ["Brume"])
    gm.session.undo()
    assert gm.stops == LANES


def test_a_legs_space(planning):
    gm = planning(crossing(spaces=ALL_SPACES))
    gm.click("Mid")
    gm.menu((1.5, 0), "Void Space")
    assert [(leg.space, leg.exposed) for leg in gm.plan.route.legs] == [("void", True)]
    gm.menu((1.5, 0), "Best space")
    gm.press("Fastest")
    gm.tab("Limits")
    gm.press("Stay unseen")
    assert [(leg.space, leg.exposed) for leg in gm.plan.route.legs] == [("charged", False)]


def test_which_drive(gm, qtbot):
    gm.tab("Options")
    gm.press("Which drive?")
    sheet = gm.window.findChild(DrivesDialog)
    qtbot.waitUntil(lambda: sheet.table.topLevelItemCount() == 7)
    sheet.table.setCurrentItem(sheet.table.topLevelItem(5))
    gm.press("Fit this drive", sheet)
    assert gm.plan.ship.drive == 1


def test_a_saved_route_is_marked_when_outdated_and_never_changed(gm, qtbot):
    gm.window.commands["saved_routes"].trigger()
    sheet = gm.window.findChild(SavedRoutesDialog)
    gm.press("Save", sheet)
    (record,) = gm.session.campaign.routes.values()
    gm.session.edit("Shoal", [box("Shoal", 1, -1, 2, 1, penalty=-10)])
    gm.click("Pike")
    qtbot.waitUntil(lambda: not sheet.job.busy)
    assert "Outdated" in sheet.routes.item(0).text()
    gm.press("Show", sheet)
    assert gm.stops == QUICK
    assert "“Aster to Brume” is outdated" in gm.text
    assert gm.session.campaign.routes[record.id] == record


def test_a_campaign_opens_on_its_saved_trip(planning):
    campaign = crossing(secrets=False)
    plan = Planner(campaign).plan(trip_of(campaign, "Nock", "Pike"))
    assert planning(crossing(saved.saving(campaign, plan, "Milk run"))).stops == plan.route.stops


def test_the_trip_follows_the_ship_and_undo_brings_it_back(planning):
    gm = planning(edited(crossing(), "starnav:settings", gm_d20=False))
    gm.click("Brume")
    gm.press("Safest")
    gm.state.change_trip(by=2000.0)

    def fly(count):
        flight = Flight(gm.session.campaign, gm.plan.ship)
        flight.set_out(gm.plan.route.legs[:count], trip=gm.plan.trip)
        flight.roll("end")
        gm.session.apply(flight.change("Fly"))

    fly(2)
    assert gm.stops == LANES[2:]
    assert (gm.session.trip.by, gm.plan.time_left) == (2000, 2000 - gm.session.campaign.settings.now)
    fly(2)
    assert (gm.asked, gm.plan) == (["Brume"], None)
    gm.session.undo()
    gm.session.undo()
    assert (gm.stops, gm.session.trip.by) == (LANES, 2000)


def test_a_campaign_reopens_on_the_voyage_under_way(planning):
    campaign = crossing(secrets=False)
    plan = Planner(campaign).plan(trip_of(campaign, "Aster", "Brume"), "fastest")
    flight = Flight(campaign, campaign.ship)
    flight.set_out(plan.route.legs, trip=plan.trip)
    assert planning(flight.campaign).stops == QUICK


def test_the_selected_leg_and_the_keyboards_place_outlast_new_figures(gm):
    gm.click((2.2, 3.4))
    gm.click((2.2, 3.4))
    gm.state.navigator.set_stat("Change the save", "save", 9)
    assert gm.stops == LANES
    assert (gm.panel.legs.chosen, gm.panel.legs.currentIndex().row()) == ([1], 1)
