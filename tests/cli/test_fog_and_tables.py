import json

import pytest
from click.testing import CliRunner

from starnav.cli import main
from starnav.document import Document, load
from starnav.model import Lane, player_view
from tests.voyage.maps import line_map, region


@pytest.fixture
def run(tmp_path):
    """run(command, *arguments) on a stored campaign."""
    path = tmp_path / "reach.starnav"
    Document.create(path, line_map(region(0.5, 1.5, penalty=0), Lane(id="l", a="b", b="c"))).close()

    def run(command, *arguments, stdin=None, code=0):
        result = CliRunner().invoke(main, [*command.split(), str(path), *arguments], input=stdin)
        assert result.exit_code == code, result.output
        return result.output

    run.campaign = lambda: load(path)
    return run


def test_fog_fly_and_lift(run):
    assert run("fog") == "Fogged 2 stars. Unsurveyed: 2 of 3.\n"
    flight = json.loads(run("fly", "Aster", "Brume", "--dice", "13", "--commit", "--json"))
    assert flight["legs"][0]["surveyed"] == ["Brume"]
    assert json.loads(run("fog", "Aster", "--json")) == {"changed": 1, "unsurveyed": 2, "stars": 3}
    assert "No star is called “Nowhere”" in run("fog", "Nowhere", code=1)
    assert run("fog", "--lift") == "Lifted the fog from 2 stars. Unsurveyed: 0 of 3.\n"


def test_tables_are_written_flown_and_thrown(run):
    trip = "Aster", "Cinder", "--seed", "3", "--json"
    plain = json.loads(run("fly", *trip))
    lines = "1-3 Pirates from [[Aster]]\n4-6 Nothing\n"
    said = run("encounters set", "Raids", "-", "--region", "the maw", stdin=lines)
    assert said == "Raids (d6). On a leg through The Maw.\n"
    run("encounters set", "Customs", "-", "--lane", "Cinder - Brume", "--on", "arrival", stdin="A search")
    assert "On arrival by Brume – Cinder" in run("encounters list")
    flight = json.loads(run("fly", *trip, "--table-dice", "2"))
    raid, customs = (leg.pop("encounters")[0] for leg in flight["legs"])
    assert flight == plain and customs["result"] == "A search"
    assert raid == {
        "table": "Raids",
        "dice": "d6",
        "value": 2,
        "how": "typed",
        "result": "Pirates from Aster",
    }
    assert "Customs (d1): 1 → A search" in run("fly", *trip[:-1])
    assert run("encounters throw", "raids", "--dice", "5") == "Raids (d6): 5 [typed] → Nothing\n"
    assert not run.campaign().log
    run("encounters throw", "Raids", "--commit")
    run("encounters throw", "Raids", "--dice", "1", "--tell")
    run("encounters delete", "Raids")
    assert [entry.notes for entry in player_view(run.campaign()).log.values()] == ["Pirates from [[Aster]]"]
    assert [table["name"] for table in json.loads(run("encounters list", "--json"))["tables"]] == ["Customs"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "said"),
    [
        (["-"], "1-2 A\n4 B", "No line has 3"),
        (["-"], b"\xff", "is not UTF-8 text"),
        (["-"], "A\n" * 200_000, "more than the 200,000 letters"),
        (["-", "--region", "Mew"], "A", "No region is called “Mew”"),
        ([], None, "Give a FILE of its lines"),
    ],
    ids=["gap", "bytes", "long", "region", "no file"],
)
def test_a_bad_table_is_refused(run, arguments, stdin, said):
    assert said in run("encounters set", "Raids", *arguments, stdin=stdin, code=1)
    assert not run.campaign().encounters
