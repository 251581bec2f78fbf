import os
import subprocess
import sys

import pytest

from starnav import load
from starnav.model import SavedRoute, Star
from starnav.store.database import write_campaign
from tests.export.charts import STAMPS, adding, chain, changing, flown, pdf_pages, plan_of


@pytest.fixture
def source(tmp_path, monkeypatch):
    campaign = adding(flown(chain()), Star(id="x", name="Hush", x=0.0, y=-3.0, secret=True))
    plan = plan_of(campaign)
    saved = SavedRoute(id="r", name="Milk run", trip=plan.trip, route=plan.route)
    write_campaign(tmp_path / "in.starnav", adding(campaign, saved))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "in.starnav"


@pytest.mark.parametrize("name", ["out.geojson", "out.starnav", "out.csv", "out.tab"])
def test_map_data_reads_back_and_the_command_says_which_copy(cli, source, name):
    assert "players’ copy" in cli("export", source, "-o", name).stdout
    assert len(load(name).stars) == 4
    assert "GM’s copy" in cli("export", source, "-o", name, "--gm", "--force").stdout
    assert len(load(name).stars) == 5


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("trip.pdf", ["--route", "milk RUN", "--paper", "letter"], "ITINERARY"),
        ("log.pdf", ["--log"], "VOYAGE LOG"),
        ("atlas.pdf", ["--format", "atlas"], "STAR ATLAS"),
        ("map.PDF", ["--around", "Port01", "--radius", "2", "--title", "Near home"], "Near home"),
        ("wall.pdf", ["--format", "poster", "--route", "Milk run"], "column 1 of 2"),
    ],
)
def test_what_the_options_choose(cli, source, name, options, words):
    assert cli("export", source, "-o", name, *options).exit_code == 0
    assert words in pdf_pages(source.with_name(name).read_bytes())[0]


@pytest.mark.parametrize(
    ("name", "options", "existing"),
    [("a.png", [], "a.png"), ("a.png", ["--format", "foundry"], "a.journal.json"), ("a.tab", [], "a.xml")],
)
def test_no_file_is_replaced_without_force(cli, source, name, options, existing):
    source.with_name(existing).write_text("mine")
    result = cli("export", source, "-o", name, *options)
    assert (result.exit_code, f"{existing} exists" in result.stderr) == (1, True)
    assert {path.name for path in source.parent.iterdir()} == {"in.starnav", existing}
    assert source.with_name(existing).read_text(encoding="utf-8") == "mine"
    assert cli("export", source, "-o", name, *options, "--force").exit_code == 0
    assert source.with_name(existing).read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        (["-o", "in.starnav", "--force"], 1, "this command's input"),
        (["-o", "a.docx"], 1, ".png, .svg"),
        (["-o", "a.md"], 1, "--route"),
        (["-o", "gone/a.svg"], 1, "Cannot write"),
        (["-o", "a.png", "--log"], 1, "voyage log"),
        (["-o", "a.md", "--route", "Beer run"], 1, "Milk run"),
        (["-o", "a.png", "--around", "Hush"], 1, "No star is called"),
        (["-o", "a.geojson", "--around", "Port01"], 2, "--around does not apply"),
        (["-o", "a.png", "--radius", "3"], 2, "needs --around"),
        (["-o", "a.png", "--width", "99999"], 2, "30000"),
    ],
)
def test_refusals_say_why_and_write_nothing(cli, source, options, code, words):
    result = cli("export", source, *options)
    assert (result.exit_code, words in result.stderr) == (code, True)
    assert list(source.parent.iterdir()) == [source]


def test_a_saved_route_that_is_outdated_or_secret(cli, source):
    write_campaign(source, changing(load(source), "maw", penalty=-9))
    assert "outdated" in cli("export", source, "-o", "a.md", "--route", "Milk run").stderr
    assert "The Maw (−9)" in source.with_name("a.md").read_text("utf-8")
    write_campaign(source, changing(load(source), "r", secret=True))
    assert "is secret" in cli("export", source, "-o", "b.md", "--route", "Milk run").stderr


def test_it_needs_no_display_and_another_process_writes_the_same_bytes(source, pytestconfig):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "starnav", "export", source, "-o", source.with_name("map.pdf")]
    files = []
    for seed in "12":
        env = bare | {"PYTHONHASHSEED": seed}
        result = subprocess.run(
            [*command, "--force"], env=env, cwd=pytestconfig.rootpath, capture_output=True
        )
        assert (result.returncode, result.stderr) == (0, b"")
        files.append(source.with_name("map.pdf").read_bytes())
    assert "Port02" in pdf_pages(files[0])[0]
    assert STAMPS.sub(b"", files[0]) == STAMPS.sub(b"", files[1])
