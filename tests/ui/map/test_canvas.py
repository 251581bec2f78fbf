import random

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QToolTip

from starnav.document import Document
from starnav.model import Campaign, Lane, Plan, Star, Stop, Trip, hexes
from starnav.model.places import place_of
from starnav.render import PRINT
from starnav.rules import built_in, with_book
from starnav.ui.map import view as map_view
from starnav.ui.map.tool import Tool
from tests.render.charts import busy_map, pixels, ring, route_through
from tests.ui.map.looking import alike, picture

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier


class Recorder(Tool):
    key, name, claims = "recorder", "Recorder", False

    def activate(self):
        self.heard = []

    def press(self, pointer):
        self.heard.append(("press", hexes.hex_at(pointer.x, pointer.y)))
        return self.claims

    def release(self, pointer):
        self.heard.append(("release", hexes.hex_at(pointer.x, pointer.y)))

    def cancel(self):
        self.heard.append("cancel")


@pytest.fixture
def window(open_window):
    window = open_window(busy_map(), features=["view", "players"])
    window.canvas.set_tool(Recorder())
    window.canvas.setFocus()
    return window


def spot(canvas, column, row):
    return canvas.to_pixel(*hexes.centre(column, row)).toPoint()


def drag(qtbot, canvas, button, start, end):
    qtbot.mousePress(canvas, button, pos=start)
    qtbot.mouseMove(canvas, end)
    qtbot.mouseRelease(canvas, button, pos=end)


def scroll(canvas, at, by, phase=Qt.ScrollPhase.NoScrollPhase, modifiers=Modifier.NoModifier):
    QApplication.sendEvent(canvas, QWheelEvent(at, at, by, by, Button.NoButton, modifiers, phase, False))


def test_it_opens_on_the_whole_map(window):
    canvas = window.canvas
    assert all(
        canvas.view.rect.contains(canvas.to_pixel(s.x, s.y)) for s in window.session.campaign.stars.values()
    )
    canvas.zoom(3)
    window.session.open(Document(Campaign.of([Star(id="far", x=500, y=500)])))
    assert canvas.to_pixel(500, 500) == canvas.view.rect.center()


@pytest.mark.parametrize("button", [Button.LeftButton, Button.MiddleButton, Button.RightButton])
def test_a_drag_pans_and_is_no_click(window, qtbot, button):
    canvas, start = window.canvas, spot(window.canvas, 3, 3)
    with qtbot.assertNotEmitted(canvas.context_requested):
        drag(qtbot, canvas, button, start, start + QPoint(90, 40))
    assert spot(canvas, 3, 3) == start + QPoint(90, 40)
    assert canvas.tool.heard == [("press", (3, 3))] * (button == Button.LeftButton)


def test_a_tool_can_claim_a_drag_unless_space_is_held(window, qtbot):
    canvas, view = window.canvas, window.canvas.view
    canvas.tool.claims = True
    drag(qtbot, canvas, Button.LeftButton, spot(canvas, 3, 3), spot(canvas, 6, 4))
    assert canvas.view == view
    qtbot.keyPress(canvas, Key.Key_Space)
    drag(qtbot, canvas, Button.LeftButton, spot(canvas, 3, 3), spot(canvas, 6, 4))
    assert canvas.view != view
    assert canvas.tool.heard == [("press", (3, 3)), ("release", (6, 4))]


def test_a_right_click_asks_for_a_menu(window, qtbot):
    window.canvas.context_requested.disconnect()
    with qtbot.waitSignal(window.canvas.context_requested) as asked:
        qtbot.mouseClick(window.canvas, Button.RightButton, pos=spot(window.canvas, 5, 7))
    assert hexes.hex_at(*asked.args[0][:2]) == (5, 7)
    assert window.findChild(QLabel, "position").text() == "Hex 0507"


def test_wheel_and_pinch_zoom_about_the_pointer_and_two_fingers_pan(window):
    canvas, at = window.canvas, QPointF(300, 200)
    under, scale = canvas.to_map(at), canvas.view.scale
    scroll(canvas, at, QPoint(0, 120))
    pinch = Qt.NativeGestureType.ZoomNativeGesture
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(canvas, QNativeGestureEvent(pinch, device, 2, at, at, at, 0.2, QPointF()))
    assert canvas.view.scale == pytest.approx(scale * 1.25 * 1.2)
    assert canvas.to_map(at) == pytest.approx(under)
    scroll(canvas, at, QPoint(7, -30), Qt.ScrollPhase.ScrollUpdate)
    assert canvas.to_map(at + QPointF(7, -30)) == pytest.approx(under)
    for turn, limit in ((720, map_view.CLOSEST), (-720, 2)):
        for _ in range(20):
            scroll(canvas, at, QPoint(0, turn))
        assert canvas.view.scale == limit


def test_the_keyboard_pans_zooms_points_clicks_and_drags(window, qtbot):
    canvas, view = window.canvas, window.canvas.view
    qtbot.keyClick(canvas, Key.Key_Right)
    qtbot.keyClick(canvas, Key.Key_Plus)
    assert canvas.view.x > view.x
    assert canvas.view.scale > view.scale
    qtbot.keyClick(canvas, Key.Key_Left, Modifier.ControlModifier | Modifier.ShiftModifier)
    star = canvas.star_at(canvas.pointer)
    column, row = hexes.hex_at(star.x, star.y)
    qtbot.keyClick(canvas, Key.Key_Space)
    qtbot.keyClick(canvas, Key.Key_Period)
    qtbot.keyClick(canvas, Key.Key_Down, Modifier.ControlModifier)
    qtbot.keyClick(canvas, Key.Key_Period)
    qtbot.keyClick(canvas, Key.Key_Escape)
    here = column, row
    assert canvas.tool.heard == [
        ("press", here),
        ("release", here),
        ("press", here),
        ("release", (column, row + 1)),
        "cancel",
    ]


def test_picking_follows_what_is_drawn(window):
    canvas, campaign = window.canvas, window.session.campaign

    def at(x, y):
        return [feature.id for feature in canvas.features_at(canvas.pointer._replace(x=x, y=y))]

    twin = campaign.stars["twin"]
    assert {at(twin.x + side * 0.15, twin.y)[0] for side in (-1, 1)} == {"twin", "s9"}
    lane = campaign.lanes[min(campaign.lanes)]
    a, b = campaign.stars[lane.a], campaign.stars[lane.b]
    middle = (a.x + b.x) / 2, (a.y + b.y) / 2
    assert lane.id in at(*middle)
    assert "realm" in at(*hexes.centre(5, 6))
    assert set(canvas.features_in((-9, -99, 99, 9))) == {r.id for r in campaign.records()} - {
        "ship",
        "sector",
        campaign.settings.id,
    }
    window.commands["layer_lanes"].trigger()
    assert lane.id not in at(*middle) + canvas.features_in((-9, -99, 99, 9))


def test_a_tooltip_is_plain_text_and_keeps_the_gms_notes_from_players(window):
    star = replace(window.session.campaign.stars["s40"], name="<b>Tom</b>", gm_notes="a trap")
    window.session.edit("Name", [star])

    def tooltip():
        at = window.canvas.to_pixel(star.x, star.y).toPoint()
        QApplication.sendEvent(window.canvas, QHelpEvent(QEvent.Type.ToolTip, at, at))
        return QToolTip.text()

    assert "&lt;b&gt;Tom" in tooltip()
    assert "a trap" in tooltip()
    window.commands["as_players"].trigger()
    assert "Tom" in tooltip()
    assert "a trap" not in tooltip()
    QToolTip.hideText()


def random_step(session, rng):
    campaign = session.campaign
    star, other = (campaign.stars[key] for key in rng.sample(sorted(campaign.stars), 2))
    x, y = hexes.centre(rng.randint(1, 16), rng.randint(1, 20))
    hazard = campaign.hazards[rng.choice(sorted(campaign.hazards))]
    route = route_through(campaign, rng.sample(sorted(campaign.stars), 3))
    rng.choice(
        [
            lambda: session.edit("Move", [replace(star, x=x, y=y)]),
            lambda: session.edit(
                "Name", [replace(star, name="Renamed at some length", secret=not star.secret)]
            ),
            lambda: session.edit("Delete", delete=[star.id]),
            lambda: session.edit("Lane", [Lane(id=f"{x}{y}", a=star.id, b=other.id)]),
            lambda: session.edit("Hazard", [replace(hazard, polygons=ring(x, y, 1.2), penalty=-7)]),
            lambda: session.edit("Ship", [replace(campaign.ship, place=place_of(campaign, star))]),
            lambda: session.set_plan(Plan(ship=campaign.ship, route=route)),
            lambda: session.select([star.id, hazard.id]),
            session.undo,
        ]
    )()


@pytest.mark.parametrize(("seed", "scale"), [(1, 14), (2, 30), (3, 60)])
def test_redrawing_only_the_damage_gives_the_same_picture(window, seed, scale):
    canvas, rng = window.canvas, random.Random(seed)
    canvas.centre_on(6, -9, scale)
    for _ in range(12):
        picture(canvas)
        random_step(window.session, rng)
        patched, level = picture(canvas), canvas._tiles.level
        level.images.clear()
        level.stale.clear()
        assert alike(picture(canvas), patched)
        for key, item in level.lettering.placed.items():
            if item.tag and isinstance(key, str) and key.startswith("s"):
                star = window.session.campaign.stars[key]
                assert star.name.startswith(item.tag.text.rstrip("…"))
                assert (item.x, item.y) == pytest.approx((star.x * scale, -star.y * scale), abs=25)


def test_nothing_flickers_in_a_pan(window):
    canvas = window.canvas
    canvas.centre_on(0, -9, 70)
    before = pixels(picture(canvas))
    canvas.pan(QPointF(-333, 0))
    assert np.array_equal(pixels(picture(canvas))[:-50, :-333], before[:-50, 333:])


def test_a_large_map_is_indexed_in_the_background(window, monkeypatch):
    before = picture(window.canvas)
    monkeypatch.setattr(map_view, "_BACKLOG", 10)
    window.canvas.zoom(4)
    window.session.open(Document(busy_map()))
    assert not window.canvas.settled
    assert picture(window.canvas) == before


def test_shading_comes_and_goes(window):
    plain = picture(window.canvas)
    window.canvas.set_shading(np.array([[1.0, -1], [5, -5], [7, -7]]), np.array([0, 48, np.inf]), "Time")
    assert window.canvas.scene.shading.ends == ("0 h", "2 d")
    assert not alike(picture(window.canvas), plain)
    window.canvas.clear_shading()
    assert alike(picture(window.canvas), plain)


def test_seeing_as_players_shows_no_secret_and_no_true_plan(window, open_window):
    session = window.session
    session.edit("Add", [Star(id="den", x=60, y=0, secret=True)])
    window.canvas.fit()
    route = route_through(session.campaign, ["s20", "s38"])
    session.set_plan(Plan(ship=session.campaign.ship, route=route, true_map=True))
    picture(window.canvas)
    window.commands["as_players"].trigger()
    other = open_window(session.known, features=["view", "players"])
    assert other.session.as_players
    assert picture(window.canvas) == picture(other.canvas)


def test_the_layers_panel_switches_the_map_and_is_remembered(window, open_window, qtbot):
    boxes = {box.text(): box for box in window.show_panel("layers").findChildren(QCheckBox)}
    for name in ("Lanes", "Print style"):
        qtbot.mouseClick(boxes[name], Button.LeftButton, pos=QPoint(6, boxes[name].height() // 2))
    again = open_window(Campaign(), features=["view", "players"])
    for canvas in (window.canvas, again.canvas):
        assert (canvas.layers.lanes, canvas.chart_style) == (False, PRINT)
    assert not boxes["Void Space"].isHidden()
    assert not again.commands["layer_way_1"].isVisible()


def test_the_legend_hides_no_star(window):
    canvas = window.canvas
    canvas.setFixedWidth(600)
    plain = picture(canvas)
    window.commands["legend"].trigger()
    assert picture(canvas) != plain
    leftmost = min(canvas.to_pixel(star.x, star.y).x() for star in window.session.campaign.stars.values())
    assert leftmost > 8 + canvas._legend_card().width()


def test_the_route_does_not_blink_while_it_is_replanned(window, qtbot):
    session, route = window.session, route_through(window.session.campaign, ["s20", "s38"])
    session.set_trip(Trip(stops=tuple(Stop(place=place) for place in route.places)))
    session.set_plan(Plan(ship=session.campaign.ship, route=route))
    session.set_plan(None)
    assert window.canvas.scene.route == route
    qtbot.waitUntil(lambda: window.canvas.scene.route is None)


def test_zoom_commands(window):
    canvas, session = window.canvas, window.session
    window.commands["zoom_ship"].trigger()
    assert canvas.view[:2] == (session.campaign.ship.place.x, session.campaign.ship.place.y)
    session.select(["label"])
    window.commands["zoom_selection"].trigger()
    assert canvas.view[:2] == pytest.approx((9, -16))
    window.commands["zoom_fit"].trigger()
    assert canvas.fitted


def test_a_gms_own_way_gets_a_layer_under_its_name(open_window):
    text = built_in("plain").text + '\n[ways.warp]\nname = "Warp & weft"\nhours = 1\n'
    window = open_window(busy_map(), features=["view"])
    switch = window.commands["layer_way_1"]
    assert (switch.isVisible(), switch.text()) == (True, "Void Space")
    window.session.apply(with_book(window.session.campaign, text))
    assert (switch.isVisible(), switch.iconText()) == (True, "Warp & weft")
    assert not window.commands["layer_way_2"].isVisible()
    switch.trigger()
    assert window.canvas.layers.ways_off == {1}
