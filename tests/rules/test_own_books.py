"""A GM's own book: the manual's example, what is refused, and changing a campaign's book."""

import random
import re
import tomllib

import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Course, Hazard, Settings, Ship, checked, player_view
from starnav.paths import DOCS
from starnav.rules import (
    BUILT_IN,
    BookError,
    Rules,
    Stats,
    book_of,
    built_in,
    naming,
    read_book,
    resolve,
    with_book,
    with_stat,
)
from starnav.rules.dice import Roller
from starnav.rules.formula import Formula, Text
from starnav.voyage.flight import Flight
from tests.voyage.maps import legs_of, line_map

EXAMPLE, STORMS = re.findall(r"```toml\n(.*?)```", (DOCS / "writing-a-rulebook.md").read_text("utf-8"), re.S)[
    :2
]
DARK_STARS = built_in("dark-stars").text


def own(text, ship=None):
    return Rules(Settings(own_rules=read_book(text).text), ship or Ship())


@pytest.mark.parametrize(("tags", "days"), [(("Core",), 3.5), (("frontier",), 10.5), ((), 17.5)])
def test_the_manuals_example(tags, days):
    rules, course = own(EXAMPLE, Ship(stats=(("engine", 2),))), Course(distance=4, end_tags=tags)
    odds = rules.odds(course)
    assert [odds.planned_hours, odds.expected_hours] == pytest.approx([24 * days / 2] * 2)
    assert resolve(rules, course, Roller(typed=[5])).tally.delay == 24 * 5 / 2
    assert rules.inputs("drift").end_tags == {"core", "frontier"}


def test_the_manuals_check_that_repeats():
    rules = own(EXAMPLE.replace('start = ["trip"]', 'start = ["launch", "trip"]') + STORMS)
    odds = rules.odds(Course(distance=1))
    assert (odds.mishap, odds.expected_hours) == pytest.approx((1 / 6, 24 * (17.5 + 2 / 5)))


@pytest.mark.parametrize(
    ("text", "value"),
    [("1 + 2 * -3", -5), ("8 / 2 / 2 - 1 - 1", 0), ("not 1 > 2 and yes", 1), ("if(no, 1 / 0, a, 7, 8)", 7)],
)
def test_formulas(text, value):
    assert Formula(text)({"a": 1.0}) == value


def test_a_text_shows_formulas_and_nothing_else():
    assert Text("{a * 2} days {")({"a": 2.0}) == "4 days {"
    with pytest.raises(BookError):
        Text("{a:>999999}")


@pytest.mark.parametrize(
    ("old", "new", "place", "reason"),
    [
        ('7-8 = "time_slip"', '7 = "time_slip"', "steps.meltdown_chart.rows", "no row for 8"),
        ('7-8 = "time_slip"', '7-9 = "time_slip"', "steps.meltdown_chart.rows", "overlap"),
        ('"5 or more"', '"5 to 40"', "steps.navigation.rows", "no row for 41 or more"),
        ('7-8 = "time_slip"', '7-8 = "time_slop"', "steps.meltdown_chart", "perhaps “time_slip”"),
        ("slip = 10", "slipp = 10", "steps.time_slip.slipp", "perhaps “slip”"),
        ("slip = 10", 'slip = "distanse"', "steps.time_slip.slip", "perhaps “distance”"),
        ("slip = 10", 'slip = "2 *"', "steps.time_slip.slip", "missing"),
        ("slip = 10", 'slip = "2d6"', "steps.time_slip.slip", "dice do not go"),
        ("slip = 10", "slip = \"__import__('os')\"", "steps.time_slip.slip", "not a function"),
        ("slip = 10", 'slip = "10 / extra"', "steps.time_slip.slip", "divides by zero when extra is 0"),
        ("slip = 10", 'slip = "10 / size"', "steps.time_slip.slip", "divides by zero when size is 0"),
        ("slip = 10", 'then = ["time_slip"]', "steps.time_slip", "endless loop"),
        ("slip = 10", 'then = ["navigation", "hop"]', "steps.time_slip", "must come last"),
        ('then = ["dead_hours"]', 'then = ["hop"]\nhours = -1', "steps.engine_dead.hours", "must give 0"),
        ('dice = "3d8"', 'dice = "99d99"', "steps.engine_repair.dice", "too many outcomes"),
        ("slip = 10", f"then = {['longer_factor', 'major_damage', 'collision'] * 20}", "steps.", "too many"),
        ("slip = 10", "slip = ", "", "line"),
        pytest.param("slip = 10", "#" * 200_000, "", "too large", id="oversized"),
    ],
)
def test_a_fault_is_refused_with_its_place_and_reason(old, new, place, reason):
    with pytest.raises(BookError) as caught:
        read_book(DARK_STARS.replace(old, new))
    assert caught.value.place.startswith(place) and reason in caught.value.reason


WILD = ["0", "-1", "1e300", "nan", "true", '""', "[]", "{}", '"1/0"', '"d0"', '"100d10"', '"{"', "1979-05-27"]


def mutated(generator):
    text = built_in(generator.choice(BUILT_IN)).text
    for _ in range(generator.randint(1, 2)):
        values = list(re.finditer(r'(?<== )("[^"\n]*"|[-\w.]+|\[[^\]\n]*\])', text))
        spot = generator.choice(values)
        new = generator.choice(WILD) if generator.random() < 0.4 else generator.choice(values)[0]
        text = text[: spot.start()] + new + text[spot.end() :]
    return text


def played(text):
    """Whether the book is taken in and its legs can be thrown. Only a StarnavError may stop that."""
    try:
        rules = own(text)
        for space in rules.spaces:
            course = Course(distance=3, space=space, penalty=-4)
            rules.inputs(space), rules.check(course), rules.outcomes(course)
            resolve(rules, course, Roller(seed=1))
    except StarnavError:
        return False
    return True


def test_a_mangled_book_is_played_or_refused():
    generator = random.Random(1)
    assert {played(mutated(generator)) for _ in range(150)} == {False, True}


def test_the_gms_comments_are_kept_and_players_never_get_them():
    text = EXAMPLE.replace("[stats", "about = '''No. #1''' # the duke did it\n[stats", 1) + '# it\'s "him"'
    campaign = changed(Campaign(), text)
    assert book_of(campaign.settings).text == text
    assert "duke" not in repr(player_view(campaign).settings)
    bare = book_of(player_view(campaign).settings).text
    assert "duke" not in bare and "him" not in bare and tomllib.loads(bare) == tomllib.loads(text)


def changed(campaign, book, **more):
    return campaign.applied(with_book(campaign, book, **more))


def test_changing_book_and_back_loses_nothing():
    square = ((((0, 0), (1, 0), (1, 1), (0, 0)),),)
    ship = with_stat(Settings(rules="cepheus"), Ship(drive=1, spaces=("fold",)), "jump", "4")
    hazards = Hazard(id="t", polygons=square), Hazard(id="v", polygons=square, spaces=("void",))
    before = Campaign.of([Settings(spaces=("t-space", "void")), checked(ship), *hazards])
    after = changed(before, "cepheus")
    assert [book_of(after.settings).hazard_ways(after.hazards[key]) for key in "tv"] == [("jump",), ()]
    rules = Rules(after.settings, after.ship)
    assert (rules.spaces, rules.range) == (("jump",), 4)
    assert list(changed(after, "dark-stars").records()) == list(before.records())


def test_an_import_can_take_the_books_ship_and_calendar():
    campaign = changed(Campaign(), "classic-jump", ship=True, calendar=True)
    assert (campaign.ship.name, campaign.settings.start_year) == ("Trader", 1105)
    assert book_of(changed(campaign, EXAMPLE).settings).text == EXAMPLE


def test_a_drive_that_the_field_cannot_hold():
    settings = Settings(own_rules=DARK_STARS.replace('\n6 = { name = "Type 6"', '\n9 = { name = "Type 9"'))
    ship = checked(with_stat(settings, Ship(), "drive", "type 9"))
    assert (Stats(settings, ship)["drive"], Stats(Settings(), ship)["drive"]) == ("9", "3")
    assert with_stat(settings, ship, "drive", "2") == Ship(drive=2)


def test_a_voyage_between_two_dice():
    start = line_map(Ship())
    flight = Flight.begin(start, start.ship, legs_of(start, "abc"), 1)
    flight.answer(1)
    edited = changed(flight.campaign, DARK_STARS.replace("slip = 10", "slip = 3"))
    assert edited.voyages == flight.campaign.voyages
    renamed = changed(flight.campaign, DARK_STARS.replace("meltdown_chart", "chart"))
    assert Flight(renamed, start.ship).question.reason == "Navigation check"
    other = changed(flight.campaign, "plain")
    assert other.voyage_of(start.ship).over and other.ship.place == flight.ship.place
    assert [entry.throws[0].value for entry in other.log.values()] == [1]


def test_an_old_entry_reads_well_in_another_book():
    start = line_map(Ship())
    flight = Flight.begin(start, start.ship, legs_of(start, "ab"), 1)
    flight.answer(17)
    entry, settings = flight.flown[0], Settings(rules="cepheus")
    assert naming.band_name(settings, entry) == "Very smooth"
    assert naming.band_name(settings, replace(entry, events=())) == "Very smooth"
    assert [naming.way_name(settings, key) for key in (entry.space, "deep-warp")] == ["T-Space", "Deep warp"]
    assert naming.unknown_ways(settings, ["jump", "void", "viod"]) == ["viod"]
