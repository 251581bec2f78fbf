import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from msgspec.structs import replace

from starnav.model import Course, Leg, Place, Route, Settings, Ship
from starnav.routing.forecast import Forecast
from starnav.rules import Rules
from starnav.rules.dice import Roller
from starnav.voyage.legs import quick_roll

SETTINGS = Settings(spaces=("t-space", "void", "charged"))
CLEAR, LANE = Course(distance=2), Course(distance=3, charted=True)
DEEP = Course(distance=1.37, penalty=-5)
VOID, STORM = (
    Course(distance=5, space="void"),
    Course(distance=4, space="charged", penalty=-2, in_region=True),
)


def route_of(ship, *courses, layover=0.0):
    rules = Rules(SETTINGS, ship)
    legs = [
        Leg(
            **{name: getattr(course, name) for name in Course.__struct_fields__},
            start=Place(),
            end=Place(),
            planned_hours=odds.planned_hours,
            expected_hours=odds.expected_hours,
            mishap=odds.mishap,
            layover_hours=layover,
        )
        for course, odds in zip(courses, map(rules.odds, courses), strict=True)
    ]
    return Route(start=Place(), legs=tuple(legs))


def every_voyage(ship, route):
    """The chance of each (hull, hours) on arrival, and of everything else, by listing all outcomes."""
    rules, figures, states = Rules(SETTINGS, ship), Counter(), {(ship.hull, 0.0, False): 1.0}
    for leg in route.legs:
        after = defaultdict(float)
        for (hull, hours, melted), p in states.items():
            for outcome in rules.outcomes(leg):
                left, q = outcome.hull_left(hull), p * outcome.chance
                figures["expected_damage"] += q * (hull - left)
                figures["meltdown"] += q * (outcome.meltdown and not melted)
                if left and outcome.fate == "arrives":
                    took = leg.planned_hours * outcome.factor + outcome.delay + leg.layover_hours
                    after[left, round(hours + took, 9), melted or outcome.meltdown] += q
                else:
                    figures[outcome.fate if left else "lost"] += q
        states = after
    return states, figures


@pytest.mark.parametrize(
    ("ship", "courses"),
    [
        (Ship(hull=9), (CLEAR, DEEP)),
        (Ship(hull=1), (LANE, LANE)),
        (Ship(drive=0, hull=1_000_000), (DEEP, LANE)),
        (Ship(hull=12), (VOID, STORM, STORM, DEEP)),
        (Ship(), (Course(distance=2, space="fold"), VOID, CLEAR)),
    ],
)
def test_against_every_possible_voyage(ship, courses):
    route = route_of(ship, *courses, layover=5.0)
    states, figures = every_voyage(ship, route)
    odds = Forecast(SETTINGS, ship, route)
    for name in ("meltdown", "diverted", "lost", "expected_damage"):
        assert getattr(odds, name) == pytest.approx(figures[name], rel=1e-9, abs=1e-12)
    assert odds.arrives == pytest.approx(sum(states.values()), abs=1e-12)
    hours, chances = np.array([(hours, p) for (_, hours, _), p in states.items()]).T
    likeliest = hours[np.argsort(-chances)[:150]]
    for deadline in (*likeliest, *(likeliest - 0.001)):  # on a spike, and just short of it
        assert odds.deadline_chance(deadline) == pytest.approx(chances[hours <= deadline].sum(), abs=0.002)


@pytest.mark.parametrize("courses", [(DEEP, CLEAR, LANE, DEEP, DEEP), (STORM, DEEP, VOID, STORM, CLEAR)])
def test_against_the_resolver(courses):
    ship, roller, runs = Ship(hull=14), Roller(7), 2500
    route, counts, arrivals = route_of(ship, *courses, layover=12.0), Counter(), []
    for _ in range(runs):
        hull, hours, fate, mishap, meltdown = ship.hull, 0.0, "arrives", False, False
        for leg in route.legs:
            entry = quick_roll(Rules(SETTINGS, replace(ship, hull=hull)), leg, roller)
            hull, hours = hull - entry.hull_damage, hours + entry.outside_hours + leg.layover_hours
            mishap, meltdown = mishap or entry.mishap, meltdown or entry.tally.meltdown
            if (fate := entry.fate if hull else "lost") != "arrives":
                break
        counts.update({fate: 1, "mishap": mishap, "meltdown": meltdown, "damage": ship.hull - hull})
        arrivals += [hours] * (fate == "arrives")
    odds = Forecast(SETTINGS, ship, route)

    def near(p):
        return pytest.approx(p, abs=4 * math.sqrt(p * (1 - p) / runs))

    for name in ("arrives", "diverted", "lost", "mishap", "meltdown"):
        assert counts[name] / runs == near(getattr(odds, name))
    assert counts["damage"] / runs == pytest.approx(odds.expected_damage, abs=0.4)
    for deadline in map(odds.quantile, (0.1, 0.5, 0.9)):
        assert sum(h <= deadline + 1e-6 for h in arrivals) / runs == near(odds.deadline_chance(deadline))


def test_a_long_trip_that_wears_the_hull_down_is_within_half_a_point():
    """With whole-hour outcomes, a table of hull against time is exact."""
    ship = Ship(drive=2, hull=25, save=17)
    course = Course(distance=2.5)  # 120 hours, so every factor gives whole hours
    route, limit = route_of(ship, *[course] * 14), 4500
    table = np.zeros((ship.hull + 1, limit))
    table[ship.hull, 0] = 1
    for leg in route.legs:
        after, worn = np.zeros_like(table), {}
        for o in Rules(SETTINGS, ship).outcomes(leg):
            if o.fate == "arrives" and (took := round(leg.planned_hours * o.factor + o.delay)) < limit:
                if o.hull not in worn:
                    worn[o.hull] = np.zeros_like(table)
                    np.add.at(worn[o.hull], o.hull_left(np.arange(ship.hull + 1)), table)
                after[1:, took:] += o.chance * worn[o.hull][1:, : limit - took]
        table = after
    odds = Forecast(SETTINGS, ship, route)
    assert 0.2 < odds.lost < 0.8
    assert odds.curve(0, limit - 1, limit)[1] == pytest.approx(table.sum(0).cumsum(), abs=0.003)


def test_200_legs_give_the_same_figures_every_time():
    ship = Ship(hull=500)
    route = route_of(ship, *[CLEAR, LANE, DEEP, VOID] * 50)
    first, second = (Forecast(SETTINGS, ship, route) for _ in range(2))
    assert first.arrives + first.diverted + first.lost == pytest.approx(1)
    assert first.quantile(0.9) == second.quantile(0.9) > first.quantile(0.5)
    assert first.deadline_chance(1e15) == first.arrives


def test_going_nowhere_and_going_with_no_hull():
    still = Forecast(SETTINGS, Ship(), route_of(Ship()))
    assert (still.arrives, still.mishap, still.quantile(0.9), still.deadline_chance(0)) == (1, 0, 0, 1)
    wreck = Forecast(SETTINGS, Ship(hull=0), route_of(Ship(), CLEAR, LANE))
    assert (wreck.arrives, wreck.lost, wreck.deadline_chance(1e9)) == (0, pytest.approx(1), 0)
