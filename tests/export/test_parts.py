"""Subsectors, jump maps, and maps that are turned or sliced."""

import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from starnav.cli.export import command
from starnav.errors import StarnavError
from starnav.export import Request, Scope, write_map
from starnav.export.figure import scope_stars
from starnav.export.gate import admit
from starnav.model import Campaign, Lane, Sector, Settings, Star, hexes
from tests.export.charts import STAMPS, adding, exported, pdf_pages
from tests.render.charts import busy_map

REGINA, JUMP = Scope(subsector="Regina"), Scope(around="W0910", jump=2)


def world(column, row, **fields):
    (x, y), name = hexes.centre(column, row), f"W{column:02}{row:02}"
    facts = (("UWP", f"B7{column % 10}{row % 10}899-C"), ("Bases", "N"), ("Remarks", "Ri Pa"))
    return Star(id=name, name=name, x=x, y=y, facts=facts, **fields)


def marches():
    """A world in every other hex, on all sides of Regina's edge."""
    worlds = [world(c, r) for c in range(7, 19) for r in range(1, 13) if (c + r) % 2]
    sector = Sector(id="m", name="Marches", subsectors=("Cronor", "Regina", "Aramis"))
    return Campaign.of([Settings(name="Marches"), sector, *worlds, Lane(id="out", a="W0910", b="W0811")])


def names(text):
    return set(re.findall(r"W\d{4}", text))


def test_a_subsector_has_its_own_worlds_on_the_chart_and_in_the_table():
    own = {f"W{c:02}{r:02}" for c in range(9, 17) for r in range(1, 11) if (c + r) % 2}
    for paper in ("a4", "letter"):
        chart, table = pdf_pages(exported(marches(), "map", "pdf", scope=REGINA, paper=paper))
        assert names(chart) == names(table) == own
        for words in ("Regina · Subsector B", "Cronor", "Aramis", "B790899-C", "Naval base"):
            assert words in chart
        assert "0910 W0910 B790899-C N Ri Pa" in table
    (alone,) = pdf_pages(exported(marches(), "map", "pdf", scope=REGINA, table=False))
    assert "B790899-C" in alone


@pytest.mark.parametrize("jump", [1, 2, 3])
def test_a_jump_map_has_just_the_hexes_in_range(jump):
    campaign, scope = marches(), Scope(around="W0910", jump=jump)
    home = campaign.stars["W0910"]
    near = {s.name for s in campaign.stars.values() if hexes.steps(s.x - home.x, s.y - home.y) <= jump}
    text = exported(campaign, "map", "svg", scope=scope).decode()
    assert names(text) == near
    assert len(set(re.findall(r">(\d{4})<", text))) == 1 + 3 * jump * (jump + 1)
    assert {s.name for s in scope_stars(admit(campaign, Request("map", "pdf", scope=scope)))} == near


@pytest.mark.parametrize("format_", ["svg", "poster", "atlas"])
def test_a_large_export_shows_the_uwp(format_):
    data = exported(marches(), "map", format_)
    assert "B790899-C" in (data.decode() if format_ == "svg" else " ".join(pdf_pages(data)))


@pytest.mark.parametrize("scope", [REGINA, JUMP])
@pytest.mark.parametrize("format_", ["png", "svg", "pdf"])
def test_a_secret_world_changes_nothing_in_the_players_copy(scope, format_):
    plain, hiding = marches(), adding(marches(), world(10, 10, secret=True))
    a, b, gms = (
        STAMPS.sub(b"", exported(campaign, "map", format_, scope=scope, gm=gm))
        for campaign, gm in ((plain, False), (hiding, False), (hiding, True))
    )
    assert a == b != gms


def stack(**settings):
    stars = [Star(id=str(z), name=f"W{1000 + z}", x=z % 2, y=0, z=z) for z in range(0, 12, 3)]
    return Campaign.of([Settings(grid="free", **settings), *stars])


def test_a_slice_leaves_out_the_other_stars_and_says_so():
    text = exported(stack(), "map", "svg", heights=(2, 7)).decode()
    assert names(text) == {"W1003", "W1006"}
    assert "Heights 2 to 7 pc: 2 of 4 stars" in text
    assert names(" ".join(pdf_pages(exported(stack(), "map", "atlas", heights=(2, 7))))) == {"W1003", "W1006"}


def test_a_tilted_export_holds_every_star():
    (page,) = pdf_pages(exported(stack(), "map", "pdf", tilt=70, turn=-30))
    assert len(names(page)) == 4
    assert "Above the grid" in page


def test_a_flat_map_cannot_be_tilted_and_a_free_one_has_no_jump_map():
    with pytest.raises(StarnavError, match="has no heights"):
        exported(marches(), "map", "png", tilt=40)
    with pytest.raises(StarnavError, match="needs a hex map"):
        exported(stack(), "map", "png", scope=Scope(around="W1003", jump=1))


@pytest.fixture
def run(tmp_path):
    def run_(campaign, *options):
        source, out = tmp_path / "map.geojson", tmp_path / "out.svg"
        write_map(source, campaign, gm=True)
        result = CliRunner().invoke(command, [str(source), "-o", str(out), *options])
        return out.read_text(encoding="utf-8") if result.exit_code == 0 else result.output

    return run_


def test_the_command_takes_a_subsector(run):
    assert len(names(run(marches(), "--subsector", "b"))) == 40


def test_the_command_takes_heights_in_the_campaigns_unit(run):
    text = run(stack(unit="ly"), "--heights", "-1", "10", "--tilt", "50", "--turn", "-20")
    assert names(text) == {"W1000", "W1003"}
    assert "Tilted 50° · Turned −20° · Heights −1 to 10 ly" in text


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ("--jump 2", "--jump needs --around"),
        ("--around W0910 --subsector B", "not both"),
        ("--format atlas --tilt 30", "--tilt does not apply"),
        ("--format csv --subsector B", "--subsector does not apply"),
        ("--format csv --heights 0 1", "--heights does not apply"),
    ],
)
def test_the_command_refuses_what_does_not_go_together(run, options, refusal):
    assert refusal in run(marches(), *options.split())


@pytest.mark.parametrize("scope", [Scope(), Scope(around="s60", jump=4)])
def test_in_an_svg_a_hazards_clip_ends_with_its_pattern(scope):
    root = ElementTree.fromstring(exported(busy_map(), "map", "svg", scope=scope))
    clips = {f"url(#{clip.get('id')})": clip[0].get("d") for clip in root.findall(".//{*}clipPath")}
    over_names = [
        clips[group.get("clip-path")]
        for group in root.findall(".//{*}g[@clip-path]")
        if "Nodakano" in "".join(group.itertext())
    ]
    # The picture's own frame, and not the many sides of a region.
    assert [outline.count("L") <= 5 for outline in over_names] == [True]
