import pytest

from starnav.model import Settings
from starnav.model.calendar import date_text
from starnav.model.words import average, chance, distance, duration


@pytest.mark.parametrize(
    ("hours", "text"),
    [
        (0, "0 h"),
        (0.25, "15 min"),
        (1.5, "1 h 30 min"),
        (23.999, "1 d"),
        (292, "12 d 4 h"),
        (8759.9, "1 y"),
        (8760e6, "1,000,000 y"),
        (-26, "−1 d 2 h"),
    ],
)
def test_duration(hours, text):
    assert duration(hours) == text


def test_only_a_certainty_reads_as_one():
    assert [chance(p) for p in (0, 1 / 185, 0.37, 0.9999, 1)] == ["0%", "1 in 185", "37%", ">99%", "100%"]


def test_parsecs():
    assert [distance(d, Settings()) for d in (0, 0.25, 10, 20.04, 1200)] == [
        "0 pc",
        "0.25 pc",
        "10 pc",
        "20 pc",
        "1,200 pc",
    ]


def test_the_calendar_has_no_first_or_last_year():
    settings = Settings(start_year=1105, start_day=365, date_format="{doy}-{year} {other}")
    assert date_text(settings, 24) == "001-1106 {other}"
    assert date_text(settings, 8760e6 + 1.5, time=True) == "365-1001105 {other} 01:30"
    assert date_text(settings, -8760 * 2000) == "365--895 {other}"
    assert date_text(Settings(), 59 * 24) == "1 Mar 3200"


def test_a_small_average_never_reads_as_none():
    assert [average(n) for n in (0, 0.001, 0.03, 0.0999, 1.44)] == ["0", "<0.01", "0.03", "0.1", "1.4"]
