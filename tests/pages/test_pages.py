import random
import re

import pytest
from msgspec.structs import replace

from starnav.model import CalendarEvent, Campaign, Entry, Settings, Star, player_view
from starnav.model.places import distance, place_of
from starnav.pages import notes
from starnav.pages.markup import page_html
from starnav.pages.neighbours import NEAREST, neighbours
from starnav.pages.page import page_of
from tests.model.drawn import ASTER, BRUME, CINDER, lane

MAP = Campaign.of([ASTER, BRUME])


def html(text):
    return notes.as_html(MAP, text, "aster", lambda feature: f"#{feature.id}")


def test_notes_are_markdown_that_keeps_its_lines():
    assert html("**Big**\n    [[brume]] [[Gone]]") == (
        '<p><strong>Big</strong><br />\n<a href="#brume">Brume</a> <span class="dead-link">Gone</span></p>\n'
    )
    text = "# Title\n*one*\ntwo\n\n- [[brume|mist]]\n- b\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    assert notes.as_text(MAP, text, "aster") == "Title\none\ntwo\n• mist\n• b\na · b\n1 · 2"


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "<img src=x>",
        "![a](https://example.com/a.png)",
        "[a](javascript:x)",
        "[[<img>]]",
    ],
)
def test_notes_neither_run_nor_fetch_anything(text):
    assert not re.search('<script|<img|href="javascript', html(text))


def test_a_page_has_everything_for_the_gm_and_no_secret_for_players():
    campaign = Campaign.of(
        [
            replace(ASTER, name="<Aster>", gm_notes="HIDDEN plot", gm_tags=("HIDDEN tag",)),
            replace(BRUME, notes="Trades with [[Rock]]."),
            replace(CINDER, name="HIDDEN star", secret=True, notes="[[Rock]]"),
            lane(ASTER, BRUME),
            Entry(id="rock", of="aster", name="Rock", category="planet", picture=b"GIF89a.."),
            Entry(id="spy", of="rock", name="HIDDEN spy", secret=True),
            Entry(id="aide", of="spy", name="HIDDEN aide", picture=b"\xff\xd8\xff"),
            CalendarEvent(id="fair", name="Fair", place=place_of(MAP, ASTER)),
            CalendarEvent(id="raid", name="HIDDEN raid", secret=True, place=place_of(MAP, ASTER)),
        ]
    )
    gm, players = (
        page_html(each, page_of(each, each.stars["aster"]), lambda feature: f"#{feature.id}")
        for each in (campaign, player_view(campaign))
    )
    for part in ("plot", "tag", "star", "spy", "aide", "raid"):
        assert f"HIDDEN {part}" in gm
    for part in ("&lt;Aster&gt;", "Planet", "image/gif", "Fair", "4 pc, lane", "Linked from"):
        assert part in players
    assert not re.search("HIDDEN|secret|jpeg", players)


def test_neighbours_are_the_nearest_stars():
    dice = random.Random(1)
    stars = [Star(id=str(n), x=dice.random(), y=dice.random(), z=dice.random()) for n in range(60)]
    campaign = Campaign.of([Settings(grid="free"), *stars])
    for star in stars:
        nearest = sorted(stars, key=lambda other: distance(campaign, star, other))[1 : NEAREST + 1]
        assert [each.star for each in neighbours(campaign, star)] == nearest
    assert neighbours(Campaign.of([ASTER]), ASTER) == []
