import json

from starnav import load
from starnav.formats import limits
from starnav.formats.columns import ROLES
from starnav.formats.geojson.layout import KINDS, LISTS
from starnav.model import Settings
from starnav.model.plan import Refuel
from starnav.model.voyage import Payment
from starnav.paths import DOCS
from tests.formats.samples import CSV, EAST_TAB, TAB


def test_import_reports_and_info_counts(cli, write, tmp_path):
    result = cli("import", write("a.csv", CSV + "Lost,,,,\n"), "-o", tmp_path / "a.starnav", "--name", "Mine")
    assert "Came in: 4 stars" in result.stdout
    assert "a.csv, line 6: its x, y or z is missing" in result.stdout
    counts = {"name": "Mine", "grid": "free", "stars": 4, "lanes": 0, "hazards": 0}
    assert json.loads(cli("info", tmp_path / "a.starnav", "--json").stdout).items() >= counts.items()
    assert cli("info", tmp_path / "a.csv").stdout.splitlines()[3].split() == ["Stars", "4"]


def test_a_campaign_is_a_source_too_and_geojson_an_output(cli, write, tmp_path):
    first, text, joined = (tmp_path / name for name in ("a.starnav", "a.geojson", "b.starnav"))
    cli("import", write("west.tab", TAB), "-o", first)
    cli("import", first, "-o", text)
    assert load(text) == load(first)
    east = write("east.tab", EAST_TAB)
    result = cli(
        "import", first, east, "--position", "west=0,0", "--position", "east=-1,0", "-o", joined, "--json"
    )
    assert json.loads(result.stdout)["stars"] == 6
    assert {s.name: s.position for s in load(joined).sectors.values()} == {"west": (0, 0), "east": (-1, 0)}


def test_a_failed_import_changes_nothing(cli, write):
    good, bad, old = write("a.csv", CSV), write("b.csv", "name,x,y\nA,nan,1\n"), write("old.geojson", "mine")
    assert "--force" in cli("import", good, "-o", old).stderr
    result = cli("import", good, bad, "-o", old, "--force")
    assert (result.exit_code, result.stdout, old.read_text(encoding="utf-8")) == (1, "", "mine")
    assert "b.csv: line 2" in result.stderr
    assert cli("import", good, "-o", old.with_suffix(".pdf")).exit_code == 2
    assert cli("import", good, "-o", old, "--position", "1,2").exit_code == 2


def test_the_manual_has_every_limit_role_and_property():
    importing, formats = ((DOCS / f"{page}.md").read_text("utf-8") for page in ("importing", "file-formats"))
    for name, limit in vars(limits).items():
        if name.isupper():
            assert (f"{limit // 10**6} MB" if "BYTES" in name else f"{limit:,}") in importing, name
    assert [role for role in ROLES if f"`{role}`" not in importing] == []
    fields = {
        field for kind in (Settings, *KINDS.values(), Refuel, Payment) for field in kind.__struct_fields__
    }
    assert [name for name in [*fields, *LISTS] if f"`{name}`" not in formats] == []
