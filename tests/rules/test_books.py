"""The five books: their odds, their dice, their fuel, and what a solver may assume of them."""

import csv
import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Course, Settings, Ship
from starnav.rules import BUILT_IN, Resolver, Rules, built_in, printed_tables, read_book, resolve, with_stat
from starnav.rules.dice import Dice, Roller


def rules_of(name, stats=""):
    settings, ship = Settings(rules=name), Ship()
    for pair in stats.split():
        ship = with_stat(settings, ship, *pair.split("="))
    return Rules(settings, ship)


COLUMNS = ("planned_hours", "expected_hours", "mishap", "arrives", "diverted", "lost")
SAMPLE = """
classic-jump,1,-3,0,jump=6 unrefined=yes,168,168,0.277777777777778,0.722222222222222,0.25,0.0277777777777778
cepheus,5,0,0,jump=6 navigator=2,168,216.363732487444,0.027006172839506,0.972993827160494,0.027006172839506,0
spike-drive,3,-3,0,rating=3 skill=0 trim=yes,108,1015.2,1,0.5,0.5,0
spike-drive,1,0,0,skill=2,144,164.825354462052,0.166666666666667,0.990909090909091,0.00909090909090909,0
"""


def assert_matches(name, distance, penalty, charted, stats, *figures):
    course = Course(distance=float(distance), penalty=int(penalty), charted=charted == "1")
    odds = rules_of(name, stats).odds(course)
    ours = [getattr(odds, column) for column in COLUMNS]
    assert ours == pytest.approx([float(figure) for figure in figures], rel=1e-9, abs=0)


@pytest.mark.parametrize("row", SAMPLE.strip().splitlines())
def test_the_sample_of_exact_odds(row):
    assert_matches(*row.split(","))


def test_all_the_exact_odds(shared):
    with (shared / "book-odds.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    assert len(rows) > 100
    for row in rows:
        assert_matches(*row)


@pytest.mark.parametrize(
    ("name", "stats", "distance", "penalty"),
    [
        ("classic-jump", "unrefined=yes overdue=2", 2, -2),
        ("cepheus", "jump=6 navigator=0 engineer=0", 5, -1),
        ("spike-drive", "rating=3 skill=0", 3, -2),
        ("plain", "days_per_parsec=2", 2.5, -2),
    ],
)
def test_thrown_legs_agree_with_the_odds_and_the_outcomes(name, stats, distance, penalty):
    rules, course, runs = rules_of(name, stats), Course(distance=distance, penalty=penalty), 2000
    odds, outcomes, roller = rules.odds(course), rules.outcomes(course), Roller(seed=3)
    flown = [resolve(rules, course, roller) for _ in range(runs)]

    def agrees(count, p):
        return count / runs == pytest.approx(p, abs=4 * math.sqrt(max(p * (1 - p), 0) / runs) + 1e-9)

    assert agrees(sum(leg.tally.mishap for leg in flown), odds.mishap)
    for fate in ("arrives", "diverted", "lost"):
        assert agrees(sum(leg.tally.fate == fate for leg in flown), getattr(odds, fate))
    for band, p in odds.bands.items():
        assert agrees(sum(leg.band == band for leg in flown), p)
    timed = [(odds.planned_hours * o.factor + o.delay, o.chance) for o in outcomes if o.fate == "arrives"]
    assert sum(o.chance for o in outcomes) == pytest.approx(1)
    assert sum(hours * p for hours, p in timed) / odds.arrives == pytest.approx(odds.expected_hours)
    times = [odds.planned_hours * f.tally.factor + f.tally.delay for f in flown if f.tally.fate == "arrives"]
    for limit in (0.91 * odds.expected_hours, 1.01 * odds.expected_hours, 1.31 * odds.expected_hours):
        assert agrees(sum(t <= limit for t in times), sum(p for hours, p in timed if hours <= limit))


@pytest.mark.parametrize(("navigator", "success"), [(0, 15 / 36), (-4, 1 / 36)])
def test_merged_outcomes_are_good_to_half_a_point(navigator, success):
    rules, course = rules_of("cepheus", f"navigator={navigator}"), Course(distance=4)
    # The exact chance of each whole number of 200 seconds, try by try.
    plot, trying = np.zeros(30_000), np.ones(1)
    for _ in range(900):
        trying = np.convolve(trying, spaced(Dice(1, 6), 5))
        plot[: len(trying)] += success * trying
        trying *= 1 - success
    bands = rules.odds(course).bands
    haul = bands["inaccurate"] * spaced(Dice(1, 6), 24 * 18)
    haul[0] = bands["on_time"]
    exact = np.cumsum(np.convolve(np.convolve(plot, spaced(Dice(6, 6), 18)), haul))
    arriving = [o for o in rules.outcomes(course) if o.fate == "arrives"]
    assert len(arriving) < 1000
    for tick in range(0, 6000, 7):
        ours = sum(o.chance for o in arriving if o.delay <= 148 + tick / 18 + 1e-6)
        assert ours == pytest.approx(exact[tick], abs=0.005)


def spaced(dice, ticks):
    chances = np.zeros(dice.high * ticks + 1)
    for total, chance in dice.chances().items():
        chances[total * ticks] = chance
    return chances


@pytest.mark.parametrize("name", BUILT_IN)
def test_legs_that_agree_on_the_inputs_have_the_same_figures(name):
    rules = rules_of(name)
    for space in rules.book.ways:
        inputs, seen = rules.inputs(space), {}
        fields = ("penalty", "in_region", "charted", "modifier", "beacon", "unrefined")
        for values in itertools.product((0, -2), *[(False, True)] * 2, (0, -1), *[(False, True)] * 2):
            for distance in (1.2, 2, 3.5):
                course = Course(distance=distance, space=space, **dict(zip(fields, values, strict=True)))
                odds = rules.odds(course)
                key = [getattr(course, field) for field in fields if getattr(inputs, field)]
                figures = [odds.mishap, odds.arrives, rules.burn(course)]
                if inputs.by_distance == "linear":
                    hourly, fixed = rules.rate(course)
                    assert hourly * distance + fixed == pytest.approx(odds.expected_hours)
                else:
                    assert inputs.by_distance == "steps"
                    key.append(math.ceil(distance))
                    figures.append(odds.expected_hours)
                assert seen.setdefault(tuple(key), figures) == figures


def test_the_inputs_leave_out_what_cannot_matter():
    assert rules_of("plain").inputs("travel")[:7] == ("linear", *[False] * 6)
    assert rules_of("dark-stars").inputs("t-space").by_distance == "linear"
    assert not rules_of("dark-stars").inputs("void").charted
    assert rules_of("cepheus").inputs("jump").unrefined
    assert not rules_of("cepheus", "purifier=yes").inputs("jump").unrefined


def test_one_throw_feeds_another_and_a_misjump_offers_a_place():
    resolver = Resolver(rules_of("cepheus"), Course(distance=2))
    leg = resolver.finish(resolver.start(), Roller(typed=[1, 2, 3, 9, 3, 4, 5, 3, 2, 20]))
    assert leg.throws[5].modifiers == (("Effect", -4),) and leg.band == "misjump"
    assert leg.tally.delay == pytest.approx(168 + 4000 / 3600)
    assert resolver.offer(leg) == (15, 60, False)


def test_what_to_roll():
    assert rules_of("classic-jump").check(Course(distance=1)) is None
    assert rules_of("classic-jump", "overdue=2").check(Course(distance=1)).brief == "≤10"
    assert rules_of("cepheus").check(Course(distance=1)).text == "8 or more (2d6 + Effect against 8)"
    assert rules_of("spike-drive").check(Course(distance=2)).brief == "7+"
    assert rules_of("dark-stars").check(Course(distance=1, charted=True)).brief == "(13+)"


def test_a_leg_that_can_never_arrive_is_barred():
    rules, course = rules_of("cepheus", "navigator=-3"), Course(distance=6)
    assert "cannot plot" in rules.leg_barred(course) and rules.odds(course).arrives == 0
    with pytest.raises(StarnavError, match="cannot be flown"):
        resolve(rules, course, Roller())
    doomed = rules_of("classic-jump", "overdue=20")
    assert doomed.leg_barred(Course(distance=1)) == "the ship could never arrive"
    assert doomed.odds(Course(distance=1)).risk == -math.log(1e-12)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_gate_takes_its_own_time_and_nothing_else(name):
    rules, gate = rules_of(name), Course(distance=90, penalty=-5, charted=True, gate_hours=3.0)
    assert (rules.odds(gate).expected_hours, rules.odds(gate).mishap, rules.burn(gate)) == (3, 0, 0)
    assert rules.in_range(gate) and not resolve(rules, gate, Roller()).throws


@pytest.mark.parametrize("name", BUILT_IN[:4])
def test_a_lanes_modifier_counts_as_a_penalty_would(name):
    rules, lane = rules_of(name), Course(distance=2, charted=True)
    hindered = rules.odds(replace(lane, modifier=-3))
    assert hindered == rules.odds(replace(lane, penalty=-3)) != rules.odds(lane)


def test_fuel():
    rules = rules_of("classic-jump", "jump=3")
    tank = rules.tank
    assert (tank.size, tank.aboard, rules.burn(Course(distance=2.1)), rules.range) == (3, 3, 3, 3)
    found = [
        (s.key, s.price, s.hours, s.unrefined) for s in tank.sources_at(["Refined fuel", "water", "fuel"])
    ]
    assert found == [("refined", 10000, 0, False), ("water", 0, pytest.approx(1.75), True)]
    after = Rules(rules.settings, tank.holding(1, unrefined=True)).tank
    assert (after.aboard, after.unrefined) == (1, True)
    assert [(s.key, s.hours) for s in rules_of("spike-drive").tank.sources_at([])] == [("scoops", 96)]
    assert rules_of("dark-stars").tank is None


def test_a_ship_in_words_and_its_drives():
    assert rules_of("dark-stars", "range=4").description == "Type 3 drive, range 4 pc, save 15, trained pilot"
    drives = rules_of("dark-stars").drive_choices()
    assert [(d.ship.drive, d.price) for d in drives if d.fitted] == [(3, 1000)] and len(drives) == 7
    rules = rules_of("spike-drive")
    assert [Rules(rules.settings, d.ship).range for d in rules.drive_choices()] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_copy_of_each_book_passes_its_trial_and_prints(name):
    text = built_in(name).text + "\n# mine\n"
    assert read_book(text).title.endswith("(house rules)")
    assert printed_tables(Settings(own_rules=text)) == printed_tables(Settings(rules=name))
