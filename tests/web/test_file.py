"""What the one-file page holds."""

import re
from random import Random
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from starnav.export import Scope, write_map
from starnav.export.drawing import Drawing, png
from starnav.generate import Recipe, generate
from starnav.model import Backdrop, Campaign, Entry, Settings, Star, player_view
from starnav.model.calendar import date_text
from starnav.model.words import chance, duration
from starnav.routing import Planner
from starnav.routing.trip.limits import NoRoute
from starnav.rules import BUILT_IN
from starnav.web import one_file
from tests.export.charts import adding, chain, changing, exported, flown, plan_of, under
from tests.web.players import at, chart_text, part, parts_of, svg_of


def page_of(campaign, **choices):
    return exported(campaign, "map", "web", **choices)


@pytest.mark.parametrize("book", BUILT_IN)
def test_the_ways_to_each_star_are_the_planners_fastest_and_safest(book):
    campaign = generate(Recipe(stars=24, seed=5, rules=book))
    view, ways = player_view(campaign), part(page_of(campaign), "ways")
    planner, compared = Planner(view), 0
    for star in view.stars.keys() - {view.ship.place.star}:
        try:
            routes = [planner.route(view.ship.place, star, aim) for aim in ("fastest", "safest")]
        except NoRoute:
            assert star not in ways["cards"]
            continue
        for card, route in zip((ways["cards"][star][end] for end in (0, -1)), routes, strict=True):
            legs = [ways["legs"][number] for number in card["legs"]]
            assert card["time"] == duration(route.expected_hours)
            assert card["arrives"] == date_text(view.settings, view.settings.now + route.expected_hours)
            assert (legs[-1]["star"], legs[-1]["date"]) == (star, card["arrives"])
            assert not route.mishap or chance(route.mishap) in " ".join(card["figures"])
            assert bool(card["fuel"]) == bool(planner.rules.tank)
            compared += 1
    assert compared > 10


def noise(side, seed, kind="PNG", form=QImage.Format.Format_ARGB32):
    """A picture that does not compress."""
    buffer = QBuffer()
    QImage(Random(seed).randbytes(4 * side * side), side, side, form).copy().save(buffer, kind)
    return bytes(buffer.data().data())


def test_a_sector_of_500_stars_with_its_pages_and_many_pictures_is_under_3_mb(caplog):
    campaign, huge = generate(Recipe(stars=500, seed=2, rules="classic-jump")), noise(1550, 0)
    assert len(huge) > 9_000_000
    stars = sorted(player_view(campaign).stars)
    pictures = [huge, *(noise(300, seed, "JPEG") for seed in range(40))]
    entries = [Entry(id=f"p{n}", of=stars[n], name="View", picture=each) for n, each in enumerate(pictures)]
    backdrop = Backdrop(id="art", image=huge, x=0.0, y=0.0, width=20.0, height=20.0, secret=False)
    page = page_of(adding(campaign, *entries, backdrop))
    assert len(page) < 3_000_000
    assert part(page, "pages").keys() >= set(stars)
    assert "".join(part(page, "pages").values()).count("<img") == len(pictures)
    assert len(part(page, "backdrops")) == 1
    assert part(page, "state")["note"] == caplog.text == ""


def test_pictures_that_have_no_room_and_notes_that_burst_the_file_are_spoken_of(monkeypatch, caplog):
    monkeypatch.setattr(one_file, "_BYTES", 200_000)
    entries = [Entry(id=f"p{n}", of=f"s{n % 4}", picture=noise(200, n, "JPEG")) for n in range(24)]
    page = page_of(campaign := adding(at(chain(), "s0"), *entries))
    pages = part(page, "pages")
    said = f"leaves out {24 - ''.join(pages.values()).count('<img')} pictures of 24"
    assert len(page) < 200_000
    assert said in part(page, "state")["note"] and said in caplog.text
    assert "<img" in pages["s0"] and "<img" not in pages["s3"]  # those near the ship stay
    notes = [Entry(id=f"n{n}", of="s1", notes=Random(n).randbytes(4000).hex()) for n in range(40)]
    assert f"make the file {len(page_of(adding(campaign, *notes))) / 1e6:.1f} MB" in caplog.text


def test_a_huge_map_gives_the_part_round_the_ship_and_says_so(monkeypatch, caplog):
    monkeypatch.setattr(one_file, "MOST_STARS", 5)
    page = page_of(at(chain(30), "s20"))
    assert {key for key in part(page, "pages") if key != "maw"} == {"s18", "s19", "s20", "s21", "s22"}
    assert "round the ship: 5 of the 31 stars" in part(page, "state")["note"]
    assert "round the ship: 5 of the 31 stars" in caplog.text
    linked = set(re.findall(r'href="#at/(\w+)"', "".join(part(page, "pages").values())))
    assert linked == part(page, "pages").keys()
    assert "Port20" in chart_text(page)
    assert "Port05" not in chart_text(page)


def test_an_area_can_be_chosen():
    page = page_of(at(chain(9), "s0"), scope=Scope(around="Port07", radius=2))
    assert set(part(page, "ways")["cards"]) == {"s6", "s7", "s8"}


def test_a_star_far_from_the_rest_costs_few_squares():
    campaign = adding(chain(9, grid="free"), Star(id="far", name="Farthest", x=900_000.0, y=900_000.0))
    page = page_of(campaign)
    assert len(page) < 3_000_000
    assert "Farthest" in chart_text(page)


def test_an_empty_map_and_one_with_no_ship_on_it():
    assert part(page_of(Campaign(Settings())), "places") == []
    assert "not on the map" in part(page_of(chain()), "ways")["trouble"]


def test_users_text_stays_text_in_the_page_and_on_the_chart():
    odd = '</script><b>"&\x01'
    campaign = adding(chain(names=[odd], notes=odd), Entry(id="e", of="s0", name=odd, facts=((odd, odd),)))
    page = page_of(flown(changing(campaign, campaign.settings.id, name=odd, notes=odd)))
    assert page.count(b"</script>") == page.count(b"<script")
    assert "<b>" not in part(page, "pages")["s0"] + part(page, "state")["notes"]
    drawings = [svg_of(tile) for tile in parts_of(page).values() if tile.startswith("data:application")]
    assert any('<b>"&' in "".join(ElementTree.fromstring(svg).itertext()) for svg in drawings)
    assert all(ElementTree.fromstring(svg).tag.endswith("svg") for svg in drawings)


def test_a_revealed_backdrop_is_held_once():
    picture = png(Drawing("", 8, 8, [lambda painter: None]))
    backdrop = Backdrop(id="art", image=picture, x=-1.0, y=2.0, width=9.0, height=6.0)
    assert part(page_of(adding(chain(), backdrop)), "backdrops") == []
    page = page_of(adding(chain(), replace(backdrop, secret=False)))
    assert [each["bounds"] for each in part(page, "backdrops")] == [[-1, -4, 8, 2]]
    assert "<image" not in chart_text(page)


def test_a_route_brings_its_options_and_its_deadline(tmp_path):
    campaign = under("classic-jump", at(chain(), "s0"))
    [path] = write_map(tmp_path / "map.html", campaign, plan_of(campaign, by=2000.0), format="web")
    state = part(path.read_bytes(), "state")
    assert state["options"][0]["letter"] == "A"
    assert state["options"][0]["trip"] == "Port00 → Port03"
    assert state["due"].startswith("Due at Port03")


def test_the_command_writes_the_players_copy_and_marks_the_gms(cli, tmp_path):
    for name, flags in (("players", []), ("gm", ["--gm"])):
        output = tmp_path / f"{name}.html"
        assert (
            cli("export", "maps/lantern-reach.geojson", "-o", output, "--format", "web", *flags).exit_code
            == 0
        )
        page = output.read_bytes()
        assert ("Smuggler" in chart_text(page)) == bool(flags) == bool(part(page, "state")["warning"])


def test_the_news_has_an_encounter_that_the_crew_was_told_of_as_the_player_window_does():
    campaign = flown(at(chain(), "s0"))
    last = max(campaign.log.values(), key=lambda entry: entry.number)
    told = changing(campaign, last.id, notes="Pirates out of [[Port01]]")
    assert part(page_of(told), "state")["latest"].endswith("Pirates out of Port01")
