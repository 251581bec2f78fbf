"""Fuel: the published routes, each way of estimating, advice, and routes that are flown by another ship."""

import csv
import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.formats import read_map
from starnav.model import Campaign, Lane, Ship, hexes
from starnav.routing import NoRoute, Planner
from starnav.routing.search import budgets
from starnav.rules import Rules, new_ship, with_stat
from tests.conftest import SHARED
from tests.routing.search.test_books import check
from tests.routing.search.test_solver import answer, seeds
from tests.routing.worlds import FUELLED, BookWorld, lane, settings_of, ship_with, star, trip_of

ROUTES = SHARED / "fuel-routes.csv"
PUBLISHED = list(csv.DictReader(ROUTES.read_text(encoding="utf-8").splitlines())) if ROUTES.exists() else []


@cache
def marches(book):
    campaign = read_map([SHARED / "traveller" / "M1105" / "Spinward Marches.tab"]).campaign
    return Campaign.of([settings_of(book, grid="hex"), *campaign.stars.values(), *campaign.lanes.values()])


@pytest.mark.parametrize("row", PUBLISHED, ids=lambda row: " ".join(list(row.values())[:4]))
def test_the_published_routes(row):
    campaign = marches(row["rules"])
    ship = new_ship(campaign.settings)
    for stat in row["stats"].split():
        ship = with_stat(campaign.settings, ship, *stat.split("="))
    planner, trip = Planner(campaign, ship), trip_of(campaign, row["from"], row["to"])
    if row["fastest_hours"] == "no route":
        with pytest.raises(NoRoute):
            planner.cards(trip)
        return
    cards = planner.cards(trip)
    found = {
        "fastest_hours": cards["fastest"].expected_hours,
        "fastest_mishap": cards["fastest"].mishap,
        "safest_mishap": cards["safest"].mishap,
        "cheapest_cost": cards["cheapest"].cost,
        "fewest_jumps": len(cards["fewest-jumps"].legs),
    }
    assert found == pytest.approx({name: float(row[name]) for name in found}, rel=1e-9, abs=1e-10)


ESTIMATES = {
    "fuel-free": {"FUEL_VISITS": math.inf},
    "with fuel": {"FUEL_VISITS": 0},
    "with fuel, near the way": {"FUEL_VISITS": 0, "FEW_FUEL_MOVES": 0},
}


@pytest.mark.parametrize("book", FUELLED)
@seeds(6)
def test_every_estimate_gives_the_same_routes(seed, book, monkeypatch):
    world = BookWorld(seed + 7000, book, size=14)
    question = (
        world.campaign,
        world.ship(),
        world.trip(2 + seed % 2, max_mishap=0.3 if seed % 3 == 2 else None),
    )
    answers = []
    for settings in ESTIMATES.values():
        for name, value in settings.items():
            monkeypatch.setattr(budgets, name, value)
        answers.append(answer(*question))
    assert answers == answers[:1] * len(answers)
    check(*question)


def column(book, *tags, **settings):
    """Stars A, B, C... in a line of hexes, with these tags. None leaves a hex empty."""
    stars = [
        star(chr(65 + row), *hexes.centre(1, row + 1), tags=tuple(filter(None, [tag])))
        for row, tag in enumerate(tags)
        if tag is not None
    ]
    return Campaign.of([settings_of(book, grid="hex", **settings), *stars])


def refusal(campaign, *names, trip=None, **stats):
    with pytest.raises(NoRoute) as raised:
        Planner(campaign, ship_with(campaign.settings, **stats)).plan(trip or trip_of(campaign, *names))
    return raised.value


def test_past_the_most_moves_cards_stay_exact_and_reach_is_refused(monkeypatch):
    campaign = column("classic-jump", "", "gas giant", "refined fuel", "gas giant", "gas giant", "", "")
    planner, trip = Planner(campaign, ship_with(campaign.settings)), trip_of(campaign, "A", "G")
    cards = planner.cards(trip)
    for name in ("FUEL_VISITS", "FEW_FUEL_MOVES", "FUEL_MOVES"):
        monkeypatch.setattr(budgets, name, 0)
    assert planner.cards(trip) == cards
    with pytest.raises(StarnavError, match="smaller tank"):
        planner.reach(trip)


def test_too_much_work_to_put_in_order_is_refused(monkeypatch):
    monkeypatch.setattr(budgets, "ORDER_SUMS", 10)
    campaign = column("classic-jump", *["water"] * 4)
    with pytest.raises(StarnavError, match="2 waypoints are too many"):
        Planner(campaign, ship_with(campaign.settings)).best_order(trip_of(campaign, *"ACBD"))


def test_a_route_may_call_at_a_star_twice():
    campaign = column("classic-jump", "refined fuel", "", None, "")
    ship = ship_with(campaign.settings, tank=3, fuel=1)
    route = Planner(campaign, ship).route("B", "D", "fastest")
    assert route.stops == ["B", "A", "B", "D"]
    assert [leg.fuel_left for leg in route.legs] == [0, 2, 0]
    assert route.costs == (30_000, 0, 0)


def test_no_route_names_a_bigger_tank_scoops_and_other_sources():
    campaign = column("classic-jump", "", "", "gas giant", "", "")
    error = refusal(campaign, "A", "E", scoops=False)
    assert str(error) == (
        "No route from A to E: the ship would run out of fuel."
        " It could get there by having a bigger tank of 4 parsecs, or by having scoops."
    )
    assert error.stats == (("tank", 4), ("scoops", True))
    assert "any source" in str(refusal(campaign, trip=trip_of(campaign, "A", "E", fuel_sources=("water",))))
    assert "setting out with a full tank" in str(refusal(campaign, "A", "E", fuel=1))


def test_no_route_says_when_deep_space_would_help():
    campaign = read_map([Path(__file__).with_name("empty-hex-gap.csv")]).campaign
    planner = Planner(campaign, Ship(range=1))
    with pytest.raises(NoRoute, match="two legs by way of 0102 would do") as raised:
        planner.route("Orrin", "Pell")
    assert (raised.value.deep_space, raised.value.range) == (True, 2)
    assert planner.route("Orrin", "Pell", deep_space=True).stops == ["Orrin", "Deep space (0102)", "Pell"]
    error = refusal(column("classic-jump", "", None, ""), "A", "C", jump=1)
    assert "deep space would do, with a full tank of 2 parsecs" in str(error)
    assert not error.deep_space


def test_a_range_is_offered_only_if_the_rules_and_the_tank_allow_it():
    assert refusal(column("classic-jump", "", None, None, ""), "A", "D").range == 3
    assert refusal(column("classic-jump", "", None, None, ""), "A", "D", tank=2).range is None
    error = refusal(column("classic-jump", "", *[None] * 7, ""), "A", "I")
    assert error.range is None
    assert "needs range 8 to cross from A to I, and these rules stop at 6" in str(error)


def test_an_unknown_source_gets_the_books_list():
    campaign = column("spike-drive", "", "")
    with pytest.raises(StarnavError, match=r"“coal”\. It has: port, scoops"):
        Planner(campaign).route("A", "B", fuel_sources=("coal",))


def test_reassess_keeps_refuelling_that_works_and_plans_the_rest_afresh():
    campaign = column("classic-jump", "", None, "gas giant", None, "")
    both = replace(campaign.stars["c"], tags=("gas giant", "refined fuel"))
    campaign = campaign.applied(campaign.edit("", [both]))

    def planner(**stats):
        return Planner(campaign, ship_with(campaign.settings, **stats))

    skimmed = planner().route("A", "E", "cheapest")
    assert skimmed.legs[1].refuel.source == "gas_giant"
    assert planner(tons=400).reassess(skimmed).legs[1].refuel.hours == 2 * skimmed.legs[1].refuel.hours
    bought = planner(scoops=False).reassess(skimmed)
    assert (bought.legs[1].refuel.source, bought.cost, bought.mishap) == ("refined", 20_000, 0)
    assert planner(scoops=False).obstacles(skimmed) == []
    only_water = trip_of(campaign, "A", "E", fuel_sources=("Water",))
    assert planner().obstacles(skimmed, only_water) == ["The ship has no fuel for C to E."]
    assert [leg.fuel_left for leg in planner().reassess(skimmed, only_water).legs] == [0, None]


def test_a_gate_that_has_gone_is_an_obstacle():
    campaign = column("plain", "", None, "")
    gated = campaign.applied(campaign.edit("", [Lane(id="gate", a="a", b="c", hours=1.0, toll=5.0)]))
    route = Planner(gated).route("A", "C", "fastest")
    assert (route.expected_hours, route.cost, route.legs[0].is_gate) == (1, 5, True)
    assert not Planner(gated).route("A", "C", "cheapest").legs[0].is_gate
    assert Planner(campaign).obstacles(route) == ["No gate leads from A to C."]


def test_of_two_lanes_the_more_helpful_counts():
    campaign = column("spike-drive", "", "")
    lanes = (
        lane("A", "B"),
        replace(lane("B", "A"), one_way=True, modifier=1),
        Lane(id="x", a="a", b="b", toll=9),
    )
    planner = Planner(campaign.applied(campaign.edit("", lanes)))
    assert [(leg.modifier, leg.toll) for leg in planner.route("A", "A", via="B").legs] == [(0, 0), (1, 0)]


@pytest.mark.parametrize("book", ["classic-jump", "cepheus", "spike-drive", "plain", "by-tag"])
def test_a_forecast_counts_ports_and_the_dice_for_refuelling(book):
    campaign = column(book, "", "gas giant", "")
    ship = ship_with(campaign.settings, port_days=2, **({"tank": 1} if book in FUELLED else {}))
    planner, rules = Planner(campaign, ship), Rules(campaign.settings, ship)
    route = planner.route("A", "C", via="B")
    assert [leg.port_hours for leg in route.legs] == [0, 48]
    waits = [(48 + (96 if book == "spike-drive" else 0), 1)]
    if book in ("classic-jump", "cepheus"):
        waits = [(48 + roll / 2, 1 / 6) for roll in range(1, 7)]
    flights = [
        [
            (rules.planned_hours(leg) * o.factor + o.delay, o.chance)
            for o in rules.outcomes(leg)
            if o.fate == "arrives"
        ]
        for leg in route.legs
    ]
    forecast = planner.forecast(route)
    first, second = (np.array(flight).T for flight in flights)
    times, chances = np.add.outer(first[0], second[0]), np.outer(first[1], second[1])
    assert forecast.arrives == pytest.approx(chances.sum())
    for share in (0.99, 0.999, 1.0, 1.002, 1.1, 2):
        limit = route.expected_hours * share
        exact = sum(p * chances[times + wait <= limit + 1e-6].sum() for wait, p in waits)
        assert forecast.deadline_chance(limit) == pytest.approx(exact, abs=0.005)


def test_a_leg_that_can_never_arrive_is_barred_and_a_sure_mishap_is_not():
    campaign = column("classic-jump", "", "")
    assert "could never arrive" in str(refusal(campaign, "A", "B", overdue=11))
    doomed = Planner(campaign, ship_with(campaign.settings, overdue=11))
    assert doomed.forecast(doomed.reassess(Planner(campaign).route("A", "B"))).deadline_chance(1e6) == 0
    campaign = column("by-tag", "", "")
    cursed = campaign.applied(campaign.edit("", [replace(lane("A", "B"), modifier=-20)]))
    assert Planner(cursed).route("A", "B").risk == -math.log(1e-12)
