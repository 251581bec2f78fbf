"""Books that use nothing but what the manual explains, against odds that are worked out here."""

import re
from pathlib import Path

import pytest

from starnav.model import Course, Settings, Ship
from starnav.paths import DOCS
from starnav.rules import Rules, built_in, open_book, printed_tables, read_book, using, with_house

BOOKS = Path(__file__).parent / "books"


def test_a_space_opera():
    settings = with_house(using(Settings(), open_book(BOOKS / "hyperlanes.toml")), "patrols", 1)
    odds = Rules(settings, Ship()).odds(Course(distance=2, end_tags=("Core",)))
    # 3d6 makes 11 half the time. Half of the rest take twice as long, and a sixth never arrive.
    assert (odds.mishap, odds.diverted) == pytest.approx((1 / 2, 1 / 12))
    assert odds.expected_hours == pytest.approx(32 * (1 + 3 / 11) + 6 / 4)


def test_a_percentile_game_that_rolls_under():
    settings = using(Settings(), open_book(BOOKS / "immaterium.toml"))
    rules, course = Rules(settings, Ship()), Course(distance=1)
    assert rules.check(course).brief == "≤40"
    assert rules.odds(course).expected_hours == pytest.approx(120 * (0.2 * 0.5 + 0.2 + 0.6 * 2) + 24 / 6)
    assert [row[0] for row in printed_tables(settings)[0].rows] == [
        "−20 or better",
        "−19 to 0",
        "+1 or worse",
    ]


def test_the_manuals_fuel_for_dark_stars():
    fuel = re.findall(r"```toml\n(.*?)```", (DOCS / "writing-a-rulebook.md").read_text("utf-8"), re.S)[2]
    rules = Rules(using(Settings(), read_book(built_in("dark-stars").text + fuel)), Ship())
    course = Course(distance=2.5)
    assert (rules.tank.aboard, rules.burn(course)) == (6, 3)
    assert [source.price for source in rules.tank.sources_at(["fuel"])] == [50]
    assert rules.odds(course) == Rules(Settings(), Ship()).odds(course)
