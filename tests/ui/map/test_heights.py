"""The map turned, tilted and sliced, under a GM's mouse."""

import random

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from starnav.document import Document
from starnav.model import Campaign, Hazard, Lane, Ship, Star, Territory
from starnav.model.places import place_of
from starnav.model.sight import FROM_ABOVE, Sight
from starnav.render import regions, seen
from starnav.render.scene import Scene
from starnav.render.viewport import bounds_of
from starnav.ui.exporting.form import ExportForm
from starnav.ui.players.window import PlayerWindow
from starnav.ui.view.heights import HeightControls
from tests.render.charts import busy_map, pixels, ring, route_through
from tests.ui.map.looking import alike, picture

TURNED = Sight(turn=35, tilt=60)
HIGH, LOW = Star(id="high", name="High", x=4, y=-4, z=3), Star(id="low", name="Low", x=4, y=-4, z=-2)
FAR = Star(id="far", name="Far", x=7, y=-6, z=0.5)


@pytest.fixture
def window(open_window):
    return open_window(busy_map(grid="free"), features=["view", "players"])


@pytest.fixture
def gm(editing):
    gm = editing(HIGH, LOW, FAR, Lane(id="lane", a="high", b="far"), grid="free")
    gm.canvas.sight = TURNED
    gm.canvas.fit_round([HIGH, LOW, FAR], 3)
    return gm


def test_the_sheet_and_the_map_convert_both_ways():
    rng = random.Random(1)
    for _ in range(50):
        sight = Sight(rng.uniform(-180, 180), rng.uniform(0, 80), rng.choice([None, (2, 5)]))
        x, y, z = (rng.uniform(-9, 9) for _ in range(3))
        assert sight.to_map(*sight.project(x, y, z), z) == pytest.approx((x, y))
        assert sight.to_map(*sight.project(x, y)) == pytest.approx((x, y))


@pytest.mark.parametrize("campaign", [busy_map(), Campaign()], ids=["hex", "empty"])
def test_the_controls_come_and_go_with_the_heights(window, campaign):
    (controls,) = window.findChildren(HeightControls)
    controls.tilted.click()
    controls.sliced.click()
    assert window.canvas.sight.tilt > 0
    assert window.canvas.sight.heights == (controls.low.read(), controls.high.read())
    window.session.open(Document(campaign))
    assert window.canvas.sight == FROM_ABOVE
    assert not controls.isVisible()
    assert not window.commands["view_3d"].isVisible()
    assert not window.commands["layer_worlds"].isVisible()


def test_a_drag_with_shift_turns_the_map_round_the_selected_star(window, qtbot):
    canvas, star = window.canvas, window.session.shown.stars["s60"]
    window.session.select([star.id])
    canvas.centre_on(star.x + 1, star.y, 60)
    before, held = canvas.pixel_of(star), Qt.KeyboardModifier.ShiftModifier
    qtbot.mousePress(canvas, Qt.MouseButton.RightButton, held, QPoint(200, 300))
    qtbot.mouseMove(canvas, QPoint(250, 200))
    qtbot.mouseRelease(canvas, Qt.MouseButton.RightButton, held, QPoint(250, 200))
    assert canvas.sight == Sight(20, 40)
    assert (canvas.pixel_of(star) - before).manhattanLength() < 0.01


@pytest.mark.parametrize("sight", [TURNED, Sight(heights=(-1, 2)), Sight(-120, 45, (1, 3))])
def test_each_star_is_picked_where_it_is_drawn_unless_it_is_sliced_away(window, sight):
    canvas, ship = window.canvas, window.session.shown.ship
    canvas.sight = sight
    canvas.zoom(4)
    for star in window.session.shown.stars.values():
        x, y = canvas.to_map(canvas.pixel_of(star))
        found = canvas.features_at(canvas.pointer._replace(x=x, y=y))
        assert (star in found) == (sight.holds(star.z) or star.id == ship.place.star)
        assert all(feature is window.session.shown.get(feature.id) for feature in found)


@pytest.mark.parametrize("sight", [TURNED, Sight(35, 60, (-1, 2))])
def test_after_edits_the_picture_is_what_a_fresh_one_would_be(window, sight):
    canvas, session = window.canvas, window.session
    canvas.layers = canvas.layers.__class__(names=False)  # where a name lands depends on what came before
    canvas.sight = sight
    for step in (
        lambda: session.edit("Raise", [replace(session.campaign.stars["s40"], z=1.5)]),
        lambda: session.select(["s41", "s70", "h2"]),
        lambda: session.edit("Delete", delete=["s42", "h1"]),
        lambda: canvas.change(route=route_through(session.shown, ["s20", "s50", "s90"])),
        session.undo,
    ):
        picture(canvas)
        step()
        patched = picture(canvas)
        canvas.change(None)
        assert alike(patched, picture(canvas))


def test_a_slice_spares_the_route_the_ship_and_the_selection(window):
    canvas, shown = window.canvas, window.session.shown
    canvas.sight = Sight(heights=(50, 60))
    window.session.select(["s1"])
    canvas.change(route=route_through(shown, ["s2", "s3"]))
    found = set(canvas.features_in((-99, -99, 99, 99)))
    assert found & shown.stars.keys() == {"s1", "s2", "s3", shown.ship.place.star}
    assert not found & shown.lanes.keys()


def test_stars_above_each_other_are_told_apart_and_dragged_at_their_own_height(gm):
    gm.window.use_tool("select")
    gm.click(LOW)
    assert gm.session.selection == {"low"}
    gm.drag(HIGH, (2, -3, 3))
    moved = gm.map.stars["high"]
    assert (moved.x, moved.y, moved.z) == pytest.approx((2, -3, 3), abs=0.06)


def test_a_new_star_lands_on_the_plane_inside_the_slice(gm):
    gm.canvas.sight = TURNED._replace(heights=(2, 4))
    gm.window.use_tool("star")
    gm.click((2, -5))
    (new,) = (star for star in gm.map.stars.values() if star.id not in ("high", "low", "far"))
    assert (new.x, new.y, new.z) == pytest.approx((2, -5, 2), abs=0.06)


def test_a_region_is_drawn_and_reshaped_on_the_plane(gm):
    gm.session.edit("Add", [Hazard(id="h", polygons=ring(3, -4, 2, sides=4))])
    gm.window.use_tool("select")
    gm.session.select(["h"])
    gm.drag((1, -4), (0.5, -4))
    assert gm.area().bounds == pytest.approx((0.5, -6, 5, -2), abs=0.06)


def test_a_ring_goes_round_the_foot_of_its_star(gm):
    gm.window.use_tool("hazard")
    gm.canvas.tool.shape = "ring"
    gm.click(HIGH)
    assert gm.area().bounds == pytest.approx((3, -5, 5, -3), abs=0.02)


def test_select_all_takes_nothing_that_is_sliced_away(gm):
    gm.canvas.sight = Sight(heights=(0, 4))
    gm.window.commands["select_all"].trigger()
    assert gm.session.selection == {"high", "far", "lane"}


def test_a_click_on_a_territorys_outline_selects_it_even_under_a_hazard(editing):
    gm = editing(Territory(id="t", polygons=ring(4, -4, 3)), Hazard(id="h", polygons=ring(7, -4, 1.5)))
    gm.window.use_tool("select")
    pixel = 1 / gm.canvas.view.scale
    for spot, picked in (
        ((1 - 3 * pixel, -4), {"t"}),
        ((7, -4), {"t"}),
        ((6.4, -4), {"h"}),
        ((0.5, -4), set()),
    ):
        gm.click(spot)
        assert gm.session.selection == picked


def test_the_players_follow_the_sight_and_see_no_secret_in_it(open_window, qtbot):
    pictures = []
    for secrets in ([], [Star(id="den", name="Den", x=9, y=9, z=40, secret=True)]):
        ship = Ship(place=place_of(Campaign(), FAR))
        campaign = Campaign.of([busy_map(grid="free").settings, HIGH, LOW, FAR, ship, *secrets])
        before = set(QApplication.topLevelWidgets())
        window = open_window(campaign, features=["view", "players"])
        window.commands["player_window"].trigger()
        (players,) = (w for w in set(QApplication.topLevelWidgets()) - before if isinstance(w, PlayerWindow))
        qtbot.waitExposed(players)
        window.session.select([star.id for star in secrets])
        for command in ("view_3d", "slice", "turn_left", "slice_up"):
            window.commands[command].trigger()
        assert players.map.sight == window.canvas.sight != FROM_ABOVE
        pictures.append(picture(players.map))
    assert pictures[0] == pictures[1]


def test_an_export_takes_as_much_of_the_sight_as_its_format_can_show(window):
    window.canvas.sight = sight = Sight(30, 50, (0, 2))
    form = ExportForm(window)
    for format_, expected in (("svg", sight), ("atlas", Sight(heights=(0, 2))), ("csv", FROM_ABOVE)):
        form.choose("map", format_)
        assert form.request().sight == expected


def test_the_first_frame_after_a_turn_is_the_whole_picture(window):
    canvas = window.canvas
    canvas.sight = TURNED
    first = canvas.grab().toImage()
    assert not canvas.settled
    sketch, whole = pixels(first), pixels(picture(canvas))
    assert np.abs(sketch - whole).mean() < 0.1 * np.abs(whole - whole[0, 0]).mean()


def test_a_large_map_turns_without_its_names_and_has_them_back_at_rest(window, qtbot, monkeypatch):
    canvas = window.canvas
    canvas.sight = TURNED
    whole = picture(canvas)
    monkeypatch.setattr("starnav.ui.map.view._TURNED_WHOLE", 10)
    canvas.sight = FROM_ABOVE
    canvas.sight = TURNED
    assert not alike(canvas.grab().toImage(), whole)
    qtbot.waitUntil(lambda: canvas.settled)
    assert np.abs(pixels(canvas.grab().toImage()) - pixels(whole)).mean() < 0.3


def test_a_turned_regions_box_is_that_of_its_outline():
    scene = Scene(busy_map(grid="free"), sight=TURNED)
    boxes = seen.region_boxes(scene.campaign.hazards, TURNED)
    assert len(boxes.ids) > 2
    for key, box in zip(boxes.ids, boxes.data.T, strict=True):
        hazard = scene.campaign.hazards[key]
        expected = bounds_of(TURNED.project(*point) for rings in hazard.polygons for point in rings[0])
        assert tuple(box) == pytest.approx(expected) == regions.outline(hazard, TURNED).bounds
