import random

import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Settings
from starnav.model.calendar import DATE_FORMATS, date_text, day_of, moment_text, parse_date, understood
from starnav.model.settings import Month

MARCH_3 = Settings(now=61 * 24 + 6)
OWN_PATTERNS = (
    "{dd}/{mm}/{year}",
    "{mm}/{dd}/{year}",
    "Stardate {year}{doy}",
    "{year}:{mm}:{dd}",
    "{n}",
    "{day}. of {month} (AE {year}) {unknown} [{doy}]",
    "{mon}{dd} '{year}",
)
CALENDARS = [
    (),
    (Month(name="Year", days=400),),
    tuple(Month(name=name, days=40) for name in ("Frostfall", "Frostmelt", "Sun", "Sunset", "Große Ernte")),
    tuple(Month(name=f"Moon {number}", days=number) for number in range(1, 15)),
    tuple(Month(name=name, days=9) for name in ("I", "II", "III", "IV", "一月")),
]


@pytest.mark.parametrize("months", CALENDARS)
@pytest.mark.parametrize("pattern", DATE_FORMATS + OWN_PATTERNS)
def test_every_date_that_is_shown_reads_back(pattern, months):
    rng = random.Random(pattern)
    for _ in range(25):
        year = rng.choice([3200, 1105, 1, -40])
        settings = Settings(date_format=pattern, months=months, start_year=year, start_day=rng.randint(1, 40))
        minute = rng.randint(-(10 ** rng.randint(3, 13)), 10 ** rng.randint(3, 13))
        hours = (minute + 0.5) / 60
        case = rng.choice([str, str.upper, str.lower])
        with_time = date_text(settings, hours, time=True)
        assert parse_date(settings, case(with_time)) == pytest.approx(minute / 60, abs=1e-3, rel=0)
        assert date_text(settings, parse_date(settings, with_time), time=True) == with_time
        day = date_text(settings, hours)
        assert parse_date(settings, case(day)) == day_of(hours) * 24
        end = parse_date(settings, case(day), end_of_day=True)
        assert moment_text(settings, end, end_of_day=True) == day
        assert end > day_of(hours) * 24 + 23.99


@pytest.mark.parametrize("pattern", DATE_FORMATS)
def test_any_built_in_style_is_read_in_any_other(pattern):
    for own in DATE_FORMATS:
        text = date_text(Settings(date_format=pattern), 1000.5, time=True)
        assert parse_date(Settings(date_format=own), text) == 1000.5


@pytest.mark.parametrize("pattern", ["{day} {mon}", "{month} {year}", "{year}", "{doy}", "{dd}"])
@pytest.mark.parametrize("end_of_day", [False, True])
def test_a_pattern_that_leaves_something_out_reads_back_as_the_same_text(pattern, end_of_day):
    settings = replace(MARCH_3, date_format=pattern)
    for day in range(0, 800, 17):
        text = date_text(settings, day * 24)
        assert date_text(settings, parse_date(settings, text, end_of_day=end_of_day)) == text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("30 Mar", "30 Mar 3200, in 26 d 18 h"),
        ("by march 30th", "30 Mar 3200, in 26 d 18 h"),
        ("2 Mar", "2 Mar 3201, in 363 d 18 h"),
        ("3 Mar", "3 Mar 3200, 6 h ago"),
        ("30/3", "30 Mar 3200, in 26 d 18 h"),
        ("+27 d", "30 Mar 3200 06:00, in 27 d"),
        ("27 days", "30 Mar 3200 06:00, in 27 d"),
        ("in 1 week 2h", "10 Mar 3200 08:00, in 7 d 2 h"),
        ("1.5 days ago", "1 Mar 3200 18:00, 1 d 12 h ago"),
        ("−2 d", "1 Mar 3200 06:00, 2 d ago"),
        ("Today", "3 Mar 3200 06:00, now"),
        ("14:30", "3 Mar 3200 14:30, in 8 h 30 min"),
        ("tomorrow at 9:15", "4 Mar 3200 09:15, in 1 d 3 h"),
    ],
)
def test_short_ways_to_give_a_date(typed, meant):
    assert understood(MARCH_3, parse_date(MARCH_3, typed)) == meant


def test_only_a_day_with_no_time_means_its_end():
    def meant(typed):
        return understood(MARCH_3, parse_date(MARCH_3, typed, end_of_day=True), end_of_day=True)

    assert meant("30 Mar") == "the end of 30 Mar 3200, in 27 d 18 h"
    assert meant("today") == "the end of 3 Mar 3200, in 18 h"
    assert meant("30 Mar 00:00") == "30 Mar 3200 00:00, in 26 d 18 h"
    assert meant("27 days") == "30 Mar 3200 06:00, in 27 d"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("30", "a number of days or a day of the month"),
        ("3/4/3200", "4 March 3200 or 3 April 3200"),
        ("105-200", "19 July 105 or 15 April 200"),
        ("30 Feb", "February has 28 days"),
        ("0 Mar", "March has 31 days"),
        ("3200-366", "a year has 365 days"),
        ("3 Mar 24:00", "00:00 to 23:59"),
        ("30.3", "a number of days"),
        ("soon", "Try “3 Mar 3200”"),
        ("", "is not a date"),
        ("+" + "9" * 400 + " y", "too far off"),
        ("1 Jan 99999999999999999", "too far off"),
        ("1" * 5000, "at most 1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_say_why(typed, reason):
    with pytest.raises(StarnavError, match=reason):
        parse_date(MARCH_3, typed)


def test_own_months():
    settings = Settings(months=CALENDARS[2])
    assert [date_text(settings, day * 24) for day in (40, 199, 200)] == [
        "1 Frostmelt 3200",
        "40 Gro 3200",
        "1 Frostfall 3201",
    ]
    assert understood(settings, parse_date(settings, "+2 y")) == "1 Frostfall 3202, in 400 d"
    with pytest.raises(StarnavError, match="2 Frostfall 3200 or 2 Frostmelt 3200"):
        parse_date(settings, "2 Frost")


def test_any_typing_is_read_or_refused():
    rng = random.Random(1)
    bits = [
        *[
            "0",
            "3",
            "30",
            "-",
            "/",
            ":",
            ".",
            ",",
            "+",
            "²",
            "٣",
            "İ",
            "mar",
            "day",
            "d",
            "y",
            "ago",
            "today",
            "th",
        ],
        " ",
        " ",
        "\0",
        "9" * 17,
    ]
    outcomes = set()
    for _ in range(3000):
        settings = Settings(date_format=rng.choice([*DATE_FORMATS, "", "{", "{day}{mm}{year}"]))
        try:
            hours = parse_date(settings, "".join(rng.choices(bits, k=rng.randint(0, 6))))
        except StarnavError:
            outcomes.add("refused")
        else:
            assert understood(settings, hours)
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
