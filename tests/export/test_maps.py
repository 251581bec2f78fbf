import io
import json
import math
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from PySide6.QtGui import QImage

from starnav.errors import Cancelled, StarnavError
from starnav.export import Request, Scope, outputs, write_map
from starnav.export.figure import scope_bounds
from starnav.export.gate import admit
from starnav.export.handout import GM_MARK
from starnav.export.tabletop import lattice
from starnav.model import Campaign, Sector, Settings, Star, hexes
from tests.export.charts import adding, chain, changing, exported, pdf_pages


def at(column, row, name="", **fields):
    x, y = hexes.centre(column, row)
    return Star(id=f"{column},{row}", name=name, x=x, y=y, **fields)


def sector():
    stars = [at(1, 1, "Zeta"), at(8, 10, "Élan"), at(9, 1, "Brume"), at(32, 40, "aster")]
    return Campaign.of(
        [Settings(name="Marches"), Sector(id="m", name="Marches", subsectors=("Cronor",)), *stars]
    )


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (333, 0), (0, 501), (16, 16), (3001, 40)])
def test_a_png_has_the_size_asked_for(width, height):
    picture = QImage.fromData(exported(sector(), "map", "png", width=width, height=height))
    assert (picture.width(), picture.height()) == (width or picture.width(), height or picture.height())


def test_pictures_past_the_limit_are_refused_before_they_are_drawn():
    with pytest.raises(StarnavError, match="limit is 30,000 a side"):
        exported(sector(), "map", "png", width=25_000)
    with pytest.raises(StarnavError, match="limit is 30,000 a side"):
        exported(adding(sector(), at(900, 1)), "map", "roll20")


@pytest.mark.parametrize(("style", "light"), [("dark", False), ("print", True), ("", False)])
def test_either_style(style, light):
    picture = QImage.fromData(exported(chain(), "map", "png", style=style, width=300))
    assert (picture.pixelColor(1, 1).lightness() > 200) == light


@pytest.mark.parametrize(
    ("scope", "shown"),
    [
        (Scope(), {"Zeta", "Élan", "Brume", "aster"}),
        (Scope(around="zeta", radius=2), {"Zeta"}),
        (Scope(selection=frozenset({"32,40"})), {"aster"}),
        (Scope(view=(5, -12, 9, -8)), {"Élan"}),
    ],
)
def test_a_scope_shows_its_own_stars(scope, shown):
    text = exported(sector(), "map", "svg", scope=scope).decode()
    assert {name for name in ("Zeta", "Élan", "Brume", "aster") if name in text} == shown


def test_title_legend_and_scale_can_be_left_out():
    (full,) = pdf_pages(exported(chain(), "map", "pdf", title="Our Chart"))
    (bare,) = pdf_pages(exported(chain(), "map", "pdf", title="", legend=False, scale=False))
    for words in ("Our Chart", "yellow", " pc"):
        assert (words in full, words in bare) == (True, False)


@pytest.mark.parametrize("format_", ["png", "svg", "pdf", "poster", "atlas", "foundry"])
@pytest.mark.parametrize("grid", ["hex", "free"])
def test_an_empty_map(format_, grid):
    assert exported(Campaign(Settings(grid=grid)), "map", format_, width=200)


def test_a_poster_holds_every_star_and_marks_each_sheet():
    pages = pdf_pages(exported(sector(), "map", "poster", across=3, gm=True))
    assert len(pages) % 3 == 0
    assert all(GM_MARK in page and f"column {n % 3 + 1} of 3" in page for n, page in enumerate(pages))
    assert "Zeta" in pages[0]
    assert [n % 3 for n, page in enumerate(pages) if "aster" in page] == [2]


def test_an_atlas_has_an_overview_a_page_per_subsector_with_stars_and_an_index():
    _, first, second, last, index = pdf_pages(exported(sector(), "map", "atlas"))
    assert all(words in first for words in ("Cronor · Subsector A", "Zeta", "Élan"))
    assert "Subsector B" in second
    assert "Subsector P" in last
    assert "aster 3240 p. 4 " in index
    assert (
        index.index("aster")
        < index.index("Brume 0901 p. 3")
        < index.index("Élan 0810 p. 2")
        < index.index("Zeta")
    )


def test_an_atlas_of_a_free_map_finds_each_star_on_the_page_that_its_index_gives():
    stars = [Star(id=f"{n}", name=f"Star{n:02}", x=n * 7.3 % 40, y=n * 3.1 % 9) for n in range(30)]
    pages = pdf_pages(exported(Campaign.of([Settings(grid="free"), *stars]), "map", "atlas"))
    for star in stars:
        number = int(pages[-1].partition(star.name)[2].partition("p. ")[2].split()[0])
        assert star.name in pages[number - 1]


def test_an_atlas_reports_progress_can_be_cancelled_and_has_a_page_limit(tmp_path):
    copy, seen = admit(sector(), Request("map", "atlas")), []
    data = outputs.files(copy, tmp_path / "a.pdf", seen.append)[tmp_path / "a.pdf"]
    assert len(PdfReader(io.BytesIO(data)).pages) == 5
    assert seen == sorted(seen)
    assert seen[-1] == pytest.approx(0.2 + 0.8 * 4 / 5)  # the layout, then four pages of the five

    def cancel(done):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        outputs.files(copy, tmp_path / "a.pdf", cancel)
    wide = Campaign.of(at(1 + 8 * number, 1) for number in range(500))
    with pytest.raises(StarnavError, match="the limit is 500"):
        exported(wide, "map", "atlas")


@given(st.integers(-20, 40), st.integers(-20, 40), st.floats(0.5, 9), st.sampled_from([70, 101, 140]))
def test_every_hex_falls_on_the_tabletops_lattice(column, row, radius, size):
    star = at(column, row, "Here")
    request = Request("map", "roll20", scope=Scope(around="Here", radius=radius), hex_pixels=size)
    copy = admit(Campaign.of([star]), request)
    view = lattice(copy)
    x, y = view.project(star.x, star.y)
    across = (x / size - 1 / math.sqrt(3)) / (math.sqrt(3) / 2)
    down = y / size - 0.5 - round(across) % 2 / 2
    assert (across, down) == pytest.approx((round(across), round(down)), abs=1e-6)
    wanted = scope_bounds(copy)
    assert all(
        a <= b + 2e-3
        for a, b in zip((*view.bounds[:2], *wanted[2:]), (*wanted[:2], *view.bounds[2:]), strict=True)
    )


def test_foundry_gets_a_scene_that_matches_its_picture_and_a_journal(tmp_path):
    campaign = changing(sector(), "1,1", body="M", notes="<b>Hi</b> @UUID[x] [[/r 1d6]]", gm_notes="Hush")
    paths = write_map(
        tmp_path / "my map.png", campaign, format="foundry", scope=Scope("Zeta", 0.1), grid=False
    )
    assert [path.name for path in paths] == ["my map.png", "my map.scene.json", "my map.journal.json"]
    picture, (scene, journal) = QImage(str(paths[0])), (json.loads(path.read_bytes()) for path in paths[1:])
    assert (scene["width"], scene["height"], scene["padding"]) == (picture.width(), picture.height(), 0)
    assert scene["background"] == {"src": "my%20map.png"}
    assert (scene["grid"]["type"], scene["grid"]["size"]) == (5, 70)
    # Zeta is in the third column and the second row of this picture.
    assert picture.pixelColor(round(70 * (0.5774 + 2 * 0.866)), 105).red() > 200
    (page,) = journal["pages"]
    assert (page["name"], journal["ownership"]) == ("Zeta", {"default": 2})
    assert "&lt;b&gt;Hi" in page["text"]["content"]
    assert not any(active in page["text"]["content"] for active in ("@UUID[", "[[", "Hush"))
    write_map(paths[0], campaign, gm=True, format="foundry", scope=Scope("Zeta", 0.1))
    journal = json.loads(paths[2].read_bytes())
    assert journal["ownership"] == {"default": 0}
    assert "Hush" in journal["pages"][0]["text"]["content"]


def test_a_full_disk_on_the_last_file_leaves_all_of_them_as_they_were(tmp_path, monkeypatch):
    paths = write_map(tmp_path / "map.png", chain(), format="foundry")
    before, synced = {path: path.read_bytes() for path in paths}, []

    def fsync(descriptor):
        synced.append(descriptor)
        if len(synced) == 3:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(StarnavError, match="No space left"):
        write_map(paths[0], chain(5), format="foundry")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("format_", ["geojson", "csv", "tab"])
def test_the_worker_writes_the_same_data_as_a_script_does(format_, searching, monkeypatch):
    campaign = sector()
    from_worker = exported(campaign, "map", format_)
    monkeypatch.setattr("starnav.worker.remote", lambda work: work)
    assert from_worker == exported(campaign, "map", format_) != exported(campaign, "map", format_, gm=True)
