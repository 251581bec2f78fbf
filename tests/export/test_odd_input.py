"""Unusual scripts, sizes and crowds."""

import json
import tracemalloc
from pathlib import Path

import pytest
from PySide6.QtGui import QImage, QTextLayout

from starnav.errors import StarnavError
from starnav.export import Request
from starnav.export.gate import admit
from starnav.export.outputs import files, font_warning
from starnav.model import Campaign, Settings, Star
from starnav.model.direction import left_to_right
from starnav.render import text
from tests.export.charts import chain, exported

HEBREW, ARABIC = "נוגה", "الدبران"


def left_edge(line, part):
    layout = QTextLayout(line, text.font(12))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout.lineAt(0).cursorToX(line.index(part) + 1)[0]


@pytest.mark.parametrize(
    "parts",
    [
        (HEBREW, " → ", ARABIC),
        (ARABIC, " → ", "Aster"),
        (HEBREW, " · ", "12 days"),
        (HEBREW, ": ", "12 days"),
        (HEBREW, "  ", "−2"),
        ("From ", ARABIC, " to ", HEBREW),
    ],
)
def test_the_parts_of_a_line_stay_in_order(parts):
    line = left_to_right("".join(parts))
    edges = [left_edge(line, part) for part in parts]
    assert edges == sorted(edges)


def test_a_name_still_reads_from_the_right():
    line = left_to_right(f"{HEBREW} {ARABIC} 77 → Aster")
    assert left_edge(line, "77") < left_edge(line, ARABIC) < left_edge(line, HEBREW)


@pytest.mark.parametrize("format_", ["html", "md", "chat"])
def test_written_legs_keep_their_direction(format_):
    data = exported(chain(names=(HEBREW, ARABIC)), "itinerary", format_).decode()
    assert f"\u200e{HEBREW}\u200e → {ARABIC}\u200e" in data


def test_letters_that_no_font_has_are_reported(monkeypatch):
    assert text.has_glyph(HEBREW[0])
    assert not text.has_glyph("\U0003fffd")
    monkeypatch.setattr("starnav.export.fonts.has_glyph", lambda letter: letter != "星")
    campaign = chain(names=("星",))
    assert "CJK, such as U+661F" in font_warning(admit(campaign, Request("map", "pdf")))
    assert not font_warning(admit(campaign, Request("map", "csv")))
    assert not font_warning(admit(chain(names=(HEBREW,)), Request("map", "pdf")))


@pytest.mark.parametrize(
    ("width", "height"),
    [(1, 0), (16, 0), (0, 16), (16, 16), (40, 0), (30_000, 16), (16, 30_000), (30_000, 400)],
)
def test_any_size_is_drawn(width, height):
    picture = QImage.fromData(exported(chain(), "map", "png", width=width, height=height, gm=True))
    assert (picture.width(), picture.height()) == (width or picture.width(), height or picture.height())
    assert not picture.isNull()


@pytest.mark.parametrize(
    ("format_", "size"),
    [
        ("png", {"width": -1}),
        ("png", {"height": 10**400}),
        ("poster", {"across": 0}),
        ("roll20", {"hex_pixels": 0}),
    ],
)
def test_a_size_past_the_limits_is_refused(format_, size):
    with pytest.raises(StarnavError, match="The limit is"):
        exported(chain(), "map", format_, **size)


@pytest.mark.parametrize("grid", ["hex", "free"])
def test_a_crowd_in_one_spot_takes_little_memory(grid):
    stars = [Star(id=f"s{n}", name=f"Star {n}", x=0, y=0) for n in range(2000)]
    campaign = Campaign.of([Settings(grid=grid), *stars])
    exported(chain(), "map", "png")  # loads the libraries
    tracemalloc.start()
    try:
        exported(campaign, "map", "png")
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("gm", "level"), [(True, 0), (False, -1)])
def test_the_gms_foundry_pages_shut_players_out_of_a_shared_entry(gm, level):
    written = files(admit(chain(), Request("map", "foundry", gm=gm)), Path("a.png"))
    journal, scene = (json.loads(written[Path(f"a.{kind}.json")]) for kind in ("journal", "scene"))
    assert [page["ownership"] for page in journal["pages"]] == [{"default": level}] * 5
    assert scene["tokenVision"] is gm
    assert journal["_stats"] == scene["_stats"] == {"coreVersion": "12.325"}


def test_an_export_logs_the_letters_that_no_font_has(monkeypatch, caplog):
    monkeypatch.setattr("starnav.export.fonts.has_glyph", lambda letter: letter != "星")
    exported(chain(notes="星"), "itinerary", "pdf")
    assert "U+661F" in caplog.text


@pytest.mark.parametrize("format_", ["geojson", "csv", "tab"])
def test_only_the_gms_data_file_is_marked(format_):
    assert b"NOT FOR PLAYERS" in exported(chain(), "map", format_, gm=True).splitlines()[0]
    assert b"NOT FOR PLAYERS" not in exported(chain(), "map", format_)
