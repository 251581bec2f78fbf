"""Traveller's worlds, landmarks, fog and the colours of territories."""

import math
import random
from itertools import combinations

import pytest
from msgspec.structs import replace

from starnav.model import Campaign, Settings, Ship, Star, Territory, hexes, player_view
from starnav.model.places import place_of
from starnav.render import DARK, PRINT, Layers, Viewport, ensure_gui
from starnav.render import world_marks as marks
from starnav.render.legend import legend_keys
from starnav.render.lettering import Lettering
from starnav.render.regions import territory_color
from starnav.render.scene import Scene
from starnav.render.surface import Zoom
from tests.render.charts import busy_map, drawn, pixels, ring


def world(uwp="A788899-C", **facts):
    return Star(id="w", name="Regina", x=0, y=0, facts=(("UWP", uwp), *facts.items()))


def tags_of(campaign, view):
    ensure_gui()
    lettering = Lettering(Zoom(Scene(campaign), view.scale))
    for _ in lettering.placing(view.bounds):
        pass
    return lettering.within(view.bounds)


def texts(campaign, view):
    return {item.tag.text for item in tags_of(campaign, view)}


@pytest.mark.parametrize(
    ("star", "port", "expected"),
    [
        (
            world(Bases="NS", Remarks="Ri Cp", PBG="703"),
            "A",
            marks.WET | marks.NAVAL | marks.SCOUT | marks.CAPITAL | marks.GIANT,
        ),
        (world("E9C4947-9", PBG="920"), "E", marks.DRY | marks.CROWDED),  # seas of something else
        (world("C000742-8", Bases="B", Allegiance="Im"), "C", marks.BELT | marks.NAVAL | marks.WAY_STATION),
        (world("X559000-0", Bases="-", Remarks="Cpx"), "X", marks.WET),
        (world("XXXXXXX-X"), "", marks.UNKNOWN),
        (world("???????-?", Bases="RT"), "", marks.UNKNOWN | marks.OTHER_BASE),
        (world("unknown"), "", 0),
    ],
)
def test_a_worlds_codes_give_its_marks(star, port, expected):
    found = marks.world_marks(star)
    assert (marks.starport(found), found % (1 << marks.PORT_SHIFT)) == (port, expected)


@pytest.mark.parametrize("style", [DARK, PRINT])
def test_each_mark_looks_like_no_other(style):
    kinds = [world(), world("B788899-C"), world("A780899-C"), world("A000899-C"), world("A788999-C")]
    kinds += [world(PBG="001"), world(Remarks="Cs"), replace(world(), surveyed=False)]
    kinds += [world(Bases=letter, Allegiance="ImDd") for letter in "NDSWMCE"]
    view = Viewport(0, 0, 50, 80, 80)  # too far off for the UWP to give it away
    assert len({pixels(drawn(Campaign.of([kind]), view, style)).tobytes() for kind in kinds}) == len(kinds)


def test_the_legend_lists_just_the_marks_on_the_map():
    campaign = Campaign.of([world(Bases="N", PBG="001")])
    assert [key.text for key in legend_keys(Scene(campaign))] == [
        "Starport: A best, X none",
        "World with water",
        "Gas giant",
        "Naval base",
    ]
    assert [key.text for key in legend_keys(Scene(campaign, layers=Layers(worlds=False)))] == [
        "G yellow star"
    ]


@pytest.mark.parametrize("scale", [60, 64, 75, 100, 200])
def test_in_a_full_block_of_worlds_each_has_its_name_and_uwp_in_its_own_hex(scale):
    cells = hexes.within((5, 5), 2)
    full = replace(world(Bases="NS", PBG="703", Remarks="Cp"), zone="amber")
    stars = [replace(full, id=str(c), x=hexes.centre(*c)[0], y=hexes.centre(*c)[1]) for c in cells]
    found = tags_of(Campaign.of(stars), Viewport(*hexes.centre(5, 5), scale, 8 * scale, 8 * scale))
    for text in ("Regina", "A788899-C"):
        boxes = [item.box for item in found if item.tag.text == text]
        middles = [((a + c) / 2 / scale, -(b + d) / 2 / scale) for a, b, c, d in boxes]
        assert sorted(hexes.hex_at(*middle) for middle in middles) == sorted(cells)


def test_both_the_gm_and_the_crew_can_tell_an_unsurveyed_star():
    known = Campaign.of([Star(id="s", x=0, y=0)])
    fogged, view = Campaign.of([Star(id="s", x=0, y=0, surveyed=False)]), Viewport(0, 0, 20, 60, 60)
    for campaign in (fogged, player_view(fogged)):
        assert drawn(campaign, view) != drawn(known, view)
        assert "Not surveyed" in [key.text for key in legend_keys(Scene(campaign))]


@pytest.mark.parametrize("scale", [0.5, 4, 12, 30])
def test_the_ships_star_is_named_at_any_zoom(scale):
    campaign = busy_map()
    for star in list(campaign.stars.values())[::15]:
        moved = replace(campaign.ship, place=place_of(campaign, star))
        there = campaign.applied(campaign.edit("Move", [moved]))
        assert star.name in texts(there, Viewport(star.x, star.y, scale, 400, 400))


@pytest.mark.parametrize("scale", [0.3, 15, 60])
def test_sol_and_the_bright_stars_are_named_in_a_crowd(scale):
    rng, bright = random.Random(1), (("Absolute magnitude", "1"),)
    stars = [
        Star(id=str(n), name=f"HIP {n}", x=rng.gauss(0, 5), y=rng.gauss(0, 5), facts=bright)
        for n in range(3000)
    ]
    stars += [Star(id="sol", name="Sol", x=0, y=0), Star(id="vega", name="Vega", x=3, y=7, facts=bright)]
    found = texts(Campaign.of([Settings(grid="free"), Ship(), *stars]), Viewport(0, 0, scale, 900, 900))
    assert "Sol" in found
    assert "Vega" in found or scale < 1


def realms(count, **fields):
    return [
        Territory(id=f"t{n}", name=f"Realm {n}", polygons=ring(3 * n, 0, 1.4), **fields) for n in range(count)
    ]


def colors(territories, style=DARK):
    scene = Scene(Campaign.of(territories), style)
    return [territory_color(scene, each) for each in territories]


@pytest.mark.parametrize("style", [DARK, PRINT])
def test_automatic_colours_differ_from_each_other_and_from_hazards(style):
    def parts(color):
        return bytes.fromhex(color[1:])

    chosen = colors(realms(8), style)
    assert min(math.dist(parts(a), parts(b)) for a, b in combinations(chosen, 2)) > 40
    assert min(math.dist(parts(a), parts(b)) for a in chosen for b in style.hazards.values()) > 35
    many = colors(realms(40), style)
    assert all(many[at] != many[at + 1] for at in range(39))


def test_a_faction_has_one_colour_and_a_secret_one_changes_no_other():
    open_ = [*realms(7), Territory(id="colony", name="Realm 2", polygons=ring(0, 30, 1))]
    hidden = [Territory(id=f"s{n}", name=f"A{n}", polygons=ring(n, 1, 1), secret=True) for n in range(4)]
    assert colors(open_)[-1] == colors(open_)[2]
    assert colors(open_ + hidden)[: len(open_)] == colors(open_)


@pytest.mark.parametrize("scale", [62, 80, 140])
def test_the_fogs_question_mark_keeps_clear_of_the_uwp(scale):
    view = Viewport(0, 0, scale, 200, 200)
    clear, fogged = (drawn(Campaign.of([replace(world(), surveyed=each)]), view) for each in (True, False))
    over_the_ring = 0, 0, 200, int(100 - Zoom(Scene(Campaign.of([world()])), scale).ring)
    assert clear != fogged and clear.copy(*over_the_ring) == fogged.copy(*over_the_ring)
