"""`route` under each rulebook, with fuel, gates and choke points."""

import json

import pytest

from starnav.document import Document
from starnav.rules import BUILT_IN, built_in
from tests.export.charts import chain, changing, under

DARK_STARS_WORDS = ("t-space", "t-drive", "meltdown", "d20", "hull", "save ")
SECTOR = (
    "Hex\tName\tUWP\tRemarks\tZone\tPBG\tBases\tAllegiance\tStars\n"
    "0101\tAster\tA788899-C\t\t\t703\t\tIm\tF7 V\n"
    "0103\tBrume\tB564500-B\t\t\t210\t\tIm\tG2 V\n"
)


@pytest.fixture
def route(cli, tmp_path):
    def run(campaign, *args, end="Port03"):
        (path := tmp_path / "map.starnav").unlink(missing_ok=True)
        Document.create(path, campaign).close()
        return cli("route", path, "Port00", end, *args)

    return run


def answer(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("book", BUILT_IN)
@pytest.mark.parametrize("question", [(), ("--forecast", "--deadline", 90), ("--options",), ("--drives",)])
def test_a_report_names_its_book_and_uses_no_others_words(route, book, question):
    campaign = under(book, chain())
    result = route(campaign, *question)
    if question == ("--drives",) and book == "plain":
        assert (result.exit_code, "no drives to compare" in result.output) == (1, True)
        return
    assert f"Rules: {built_in(book).title}" in result.stdout
    assert answer(route(campaign, *question, "--json"))["rules"] == book
    if book != "dark-stars":
        assert [word for word in DARK_STARS_WORDS if word in result.stdout.lower()] == []
    if book == "plain":
        assert [word for word in ("mishap", "roll", "fuel", "cost") if word in result.stdout.lower()] == []


def test_rules_and_stats_change_one_command(route, tmp_path):
    mine = tmp_path / "mine.toml"
    mine.write_text(built_in("plain").text.replace("default = 7", "default = 5"), "utf-8")
    assert answer(route(chain(), "--rules", mine, "--json"))["planned_hours"] == 3 * 5 * 24
    given = "--rules", "plain", "--stat", "days_per_jump=1", "--range", 6, "--json"
    assert answer(route(chain(), *given))["planned_hours"] == 24
    refused = route(chain(), "--rules", "plain", "--save-as", "Run")
    assert (refused.exit_code, "Leave out --rules" in refused.output) == (1, True)


@pytest.mark.parametrize("flag", [("--drive", 2), ("--spaces", "t-space"), ("--leg-space", 1, "t-space")])
def test_a_script_for_a_traveller_file_is_told_what_to_add(cli, tmp_path, flag):
    (path := tmp_path / "sector.tab").write_text(SECTOR, "utf-8")
    command = "route", path, "Aster", "Brume", *flag
    refused = cli(*command)
    assert refused.exit_code != 0
    assert "--rules dark-stars" in " ".join(refused.output.split())
    found = answer(cli(*command, "--rules", "dark-stars", "--by", "30 Jan 3200", "--json"))
    assert found["planned_hours"] == (96 if flag[0] == "--drive" else 144)
    assert 0.5 < found["deadline_chance"] < 1


def test_choke_points(route):
    found = answer(route(chain(), "--choke-points", "--json"))
    assert (found["must_pass"], found["blockade"]) == (["Port01", "Port02"], ["Port01"])
    assert "Port01 and Port02" in route(chain(), "--choke-points").stdout
    assert "leaves no choke point" in route(chain(), "--choke-points", "--range", 6).stdout
    assert route(chain(), "--choke-points", "--options").exit_code == 2


def test_the_report_and_the_options_show_refuelling_and_cost(route):
    campaign = changing(under("classic-jump", chain()), "s1", tags=("refined fuel", "gas giant"))
    text = route(campaign, "--prefer", "fastest").stdout
    assert "Refuel at Port01: 2 parsecs, refined fuel, 20,000 cr" in text
    assert "40,000 cr in fuel" in text
    listed = route(campaign, "--options").stdout
    assert "20,000 cr" in next(line for line in listed.splitlines() if "cheapest" in line)
    assert "Port01 (gas giant)" in listed
    assert answer(route(campaign, "--prefer", "cheapest", "--json"))["cost"] == 20_000


def test_fuel_sources(route):
    campaign = changing(under("classic-jump", chain()), "s1", tags=("refined fuel", "gas giant"))
    found = answer(route(campaign, "--prefer", "cheapest", "--fuel-from", "Refined fuel", "--json"))
    assert [leg["refuel"] and leg["refuel"]["source"] for leg in found["legs"]] == [
        None,
        "refined",
        "refined",
    ]
    assert route(campaign, "--fuel-from", "none").exit_code == 1
    assert route(campaign, "--fuel-from", "none", "--stat", "tank=6").exit_code == 0
    assert "gas_giant" in route(campaign, "--fuel-from", "coal").output
    assert "has no fuel" in route(chain(), "--fuel-from", "water").output


def test_any_of_several_stop_tags_will_do(route):
    campaign = changing(changing(chain(), "s1", tags=("inn",)), "s2", tags=("yard",))
    assert route(campaign, "--stop-tag", "inn").exit_code == 1
    assert route(campaign, "--stop-tag", "inn", "--stop-tag", "yard").exit_code == 0


def test_deep_space_crosses_a_rift(route):
    ship = "--stat", "jump=1", "--stat", "tank=2"
    campaign = under("classic-jump", chain())
    assert route(campaign, *ship, end="Port01").exit_code == 1
    found = answer(route(campaign, *ship, "--deep-space", "--prefer", "fewest-jumps", "--json", end="Port01"))
    assert [leg["fuel_left"] for leg in found["legs"]] == [1, 0]


def test_a_right_to_left_name_does_not_turn_its_line_round(route):
    lines = route(changing(chain(), "s1", name="נמל")).stdout.splitlines()
    assert [line[0] for line in lines if "נמל" in line] == ["\u200e", "\u200e"]
