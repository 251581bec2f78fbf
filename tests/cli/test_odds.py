import json

import pytest


def test_the_example_in_the_rules(cli):
    odds = json.loads(cli("odds", "--distance", 2, "--json").stdout)
    assert (odds["planned_hours"], odds["mishap"]) == (144, 0.5)
    assert odds["expected_hours"] == pytest.approx(1.1242 * 144 + 30.38, abs=0.02)
    assert (
        odds["arrives"] + odds["diverted"] + odds["lost"] == pytest.approx(1) == sum(odds["bands"].values())
    )
    lane = json.loads(cli("odds", "--distance", 2, "--charted", "--json").stdout)
    assert (lane["mishap"], lane["bands"]["no_roll"]) == (0.1, 0.8)


def test_the_table_gives_the_number_to_roll(cli):
    text = cli("odds", "--distance", 1, "--penalty", -3, "--drive", 0, "--no-pilot", "--save", 12).stdout
    assert "17 or more (d20 −5 against 12)" in text and "Major setback" in text


def test_other_spaces(cli):
    assert (
        json.loads(cli("odds", "--distance", 30, "--spaces", "void", "--beacon", "--json").stdout)["lost"]
        == 1e-4
    )
    assert "15 or more" in cli("odds", "--distance", 1, "--spaces", "charged", "--chart-age", 14).stdout


@pytest.mark.parametrize(
    ("arguments", "code"), [(("nan",), 2), ((-1,), 2), ((1, "--penalty", 3), 2), ((3, "--range", 2), 1)]
)
def test_refusals(cli, arguments, code):
    result = cli("odds", "--distance", *arguments)
    assert (result.exit_code, result.stdout) == (code, "") and "Error" in result.stderr


def test_another_book_and_its_stats(cli):
    stats = "--stat", "unrefined=yes", "--stat", "overdue=3"
    odds = json.loads(cli("odds", "--distance", 2, "--rules", "classic-jump", *stats, "--json").stdout)
    assert (odds["rules"], odds["planned_hours"]) == ("classic-jump", 168)
    assert odds["mishap"] == pytest.approx(10 / 36)
    assert cli("odds", "--distance", 3, "--rules", "classic-jump", "--range", 3).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--drive", 3), "--rules dark-stars"),
        (("--stat", "warp=9"), "Its stats: jump, tons"),
        (("--stat", "jump=7"), "from 1 to 6"),
        (("--stat", "scoops=maybe"), "yes or no"),
        (("--stat", "jump"), "NAME=VALUE"),
        (("--stat", "fuel=3"), "from 0 to 2"),
        (("--spaces", "void"), "jump"),
        (("--distance", 6, "--range", 6, "--stat", "navigator=-3"), "cannot plot"),
    ],
)
def test_refusals_under_another_book(cli, arguments, words):
    result = cli("odds", "--distance", 1, "--rules", "cepheus", *arguments)
    assert result.exit_code and words in result.stderr


def test_a_book_is_written_out_edited_and_used(cli, tmp_path):
    mine = tmp_path / "mine.toml"
    assert "spike-drive" in cli("rules").stdout
    assert cli("rules", "dark-stars", "-o", mine).exit_code == 0
    assert "exists" in cli("rules", "plain", "-o", mine).stderr
    added = '[stats.drive.options]\nwarp = { name = "Warp", figures = { hours = 5 } }'
    mine.write_text(mine.read_text("utf-8").replace("[stats.drive.options]", added), "utf-8-sig")
    odds = json.loads(cli("odds", "--distance", 2, "--rules", mine, "--stat", "drive=warp", "--json").stdout)
    assert odds["planned_hours"] == 10
    assert "Dark Stars (house rules)" in cli("rules", mine).stdout
    mine.write_text("name = ")
    assert "mine.toml" in cli("rules", mine).stderr
