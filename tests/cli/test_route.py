import json
import shutil

import pytest
from pypdf import PdfReader

from starnav.document import Document, load
from tests.routing.crossing import crossing, edited
from tests.routing.worlds import ALL_SPACES

LANES = ["Aster", "Nock", "Oriel", "Pike", "Brume"]


@pytest.fixture
def stored(tmp_path):
    def store(campaign, name="map"):
        Document.create(tmp_path / f"{name}.starnav", campaign).close()
        return tmp_path / f"{name}.starnav"

    return store


@pytest.fixture
def path(stored):
    return stored(crossing())


@pytest.fixture
def route(cli, path):
    def run(*args, at=path):
        result = cli("route", at, "aster", "BRUME", *args, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


def test_the_json_has_the_promised_keys(route):
    found = route("--prefer", "fastest")
    assert found["stops"] == ["Aster", "Mid", "Brume"]
    assert found["arrives"] + found["diverted"] + found["lost"] == pytest.approx(1)
    assert (found["planned_hours"], found["mishap"]) == (432, pytest.approx(1 - 0.5 * 0.25))
    assert "deadline_chance" not in found
    leg = {"from": "Mid", "to": "Brume", "space": "t-space", "distance": 3, "charted": False, "penalty": -5}
    assert (leg | {"exposed": False, "planned_hours": 216}).items() <= found["legs"][1].items()


def test_options_come_fastest_first_and_a_deadline_changes_no_choice(route):
    found = route("--options", "--deadline", 30, "--forecast")
    hours = [option["expected_hours"] for option in found["options"]]
    assert (found["complete"], hours, found["options"][-1]["stops"]) == (True, sorted(hours), LANES)
    assert all(o["typical_hours"] < o["bad_case_hours"] and "deadline_chance" in o for o in found["options"])
    assert route("--deadline", 0)["stops"] == route()["stops"]
    assert route("--deadline", 0)["deadline_chance"] == 0


@pytest.mark.parametrize(
    "limit", ["--avoid red", "--avoid mid", "--lanes-only", "--stop-tag fuel", "--max-mishap 0.4"]
)
def test_limits(route, limit):
    assert route("--prefer", "fastest", *limit.split())["stops"] == LANES


def test_waypoints(route):
    mixed = ("--via", "Pike", "--via", "Nock", "--prefer", "fastest")
    assert route(*mixed)["stops"] != LANES == route(*mixed, "--best-order")["stops"]
    assert route(*mixed, "--layover", "pike", 2)["planned_hours"] == pytest.approx(
        route(*mixed)["planned_hours"] + 48
    )
    assert route("--round-trip", "--layover", "Brume", 1, "--prefer", "fastest")["planned_hours"] == 888
    dog_leg = route("--via", "Mid", "--via", "@4.5,1.2", "--prefer", "fastest")
    assert [leg["penalty"] for leg in dog_leg["legs"]] == [0, 0, 0]


def test_spaces(route, stored):
    at = stored(crossing(spaces=ALL_SPACES), "spaces")
    fixed = route("--leg-space", 1, "t-space", "--leg-space", 2, "void", at=at)
    assert [(leg["space"], leg["exposed"]) for leg in fixed["legs"]][:2] == [
        ("t-space", False),
        ("void", True),
    ]
    assert not any(leg["exposed"] for leg in route("--unseen", "--prefer", "fastest", at=at)["legs"])


def test_drives_and_reach(cli, route, path):
    assert [(d["drive"], d["price"]) for d in route("--drives")["drives"]][:2] == [(6, 100), (5, 200)]
    stars = json.loads(cli("route", path, "Aster", "--reach", "time", "--json").stdout)["stars"]
    hours = {star["name"]: star["expected_hours"] for star in stars}
    assert list(hours.values()) == sorted(hours.values())
    assert hours["Brume"] == pytest.approx(route("--prefer", "fastest")["expected_hours"])


@pytest.mark.parametrize(
    "args",
    [
        "Aster Brume --forecast --deadline 30",
        "Aster Brume --options --deadline 40",
        "Aster Brume --drives",
        "Aster --reach risk",
        "Aster Haven",
        "Aster Have",
        "Aster Brume --avoid Undertow",
        "Aster Aster",
        "Aster Brume --range 3 --avoid red",
        "Aster Brume --via haven",
        "Aster Brume --max-mishap 0.25",
    ],
)
def test_without_gm_the_secrets_change_nothing_that_is_printed(cli, stored, path, args):
    secret, clean = (
        cli("route", at, *args.split()) for at in (path, stored(crossing(secrets=False), "clean"))
    )
    assert (secret.exit_code, secret.output) == (clean.exit_code, clean.output)
    assert secret.output


def test_gm_plans_on_the_true_map(route):
    assert route("--gm", "--prefer", "safest")["stops"] == ["Aster", "Haven", "Brume"]


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        ("Aster", 2, "FROM and TO"),
        ("Aster Brum", 1, "Did you mean Brume?"),
        ("Aster Brume --range 1", 1, "range"),
        ("Aster Brume --layover Mid 1", 1, "--via"),
        ("Aster Brume --leg-space 9 void", 1, "no leg 9"),
        ("Aster Brume --deadline nan", 2, "finite"),
        ("Aster Brume --options --drives", 2, "not both"),
        ("Aster Brume --reach time", 2, "FROM alone"),
        ("Aster Brume -o trip.docx", 1, ".pdf"),
        ("--saved x", 2, "--gm"),
        ("--saved x --gm", 1, "No saved route"),
        ("Aster Brume --drive 1 --save-as x", 1, "ship"),
    ],
)
def test_refusals(cli, path, args, code, words):
    result = cli("route", path, *args.split())
    assert (result.exit_code, result.stdout) == (code, "")
    assert words in result.stderr


def test_an_itinerary_replaces_a_file_only_with_force(cli, route, path, tmp_path):
    out = tmp_path / "trip.md"
    out.write_text("mine")
    assert cli("route", path, "Aster", "Brume", "-o", out).exit_code == 1
    assert out.read_text(encoding="utf-8") == "mine"
    route("--prefer", "safest", "-o", out, "--force")
    assert "Oriel" in out.read_text("utf-8")
    assert "Undertow" not in out.read_text("utf-8")


def test_a_saved_route_is_shown_as_outdated_and_left_as_it_was(cli, route, path, stored):
    assert route("--prefer", "safest", "--save-as", "Long way")["stops"] == LANES
    assert cli("route", path, "Aster", "Mid", "--save-as", "long way").exit_code == 1
    assert cli("route", path, "--gm", "--saved", "long way").stderr == ""
    later = stored(edited(load(path), "undertow", secret=False), "later")
    result = cli("route", later, "--gm", "--saved", "long way", "--json")
    assert json.loads(result.stdout)["stops"] == LANES
    assert "outdated" in result.stderr
    assert load(later).routes == load(path).routes


def test_regina_to_mora(cli, shared, tmp_path, qapp):
    sector = shutil.copy(shared / "traveller" / "M1105" / "Spinward Marches.tab", tmp_path)
    out = tmp_path / "trip.pdf"
    result = cli(
        "route",
        sector,
        "Regina",
        "Mora",
        "--rules",
        "dark-stars",
        "--range",
        2,
        "--prefer",
        "safest",
        "-o",
        out,
    )
    assert "11 legs, 21 pc" in result.stdout
    assert "Mora" in PdfReader(out).pages[0].extract_text()
