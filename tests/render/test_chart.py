import io
import random
from dataclasses import fields
from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtCore import QBuffer, QIODevice, QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from starnav.model import Backdrop, Campaign, Hazard, Lane, Settings, Star, player_view
from starnav.model.chart import BODY_NAMES
from starnav.render import DARK, PRINT, Layers, Viewport, extent, index, paint_chart, regions, stars
from starnav.render.legend import legend_height, legend_keys, paint_legend
from starnav.render.lettering import Lettering
from starnav.render.scene import Scene
from starnav.render.surface import Zoom
from starnav.render.viewport import overlap
from tests.render.charts import busy_map, drawn, pixels, ring, route_through

pytestmark = pytest.mark.usefixtures("qapp")
STOPS = ["s20", "s38", "s52", "s70"]


def written(kind, campaign, view, style=PRINT, **options):
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if kind == "pdf":
        device = QPdfWriter(buffer)
        device.setResolution(96)
    else:
        device = QSvgGenerator()
        device.setOutputDevice(buffer)
    with QPainter(device) as painter:
        paint_chart(painter, campaign, view, style, **options)
        paint_legend(painter, campaign, QRectF(0, 730, 640, 0), style)
    return buffer.data().data()


def shuffled(campaign):
    """The same content in another order, with the gaps that deleting and restoring leave in the index."""
    records = list(campaign.records())
    random.Random(3).shuffle(records)
    other = Campaign.of([*records, Star(id="extra", x=40, y=40)])
    drawn(other)
    change = other.edit("Delete", delete=["s3", "s20", "h1"])
    other = other.applied(change)
    drawn(other)
    other = other.applied(change.reversed())
    return other.applied(other.edit("Delete", delete=["extra"]))


def test_a_viewport_maps_both_ways():
    view = Viewport.fitting((-3, 2, 7, 4), 520, 400, 10)
    assert view.to_pixel(-3, 3) == QPointF(10, 200)
    assert view.to_map(view.to_pixel(1.5, 3.7)) == pytest.approx((1.5, 3.7))
    assert view.transform.map(QPointF(1.5, 3.7)) == view.to_pixel(1.5, 3.7)
    assert Viewport.fitting((1, 1, 1, 1), 100, 100).scale > 0


@pytest.mark.parametrize("grid", ["hex", "free"])
@pytest.mark.parametrize("scale", [3, 14, 60])
def test_output_depends_on_content_alone(grid, scale):
    campaign = busy_map(grid=grid)
    view, route = Viewport(6, -9, scale, 500, 400), route_through(campaign, STOPS)
    other = shuffled(campaign)
    assert extent(other) == extent(campaign)
    assert drawn(other, view, route=route) == drawn(campaign, view, route=route)
    assert written("svg", other, view, route=route) == written("svg", campaign, view, route=route)


def test_crowded_dots_do_not_show_their_order():
    rng = random.Random(2)
    crowd = [Star(id=str(n), x=rng.gauss(0, 9), y=rng.gauss(0, 9)) for n in range(3000)]
    view = Viewport(0, 0, 0.7, 60, 60)
    assert drawn(Campaign.of(crowd), view) == drawn(Campaign.of(reversed(crowd)), view)


def test_the_players_picture_is_that_of_a_map_with_no_secrets():
    plain = busy_map(secrets=False, grid="free")
    secrets = [
        Star(id="den", name="Den", x=90, y=9, secret=True, body="station"),
        Lane(id="way", a="den", b="s4"),
        Hazard(id="trap", polygons=ring(5, -5, 3), secret=True),
        replace(plain.stars["s7"], watch_ly=9.0, watch_secret=True),
    ]
    true = plain.applied(plain.edit("Add", secrets))
    assert drawn(player_view(true)) == drawn(player_view(plain)) != drawn(true)
    assert legend_keys(Scene(player_view(true))) == legend_keys(Scene(plain)) != legend_keys(Scene(true))


@pytest.mark.parametrize("style", [DARK, PRINT])
def test_a_pdf_is_vector_with_selectable_text(style):
    campaign = busy_map()
    campaign = campaign.applied(
        campaign.edit("Name", [replace(campaign.stars["s38"], name="<b>Σείριος</b>")])
    )
    view = Viewport.fitting(extent(campaign), 640, 720)
    page = PdfReader(
        io.BytesIO(written("pdf", campaign, view, style, route=route_through(campaign, STOPS)))
    ).pages[0]
    text = "".join(page.extract_text().split())
    assert "<b>Σείριος</b>" in text
    assert "Wormhole" in text
    assert not page.images
    assert not page["/Resources"].get("/Pattern")


@pytest.mark.parametrize("grid", ["hex", "free"])
@pytest.mark.parametrize("scale", [6, 13, 25, 70])
def test_tags_never_collide_and_stops_are_named(grid, scale):
    campaign = busy_map(grid=grid)
    route = route_through(campaign, STOPS)
    lettering = Lettering(Zoom(Scene(campaign, route=route), scale))
    for x, y in np.ndindex(4, 5):  # piecemeal, as tiles ask
        list(lettering.placing((4 * x - 1, -4 * y - 4, 4 * x + 3, -4 * y)))
    tags = [item for item in lettering.placed.values() if item.tag]
    assert not any(overlap(a.box, b.box) for a, b in combinations(tags, 2))
    assert {item.tag.text for item in tags} >= set(route.stops)
    named = sum(key in campaign.stars for key, item in lettering.placed.items() if item.tag)
    assert named == 0 if scale == 6 else named > (0.9 if scale == 70 else 0) * len(campaign.stars)


def test_pages_of_a_poster_match_the_whole():
    campaign = busy_map()
    view = Viewport.fitting(extent(campaign), 800, 900)
    image = QImage(800, 900, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for x, y in np.ndindex(2, 2):
            painter.setClipRect(QRectF(400 * x, 450 * y, 400, 450))
            paint_chart(painter, campaign, view, DARK)
    assert (np.abs(pixels(image) - pixels(drawn(campaign, view))) > 40).mean() < 0.0005


@pytest.mark.parametrize(
    "off",
    [{field.name: False} for field in fields(Layers) if field.default is True]
    + [{"ways_off": frozenset([place])} for place in (1, 2)],
    ids=str,
)
def test_each_layer_can_be_turned_off(off):
    image, buffer = QImage(4, 4, QImage.Format.Format_RGB32), QBuffer()
    image.fill(QColor("teal"))
    image.save(buffer, "PNG")
    campaign = busy_map()
    backdrop = Backdrop(id="picture", image=buffer.data().data(), x=0, y=0, width=3, height=3)
    world = Star(id="world", x=0, y=0, facts=(("UWP", "A788899-C"),))
    campaign = campaign.applied(campaign.edit("Add", [backdrop, world]))
    view = Viewport.fitting(extent(campaign), 800, 1000)
    options = {"route": route_through(campaign, STOPS), "trail": [[(0, 0), (5, -5)]]}
    assert drawn(campaign, view, layers=Layers(**off), **options) != drawn(campaign, view, **options)


@pytest.mark.parametrize("style", [DARK, PRINT])
def test_every_kind_has_a_look_of_its_own(style):
    def alone(*records):
        campaign = Campaign.of([Settings(grid="free"), *records])
        return pixels(drawn(campaign, Viewport(0, 0, 80, 50, 50), style)).tobytes()

    assert len({alone(Star(id="a", x=0, y=0, body=body)) for body in BODY_NAMES}) == len(BODY_NAMES)
    assert len({tuple(strokes) for strokes in regions.PATTERNS.values()}) == len(style.hazards)


def test_the_print_style_saves_ink():
    assert pixels(drawn(busy_map(), style=PRINT)).mean() > 0.93 * 255


def test_two_stars_in_one_hex_are_drawn_apart():
    zoom = Zoom(Scene(Campaign.of([Star(id=key, x=0, y=0) for key in "ab"])), 60)
    found = stars.spots(zoom, (-1, -1, 1, 1))
    assert 2 * zoom.radius < abs(found.x[0] - found.x[1]) * 60 < 30


def test_the_legend_lists_only_what_is_there():
    campaign = Campaign.of(
        [Star(id="a", x=0, y=0, zone="red", beacon=True), Star(id="b", x=9, y=0, body="black_hole")]
    )
    assert [key.text for key in legend_keys(Scene(campaign))] == ["G yellow star", "Black hole", "Red zone"]
    assert [key.text for key in legend_keys(Scene(campaign), (5, -1, 10, 1))] == ["Black hole"]
    assert legend_height(campaign, 2000) == legend_height(campaign, 10) / 3
    assert legend_height(Campaign(), 300) == 0


def test_the_index_follows_edits():
    campaign, rng = busy_map(), random.Random(5)
    for step in range(60):
        a, b = rng.sample(sorted(campaign.stars), 2)
        put, delete = rng.choice(
            [
                ([replace(campaign.stars[a], x=rng.random(), secret=True)], []),
                ([], [a]),
                ([Star(id=f"n{step}", x=step, y=1), Lane(id=f"l{step}", a=f"n{step}", b=b)], []),
            ]
        )
        campaign = campaign.applied(campaign.edit("Edit", put, delete))
        lanes = index.lane_lines(campaign)
        found = {
            lane: (*ends, secret)
            for lane, ends, secret in zip(lanes.ids, lanes.ends.T, lanes.secret, strict=True)
        }
        ends = {lane: (campaign.stars[lane.a], campaign.stars[lane.b]) for lane in campaign.lanes.values()}
        assert found == {
            ln.id: (a.x, a.y, b.x, b.y, ln.secret or a.secret or b.secret) for ln, (a, b) in ends.items()
        }


@pytest.mark.parametrize("scale", [1e-4, 1, 50, 12_000])
def test_odd_maps_are_drawn(scale):
    flat = Hazard(id="flat", polygons=((((0, 0), (1, 0), (2, 0), (0, 0)),),), spaces=())
    vast = Hazard(id="vast", polygons=ring(0, 0, 9e5), secret=True)
    crowd = [Star(id=f"s{n}", name="x\n" * 900 * (n % 2), x=0, y=0) for n in range(30)]
    far = [Star(id="far", x=1e6, y=-1e6), Lane(id="long", a="s1", b="far", secret=True)]
    broken = Backdrop(id="broken", image=b"not a picture", x=0, y=0, width=1, height=1)
    view = Viewport(0, 0, scale, 200, 200)
    for grid in ("hex", "free"):
        campaign = Campaign.of([Settings(grid=grid), flat, vast, broken, *crowd, *far])
        route = route_through(campaign, ["s1", "s2", "far"], ("void",))
        assert drawn(campaign, view, route=route) != drawn(Campaign(Settings(grid=grid)), view)
        assert len(written("svg", campaign, view, route=route)) < 1_000_000
